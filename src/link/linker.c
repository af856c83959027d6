// Each file keeps functions of its own, so whoever walks a unit's code stays inside that unit until
// they ask for a definition. A record, a field or a global that several files know is read once,
// from the checked file if it has it, so that equal things are equal pointers.
#include "link/linker.h"

#include "ir/wording.h"

#include <string.h>

typedef struct Linker Linker;

// A part that something has been read from.
typedef struct {
    Linker *linker;
    const ProgramPart *part;
    void **entities; // by row
    IrSources sources;
    Directives *directives; // NULL until needed
    IrModels models;
    bool knows_models, is_lacking;
    uint32_t last_file_number;
    const char *last_file;
} Opened;

// The `source` of a function or a record.
typedef struct {
    Opened *opened;
    const ObjectRow *row;
    IrStatements statements;
    IrFunction *definition;
    bool is_resolved;
} Handle;

struct Linker {
    IrUnit *unit;
    Arena *arena;
    const Program *program;
    Opened *root;
    VECTOR(Opened *) opened;
    Map by_part;
    Map sources;   // an IrSource *, by path
    Map root_rows; // by link name
    Map shared;    // the one entity with each link name, functions aside
    Map mentions;  // IrFunctions, by key
    Needs needs;
};

// An editor's text is the job's. A source that has changed is blank, so that no span leads outside.
static const IrSource *read_source(Linker *linker, Stamp stamp) {
    IrSource *source = MAP_VALUE(linker->arena, &linker->sources, stamp.path, IrSource);
    if (source->path)
        return source;
    source->path = stamp.path;
    EACH(overlay, &linker->unit->job->overlays)
        if (text_equal(overlay->path, stamp.path))
            source->text = overlay->text;
    if ((!source->text.data && !file_read(linker->arena, stamp.path, &source->text)) ||
        stamp_hash(source->text) != stamp.hash) {
        linker->needs.changed = stamp.path;
        source->text = (Bytes){arena_allocate(linker->arena, stamp.size + 1), stamp.size};
    }
    PUSH(linker->arena, &linker->unit->sources, *source);
    return source;
}

static Opened *open_part(Linker *linker, const ProgramPart *part) {
    Opened *opened = map_get_pointer(&linker->by_part, part);
    if (opened)
        return opened;
    opened = NEW(linker->arena, Opened);
    *opened = (Opened){.linker = linker,
                       .part = part,
                       .entities = NEW_ARRAY(linker->arena, void *, part->object.head->row_count)};
    map_put_pointer(linker->arena, &linker->by_part, part, opened);
    PUSH(linker->arena, &linker->opened, opened);
    EACH(stamp, &part->sources)
        PUSH(linker->arena, &opened->sources, *read_source(linker, *stamp));
    return opened;
}

static Answers ask(Linker *linker, Question question) {
    Answers answers = program_ask(linker->arena, linker->program, linker->root->part, &question);
    PUSH(linker->arena, &linker->needs.questions, question);
    return answers;
}

// Reading entities

static void *entity_at(IrCodec *codec, EntityKind kind, uint32_t number);

static IrCodec codec_at(Opened *opened, uint32_t offset) {
    return (IrCodec){.arena = opened->linker->arena,
                     .context = opened,
                     .input = opened->part->object.parts + offset,
                     .entity_at = entity_at};
}

static void *entity_in(Opened *opened, EntityKind kind, uint32_t number) {
    IrCodec codec = codec_at(opened, 0);
    return entity_at(&codec, kind, number);
}

static const char *file_at(Opened *opened, uint32_t number) {
    if (number != opened->last_file_number) {
        const char *path = opened->part->object.texts + number;
        const IrSource *source = map_get_string(&opened->linker->sources, path);
        opened->last_file = source ? source->path : path;
        opened->last_file_number = number;
    }
    return opened->last_file;
}

static Handle *handle_of(Opened *opened, const ObjectRow *row) {
    Handle handle = {.opened = opened, .row = row};
    return arena_copy(opened->linker->arena, &handle, sizeof handle);
}

// The entity is known before it is read, since it may lead back to itself.
static void *read_entity(Opened *opened, EntityKind kind, const ObjectRow *row, bool is_shared) {
    static const size_t sizes[] = {[ENTITY_TYPE] = sizeof(IrType),
                                   [ENTITY_FIELD] = sizeof(IrField),
                                   [ENTITY_VARIABLE] = sizeof(IrVariable),
                                   [ENTITY_FUNCTION] = sizeof(IrFunction)};
    Linker *linker = opened->linker;
    void *entity = arena_allocate(linker->arena, sizes[kind]);
    opened->entities[row - opened->part->object.rows] = entity;
    if (is_shared)
        map_put(linker->arena, &linker->shared, &row->link_name, sizeof(LinkName), entity);
    IrCodec codec = codec_at(opened, row->entity);
    codec_entity(&codec, kind, entity);
    bool is_foreign = opened != linker->root;
    if (kind == ENTITY_TYPE) {
        ((IrType *)entity)->source = handle_of(opened, row);
    } else if (kind == ENTITY_FUNCTION) {
        IrFunction *function = entity;
        function->source = handle_of(opened, row);
        function->is_weak |= is_foreign && opened->part->object.head->lacks_cuda;
        function->foreign =
            is_foreign && row->is_defined && !function->is_model ? opened->part->job : NULL;
    } else if (kind == ENTITY_VARIABLE && is_foreign) {
        ((IrVariable *)entity)->is_foreign = true;
    }
    return entity;
}

