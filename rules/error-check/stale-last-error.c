// The program carries on after a runtime call fails, and does not clear the last error, so a later
// check of a launch reports that failure. No call fails in a run, so the run gives only the order
// of the calls, and what follows a failure is read from the text.
#include "rules/support/host.h"

#include "base/text.h"
#include "models/table/api.h"
#include "rules/error-check/status.h"

// The latest tolerated call since the last error was read.
static const void *merge_calls(Engine *engine, Term selector, const void *left, const void *right) {
    (void)engine, (void)selector;
    return left ? left : right;
}

static const Track tolerated = {merge_calls};

// A walk over one function, which follows a call's status, or a truth value made from it.
typedef struct {
    const Engine *engine;
    const IrNode *call;
    int sense; // of the call's value: 1 if it is not zero on failure, -1 if it is zero then
    const IrVariable *holder;
    int holder_sense, returned_sense;
    bool falls_back, may_clear_or_leave;
    bool excuses, clears; // one error by its name; the last error, anywhere
} Handling;

// 1 if an expression holds when the call has failed, -1 if it holds when it has not, or else 0.
static int sense_of(const Handling *handling, const IrNode *node) {
    node = ir_without_conversions(node);
    if (node == handling->call)
        return handling->sense;
    const IrNode *first = ir_operand(node, 0), *second = ir_operand(node, 1);
    if (node->kind == IR_LOAD)
        return first->kind == IR_VARIABLE && first->variable == handling->holder
                   ? handling->holder_sense
                   : 0;
    if (node->kind == IR_UNARY && node->operation == OP_NOT)
        return -sense_of(handling, first);
    if (node->kind != IR_BINARY || (node->operation != OP_EQUAL && node->operation != OP_NOT_EQUAL))
        return 0;
    bool is_swapped = ir_without_conversions(first)->kind == IR_INTEGER;
    const IrNode *constant = ir_without_conversions(is_swapped ? first : second);
    if (constant->kind != IR_INTEGER)
        return 0;
    int sense = sense_of(handling, is_swapped ? second : first);
    return (node->operation == OP_EQUAL) == (constant->integer != 0) ? sense : -sense;
}

// Whether one of a node's own statements reads the last error and throws it away.
static bool discards_last_error(const Engine *engine, const IrNode *parent) {
    if (parent->kind != IR_SCOPE && parent->kind != IR_IF)
        return false;
    for (size_t index = parent->kind == IR_IF; index < parent->operands.count; index++) {
        const IrNode *statement = parent->operands.items[index];
        const IrNode *node = statement ? ir_without_conversions(statement) : NULL;
        if (returns_status(node) && api_has(engine, ir_callee(node), VERB_LAST_ERROR))
            return true;
    }
    return false;
}

typedef struct {
    const Engine *engine;
    const IrNode *tested; // a macro may repeat this call to word its message; or NULL
    Map visited;
    int depth; // in called functions
    bool works, clears, leaves;
} Branch;

// A read of the last error after the branch's own work is a check of that work, and no clearing.
static void survey_branch(const IrNode *node, void *context) {
    Branch *branch = context;
    branch->clears |= discards_last_error(branch->engine, node);
    IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (callee && branch->tested && node->location.file == branch->tested->location.file &&
        node->location.offset == branch->tested->location.offset)
        return;
    branch->leaves |= !branch->depth && (node->kind == IR_GOTO || node->kind == IR_RETURN);
    branch->works |=
        node->kind == IR_LAUNCH || (callee && (api_has(branch->engine, callee, VERB_ALLOCATE) ||
                                               api_has(branch->engine, callee, VERB_COPY)));
    if (!callee || map_get_pointer(&branch->visited, callee))
        return;
    branch->clears |= api_has(branch->engine, callee, VERB_LAST_ERROR) && !branch->works;
    if (callee->is_library)
        return;
    map_put_pointer(branch->engine->arena, &branch->visited, callee, callee);
    const IrNode *body = ir_body(branch->engine->unit, callee);
    branch->clears |= !body;
    branch->depth++;
    ir_walk(body, survey_branch, branch);
    branch->depth--;
}

