// The search for races. It takes one region at a time (uses.c), and goes through its accesses in
// program order. Each is held against those before it, first for two threads of one block and then
// for two blocks. Most pairs are ruled out in groups (groups.c), and some are left alone because
// code that is not modelled may order them (handoffs.c). A pair that remains is judged by what it
// does (conflicts.c), and last the solver looks for two threads that meet there (meeting.c).
// Asynchronous copies (in_flight.c), signals (signals.c) and partial sums (sums.c) race in ways of
// their own.
#include "analysis/races/races.h"

#include "analysis/races/in_flight.h"
#include "analysis/races/meeting.h"
#include "analysis/races/scatter.h"
#include "analysis/races/signals.h"
#include "analysis/races/sums.h"

// The search of one region for the threads of one scope. Each has a budget of its own.
typedef struct {
    const Engine *engine;
    Races *races;
    Uses *uses;
    Screen screen;
    Budget budget;
    Budget tile_budget; // for the pairs with a use that moves a tile, which are many and hard
    UseList candidates;
    bool has_handoff_gap;
} RaceSearch;

static bool same_line(const Access *left, const Access *right) {
    return location_same_line(left->site.location, right->site.location);
}

// For each region, one race is enough to say of a line, and one between warps of a stretch between
// two barriers.
static void add_race(RaceSearch *search, const Race *race) {
    PUSH(search->engine->arena, search->races, *race);
    const Access *later = race->accesses[1];
    EACH(use, search->uses)
        use->is_explained |= same_line(race->accesses[0], use->access) ||
                             same_line(later, use->access) ||
                             (race->scope != SCOPE_WARP &&
                              later->phases[SCOPE_BLOCK] == use->access->phases[SCOPE_BLOCK]);
}

// Chooses the budget that a pair is charged to, and says whether any of it is left.
static bool can_afford(RaceSearch *search, const Use *first, const Use *second) {
    search->screen.budget =
        first->moves_tile || second->moves_tile ? &search->tile_budget : &search->budget;
    return search->screen.budget->work_left > 0;
}

static void give_up(const RaceSearch *search, const Use *use, Answer answer) {
    if (answer == ANSWER_OVER_BUDGET && search->screen.budget == &search->tile_budget)
        return;
    record_unknown(search->engine, about_access("this access races with another", use->access),
                   answer);
}

static void leave_to_handoff(RaceSearch *search, const Handoff *handoff) {
    // A script checks shared memory across such a handoff, or records why it cannot.
    bool is_played = handoff->is_scripted && is_in_shared_memory(search->uses->items[0].access);
    if (!search->has_handoff_gap && !is_played)
        record_gap(search->engine, handoff->gap, handoff->site, NULL,
                   "%s may order threads, so races across it are not checked", handoff->name);
    search->has_handoff_gap = true;
}

static UseGroup *group_of(const RaceSearch *search, const Use *use) {
    return map_get_pointer(&search->screen.group_of, use);
}

static void judge_pair(RaceSearch *search, const Use *first, const Use *second) {
    const Engine *engine = search->engine;
    Conflict conflict;
    search->screen.budget->work_left -= WORK_PER_PAIR;
    if (!find_conflict(engine, first, second, search->screen.pair->scope, &conflict))
        return;
    const Handoff *before = group_of(search, second)->handoffs.before;
    if (before && group_of(search, first)->handoffs.after) {
        conflict.is_certain = false;
        if (before->position > first->position || !conflict_under_lock(engine, first, second)) {
            leave_to_handoff(search, before);
            return;
        }
    }
    Race race;
    Answer answer = find_meeting(engine, search->screen.budget, &conflict, &race);
    if (answer == ANSWER_YES)
        add_race(search, &race);
    else
        give_up(search, second, answer);
}

// Whether the uses of a group need a closer look, as the earlier ones of pairs with `use`.
static bool is_worth_pairing(RaceSearch *search, UseGroup *earlier, UseGroup *own, const Use *use) {
    Scope scope = search->screen.pair->scope;
    const Use *first = earlier->uses[0];
    if (!ranges_meet(first->labels[scope]->range, use->labels[scope]->range) ||
        !kinds_conflict(search->engine, first, use, scope))
        return false;
    const Handoff *before = own->handoffs.before;
    bool is_across = earlier->handoffs.after && before && before->position > first->position;
    return !is_across || !search->has_handoff_gap;
}

