// Executes statements. A jump puts the current state aside at its target and ends the path; when
// the executor gets to the target, it merges what waits there.
#include "engine/execute/executor.h"

#include "base/text.h"

typedef struct OpenScope {
    const IrNode *node;
    size_t position; // of the statement being executed
    size_t cleanups; // the frame's, before that statement
    struct OpenScope *outer;
} OpenScope;

typedef struct Switch {
    State entry;
    Term value;
    Term no_case;
} Switch;

static void run_deferred(Engine *engine, void *statement) {
    execute(engine, statement);
}

static void run_cleanup(Engine *engine, Cleanup cleanup) {
    if (cleanup.node->kind == IR_DECLARE)
        variable_end(engine, cleanup.node->variable);
    else
        state_when(engine, term_other_conjuncts(engine->terms, cleanup.guard, engine->state.guard),
                   run_deferred, cleanup.node->operands.items[0]);
}

static void run_cleanups(Engine *engine, size_t keep) {
    for (size_t index = engine->run->frame->cleanups.count;
         index-- > keep && state_is_live(&engine->state);)
        run_cleanup(engine, engine->run->frame->cleanups.items[index]);
}

// Many returns would each end many variables, so those are ended once, where the returns meet.
static void run_destructors(Engine *engine) {
    Frame *frame = engine->run->frame;
    frame->has_unended = true;
    for (size_t end = frame->cleanups.count; end && state_is_live(&engine->state);) {
        Cleanup cleanup = frame->cleanups.items[end - 1];
        if (cleanup.node->kind == IR_DEFER)
            run_cleanup(engine, cleanup);
        end = cleanup.after_destructor;
    }
}

static void add_cleanup(Engine *engine, const IrNode *node) {
    Frame *frame = engine->run->frame;
    size_t count = frame->cleanups.count;
    const Cleanup *last = count ? &frame->cleanups.items[count - 1] : NULL;
    PUSH(engine->arena, &frame->cleanups,
         (Cleanup){node, engine->state.guard,
                   last && last->node->kind == IR_DECLARE ? last->after_destructor : count});
}

void unwind(Engine *engine, size_t cleanups) {
    run_cleanups(engine, cleanups);
    engine->run->frame->cleanups.count = cleanups;
}

static State leave(Engine *engine) {
    State state = state_fork(engine);
    engine->state.guard = engine->zero;
    engine->run->frame->waiting++;
    return state;
}

void jump_to(Engine *engine, Exit *exit) {
    const Frame *frame = engine->run->frame;
    if (exit == &frame->returns && frame->cleanups.count > MAX_ENDED_BY_RETURN)
        run_destructors(engine);
    else
        run_cleanups(engine, exit->cleanups);
    if (state_is_live(&engine->state))
        PUSH(engine->arena, &exit->states, leave(engine));
}

// States that left one after the other differ little, and each may differ much from the last.
static void merge_neighbours(Engine *engine, States *states) {
    State current = state_fork(engine);
    size_t kept = 0;
    for (size_t index = 0; index < states->count; index += 2)
        states->items[kept++] =
            index + 1 < states->count
                ? state_merge(engine, states->items[index], states->items[index + 1])
                : states->items[index];
    engine->run->frame->waiting -= states->count - kept;
    states->count = kept;
    state_resume(engine, current);
}

void arrive_at(Engine *engine, Exit *exit) {
    while (exit->states.count > MAX_MERGED_IN_TURN)
        merge_neighbours(engine, &exit->states);
    for (; exit->states.count; engine->run->frame->waiting--)
        engine->state =
            state_merge(engine, exit->states.items[--exit->states.count], engine->state);
}

