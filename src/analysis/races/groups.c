// Unrolled code makes hundreds of accesses that differ only by constants, such as `q[30*i]` to
// `q[30*i + 29]`. One offset with a new variable covers them all: `q[30*i + k]` for k below 30. If
// two threads cannot meet there, no pair of the accesses races. Otherwise the larger group is cut
// in two and the question is asked again, down to single accesses.
#include "analysis/races/groups.h"

#include <sys/param.h>

static bool is_common(Term summand) {
    return !(summand->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK | DEPENDS_PER_THREAD));
}

// The part of an offset that may differ between threads.
static Term varying_part(const Engine *engine, Term offset) {
    offset = without_wraps(engine->terms, offset);
    Term sum = engine->zero;
    Parts parts = term_summands(&offset);
    for (size_t index = 0; index < parts.count; index++)
        if (!is_common(parts.items[index]))
            sum =
                term_add(engine->terms, sum,
                         term_scale(engine->terms, parts.items[index], parts.coefficients[index]));
    return sum;
}

void screen_uses(Screen *screen, const Uses *uses, const Handoffs *handoffs) {
    const Engine *engine = screen->engine;
    Scope scope = screen->pair->scope;
    Map by_key = {0};
    EACH(use, uses) {
        const Access *access = use->access;
        NearHandoffs near = handoffs_near(handoffs, use, scope);
        Term varying = varying_part(engine, use->offset);
        uintptr_t key[] = {
            (uintptr_t)varying,
            (uintptr_t)use->labels[scope],
            (uintptr_t)near.before,
            (uintptr_t)near.after,
            (uintptr_t)use->bytes,
            access->kind,
            access->is_atomic,
            access->atomic_scope,
            access->is_volatile,
            use->is_locked,
            use->has_ticket,
            use->moves_tile,
            access->is_asynchronous,
            (uintptr_t)
                access->clocks[access->is_asynchronous ? CLOCK_COMMITTED : CLOCK_SEEN_BY_BLOCK],
            (uintptr_t)access->clocks[CLOCK_COMPLETED]};
        UseGroup *group = map_get(&by_key, key, sizeof key);
        if (!group) {
            group = NEW(engine->arena, UseGroup);
            group->handoffs = near;
            group->is_scattered = variation_of(varying, scatter_scope(access)) != VARIES_VISIBLY;
            map_put(engine->arena, &by_key, key, sizeof key, group);
            PUSH(engine->arena, &screen->groups, group);
        }
        group->count++;
        map_put_pointer(engine->arena, &screen->group_of, use, group);
    }
    EACH(group, &screen->groups) {
        (*group)->uses = arena_allocate(engine->arena, (*group)->count * sizeof(const Use *));
        (*group)->count = 0;
    }
    EACH(use, uses) {
        UseGroup *group = map_get_pointer(&screen->group_of, use);
        group->uses[group->count++] = use;
    }
}

// A variable from 0 to `most`. Like groups get the same ones, so that they ask the same questions.
static Term counter(const Engine *engine, Term summand, int level, int64_t most) {
    static const char name = 0;
    Map *counters = engine_attachment(engine, &name, sizeof *counters);
    uintptr_t key[] = {(uintptr_t)summand, (uintptr_t)level, (uintptr_t)most};
    Term symbol = map_get(counters, key, sizeof key);
    if (!symbol) {
        symbol =
            term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION, .range = {0, most}});
        map_put(engine->arena, counters, key, sizeof key, symbol);
    }
    return symbol;
}

typedef VECTOR(int64_t) Numbers;

static int ascending(const void *left, const void *right) {
    int64_t one = *(const int64_t *)left;
    int64_t other = *(const int64_t *)right;
    return (one > other) - (one < other);
}

// A term that takes each of some sorted values, and few others. One variable counts along each run
// of evenly spaced values, and the next covers the starts of the runs, as nested loops would.
static Term cover(const Engine *engine, Term summand, const Numbers *values, int level) {
    bool is_last = level == MAX_GROUP_LEVELS - 1;
    int64_t step = 0, longest = 0;
    for (size_t index = 1; index < values->count; index++) {
        int64_t gap = values->items[index] - values->items[index - 1];
        if (gap)
            step = is_last || !step ? greatest_common_divisor(step, gap) : MIN(step, gap);
    }
    if (!step)
        return term_constant(engine->terms, values->items[0]);
    Numbers starts = {0};
    EACH(value, values) {
        if (value == values->items || (!is_last && *value - value[-1] > step))
            PUSH(engine->arena, &starts, *value);
        longest = MAX(longest, (*value - starts.items[starts.count - 1]) / step);
    }
    return term_add(engine->terms, cover(engine, summand, &starts, level + 1),
                    term_scale(engine->terms, counter(engine, summand, level, longest), step));
}

// A term that takes every coefficient that a summand has in some offsets. The summand 1 stands for
// their constants.
static Term coefficients_of(const Engine *engine, const TermList *offsets, Term summand) {
    Numbers values = {0};
    EACH(offset, offsets)
        PUSH(engine->arena, &values,
             summand == engine->one ? term_constant_part(*offset)
                                    : term_coefficient(*offset, summand));
    if (!values.count)
        return engine->zero;
    SORT(&values, ascending);
    int64_t width;
    if (__builtin_sub_overflow(values.items[values.count - 1], values.items[0], &width))
        return term_symbol(engine->terms,
                           (Symbol){.depends = DEPENDS_ITERATION, .range = ANY_INTEGER});
    return cover(engine, summand, &values, 0);
}

