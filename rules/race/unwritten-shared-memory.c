// A result depends on a slot of shared memory that no thread wrote.
#include "analysis/bounds/unwritten.h"
#include "rules/support/host.h"
#include "rules/support/witness.h"

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    UnwrittenRead found;
    if (!launch->run || launch->is_repeat || is_imported_launch(launch) || is_partly_seen(engine) ||
        !find_unwritten_read(engine, launch, &found))
        return;
    const Region *region = found.read->target.region;
    Location location = found.read->site.location;
    Finding *finding;
    if (found.sample) {
        finding = report_from(check, CAUSE(LAYOUT, region), location,
                              "%s reads %s, which no thread of its block has written%s",
                              describe_thread(engine, &found.thread, true),
                              describe_element(engine, found.read, found.offset),
                              describe_sizes(engine, launch, &found.sample->chosen, region->size));
        add_note(check, finding, found.use.location, "the value is used here");
    } else {
        finding = report_from(check, CAUSE(LAYOUT, region), location,
                              "%s is updated before any thread has written it",
                              describe_region(engine, region));
    }
    note_region(check, finding, region);
    note_callers(check, finding, found.read->site);
    add_help(check, finding,
             "shared memory starts undefined; write every slot first, with a neutral value where "
             "there is no data");
}

const Rule rule_unwritten_shared_memory = {.on_kernel = on_kernel};
