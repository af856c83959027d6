// CUDA memory or a handle that nothing points to any more, and that will be made again. All that
// CUDA's calls make is watched until it is released. The engine is asked whether it is still within
// reach when a function that made it returns, when its pointer is allocated into again, and while
// a loop that has made its successor goes on.
#include "rules/support/host.h"

#include "analysis/ask.h"
#include "analysis/members/mentions.h"
#include "base/text.h"
#include "models/table/api.h"

// A region from a call of CUDA's, which no release has been given yet.
typedef struct {
    const Region *region;
    Term guard; // under which it was made
    bool is_released;
    Term holder; // the address that it was allocated into, while nothing has read it from there
} Watched;

typedef struct {
    VECTOR(Watched *) watched;
    Map by_region, by_call; // the latter holds the latest from each call, with its callers
    const Region *previous; // from the last time round a loop, whose pointer may yet be overwritten
    const Region *replaced; // what the pointer that is being allocated into held
    const Region *ignored;  // allocated into a parameter, which is for lost-allocation to judge
    Term holder;            // the address of that pointer
    Map unread;             // by the region of their holders, lists of what nothing has read
    VECTOR(size_t) marks;   // how many regions there were at each call in progress
} Leaks;

typedef VECTOR(Watched *) WatchedList;

static const char *call_key(Arena *arena, const Site *site) {
    Builder key = {0};
    for (; site; site = site->caller)
        builder_format(arena, &key, "%p:%u ", (const void *)site->location.file,
                       site->location.offset);
    return builder_text(&key);
}

static Finding *report_leak(Check *check, const Region *region, const char *when) {
    const Engine *engine = check->engine;

    Finding *finding = report_from(
        check, CAUSE(RELEASE, region), region->site.location, "%s is not released, and leaks %s",
        region->kind == REGION_HANDLE && !region->name ? "this handle"
                                                       : describe_region(engine, region),
        when);
    explain(check, finding, CAUSE(RELEASE, region));
    note_callers(check, finding, region->site);
    add_help(check, finding, "release it with %s, or make it once and reuse it", region->family);
    return finding;
}

static WatchedList *unread_in(const Engine *engine, Leaks *leaks, const Region *home) {
    WatchedList *list = map_get_pointer(&leaks->unread, home);
    if (!list) {
        list = NEW(engine->arena, WatchedList);
        map_put_pointer(engine->arena, &leaks->unread, home, list);
    }
    return list;
}

// What is read at an address, or with no `bytes` anywhere in its region, may now be held elsewhere.
static void note_read(Check *check, const Region *home, Term address, Term bytes) {
    const WatchedList *list = map_get_pointer(&((Leaks *)check->state)->unread, home);
    if (!list)
        return;
    EACH(watched, list) {
        Term distance = (*watched)->holder && term_is_constant(bytes)
                            ? term_subtract(check->engine->terms, (*watched)->holder, address)
                            : NULL;
        if (!term_is_constant(distance) || (distance->value >= 0 && distance->value < bytes->value))
            (*watched)->holder = NULL;
    }
}

static void on_access(Check *check, const Access *access) {
    if (access->kind & ACCESS_READ && access->target.region)
        note_read(check, access->target.region, access->pointer.term, access->bytes.term);
}

// A function that is not followed may read whatever it is given.
static void note_lending(Check *check, const Call *call) {
    for (size_t index = 0; index <= call->count; index++) {
        Term pointer = index < call->count ? call->arguments[index].term : call->self.term;
        if (pointer && (pointer->depends & DEPENDS_ADDRESS))
            note_read(check, pointer_region(check->engine, pointer, NULL), NULL, NULL);
    }
}

// A member or a global is allocated into twice, and nothing took the first pointer from it. Whoever
// can reach the object, that memory is lost.
static void check_overwritten(Check *check, const Allocation *allocation, Term held) {
    const Engine *engine = check->engine;
    Targets targets;
    pointer_targets(engine, held, &targets);
    for (size_t index = 0; index < targets.count; index++) {
        const Region *region = targets.items[index].region;
        const Watched *first = map_get_pointer(&((Leaks *)check->state)->by_region, region);
        if (!first || first->holder != allocation->holder.value.term || !region->is_escaped ||
            region->is_many || is_partly_seen(engine) || engine->loop_depth ||
            region_precedes_unseen_code(engine, region) ||
            !term_is(memory_released(engine, region, NULL), 0) ||
            !(state_decide(engine, first->guard) == ALWAYS ||
              is_impossible(engine, term_and(engine->terms, first->guard,
                                             term_not(engine->terms, engine->state.guard)))))
            continue;
        Site again = allocation->call->site;
        // Both may go through one wrapper.
        for (const Site *first_site = &region->site;
             again.caller && first_site->caller &&
             again.location.offset == first_site->location.offset;
             first_site = first_site->caller)
            again = *again.caller;
        add_note(check, report_leak(check, region, "when its pointer is allocated again"),
                 again.location, "it is allocated again here");
    }
}

