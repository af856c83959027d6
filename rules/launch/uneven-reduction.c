// A reduction halves a block that is no power of two, and so leaves a slot out.
#include "analysis/bounds/folding.h"
#include "rules/support/witness.h"

#include <inttypes.h>

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    LostSlot found;
    if (!launch->run || launch->is_repeat || launch->is_assumed || launch->is_library ||
        !find_lost_slot(engine, launch, &found))
        return;
    Finding *finding =
        report(check, found.fold->site.location,
               "this step halves %" PRId64
               " slots of %s and leaves the last one out, in a block of %" PRId64 " threads%s",
               found.width, describe_region(engine, found.fold->target.region), found.threads,
               describe_sizes(engine, launch, &found.sample->chosen, (Value){0}));
    add_note(check, finding, found.fill->site.location, "each thread stores its part here");
    note_callers(check, finding, found.fold->site);
    add_help(
        check, finding,
        "launch a power of two of threads, or begin at one and test that the other slot exists");
}

const Rule rule_uneven_reduction = {.on_kernel = on_kernel};
