// Most conditions that can hold do so for small values: thread 0, its neighbour, the first thread
// of the next warp. So one unknown after another is given such a value, and the normal form of what
// is left narrows the others. That takes a fraction of Z3's time, and its witnesses are easy to
// read.
#include "solver/methods.h"

#include "base/integer.h"

#include <sys/param.h>

typedef struct {
    Solver *solver;
    Valuation *witness;
    int guesses_left;
} Guessing;

// The unknown to try next: a free symbol before an opaque one, and then the oldest.
static Term next_unknown(Term term, Term best) {
    for (size_t index = 0; term->depends && index < term->count; index++)
        best = next_unknown(term->operands[index], best);
    // A load is an unknown of its own once its address is settled.
    if (!term->symbol || (term->count && (term->depends & DEPENDS_FREE)))
        return best;
    if (!best)
        return term;
    bool is_free = term->depends & DEPENDS_FREE;
    if (is_free != ((best->depends & DEPENDS_FREE) != 0))
        return is_free ? term : best;
    return term->id < best->id ? term : best;
}

static bool guess_rest(Guessing *guessing, Term condition) {
    Terms *terms = guessing->solver->terms;
    Term unknown = next_unknown(condition, NULL);
    if (!unknown)
        return term_is(condition, 1);
    Range range = term_range_given(terms, condition, unknown);
    int64_t step = unknown->count ? 1 : term_multiple_of(unknown);
    int64_t near = MIN(MAX(0, range.low), range.high);
    if (near > INT32_MAX || near < INT32_MIN || step > INT32_MAX)
        return false;
    int64_t first = near + floor_remainder(-near, step);
    int64_t warp = WARP_SIZE * step;
    int64_t next_warp = first - floor_remainder(first, warp) + warp;
    int64_t values[] = {first, first + step, next_warp, next_warp + warp,
                        MIN(range.high, INT32_MAX) / step * step};
    for (size_t index = 0; index < COUNT_OF(values) && guessing->guesses_left > 0; index++) {
        int64_t value = values[index];
        if (value < range.low || value > range.high || (index && value <= values[index - 1]) ||
            value > first + MAX_BLOCK_THREADS)
            continue;
        guessing->guesses_left--;
        guessing->solver->work += condition->weight;
        if (guess_rest(guessing,
                       term_substitute(terms, condition, unknown, term_constant(terms, value)))) {
            PUSH(guessing->solver->arena, guessing->witness, (Binding){unknown, value});
            return true;
        }
    }
    return false;
}

Answer decide_by_guessing(Solver *solver, Term condition, Valuation *witness) {
    Guessing guessing = {solver, witness, MAX_GUESSES};
    return condition->weight <= MAX_LINEAR_WEIGHT && guess_rest(&guessing, condition)
               ? ANSWER_YES
               : ANSWER_TOO_HARD;
}
