// A model of asynchronous copies to shared memory, and of the matrix loads that read them. The
// front end turns their PTX into the same calls as `__pipeline_*`, and a thread's own
// `cuda::pipeline` does the same with a count of its stages.
//
// A copy is a write that begins where it is issued. It belongs to the group that the next commit
// closes, and a wait completes all groups but the latest few. The clocks of the state count those
// groups; analysis/races/in_flight.c compares them.
#include "base/text.h"
#include "models/device/calls.h"

#include <string.h>
#include <sys/param.h>

enum {
    MATRIX_ROW_BYTES = 16,
    MOST_PENDING_GROUPS = 8, // the C++ forms wait for all but so many, whatever they are told
};

// The later of one clock and another that is moved by `amount`, on each path.
static Term latest(Terms *terms, Term clock, Term other, int64_t amount) {
    Term choice = clock->kind == TERM_CHOICE ? clock : other;
    if (choice->kind != TERM_CHOICE)
        return term_maximum(terms, clock, term_offset(terms, other, amount));
    Term sides[2];
    for (int side = 0; side < 2; side++) {
        Term taken = side ? term_not(terms, choice->operands[0]) : choice->operands[0];
        sides[side] = latest(terms, clock_given(terms, taken, clock),
                             clock_given(terms, taken, other), amount);
    }
    return term_choice(terms, choice->operands[0], sides[0], sides[1]);
}

Term clock_given(Terms *terms, Term known, Term clock) {
    if (clock->kind != TERM_CHOICE)
        return clock;
    const Term *operands = clock->operands;
    Verdict verdict = known == operands[0] ? ALWAYS
                      : known == term_not(terms, operands[0])
                          ? NEVER
                          : term_decide(terms, known, operands[0]);
    if (verdict != MAYBE)
        return clock_given(terms, known, operands[verdict == ALWAYS ? 1 : 2]);
    return term_choice(terms, operands[0], clock_given(terms, known, operands[1]),
                       clock_given(terms, known, operands[2]));
}

static void advance(Engine *engine, CopyClock clock, Term amount, Site site) {
    Term *clocks = engine->state.clocks;
    engine->launch->run->copy_steps++;
    if (engine->script)
        return;
    if (amount && term_is_constant(amount)) {
        Term known = state_known(engine);
        clocks[clock] = latest(engine->terms, clock_given(engine->terms, known, clocks[clock]),
                               clock_given(engine->terms, known, clocks[CLOCK_COMMITTED]),
                               MAX(amount->value, -MOST_PENDING_GROUPS));
        if (clocks[clock]->weight <= MAX_TERM_WEIGHT)
            return;
    }
    engine_settle_copies(engine);
    if (!engine->muted)
        record_gap(engine, GAP_PRECISION, site, NULL,
                   "it is not known which asynchronous copies are still in flight here");
}

static void commit(Engine *engine, const Call *call) {
    engine_step(engine, (Step){.kind = STEP_COMMIT, .site = call->site, .queue = QUEUE_COPIES});
    advance(engine, CLOCK_COMMITTED, engine->one, call->site);
}

void wait_for_all_but(Engine *engine, const Call *call, Term groups) {
    Terms *terms = engine->terms;
    Term left = groups ? term_maximum(terms, state_simplify(engine, groups), engine->zero) : NULL;
    engine_step(engine, (Step){.kind = STEP_WAIT_GROUPS,
                               .site = call->site,
                               .amount = left ? left : engine->zero,
                               .queue = QUEUE_COPIES});
    advance(engine, CLOCK_COMPLETED, left ? term_scale(terms, left, -1) : NULL, call->site);
}

// An address in shared memory may come as an integer, whose node says nothing of what it points to.
static Access access_at(const Call *call, size_t index, Term bytes, AccessKind kind) {
    Argument address = call_argument(call, index);
    bool is_pointer = address.node && address.node->type->kind == TYPE_POINTER;
    return (Access){.kind = kind,
                    .side = SIDE_DEVICE,
                    .site = call->site,
                    .pointer = address.value,
                    .bytes = value_of(bytes),
                    .node = is_pointer ? address.node : NULL,
                    .call = call};
}

// A copy that fills some of its bytes with zeros may read nothing, so its source can be anywhere.
static void begin_copy(Engine *engine, const Call *call, Term bytes, bool reads_all) {
    engine->launch->run->has_copies = true;
    if (!term_is_constant(bytes) && !engine->muted)
        record_gap(engine, GAP_PRECISION, call->site, NULL,
                   "a copy of an unknown size is not checked for races");
    if (reads_all)
        effect_access(engine, access_at(call, 1, bytes, ACCESS_READ));
    else if (!engine->muted)
        record_gap(engine, GAP_PRECISION, call->site, NULL,
                   "the source of a copy that fills with zeros is not checked");
    Access write = access_at(call, 0, bytes, ACCESS_WRITE);
    write.is_asynchronous = true;
    effect_access(engine, write);
    memory_forget(engine, write.pointer.term, bytes);
}

