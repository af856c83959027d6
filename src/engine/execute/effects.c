// What a program or a library call does to memory, as the rules get to see it. Each effect is
// published while the state is still as it was, and only then takes place. Accesses of device code
// are collected in the kernel's run instead, and launch.c publishes them together.
#include "engine/execute/executor.h"

enum {
    CUDA_ALIGNMENT = 256,
    HEAP_ALIGNMENT = 16,
};

// A thread's own variable, at a fixed place inside it.
static bool is_plainly_private(const Access *access) {
    const Region *region = access->target.region;
    Term offset = access->target.offset;
    return region && region->space == SPACE_LOCAL && term_is_constant(offset) &&
           term_is_constant(region->size.term) && term_is_constant(access->bytes.term) &&
           offset->value >= 0 &&
           offset->value <= region->size.term->value - access->bytes.term->value;
}

static Term first_iteration(Term term, void *context) {
    const Engine *engine = context;
    bool is_count = term->kind == TERM_SYMBOL && (term->depends & DEPENDS_ITERATION);
    return is_count ? engine->zero : term->depends & DEPENDS_ITERATION ? NULL : term;
}

// A later write may come first in a later iteration, so the read must happen in the first.
static bool reads_unwritten_array(Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    if (!region || region->space != SPACE_LOCAL || !(access->kind & ACCESS_READ) ||
        !region->variable || region->variable->type->kind != TYPE_ARRAY || region->is_escaped ||
        !access->is_only_target || !access->type || !ir_is_scalar(access->type) ||
        access->type->kind == TYPE_POINTER)
        return false;
    Range bytes = footprint_of(engine, access->target.offset, access->bytes.term).bytes;
    if ((region->upkeep->has_own_writes && ranges_meet(bytes, region->upkeep->own_writes)) ||
        !ranges_meet(bytes, (Range){0, region->variable->type->size - 1}))
        return false;
    Term guard = term_rewrite(engine->terms, access->guard, first_iteration, engine);
    return guard != engine->zero &&
           !(access->in_loop &&
             (term_is_lost(guard) || (guard->depends & (DEPENDS_PER_THREAD | DEPENDS_PER_BLOCK) &&
                                      !(guard->depends & DEPENDS_LOADED))));
}

// Whether a read is the one in `a[i] = f(a[i])`, where `f` gives a constant and so ignores it.
static bool is_ignored_by(const Access *read, const Access *write) {
    Location from = read->site.location, to = write->site.location;
    return read->kind == ACCESS_READ && read->pointer.term == write->pointer.term &&
           read->bytes.term == write->bytes.term && !read->is_volatile && !read->is_atomic &&
           location_same_line(from, to) && from.offset > to.offset;
}

static void drop_ignored_read(Engine *engine, const Access *write) {
    if (!engine->launch || engine->muted || write->kind != ACCESS_WRITE ||
        !term_is_constant(write->stored.term))
        return;
    // The constant may come from the read, if the cell is known to hold one.
    if (write->type && ir_is_scalar(write->type) &&
        term_is_constant(memory_peek(engine, write->pointer.term, write->type).term))
        return;
    KernelRun *run = engine->launch->run;
    Script *script = engine->script;
    if (script && script->steps.count) {
        const Step *last = &script->steps.items[script->steps.count - 1];
        script->steps.count -= last->access && last->guard == engine->state.guard &&
                               is_ignored_by(last->access, write);
    } else if (run->accesses.count) {
        const Access *last = &run->accesses.items[run->accesses.count - 1];
        run->accesses.count -= last->guard == engine->state.guard && is_ignored_by(last, write);
    }
}

static void record(Engine *engine, Access *access) {
    const Region *region = access->target.region;
    access->launch = engine->launch;
    if (engine->launch->may_be_on_host)
        access->side = SIDE_EITHER;
    access->in_loop = engine->loop_depth > engine->launch->run->host_loops;
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        access->phases[scope] = engine->state.phases[scope];
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        access->clocks[clock] = engine->state.clocks[clock];
    // Whether a thread's variable is still alive can only be asked now.
    if (region && region->space == SPACE_LOCAL &&
        term_is(memory_released(engine, region, NULL), 1)) {
        PUBLISH(engine, on_access, access);
        return;
    }
    KernelRun *run = engine->launch->run;
    if (run->unwritten_reads.count < MAX_CAUSES_AT_PLACE && reads_unwritten_array(engine, access))
        PUSH(engine->arena, &run->unwritten_reads, *access);
    if (engine->muted || is_plainly_private(access))
        return;
    if (access->target.kind == TARGET_UNKNOWN || (region && region->upkeep->aliases.count) ||
        term_is_lost(access->target.offset))
        record_gap(engine, GAP_PRECISION, access->site, NULL,
                   "this address is computed in a way that is not followed");
    if (access->call)
        access->call = arena_copy(engine->arena, access->call, sizeof(Call));
    PUSH(engine->arena, &run->accesses, *access);
}

void effect_access(Engine *engine, Access access) {
    drop_ignored_read(engine, &access);
    if (engine->script && access.pointer.term) {
        script_access(engine, access);
        return;
    }
    if (engine->muted || !state_is_live(&engine->state) || !access.pointer.term)
        return;
    Targets targets;
    pointer_targets(engine, access.pointer.term, &targets);
    access.is_only_target = targets.count == 1;
    access.facts = engine->state.facts;
    access.indexings = engine->run->indexings;
    for (size_t index = 0; index < targets.count; index++) {
        access.target = targets.items[index];
        access.guard = term_and(engine->terms, engine->state.guard, access.target.when);
        if (term_is(access.guard, 0))
            continue;
        if (engine->launch)
            record(engine, &access);
        else
            PUBLISH(engine, on_access, &access);
    }
}

