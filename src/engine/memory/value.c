// Makes values, above all the ones that the engine knows nothing about. Such a value is a new
// opaque symbol. A term that grows too large is replaced by one too, marked as lost, so that no
// later step pays for its size.
#include "engine/memory/contents.h"

#include <stdio.h>
#include <string.h>

Value value_constant(const Engine *engine, int64_t number) {
    return value_of(term_constant(engine->terms, number));
}

Value value_from(const Engine *engine, Term term, const IrNode *node, Value left, Value right) {
    if (node && node->in_model)
        return (Value){term, right.term ? NULL : left.origin};
    // No rule sees a trial's numbers.
    if (!node ||
        (engine->muted && !engine->run->initializing && term && !(term->depends & DEPENDS_ADDRESS)))
        return value_of(term);
    Origin origin = {node, {left, right}};
    return (Value){term, arena_copy(engine->arena, &origin, sizeof origin)};
}

static Value search_origin(Value value, bool (*matches)(Value value), int *steps) {
    if (!value.origin || (*steps)-- <= 0)
        return (Value){0};
    if (matches(value))
        return value;
    Value found = search_origin(value.origin->operands[0], matches, steps);
    return found.term ? found : search_origin(value.origin->operands[1], matches, steps);
}

Value origin_find(Value value, bool (*matches)(Value value)) {
    int steps = MAX_ORIGIN_STEPS;
    return search_origin(value, matches, &steps);
}

bool origin_is_division(Value value) {
    const IrNode *node = value.origin->node;
    return node->kind == IR_BINARY && node->operation == OP_DIVIDE;
}

Range type_range(const IrType *type) {
    if (type->kind == TYPE_BOOL)
        return (Range){0, 1};
    if (type->kind != TYPE_INTEGER || type->size < 1)
        return ANY_INTEGER;
    if (type->size >= 8)
        return (Range){type->is_signed ? INT64_MIN : 0, INT64_MAX};
    int64_t count = (int64_t)1 << (8 * type->size);
    return type->is_signed ? (Range){-count / 2, (count / 2) - 1} : (Range){0, count - 1};
}

Term term_unknown(Engine *engine, Range range, const char *name) {
    unsigned depends =
        DEPENDS_OPAQUE | (engine->launch ? DEPENDS_PER_THREAD | DEPENDS_PER_BLOCK : 0);
    return term_symbol(engine->terms, (Symbol){.name = name, .depends = depends, .range = range});
}

static unsigned hidden_dependence(const Engine *engine, Term term) {
    unsigned depends = DEPENDS_OPAQUE | (term->depends & DEPENDS_LOADED);
    if (engine->launch &&
        (term->depends & (DEPENDS_THREAD | DEPENDS_ITERATION | DEPENDS_PER_THREAD)))
        return depends | DEPENDS_PER_THREAD | DEPENDS_PER_BLOCK;
    return depends | (term->depends & (DEPENDS_BLOCK | DEPENDS_PER_BLOCK) ? DEPENDS_PER_BLOCK : 0);
}

// The same term always gets the same stand-in.
static Term stand_in(Engine *engine, Term term) {
    Term symbol = map_get_pointer(&engine->world->stand_ins, term);
    if (!symbol) {
        symbol = term_symbol(engine->terms, (Symbol){.depends = hidden_dependence(engine, term),
                                                     .range = term->range,
                                                     .multiple_of = term_multiple_of(term),
                                                     .is_lost = true});
        map_put_pointer(engine->arena, &engine->world->stand_ins, term, symbol);
    }
    return symbol;
}

// A pointer that differs between threads has an offset that does, so that two threads are never
// known to meet there.
Term pointer_unknown(Engine *engine, Term identity, const IrType *type, const char *name) {
    Term pointer = map_get_pointer(&engine->world->unknown_regions, identity);
    if (pointer)
        return pointer;
    IrType *element = type && type->element && type->element->size ? type->element : NULL;
    Region model = {.kind = REGION_UNKNOWN, .name = name, .element = element};
    model.space = type ? type->target_space : SPACE_UNKNOWN;
    pointer = region_create(engine, model)->base;
    unsigned depends = hidden_dependence(engine, identity);
    if (depends & DEPENDS_PER_BLOCK)
        pointer = term_add(
            engine->terms, pointer,
            term_symbol(engine->terms,
                        (Symbol){.depends = depends, .range = {0, INT32_MAX}, .multiple_of = 256}));
    map_put_pointer(engine->arena, &engine->world->unknown_regions, identity, pointer);
    return pointer;
}

Value value_unknown(Engine *engine, const IrType *type, const char *name) {
    Term term = term_unknown(engine, type_range(type), name);
    return value_of(type->kind == TYPE_POINTER ? pointer_unknown(engine, term, type, name) : term);
}

Value value_returned(Engine *engine, const IrFunction *function) {
    Value value = value_unknown(engine, function->return_type, function->name);
    if (value.term->kind == TERM_SYMBOL && !value.term->symbol->region)
        ((Symbol *)value.term->symbol)->is_named_after_call = true;
    return value;
}

static Term operation_symbol(Engine *engine, const char *function, Range range) {
    size_t length = strlen(function);
    char key[sizeof range + length + 1];
    memcpy(key, &range, sizeof range);
    memcpy(key + sizeof range, function, length + 1);
    Term symbol = map_get(&engine->world->operations, key, sizeof key);
    if (!symbol) {
        symbol = term_symbol(engine->terms, (Symbol){.name = arena_string(engine->arena, function),
                                                     .depends = DEPENDS_OPAQUE,
                                                     .range = range});
        map_put(engine->arena, &engine->world->operations, key, sizeof key, symbol);
    }
    return symbol;
}

Term term_pure(Engine *engine, const char *function, Range range, const Term *operands,
               size_t count) {
    Term *recents = engine->world->recent_operations;
    Term *recent = &recents[((uintptr_t)function + (uint64_t)range.high) % RECENT_OPERATIONS];
    if (!*recent || (*recent)->range.low != range.low || (*recent)->range.high != range.high ||
        strcmp((*recent)->symbol->name, function) != 0)
        *recent = operation_symbol(engine, function, range);
    return term_limited(engine, term_apply(engine->terms, *recent, operands, count));
}

Term term_limited(Engine *engine, Term term) {
    if (term->weight <= MAX_TERM_WEIGHT)
        return term;
    // A test of order stays one, since only a test of equality can single out a thread.
    if (term->kind == TERM_NONPOSITIVE)
        return term_less_equal(engine->terms, stand_in(engine, term->operands[0]), engine->zero);
    if (term->kind >= TERM_NONPOSITIVE)
        return term_truth(engine->terms, stand_in(engine, term));
    if (!(term->depends & DEPENDS_ADDRESS))
        return stand_in(engine, term);
    Term offset;
    const Region *region = pointer_region(engine, term, &offset);
    if (region)
        return term_add(engine->terms, region->base, stand_in(engine, offset));
    lose_precision(engine, "a pointer may have more values here than are followed");
    return pointer_lost(engine, term, term, NULL);
}

Value value_choice(Engine *engine, Term selector, Value left, Value right) {
    if (left.term == right.term || !right.term)
        return left;
    if (!left.term)
        return right;
    Term term = term_choice(engine->terms, selector, left.term, right.term);
    return (Value){term_limited(engine, term), left.origin == right.origin ? left.origin : NULL};
}
