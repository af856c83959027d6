// Finds a threshold by experiment, since products of sizes are too hard for a solver and easy to
// compute. It starts from a small input that passes the checks on the path, and doubles its sizes
// for as long as the checks allow. For each input it picks the last thread, block and iteration
// that the guards let through, and computes the amount. Once that is past the limit, it halves its
// way back: first with all sizes together, which keeps them alike, and then with each alone.
#include "analysis/scale/threshold.h"

#include "analysis/bounds/proof.h"

#include <math.h>
#include <sys/param.h>

// The first bindings of the threshold's values are its inputs, and the last are the indices.
typedef struct {
    const Engine *engine;
    Threshold *threshold;
    TermList checks; // conditions on the inputs
    TermList guards; // and on the indices
    size_t count, first_index;
} Experiment;

typedef struct {
    int64_t of[MAX_SCALE_INPUTS];
} Sizes;

static int64_t least_size(Term atom) {
    return MIN(MAX(1, atom->range.low), atom->range.high);
}

bool is_about_data(Term condition) {
    if (condition->symbol)
        return (condition->depends & DEPENDS_OPAQUE) &&
               (condition->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK | DEPENDS_PER_THREAD));
    for (size_t index = 0; index < condition->count; index++)
        if (is_about_data(condition->operands[index]))
            return true;
    return false;
}

static TermList guards_of(const Engine *engine, Term known, Term amount) {
    TermList guards = {0};
    Term limits = limits_on(engine, known, amount);
    Parts parts = term_conjuncts(&limits);
    for (size_t index = 0; index < parts.count; index++)
        if ((parts.items[index]->depends & DEPENDS_FREE) && !is_about_data(parts.items[index]))
            PUSH(engine->arena, &guards, parts.items[index]);
    return guards;
}

TermList scale_unknowns(const Engine *engine, Term known, Term amount) {
    TermList atoms = {0}, guards = guards_of(engine, known, amount);
    opaque_atoms(engine, amount, &atoms);
    EACH(guard, &guards)
        opaque_atoms(engine, *guard, &atoms);
    return atoms;
}

// An unknown that an input is held below is most likely a limit of the device, so it stays small.
static void add_checks(Experiment *experiment, TermList *atoms) {
    const Engine *engine = experiment->engine;
    Parts parts = term_conjuncts(&experiment->threshold->known);
    TermList inputs = *atoms;
    inputs.count = experiment->count;
    for (size_t index = 0; index < parts.count; index++) {
        Term check = parts.items[index];
        if ((check->depends & DEPENDS_FREE) || !term_contains_any(check, &inputs))
            continue;
        PUSH(engine->arena, &experiment->checks, check);
        if (check->kind == TERM_NONPOSITIVE)
            opaque_atoms(engine, check, atoms);
    }
}

// Those that move an index furthest come first.
static void add_indices(Experiment *experiment) {
    static const unsigned order[] = {DEPENDS_ITERATION, DEPENDS_BLOCK, DEPENDS_THREAD};
    const Engine *engine = experiment->engine;
    TermList indices = {0};
    free_symbols(engine, experiment->threshold->amount, &indices);
    EACH(guard, &experiment->guards)
        free_symbols(engine, *guard, &indices);
    for (size_t kind = 0; kind < COUNT_OF(order); kind++)
        EACH(index, &indices)
            if ((*index)->depends & order[kind])
                PUSH(engine->arena, &experiment->threshold->values, (Binding){*index, 0});
}

static Experiment prepare(const Engine *engine, Threshold *threshold) {
    Experiment experiment = {engine, threshold, .count = threshold->inputs.count,
                             .guards = guards_of(engine, threshold->known, threshold->amount)};
    TermList atoms = {0};
    EACH(input, &threshold->inputs) {
        input->step = required_multiple(threshold->known, input->atom);
        PUSH(engine->arena, &atoms, input->atom);
    }
    add_checks(&experiment, &atoms);
    EACH(guard, &experiment.guards)
        opaque_atoms(engine, *guard, &atoms);
    threshold->values = (Valuation){0};
    EACH(atom, &atoms)
        PUSH(engine->arena, &threshold->values, (Binding){*atom, least_size(*atom)});
    experiment.first_index = atoms.count;
    add_indices(&experiment);
    return experiment;
}

