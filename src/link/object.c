// Writes an object. Whatever a written part names is numbered, and then explored in its turn: a
// function's body is lowered, and a record's methods are listed. An entity's own members are
// written last, since lowering may still change them.
#include "link/object.h"

#include "analysis/members/mentions.h"
#include "base/path.h"
#include "cache/store.h"

#include <string.h>

typedef struct {
    EntityKind kind;
    void *entity;
    uint32_t number;
    // Only the methods of a library's record lead to it. Its own methods are left out, or one
    // string would bring the whole library with it.
    bool is_incidental;
    ObjectRow row;
} Entity;

typedef VECTOR(Entity *) Entities;

typedef struct {
    IrUnit *unit;
    Arena *arena;
    const char *folder;
    IrCodec codec, explorer; // the second writes nothing that is kept
    Builder texts, parts, discarded;
    Map text_numbers, file_numbers, by_address;
    Entities entities, unexplored;
    bool is_incidental; // what is being explored
    const char *last_file;
    uint32_t last_file_number;
} Writer;

IrType *object_basic_type(const IrUnit *unit, uint32_t number) {
    IrType *const types[BASIC_TYPES] = {unit->void_type, unit->bool_type,     unit->char_type,
                                        unit->int_type,  unit->unsigned_type, unit->long_type,
                                        unit->size_type};
    return types[number - 1];
}

LinkName object_mention_name(const char *key) {
    return digest_text(1, key);
}

// A text's number is its offset.
static uint32_t number_of_text(Writer *writer, const char *text) {
    uint32_t *number = MAP_VALUE(writer->arena, &writer->text_numbers, text, uint32_t);
    if (!*number) {
        *number = (uint32_t)writer->texts.count;
        builder_append(writer->arena, &writer->texts, text, strlen(text) + 1);
    }
    return *number;
}

static uint32_t number_of_file(Writer *writer, const char *path) {
    if (path != writer->last_file) {
        uint32_t *number = MAP_VALUE(writer->arena, &writer->file_numbers, path, uint32_t);
        if (!*number)
            *number = number_of_text(writer, path_resolve(writer->arena, writer->folder, path));
        writer->last_file = path;
        writer->last_file_number = *number;
    }
    return writer->last_file_number;
}

static uint32_t number_of(IrCodec *codec, EntityKind kind, void *address) {
    Writer *writer = codec->context;
    if (kind == ENTITY_TEXT || kind == ENTITY_FILE)
        return (kind == ENTITY_TEXT ? number_of_text : number_of_file)(writer, address);
    for (uint32_t number = 1; kind == ENTITY_TYPE && number <= BASIC_TYPES; number++)
        if (address == object_basic_type(writer->unit, number))
            return number;
    Entity *entity = map_get_pointer(&writer->by_address, address);
    bool is_new = !entity;
    if (is_new) {
        entity = NEW(writer->arena, Entity);
        *entity = (Entity){.kind = kind,
                           .entity = address,
                           .number = FIRST_ROW + (uint32_t)writer->entities.count};
        map_put_pointer(writer->arena, &writer->by_address, address, entity);
        PUSH(writer->arena, &writer->entities, entity);
    }
    if (is_new || entity->is_incidental > writer->is_incidental) {
        entity->is_incidental = writer->is_incidental;
        PUSH(writer->arena, &writer->unexplored, entity);
    }
    return entity->number;
}

static uint32_t here(const Writer *writer) {
    return (uint32_t)writer->parts.count;
}

static void write_code(Writer *writer, Entity *entity) {
    IrUnit *unit = writer->unit;
    IrFunction *function = entity->entity;
    unit->lacks_body = false;
    FunctionCode code = {.body = ir_body(unit, function)};
    code.is_lacking = unit->lacks_body;
    code.locals = function->locals;
    if (code.body && !function->is_kernel && !function->is_model && !function->on_device)
        code.statements = unit->list_statements(unit, function);
    entity->row.is_defined = code.body;
    entity->row.more = here(writer);
    codec_code(&writer->codec, &code);
}

