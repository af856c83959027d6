// Picks the limits out of all the comparisons that a kernel's run made.
#include "analysis/bounds/limits.h"

#include "analysis/threads/inspect.h"

#include <sys/param.h>

// Along an axis of extent 1, an index is a computed 0.
static bool is_index(Value value) {
    return (value.term->depends & (DEPENDS_THREAD | DEPENDS_BLOCK)) ||
           (term_is(value.term, 0) && value.origin && value.origin->node->kind != IR_INTEGER);
}

// Rewrites `thread < n - start` as `start + thread < n`, where the start is a block's.
static void gather_index(const Engine *engine, Value *index, Term *bound) {
    Term whole = without_wraps(engine->terms, *bound);
    Parts summands = term_summands(&whole);
    for (size_t part = 0; part < summands.count; part++) {
        if (!(summands.items[part]->depends & DEPENDS_BLOCK) || summands.coefficients[part] > 0)
            continue;
        Term start = term_scale(engine->terms, summands.items[part], -summands.coefficients[part]);
        index->term = term_add(engine->terms, index->term, start);
        *bound = term_add(engine->terms, without_wraps(engine->terms, *bound), start);
    }
}

static void add_limit(const Engine *engine, Limits *limits, const Comparison *comparison,
                      int side) {
    Value index = comparison->operands[side];
    Term bound = comparison->operands[!side].term;
    IrOperation operation = comparison->node->operation;
    // For an index that counts from 1, `i <= n` is `i - 1 < n`, and `i > n` is its negation.
    bool is_inclusive = (operation == OP_LESS_EQUAL || operation == OP_GREATER) == !side;
    if (is_inclusive && index.term->range.low == 1) {
        index.term = term_offset(engine->terms, index.term, -1);
        is_inclusive = false;
    }
    if (!is_index(index))
        return;
    if (bound->depends & DEPENDS_BLOCK)
        gather_index(engine, &index, &bound);
    if (bound->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK))
        return;
    Location location = comparison->node->location;
    // A coordinate's test, `i / columns < rows`, is also one of the index that it was split off.
    Term split = without_wraps(engine->terms, index.term);
    Term divisor = split->kind == TERM_DIVIDE ? split->operands[1] : NULL;
    if (divisor && !is_inclusive && !term_is_constant(divisor) &&
        !(divisor->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK)) &&
        !(split->operands[0]->depends & DEPENDS_OPAQUE))
        PUSH(engine->arena, limits,
             (Limit){{split->operands[0], index.origin},
                     term_multiply(engine->terms, bound, divisor),
                     location,
                     false});
    PUSH(engine->arena, limits, (Limit){index, bound, location, is_inclusive});
}

const Limits *kernel_limits(const Engine *engine, const Launch *launch) {
    static const char key = 0;
    Limits *limits = run_attachment(engine, launch, &key, sizeof *limits);
    if (!limits->count)
        EACH(comparison, &launch->run->comparisons)
            for (int side = 0; side < 2; side++)
                add_limit(engine, limits, comparison, side);
    return limits;
}

int64_t step_of(Term index) {
    Parts summands = term_summands(&index);
    int64_t step = summands.count ? INT32_MAX : 1;
    for (size_t part = 0; part < summands.count; part++)
        step = MIN(step, summands.coefficients[part]);
    return step;
}

// An unknown that the very amount of a launch is compared with is most likely the device's limit,
// and then the launch only happens on a device that allows it.
bool is_held_to_limit(const Engine *engine, int64_t amount) {
    Term known = state_known(engine);
    Parts parts = term_conjuncts(&known);
    for (size_t index = 0; index < parts.count; index++) {
        Term part = parts.items[index];
        if (part->kind != TERM_NONPOSITIVE || !(part->depends & DEPENDS_OPAQUE))
            continue;
        int64_t least = term_constant_part(part->operands[0]);
        if (least == amount || least - 1 == amount)
            return heuristic(engine, "tested-against-device-limit");
    }
    return false;
}