// The declaration stands in while the definition is read, and if there is none.
static void *read_declared_variable(Opened *opened, const ObjectRow *row) {
    Linker *linker = opened->linker;
    IrVariable *declared = read_entity(opened, ENTITY_VARIABLE, row, false);
    Answers answers = ask(
        linker,
        (Question){.kind = ASK_DEFINITION, .name = row->link_name, .asker = opened->part->path});
    IrVariable *variable = answers.count ? entity_in(open_part(linker, answers.items->part),
                                                     ENTITY_VARIABLE, answers.items->symbol->number)
                                         : declared;
    map_put(linker->arena, &linker->shared, &row->link_name, sizeof(LinkName), variable);
    return variable;
}

// Without relocatable code, each file that defines a device variable has one of its own.
static void *read_shared(Opened *opened, EntityKind kind, const ObjectRow *row) {
    Linker *linker = opened->linker;
    const ObjectRow *own = map_get(&linker->root_rows, &row->link_name, sizeof(LinkName));
    bool is_variable = kind == ENTITY_VARIABLE;
    if (is_variable && row->is_defined && row->is_on_device)
        return read_entity(opened, kind, row, false);
    void *known = map_get(&linker->shared, &row->link_name, sizeof(LinkName));
    if (known)
        return known;
    if (own && opened != linker->root && (!is_variable || own->is_defined))
        return entity_in(linker->root, kind,
                         FIRST_ROW + (uint32_t)(own - linker->root->part->object.rows));
    return is_variable && !row->is_defined ? read_declared_variable(opened, row)
                                           : read_entity(opened, kind, row, true);
}

static void *entity_at(IrCodec *codec, EntityKind kind, uint32_t number) {
    Opened *opened = codec->context;
    const Object *object = &opened->part->object;
    if (kind == ENTITY_TEXT || kind == ENTITY_FILE)
        return (void *)(kind == ENTITY_TEXT ? object->texts + number : file_at(opened, number));
    if (number < FIRST_ROW)
        return object_basic_type(opened->linker->unit, number);
    const ObjectRow *row = &object->rows[number - FIRST_ROW];
    void **entity = &opened->entities[number - FIRST_ROW];
    if (*entity)
        return *entity;
    if (row->is_pointer)
        *entity = ir_pointer_to(opened->linker->unit, entity_at(codec, kind, row->entity));
    else if (row->link_name && kind != ENTITY_FUNCTION)
        *entity = read_shared(opened, kind, row);
    else
        read_entity(opened, kind, row, false);
    return *entity;
}

// The unit's hooks

static IrNode *lower_body(IrUnit *unit, IrFunction *function) {
    (void)unit;
    Handle *handle = function->source;
    if (!handle || !handle->row->more)
        return NULL;
    FunctionCode code = {0};
    IrCodec codec = codec_at(handle->opened, handle->row->more);
    codec_code(&codec, &code);
    function->locals = code.locals;
    handle->statements = code.statements;
    handle->opened->is_lacking |= code.is_lacking;
    return code.body;
}

static void list_methods(IrUnit *unit, IrType *type) {
    (void)unit;
    const Handle *handle = type->source;
    if (!handle || !handle->row->more)
        return;
    IrCodec codec = codec_at(handle->opened, handle->row->more);
    codec_functions(&codec, &type->methods);
}

static IrStatements list_statements(IrUnit *unit, const IrFunction *function) {
    (void)unit;
    const Handle *handle = function->source;
    return handle ? handle->statements : (IrStatements){0};
}

static IrWording read_wording(IrUnit *unit, Location span) {
    Linker *linker = unit->front_end;
    Opened *reader = linker->root;
    for (size_t next = 1;
         next < linker->opened.count && !ir_file_text(&(IrUnit){.sources = reader->sources}, span);
         next++)
        reader = linker->opened.items[next];
    if (!reader->directives) {
        Locations inactive = {0};
        IrCodec codec = codec_at(reader, reader->part->object.head->inactive);
        codec_spans(&codec, &inactive);
        reader->directives = wording_index(linker->arena, reader->sources, inactive);
    }
    return wording_read(reader->directives, span);
}

// The checked file may be in C, or may not include the library that another file uses.
static IrFunction *find_model(IrUnit *unit, const char *scope, const char *member) {
    Linker *linker = unit->front_end;
    for (size_t index = 0; index < linker->opened.count; index++) {
        Opened *opened = linker->opened.items[index];
        IrCodec codec = codec_at(opened, opened->part->object.head->models);
        if (!opened->knows_models)
            codec_models(&codec, &opened->models);
        opened->knows_models = true;
        EACH(model, &opened->models)
            if (name_matches(scope, model->scopes) && name_matches(member, model->members))
                return model->function;
    }
    return NULL;
}

