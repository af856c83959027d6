// Reads it off the ranges of the sampled indices.
#include "analysis/bounds/reach.h"

#include <sys/param.h>

// Whether two tests are of one dimension. A square has the same bound along both of its axes.
static bool share_dimension(const Limit *first, const Limit *second) {
    unsigned left = first->index.term->depends & DEPENDS_BLOCK;
    unsigned right = second->index.term->depends & DEPENDS_BLOCK;
    return first->bound == second->bound && (!left || !right || (left & right));
}

int64_t reach_of(Sample *sample, const Limit *dimension) {
    int64_t reach = 0;
    const Limits *limits = kernel_limits(sample->engine, sample->launch);
    EACH(limit, limits) {
        if (!share_dimension(limit, dimension))
            continue;
        Term index = sample_term(sample, limit->index.term);
        int64_t step = step_of(index);
        if ((index->depends & DEPENDS_OPAQUE) || step < 1 || index->range.high > INT32_MAX)
            return INT64_MAX;
        reach = index->range.high + step > reach ? index->range.high + step : reach;
    }
    return reach;
}

int64_t reach_of_blocks(Sample *sample, const Limit *limit) {
    Term index = sample_term(sample, limit->index.term);
    Parts summands = term_summands(&index);
    int64_t reach = reach_of(sample, limit);
    for (size_t part = 0; reach < INT64_MAX && part < summands.count; part++)
        reach = MAX(reach, index->range.low + (summands.coefficients[part] *
                                               (summands.items[part]->range.high + 1)));
    return reach;
}
