// What happens to memory when code that the engine does not follow gets a pointer to it. The
// region, and all that its stored pointers reach, is then *escaped*: that code may keep the
// pointer, so no rule may call it leaked or unwritten. If the code could also write through the
// pointer, the region is *exposed*, and its contents are forgotten now and at every later call of
// unseen code.
#include "engine/memory/contents.h"

#include "base/text.h"

typedef struct {
    const Engine *engine;
    Regions found;
    Map seen;
} Reach;

static void find_regions(Reach *reach, Term term) {
    if (!(term->depends & DEPENDS_ADDRESS))
        return;
    for (size_t index = 0; index < term->count; index++)
        find_regions(reach, term->operands[index]);
    const Region *region = term->kind == TERM_SYMBOL ? term->symbol->region : NULL;
    if (region && !map_get_pointer(&reach->seen, region)) {
        map_put_pointer(reach->engine->arena, &reach->seen, region, region);
        PUSH(reach->engine->arena, &reach->found, region);
    }
}

static void find_pointed_to(Reach *reach, const Region *region) {
    const Contents *contents = contents_in(reach->engine, &reach->engine->state, region);
    EACH(cell, &contents->cells)
        find_regions(reach, cell->value.term);
    EACH(pattern, &contents->patterns)
        find_regions(reach, pattern->value.term);
}

Regions memory_reach(const Engine *engine, Term pointer) {
    Reach reach = {.engine = engine};
    find_regions(&reach, pointer);
    for (size_t index = 0; index < reach.found.count; index++)
        find_pointed_to(&reach, reach.found.items[index]);
    return reach.found;
}

bool memory_is_unreachable(const Engine *engine, const Region *region, const TermList *held) {
    if (!slots_get(engine->state.memory, region->id))
        return false;
    Reach reach = {.engine = engine};
    EACH(pointer, held)
        if (*pointer)
            find_regions(&reach, *pointer);
    for (uint32_t slot = 0; slot < engine->run->frame->end; slot++)
        if (slot_get(engine, slot).term)
            find_regions(&reach, slot_get(engine, slot).term);
    for (size_t index = 0; index < reach.found.count && !map_get_pointer(&reach.seen, region);
         index++)
        find_pointed_to(&reach, reach.found.items[index]);
    return !map_get_pointer(&reach.seen, region);
}

static uint32_t *unseen_calls(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(uint32_t));
}

void memory_note_unseen_call(Engine *engine) {
    engine->world->first_in_sight = (uint32_t)engine->regions->count;
    ++*unseen_calls(engine);
}

void memory_escape(Engine *engine, Term pointer) {
    if (!pointer || !(pointer->depends & DEPENDS_ADDRESS))
        return;
    for (size_t index = 0; index < pointer->count; index++)
        memory_escape(engine, pointer->operands[index]);
    const Region *region = pointer->kind == TERM_SYMBOL ? pointer->symbol->region : NULL;
    if (region && !region->is_escaped) {
        region_edit(engine, region)->is_escaped = true;
        region->upkeep->unseen_calls = *unseen_calls(engine);
        escape_contents(engine, pointer);
    }
}

bool region_precedes_unseen_code(const Engine *engine, const Region *region) {
    return region->id < engine->world->first_in_sight &&
           region->upkeep->unseen_calls < *unseen_calls(engine);
}

void escape_contents(Engine *engine, Term pointer) {
    Reach reach = {.engine = engine};
    find_regions(&reach, pointer);
    EACH(region, &reach.found) {
        const Contents *contents = contents_in(engine, &engine->state, *region);
        EACH(cell, &contents->cells)
            memory_escape(engine, cell->value.term);
        EACH(pattern, &contents->patterns)
            memory_escape(engine, pattern->value.term);
    }
}

// What is unknown already needs a new version only if something has read the old one.
static void forget_contents(Engine *engine, const Region *region) {
    if (region->upkeep->is_read || engine->launch ||
        !contents_is_unknown(contents_in(engine, &engine->state, region)))
        memory_forget(engine, region->base, NULL);
    region->upkeep->is_read &= engine->muted > 0;
}

static bool is_constant(const Region *region) {
    return region->variable && region->variable->is_const;
}

void forget_region(Engine *engine, const Region *region) {
    if (region->kind != REGION_LITERAL && !is_constant(region))
        forget_contents(engine, region);
}

const Region *common_source(const Engine *engine, Term pointers) {
    Reach reach = {.engine = engine};
    find_regions(&reach, pointers);
    EACH(region, &reach.found)
        if (!(*region)->allocator || (*region)->is_owned ||
            (*region)->space != reach.found.items[0]->space ||
            !text_equal((*region)->allocator, reach.found.items[0]->allocator))
            return NULL;
    return reach.found.count && !engine->launch ? reach.found.items[0] : NULL;
}

