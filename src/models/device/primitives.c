// Models of the built-in functions of device code: barriers, warp operations, atomics, fences and
// cached loads, under their C++ and their Fortran names.
#include "models/device/calls.h"

#include "base/text.h"

#include <string.h>

// Names are given without leading underscores, and the first row that fits is used.
static const struct {
    const char *names;
    Primitive primitive;
} primitives[] = {
    {"syncthreads* Kokkos::Impl::CudaTeamMember::team_barrier RAJA::LaunchContext*::teamSync",
     PRIMITIVE_BARRIER},
    {"shfl_up*", PRIMITIVE_SHUFFLE_UP},
    {"shfl_down* shfl_xor*", PRIMITIVE_SHUFFLE_DOWN},
    {"shfl*", PRIMITIVE_SHUFFLE},
    {"syncwarp all_sync any_sync uni_sync ballot* match_@(all|any)_sync "
     "reduce_@(add|min|max|and|or|xor)_sync nvcuda::wmma::*",
     PRIMITIVE_WARP},
    {"atomicCAS* atomicExch* atomiccas atomicexch Kokkos::atomic_*exchange* "
     "RAJA::atomic@(CAS|Exchange) "
     "amrex::Gpu::Atomic::@(CAS|Exch|If)",
     PRIMITIVE_SWAP},
    {"Kokkos::atomic_@(load|store) RAJA::atomic@(Load|Store) "
     "Kokkos::Impl::CudaTeamMember::team_@(reduce|scan|broadcast) "
     "amrex::Gpu::@(block|deviceReduce)*",
     PRIMITIVE_OPAQUE},
    {"Kokkos::atomic_* RAJA::atomic* amrex::@(Gpu|HostDevice)::Atomic::*", PRIMITIVE_ATOMIC},
    {"atomic_*", PRIMITIVE_OPAQUE},
    {"atomic* gpuAtomic*", PRIMITIVE_ATOMIC},
    {"threadfence* Kokkos::@(memory|load|store)_fence", PRIMITIVE_FENCE},
    {"ldg ldca ldcg ldcs ldlu ldcv", PRIMITIVE_LOAD},
    {"stcg stcs stwb stwt", PRIMITIVE_STORE},
    {"barrier_sync* mbarrier_* pipeline_arrive_on nvvm_bar* nv_atomic_* cluster_barrier_* "
     "nvcuda::experimental::* cuda::device::* cuda::ptx::* cuda::*atomic* cuda::*barrier* "
     "cuda::*pipeline* cuda::*semaphore* cuda::*latch* cuda::*memcpy_async*",
     PRIMITIVE_OPAQUE},
};

Primitive primitive_of(const Call *call) {
    if (!call || !call->function || !call->function->is_library || announces_subscripts(call))
        return PRIMITIVE_NONE;
    const char *name = call->function->name + strspn(call->function->name, "_");
    for (size_t index = 0; index < COUNT_OF(primitives); index++)
        if (name_matches(name, primitives[index].names))
            return primitives[index].primitive;
    return PRIMITIVE_NONE;
}

WarpOperands warp_operands(const Call *call) {
    Primitive primitive = primitive_of(call);
    if (primitive < PRIMITIVE_WARP || primitive > PRIMITIVE_SHUFFLE_DOWN ||
        text_starts_with(call->function->name, "nvcuda::"))
        return (WarpOperands){.mask = {.node = NULL}};
    size_t masks = strstr(call->function->name, "sync") ? 1 : 0;
    WarpOperands operands = {.mask = call_argument(call, masks ? 0 : call->count)};
    if (primitive != PRIMITIVE_WARP) {
        operands.value = call_argument(call, masks);
        operands.lane = call_argument(call, masks + 1);
        operands.width = call_argument(call, masks + 2);
    }
    return operands;
}

// Fortran's `syncthreads` may be given a group, of any width.
static bool is_plain_barrier(const Call *call) {
    return primitive_of(call) == PRIMITIVE_BARRIER &&
           !(call->count && text_equal(call->function->name, "syncthreads"));
}

bool binds_block(const Call *call) {
    return is_plain_barrier(call) || is_block_wide_collective(call) || is_block_group_sync(call);
}

