// Watches for statuses that nothing looks at.
#include "rules/error-check/unchecked.h"

#include "base/scan.h"
#include "base/text.h"
#include "models/table/api.h"
#include "rules/error-check/status.h"

static void find_forwarding(const IrNode *node, void *forwards) {
    const IrNode *value = node->kind == IR_RETURN ? ir_operand(node, 0) : NULL;
    if (returns_status(value) && ir_callee(value) && ir_callee(value)->is_library)
        *(bool *)forwards = true;
}

static bool needs_check(const Engine *engine, IrFunction *function) {
    // A question about a stream or an error is also asked for its effect: to flush, or to clear.
    if (function->is_library)
        return !(only_asks(engine, function) && heuristic(engine, "unheeded-query"));
    // A user's function has usually dealt with a status before it returns it, unless it hands on a
    // library's directly.
    bool forwards = false;
    ir_walk(ir_body(engine->unit, function), find_forwarding, &forwards);
    return forwards || !heuristic(engine, "own-status-is-handled");
}

static bool is_release(const Engine *engine, const IrFunction *function) {
    return api_has(engine, function, VERB_RELEASE) || api_has(engine, function, VERB_RESET) ||
           (function->is_library && name_matches(function->name, "*Destroy* *Free *Release"));
}

void watch_status(Check *check, const Call *call, bool releases) {
    const Engine *engine = check->engine;
    // A bare cudaGetLastError() is how a program says that it forgives what came before.
    if (api_has(engine, call->function, VERB_LAST_ERROR) && heuristic(engine, "cleared-error"))
        lift_doubts(check);
    lift_doubts_after(check, call);
    if (!returns_status(call->node))
        return;
    StatusUse use = status_use(engine, call->site.function, call->node);
    if (use == STATUS_USED || is_release(engine, call->function) != releases ||
        !needs_check(engine, call->function))
        return;
    Doubt doubt = {.node = call->node,
                   .location = call->site.location,
                   .function = call->site.function,
                   .callee = call->function,
                   .is_unread = use != STATUS_DROPPED,
                   .is_overwritten = use == STATUS_OVERWRITTEN};
    // Only the runtime keeps a last error.
    defer_doubt(check, doubt, call->site, text_equal(call->node->type->name, "cudaError"));
}

static void offer_fix(Check *check, Finding *finding, const Doubt *doubt) {
    IrUnit *unit = check->engine->unit;
    Checker checker = checker_for(check->engine, doubt->function, doubt->node);
    if (!checker.name)
        return;
    add_help(check, finding, "wrap the call in %s(...)", checker.name);
    // What a user's function does about a failure before it returns one is its own affair.
    add_fix(check, finding, checker.is_certain && doubt->callee->is_library, "Check the status");
    Location place = doubt->location;
    IrWording wording = unit->read_wording(unit, place);
    const char *text = ir_source_text(unit, place);
    // A library's macro that only adds a version to the name, as cuBLAS's do, hides no code.
    place.in_macro &= wording.macro.file || !scan_is(text, finding->callee);
    add_edit(check, finding, place, wording.has_bare_comma ? "%s((%s))" : "%s(%s)", checker.name,
             text);
}

void report_unchecked(Check *check) {
    Doubts doubts = open_doubts(check);
    EACH(entry, &doubts) {
        const Doubt *doubt = *entry;
        const char *name = api_plain_name(check->engine->unit->arena, doubt->callee->name);
        Finding *finding = report_doubt(check, doubt, "the status of '%s' is %s", name,
                                        doubt->is_overwritten
                                            ? "overwritten by the next iteration before it is read"
                                        : doubt->is_unread ? "stored and never read"
                                                           : "not checked");
        finding->callee = name;
        add_help(check, finding, "test it, or a failure here goes unnoticed");
        if (!doubt->is_unread)
            offer_fix(check, finding, doubt);
    }
    withdraw_checked(check);
}