static void write_methods(Writer *writer, Entity *entity) {
    IrType *type = entity->entity;
    IrFunctions methods = *ir_methods(writer->unit, type);
    entity->row.more = here(writer);
    writer->is_incidental = type->is_library;
    codec_functions(&writer->codec, &methods);
}

static void explore(Writer *writer, Entity *entity) {
    const IrType *type = entity->kind == ENTITY_TYPE ? entity->entity : NULL;
    const IrFunction *function = entity->kind == ENTITY_FUNCTION ? entity->entity : NULL;
    writer->is_incidental = entity->is_incidental;
    writer->discarded.count = 0;
    codec_entity(&writer->explorer, entity->kind, entity->entity);
    writer->is_incidental = false;
    if (function && !function->is_library && !entity->row.more)
        write_code(writer, entity);
    if (type && type->kind == TYPE_RECORD && !entity->is_incidental && !entity->row.more)
        write_methods(writer, entity);
}

static void write_entity(Writer *writer, Entity *entity) {
    ObjectRow *row = &entity->row;
    const IrType *type = entity->kind == ENTITY_TYPE ? entity->entity : NULL;
    writer->is_incidental = true; // all that it names has been explored as it deserves
    row->is_pointer = type && type->kind == TYPE_POINTER && type->element->pointer == type;
    if (row->is_pointer) {
        row->entity = number_of(&writer->codec, ENTITY_TYPE, type->element);
        return;
    }
    row->entity = here(writer);
    codec_entity(&writer->codec, entity->kind, entity->entity);
    if (entity->kind == ENTITY_VARIABLE) {
        const IrVariable *variable = entity->entity;
        row->link_name = variable->link_name;
        row->is_defined = !variable->is_extern;
        row->is_on_device = variable->space != SPACE_STATIC;
    } else if (entity->kind == ENTITY_FUNCTION) {
        row->link_name = ((IrFunction *)entity->entity)->link_name;
    } else if (entity->kind == ENTITY_FIELD) {
        row->link_name = ((IrField *)entity->entity)->link_name;
    } else if (type) {
        row->link_name = type->link_name;
    }
}

static void explore_all(Writer *writer) {
    for (size_t next = 0; next < writer->unexplored.count; next++)
        explore(writer, writer->unexplored.items[next]);
    writer->unexplored.count = 0;
    writer->is_incidental = false;
}

// Lowering adds to the unit's statics, whose initializers may name more to lower.
static void write_unit(Writer *writer, ObjectHead *head) {
    IrUnit *unit = writer->unit;
    for (size_t known = SIZE_MAX; known != writer->entities.count;) {
        known = writer->entities.count;
        codec_unit(&writer->explorer, unit);
        explore_all(writer);
    }
    head->unit = here(writer);
    codec_unit(&writer->codec, unit);
    EACH(function, &unit->functions)
        head->has_main |= (*function)->is_main;
}

static void write_startup(Writer *writer, ObjectHead *head) {
    Map runs = {0};
    Startup startup = {0};
    EACH(code, &writer->unit->startup)
        if (*code)
            map_put_pointer(writer->arena, &runs, *code, *code);
    EACH(entity, &writer->entities) {
        IrVariable *variable = (*entity)->kind == ENTITY_VARIABLE ? (*entity)->entity : NULL;
        IrFunction *function = (*entity)->kind == ENTITY_FUNCTION ? (*entity)->entity : NULL;
        if (variable && map_get_pointer(&runs, variable->initializer))
            PUSH(writer->arena, &startup.variables, variable);
        if (function && map_get_pointer(&runs, function->body))
            PUSH(writer->arena, &startup.functions, function);
    }
    head->startup = startup.variables.count || startup.functions.count ? here(writer) : 0;
    codec_startup(&writer->codec, &startup);
}