static void move_row(Engine *engine, void *context) {
    const Call *call = context;
    bool stores = text_equal(call->function->name, "stmatrix");
    Access access = access_at(call, 0, term_constant(engine->terms, MATRIX_ROW_BYTES),
                              stores ? ACCESS_WRITE : ACCESS_READ);
    effect_access(engine, access);
    if (stores)
        memory_forget(engine, access.pointer.term, access.bytes.term);
}

// The first lanes each name one row, and the warp moves them together.
static void move_matrices(Engine *engine, Call *call) {
    engine->launch->run->moves_matrices = true;
    engine_barrier(engine, SCOPE_WARP, call);
    state_when(engine,
               term_less(engine->terms, lane_of(engine, engine->launch), call->arguments[1].term),
               move_row, call);
    engine_barrier(engine, SCOPE_WARP, call);
}

static bool is_own_pipeline(const IrType *type) {
    enum {
        THREAD_SCOPE_THREAD = 10
    };
    return type && text_equal(type->name, "cuda::pipeline") && type->template_arguments.count &&
           type->template_arguments.items[0].value == THREAD_SCOPE_THREAD;
}

static Term stages_in(Engine *engine, Term pipeline) {
    return memory_read(engine, pipeline, engine->unit->char_type).term;
}

// The object's first byte counts the stages that were committed and not yet waited for.
static void set_stages(Engine *engine, Term pipeline, Term stages) {
    memory_write(engine, pipeline, engine->unit->char_type, value_of(stages));
}

static bool pipeline_method(Engine *engine, const Call *call) {
    const char *name = call->function->name;
    Term pipeline = call->self.term;
    if (text_ends_with(name, "::producer_commit")) {
        commit(engine, call);
        set_stages(engine, pipeline, term_offset(engine->terms, stages_in(engine, pipeline), 1));
    } else if (text_ends_with(name, "::consumer_wait")) {
        Term later = term_offset(engine->terms, stages_in(engine, pipeline), -1);
        wait_for_all_but(engine, call, later);
        set_stages(engine, pipeline, later);
    } else {
        return name_matches(name, "*::producer_acquire *::consumer_release *::~pipeline");
    }
    return true;
}

static bool pipeline_call(Engine *engine, const Call *call) {
    const IrFunction *function = call->function;
    if (is_own_pipeline(function->owner))
        return call->self.term && pipeline_method(engine, call);
    if (function->role == ROLE_CONSTRUCTOR && strstr(function->name, "aligned_size_t") &&
        call->count == 1 && function->parameters.items[0]->type->kind == TYPE_INTEGER) {
        memory_write(engine, call->self.term, engine->unit->size_type, call->arguments[0]);
        return true;
    }
    if (text_equal(function->name, "cuda::make_pipeline") && !call->count &&
        call->result_address.term) {
        set_stages(engine, call->result_address.term, engine->zero);
        return true;
    }
    if (text_equal(function->name, "cuda::pipeline_consumer_wait_prior") && call->count == 1 &&
        function->template_arguments.count) {
        Term prior = term_constant(engine->terms, function->template_arguments.items[0].value);
        Term pipeline = call->arguments[0].term;
        wait_for_all_but(engine, call, prior);
        set_stages(engine, pipeline,
                   term_minimum(engine->terms, stages_in(engine, pipeline), prior));
        return true;
    }
    if (!text_equal(function->name, "cuda::memcpy_async") || call->count != 4 ||
        !is_own_pipeline(function->parameters.items[3]->type->element))
        return false;
    // The size is a number, or an `aligned_size_t` that holds one.
    const IrVariable *size = function->parameters.items[2];
    Value bytes = call->arguments[2];
    if (size->by_value)
        bytes = memory_read(engine, bytes.term, engine->unit->size_type);
    begin_copy(engine, call, bytes.term, true);
    return true;
}

bool is_matrix_move(const Call *call) {
    return call && call->count == 2 && call->function && call->function->is_library &&
           text_among(call->function->name, "ldmatrix stmatrix");
}

bool copy_call(Engine *engine, Call *call) {
    const char *name = call->function->name;
    if (text_starts_with(name, "cuda::"))
        return pipeline_call(engine, call);
    if (text_among(name,
                   "__cvta_generic_to_shared __cvta_shared_to_generic __nvvm_get_smem_pointer"))
        call->result = call_argument(call, 0).value;
    else if (text_equal(name, "__pipeline_memcpy_async"))
        begin_copy(engine, call, call_argument(call, 2).value.term,
                   call->count < 4 || term_is(call->arguments[3].term, 0));
    else if (text_equal(name, "__pipeline_commit"))
        commit(engine, call);
    else if (text_equal(name, "__pipeline_wait_prior"))
        wait_for_all_but(engine, call, call_argument(call, 0).value.term);
    else if (is_matrix_move(call))
        move_matrices(engine, call);
    else
        return false;
    return true;
}
