// A sample is a substitution. It replaces unknowns by constants, and the indices of threads and
// blocks by new symbols whose ranges are the extents that result. The normal form of terms then
// settles most questions by ranges alone, and what is left is linear.
#include "analysis/threads/sample.h"

#include <sys/param.h>

enum {
    MOST_ITEMS_PER_THREAD = 1024 // or for each row of a block
};

Sample *sample_create(const Engine *engine, const Launch *launch) {
    return arena_copy(engine->arena, &(Sample){.engine = engine, .launch = launch}, sizeof(Sample));
}

void sample_bind(Sample *sample, Term term, int64_t value) {
    const Engine *engine = sample->engine;
    TermList atoms = {0};
    opaque_atoms(engine, term, &atoms);
    EACH(atom, &atoms) {
        if (map_get_pointer(&sample->bindings, *atom))
            continue;
        Range range = (*atom)->range;
        int64_t nearest = MIN(MAX(roundup(value, term_multiple_of(*atom)), range.low), range.high);
        map_put_pointer(engine->arena, &sample->bindings, *atom,
                        term_constant(engine->terms, nearest));
        PUSH(engine->arena, &sample->chosen, (Binding){*atom, nearest});
    }
}

static int64_t extent_for(const Sample *sample, Term extent, int64_t input) {
    Sample *trial = sample_create(sample->engine, sample->launch);
    EACH(binding, &sample->chosen)
        sample_bind(trial, binding->atom, binding->value);
    sample_bind(trial, extent, input);
    return witness_value(&trial->chosen, extent);
}

// To come to that many threads, `width / 8` needs a larger input, and `32 * warps` a smaller one.
static void bind_extent(Sample *sample, Term extent, int64_t threads) {
    if (term_is_constant(extent))
        return;
    int64_t input = threads, best = extent_for(sample, extent, input);
    bool is_short = best < threads;
    for (int64_t scale = 2; scale <= MOST_ITEMS_PER_THREAD && best != threads; scale *= 2) {
        int64_t other = is_short ? threads * scale : threads / scale;
        int64_t result = other ? extent_for(sample, extent, other) : 0;
        if (result >= threads && (best < threads || result < best)) {
            input = other;
            best = result;
        }
    }
    sample_bind(sample, extent, input);
}

void sample_bind_block(Sample *sample, int step) {
    static const int64_t lines[][3] = {{4, 1, 1}, {64, 1, 1}, {256, 1, 1}, {1024, 1, 1}};
    static const int64_t tiles[][3] = {{4, 2, 2}, {16, 16, 2}, {32, 8, 2}, {32, 32, 32}};
    const Value *block = sample->launch->block;
    if (term_is(block[0].term, 1) && term_is(block[2].term, 1)) // a line that runs along y
        bind_extent(sample, block[1].term, lines[step][0]);
    // A full block with a constant number of rows has the longest rows that there can be.
    Term rows = term_multiply(sample->engine->terms, block[1].term, block[2].term);
    if (step == FULL_BLOCK && term_is_constant(rows) && rows->value > 1 &&
        rows->value <= MAX_BLOCK_THREADS)
        bind_extent(sample, block[0].term, MAX_BLOCK_THREADS / rows->value);
    bool is_tile = has_rows(sample->engine, sample->launch);
    for (int axis = 0; axis < 3; axis++)
        bind_extent(sample, block[axis].term, (is_tile ? tiles : lines)[step][axis]);
}

static Term replace_bound(Term term, void *context) {
    const Sample *sample = context;
    Term replacement = term->symbol ? map_get_pointer(&sample->bindings, term) : NULL;
    return replacement || term->depends ? replacement : term;
}

static void narrow_index(Sample *sample, Term index, Term extent) {
    const Engine *engine = sample->engine;
    if (index->kind != TERM_SYMBOL || term_is_constant(extent))
        return;
    extent = term_rewrite(engine->terms, extent, replace_bound, sample);
    Symbol symbol = *index->symbol;
    symbol.range.high = (term_is_constant(extent) ? extent->value : SAMPLE_BLOCKS) - 1;
    map_put_pointer(engine->arena, &sample->bindings, index,
                    symbol.range.high > 0 ? term_symbol(engine->terms, symbol) : engine->zero);
}

void sample_finish(Sample *sample) {
    const Launch *launch = sample->launch;
    for (int axis = 0; launch && axis < 3; axis++) {
        narrow_index(sample, launch->thread[axis], launch->block[axis].term);
        narrow_index(sample, launch->block_index[axis], launch->grid[axis].term);
    }
}

