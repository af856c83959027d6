// The grid along y or z, or the block, grows with an input that nothing holds to its limit.
#include "rules/scale/launch.h"

#include "base/text.h"

static void find_shape(const IrNode *node, void *found) {
    if (node->kind == IR_VARIABLE && *node->variable->name &&
        text_equal(node->variable->type->name, "dim3"))
        *(Location *)found = node->variable->location;
}

// Each extent has a place of its own, if a function on the way to the launch computes it.
static Site site_of(const Launch *launch, Value extent) {
    Location made = extent.origin ? extent.origin->node->location : (Location){0};
    for (const Site *site = &launch->site; site && site->function; site = site->caller)
        if (made.file == site->location.file && made.offset > site->function->location.offset &&
            made.offset < site->location.offset + site->location.length)
            return (Site){made, site->function, site->caller};
    return launch->site;
}

static void examine(Check *check, const Launch *launch, LaunchLimit limit, bool is_grid) {
    Site site = site_of(launch, limit.amount);
    if (limit.amount.term->range.high <= limit.most || !may_attempt(check, site.location))
        return;
    Threshold threshold;
    const char *message = find_launch_limit(check->engine, launch, limit, &threshold);
    if (!message)
        return;
    Finding *finding = report_limit(check, &threshold, site, message);
    Location shape = {0};
    if (launch->node && launch->node->kind == IR_LAUNCH)
        ir_walk(launch->node->operands.items[is_grid ? 1 : 2], find_shape, &shape);
    if (!location_same_line(shape, site.location))
        add_note(check, finding, shape, "the %s is declared here", is_grid ? "grid" : "block");
    if (!location_same_line(launch->site.location, site.location))
        add_note(check, finding, launch->site.location, "%s is launched here",
                 describe_kernel(check->engine, launch->kernel));
    note_callers(check, finding, site);
    add_help(check, finding, "%s, or check the size",
             is_grid ? "put the long extent along x, let each block loop over several"
                     : "use blocks of a fixed size and let each thread loop");
}

static void on_launch(Check *check, const Launch *launch) {
    if (!is_configured_here(launch))
        return;
    const IrFunction *kernel = launch->kernel;
    Value threads = {thread_count(check->engine, launch), launch->block[0].origin};
    examine(check, launch,
            (LaunchLimit){threads,
                          kernel && kernel->max_threads ? kernel->max_threads : MAX_BLOCK_THREADS,
                          "threads in a block", true},
            false);
    for (int axis = 1; axis < 3; axis++)
        examine(check, launch,
                (LaunchLimit){launch->grid[axis], MAX_BLOCKS_IN_Y,
                              axis == 1 ? "blocks along y" : "blocks along z", false},
                true);
}

const Rule rule_launch_limit = {
    .on_return = remember_result, .on_access = remember_load, .on_launch = on_launch};