// A condition that also rests on other unknowns may hold.
static bool may_hold(const Valuation *values, Term condition) {
    int64_t value;
    return !term_value(values, condition, &value) || value;
}

static bool all_may_hold(const Valuation *values, const TermList *conditions) {
    EACH(condition, conditions)
        if (!may_hold(values, *condition))
            return false;
    return true;
}

static bool passes_checks(Experiment *experiment, const Sizes *sizes) {
    Threshold *threshold = experiment->threshold;
    for (size_t index = 0; index < experiment->count; index++) {
        const ScaleInput *input = &threshold->inputs.items[index];
        if (sizes->of[index] > MIN(input->most, input->atom->range.high) ||
            sizes->of[index] < input->atom->range.low)
            return false;
        threshold->values.items[index].value = sizes->of[index];
    }
    return all_may_hold(&threshold->values, &experiment->checks);
}

// Raises an index as far as the guards that hold now allow. A loop that only data ends stays at its
// first iteration, and false is returned.
static bool raise_index(Experiment *experiment, Binding *index) {
    const Threshold *threshold = experiment->threshold;
    const Valuation *values = &threshold->values;
    Term held[experiment->guards.count + 1];
    TermList holding = {.items = held};
    EACH(guard, &experiment->guards)
        if (term_contains(*guard, index->atom) && may_hold(values, *guard))
            held[holding.count++] = *guard;
    int64_t first = index->value, before = witness_value(values, threshold->amount);
    int64_t good = first, last = MIN(index->atom->range.high, (int64_t)UINT32_MAX);
    // Doubling comes before halving, so that no trial is large enough to overflow our own numbers.
    for (int64_t bad = last + 1; good + 1 < bad;) {
        index->value = MIN(good + ((bad - good) / 2), MAX((2 * good) + 1, good + 1));
        *(all_may_hold(values, &holding) ? &good : &bad) = index->value;
    }
    index->value = good;
    bool is_endless = good == last && (index->atom->depends & DEPENDS_ITERATION) &&
                      (index->atom->depends & DEPENDS_LOOSE);
    if (is_endless || witness_value(values, threshold->amount) < before)
        index->value = first;
    return !is_endless;
}

// The most that the amount gets to for an input, or -1 if the input never gets there.
static int64_t peak(Experiment *experiment, const Sizes *sizes) {
    Valuation *values = &experiment->threshold->values;
    if (!passes_checks(experiment, sizes))
        return -1;
    for (size_t index = experiment->first_index; index < values->count; index++)
        values->items[index].value = MAX(0, values->items[index].atom->range.low);
    // The data that ends a loop may also be what keeps it inside a small buffer.
    for (size_t index = experiment->first_index; index < values->count; index++)
        if (!raise_index(experiment, &values->items[index]) &&
            experiment->threshold->most < INT32_MAX)
            return -1;
    int64_t amount;
    return all_may_hold(values, &experiment->guards) &&
                   term_value(values, experiment->threshold->amount, &amount)
               ? amount
               : -1;
}

static bool breaks(Experiment *experiment, const Sizes *sizes) {
    return peak(experiment, sizes) > experiment->threshold->most;
}

// Tries one size for all inputs, or for only the chosen one.
static bool starts_with(Experiment *experiment, Sizes *sizes, int64_t size, size_t chosen) {
    const Threshold *threshold = experiment->threshold;
    for (size_t index = 0; index < experiment->count; index++) {
        const ScaleInput *input = &threshold->inputs.items[index];
        Range range = term_range_given(experiment->engine->terms, threshold->known, input->atom);
        int64_t value = chosen == index || chosen == experiment->count ? size : 1;
        value = MIN(MAX(value, range.low), MIN(range.high, input->most));
        sizes->of[index] = roundup(value, input->step);
    }
    return passes_checks(experiment, sizes);
}

