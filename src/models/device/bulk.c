// A model of what goes through the asynchronous proxy: bulk and tensor copies, the matrix products
// of Hopper and Blackwell, and the fence between that proxy and plain accesses. The other accesses
// to shared memory that only PTX or `wmma` can make are here too.
#include "base/text.h"
#include "models/device/operations.h"

#include <sys/param.h>

enum {
    SMALLEST_BOX = 16,        // of a tensor copy, and a row of a matrix that a descriptor gives
    DESCRIPTOR_MASK = 0x3FFF, // its address, in units of that size
    GLOBAL_SPACE = 0,         // of cuda::ptx::dot_space
};

static void access_bytes(const Operation *operation, Term address, Term bytes, AccessKind kind) {
    if (!address)
        return;
    effect_access(operation->engine, (Access){.kind = kind,
                                              .side = SIDE_DEVICE,
                                              .site = operation->call->site,
                                              .pointer = value_of(address),
                                              .bytes = value_of(bytes),
                                              .call = operation->call,
                                              .is_atomic = kind == ACCESS_UPDATE,
                                              .atomic_scope = SCOPE_GRID});
    if (kind & ACCESS_WRITE)
        memory_forget(operation->engine, address, bytes);
}

// A copy with a barrier goes to shared memory, and any other comes from there. With no amount, a
// tensor map that is not known has the size.
static void add_copy(const Operation *operation) {
    Term barrier = operation->barrier;
    Step step = {.kind = STEP_ACCESS,
                 .address = barrier ? operation->target : operation->source,
                 .barrier = barrier,
                 .amount = operation->amount,
                 .blocks = operation->mask,
                 .queue = barrier ? QUEUE_NONE : QUEUE_BULK,
                 .access_kind = barrier ? ACCESS_WRITE : ACCESS_READ,
                 .is_async_proxy = true,
                 .counts_bytes = barrier,
                 .is_larger = !operation->amount};
    if (step.is_larger)
        step.amount = term_constant(operation->engine->terms, SMALLEST_BOX);
    add_step(operation, step);
}

bool is_bulk_copy(const Call *call) {
    return call && call->function && call->function->is_library &&
           name_matches(call->function->name, "cuda::*async_@(bulk*|tx)");
}

static void copy_bytes(const Operation *operation) {
    add_copy(operation);
    if (operation->barrier && pointer_space(operation->engine, operation->source) == SPACE_SHARED)
        add_step(operation, (Step){.kind = STEP_ACCESS,
                                   .address = operation->source,
                                   .barrier = operation->barrier,
                                   .amount = operation->amount,
                                   .access_kind = ACCESS_READ,
                                   .is_async_proxy = true});
    if (operation->engine->script)
        return;
    bool reduces = name_matches(operation->call->function->name, "*reduce*");
    access_bytes(operation, operation->source, operation->amount, ACCESS_READ);
    access_bytes(operation, operation->target, operation->amount,
                 reduces ? ACCESS_UPDATE : ACCESS_WRITE);
}

// What a tensor map leads to is not known, so the kernel may do anything to it.
static void copy_box(const Operation *operation) {
    Operation copy = *operation;
    copy.amount = tensor_box_bytes(copy.engine, copy.barrier ? copy.source : copy.target);
    if (!copy.barrier) // a store, which has one operand fewer
        copy.source = copy.object;
    add_copy(&copy);
    operation->engine->launch->run->is_complete = false;
    if (!copy.amount)
        record_gap(operation->engine, GAP_PRECISION, operation->call->site, NULL,
                   "only the first bytes of a tensor copy are checked, since its map is not known");
}

