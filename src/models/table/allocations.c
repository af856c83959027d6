// The verbs that make and end memory and handles.
#include "models/table/perform.h"

#include "base/text.h"
#include "engine/model.h"
#include "models/streams/handles.h"

#include <string.h>

enum {
    PITCH_MULTIPLE = 512,
    DEVICE_LOCATION = 1,    // cudaMemLocationTypeDevice
    MANAGED_ALLOCATION = 2, // cudaMemAllocationTypeManaged
    LINEAR_RESOURCE = 2,    // cudaResourceTypeLinear
    PITCHED_RESOURCE = 3,   // cudaResourceTypePitch2D
};

Region allocation_model(Arena *arena, const IrFunction *function, const Effect *effect) {
    const char *name = api_plain_name(arena, function->name);
    const char *space = effect->verb == VERB_ALLOCATE ? effect->operands[2].text : "device";
    Region region = {.kind = REGION_ALLOCATION,
                     .space = text_equal(space, "managed") ? SPACE_MANAGED : SPACE_DEVICE,
                     .allocator =
                         name + (text_starts_with(name, "operator ") ? strlen("operator ") : 0),
                     .family = "cudaFree"};
    if (text_equal(space, "pinned")) {
        region.space = SPACE_PINNED;
        region.family = "cudaFreeHost";
    } else if (text_equal(space, "host")) {
        region.space = SPACE_HEAP;
        region.family = "free";
    }
    if (effect->operands[3].kind == EXPRESSION_TEXT)
        region.family = effect->operands[3].text;
    return region;
}

static Argument holder(const Performance *performance) {
    bool is_returned = performance->effect->operands[0].kind == EXPRESSION_RESULT;
    return is_returned ? (Argument){0} : perform_argument(performance, 0);
}

// In stream order, making or ending memory is work that other streams must not overlap.
static void queue_whole(Performance *performance, const Region *region) {
    if (region && performance->is_async && region->space == SPACE_DEVICE)
        perform_queue(performance, (Argument){value_of(region->base), NULL}, region->size,
                      ACCESS_WRITE, SIDE_DEVICE);
}

void verb_release(Performance *performance) {
    Engine *engine = performance->engine;
    Argument pointer = perform_argument(performance, 0);
    if (!pointer.value.term)
        return;
    queue_whole(performance, pointer_region(engine, pointer.value.term, NULL));
    effect_release(engine, performance->call, pointer, perform_text(performance, 1));
}

// One overload of cudaMallocAsync has a stream where the other has a pool.
Term api_pool(const Engine *engine, const Call *call) {
    const Effect *effect = api_effect(engine, call->function, VERB_FROM_POOL);
    Operand pool = effect ? operand_evaluate(engine, call, &effect->operands[0]) : (Operand){0};
    return type_is_stream(pool.type) ? NULL : pool.argument.value.term;
}

void verb_allocate(Performance *performance) {
    Engine *engine = performance->engine;
    Region region =
        allocation_model(engine->arena, performance->call->function, performance->effect);
    Term pool = api_pool(engine, performance->call);
    if (pool)
        region.space = handle_space(engine, pool);
    if (engine->launch)
        region.space = SPACE_DEVICE;
    if (performance->call->function->row) { // Fortran's bounds follow the holder and the bytes
        region.bounds = performance->call->arguments + 2;
        region.rank = performance->call->count / 2 - 1;
    }
    queue_whole(performance,
                effect_allocate(engine, performance->call, region, perform_argument(performance, 1),
                                holder(performance)));
}