// A goto backwards ends the path: its label has already stood for any later visit.
static void go_to(Engine *engine, const char *label) {
    for (const OpenScope *scope = engine->run->frame->scope; scope; scope = scope->outer) {
        for (size_t index = scope->position + 1; index < scope->node->operands.count; index++) {
            const IrNode *statement = scope->node->operands.items[index];
            if (statement && statement->kind == IR_LABEL && text_equal(statement->text, label)) {
                run_cleanups(engine, scope->cleanups);
                PUSH(engine->arena, &engine->run->frame->gotos, (Jump){label, leave(engine)});
                return;
            }
        }
    }
    if (!map_get_string(&engine->run->frame->loop_heads, label))
        record_gap(engine, GAP_BUDGET, engine_site(engine, engine->run->frame->statement), NULL,
                   "the jump to '%s', into a block or a loop, is not followed", label);
    engine->state.guard = engine->zero;
}

static void find_goto(const IrNode *node, void *found) {
    *(bool *)found |= node->kind == IR_GOTO;
}

// What lies between a label and the last goto of its scope may have run any number of times.
static void forget_repeated(Engine *engine, const OpenScope *scope) {
    const IrNodes *statements = &scope->node->operands;
    bool repeats = false;
    for (size_t index = statements->count; index-- > scope->position;) {
        ir_walk(statements->items[index], find_goto, &repeats);
        if (repeats && statements->items[index])
            forget_assigned(engine, statements->items[index]);
    }
    if (!repeats)
        forget_assigned(engine, scope->node);
}

static void reach_label(Engine *engine, const IrNode *label) {
    Frame *frame = engine->run->frame;
    size_t kept = 0;
    for (size_t index = 0; index < frame->gotos.count; index++) {
        Jump jump = frame->gotos.items[index];
        if (!text_equal(jump.label, label->text)) {
            frame->gotos.items[kept++] = jump;
            continue;
        }
        engine->state = state_merge(engine, jump.state, engine->state);
        frame->waiting--;
    }
    frame->gotos.count = kept;
    if (label->is_loop_head && state_is_live(&engine->state)) {
        map_put_string(engine->arena, &frame->loop_heads, label->text, label);
        forget_repeated(engine, frame->scope);
    }
}

static Term case_matches(Engine *engine, Term value, const IrNode *label) {
    Terms *terms = engine->terms;
    Term lowest = term_constant(terms, label->operands.items[0]->integer);
    Term highest = term_constant(terms, label->operands.items[label->operands.count - 1]->integer);
    if (lowest == highest)
        return term_equal(terms, value, lowest);
    return term_and(terms, term_less_equal(terms, lowest, value),
                    term_less_equal(terms, value, highest));
}

static void join_from_switch(Engine *engine, const Switch *selection, Term condition) {
    State above = engine->state;
    state_resume(engine, selection->entry);
    state_narrow(engine, state_simplify(engine, condition));
    engine->state = state_merge(engine, engine->state, above);
}

static void execute_scope(Engine *engine, const IrNode *node) {
    Frame *frame = engine->run->frame;
    size_t cleanups = frame->cleanups.count;
    OpenScope scope = {.node = node, .outer = frame->scope};
    frame->scope = &scope;
    for (; scope.position < node->operands.count; scope.position++) {
        const IrNode *statement = node->operands.items[scope.position];
        const Switch *selection = frame->breakable ? frame->breakable->selection : NULL;
        scope.cleanups = frame->cleanups.count;
        if (statement && statement->kind == IR_LABEL)
            reach_label(engine, statement);
        else if (statement && statement->kind == IR_CASE && selection)
            join_from_switch(engine, selection,
                             statement->operands.count
                                 ? case_matches(engine, selection->value, statement)
                                 : selection->no_case);
        else
            execute(engine, statement);
    }
    frame->scope = scope.outer;
    unwind(engine, cleanups);
}