static void store_remotely(const Operation *operation) {
    const IrVariables *parameters = &operation->call->function->parameters;
    Term bytes = operation->amount;
    if (parameters->count > 2) {
        const IrVariable *value = parameters->items[parameters->count - 2];
        bytes = term_constant(operation->engine->terms,
                              (value->is_reference ? value->type->element : value->type)->size);
    }
    add_step(operation, (Step){.kind = STEP_ACCESS,
                               .address = operation->target,
                               .barrier = operation->barrier,
                               .amount = bytes,
                               .access_kind = ACCESS_WRITE,
                               .counts_bytes = true});
    operation->engine->launch->run->is_complete = false;
}

static AsyncQueue queue_of(const Operation *operation) {
    const char *name = operation->call->function->name;
    return name_matches(name, "*wgmma*")     ? QUEUE_PRODUCTS
           : name_matches(name, "*tcgen05*") ? QUEUE_TENSOR
                                             : QUEUE_BULK;
}

static void commit(const Operation *operation) {
    add_step(operation, (Step){.kind = STEP_COMMIT, .queue = queue_of(operation)});
}

static void wait_for_groups(const Operation *operation) {
    const IrTemplateArguments *arguments = &operation->call->function->template_arguments;
    Term left = operation->amount ? operation->amount
                                  : term_constant(operation->engine->terms,
                                                  arguments->count ? arguments->items[0].value : 0);
    add_step(operation,
             (Step){.kind = STEP_WAIT_GROUPS, .amount = left, .queue = queue_of(operation)});
}

static void fence(const Operation *operation) {
    Engine *engine = operation->engine;
    if (operation->tag == GLOBAL_SPACE)
        return;
    add_step(operation, (Step){.kind = STEP_COMMIT, .queue = QUEUE_FENCES});
    add_step(operation,
             (Step){.kind = STEP_WAIT_GROUPS, .amount = engine->zero, .queue = QUEUE_FENCES});
}

// A matrix in registers or in tensor memory has no descriptor, and its operand mentions no address.
static void multiply(const Operation *operation) {
    Engine *engine = operation->engine;
    Terms *terms = engine->terms;
    const Term descriptors[] = {operation->target, operation->source};
    if (queue_of(operation) == QUEUE_PRODUCTS)
        add_step(operation, (Step){.kind = STEP_WARP});
    if (operation->object && (operation->object->depends & DEPENDS_ADDRESS))
        add_step(operation, (Step){.kind = STEP_BEGIN_RESULT,
                                   .address = operation->object,
                                   .queue = QUEUE_PRODUCTS});
    for (size_t index = 0; index < COUNT_OF(descriptors); index++) {
        if (!descriptors[index] || !mentions_shared(descriptors[index]))
            continue;
        Term start = term_bitwise(terms, TERM_BIT_AND, descriptors[index],
                                  term_constant(terms, DESCRIPTOR_MASK));
        Term window = term_scale(terms, cluster_rank(engine), 1 << BLOCK_WINDOW_BITS);
        add_step(operation,
                 (Step){.kind = STEP_ACCESS,
                        .address = term_add(terms, window, term_scale(terms, start, SMALLEST_BOX)),
                        .amount = term_constant(terms, SMALLEST_BOX),
                        .queue = queue_of(operation),
                        .access_kind = ACCESS_READ,
                        .is_async_proxy = true,
                        .is_larger = true});
    }
    engine->launch->run->is_complete = false;
    record_gap(engine, GAP_PRECISION, operation->call->site, NULL,
               "only the first bytes of the matrices that a descriptor gives are checked");
}

static void load(const Operation *operation) {
    access_bytes(operation, operation->source, operation->amount, ACCESS_READ);
}

static void store(const Operation *operation) {
    access_bytes(operation, operation->target, operation->amount, ACCESS_WRITE);
}

// The lines in which a fragment lies in memory.
typedef struct {
    int64_t count, bytes;
} Lines;