// Whether a statement's last step is to end the program or to throw.
static bool ends_in_stop(IrUnit *unit, const IrNode *node, int depth) {
    if (!node || depth > MAX_CALL_DEPTH)
        return false;
    if ((node->kind == IR_SCOPE || node->kind == IR_SEQUENCE) && node->operands.count)
        return ends_in_stop(unit, node->operands.items[node->operands.count - 1], depth);
    if (node->kind == IR_LOOP)
        return ends_in_stop(unit, ir_operand(node, 1), depth);
    IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    return node->kind == IR_STOP ||
           (callee &&
            (callee->is_noreturn || ends_in_stop(unit, ir_body(unit, callee), depth + 1)));
}

// Peer access is already enabled, or is not; host memory is already registered, or is not.
static bool is_already_done(int64_t status) {
    return status == 704 || status == 705 || status == 712 || status == 713;
}

// 1 if an expression holds when the status is one of those errors, -1 if it fails then, or else 0.
static int sense_of_named_error(const Handling *handling, const IrNode *node) {
    node = ir_without_conversions(node);
    const IrNode *first = ir_operand(node, 0), *second = ir_operand(node, 1);
    if (node->kind == IR_AND || node->kind == IR_OR) {
        int deciding = node->kind == IR_AND ? -1 : 1;
        return sense_of_named_error(handling, first) == deciding ||
                       sense_of_named_error(handling, second) == deciding
                   ? deciding
                   : 0;
    }
    if (node->kind != IR_BINARY || (node->operation != OP_EQUAL && node->operation != OP_NOT_EQUAL))
        return 0;
    bool is_swapped = ir_without_conversions(first)->kind == IR_INTEGER;
    const IrNode *code = ir_without_conversions(is_swapped ? first : second);
    if (code->kind != IR_INTEGER || !is_already_done(code->integer) ||
        sense_of(handling, is_swapped ? second : first) <= 0)
        return 0;
    return node->operation == OP_EQUAL ? 1 : -1;
}

// Notes a test that lets such an error pass, where any other is handled.
static void follow_named_error(Handling *handling, const IrNode *test) {
    int sense = sense_of_named_error(handling, ir_operand(test, 0));
    if (!sense)
        return;
    Branch branch = {.engine = handling->engine};
    const IrNode *on_error = ir_operand(test, sense > 0 ? 1 : 2);
    ir_walk(on_error, survey_branch, &branch);
    handling->clears |= branch.clears;
    handling->excuses |= !branch.leaves && !ends_in_stop(handling->engine->unit, on_error, 0) &&
                         (sense < 0 || ir_operand(test, 2));
}

static void follow_status(Handling *handling, const IrNode *node) {
    if (node->kind == IR_IF)
        follow_named_error(handling, node);
    int sense = sense_of(handling, ir_operand(node, 0));
    if (!sense) {
        // A variable that is given another status no longer holds this one.
        if (node->kind == IR_STORE && ir_operand(node, 1)->kind == IR_VARIABLE &&
            ir_operand(node, 1)->variable == handling->holder)
            handling->holder = NULL;
        return;
    }
    if (node->kind == IR_RETURN) {
        handling->returned_sense = sense;
    } else if (node->kind == IR_IF) {
        Branch branch = {.engine = handling->engine, .tested = handling->call};
        const IrNode *on_failure = ir_operand(node, sense > 0 ? 1 : 2);
        ir_walk(on_failure, survey_branch, &branch);
        branch.leaves |= ends_in_stop(handling->engine->unit, on_failure, 0);
        handling->falls_back |= branch.works;
        handling->may_clear_or_leave |= branch.clears || branch.leaves;
    } else if (ir_operand(node, 1)->kind == IR_VARIABLE) {
        handling->holder = ir_operand(node, 1)->variable;
        handling->holder_sense = sense;
    }
}

// The stores, tests and returns of a function, so that each call need visit only those near it.
typedef struct {
    const Engine *engine; // while it is made
    VECTOR(const IrNode *) uses;
    Map spans; // for a call or a variable, the Range of the uses whose values mention it
    bool clears;
} StatusUses;

static void extend_span(const IrNode *node, void *context) {
    StatusUses *all = context;
    if (node->kind != IR_CALL && node->kind != IR_VARIABLE)
        return;
    Arena *arena = all->engine->unit->arena;
    const void *subject = node->kind == IR_CALL ? (const void *)node : node->variable;
    int64_t position = (int64_t)all->uses.count;
    Range *span = map_get_pointer(&all->spans, subject);
    if (span)
        span->high = position;
    else
        map_put_pointer(arena, &all->spans, subject,
                        arena_copy(arena, &(Range){position, position}, sizeof *span));
}