static bool works(Experiment *experiment, const Sizes *sizes) {
    return !breaks(experiment, sizes);
}

static bool has_value(Experiment *experiment, const Sizes *sizes) {
    return peak(experiment, sizes) >= 0;
}

static bool find_start(Experiment *experiment, Sizes *sizes,
                       bool (*suits)(Experiment *, const Sizes *)) {
    for (size_t chosen = experiment->count + 1; chosen-- > 0;)
        for (int64_t size = 1; size <= LARGEST_START; size *= 2)
            if (starts_with(experiment, sizes, size, chosen) && suits(experiment, sizes))
                return true;
    return false;
}

// Moves one size from a value that passes a test as far towards one that does not as it can.
static void approach(Experiment *experiment, Sizes *sizes, size_t index, int64_t failing,
                     bool (*test)(Experiment *, const Sizes *)) {
    int64_t step = experiment->threshold->inputs.items[index].step;
    int64_t good = sizes->of[index] / step, bad = failing / step;
    while (good - bad > 1 || bad - good > 1) {
        int64_t middle = good + ((bad - good) / 2);
        sizes->of[index] = middle * step;
        *(test(experiment, sizes) ? &good : &bad) = middle;
    }
    sizes->of[index] = good * step;
}

// Doubles the sizes: all of them if the checks allow it, or else each as far as they do.
static bool grow(Experiment *experiment, Sizes *sizes) {
    Sizes doubled = *sizes;
    for (size_t index = 0; index < experiment->count; index++)
        doubled.of[index] *= 2;
    bool together = passes_checks(experiment, &doubled), has_grown = false;
    for (size_t index = 0; index < experiment->count; index++) {
        int64_t before = sizes->of[index], step = experiment->threshold->inputs.items[index].step;
        if (together)
            sizes->of[index] = doubled.of[index];
        else
            approach(experiment, sizes, index, doubled.of[index] + step, passes_checks);
        has_grown |= sizes->of[index] > before;
    }
    return has_grown;
}

static void shrink(Experiment *experiment, Sizes working, Sizes *broken) {
    const ScaleInput *inputs = experiment->threshold->inputs.items;
    for (bool has_room = true; has_room;) {
        Sizes middle = working;
        has_room = false;
        for (size_t index = 0; index < experiment->count; index++) {
            int64_t steps = (broken->of[index] - working.of[index]) / inputs[index].step / 2;
            middle.of[index] += steps * inputs[index].step;
            has_room |= steps > 0;
        }
        *(breaks(experiment, &middle) ? broken : &working) = middle;
    }
    // A smaller divisor lets its dividend shrink further, so there are two rounds.
    for (size_t index = 0; index < 2 * experiment->count; index++)
        approach(experiment, broken, index % experiment->count, 0, breaks);
}

// How many times the amount halves when the chosen input does, or all do; the checks aside.
static double growth(Experiment experiment, Sizes sizes, const size_t *chosen) {
    experiment.checks.count = 0;
    for (size_t index = 0; index < experiment.count; index++)
        if (!chosen || *chosen == index)
            sizes.of[index] = MAX(1, sizes.of[index] / 2);
    int64_t halved = peak(&experiment, &sizes);
    return halved > 0 ? log2((double)experiment.threshold->reached / (double)halved) : 0;
}

static bool is_nearly_whole(double number) {
    return fabs(number - round(number)) < 0.02;
}

