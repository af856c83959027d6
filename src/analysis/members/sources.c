// Watches a rehearsal for what is stored in holders, directly or by a call that is given their
// address. A size is rewritten over the integer members and globals that hold its parts, so that it
// means something in another run.
#include "analysis/members/sources.h"

#include "analysis/threads/inspect.h"

typedef struct {
    Terms *sizes;
    Map rehearsed;
    Map sources;           // by the node of the address
    Map siblings, symbols; // by where they lie, and by their symbols
} Knowledge;

// The value of a holder at some time.
typedef struct {
    const IrNode *holder, *node;
    Term address, value;
    bool is_fresh; // a library has put blank memory there, so only its loads can lead to a write
} Held;

typedef struct {
    Knowledge *knowledge;
    VECTOR(Held) numbers, loaded, stored;
} Watch;

static Knowledge *knowledge_of(const Engine *engine) {
    static const char key;
    Knowledge *knowledge = unit_attachment(engine, &key, sizeof(Knowledge));
    if (!knowledge->sizes)
        knowledge->sizes = terms_create(engine->unit->arena);
    return knowledge;
}

// A constant that a member starts with says nothing of its later values.
static void note_number(const Engine *engine, Watch *watch, Held held, bool is_written) {
    size_t kept = 0;
    EACH(number, &watch->numbers)
        if (number->address != held.address || (!is_written && number->value != held.value))
            watch->numbers.items[kept++] = *number;
    watch->numbers.count = kept;
    if (!term_is_constant(held.value) && watch->numbers.count < MAX_CELLS)
        PUSH(engine->arena, &watch->numbers, held);
}

static Term pointer_at(const Engine *engine, Term address) {
    return memory_peek(engine, address, ir_pointer_to(engine->unit, engine->unit->void_type)).term;
}

// A pointer that is first met in a holder is what that holder had before.
static void note_old_pointer(const Engine *engine, Watch *watch, Held held) {
    size_t known = engine->regions->count;
    held.value = pointer_at(engine, held.address);
    if (engine->regions->count > known)
        PUSH(engine->arena, &watch->loaded, held);
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    Watch *watch = check->state;
    const IrNode *holder = access->node && access->type ? mention_holder(access->node) : NULL;
    if (!holder || access->call || !ir_is_scalar(access->type))
        return;
    Held held = {holder, access->node, access->pointer.term, access->stored.term, false};
    bool is_written = held.value;
    if (holder->type->element->kind == TYPE_INTEGER) {
        held.value = is_written ? held.value : memory_peek(engine, held.address, access->type).term;
        note_number(engine, watch, held, is_written);
    } else if (!is_written) {
        note_old_pointer(engine, watch, held);
    } else if (!access->site.caller) {
        PUSH(engine->arena, &watch->stored, held);
    }
}

static Held held_by_argument(const Call *call, size_t index) {
    Argument argument = call_argument(call, index);
    const IrNode *holder =
        argument.node && !call->site.caller ? mention_holder(argument.node) : NULL;
    if (!holder || holder->type->element->kind == TYPE_INTEGER)
        return (Held){0};
    return (Held){holder, argument.node, argument.value.term, NULL, false};
}

static void on_call(Check *check, const Call *call) {
    Watch *watch = check->state;
    for (size_t index = 0; index < call->count; index++) {
        Held held = held_by_argument(call, index);
        if (held.holder)
            note_old_pointer(check->engine, watch, held);
    }
}

static bool is_untouched(const Engine *engine, const Region *region) {
    Range written = memory_written(engine, region);
    return written.low > written.high && !region->is_exposed;
}

static void on_return(Check *check, const Call *call) {
    Watch *watch = check->state;
    for (size_t index = 0; index < call->count; index++) {
        Held held = held_by_argument(call, index);
        if (!held.holder)
            continue;
        held.value = pointer_at(check->engine, held.address);
        const Region *region = pointer_region(check->engine, held.value, NULL);
        held.is_fresh = call->function->is_library && region && is_untouched(check->engine, region);
        PUSH(check->engine->arena, &watch->stored, held);
    }
}

// The rewriting of one size.
typedef struct {
    const Engine *engine;
    Watch *watch;
    const Held *pointer;
    bool has_failed;
} Export;

static bool share_record(const Held *one, const Held *other, int64_t distance) {
    const IrNode *left = one->holder, *right = other->holder;
    return left->kind == IR_FIELD && right->kind == IR_FIELD &&
           ir_same_type(left->operands.items[0]->type, right->operands.items[0]->type) &&
           distance == right->field->offset - left->field->offset;
}

// Says where a number lies, as seen from the pointer's holder.
static bool locate(const Export *export, const Held *number, Sibling *sibling) {
    const Engine *engine = export->engine;
    Term offset, place;
    const Region *region = pointer_region(engine, number->address, &offset);
    const Region *home = pointer_region(engine, export->pointer->address, &place);
    if (!region || !home)
        return false;
    Term distance = term_subtract(engine->terms, offset, place);
    if (region == home && term_is_constant(distance) &&
        share_record(export->pointer, number, distance->value)) {
        sibling->offset = distance->value;
        return true;
    }
    if (!term_is_constant(offset))
        return false;
    if (region->variable && region->variable->space == SPACE_STATIC) {
        *sibling = (Sibling){.global = region->variable, .offset = offset->value};
        return true;
    }
    if (region != home || !term_is_constant(place) || !region->element)
        return false;
    *sibling =
        (Sibling){.offset = distance->value, .object = region->element, .place = place->value};
    return true;
}