void verb_allocate_pitched(Performance *performance) {
    Engine *engine = performance->engine;
    Term width = perform_term(performance, 2), rows = perform_term(performance, 3);
    Region region =
        allocation_model(engine->arena, performance->call->function, performance->effect);
    int64_t least = width && width->range.low > PITCH_MULTIPLE ? width->range.low : PITCH_MULTIPLE;
    Term pitch = term_symbol(engine->terms, (Symbol){.name = "pitch",
                                                     .depends = DEPENDS_OPAQUE,
                                                     .range = {least, INT64_MAX},
                                                     .multiple_of = PITCH_MULTIPLE});
    if (width)
        state_assume(engine, term_less_equal(engine->terms, width, pitch));
    region.pitch = value_from(engine, pitch, performance->call->node, (Value){0}, (Value){0});
    region.size = value_of(term_multiply(
        engine->terms, pitch, rows ? rows : term_unknown(engine, (Range){1, INT64_MAX}, "rows")));
    region.alignment = PITCH_MULTIPLE;
    effect_allocate(engine, performance->call, region, perform_argument(performance, 2),
                    holder(performance));
    if (perform_term(performance, 1))
        effect_store(engine, performance->call, perform_argument(performance, 1).value,
                     engine->unit->size_type, region.pitch);
}

// The regions that operand 0 may point into.
static Regions regions_given(const Performance *performance) {
    Targets targets = {0};
    Regions regions = {0};
    if (perform_term(performance, 0))
        pointer_targets(performance->engine, perform_term(performance, 0), &targets);
    for (size_t index = 0; index < targets.count; index++)
        if (targets.items[index].region)
            PUSH(performance->engine->arena, &regions, targets.items[index].region);
    return regions;
}

// How a region came to be pinned.
typedef struct {
    Space before;
    Term pointer, guard;
    bool has_parts; // it was registered at more than one address
} Registration;

static Registration *registration_of(const Engine *engine, const Region *region) {
    return engine_attachment(engine, &region->space, sizeof(Registration));
}

void verb_pin(Performance *performance) {
    Engine *engine = performance->engine;
    Term pointer = perform_term(performance, 0);
    Regions regions = regions_given(performance);
    EACH(region, &regions) {
        Registration *registration = registration_of(engine, *region);
        if ((*region)->space == SPACE_PINNED) {
            registration->has_parts |= registration->pointer != pointer;
        } else if (space_is_pageable((*region)->space) || (*region)->kind == REGION_UNKNOWN) {
            *registration = (Registration){(*region)->space, pointer, engine->state.guard, false};
            region_edit(engine, *region)->space = SPACE_PINNED;
        }
    }
}

// A region has one space on all paths, so it changes back only where the whole of its registration
// is undone.
void verb_unpin(Performance *performance) {
    Engine *engine = performance->engine;
    Regions regions = regions_given(performance);
    EACH(region, &regions) {
        const Registration *registration = registration_of(engine, *region);
        if ((*region)->space == SPACE_PINNED && !engine->muted && !registration->has_parts &&
            registration->pointer == perform_term(performance, 0) &&
            registration->guard == engine->state.guard)
            region_edit(engine, *region)->space = registration->before;
    }
}

void verb_locate(Performance *performance) {
    Engine *engine = performance->engine;
    Regions regions = regions_given(performance);
    // Code that asks where memory lies goes on to treat it as each answer requires.
    if (heuristic(engine, "located-pointer"))
        EACH(region, &regions)
            region_edit(engine, *region)->space = SPACE_UNKNOWN;
}

Region *perform_create(Performance *performance, const char *family, Term flags) {
    const Call *call = performance->call;
    Region *region = handle_create(performance->engine, call->site,
                                   api_plain_name(performance->engine->arena, call->function->name),
                                   family, flags);
    perform_output(performance, region->base);
    return region;
}

// Nothing can write memory through a texture.
static void read_later(Performance *performance, Argument pointer, Value bytes) {
    if (!pointer.value.term || term_is(pointer.value.term, 0))
        return;
    memory_expose_const(performance->engine, pointer.value.term);
    effect_touch(performance->engine, performance->call, pointer, bytes, ACCESS_READ, SIDE_DEVICE);
}

