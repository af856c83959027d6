// Remembers what unseen functions return for a count, and what kernels expect of those grids.
#include "rules/bounds/unseen_grid.h"

#include "analysis/bounds/limits.h"
#include "analysis/threads/inspect.h"
#include "base/text.h"

typedef struct {
    const IrFunction *function;
    Term count;
    Term setting; // a second argument, such as the size of a block; or NULL
} GridCall;

static Map *grid_calls(const Engine *engine) {
    static const char key = 0;
    return engine_attachment(engine, &key, sizeof(Map));
}

void remember_grid(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (!call->is_unresolved || engine->launch || call->count < 1 || call->count > 2)
        return;
    Term count = call->arguments[0].term, blocks = call->result.term;
    Term setting = call->count == 2 ? call->arguments[1].term : NULL;
    if (call->result_address.term && text_equal(call->function->return_type->name, "dim3"))
        blocks = memory_peek(engine, call->result_address.term, engine->unit->unsigned_type).term;
    if (blocks && count && !(count->depends & DEPENDS_ADDRESS) &&
        (!setting || term_is_constant(setting)))
        map_put_pointer(engine->arena, grid_calls(engine), blocks,
                        arena_copy(engine->arena, &(GridCall){call->function, count, setting},
                                   sizeof(GridCall)));
}

static GridMaker *maker_of(const Engine *engine, const GridCall *call, int64_t threads) {
    static const char key = 0;
    Map *makers = unit_attachment(engine, &key, sizeof *makers);
    int64_t name[] = {(intptr_t)call->function, call->setting ? call->setting->value : 0, threads};
    GridMaker *maker = map_get(makers, name, sizeof name);
    if (!maker) {
        maker = NEW(engine->unit->arena, GridMaker);
        maker->name = call->function ? call->function->name : NULL;
        map_put(engine->unit->arena, makers, name, sizeof name, maker);
    }
    return maker;
}

// A kernel that loops over its elements suits any grid, and so says nothing about this one.
static void note_expectation(const Engine *engine, const Launch *launch, Term count,
                             GridMaker *maker) {
    Location test = {0};
    EACH(limit, kernel_limits(engine, launch)) {
        Term index = without_wraps(engine->terms, limit->index.term);
        if (limit->bound != count)
            continue;
        if (index->depends & DEPENDS_ITERATION)
            return;
        if (!limit->is_inclusive && term_coefficient(index, launch->thread[0]) == 1 &&
            term_coefficient(index, launch->block_index[0]) == launch->block[0].term->value)
            test = limit->location;
    }
    if (!maker->expected_at.file)
        maker->expected_at = test;
}

// `n / 256 + 1` is right for n elements and for n + 1, so it too shows its meaning only by its use.
static const GridCall *one_block_more(const Engine *engine, const Launch *launch) {
    Term quotient =
        term_offset(engine->terms, without_wraps(engine->terms, launch->grid[0].term), -1);
    if (quotient->kind != TERM_DIVIDE || quotient->operands[1] != launch->block[0].term ||
        term_constant_part(quotient->operands[0]) || quotient->operands[0]->kind == TERM_DIVIDE)
        return NULL;
    GridCall call = {.count = without_wraps(engine->terms, quotient->operands[0])};
    return arena_copy(engine->arena, &call, sizeof call);
}

const GridMaker *suppose_rounded_grid(const Engine *engine, const Launch *launch,
                                      Launch *supposed) {
    const GridCall *call = map_get_pointer(grid_calls(engine), launch->grid[0].term);
    call = call ? call : one_block_more(engine, launch);
    Term threads = launch->block[0].term;
    if (!call || !term_is_constant(threads) || threads->value <= 1)
        return NULL;
    GridMaker *maker = maker_of(engine, call, threads->value);
    note_expectation(engine, launch, call->count, maker);
    *supposed = *launch;
    supposed->grid[0] = value_of(term_divide(
        engine->terms, term_offset(engine->terms, call->count, threads->value - 1), threads));
    return maker;
}
