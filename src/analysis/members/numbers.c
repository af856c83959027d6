// Reads the expressions that are stored in a member. A buffer of `cells` elements and a kernel over
// `nx` by `ny` can be compared only once `cells = nx * ny` is known.
#include "analysis/members/numbers.h"

#include "analysis/members/reloads.h"
#include "base/text.h"

// A store into a member, or some other change of it.
typedef struct {
    IrFunction *function;
    HolderUse use;
} Setting;

typedef struct {
    const Engine *engine;
    const char *subject;
    IrFunction *function; // the one being read
    IrFunctions setters;
    VECTOR(Setting) all;
} Settings;

static void note_setting(HolderUse use, void *context) {
    Settings *settings = context;
    if (mention_sets(settings->engine->arena, use, settings->subject))
        PUSH(settings->engine->unit->arena, &settings->all, {settings->function, use});
}

// NULL if too many functions set it.
static const Settings *settings_of(const Engine *engine, const IrNode *holder) {
    static const char key;
    const char *subject = mention_subject(engine->arena, holder);
    Settings *settings = MAP_VALUE(engine->unit->arena, unit_attachment(engine, &key, sizeof(Map)),
                                   subject, Settings);
    if (!settings->engine) {
        *settings =
            (Settings){engine, subject, .setters = mentions_find(engine, MENTION_SETS, subject)};
        EACH(setter, &settings->setters) {
            settings->function = *setter;
            if (settings->setters.count <= MAX_SETTERS)
                mention_walk(ir_body(engine->unit, *setter), note_setting, settings);
        }
    }
    return settings->setters.count <= MAX_SETTERS ? settings : NULL;
}

static bool is_among(const IrFunctions *functions, const IrFunction *function) {
    EACH(item, functions)
        if (*item == function)
            return true;
    return false;
}

// A count that is stepped, or that is set both with a buffer and without it, says how much of the
// buffer is in use and not how large it is.
bool number_is_set_with(const Engine *engine, const IrNode *number, const IrFunctions *setters) {
    const Settings *settings = settings_of(engine, number);
    if (!settings)
        return false;
    bool is_set_with = false, is_set_without = false;
    EACH(setting, &settings->all) {
        IrKind kind = setting->use.user->kind;
        if (kind == IR_UPDATE)
            return false;
        if (kind == IR_STORE && !mention_stores_constant(setting->use))
            *(is_among(setters, setting->function) ? &is_set_with : &is_set_without) = true;
    }
    return !is_set_with || !is_set_without;
}

typedef struct {
    Arena *arena;
    const char *subject;
    bool is_found;
} OwnValue;

static void find_own_value(HolderUse use, void *context) {
    OwnValue *own = context;
    own->is_found |= use.user->kind == IR_LOAD &&
                     text_equal(mention_subject(own->arena, use.holder), own->subject);
}

bool number_is_stepped(const Engine *engine, const IrNode *number) {
    const Settings *settings = settings_of(engine, number);
    if (!settings)
        return true;
    OwnValue own = {engine->arena, mention_subject(engine->arena, number), false};
    EACH(setting, &settings->all) {
        own.is_found |= setting->use.user->kind == IR_UPDATE;
        if (setting->use.user->kind == IR_STORE)
            mention_walk(setting->use.user, find_own_value, &own);
    }
    return own.is_found;
}

static Map *holders_by_value(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Map));
}

static void note_holder(const Engine *engine, const IrNode *node, Term value) {
    if (node->kind == IR_FIELD && node->field->type->kind == TYPE_INTEGER &&
        !map_get_pointer(holders_by_value(engine), value) && mention_holder(node))
        map_put_pointer(engine->arena, holders_by_value(engine), value, node);
}

void number_note(const Engine *engine, const IrNode *node, Term address, Term value) {
    note_holder(engine, node, value);
    reload_note(engine, node, address, value);
}

// The reading of one store, for the object that `loaded` came from.
typedef struct {
    const Engine *engine;
    const Settings *settings;
    const Setting *setting;
    Term loaded;
    const IrVariable *local; // one that the expression reads
    const IrNode *keeper;    // the member that the function stores that in
    int assignments;         // to that local
} Reading;

static bool is_same_place(const IrNode *left, const IrNode *right) {
    if (left->kind != right->kind)
        return false;
    if (left->kind == IR_VARIABLE)
        return left->variable == right->variable;
    return (left->kind == IR_LOAD || (left->kind == IR_FIELD && left->field == right->field)) &&
           is_same_place(left->operands.items[0], right->operands.items[0]);
}

static bool is_sibling(const Reading *reading, const IrNode *address) {
    const IrNode *own = reading->setting->use.holder;
    return address->kind == IR_FIELD && address->field != own->field &&
           address->field->type->kind == TYPE_INTEGER &&
           is_same_place(address->operands.items[0], own->operands.items[0]);
}

static bool names(const IrNode *address, const IrVariable *variable) {
    return address->kind == IR_VARIABLE && address->variable == variable;
}

static void find_keeper(const IrNode *node, void *context) {
    Reading *reading = context;
    if (node->kind != IR_STORE && node->kind != IR_UPDATE)
        return;
    const IrNode *value = ir_without_conversions(node->operands.items[0]);
    const IrNode *address = node->operands.items[1];
    reading->assignments += names(address, reading->local);
    if (node->kind == IR_STORE && value->kind == IR_LOAD &&
        names(value->operands.items[0], reading->local) && is_sibling(reading, address))
        reading->keeper = address;
}