static void inherit_space(Region *lost, const Region *source) {
    lost->space = source->space;
    lost->allocator = source->allocator;
    lost->evidence = source->kind == REGION_UNKNOWN ? source->evidence : source->site;
}

Term pointer_lost(Engine *engine, Term identity, Term aliases, const IrType *type) {
    memory_escape(engine, aliases);
    Term pointer = pointer_unknown(engine, identity, type, NULL);
    const Region *lost = pointer_region(engine, pointer, NULL);
    const Region *source = common_source(engine, aliases);
    if (source && !lost->space)
        inherit_space(region_edit(engine, lost), source);
    Reach reach = {.engine = engine};
    find_regions(&reach, aliases);
    lost->upkeep->aliases.count = 0;
    for (size_t index = 0; index < reach.found.count && lost->upkeep->aliases.count < MAX_TARGETS;
         index++) {
        const Region *region = reach.found.items[index];
        if (region->kind != REGION_UNKNOWN)
            PUSH(engine->arena, &lost->upkeep->aliases, region);
        EACH(alias, &region->upkeep->aliases)
            find_regions(&reach, (*alias)->base);
    }
    return pointer;
}

static void expose_except(Engine *engine, Term pointer, const Region *unchanged) {
    Regions reached = memory_reach(engine, pointer);
    EACH(item, &reached) {
        if (*item == unchanged)
            continue;
        Region *region = region_edit(engine, *item);
        if (!region->is_exposed && region->kind == REGION_VARIABLE && !engine->launch)
            PUSH(engine->arena, &engine->world->exposed, region);
        region->is_escaped = region->is_exposed = true;
        forget_region(engine, region);
    }
}

void memory_expose(Engine *engine, Term pointer) {
    expose_except(engine, pointer, NULL);
    // Code gets a changeable pointer into a constant object while that object is being built.
    const Region *region = pointer_region(engine, pointer, NULL);
    if (region && is_constant(region) && region->element->kind == TYPE_RECORD)
        forget_contents(engine, region);
}

void memory_expose_const(Engine *engine, Term pointer) {
    memory_escape(engine, pointer);
    expose_except(engine, pointer, pointer_region(engine, pointer, NULL));
}

// The bytes of the member that has a `part` at `offset`, as itself or as a base. `around` is the
// member that the search is in.
static Range member_bytes(const IrType *record, int64_t start, int64_t offset, const IrType *part,
                          Range around) {
    if (start == offset && ir_same_type(record, part))
        return around;
    EACH(item, &record->fields) {
        const IrField *field = *item;
        Range own = {start + field->offset, start + field->offset + field->type->size - 1};
        if (!record->is_union && !field->is_virtual && own.low <= offset && offset <= own.high)
            return member_bytes(field->type, own.low, offset, part, field->is_base ? around : own);
    }
    return ANY_INTEGER;
}

static bool leads_back(const Engine *engine, const Region *region) {
    Reach reach = {.engine = engine};
    find_pointed_to(&reach, region);
    for (size_t index = 0; index < reach.found.count; index++)
        find_pointed_to(&reach, reach.found.items[index]);
    return map_get_pointer(&reach.seen, region);
}

void memory_expose_object(Engine *engine, Term pointer, const IrType *type) {
    Term offset;
    const Region *region = pointer_region(engine, pointer, &offset);
    Range member = ANY_INTEGER;
    if (region && region->kind == REGION_UNKNOWN && region->element && !engine->launch && type &&
        type->kind == TYPE_RECORD && term_is_constant(offset))
        member = member_bytes(region->element, 0, offset->value, type, ANY_INTEGER);
    if (member.high == INT64_MAX || leads_back(engine, region)) {
        memory_expose(engine, pointer);
        return;
    }
    memory_expose_const(engine, pointer);
    region_edit(engine, region)->is_exposed = true;
    memory_apply(engine, (Change){.region = region, .footprint.bytes = member});
}

void memory_expose_globals(Engine *engine, bool internal_too) {
    if (engine->launch)
        return;
    engine->world->globals_exposed = true;
    engine->world->internals_exposed |= internal_too;
    for (size_t index = 0; index < engine->world->globals.count; index++) {
        const Region *region = engine->world->globals.items[index];
        if (internal_too || (!region->variable->is_internal && !region->upkeep->is_private) ||
            region->variable->is_foreign)
            memory_expose(engine, region->base);
    }
    size_t kept = 0;
    EACH(region, &engine->world->exposed) {
        if (term_is(memory_released(engine, *region, NULL), 1))
            continue;
        forget_region(engine, *region);
        engine->world->exposed.items[kept++] = *region;
    }
    engine->world->exposed.count = kept;
}
