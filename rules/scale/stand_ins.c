// Each step only rewrites a threshold's amount and what is known there.
#include "rules/scale/stand_ins.h"

#include "analysis/bounds/limits.h"
#include "analysis/threads/pair.h"
#include "rules/scale/inputs.h"
#include "rules/support/element.h"

static void replace(const Engine *engine, Threshold *threshold, Term unknown, Term replacement) {
    PUSH(engine->arena, &threshold->stand_ins, (StandIn){unknown, replacement});
    threshold->amount = term_substitute(engine->terms, threshold->amount, unknown, replacement);
    threshold->known = term_substitute(engine->terms, threshold->known, unknown, replacement);
}

static const char *name_of_load(const Engine *engine, Term load) {
    const Region *region = region_loaded(load);
    const char *name = NULL;
    if (engine->launch && engine->launch->run)
        EACH(access, &engine->launch->run->accesses)
            if (access->target.region == region && access->target.offset == load->operands[1] &&
                access->node)
                name = describe_name(engine, access->node);
    return name || !region->name ? name : arena_format(engine->arena, "%s[...]", region->name);
}

// The load in `row * width` or in `row / rows_per_page * width`, for an unknown width; or NULL.
static Term row_in(Term product) {
    Term row = NULL;
    for (size_t index = 0; product->kind == TERM_PRODUCT && index < product->count; index++) {
        Term factor = product->operands[index];
        Term dividend = factor->kind == TERM_DIVIDE ? factor->operands[0] : factor;
        if (!row && region_loaded(dividend))
            row = dividend;
        else if (factor->depends & DEPENDS_FREE)
            return NULL;
    }
    return row;
}

void free_loaded_row(const Engine *engine, Threshold *threshold) {
    Term load = NULL;
    size_t most_factors = 0;
    Parts summands = term_summands(&threshold->amount);
    for (size_t index = 0; index < summands.count; index++) {
        Term product = summands.items[index], row = row_in(product);
        if (row && summands.coefficients[index] > 0 && product->count > most_factors) {
            load = row;
            most_factors = product->count;
        }
    }
    if (!load || region_loaded(load)->kind != REGION_UNKNOWN || term_is_lost(load) ||
        load->range.high < INT32_MAX)
        return;
    Symbol row = {
        .name = name_of_load(engine, load), .depends = DEPENDS_OPAQUE, .range = load->range};
    replace(engine, threshold, load, term_symbol(engine->terms, row));
}

static bool is_made_of_inputs(const Engine *engine, Term term) {
    TermList atoms = {0};
    opaque_atoms(engine, term, &atoms);
    EACH(atom, &atoms)
        if (!is_input(engine, *atom))
            return false;
    return true;
}

void drop_data(const Engine *engine, Threshold *threshold) {
    Terms *terms = engine->terms;
    Term whole = threshold->amount;
    Parts summands = term_summands(&whole);
    for (size_t index = 0; engine->launch && index < summands.count; index++) {
        Term part = summands.items[index];
        if (summands.coefficients[index] > 0 && !is_made_of_inputs(engine, part) &&
            variation_of(part, SCOPE_GRID) != VARIES_VISIBLY)
            threshold->amount = term_subtract(
                terms, threshold->amount, term_scale(terms, part, summands.coefficients[index]));
    }
}

// The distance between two blocks in a test other than `own` that holds them below some unknown; or
// NULL.
static Term tested_step(const Engine *engine, Term known, Term block, Term own) {
    Parts tests = term_conjuncts(&known);
    for (size_t index = 0; block->symbol && index < tests.count; index++) {
        Term test = tests.items[index], step, rest;
        if (test != own && test->kind == TERM_NONPOSITIVE &&
            term_linear_in(engine->terms, test->operands[0], block, &step, &rest) &&
            step_of(step) > 0 && term_constant_part(step) >= 0 && !term_is(step, 0) &&
            (rest->depends & DEPENDS_OPAQUE) && !is_about_data(test))
            return step;
    }
    return NULL;
}