// A texture keeps the linear memory that its descriptor names, and has that memory's size.
void verb_texture(Performance *performance) {
    Engine *engine = performance->engine;
    Operand descriptor = performance->operands[1];
    Term type = operand_member(engine, descriptor, "resType").argument.value.term;
    Region *texture = perform_create(performance, "cudaDestroyTextureObject", NULL);
    if (!term_is(type, LINEAR_RESOURCE) && !term_is(type, PITCHED_RESOURCE))
        return;
    Operand resource = operand_member(engine, operand_member(engine, descriptor, "res"),
                                      term_is(type, LINEAR_RESOURCE) ? "linear" : "pitch2D");
    Value pointer = operand_member(engine, resource, "devPtr").argument.value;
    texture->size = operand_member(engine, resource, "sizeInBytes").argument.value;
    handle_set_memory(engine, texture, pointer);
    Term pitch = operand_member(engine, resource, "pitchInBytes").argument.value.term;
    Term rows = operand_member(engine, resource, "height").argument.value.term;
    // A window into a larger image may end before its last row's pitch does.
    bool is_whole = pitch && rows && pointer.term && pointer.term->kind == TERM_SYMBOL;
    read_later(performance, (Argument){pointer, NULL},
               is_whole ? value_of(term_multiply(engine->terms, pitch, rows)) : texture->size);
}

void verb_bind(Performance *performance) {
    handle_bind(performance->engine, perform_term(performance, 0), perform_term(performance, 1));
    read_later(performance, perform_argument(performance, 1), (Value){0});
}

void verb_create(Performance *performance) {
    perform_create(performance, perform_text(performance, 1), perform_term(performance, 2));
}

void verb_pool(Performance *performance) {
    Term location = perform_term(performance, 1), type = perform_term(performance, 2);
    Region *pool = perform_create(performance, "cudaMemPoolDestroy", NULL);
    pool->is_owned = true; // a pool's life is not followed
    if (term_is(type, MANAGED_ALLOCATION))
        handle_set_space(performance->engine, pool, SPACE_MANAGED);
    else if (term_is_constant(type) && term_is_constant(location))
        handle_set_space(performance->engine, pool,
                         term_is(location, DEVICE_LOCATION) ? SPACE_DEVICE : SPACE_PINNED);
}

void verb_configure(Performance *performance) {
    Term handle = perform_term(performance, 0), setting = perform_term(performance, 1);
    if (performance->effect->verb == VERB_SET_STREAM)
        handle_set_stream(performance->engine, handle, setting);
    else if (performance->effect->verb == VERB_SET_MODE)
        handle_set_mode(performance->engine, handle, setting);
    else
        handle_set_shape(performance->engine, handle,
                         (Shape){setting, perform_term(performance, 2)});
}

typedef struct {
    Term chosen;
    bool are_several;
} Devices;

static Devices *devices_of(Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Devices));
}

static bool is_reset_with_device(const Region *region) {
    return region->family && text_starts_with(region->family, "cuda") && !region->is_owned &&
           !region_is_stream_ordered(region);
}

void verb_set_device(Performance *performance) {
    Term device = perform_term(performance, 0);
    Devices *devices = devices_of(performance->engine);
    devices->are_several |= !device || (devices->chosen && devices->chosen != device);
    // What was made before the first choice is on device 0.
    if (!devices->chosen && !term_is(device, 0))
        EACH(region, performance->engine->regions)
            devices->are_several |= is_reset_with_device(*region);
    devices->chosen = device;
    streams_set_device(performance->engine, device);
}

// cudaDeviceReset ends what the runtime has made, if it has used only one device. Memory from a
// pool stays.
void verb_reset(Performance *performance) {
    Engine *engine = performance->engine;
    if (devices_of(engine)->are_several)
        return;
    EACH(item, engine->regions) {
        const Region *region = *item;
        if (is_reset_with_device(region) && !term_is(memory_released(engine, region, NULL), 1))
            memory_release(engine, region, engine->one, performance->call->site);
    }
}