Term sample_term(Sample *sample, Term term) {
    if (!sample->bindings.count)
        return term;
    Term result = map_get_pointer(&sample->results, term);
    if (!result) {
        result = term_rewrite(sample->engine->terms, term, replace_bound, sample);
        map_put_pointer(sample->engine->arena, &sample->results, term, result);
    }
    return result;
}

int block_sample_count(const Launch *launch) {
    for (int axis = 0; axis < 3; axis++)
        if (!term_is_constant(launch->block[axis].term))
            return LARGE_BLOCK + 1;
    return 1;
}

Sample *block_sample(const Engine *engine, const Launch *launch, int step) {
    static const char key = 0;
    Sample **samples = run_attachment(engine, launch, &key, BLOCK_SAMPLES * sizeof *samples);
    if (!samples[step]) {
        samples[step] = sample_create(engine, launch);
        sample_bind_block(samples[step], step);
        sample_finish(samples[step]);
    }
    return samples[step];
}

bool is_chosen_block(const Engine *engine, const Launch *launch) {
    Term threads = without_wraps(engine->terms, launch->block[0].term);
    return threads->kind == TERM_CHOICE && !term_is_lost(threads) && !launch->is_library &&
           (term_is_constant(threads->operands[1]) || term_is_constant(threads->operands[2])) &&
           term_is(launch->block[1].term, 1) && term_is(launch->block[2].term, 1);
}

bool is_rounded_block(const Engine *engine, const Launch *launch) {
    Term threads = without_wraps(engine->terms, launch->block[0].term);
    Parts summands = term_summands(&threads);
    bool is_in_warps = summands.count == 1 && summands.coefficients[0] == WARP_SIZE &&
                       summands.items[0]->kind == TERM_DIVIDE && !may_be_round(engine, threads);
    bool is_doubled = threads->symbol && threads->symbol->role == SYMBOL_POWER;
    return (is_in_warps || is_doubled) && !term_is_lost_except(threads, SYMBOL_POWER) &&
           !launch->is_library && term_is(launch->block[1].term, 1) &&
           term_is(launch->block[2].term, 1);
}

static int64_t blocks_for_size(const Engine *engine, const Launch *launch, int axis, int64_t size) {
    Sample *sample = sample_create(engine, launch);
    sample_bind_block(sample, SMALL_BLOCK);
    sample_bind(sample, launch->grid[axis].term, size);
    return witness_value(&sample->chosen, launch->grid[axis].term);
}

// A grid is rounded up if one element more than a round size takes one block more. Nobody
// would round it up for sizes that always fill their blocks.
int64_t ragged_size(const Engine *engine, const Launch *launch, int64_t size) {
    for (int axis = 0; axis < 3 && !is_loop_launch(launch); axis++) {
        if (term_is_constant(launch->grid[axis].term))
            continue;
        int64_t blocks = blocks_for_size(engine, launch, axis, LARGE_SIZE);
        if (blocks >= 1 && blocks < LARGE_SIZE &&
            blocks_for_size(engine, launch, axis, LARGE_SIZE + 1) == blocks + 1 &&
            heuristic(engine, "rounded-grid-may-be-ragged")) {
            int64_t per_block = LARGE_SIZE / blocks;
            return roundup(size, per_block) + (per_block / 2);
        }
    }
    return 0;
}

Valuation sample_values(Sample *sample, const Valuation *witness) {
    Arena *arena = sample->engine->arena;
    Valuation values = {0};
    for (int axis = 0; sample->launch && axis < 6; axis++) {
        Term index = (axis < 3 ? sample->launch->thread : sample->launch->block_index)[axis % 3];
        PUSH(arena, &values, (Binding){index, witness_value(witness, sample_term(sample, index))});
    }
    EACH(binding, &sample->chosen)
        PUSH(arena, &values, *binding);
    EACH(binding, witness)
        PUSH(arena, &values, *binding);
    return values;
}

Thread witness_thread(const Launch *launch, const Valuation *witness) {
    Thread thread = {.loops = launch && launch->kernel ? launch->kernel->loops : NULL};
    for (int axis = 0; launch && axis < 3; axis++) {
        thread.index[axis] = witness_value(witness, launch->thread[axis]);
        thread.block[axis] = witness_value(witness, launch->block_index[axis]);
    }
    return thread;
}

Thread sample_thread(Sample *sample, const Valuation *witness) {
    Valuation values = sample_values(sample, witness);
    return witness_thread(sample->launch, &values);
}