static void pass_barrier(Engine *engine, Call *call) {
    if (!is_plain_barrier(call)) {
        synchronize_opaquely(engine, call);
        return;
    }
    engine_barrier(engine, SCOPE_BLOCK, call);
    if (call->count)
        call->result = value_of(
            term_symbol(engine->terms, (Symbol){.name = call->function->name,
                                                .depends = DEPENDS_OPAQUE | DEPENDS_PER_BLOCK,
                                                .range = {0, MAX_BLOCK_THREADS}}));
}

static Term opaque_result(Engine *engine, const Call *call, unsigned depends, SymbolRole role) {
    return term_symbol(engine->terms, (Symbol){.name = call->function->name,
                                               .depends = depends | DEPENDS_OPAQUE |
                                                          DEPENDS_PER_BLOCK | DEPENDS_PER_THREAD,
                                               .range = type_range(call->function->return_type),
                                               .role = role});
}

void give_distinct_result(Engine *engine, Call *call) {
    if (ir_is_scalar(call->function->return_type) &&
        call->function->return_type->kind != TYPE_POINTER)
        call->result = value_of(opaque_result(engine, call, 0, SYMBOL_DISTINCT));
}

static void operate_on_warp(Engine *engine, Call *call) {
    join_lanes(engine, call, warp_operands(call).mask.value.term);
    engine_call_unknown(engine, call);
    if (name_matches(call->function->name, "*all_sync *any_sync *ballot*") &&
        call->function->return_type->kind == TYPE_INTEGER)
        call->result = value_of(opaque_result(engine, call, 0, SYMBOL_VOTE));
}

// A mathematical function of loaded data is data too, and differs between threads as that does.
static bool compute_from_data(Engine *engine, Call *call) {
    Term operand = call->count == 1 ? call->arguments[0].term : NULL;
    const char *name = call->function->name;
    if (!operand || !(operand->depends & DEPENDS_LOADED) ||
        call->function->return_type->kind != TYPE_FLOAT ||
        !name_matches(name, "?(std::|__)@(sqrt|rsqrt|cbrt|exp|exp2|log|log2|sin|cos|tan|tanh)?(f)"))
        return false;
    call->result = value_of(term_pure(engine, name, ANY_INTEGER, &operand, 1));
    return true;
}

// What a fixed lane of a whole warp holds, where that can be written down.
static Term broadcast(Engine *engine, WarpOperands operands) {
    Terms *terms = engine->terms;
    const Launch *launch = engine->launch;
    Term value = operands.value.value.term;
    Term lane = operands.lane.value.term;
    Term thread = launch->thread[0];
    bool is_whole = !operands.width.value.term || term_is(operands.width.value.term, WARP_SIZE);
    if (!is_whole || !term_is_constant(lane) || lane->value < 0 || lane->value >= WARP_SIZE ||
        (value->depends & (DEPENDS_PER_THREAD | DEPENDS_ITERATION)) || term_is_constant(thread) ||
        term_multiple_of(launch->block[0].term) % WARP_SIZE)
        return NULL;
    Term warp = term_divide(terms, thread, term_constant(terms, WARP_SIZE));
    return term_substitute(terms, value, thread,
                           term_add(terms, term_scale(terms, warp, WARP_SIZE), lane));
}

static void shuffle(Engine *engine, Call *call, Primitive primitive) {
    WarpOperands operands = warp_operands(call);
    join_lanes(engine, call, operands.mask.value.term);
    if (!operands.value.value.term || call->result_address.term)
        engine_call_unknown(engine, call);
    else if (is_uniform(operands.value.value.term, SCOPE_BLOCK))
        call->result = operands.value.value;
    else if (primitive == PRIMITIVE_SHUFFLE)
        call->result = value_of(broadcast(engine, operands));
}

// The access that a call makes through its first argument.
static Access access_through(Engine *engine, const Call *call, AccessKind kind) {
    Argument pointer = call_argument(call, 0);
    const IrType *type = pointer.node ? pointer.node->type->element : NULL;
    return (Access){.kind = kind,
                    .side = SIDE_DEVICE,
                    .site = call->site,
                    .pointer = pointer.value,
                    .bytes = type && type->size ? value_constant(engine, type->size) : (Value){0},
                    .type = type,
                    .node = pointer.node,
                    .call = call};
}

