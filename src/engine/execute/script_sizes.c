// An unknown gets a value when a loop that orders threads needs one, or else at the end: the
// smallest that lets the code do its work and passes its checks. In a script that has sizes, it
// gets one as soon as a condition tests it.
#include "engine/execute/script_sizes.h"

bool is_sampled_atom(const Script *script, Term term) {
    const Region *region = term->kind == TERM_SYMBOL ? term->symbol->region : NULL;
    bool is_optional = script->has_sizes && region && region->kind == REGION_UNKNOWN;
    unsigned varying = DEPENDS_THREAD | DEPENDS_ITERATION | DEPENDS_PER_THREAD | DEPENDS_PER_BLOCK |
                       (is_optional ? 0 : DEPENDS_ADDRESS);
    bool is_leapt = script->leap_term && term->kind == TERM_SYMBOL && term->id > script->leap_term;
    return term->symbol && !is_leapt && (term->depends & DEPENDS_OPAQUE) &&
           !(term->depends & varying) && (term->id < script->first_term || !term->symbol->is_lost);
}

static void add_unbound(const Engine *engine, const Script *script, Term term, TermList *atoms) {
    int64_t value;
    if (!term || !(term->depends & DEPENDS_OPAQUE))
        return;
    if (!term->symbol)
        for (size_t index = 0; index < term->count; index++)
            add_unbound(engine, script, term->operands[index], atoms);
    else if (is_sampled_atom(script, term) && !term_value(&script->sample, term, &value) &&
             !term_contains_any(term, atoms))
        PUSH(engine->arena, atoms, term);
}

int64_t nearest_in(Range range, int64_t value) {
    return value < range.low ? range.low : value > range.high ? range.high : value;
}

// Gives all the atoms one value, or the nearest that each can have. False if that fails a check.
static bool bind_all(const Engine *engine, Script *script, const TermList *atoms, int64_t value,
                     Term facts) {
    EACH(atom, atoms)
        PUSH(engine->arena, &script->sample, (Binding){*atom, nearest_in((*atom)->range, value)});
    int64_t holds;
    return !term_value(&script->sample, facts, &holds) || holds;
}

int rounds_passed(const Engine *engine, Script *script, Term condition, Term count, int most) {
    int rounds = 0;
    for (bool passes = true; passes && rounds < most; rounds += passes) {
        size_t bound = script->sample.count;
        PUSH(engine->arena, &script->sample, (Binding){count, rounds});
        for (int axis = 0; !count && rounds && axis < 3; axis++) {
            Term index = script->launch->thread[axis];
            PUSH(engine->arena, &script->sample, (Binding){index, index->range.high});
        }
        passes = witness_value(&script->sample, condition);
        script->sample.count = bound;
    }
    return rounds;
}

void choose_sizes(const Engine *engine, Script *script, Term subject, Term condition, Term facts,
                  Term count, int rounds) {
    TermList atoms = {0};
    add_unbound(engine, script, subject, &atoms);
    size_t bound = script->sample.count;
    int64_t best = 0;
    int best_rounds = -1;
    int64_t least = script->has_sizes ? TRIED_SIZE : count ? 1 : WARP_SIZE;
    for (int64_t value = least; atoms.count && best_rounds < rounds;) {
        int passed = bind_all(engine, script, &atoms, value, facts)
                         ? rounds_passed(engine, script, condition, count, rounds)
                         : -1;
        script->sample.count = bound;
        if (passed > best_rounds) {
            best = value;
            best_rounds = passed;
        }
        if (!value)
            break;
        value = value == LARGEST_SCRIPTED_SIZE ? 0 : 2 * value;
    }
    if (best_rounds >= 0)
        bind_all(engine, script, &atoms, best, facts);
}

void complete_sample(const Engine *engine, Script *script) {
    Term last = NULL;
    EACH(step, &script->steps) {
        Parts parts = term_conjuncts(&step->guard);
        for (size_t index = 0;
             step->guard != last && step->kind != STEP_TRAP && index < parts.count; index++)
            choose_sizes(engine, script, parts.items[index], parts.items[index], step->facts, NULL,
                         2);
        last = step->kind == STEP_TRAP ? last : step->guard;
    }
    EACH(step, &script->steps) {
        choose_sizes(engine, script, step->barrier, engine->one, step->facts, NULL, 1);
        if (step->barrier)
            choose_sizes(engine, script, step->amount, engine->one, step->facts, NULL, 1);
    }
}

typedef struct {
    Terms *terms;
    const Valuation *sample;
} Replacement;

static Term replace_sampled(Term term, void *context) {
    const Replacement *replacement = context;
    int64_t value;
    if (term->symbol && term_value(replacement->sample, term, &value))
        return term_constant(replacement->terms, value);
    return term->depends & DEPENDS_OPAQUE ? NULL : term;
}

Term with_sample(Terms *terms, const Valuation *sample, Term term) {
    return sample->count ? term_rewrite(terms, term, replace_sampled, &(Replacement){terms, sample})
                         : term;
}

Term sampled_value(Engine *engine, Term term) {
    if (engine->script->has_sizes && !engine->muted)
        choose_sizes(engine, engine->script, term, engine->one, engine->state.facts, NULL, 1);
    return with_sample(engine->terms, &engine->script->sample, term);
}