static void note_use(const IrNode *node, void *context) {
    StatusUses *all = context;
    all->clears |= discards_last_error(all->engine, node);
    if ((node->kind != IR_STORE && node->kind != IR_RETURN && node->kind != IR_IF) ||
        !ir_operand(node, 0))
        return;
    ir_walk(ir_operand(node, 0), extend_span, all);
    PUSH(all->engine->unit->arena, &all->uses, node);
}

static const StatusUses *uses_in(const Engine *engine, const IrFunction *function) {
    static const char key = 0;
    Map *known = unit_attachment(engine, &key, sizeof *known);
    StatusUses *all = map_get_pointer(known, function);
    if (!all) {
        all = arena_copy(engine->unit->arena, &(StatusUses){.engine = engine}, sizeof *all);
        ir_walk(function->body, note_use, all);
        map_put_pointer(engine->unit->arena, known, function, all);
    }
    return all;
}

static void follow_call(Handling *handling, const StatusUses *all) {
    const Range *own = map_get_pointer(&all->spans, handling->call);
    for (int64_t position = own ? own->low : 0; own; position++) {
        const Range *held = map_get_pointer(&all->spans, handling->holder);
        if (position > own->high && (!held || position > held->high))
            break;
        follow_status(handling, all->uses.items[position]);
    }
    handling->clears |= all->clears;
    handling->may_clear_or_leave |= handling->clears;
}

typedef struct {
    Location place;
    const IrFunction *callee;
    const IrNode *node;
} CallSearch;

static void find_call(const IrNode *node, void *context) {
    CallSearch *search = context;
    if (node->kind == IR_CALL && ir_callee(node) == search->callee &&
        node->location.offset == search->place.offset)
        search->node = node;
}

// Whether a failure leads to other work, here or in a caller that is told, and to no clearing.
static bool has_fallback(const Engine *engine, Site site, const IrNode *call, int sense) {
    if (!site.function || !call)
        return false;
    Handling handling = {.engine = engine, .call = call, .sense = sense};
    follow_call(&handling, uses_in(engine, site.function));
    if (handling.excuses && !handling.clears)
        return true;
    if (handling.may_clear_or_leave || handling.falls_back)
        return !handling.may_clear_or_leave;
    if (!handling.returned_sense || !site.caller || !site.caller->function)
        return false;
    CallSearch search = {site.caller->location, site.function, NULL};
    ir_walk(site.caller->function->body, find_call, &search);
    return has_fallback(engine, *site.caller, search.node, handling.returned_sense);
}

// Walks are dear, so the answer for a call's first caller stands for all.
static bool is_tolerated(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Map *known = unit_attachment(engine, &tolerated, sizeof *known);
    if (!map_get_pointer(known, call->node))
        map_put_pointer(engine->unit->arena, known, call->node,
                        has_fallback(engine, call->site, call->node, 1) ? (const void *)call->node
                                                                        : known);
    return map_get_pointer(known, call->node) == call->node;
}

static bool only_clears(const Engine *engine, const Call *call) {
    return (call->site.function && uses_in(engine, call->site.function)->clears) ||
           status_use(engine, call->site.function, call->node) != STATUS_USED;
}

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (engine->launch)
        return;
    const IrNode *failed = track_get(engine, &tolerated, NULL);
    bool reads = api_has(engine, call->function, VERB_LAST_ERROR);
    if (failed && (reads || call->is_unresolved))
        track_set_own(check, &tolerated, NULL, NULL);
    if (!call->function->is_library || !returns_status(call->node) ||
        !text_equal(call->node->type->name, "cudaError"))
        return;
    if (reads && failed && !only_clears(engine, call)) {
        Finding *finding =
            report(check, call->site.location,
                   "this check would report a failure of %s, for which the program has a fallback",
                   describe_function(engine, ir_callee(failed)));
        add_note(check, finding, failed->location, "its failure stays as the last error");
        add_help(check, finding,
                 "call cudaGetLastError() where the failure is handled, to clear it");
    } else if (!only_asks(engine, call->function) && ir_callee(call->node) &&
               is_tolerated(check, call)) {
        track_set_own(check, &tolerated, NULL, call->node);
    }
}

const Rule rule_stale_last_error = {.on_return = on_return};