typedef VECTOR(ObjectSymbol) Symbols;

static void add_symbol(Writer *writer, Symbols *symbols, const Entity *entity) {
    const IrFunction *function = entity->kind == ENTITY_FUNCTION ? entity->entity : NULL;
    if (!entity->row.link_name || (!function && entity->kind != ENTITY_VARIABLE))
        return;
    bool is_offered = entity->row.is_defined && !(function && function->is_weak);
    SymbolKind kind = function && function->is_inline ? SYMBOL_INLINE : SYMBOL_DEFINITION;
    const char *file =
        function ? function->location.file : ((IrVariable *)entity->entity)->location.file;
    PUSH(writer->arena, symbols,
         {entity->row.link_name, entity->number, is_offered ? kind : SYMBOL_IMPORT,
          file ? number_of_file(writer, file) : 0});
}

static Bytes assemble(Writer *writer, ObjectHead head, const Symbols *symbols) {
    Arena *arena = writer->arena;
    head.row_count = (uint32_t)writer->entities.count;
    head.symbol_count = (uint32_t)symbols->count;
    head.texts_size = (uint32_t)writer->texts.count;
    Builder bytes = {0};
    builder_append(arena, &bytes, (const char *)&head, sizeof head);
    EACH(entity, &writer->entities)
        builder_append(arena, &bytes, (const char *)&(*entity)->row, sizeof(ObjectRow));
    builder_append(arena, &bytes, (const char *)symbols->items,
                   symbols->count * sizeof(ObjectSymbol));
    builder_append(arena, &bytes, writer->texts.items, writer->texts.count);
    builder_append(arena, &bytes, writer->parts.items, writer->parts.count);
    return (Bytes){bytes.items, bytes.count};
}

Bytes object_write(IrUnit *unit, const char *folder) {
    Arena *arena = unit->arena;
    Writer writer = {.unit = unit, .arena = arena, .folder = folder};
    writer.codec = writer.explorer = (IrCodec){
        .arena = arena, .context = &writer, .output = &writer.parts, .number_of = number_of};
    writer.explorer.output = &writer.discarded;
    builder_append(arena, &writer.texts, "", 1);
    builder_append(arena, &writer.parts, "", 1);

    ObjectHead head = {.inactive = here(&writer), .lacks_cuda = unit->lacks_cuda};
    Locations inactive = unit->list_inactive(unit);
    codec_spans(&writer.codec, &inactive);
    write_unit(&writer, &head);
    write_startup(&writer, &head);
    head.models = here(&writer);
    IrModels models = unit->list_models ? unit->list_models(unit) : (IrModels){0};
    codec_models(&writer.codec, &models);

    Symbols symbols = {0};
    Mentions mentions = mentions_list(unit);
    EACH(mention, &mentions)
        PUSH(arena, &symbols,
             {object_mention_name(mention->key),
              number_of(&writer.codec, ENTITY_FUNCTION, mention->function), SYMBOL_MENTION, 0});
    for (size_t index = 0; index < writer.entities.count; index++) {
        explore_all(&writer);
        write_entity(&writer, writer.entities.items[index]);
        add_symbol(&writer, &symbols, writer.entities.items[index]);
    }
    return assemble(&writer, head, &symbols);
}

Object object_view(Bytes bytes) {
    _Static_assert(sizeof(ObjectHead) % sizeof(LinkName) == 0, "rows follow the head");
    Object object = {.head = (const ObjectHead *)bytes.data};
    object.rows = (const ObjectRow *)(object.head + 1);
    object.symbols.items = (const ObjectSymbol *)(object.rows + object.head->row_count);
    object.symbols.count = object.head->symbol_count;
    object.texts = (const char *)(object.symbols.items + object.symbols.count);
    object.parts = object.texts + object.head->texts_size;
    return object;
}
