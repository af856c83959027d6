// No cudaGetLastError follows a launch, so a rejected one goes unnoticed.
#include "rules/error-check/deferred.h"

#include <string.h>

static void on_launch(Check *check, const Launch *launch) {
    // Thrust reads the last error after its own launches, and throws.
    if (is_hidden_launch(launch) && !launch->is_supposed)
        lift_doubts(check);
    if (!launch->node || launch->node->kind != IR_LAUNCH || launch->is_library ||
        check->engine->launch)
        return;
    Doubt doubt = {.node = launch->node,
                   .location = launch->site.location,
                   .function = launch->site.function,
                   .callee = launch->kernel};
    for (size_t axis = 0; axis < COUNT_OF(launch->grid); axis++) {
        Term blocks = launch->grid[axis].term;
        doubt.may_be_empty |= blocks && state_range(check->engine, blocks).low <= 0;
    }
    defer_doubt(check, doubt, launch->site, true);
}

static void on_return(Check *check, const Call *call) {
    lift_doubts_after(check, call);
}

// The check goes on a line of its own, indented and ended like the launch's.
static void offer_fix(Check *check, Finding *finding, const Doubt *doubt) {
    Checker checker = checker_for(check->engine, doubt->function, doubt->node);
    if (!checker.name || !checker.end.file)
        return;
    Location before = doubt->location;
    before.length = before.column + 1 <= before.offset ? before.column + 1 : 0;
    before.offset -= before.length;
    const char *indent = ir_source_text(check->engine->unit, before);
    indent = indent && *indent ? indent + (*indent != '\r') : " ";
    add_fix(check, finding, checker.is_certain && !doubt->may_be_empty, "Check the launch");
    add_edit(check, finding, checker.end, "%s%s(cudaGetLastError());",
             indent[strspn(indent, " \t\r\n")] ? " " : indent, checker.name);
}

static void on_unit(Check *check) {
    Doubts doubts = open_doubts(check);
    EACH(entry, &doubts) {
        const Doubt *doubt = *entry;
        const char *name = doubt->callee ? doubt->callee->name : "a kernel";
        Finding *finding =
            report_doubt(check, doubt,
                         is_outermost(doubt) ? "the launch of '%s' is not checked"
                                             : "the launch of '%s' is left for a caller to check",
                         name);
        finding->callee = name;
        if (!is_outermost(doubt)) {
            finding->severity = SEVERITY_NOTE;
            finding->plural = "launches are left for a caller to check";
        }
        add_help(
            check, finding,
            "test cudaGetLastError() after it; a synchronisation does not report a launch that "
            "was rejected");
        offer_fix(check, finding, doubt);
    }
    withdraw_checked(check);
}

const Rule rule_unchecked_launch = {.state_size = sizeof(Deferred),
                                    .on_launch = on_launch,
                                    .on_return = on_return,
                                    .on_unit = on_unit};