// Recognises an amount that is nearly a product of its inputs, which says more than one example.
static void find_product(Experiment *experiment, const Sizes *sizes) {
    Threshold *threshold = experiment->threshold;
    threshold->reached = peak(experiment, sizes);
    threshold->is_linear = growth(*experiment, *sizes, NULL) < 1.5;
    double factor = (double)threshold->reached;
    bool is_product = true, has_bystander = false;
    for (size_t index = 0; index < experiment->count; index++) {
        ScaleInput *input = &threshold->inputs.items[index];
        double degree = growth(*experiment, *sizes, &index);
        input->value = sizes->of[index];
        input->degree = (int)lround(degree);
        is_product &= fabs(degree - input->degree) < 0.1 && input->degree >= 0;
        // Such an input may be hidden in the factor, as in `n / heads * heads`.
        has_bystander |=
            !input->degree && input->value > 1 && term_contains(threshold->amount, input->atom);
        factor /= pow((double)input->value, input->degree);
    }
    is_product &=
        factor < LARGEST_START && round(factor) > 0 && is_nearly_whole(factor / round(factor));
    threshold->factor = is_product && (factor < 1.5 || !has_bystander) ? llround(factor) : 0;
}

// The checks were tried one by one. Together they must leave room for the other unknowns too.
static bool is_consistent(const Experiment *experiment) {
    const Engine *engine = experiment->engine;
    Term rest = experiment->threshold->known;
    for (size_t index = 0; index < experiment->count; index++) {
        Binding input = experiment->threshold->values.items[index];
        rest = term_substitute(engine->terms, rest, input.atom,
                               term_constant(engine->terms, input.value));
    }
    return !term_is(rest, 0) && !is_impossible(engine, rest);
}

bool find_threshold(const Engine *engine, Threshold *threshold) {
    if (!threshold->inputs.count || threshold->inputs.count > MAX_SCALE_INPUTS)
        return false;
    Experiment experiment = prepare(engine, threshold);
    Sizes sizes = {0}, working;
    if (!find_start(&experiment, &sizes, works))
        return false;
    do {
        working = sizes;
        if (!grow(&experiment, &sizes))
            return false;
    } while (!breaks(&experiment, &sizes));
    shrink(&experiment, working, &sizes);
    find_product(&experiment, &sizes);
    return breaks(&experiment, &sizes) && is_consistent(&experiment);
}

// The input at `empty` is 0, if there is such an input.
static bool vanishes_at_start(const Engine *engine, Threshold *threshold, size_t empty) {
    if (threshold->inputs.count > MAX_SCALE_INPUTS)
        return false;
    Experiment experiment = prepare(engine, threshold);
    Sizes sizes = {0};
    if (!find_start(&experiment, &sizes, has_value))
        return false;
    for (size_t index = 0; index < experiment.count; index++)
        threshold->inputs.items[index].value = sizes.of[index] *= index != empty;
    return peak(&experiment, &sizes) == 0 && is_consistent(&experiment);
}

bool vanishes_with(const Engine *engine, Threshold *threshold, size_t input) {
    return vanishes_at_start(engine, threshold, input);
}

bool vanishes_when_small(const Engine *engine, Threshold *threshold) {
    return vanishes_at_start(engine, threshold, threshold->inputs.count);
}

static double real_value(const Valuation *values, Term term) {
    if (term->kind != TERM_SUM && term->kind != TERM_PRODUCT)
        return (double)witness_value(values, term);
    double total = term->kind == TERM_SUM ? (double)term->value : 1;
    for (size_t index = 0; index < term->count; index++) {
        double operand = real_value(values, term->operands[index]);
        total = term->kind == TERM_SUM ? total + ((double)term->coefficients[index] * operand)
                                       : total * operand;
    }
    return total;
}

int64_t threshold_value(const Engine *engine, const Threshold *threshold, Term term) {
    Valuation values = {0};
    TermList atoms = {0};
    opaque_atoms(engine, term, &atoms);
    EACH(binding, &threshold->values)
        PUSH(engine->arena, &values, *binding);
    EACH(atom, &atoms)
        PUSH(engine->arena, &values, (Binding){*atom, least_size(*atom)});
    double value = real_value(&values, term);
    return fabs(value) < 0x1p62 ? (int64_t)value : INT64_MAX;
}
