// A loop that strides over the elements adds its index to a pointer that it keeps, so each round
// starts from where the last one left the pointer.
#include "analysis/bounds/rounded.h"
#include "rules/support/rule.h"

// The iteration of a loop that moves a thread's index on, if the amount has just one; or NULL.
static Term stride_in(const Engine *engine, Term amount) {
    TermList symbols = {0};
    free_symbols(engine, amount, &symbols);
    Term iteration = NULL;
    EACH(symbol, &symbols) {
        if (!((*symbol)->depends & DEPENDS_ITERATION))
            continue;
        if (iteration)
            return NULL;
        iteration = *symbol;
    }
    return iteration;
}

// The sum so far has no closed form, so the loop has made it an unknown after its iteration.
static Term sum_so_far(Term pointer, Term iteration) {
    Parts summands = term_summands(&pointer);
    for (size_t index = 0; index < summands.count; index++) {
        Term part = summands.items[index];
        if (part->symbol && part->symbol->is_lost && part->id > iteration->id && part->symbol->name)
            return part;
    }
    return NULL;
}

// Whether the kernel holds `thread + stride * iteration` below a bound, for a stride of a whole
// block or grid. Under a grid that has a thread for each element, such a loop has only one round.
static bool strides_again(const Engine *engine, Term iteration) {
    const Launch *launch = engine->launch;
    Parts tests = term_conjuncts(&engine->state.guard);
    for (size_t index = 0; index < tests.count; index++) {
        Term test = tests.items[index], stride, rest;
        if (test->kind != TERM_NONPOSITIVE ||
            term_coefficient(test->operands[0], launch->thread[0]) != 1 ||
            !term_linear_in(engine->terms, test->operands[0], iteration, &stride, &rest))
            continue;
        Term blocks = launch->grid[0].term;
        TermList quotients = {0};
        find_quotients(engine, blocks, &quotients);
        if (stride == launch->block[0].term ||
            (stride == term_multiply(engine->terms, launch->block[0].term, blocks) &&
             (!quotients.count || without_wraps(engine->terms, blocks)->kind == TERM_CHOICE)))
            return true;
    }
    return false;
}

typedef struct {
    const IrNode *amount;
    const char *name; // of the variable that it is added to, or NULL
} Update;

static void find_update(const IrNode *node, void *context) {
    Update *update = context;
    if (node->kind == IR_UPDATE && node->operands.items[0] == update->amount &&
        node->operands.items[1]->kind == IR_VARIABLE)
        update->name = node->operands.items[1]->variable->name;
}

static void on_offset(Check *check, const Offset *offset) {
    const Engine *engine = check->engine;
    Term amount = offset->index.term;
    if (!engine->launch || offset->base || !(amount->depends & DEPENDS_THREAD) ||
        (amount->depends & DEPENDS_LOADED))
        return;
    Term iteration = stride_in(engine, amount);
    Term sum = iteration ? sum_so_far(offset->pointer, iteration) : NULL;
    if (!sum || !strides_again(engine, iteration))
        return;
    Update update = {offset->node, NULL};
    ir_walk(ir_body(engine->unit, offset->site.function), find_update, &update);
    if (update.name != sum->symbol->name)
        return;
    Cause cause = {ASPECT_GUARD, iteration, check->info, 0};
    Finding *finding = report_from(check, cause, offset->site.location,
                                   "'%s' keeps what earlier rounds of this loop added, so a "
                                   "thread's second element is looked for in the wrong place",
                                   update.name);
    explain(check, finding, cause);
    note_callers(check, finding, offset->site);
    add_help(check, finding, "leave '%s' as it is, and add the offset to a copy inside the loop",
             update.name);
}

const Rule rule_drifting_pointer = {.on_offset = on_offset};
