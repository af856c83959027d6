// Makes regions, and finds the ones that a pointer may point to. Each region has a symbol for its
// address, and a pointer is that symbol plus an offset, or a choice between such sums. So the
// targets of a pointer can be read off its term.
#include "engine/memory/contents.h"

enum {
    FIRST_ADDRESS = 4096
};

Region *region_create(Engine *engine, Region model) {
    Region *region = arena_copy(engine->arena, &model, sizeof model);
    region->upkeep = NEW(engine->arena, Upkeep);
    region->id = (uint32_t)engine->world->regions.count;
    PUSH(engine->arena, &engine->world->regions, region);
    // Two pointers of unknown origin may be equal, and either may be null.
    Range range = {region->kind == REGION_UNKNOWN ? 0 : FIRST_ADDRESS, (int64_t)1 << 47};
    region->base = term_symbol(engine->terms, (Symbol){.name = region->name,
                                                       .depends = DEPENDS_OPAQUE | DEPENDS_ADDRESS,
                                                       .range = range,
                                                       .multiple_of = region->alignment,
                                                       .region = region});
    region->is_preset |= region->kind == REGION_UNKNOWN;
    if (region->space == SPACE_LOCAL && engine->run->device)
        region->upkeep->written_in = engine->run->device->number;
    if (!region->is_preset)
        slots_set(engine->arena, &engine->state.memory, engine->world->epoch, region->id,
                  contents_create(engine, engine->unset));
    return region;
}

Region *region_edit(Engine *engine, const Region *region) {
    return region ? (Region *)engine->regions->items[region->id] : NULL;
}

static Target target_of_symbol(const Engine *engine, Term symbol) {
    if (symbol->symbol->region)
        return (Target){.kind = TARGET_REGION, .region = symbol->symbol->region};
    if (symbol->symbol->function)
        return (Target){.kind = TARGET_FUNCTION, .function = symbol->symbol->function};
    return (Target){.kind = symbol == engine->unset ? TARGET_UNSET : TARGET_NULL};
}

// The one summand that is an address, or NULL.
static Term address_in(Term pointer) {
    Parts parts = term_summands(&pointer);
    Term address = NULL;
    for (size_t index = 0; index < parts.count; index++) {
        if (!(parts.items[index]->depends & DEPENDS_ADDRESS))
            continue;
        if (address || parts.coefficients[index] != 1)
            return NULL;
        address = parts.items[index];
    }
    return address;
}

static void add_targets(const Engine *engine, Term pointer, Term offset, Term when,
                        Targets *targets) {
    Terms *terms = engine->terms;
    Term address = address_in(pointer);
    Target target = {.kind = TARGET_UNKNOWN};
    if (address && pointer->kind == TERM_SUM)
        offset = term_add(terms, offset,
                          pointer->count == 1 ? term_constant(terms, pointer->value)
                                              : term_subtract(terms, pointer, address));
    if (address && address->kind == TERM_CHOICE && targets->count + 1 < MAX_TARGETS) {
        Term condition = address->operands[0];
        for (int side = 1; side <= 2; side++, condition = term_not(terms, condition)) {
            Term both = term_and(terms, when, condition);
            if (!term_is(both, 0))
                add_targets(engine, address->operands[side], offset, both, targets);
        }
        return;
    }
    if (address && address->kind == TERM_SYMBOL)
        target = target_of_symbol(engine, address);
    else if (term_is(pointer, 0))
        target.kind = TARGET_NULL;
    target.when = when;
    target.offset = offset;
    if (targets->count == MAX_TARGETS)
        targets->items[MAX_TARGETS - 1].kind = TARGET_UNKNOWN;
    else
        targets->items[targets->count++] = target;
}

void pointer_targets(const Engine *engine, Term pointer, Targets *targets) {
    // Most pointers are a base plus a constant.
    Term base =
        pointer && pointer->kind == TERM_SUM && pointer->count == 1 && pointer->coefficients[0] == 1
            ? pointer->operands[0]
            : pointer;
    targets->count = base && base->kind == TERM_SYMBOL && base->symbol->region;
    if (targets->count)
        targets->items[0] =
            (Target){TARGET_REGION, engine->one, base->symbol->region,
                     term_constant(engine->terms, term_constant_part(pointer)), NULL};
    else if (pointer)
        add_targets(engine, state_simplify(engine, pointer), engine->zero, engine->one, targets);
    if (!targets->count)
        targets->items[targets->count++] =
            (Target){.kind = TARGET_UNKNOWN, .when = engine->one, .offset = engine->zero};
}

const Region *pointer_region(const Engine *engine, Term pointer, Term *offset) {
    Targets targets;
    pointer_targets(engine, pointer, &targets);
    if (targets.count > 1 || targets.items[0].kind != TARGET_REGION)
        return NULL;
    if (offset)
        *offset = targets.items[0].offset;
    return targets.items[0].region;
}

Space pointer_space(const Engine *engine, Term pointer) {
    Targets targets;
    pointer_targets(engine, pointer, &targets);
    for (size_t index = 0; index < targets.count; index++)
        if (targets.items[index].kind != TARGET_REGION ||
            targets.items[index].region->space != targets.items[0].region->space)
            return SPACE_UNKNOWN;
    return targets.count ? targets.items[0].region->space : SPACE_UNKNOWN;
}

bool space_is_pageable(Space space) {
    return space == SPACE_STACK || space == SPACE_HEAP || space == SPACE_STATIC;
}

bool space_is_device_only(Space space) {
    return space >= SPACE_DEVICE;
}