// A name in C says nothing of the parameters, so a declaration may be of another function.
static bool is_called_alike(const IrFunction *declared, const IrFunction *defined) {
    if (declared->parameters.count != defined->parameters.count ||
        !declared->result != !defined->result || declared->is_kernel != defined->is_kernel)
        return false;
    for (size_t index = 0; index < declared->parameters.count; index++) {
        const IrVariable *left = declared->parameters.items[index];
        const IrVariable *right = defined->parameters.items[index];
        if (left->by_value != right->by_value ||
            (left->type->kind == TYPE_POINTER) != (right->type->kind == TYPE_POINTER) ||
            (left->by_value && left->type->element->size &&
             left->type->element->size != right->type->element->size))
            return false;
    }
    return true;
}

static IrFunction *find_definition(IrUnit *unit, IrFunction *declared) {
    Linker *linker = unit->front_end;
    Handle *handle = declared->source;
    if ((handle->row->is_defined && !declared->is_weak) || handle->is_resolved)
        return handle->definition;
    handle->is_resolved = true;
    Answers answers = ask(linker, (Question){.kind = ASK_DEFINITION,
                                             .name = declared->link_name,
                                             .asker = handle->opened->part->path});
    EACH(answer, &answers) {
        IrFunction *defined =
            entity_in(open_part(linker, answer->part), ENTITY_FUNCTION, answer->symbol->number);
        handle->definition = is_called_alike(declared, defined) ? defined : NULL;
    }
    return handle->definition;
}

static IrFunctions find_mentions(IrUnit *unit, const char *key, uint32_t most) {
    Linker *linker = unit->front_end;
    IrFunctions *found = map_get_string(&linker->mentions, key);
    if (found)
        return *found;
    found = MAP_VALUE(linker->arena, &linker->mentions, key, IrFunctions);
    Answers answers = ask(
        linker, (Question){.kind = ASK_MENTIONS, .name = object_mention_name(key), .most = most});
    EACH(answer, &answers)
        PUSH(linker->arena, found,
             entity_in(open_part(linker, answer->part), ENTITY_FUNCTION, answer->symbol->number));
    return *found;
}

// Opening the checked file

static void add_startup(Linker *linker, Opened *opened) {
    Startup startup = {0};
    IrCodec codec = codec_at(opened, opened->part->object.head->startup);
    codec_startup(&codec, &startup);
    EACH(variable, &startup.variables)
        PUSH(linker->arena, &linker->unit->startup, (*variable)->initializer);
    EACH(function, &startup.functions)
        PUSH(linker->arena, &linker->unit->startup, ir_body(linker->unit, *function));
}

// A variable that the file only declares is the business of the file that defines it.
static void keep_own_statics(Linker *linker) {
    IrVariables *statics = &linker->unit->statics;
    size_t kept = 0;
    EACH(variable, statics) {
        const ObjectRow *row =
            map_get(&linker->root_rows, &(*variable)->link_name, sizeof(LinkName));
        if (!row || row->is_defined || (*variable)->is_extern)
            statics->items[kept++] = *variable;
    }
    statics->count = kept;
}

IrUnit *linker_open(Arena *arena, const Program *program, const ProgramPart *root) {
    IrUnit *unit = ir_unit(arena, root->job);
    Linker *linker = unit->front_end = NEW(arena, Linker);
    *linker = (Linker){.unit = unit, .arena = arena, .program = program};
    unit->lower_body = lower_body;
    unit->list_methods = list_methods;
    unit->list_statements = list_statements;
    unit->read_wording = read_wording;
    unit->find_model = find_model;
    unit->find_definition = find_definition;
    unit->find_mentions = find_mentions;
    linker->root = open_part(linker, root);
    const Object *object = &root->object;
    for (const ObjectRow *row = object->rows; row < object->rows + object->head->row_count; row++)
        if (row->link_name)
            map_put(arena, &linker->root_rows, &row->link_name, sizeof(LinkName), row);
    IrCodec codec = codec_at(linker->root, object->head->unit);
    codec_unit(&codec, unit);
    keep_own_statics(linker);
    Answers starters =
        object->head->has_main ? ask(linker, (Question){.kind = ASK_STARTUPS}) : (Answers){0};
    EACH(answer, &starters)
        add_startup(linker, open_part(linker, answer->part));
    return unit;
}

Needs linker_needs(IrUnit *unit) {
    Linker *linker = unit->front_end;
    Needs needs = linker->needs;
    linker->root->is_lacking |= unit->lacks_body;
    EACH(opened, &linker->opened)
        if ((*opened)->is_lacking)
            PUSH(linker->arena, &needs.lacking, (*opened)->part->path);
    return needs;
}