static int latest_first(const void *left, const void *right) {
    const Use *one = *(const Use *const *)left;
    const Use *other = *(const Use *const *)right;
    return (one < other) - (one > other);
}

static void check_use(RaceSearch *search, const Use *use) {
    if (search->budget.work_left <= 0 || use->is_explained)
        return;
    UseGroup *own = group_of(search, use);
    search->candidates.count = 0;
    EACH(group, &search->screen.groups) {
        if ((*group)->uses[0] > use)
            break;
        if (can_afford(search, (*group)->uses[0], use) &&
            is_worth_pairing(search, *group, own, use))
            add_candidates(&search->screen, *group, own, use, &search->candidates);
    }
    SORT(&search->candidates, latest_first);
    EACH(first, &search->candidates)
        if (!use->is_explained && !(*first)->is_explained && can_afford(search, *first, use))
            judge_pair(search, *first, use);
    search->screen.budget = &search->budget;
    if (search->budget.work_left <= 0)
        give_up(search, use, ANSWER_OVER_BUDGET);
}

// The labels take a barrier of the kernel's own to bind the whole block, which it may not.
static void note_own_barriers(const Engine *engine, const Uses *uses, const Handoffs *handoffs) {
    const Use *first = &uses->items[0], *last = &uses->items[uses->count - 1];
    bool is_read = false;
    EACH(use, uses)
        is_read |= is_plain(use->access, ACCESS_READ) && !is_in_shared_memory(use->access);
    EACH(handoff, handoffs) {
        if (is_read && handoff->is_scripted && first->position < handoff->position &&
            handoff->position <= last->position) {
            record_gap(engine, GAP_PRECISION, handoff->site, NULL,
                       "races in global memory are not checked across this barrier");
            return;
        }
    }
}

static void search_region(const Engine *engine, Uses *uses, const Handoffs *handoffs,
                          Races *races) {
    const Access *access = uses->items[0].access;
    int largest = uses->items[0].slots ? FULL_BLOCK : block_sample_count(access->launch) - 1;
    int64_t work = WORK_PER_REGION + (WORK_PER_USE * (int64_t)uses->count);
    RaceSearch searches[2];
    size_t count = is_in_shared_memory(access) ? 1 : 2;
    for (size_t index = 0; index < count; index++) {
        RaceSearch *search = &searches[index];
        Pair *pair = thread_pair(engine, access->launch, largest, index ? SCOPE_GRID : SCOPE_BLOCK);
        *search =
            (RaceSearch){.engine = engine,
                         .races = races,
                         .uses = uses,
                         .screen = {.engine = engine, .pair = pair, .budget = &search->budget},
                         .budget = {.work_left = work},
                         .tile_budget = {.work_left = WORK_PER_REGION}};
        screen_uses(&search->screen, uses, handoffs);
    }
    note_own_barriers(engine, uses, handoffs);
    Race race;
    searches[0].screen.budget = &searches[0].tile_budget;
    if (is_in_shared_memory(access)
            ? find_early_use(&searches[0].screen, &race)
            : find_early_signal(engine, uses, &race) || find_partial_sum(engine, uses, &race))
        add_race(&searches[0], &race);
    EACH(use, uses)
        for (size_t index = 0; index < count; index++)
            check_use(&searches[index], use);
    if (searches[0].tile_budget.work_left <= 0)
        record_gap(
            engine, GAP_PRECISION, access->site, NULL,
            "not all asynchronous copies and matrix loads of this array are checked for races");
}

const Races *kernel_races(const Engine *engine, const Launch *launch) {
    static const char key = 0;
    static const Races none = {0};
    if (!launch->run || launch->is_repeat || is_imported_launch(launch))
        return &none;
    Races **races = run_attachment(engine, launch, &key, sizeof *races);
    if (!*races) {
        *races = NEW(engine->arena, Races);
        note_atomic_scatters(engine, launch->run);
        Handoffs handoffs = find_handoffs(engine, launch->run);
        RegionUses regions = uses_by_region(engine, launch->run);
        EACH(uses, &regions)
            search_region(engine, uses, &handoffs, *races);
    }
    return *races;
}