static void update_atomically(Engine *engine, Call *call) {
    const char *name = call->function->name;
    bool is_exchange = strcasestr(name, "exch");
    Access access = access_through(engine, call, is_exchange ? ACCESS_WRITE : ACCESS_UPDATE);
    access.is_atomic = true;
    access.atomic_scope = text_ends_with(name, "_block") ? SCOPE_BLOCK : SCOPE_GRID;
    access.stored = call_argument(call, call->count - 1).value;
    bool counts = name_matches(name, "atomic@([Aa]dd|[Ss]ub|[Ii]nc|[Dd]ec)*") &&
                  !term_is(access.stored.term, 0);
    effect_access(engine, access);
    memory_forget(engine, access.pointer.term, access.bytes.term);
    if (call->result_address.term)
        memory_forget(engine, call->result_address.term, access.bytes.term);
    else if (access.type && ir_is_scalar(access.type))
        call->result = value_of(
            term_symbol(engine->terms, (Symbol){.name = name,
                                                .depends = DEPENDS_OPAQUE | DEPENDS_LOADED |
                                                           DEPENDS_PER_BLOCK | DEPENDS_PER_THREAD,
                                                .range = type_range(access.type),
                                                .role = counts ? SYMBOL_DISTINCT : SYMBOL_PLAIN}));
}

static void move_with_hint(Engine *engine, Call *call, AccessKind kind) {
    Access access = access_through(engine, call, kind);
    Value value = call_argument(call, 1).value;
    if (!access.type)
        engine_call_unknown(engine, call);
    else if (ir_is_scalar(access.type) && kind == ACCESS_READ)
        call->result = effect_load(engine, call, access.pointer, access.type);
    else if (ir_is_scalar(access.type))
        effect_store(engine, call, access.pointer, access.type, value);
    else {
        effect_access(engine, access);
        Term target = kind == ACCESS_READ ? call->result_address.term : access.pointer.term;
        if (target)
            memory_forget(engine, target, access.bytes.term);
    }
}

// Where a fetch lands is up to the texture unit, so it is kept apart from the accesses.
static void note_fetch(Engine *engine, const Call *call) {
    if (engine->muted || !call->count || !call->arguments[0].term ||
        !name_matches(call->function->name, "tex[12]D tex1Dfetch tex2Dgather"))
        return;
    PUSH(engine->arena, &engine->launch->run->fetches,
         (Access){.kind = ACCESS_READ,
                  .side = SIDE_DEVICE,
                  .site = call->site,
                  .pointer = call->arguments[0],
                  .target = {.kind = TARGET_REGION, .when = engine->one},
                  .is_only_target = true,
                  .guard = engine->state.guard,
                  .facts = engine->state.facts});
}

bool device_call(Engine *engine, Call *call) {
    if (!engine->launch)
        return false;
    if (copy_call(engine, call) || asynchronous_call(engine, call) ||
        scoped_atomic_call(engine, call))
        return true;
    Primitive primitive = primitive_of(call);
    bool takes_address = primitive >= PRIMITIVE_ATOMIC && primitive <= PRIMITIVE_STORE;
    if (takes_address && primitive != PRIMITIVE_FENCE && !call_argument(call, 0).value.term)
        return false;
    switch (primitive) {
    case PRIMITIVE_NONE:
        note_fetch(engine, call);
        // Another library, such as CUTLASS, may do anything to a barrier.
        if (engine->script && strstr(call->function->name, "::") &&
            !name_matches(call->function->name,
                          "@(std|cuda|cub|thrust|cooperative_groups|c10|dim3|__*)::*"))
            cut_script(engine, call->site, call->function->name);
        return group_call(engine, call) || collective_call(engine, call) ||
               compute_from_data(engine, call);
    case PRIMITIVE_BARRIER:
        pass_barrier(engine, call);
        break;
    case PRIMITIVE_WARP:
        operate_on_warp(engine, call);
        break;
    case PRIMITIVE_ATOMIC:
    case PRIMITIVE_SWAP:
        update_atomically(engine, call);
        break;
    case PRIMITIVE_FENCE:
        engine->launch->run->has_fence = true;
        break;
    case PRIMITIVE_LOAD:
    case PRIMITIVE_STORE:
        move_with_hint(engine, call, primitive == PRIMITIVE_LOAD ? ACCESS_READ : ACCESS_WRITE);
        break;
    case PRIMITIVE_OPAQUE:
        synchronize_opaquely(engine, call);
        engine_call_unknown(engine, call);
        break;
    default:
        shuffle(engine, call, primitive);
    }
    return true;
}