static Term sibling_symbol(const Export *export, const Held *number) {
    Arena *arena = export->engine->unit->arena;
    Knowledge *knowledge = export->watch->knowledge;
    Sibling found = {0};
    if (!locate(export, number, &found))
        return NULL;
    const IrNode *holder = number->holder;
    const uintptr_t key[] = {holder->kind == IR_FIELD ? (uintptr_t)holder->field : 0,
                             (uintptr_t)found.global, (uintptr_t)found.offset,
                             (uintptr_t)found.object, (uintptr_t)found.place};
    Sibling *sibling = map_get(&knowledge->siblings, key, sizeof key);
    if (sibling)
        return sibling->symbol;
    found.holder = holder;
    found.symbol =
        term_symbol(knowledge->sizes, (Symbol){.depends = DEPENDS_OPAQUE,
                                               .range = type_range(holder->type->element)});
    sibling = arena_copy(arena, &found, sizeof found);
    map_put(arena, &knowledge->siblings, key, sizeof key, sibling);
    map_put_pointer(arena, &knowledge->symbols, found.symbol, sibling);
    return found.symbol;
}

static Term export_part(Term term, void *context) {
    Export *export = context;
    Terms *sizes = export->watch->knowledge->sizes;
    if (term_is_constant(term))
        return term_constant(sizes, term->value);
    EACH(number, &export->watch->numbers) {
        Term symbol = number->value == term ? sibling_symbol(export, number) : NULL;
        if (symbol)
            return symbol;
    }
    // The test of a maximum is a sum, in which its two amounts may no longer show.
    if (is_maximum(export->engine->terms, term))
        return term_maximum(sizes, term_rewrite(sizes, term->operands[1], export_part, export),
                            term_rewrite(sizes, term->operands[2], export_part, export));
    if (term->count && term->kind != TERM_APPLY)
        return NULL;
    export->has_failed = true;
    return term_constant(sizes, 1);
}

static bool is_left_blank(const Engine *engine, const Watch *watch, const Held *held,
                          const Region *region) {
    EACH(other, &watch->stored)
        if (other->address != held->address && term_contains(other->value, region->base))
            return false;
    return held->is_fresh || is_untouched(engine, region);
}

static Source source_of(const Engine *engine, Watch *watch, const Held *held, Target target) {
    const Region *region = target.region;
    if (region && region->kind == REGION_UNKNOWN)
        EACH(loaded, &watch->loaded)
            if (loaded->value == region->base)
                return (Source){.copied = loaded->holder};
    if (!region || region->kind != REGION_ALLOCATION)
        return (Source){0};
    Site site = region->site;
    while (site.caller)
        site = *site.caller;
    Source source = {region->space, region->allocator, region->family, site.location,
                     .is_blank = is_left_blank(engine, watch, held, region)};
    if (region->size.term && term_is(target.offset, 0) && !region->is_owned) {
        Export export = {engine, watch, held, false};
        Term size = term_rewrite(watch->knowledge->sizes, region->size.term, export_part, &export);
        source.size = export.has_failed ? NULL : size;
    }
    return source;
}

// A call may leave a holder as it found it.
static bool is_unchanged(const Watch *watch, const Held *held, Target target) {
    EACH(loaded, &watch->loaded)
        if (loaded->address == held->address && target.region &&
            loaded->value == target.region->base && term_is(target.offset, 0))
            return true;
    return false;
}

static void on_finish(Check *check) {
    Engine anywhere = *check->engine;
    anywhere.state.guard = anywhere.state.facts = anywhere.one;
    Arena *arena = anywhere.unit->arena;
    Watch *watch = check->state;
    EACH(held, &watch->stored) {
        Sources *sources = map_get_pointer(&watch->knowledge->sources, held->node);
        if (!sources) {
            sources = NEW(arena, Sources);
            map_put_pointer(arena, &watch->knowledge->sources, held->node, sources);
        }
        Targets targets;
        pointer_targets(&anywhere, held->value, &targets);
        if (term_is(held->value, 0))
            PUSH(arena, sources, {.is_null = true});
        for (const Target *target = targets.items; target < targets.items + targets.count; target++)
            if (target->kind != TARGET_NULL && target->kind != TARGET_UNSET &&
                !(target->region && target->region->kind == REGION_UNKNOWN &&
                  is_unchanged(watch, held, *target)))
                PUSH(arena, sources, source_of(&anywhere, watch, held, *target));
    }
}

const Sources *sources_at(const Engine *engine, IrFunction *function, HolderUse use) {
    static const Rule observer = {
        .on_access = on_access, .on_call = on_call, .on_return = on_return, .on_finish = on_finish};
    Knowledge *knowledge = knowledge_of(engine);
    if (function->on_host && !function->is_kernel &&
        map_add(engine->unit->arena, &knowledge->rehearsed, &function, sizeof function))
        engine_rehearse(engine, function, &observer, &(Watch){.knowledge = knowledge});
    return map_get_pointer(&knowledge->sources, use.address);
}

const Sibling *sibling_of(const Engine *engine, Term symbol) {
    return map_get_pointer(&knowledge_of(engine)->symbols, symbol);
}