// The member that holds what is at an address, as `width` does after `width(w)`; or NULL.
static const IrNode *sibling_at(Reading reading, const IrNode *address) {
    if (address->kind != IR_VARIABLE)
        return is_sibling(&reading, address) ? address : NULL;
    reading.local = address->variable;
    if (reading.local->space != SPACE_STACK || reading.local->address_taken)
        return NULL;
    const IrFunction *function = reading.setting->function;
    ir_walk(function->body, find_keeper, &reading);
    EACH(parameter, &function->parameters)
        reading.assignments += *parameter == reading.local;
    return reading.assignments == 1 ? reading.keeper : NULL;
}

static Term read_load(const Reading *reading, const IrNode *address) {
    const Engine *engine = reading->engine;
    const IrNode *sibling = sibling_at(*reading, address);
    if (!sibling || !number_is_set_with(engine, sibling, &reading->settings->setters))
        return NULL;
    Term value = memory_loaded_beside(
        engine, reading->loaded,
        sibling->field->offset - reading->setting->use.holder->field->offset, sibling->field->type);
    if (value)
        note_holder(engine, sibling, value);
    return value;
}

static Term read_expression(const Reading *reading, const IrNode *node) {
    Terms *terms = reading->engine->terms;
    if (node->type->kind != TYPE_INTEGER)
        return NULL;
    if (node->kind == IR_INTEGER || node->kind == IR_SIZEOF)
        return term_constant(terms, node->integer);
    if (node->kind == IR_CONVERT)
        return read_expression(reading, node->operands.items[0]);
    if (node->kind == IR_LOAD)
        return read_load(reading, node->operands.items[0]);
    if (node->kind != IR_BINARY || node->operation > OP_DIVIDE)
        return NULL;
    Term left = read_expression(reading, node->operands.items[0]);
    Term right = left ? read_expression(reading, node->operands.items[1]) : NULL;
    Term (*const operations[])(Terms *, Term, Term) = {[OP_ADD] = term_add,
                                                       [OP_SUBTRACT] = term_subtract,
                                                       [OP_MULTIPLY] = term_multiply,
                                                       [OP_DIVIDE] = term_divide};
    return right ? operations[node->operation](terms, left, right) : NULL;
}

typedef struct {
    Term value; // NULL if the stores do not agree on one
    const IrNode *store;
} Definition;

// Zero and negative constants only say that there is no value yet.
static Definition define(const Engine *engine, const IrNode *holder, Term loaded) {
    const Settings *settings = settings_of(engine, holder);
    Definition definition = {0};
    for (size_t index = 0; settings && index < settings->all.count; index++) {
        const Setting *setting = &settings->all.items[index];
        const IrNode *store = setting->use.user;
        if (store->kind == IR_ZERO)
            continue;
        Reading reading = {engine, settings, setting, .loaded = loaded};
        Term value = store->kind == IR_STORE && store->operands.items[1] == setting->use.holder
                         ? read_expression(&reading, store->operands.items[0])
                         : NULL;
        if (term_is_constant(value) && value->value <= 0)
            continue;
        if (!value || setting->function->is_weak || (definition.value && definition.value != value))
            return (Definition){0};
        if (!definition.value)
            definition = (Definition){value, store};
    }
    return definition;
}

typedef struct {
    const Engine *engine;
    Term size; // as the allocation gave it
    const IrNode *store, *reloaded;
} Restating;

// Members that are computed from each other have no definition while one of them is being read.
static Term replace_number(Term term, void *context) {
    static const char key;
    Restating *restating = context;
    const Engine *engine = restating->engine;
    if (!(term->depends & DEPENDS_LOADED))
        return term;
    const IrNode *holder = term->symbol ? map_get_pointer(holders_by_value(engine), term) : NULL;
    if (!holder)
        return term->symbol ? term : NULL;
    Map *known = engine_attachment(engine, &key, sizeof(Map));
    Definition *definition = map_get_pointer(known, term);
    if (!definition) {
        definition = NEW(engine->arena, Definition);
        map_put_pointer(engine->arena, known, term, definition);
        Definition found = define(engine, holder, term);
        if (found.value)
            found.value = term_rewrite(engine->terms, found.value, replace_number,
                                       &(Restating){.engine = engine});
        *definition = found;
    }
    restating->store = restating->store ? restating->store : definition->store;
    return definition->value ? definition->value : term;
}

static void restate(Restating *restating, Term *term) {
    const Engine *engine = restating->engine;
    if (!*term)
        return;
    *term = reloads_replace(engine, *term, restating->size, &restating->reloaded);
    *term = term_rewrite(engine->terms, *term, replace_number, restating);
}

const Restated *numbers_restate(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    if (!region || !region->size.term)
        return NULL;
    Restating restating = {.engine = engine, .size = region->size.term};
    Region sized = *region;
    Access changed = *access;
    restate(&restating, &sized.size.term);
    restate(&restating, &changed.target.offset);
    restate(&restating, &changed.bytes.term);
    if (sized.size.term->depends & DEPENDS_LOADED)
        restate(&restating, &changed.guard);
    if (restating.store ? !heuristic(engine, "member-is-set-as-in-this-file") : !restating.reloaded)
        return NULL;
    restate(&restating, &changed.guard);
    restate(&restating, &changed.facts);
    if (term_is(term_and(engine->terms, changed.guard, changed.facts), 0))
        return NULL;
    changed.target.region = arena_copy(engine->arena, &sized, sizeof sized);
    if (access->launch) {
        Launch *launch = arena_copy(engine->arena, access->launch, sizeof *launch);
        for (size_t axis = 0; axis < COUNT_OF(launch->grid); axis++) {
            restate(&restating, &launch->grid[axis].term);
            restate(&restating, &launch->block[axis].term);
        }
        restate(&restating, &launch->in_range);
        changed.launch = launch;
    }
    return arena_copy(engine->arena, &(Restated){changed, restating.store, restating.reloaded},
                      sizeof(Restated));
}
