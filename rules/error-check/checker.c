// Chooses a checker for an unchecked call from the file's statements of the form `NAME(call);`.
// What NAME does is read from the IR of such a use (outcome.c). It is plain if it runs the call
// once, does nothing more on success, exits on failure, and is the same in every build. Using it is
// certain if it is plain and the program is not prepared for a failure there (tolerance.c).
#include "rules/error-check/checker.h"

#include "base/text.h"
#include "rules/error-check/outcome.h"
#include "rules/error-check/status.h"
#include "rules/error-check/tolerance.h"
#include "rules/support/certainty.h"

#include <string.h>

// One `NAME(call);`.
typedef struct {
    IrUnit *unit;
    const IrFunction *function;
    IrStatement statement;
    IrNodes nodes; // what it was lowered to
    const IrNode *call;
    int evaluations;
    VECTOR(const IrVariable *) declared;
    bool is_local; // it jumps, or names a variable of its function, so it fits nowhere else
    bool is_plain;
    bool may_format_call;      // the call's text may end up in a format, where % is not itself
    IrWording wording;         // of NAME
    VECTOR(Location) branches; // the #if branches that it needs to be compiled
    IrFunctions entered;
} CheckerUse;

typedef struct {
    IrStatements statements;
    bool may_decide_unseen;
} WrittenFunction;

typedef struct {
    bool is_known;
    VECTOR(CheckerUse) uses;
    Map functions; // a WrittenFunction *
} CheckerUses;

static bool same_span(Location one, Location other) {
    return location_contains(one, other) && location_contains(other, one);
}

static void collect_nodes(CheckerUse *use, IrNode *node) {
    if (node && location_contains(use->statement.span, node->location))
        PUSH(use->unit->arena, &use->nodes, node);
    else if (node &&
             (node->kind == IR_SCOPE || location_contains(node->location, use->statement.span)))
        EACH(operand, &node->operands)
            collect_nodes(use, *operand);
}

static bool declares(const CheckerUse *use, const IrVariable *variable) {
    EACH(declared, &use->declared)
        if (*declared == variable)
            return true;
    return false;
}

static void inspect(const IrNode *node, void *context) {
    CheckerUse *use = context;
    bool is_argument = location_contains(use->statement.argument, node->location);
    if (returns_status(node) && same_span(use->statement.argument, node->location)) {
        use->call = node;
        use->evaluations++;
    }
    if (is_argument)
        return;
    use->evaluations += is_repeating_loop(node);
    use->is_local |= node->kind == IR_RETURN || node->kind == IR_GOTO;
    if (node->kind == IR_DECLARE)
        PUSH(use->unit->arena, &use->declared, node->variable);
    if (node->kind == IR_VARIABLE && node->variable->space == SPACE_STACK && *node->variable->name)
        use->is_local |= !declares(use, node->variable);
}

static void inspect_format(const IrNode *node, void *context) {
    CheckerUse *use = context;
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (!callee || !name_matches(callee->name, "*printf"))
        return;
    const IrNode *format = ir_without_conversions(ir_operand(node, callee->parameters.count));
    const char *call = ir_source_text(use->unit, use->call->location);
    use->may_format_call |=
        format->kind != IR_STRING ||
        strstr(format->text, arena_substring(use->unit->arena, call, strcspn(call, "( \t\r\n"))) ||
        (ir_callee(use->call) && strstr(format->text, ir_callee(use->call)->name));
}

static bool is_plain(CheckerUse *use) {
    IrUnit *unit = use->unit;
    // A variable that it declares outside braces of its own would be declared twice.
    EACH(node, &use->nodes)
        if ((*node)->kind == IR_DECLARE && *(*node)->variable->name)
            return false;
    if (use->is_local || use->wording.uses_varying_macro ||
        (use->statement.span.in_macro && !use->wording.macro.file) ||
        !success_is_silent(unit, use->nodes, use->call, &use->entered))
        return false;
    EACH(function, &use->entered) {
        IrWording wording = unit->read_wording(unit, (*function)->body->location);
        if (wording.uses_varying_macro || has_directive(unit, *function))
            return false;
        PUSH(unit->arena, &use->branches, wording.branch);
    }
    return failure_is_fatal(unit, use->nodes, use->call, &use->entered);
}

static void learn_use(IrUnit *unit, CheckerUses *all, const IrFunction *function,
                      IrStatement statement) {
    CheckerUse use = {.unit = unit, .function = function, .statement = statement};
    collect_nodes(&use, function->body);
    EACH(node, &use.nodes)
        ir_walk(*node, inspect, &use);
    if (!use.call || use.evaluations != 1)
        return;
    Location name = statement.span;
    name.length = strlen(statement.wrapper);
    use.wording = unit->read_wording(unit, name);
    PUSH(unit->arena, &use.branches, use.wording.branch);
    use.is_plain = is_plain(&use);
    EACH(node, &use.nodes)
        ir_walk(*node, inspect_format, &use);
    EACH(entered, &use.entered)
        ir_walk((*entered)->body, inspect_format, &use);
    PUSH(unit->arena, &all->uses, use);
}

