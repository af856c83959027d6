// An array may declare the bounds of each dimension, as in Fortran, and its front end then
// announces every subscript. Each is kept as an access to a region that stands for that one
// dimension.
#include "models/device/calls.h"

#include "base/text.h"

enum {
    VALUES_PER_DIMENSION = 3,
};

static void record(Engine *engine, const Call *call, size_t dimension, Term offset, Term extent) {
    const Value *values = call->arguments + (VALUES_PER_DIMENSION * dimension);
    Region *region = NEW(engine->arena, Region);
    *region = (Region){.name = call->function->name, .size = value_of(extent)};
    PUSH(engine->arena, &engine->launch->run->subscripts,
         (Subscript){.dimension = dimension,
                     .lower = values[1].term,
                     .access = {.kind = ACCESS_READ,
                                .site = call->site,
                                .target = {TARGET_REGION, engine->one, region, offset, NULL},
                                .bytes = value_of(engine->one),
                                .guard = engine->state.guard,
                                .facts = engine->state.facts,
                                .launch = engine->launch}});
}

bool announces_subscripts(const Call *call) {
    return text_equal(call->function->row, "subscripts");
}

bool subscripts_call(Engine *engine, const Call *call) {
    if (!announces_subscripts(call))
        return false;
    Terms *terms = engine->terms;
    for (size_t dimension = 0; dimension < call->count / VALUES_PER_DIMENSION; dimension++) {
        const Value *values = call->arguments + (VALUES_PER_DIMENSION * dimension);
        Term offset = term_subtract(terms, values[0].term, values[1].term), extent = values[2].term;
        // An extent of 1 is the old way to write `*`.
        if (term_is(extent, 1) && heuristic(engine, "extent-of-one"))
            extent = term_constant(terms, INT32_MAX);
        bool is_open = term_is(extent, INT32_MAX);
        if ((offset->range.low >= 0 && (is_open || offset->range.high < extent->range.low)) ||
            (extent->depends & DEPENDS_LOADED && offset->depends & DEPENDS_LOADED))
            continue;
        if (!engine->muted)
            record(engine, call, dimension, offset, extent);
        // Where no launch is in sight, the arrays say how large a sensible one can be.
        if (engine->launch->is_assumed && term_is_constant(extent) && !is_open &&
            !(offset->depends & (DEPENDS_LOADED | DEPENDS_PER_BLOCK)) &&
            offset->range.low < extent->value && heuristic(engine, "arrays-bound-the-launch"))
            state_assume(engine, term_less(terms, offset, extent));
    }
    return true;
}