static void watch(Check *check, const Region *region, const Call *call) {
    const Engine *engine = check->engine;
    Leaks *leaks = check->state;
    const char *key = call_key(engine->arena, &region->site);
    const Watched *earlier = map_get_string(&leaks->by_call, key);
    const Watched *replaced = map_get_pointer(&leaks->by_region, leaks->replaced);
    // A test such as `rank == j` lets only one iteration through.
    if (earlier && !earlier->is_released && state_decide(engine, earlier->guard) != NEVER &&
        !is_impossible(engine, term_and(engine->terms, earlier->guard, engine->state.guard)))
        leaks->previous = earlier->region;
    if (replaced && replaced != earlier && !replaced->is_released && region->site.caller &&
        region_is_lost(engine, replaced->region, call))
        report_leak(check, replaced->region, "when its pointer is allocated again");
    if (region == leaks->ignored)
        return;
    Watched *watched = NEW(engine->arena, Watched);
    *watched = (Watched){region, engine->state.guard, false, leaks->holder};
    const Region *home = pointer_region(engine, leaks->holder, NULL);
    if (home)
        PUSH(engine->arena, unread_in(engine, leaks, home), watched);
    leaks->holder = NULL;
    PUSH(engine->arena, &leaks->watched, watched);
    map_put_pointer(engine->arena, &leaks->by_region, region, watched);
    map_put_string(engine->arena, &leaks->by_call, key, watched);
}

static void on_allocate(Check *check, const Allocation *allocation) {
    const Engine *engine = check->engine;
    Term holder = allocation->holder.value.term;
    const IrType *pointer = ir_pointer_to(engine->unit, engine->unit->void_type);
    Leaks *leaks = check->state;
    leaks->ignored =
        region_parameter(pointer_region(engine, holder, NULL)) ? allocation->region : NULL;
    Term held = holder ? memory_peek(engine, holder, pointer).term : NULL;
    leaks->replaced = pointer_region(engine, held, NULL);
    leaks->holder = holder;
    if (held)
        check_overwritten(check, allocation, held);
}

static void on_call(Check *check, const Call *call) {
    (void)call;
    Leaks *leaks = check->state;
    if (!check->engine->launch)
        PUSH(check->engine->arena, &leaks->marks, check->engine->regions->count);
}

static void after_modelled_call(Check *check, const Call *call, size_t first_new) {
    const Engine *engine = check->engine;
    Leaks *leaks = check->state;
    for (size_t id = first_new; id < engine->regions->count; id++) {
        const Region *region = engine->regions->items[id];
        if (family_is_cuda(region->family) && region->space != SPACE_HEAP && !region->is_owned)
            watch(check, region, call);
    }
    if (leaks->previous && region_is_lost(engine, leaks->previous, call))
        report_leak(check, leaks->previous, "each time round the loop");
    if (!engine->loop_depth)
        leaks->previous = NULL;
}

static bool is_for_other_programs(const Engine *engine) {
    return !engine->entry->is_main && !engine->entry->is_internal &&
           !mentions_find(engine, MENTION_STARTS, "").count;
}

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Leaks *leaks = check->state;
    if (engine->launch)
        return;
    size_t mark = leaks->marks.items[--leaks->marks.count];
    const IrFunction *function = call->function;
    if (api_model(engine, function))
        after_modelled_call(check, call, mark);
    else if (call->is_unresolved || function->is_library)
        note_lending(check, call);
    leaks->holder = NULL;
    if (function->is_library || function->is_main || !state_is_live(&engine->state))
        return;
    for (size_t left = leaks->watched.count; left--;) {
        const Watched *watched = leaks->watched.items[left];
        if (watched->region->id < mark)
            break;
        // A handle is small, so only a loop of them is worth a warning, or a function that other
        // programs may call any number of times.
        if (!watched->is_released && region_is_lost(engine, watched->region, call) &&
            (watched->region->kind == REGION_ALLOCATION || is_for_other_programs(engine) ||
             !heuristic(engine, "one-handle-is-no-leak")))
            report_leak(check, watched->region,
                        arena_format(engine->arena, "each time '%s' is called", function->name));
    }
}

static void give_up_family(Leaks *leaks, const char *family) {
    size_t kept = 0;
    EACH(watched, &leaks->watched) {
        if (text_equal((*watched)->region->family, family))
            **watched = (Watched){(*watched)->region, (*watched)->guard, true, NULL};
        else
            leaks->watched.items[kept++] = *watched;
    }
    leaks->watched.count = kept;
    leaks->previous = NULL;
}

// The engine may have lost track of a pointer that the program still has, and now releases.
static void on_release(Check *check, const Release *release) {
    Leaks *leaks = check->state;
    Targets targets;
    pointer_targets(check->engine, release->pointer.value.term, &targets);
    for (size_t index = 0; index < targets.count && family_is_cuda(release->family); index++) {
        const Target *target = &targets.items[index];
        if (target->kind == TARGET_UNKNOWN ||
            (target->region &&
             (target->region->kind != REGION_HANDLE &&
              (target->region->kind != REGION_ALLOCATION || target->region->is_many))))
            give_up_family(leaks, release->family);
    }
    Watched *watched = map_get_pointer(&leaks->by_region, targets.items[0].region);
    if (watched && targets.count == 1)
        watched->is_released = true;
}

const Rule rule_repeated_leak = {.state_size = sizeof(Leaks),
                                 .on_call = on_call,
                                 .on_return = on_return,
                                 .on_access = on_access,
                                 .on_allocate = on_allocate,
                                 .on_release = on_release};
