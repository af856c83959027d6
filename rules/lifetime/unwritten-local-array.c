// A thread reads an array of its own where nothing has written it.
#include "rules/support/host.h"

static void on_kernel(Check *check, const Launch *launch) {
    if (!launch->run || launch->is_repeat || is_imported_launch(launch) ||
        is_partly_seen(check->engine))
        return;
    Map told = {0};
    EACH(read, &launch->run->unwritten_reads) {
        const Region *region = read->target.region;
        if (!map_add(check->engine->arena, &told, &region->variable, sizeof(IrVariable *)))
            continue;
        Finding *finding =
            report(check, read->site.location, "a thread %s %s where it has not written it",
                   read->kind == ACCESS_UPDATE ? "updates" : "reads",
                   describe_region(check->engine, region));
        note_region(check, finding, region);
        note_callers(check, finding, read->site);
        add_help(check, finding, "a local array starts undefined; give it a value first");
    }
}

const Rule rule_unwritten_local_array = {.on_kernel = on_kernel};
