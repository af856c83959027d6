// Eliminates one unknown after another, rounding each new constraint to whole numbers. Rounding is
// what shows that `32*y + x` is one-to-one when x is below 32.
#include "solver/inequalities.h"

#include "term/term.h"

#include <stdlib.h>

// Constraints have few unknowns each, so loops visit only those.
#define EACH_BIT(bit, bits)                                                                        \
    for (uint32_t left_over = (bits), bit; left_over && ((bit) = __builtin_ctz(left_over), true);  \
         left_over &= left_over - 1)

static int64_t factor_of(const Constraint *constraint, size_t unknown) {
    return constraint->used >> unknown & 1 ? constraint->factors[unknown] : 0;
}

static void copy_constraint(Constraint *target, const Constraint *source) {
    target->constant = source->constant;
    target->is_equation = source->is_equation;
    target->used = source->used;
    EACH_BIT(unknown, source->used)
        target->factors[unknown] = source->factors[unknown];
}

// Divides out the common factor. False if no unknown is left, or no whole number fits.
static bool normalize(Inequalities *system, Constraint *constraint) {
    int64_t divisor = 0;
    EACH_BIT(unknown, constraint->used)
        if (divisor != 1)
            divisor = greatest_common_divisor(divisor, constraint->factors[unknown]);
    if (divisor == 1)
        return true;
    int64_t rest = divisor ? constraint->constant % divisor : constraint->constant;
    if (!divisor || (constraint->is_equation && rest)) {
        system->is_contradictory |= constraint->is_equation ? rest != 0 : rest > 0;
        return false;
    }
    EACH_BIT(unknown, constraint->used)
        constraint->factors[unknown] /= divisor;
    constraint->constant = (constraint->constant / divisor) + (rest > 0);
    return true;
}

static bool is_parallel(const Constraint *left, const Constraint *right) {
    if (left->used != right->used || left->is_equation || right->is_equation)
        return false;
    EACH_BIT(unknown, left->used)
        if (left->factors[unknown] != right->factors[unknown])
            return false;
    return true;
}

void inequalities_add(Inequalities *system, Constraint *constraint) {
    system->work += 1 + ((int64_t)system->count / 16);
    if (!normalize(system, constraint))
        return;
    uint32_t direction = constraint->used;
    EACH_BIT(unknown, constraint->used)
        direction = (direction * 1000003) + (uint32_t)constraint->factors[unknown];
    for (size_t index = 0; index < system->count; index++) {
        Constraint *old = &system->constraints[index];
        if (system->directions[index] == direction && is_parallel(old, constraint)) {
            if (constraint->constant > old->constant)
                old->constant = constraint->constant;
            return;
        }
    }
    if (system->count == MAX_CONSTRAINTS)
        return;
    system->directions[system->count] = direction;
    copy_constraint(&system->constraints[system->count++], constraint);
}

static bool mix(int64_t left, int64_t left_scale, int64_t right, int64_t right_scale,
                int64_t *sum) {
    return !__builtin_mul_overflow(left, left_scale, &left) &&
           !__builtin_mul_overflow(right, right_scale, &right) &&
           !__builtin_add_overflow(left, right, sum) && *sum != INT64_MIN;
}

// Adds the multiple of `pivot` to `other` that cancels an unknown. Unless `pivot` is an equation,
// the two must bound it from opposite sides.
static void add_cancelled(Inequalities *system, const Constraint *pivot, const Constraint *other,
                          size_t unknown) {
    int64_t other_scale = llabs(pivot->factors[unknown]);
    int64_t pivot_scale = other->factors[unknown] * (pivot->factors[unknown] > 0 ? -1 : 1);
    Constraint sum;
    sum.is_equation = other->is_equation;
    sum.used = 0;
    bool fits = mix(pivot->constant, pivot_scale, other->constant, other_scale, &sum.constant);
    EACH_BIT(index, pivot->used | other->used) {
        fits &= mix(factor_of(pivot, index), pivot_scale, factor_of(other, index), other_scale,
                    &sum.factors[index]);
        sum.used |= (uint32_t)(fits && sum.factors[index]) << index;
    }
    if (fits)
        inequalities_add(system, &sum);
}

static void eliminate(Inequalities *system, size_t unknown) {
    Constraint taken[MAX_CONSTRAINTS];
    const Constraint *equation = NULL;
    size_t count = 0;
    for (size_t index = system->count; index-- > 0;) {
        Constraint *constraint = &system->constraints[index];
        if (!factor_of(constraint, unknown))
            continue;
        copy_constraint(&taken[count], constraint);
        if (constraint->is_equation && (!equation || llabs(constraint->factors[unknown]) == 1))
            equation = &taken[count];
        count++;
        copy_constraint(constraint, &system->constraints[--system->count]);
        system->directions[index] = system->directions[system->count];
    }
    for (const Constraint *one = taken; one < taken + count; one++) {
        if (equation && one != equation)
            add_cancelled(system, equation, one, unknown);
        for (const Constraint *other = taken; !equation && other < taken + count; other++)
            if (one->factors[unknown] > 0 && other->factors[unknown] < 0)
                add_cancelled(system, one, other, unknown);
    }
}

// How the constraints bound one unknown, from below and from above.
typedef struct {
    int64_t counts[2], largest[2];
    bool is_defined; // by an equation in which its factor is 1
} Occurrences;

// Lowest for an unknown that an equation defines, then for those whose factors are small, since
// eliminating these loses nothing about whole numbers.
static int64_t cost_of(const Occurrences *seen) {
    if (seen->is_defined)
        return 0;
    int64_t smaller = seen->largest[0] < seen->largest[1] ? seen->largest[0] : seen->largest[1];
    int64_t bits = smaller ? 63 - __builtin_clzll((uint64_t)smaller) : 0;
    return 1 + (seen->counts[0] * seen->counts[1]) + (bits * MAX_CONSTRAINTS * MAX_CONSTRAINTS);
}

static void count_bound(Occurrences *seen, int64_t factor, bool is_equation) {
    int64_t size = llabs(factor);
    seen->is_defined |= is_equation && size == 1;
    for (int side = 0; side < 2; side++) {
        if (is_equation || (factor > 0) == side) {
            seen->counts[side]++;
            seen->largest[side] = size > seen->largest[side] ? size : seen->largest[side];
        }
    }
}

static size_t cheapest_unknown(const Inequalities *system) {
    Occurrences seen[MAX_UNKNOWNS] = {0};
    uint32_t used = 0;
    for (size_t index = 0; index < system->count; index++) {
        const Constraint *constraint = &system->constraints[index];
        used |= constraint->used;
        EACH_BIT(unknown, constraint->used)
            count_bound(&seen[unknown], constraint->factors[unknown], constraint->is_equation);
    }
    size_t cheapest = (size_t)__builtin_ctz(used);
    EACH_BIT(unknown, used)
        if (cost_of(&seen[unknown]) < cost_of(&seen[cheapest]))
            cheapest = unknown;
    return cheapest;
}

bool inequalities_contradict(Inequalities *system) {
    while (system->count && !system->is_contradictory)
        eliminate(system, cheapest_unknown(system));
    return system->is_contradictory;
}