static Access access_by(const Call *call, Argument pointer, Value bytes, AccessKind kind,
                        Side side) {
    return (Access){.kind = kind,
                    .side = side,
                    .site = call->site,
                    .pointer = pointer.value,
                    .bytes = bytes,
                    .node = pointer.node,
                    .call = call};
}

void effect_touch(Engine *engine, const Call *call, Argument pointer, Value bytes, AccessKind kind,
                  Side side) {
    effect_access(engine, access_by(call, pointer, bytes, kind, side));
    if (kind & ACCESS_WRITE)
        memory_forget(engine, pointer.value.term, bytes.term);
}

static void access_scalar(Engine *engine, const Call *call, Argument address, const IrType *type,
                          Value stored) {
    Access access = access_by(call, address, value_constant(engine, type->size),
                              stored.term ? ACCESS_WRITE : ACCESS_READ,
                              engine->launch ? SIDE_DEVICE : SIDE_HOST);
    access.type = type;
    access.stored = stored;
    effect_access(engine, access);
}

Value effect_load(Engine *engine, const Call *call, Value address, const IrType *type) {
    access_scalar(engine, call, (Argument){address, NULL}, type, (Value){0});
    return memory_read(engine, address.term, type);
}

void effect_store(Engine *engine, const Call *call, Value address, const IrType *type,
                  Value value) {
    if (!value.term)
        value = value_unknown(engine, type, NULL);
    access_scalar(engine, call, (Argument){address, NULL}, type, value);
    memory_write(engine, address.term, type, value);
}

// `cudaMalloc((void **)&cells, ...)` names the region and says what it holds.
static void describe_from_holder(Region *model, Argument holder) {
    const IrType *pointer = argument_pointee(holder);
    if (!pointer)
        return;
    if (!model->element && pointer->kind == TYPE_POINTER && pointer->element->size)
        model->element = pointer->element;
    const IrNode *address = ir_without_conversions(holder.node);
    if (address->kind == IR_FIELD && !*address->field->name) // in a Fortran descriptor
        address = address->operands.items[0];
    if (!model->name && (address->kind == IR_VARIABLE || address->kind == IR_FIELD))
        model->name = address->kind == IR_FIELD ? address->field->name : address->variable->name;
}

Region *effect_allocate(Engine *engine, Call *call, Region model, Argument bytes, Argument holder) {
    model.site = call->site;
    model.is_per_thread = engine->launch;
    if (!model.size.term)
        model.size = bytes.value;
    if (!model.alignment && model.kind == REGION_ALLOCATION)
        model.alignment =
            space_is_pageable(model.space) || engine->launch ? HEAP_ALIGNMENT : CUDA_ALIGNMENT;
    describe_from_holder(&model, holder);
    Region *region = region_create(engine, model);
    Allocation allocation = {call, region, bytes, holder};
    PUBLISH(engine, on_allocate, &allocation);

    Value pointer = value_from(engine, region->base, call->node, (Value){0}, (Value){0});
    if (!holder.value.term) {
        call->result = pointer;
        return region;
    }
    // A handle may be an integer, and narrower than a pointer.
    const IrType *type = argument_pointee(holder);
    if (!type || !ir_is_scalar(type))
        type = ir_pointer_to(engine->unit, engine->unit->void_type);
    access_scalar(engine, call, holder, type, pointer);
    memory_write(engine, holder.value.term, type, pointer);
    return region;
}

void effect_release(Engine *engine, const Call *call, Argument pointer, const char *family) {
    Release release = {call, pointer, family};
    PUBLISH(engine, on_release, &release);
    Targets targets;
    pointer_targets(engine, pointer.value.term, &targets);
    for (size_t index = 0; index < targets.count; index++) {
        const Target *target = &targets.items[index];
        if (target->kind == TARGET_REGION && term_is(target->offset, 0) &&
            target->region->kind != REGION_VARIABLE && target->region->kind != REGION_LITERAL)
            memory_release(engine, target->region, target->when, call->site);
    }
}

// The bytes from the start of a transfer's first row to the end of its last.
static Value extent_of(Engine *engine, const Transfer *transfer, Argument pitch) {
    Terms *terms = engine->terms;
    Term width = transfer->bytes.value.term;
    if (!transfer->rows.value.term || !width)
        return transfer->bytes.value;
    if (!pitch.value.term)
        return (Value){0};
    Term gaps = term_offset(terms, transfer->rows.value.term, -1);
    return value_of(term_add(terms, term_multiply(terms, gaps, pitch.value.term), width));
}

void effect_transfer(Engine *engine, const Transfer *transfer) {
    PUBLISH(engine, on_transfer, transfer);
    const Call *call = transfer->call;
    Side side = engine->launch ? SIDE_DEVICE : transfer->side;
    Term source = transfer->source.value.term;
    Term target = transfer->target.value.term;
    Value written = extent_of(engine, transfer, transfer->target_pitch);
    effect_access(engine, access_by(call, transfer->source,
                                    extent_of(engine, transfer, transfer->source_pitch),
                                    ACCESS_READ, side));
    effect_access(engine, access_by(call, transfer->target, written, ACCESS_WRITE, side));
    bool is_plain = written.term && !transfer->rows.value.term;
    if (is_plain && source)
        memory_copy(engine, target, source, written.term, call->node);
    else if (is_plain && term_is(transfer->fill.value.term, 0))
        memory_zero(engine, target, written.term);
    else
        memory_forget(engine, target, written.term);
}

void effect_work(Engine *engine, const struct Work *work) {
    PUBLISH(engine, on_work, work);
}

void effect_notable(Engine *engine) {
    engine->world->notable_calls++;
}