static const CheckerUses *uses_of(const Engine *engine) {
    static const char key = 0;
    IrUnit *unit = engine->unit;
    CheckerUses *all = unit_attachment(engine, &key, sizeof *all);
    if (all->is_known)
        return all;
    all->is_known = true;
    EACH(function, host_functions(engine)) {
        WrittenFunction *written = NEW(unit->arena, WrittenFunction);
        Location body = (*function)->body->location;
        *written =
            (WrittenFunction){unit->list_statements(unit, *function),
                              !body.file || unit->read_wording(unit, body).may_decide_unseen};
        map_put_pointer(unit->arena, &all->functions, *function, written);
        EACH(statement, &written->statements)
            if (statement->wrapper)
                learn_use(unit, all, *function, *statement);
    }
    return all;
}

// The call or launch that is to be checked.
typedef struct {
    const IrFunction *function;
    const IrNode *node;
    IrWording wording;
} Unchecked;

// Whether two functions are in one class or namespace, where a name means the same to both.
static bool share_scope(const IrFunction *one, const IrFunction *other) {
    const char *colon = strrchr(one->name, ':');
    size_t length = colon ? (size_t)(colon - one->name) + 1 : 0;
    return strncmp(one->name, other->name, length) == 0 && !strchr(other->name + length, ':');
}

// With no directive between two places, a macro that is known at the later is known at the earlier.
static bool is_usable(const CheckerUse *use, const Unchecked *unchecked) {
    const IrNode *node = unchecked->node;
    Location span = use->statement.span;
    if (span.file != node->location.file ||
        !text_equal(use->call->type->name, node->kind == IR_CALL ? node->type->name : "cudaError"))
        return false;
    bool is_earlier = span.offset < node->location.offset;
    if (use->is_local)
        return is_earlier && use->function == unchecked->function;
    return is_earlier || (unchecked->wording.next_directive > span.offset &&
                          (span.in_macro || use->function == unchecked->function));
}

// Whether a plain checker would be the same thing at the call as it is at this use.
static bool carries_over(const CheckerUse *use, const Unchecked *unchecked) {
    Location place = unchecked->node->location;
    if (use->may_format_call && unchecked->wording.has_percent)
        return false;
    EACH(branch, &use->branches)
        if (branch->file && !location_contains(*branch, place))
            return false;
    EACH(variable, &use->declared)
        if (map_get_string(&unchecked->wording.words, (*variable)->name))
            return false;
    EACH(function, &use->entered)
        if (!share_scope(use->function, unchecked->function) ||
            (use->function != unchecked->function && (*function)->location.file == place.file &&
             (*function)->location.offset > place.offset))
            return false;
    // Each file that includes a header may define the macro in its own way.
    const char *own_file = use->unit->sources.items->path;
    return place.file == own_file || use->wording.macro.file != own_file;
}

// Whether exiting, as this use does, takes nothing from the program if it is done at the call too.
static bool may_exit(const Engine *engine, const CheckerUse *use, const Unchecked *unchecked) {
    Location place = unchecked->node->location;
    unsigned circumstances = circumstances_at(engine, unchecked->function, place);
    // The check of a launch also takes the last error, which others may have left or be waiting
    // for.
    if (unchecked->node->kind == IR_LAUNCH)
        return !circumstances;
    if (circumstances & (BEFORE_HANDLER | IN_CLEANUP))
        return false;
    // Unknown callers cannot count on a function that exits already.
    bool is_beside = use->function == unchecked->function;
    if (!(circumstances & AFTER_HANDLER))
        return is_beside || !(circumstances & OPEN_TO_CALLERS);
    // Code that has passed a check since the last handler is not the fallback.
    Location span = use->statement.span;
    return is_beside && span.offset < place.offset &&
           location_contains(use->statement.block, place) &&
           !(circumstances_at(engine, use->function, span) & BEFORE_HANDLER);
}

Checker checker_for(const Engine *engine, const IrFunction *function, const IrNode *node) {
    IrUnit *unit = engine->unit;
    Checker checker = {0};
    if (!unit->read_wording || !function || function->on_device || function->foreign ||
        !node->location.file)
        return checker;
    const CheckerUses *all = uses_of(engine);
    const WrittenFunction *written = map_get_pointer(&all->functions, function);
    IrStatement own = {0};
    if (written)
        EACH(statement, &written->statements)
            if (same_span(statement->span, node->location))
                own = *statement;
    checker.end = own.is_bare ? (Location){0} : own.end;
    bool is_editable = own.end.file && !written->may_decide_unseen && !is_generic(function) &&
                       !failure_is_tolerated(engine, node);
    Unchecked unchecked = {function, node, unit->read_wording(unit, node->location)};
    bool is_best_plain = false;
    EACH(use, &all->uses) {
        if (checker.is_certain || !is_usable(use, &unchecked))
            continue;
        bool is_plain_here = use->is_plain && carries_over(use, &unchecked) &&
                             (!own.is_bare || use->nodes.count == 1);
        checker.is_certain = is_editable && is_plain_here && may_exit(engine, use, &unchecked);
        if (!checker.name || checker.is_certain || is_plain_here > is_best_plain)
            checker.name = use->statement.wrapper;
        is_best_plain |= is_plain_here;
    }
    return checker;
}