static bool is_computed_out_of_sight(const Engine *engine, Term extent) {
    return extent->kind != TERM_SUM && extent->kind != TERM_PRODUCT &&
           !is_made_of_inputs(engine, extent);
}

// An extent that a caller passes for the launch alone.
static bool is_setting(const Engine *engine, Term extent) {
    for (size_t index = 0; index < engine->launch->count; index++) {
        Term argument = engine->launch->arguments[index].term;
        if (argument && term_contains(argument, extent))
            return false;
    }
    return extent->symbol && !is_size_of_object(engine, extent);
}

static void open_axis(const Engine *engine, Threshold *threshold, int axis) {
    static const int64_t usual_block[] = {16, 16, 1};
    const Launch *launch = engine->launch;
    Terms *terms = engine->terms;
    Term threads = launch->block[axis].term, blocks = launch->grid[axis].term;
    Term in_grid = term_less(terms, launch->block_index[axis], blocks);
    Term step = tested_step(engine, threshold->known, launch->block_index[axis], in_grid);
    bool opens_block = is_computed_out_of_sight(engine, threads) ||
                       (step && is_setting(engine, threads) && term_contains(step, threads));
    Term side = opens_block ? term_constant(terms, usual_block[axis]) : threads;
    if (is_computed_out_of_sight(engine, opens_block ? term_substitute(terms, blocks, threads, side)
                                                     : blocks) ||
        (step && is_setting(engine, blocks))) {
        if (step)
            threshold->known = term_other_conjuncts(terms, threshold->known, in_grid);
        replace(engine, threshold, blocks, engine->one);
    }
    if (opens_block)
        replace(engine, threshold, threads, side);
}

void open_launch(const Engine *engine, Threshold *threshold) {
    for (int axis = 0; engine->launch && axis < 3; axis++)
        open_axis(engine, threshold, axis);
}

static Term least_power(const Engine *engine, int64_t power, Term goal) {
    Terms *terms = engine->terms;
    Term own = term_constant(terms, power);
    return power >= HUGE_SIZE ? own
                              : term_choice(terms, term_less_equal(terms, goal, own), own,
                                            least_power(engine, 2 * power, goal));
}

void spell_out_powers(const Engine *engine, Threshold *threshold) {
    TermList atoms = {0};
    opaque_atoms(engine, threshold->amount, &atoms);
    EACH(atom, &atoms) {
        const Symbol *symbol = (*atom)->symbol;
        if (symbol->goal && !term_is_lost_except(*atom, SYMBOL_POWER))
            replace(engine, threshold, *atom,
                    least_power(engine, symbol->first->value, symbol->goal));
    }
}

// The first choice in a term that has an unknown in it, and also a side with none; or NULL.
static Term find_choice(const Engine *engine, Term term) {
    if (term->symbol || is_made_of_inputs(engine, term))
        return NULL;
    const Term *parts = term->operands;
    if (term->kind == TERM_CHOICE && !(parts[0]->depends & DEPENDS_FREE) &&
        !term_is_lost(parts[0]) &&
        (is_made_of_inputs(engine, parts[1]) || is_made_of_inputs(engine, parts[2])))
        return term;
    Term found = NULL;
    for (size_t index = 0; !found && index < term->count; index++)
        found = find_choice(engine, parts[index]);
    return found;
}

void take_known_sides(const Engine *engine, Threshold *threshold) {
    Terms *terms = engine->terms;
    for (Term choice; threshold->stand_ins.count < MAX_SCALE_INPUTS &&
                      (choice = find_choice(engine, threshold->amount));) {
        const Term *parts = choice->operands;
        bool takes_first =
            is_made_of_inputs(engine, parts[1]) &&
            (!is_made_of_inputs(engine, parts[2]) || parts[1]->weight >= parts[2]->weight);
        replace(engine, threshold, choice, parts[takes_first ? 1 : 2]);
        threshold->known =
            term_and(terms, threshold->known, takes_first ? parts[0] : term_not(terms, parts[0]));
    }
}
