// A kernel that may start while the one before it still runs uses that kernel's memory before it
// has waited for it.
#include "analysis/threads/inspect.h"
#include "models/streams/streams.h"
#include "rules/support/rule.h"

// Another thread's wait counts if a barrier has passed it on.
static bool follows_wait(const Engine *engine, const KernelRun *run, const Access *access) {
    size_t position = (size_t)(access - run->accesses.items);
    EACH(wait, &run->grid_waits)
        if (wait->position <= position &&
            (wait->phase != access->phases[SCOPE_BLOCK] ||
             !is_impossible(engine, term_and(engine->terms, wait->guard, access->guard))))
            return true;
    // An unseen function may wait, and a thread may be told by a signal that another has.
    EACH(handoff, &run->handoffs)
        if (handoff->position <= position && (!handoff->is_scripted || run->grid_waits.count))
            return true;
    return false;
}

typedef struct {
    PendingSearch search;
    const Work *own;
} StreamSearch;

static bool is_ahead(PendingSearch *search, const Work *work, const Footprint *footprint) {
    (void)footprint;
    const Work *own = ((StreamSearch *)search)->own;
    return work != own && own->lanes.count == 1 && own->lanes.items[0] != EVERY_LANE &&
           lanes_are(work->lanes, own->lanes.items[0]);
}

static const Access *conflict_in(const Engine *engine, const KernelRun *run, const Access *access) {
    EACH(other, &run->accesses)
        if (other->target.region == access->target.region && access_is_certain(other) &&
            ((other->kind | access->kind) & ACCESS_WRITE) &&
            !(other->is_atomic && access->is_atomic) && !other->is_volatile &&
            ranges_meet(term_range_given(engine->terms, other->guard, other->target.offset),
                        term_range_given(engine->terms, access->guard, access->target.offset)) &&
            // A read that comes before every trigger is over by the time that the next grid starts.
            ((other->kind & ACCESS_WRITE) ||
             (run->triggers.count &&
              run->triggers.items[0].position <= (size_t)(other - run->accesses.items))))
            return other;
    return NULL;
}

static void report_access(Check *check, const Launch *launch, const Launch *earlier,
                          const Access *access, const Access *other) {
    const Engine *engine = check->engine;
    const KernelRun *run = launch->run;
    Finding *finding =
        report(check, access->site.location, "%s %s %s before it has waited for %s, which %s it",
               describe_kernel(engine, launch->kernel), describe_access(access->kind),
               describe_memory(engine, access->node, access->target.region),
               describe_kernel(engine, earlier->kernel), describe_access(other->kind));
    // Without a trigger the writes are done by then, though nothing promises that they can be seen.
    if (!earlier->run->triggers.count ||
        ((access->target.offset->depends | other->target.offset->depends) & DEPENDS_OPAQUE))
        finding->severity = SEVERITY_WARNING;
    add_note(check, finding, other->site.location, "the earlier kernel %s it here",
             describe_access(other->kind));
    if (earlier->run->triggers.count)
        add_note(check, finding, earlier->run->triggers.items[0].site.location,
                 "it lets the next kernel start here");
    if (run->grid_waits.count)
        add_note(check, finding, run->grid_waits.items[0].site.location, "the wait is only here");
    note_callers(check, finding, access->site);
    add_help(check, finding, "call cudaGridDependencySynchronize before this access");
}

static void on_work(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    const Launch *launch = work->launch;
    if (!launch || !launch->may_start_early || !launch->run)
        return;
    StreamSearch search = {{.matches = is_ahead}, work};
    const Work *ahead = streams_find(engine, &search.search);
    if (!ahead || !ahead->launch || !ahead->launch->run)
        return;
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (!region || region->space == SPACE_SHARED || region->space == SPACE_LOCAL ||
            access->is_volatile || !access_is_certain(access) ||
            follows_wait(engine, launch->run, access))
            continue;
        const Access *other = conflict_in(engine, ahead->launch->run, access);
        if (other) {
            report_access(check, launch, ahead->launch, access, other);
            return;
        }
    }
}

const Rule rule_access_before_grid_dependency = {.on_work = on_work};