// The type is `fragment<use, m, n, k, element, layout>`, and an accumulator is told its layout.
static Lines lines_of(const Operation *operation) {
    const IrVariables *parameters = &operation->call->function->parameters;
    const IrType *fragment = parameters->items[!!operation->target]->type->element;
    const IrType *element = parameters->items[!operation->target]->type->element;
    if (!fragment || !element || fragment->template_arguments.count < 6)
        return (Lines){0};
    const IrTemplateArgument *arguments = fragment->template_arguments.items;
    if (!arguments[0].type || !arguments[5].type)
        return (Lines){0};
    int64_t rows = arguments[text_ends_with(arguments[0].type->name, "matrix_b") ? 3 : 1].value;
    int64_t columns = arguments[text_ends_with(arguments[0].type->name, "matrix_a") ? 3 : 2].value;
    if (operation->count && !term_is_constant(operation->count))
        rows = columns = MIN(rows, columns);
    bool by_column =
        term_is(operation->count, 1) || text_ends_with(arguments[5].type->name, "col_major");
    return (Lines){by_column ? columns : rows, (by_column ? rows : columns) * element->size};
}

// Which lane moves which element is not specified, so each is given a line.
static void move_line(Engine *engine, void *context) {
    const Operation *operation = context;
    Terms *terms = engine->terms;
    const IrVariable *pointer = operation->call->function->parameters.items[!operation->target];
    Term offset = term_multiply(terms, lane_of(engine, engine->launch), operation->amount);
    access_bytes(operation,
                 term_add(terms, operation->target ? operation->target : operation->source,
                          term_scale(terms, offset, pointer->type->element->size)),
                 term_constant(terms, lines_of(operation).bytes),
                 operation->target ? ACCESS_WRITE : ACCESS_READ);
}

static void move_fragment(const Operation *operation) {
    Engine *engine = operation->engine;
    Terms *terms = engine->terms;
    KernelRun *run = engine->launch->run;
    join_lanes(engine, operation->call, NULL);
    Lines lines = operation->amount ? lines_of(operation) : (Lines){0};
    Term address = operation->target ? operation->target : operation->source;
    if (lines.bytes && engine->script) {
        state_when(
            engine,
            term_less(terms, lane_of(engine, engine->launch), term_constant(terms, lines.count)),
            move_line, (void *)operation);
        add_step(operation, (Step){.kind = STEP_WARP});
    } else if (lines.bytes && pointer_space(engine, address) == SPACE_SHARED) {
        run->moves_matrices = run->has_fragments = true;
    }
    engine_call_unknown(engine, operation->call);
}

#define EXPERIMENTAL "cuda::device::experimental::"

const OperationRow bulk_rows[] = {
    {"cuda::ptx::cp_?(reduce_)async_bulk cuda::device::memcpy_async_tx " EXPERIMENTAL
     "cp_async_bulk_@(global_to_shared|shared_to_global)",
     "tsabm", copy_bytes},
    {"cuda::ptx::cp_?(reduce_)async_bulk_tensor", "tsobm", copy_box},
    {EXPERIMENTAL "cp_async_bulk_tensor_?d_global_to_shared", "ts*b", copy_box},
    {EXPERIMENTAL "cp_async_bulk_tensor_?d_shared_to_global", "t*o", copy_box},
    {"cuda::ptx::@(st|red)_async", "t-ba", store_remotely},
    {"cuda::*::@(cp_async_bulk|wgmma)_commit_group", "", commit},
    {"cuda::*::@(cp_async_bulk|wgmma)_wait_group*", "a", wait_for_groups},
    {"cuda::*::fence_proxy_async*", "", fence},
    {"cuda::ptx::wgmma_mma_async", "ots", multiply},
    {"cuda::ptx::tcgen05_mma*", "-ts", multiply},
    {"cuda::ptx::ld_shared", "sa", load},
    {"cuda::ptx::st_shared", "ta", store},
    {"nvcuda::wmma::load_matrix_sync", "-sac", move_fragment},
    {"nvcuda::wmma::store_matrix_sync", "t-ac", move_fragment},
    {0},
};