static void execute_switch(Engine *engine, const IrNode *node) {
    Frame *frame = engine->run->frame;
    const IrNode *body = node->operands.items[1];
    Switch selection = {.value = evaluate(engine, node->operands.items[0]).term,
                        .no_case = engine->one};
    if (!selection.value || !body || !state_is_live(&engine->state))
        return;
    bool has_default = false;
    EACH(statement, &body->operands) {
        if (!*statement || (*statement)->kind != IR_CASE)
            continue;
        has_default |= !(*statement)->operands.count;
        if ((*statement)->operands.count)
            selection.no_case = term_limited(
                engine, term_and(engine->terms, selection.no_case,
                                 term_not(engine->terms,
                                          case_matches(engine, selection.value, *statement))));
    }
    Mark mark = state_mark(engine);
    Exit breaks = {.cleanups = frame->cleanups.count};
    selection.entry = state_fork(engine);
    Breakable breakable = {&breaks, .selection = &selection, .outer = frame->breakable};
    frame->breakable = &breakable;
    engine->state.guard = engine->zero;
    execute_scope(engine, body);
    frame->breakable = breakable.outer;
    if (!has_default)
        join_from_switch(engine, &selection, selection.no_case);
    arrive_at(engine, &breaks);
    state_rejoin(engine, mark);
}

static void execute_if(Engine *engine, const IrNode *node) {
    Term condition = evaluate_condition(engine, node->operands.items[0]);
    Verdict verdict = state_decide(engine, condition);
    if (verdict != MAYBE) {
        execute(engine, ir_operand(node, verdict == ALWAYS ? 1 : 2));
        return;
    }
    Mark mark = state_mark(engine);
    State entry = state_fork(engine);
    state_narrow(engine, condition);
    execute(engine, ir_operand(node, 1));
    State then = state_fork(engine);
    engine->state = entry;
    state_narrow(engine, term_not(engine->terms, condition));
    execute(engine, ir_operand(node, 2));
    state_join(engine, mark, condition, then, engine->state);
}

static Exit *exit_of(Frame *frame, IrKind jump) {
    for (const Breakable *open = frame->breakable; open; open = open->outer)
        if (jump == IR_BREAK || open->continues)
            return jump == IR_BREAK ? open->breaks : open->continues;
    return &frame->returns;
}

static void execute_return(Engine *engine, const IrNode *node) {
    Value value = evaluate(engine, ir_operand(node, 0));
    slot_set(engine, engine->run->frame->base, value);
    jump_to(engine, &engine->run->frame->returns);
}

static void execute_assert(Engine *engine, const IrNode *node) {
    engine->run->frame->open_asserts++;
    Term condition = evaluate_condition(engine, node->operands.items[0]);
    engine->run->frame->open_asserts--;
    state_assume(engine, condition);
}

void execute(Engine *engine, const IrNode *node) {
    if (!node || !state_is_live(&engine->state))
        return;
    Frame *frame = engine->run->frame;
    frame->statement = node->location;
    switch (node->kind) {
    case IR_SCOPE:
        execute_scope(engine, node);
        break;
    case IR_DECLARE:
        variable_begin(engine, node->variable, evaluate(engine, ir_operand(node, 0)));
        // fall through
    case IR_DEFER:
        add_cleanup(engine, node);
        break;
    case IR_IF:
        execute_if(engine, node);
        break;
    case IR_LOOP:
        execute_loop(engine, node);
        break;
    case IR_SWITCH:
        execute_switch(engine, node);
        break;
    case IR_TRY:
        execute_try(engine, node);
        break;
    case IR_BREAK:
    case IR_CONTINUE:
        jump_to(engine, exit_of(frame, node->kind));
        break;
    case IR_RETURN:
        execute_return(engine, node);
        break;
    case IR_GOTO:
        go_to(engine, node->text);
        break;
    case IR_ASSERT:
        execute_assert(engine, node);
        break;
    case IR_STOP:
        EACH(operand, &node->operands)
            evaluate(engine, *operand);
        state_stop(engine);
        break;
    case IR_SET_TYPE:
        set_dynamic_type(engine, evaluate(engine, node->operands.items[0]).term, node->measured,
                         engine_site(engine, node->location));
        break;
    case IR_CASE:
    case IR_LABEL:
        break;
    default:
        evaluate(engine, node);
    }
}