static Term covering_offset(const Engine *engine, const UseGroup *group) {
    TermList offsets = {0}, summands = {0};
    PUSH(engine->arena, &summands, engine->one);
    for (size_t member = 0; member < group->count; member++) {
        Term offset = without_wraps(engine->terms, group->uses[member]->offset);
        PUSH(engine->arena, &offsets, offset);
        Parts parts = term_summands(&offset);
        for (size_t index = 0; index < parts.count; index++)
            if (!list_contains(&summands, parts.items[index]))
                PUSH(engine->arena, &summands, parts.items[index]);
    }
    Term sum = engine->zero;
    EACH(summand, &summands)
        sum = term_add(
            engine->terms, sum,
            term_multiply(engine->terms, coefficients_of(engine, &offsets, *summand), *summand));
    return sum;
}

static Range hull(Range left, Range right) {
    return (Range){MIN(left.low, right.low), MAX(left.high, right.high)};
}

void summarize_group(const Engine *engine, UseGroup *group) {
    if (group->offset)
        return;
    group->offset = covering_offset(engine, group);
    Term known = group->uses[0]->known;
    group->span = group->warp_labels = (Range){INT64_MAX, INT64_MIN};
    for (size_t member = 0; member < group->count; member++) {
        const Use *use = group->uses[member];
        known = term_shared_conjuncts(engine->terms, known, use->known);
        group->span = hull(group->span, use->span);
        group->warp_labels = hull(group->warp_labels, use->labels[SCOPE_WARP]->range);
    }
    // The conditions that say nothing of threads or iterations cannot keep two threads apart.
    group->known = engine->one;
    Parts conjuncts = term_conjuncts(&known);
    for (size_t index = 0; index < conjuncts.count; index++)
        if (conjuncts.items[index]->depends & DEPENDS_FREE)
            group->known = term_and(engine->terms, group->known, conjuncts.items[index]);
}

// Most offsets keep threads apart whatever their guards are, and that question recurs more often.
static bool never_meet(Screen *screen, const UseGroup *first, const UseGroup *second) {
    const Engine *engine = screen->engine;
    Terms *terms = engine->terms;
    Pair *pair = screen->pair;
    const Use *one = first->uses[0];
    const Use *other = second->uses[0];
    Term meet = pair_meets(pair, first->offset, one->bytes, second->offset, other->bytes);
    meet = term_and(terms, meet, pair->apart);
    meet = term_and(terms, meet,
                    pair_confined(pair, first->offset->depends | second->offset->depends));
    if (!ranges_meet(first->warp_labels, second->warp_labels))
        meet = term_and(terms, meet, term_not(terms, pair->same_warp));
    if (solver_refutes(solver_of(engine), screen->budget, meet))
        return true;
    meet = term_and(terms, meet,
                    pair_same_phase(pair, one->labels[pair->scope], other->labels[pair->scope]));
    meet = term_and(terms, meet, pair_first(pair, first->known));
    meet = term_and(terms, meet, pair_second(pair, second->known));
    return solver_refutes(solver_of(engine), screen->budget, meet);
}

// Whether conflicts.c may take a loaded index to have some value, which the offsets do not show.
static bool may_assume_index(const Screen *screen, const UseGroup *first, const UseGroup *second) {
    const Access *access = first->uses[0]->access;
    if (screen->pair->scope != scatter_scope(access))
        return false;
    if (is_common_lookup(first->uses[0]) != is_common_lookup(second->uses[0]))
        return true;
    if (first->is_scattered != second->is_scattered)
        return is_in_shared_memory(access) || (second->is_scattered && is_fill(first->uses[0]) &&
                                               is_plain(second->uses[0]->access, ACCESS_WRITE));
    return first->is_scattered && varying_part(screen->engine, first->uses[0]->offset) ==
                                      varying_part(screen->engine, second->uses[0]->offset);
}

// Whether a thread in the first group surely never meets another thread in the second.
static bool groups_are_apart(Screen *screen, UseGroup *first, UseGroup *second) {
    const Engine *engine = screen->engine;
    summarize_group(engine, first);
    summarize_group(engine, second);
    if (!ranges_meet(first->span, second->span))
        return true;
    const UseGroup *key[] = {first, second};
    Term verdict = map_get(&screen->verdicts, key, sizeof key);
    if (!verdict) {
        screen->budget->work_left -= WORK_PER_PAIR;
        verdict = term_constant(engine->terms, !may_assume_index(screen, first, second) &&
                                                   never_meet(screen, first, second));
        map_put(engine->arena, &screen->verdicts, key, sizeof key, verdict);
    }
    return verdict == engine->one;
}

UseGroup **halves_of(const Engine *engine, UseGroup *group) {
    size_t cut[] = {0, group->count / 2, group->count};
    for (int half = 0; half < 2 && !group->halves[1]; half++)
        group->halves[half] = arena_copy(engine->arena,
                                         &(UseGroup){.uses = group->uses + cut[half],
                                                     .count = cut[half + 1] - cut[half],
                                                     .is_scattered = group->is_scattered},
                                         sizeof *group);
    return group->halves;
}

void add_candidates(Screen *screen, UseGroup *earlier, UseGroup *own, const Use *use,
                    UseList *candidates) {
    if (earlier->uses[0] > use || screen->budget->work_left <= 0 ||
        groups_are_apart(screen, earlier, own))
        return;
    if (own->count > earlier->count) {
        UseGroup **halves = halves_of(screen->engine, own);
        add_candidates(screen, earlier, halves[use >= halves[1]->uses[0]], use, candidates);
    } else if (earlier->count > 1) {
        for (int half = 0; half < 2; half++)
            add_candidates(screen, halves_of(screen->engine, earlier)[half], own, use, candidates);
    } else {
        PUSH(screen->engine->arena, candidates, earlier->uses[0]);
    }
}
