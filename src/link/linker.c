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
    void **entities;   // by row
    uint32_t *numbers; // the same: what the tracer knows each by, or 0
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
    Tracer *tracer;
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
    tracer_add_source(linker->tracer, stamp, source->text);
    return source;
}

static Opened *open_part(Linker *linker, const ProgramPart *part) {
    Opened *opened = map_get_pointer(&linker->by_part, part);
    tracer_see_text(linker->tracer, part->path);
    if (opened)
        return opened;
    const ObjectHead *head = part->object.head;
    Digest facts[] = {part->build, head->has_main, head->lacks_cuda};
    linker->tracer->seen = digest_bytes(linker->tracer->seen, facts, sizeof facts);
    opened = NEW(linker->arena, Opened);
    *opened = (Opened){.linker = linker,
                       .part = part,
                       .entities = NEW_ARRAY(linker->arena, void *, head->row_count),
                       .numbers = NEW_ARRAY(linker->arena, uint32_t, head->row_count)};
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

static void see_place(IrCodec *codec, Location place) {
    tracer_see_place(((Opened *)codec->context)->linker->tracer, place);
}

static IrCodec codec_at(Opened *opened, uint32_t offset) {
    return (IrCodec){.arena = opened->linker->arena,
                     .context = opened,
                     .input = opened->part->object.parts + offset,
                     .entity_at = entity_at,
                     .seen = &opened->linker->tracer->seen,
                     .see_place = see_place};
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
    bool is_foreign = opened != linker->root;
    tracer_see_text(linker->tracer, opened->part->path);
    *codec.seen = codec_mix(*codec.seen, row->is_defined);
    codec_entity(&codec, kind, entity);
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

static void *entity_of_row(IrCodec *codec, EntityKind kind, const ObjectRow *row) {
    Opened *opened = codec->context;
    if (row->is_pointer)
        return ir_pointer_to(opened->linker->unit, entity_at(codec, kind, row->entity));
    return row->link_name && kind != ENTITY_FUNCTION ? read_shared(opened, kind, row)
                                                     : read_entity(opened, kind, row, false);
}

static void *entity_at(IrCodec *codec, EntityKind kind, uint32_t number) {
    Opened *opened = codec->context;
    Tracer *tracer = opened->linker->tracer;
    const Object *object = &opened->part->object;
    if (kind == ENTITY_FILE)
        return (void *)file_at(opened, number);
    if (kind == ENTITY_TEXT) {
        tracer_see_spelling(tracer, object->texts + number);
        return (void *)(object->texts + number);
    }
    if (number < FIRST_ROW) {
        tracer->seen = codec_mix(tracer->seen, number);
        return object_basic_type(opened->linker->unit, number);
    }
    uint32_t row = number - FIRST_ROW;
    if (!opened->entities[row]) {
        opened->entities[row] = entity_of_row(codec, kind, &object->rows[row]);
        opened->numbers[row] = 0; // a declaration may have stood in for it
    }
    if (!opened->numbers[row])
        opened->numbers[row] = tracer_number(tracer, opened->entities[row]);
    tracer->seen = codec_mix(tracer->seen, FIRST_ROW + opened->numbers[row]);
    return opened->entities[row];
}

// The unit's hooks

static void note_reading(IrUnit *unit, ReadingKind kind, void *entity) {
    Tracer *tracer = ((Linker *)unit->front_end)->tracer;
    tracer_add_reading(tracer, (Reading){.kind = kind, .number = tracer_number(tracer, entity)});
}

static void note_text(const IrUnit *unit, Location span) {
    tracer_add_text(((Linker *)unit->front_end)->tracer, span);
}

static IrNode *lower_body(IrUnit *unit, IrFunction *function) {
    Handle *handle = function->source;
    if (!handle)
        return NULL;
    FunctionCode code = {0};
    if (handle->row->more) {
        IrCodec codec = codec_at(handle->opened, handle->row->more);
        codec_code(&codec, &code);
        function->locals = code.locals;
        handle->statements = code.statements;
        handle->opened->is_lacking |= code.is_lacking;
    }
    if (code.body)
        note_text(unit, code.body->location);
    note_reading(unit, READ_BODY, function);
    return code.body;
}

static void list_methods(IrUnit *unit, IrType *type) {
    const Handle *handle = type->source;
    if (!handle)
        return;
    IrCodec codec = codec_at(handle->opened, handle->row->more);
    if (handle->row->more)
        codec_functions(&codec, &type->methods);
    note_reading(unit, READ_METHODS, type);
}

static IrStatements list_statements(IrUnit *unit, const IrFunction *function) {
    (void)unit;
    const Handle *handle = function->source;
    return handle ? handle->statements : (IrStatements){0};
}

static void ignore_place(IrCodec *codec, Location place) {
    (void)codec;
    (void)place;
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
        codec.seen = &(Digest){0}; // only the wording counts as seen
        codec.see_place = ignore_place;
        codec_spans(&codec, &inactive);
        reader->directives = wording_index(linker->arena, reader->sources, inactive);
    }
    IrWording wording = wording_read(reader->directives, span);
    tracer_see_wording(linker->tracer, span, &wording);
    tracer_add_reading(linker->tracer, (Reading){.kind = READ_WORDING, .span = span});
    return wording;
}

// The checked file may be in C, or may not include the library that another file uses.
static IrFunction *first_model(Linker *linker, const char *scope, const char *member) {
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

static IrFunction *find_model(IrUnit *unit, const char *scope, const char *member) {
    Linker *linker = unit->front_end;
    IrFunction *model = first_model(linker, scope, member);
    tracer_add_reading(linker->tracer,
                       (Reading){.kind = READ_MODEL, .name = scope, .member = member});
    return model;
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
    note_reading(unit, READ_DEFINITION, declared);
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
    tracer_add_reading(linker->tracer, (Reading){READ_MENTIONS, most, .name = key});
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
        linker->tracer->seen = codec_mix(linker->tracer->seen, kept);
    }
    statics->count = kept;
}

IrUnit *linker_open(Arena *arena, const Program *program, const ProgramPart *root, Tracer *tracer) {
    IrUnit *unit = ir_unit(arena, root->job);
    Linker *linker = unit->front_end = NEW(arena, Linker);
    *linker = (Linker){.unit = unit, .arena = arena, .program = program, .tracer = tracer};
    unit->lower_body = lower_body;
    unit->list_methods = list_methods;
    unit->list_statements = list_statements;
    unit->read_wording = read_wording;
    unit->note_text = note_text;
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
    tracer_add_reading(tracer, (Reading){.kind = READ_UNIT});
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
