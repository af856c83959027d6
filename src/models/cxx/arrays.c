// The intrinsics for a library's arrays: their storage in some memory space, the address of an
// element, and copies. bodies/arrays.h declares them.
#include "models/cxx/lists.h"
#include "models/cxx/objects.h"
#include "models/cxx/sequence.h"
#include "models/device/calls.h"
#include "models/streams/queueing.h"
#include "models/table/calls.h"

// In the order of `enum space`.
static const Space spaces[] = {SPACE_UNKNOWN, SPACE_HEAP,   SPACE_PINNED, SPACE_MANAGED,
                               SPACE_DEVICE,  SPACE_DEVICE, SPACE_SHARED, SPACE_LOCAL};

enum {
    USUALLY_DEVICE = 5
};

static Space space_given(const Use *use) {
    Term space = integer_operand(use, 0);
    bool is_valid = term_is_constant(space) && (uint64_t)space->value < COUNT_OF(spaces);
    return is_valid ? spaces[space->value] : SPACE_UNKNOWN;
}

// Operands: the space, the number of elements, one scalar more, the elements' type and the owner.
static void describe(const Use *use, Region *region) {
    Term space = integer_operand(use, 0), count = integer_operand(use, 1);
    IrType *element = operand(use, 3).type;
    Operand owner = operand(use, 4);
    region->space = space_given(use);
    region->presumption = term_is(space, USUALLY_DEVICE) ? MAY_BE_MANAGED : NULL;
    region->element = element->size ? element : NULL;
    region->size = value_of(term_is(count, -1)
                                ? NULL
                                : term_scale(use->terms, count, element->size ? element->size : 1));
    region->allocator = *owner.type->name ? owner.type->name : use->call->function->name;
    region->site = use->call->site;
    region->is_owned = true;
    if (owner.address.term && !region->name)
        region->name = source_name(use, owner);
}

static void allocate(const Use *use) {
    Region model = {.kind = REGION_ALLOCATION};
    describe(use, &model);
    model.family = model.allocator;
    if (model.space == SPACE_LOCAL && !model.size.term)
        model.space = SPACE_UNKNOWN;
    Region *region = region_create(use->engine, model);
    if (!term_is(integer_operand(use, 2), 0))
        memory_forget(use->engine, region->base, NULL);
    give(use, value_of(region->base), address_type(use));
}

static void adopt(const Use *use) {
    Engine *engine = use->engine;
    Value data = operand(use, 2).value;
    if (data.term == engine->unset)
        data = value_unknown(engine, address_type(use), NULL);
    Term offset;
    Region *region = region_edit(engine, pointer_region(engine, data.term, &offset));
    if (region && region->kind == REGION_UNKNOWN && !region->is_owned && !region->space &&
        term_is(offset, 0))
        describe(use, region);
    give(use, data, address_type(use));
}

static void release(const Use *use) {
    Value pointer = operand(use, 0).value;
    const Region *region = pointer_region(use->engine, pointer.term, NULL);
    if (region && region->is_owned && region->family)
        effect_release(use->engine, use->call, (Argument){pointer, NULL}, region->family);
    else
        memory_escape(use->engine, pointer.term);
}

// Operands: the elements' size, the first of them, the shape and the indices.
static void locate(const Use *use) {
    Engine *engine = use->engine;
    Terms *terms = use->terms;
    Value data = operand(use, 1).value;
    Term shape = integer_operand(use, 2), position = engine->zero;
    VECTOR(Value) subscripts = {0};
    for (int64_t index = 0; index < list_length(shape) / ITEMS_PER_AXIS; index++) {
        Axis axis = shape_axis(engine, shape, index);
        Term subscript = list_item(engine, integer_operand(use, 3), index);
        Term steps = term_subtract(terms, subscript, axis.first);
        position = term_add(terms, position, term_multiply(terms, steps, axis.stride));
        // An axis whose place is not known is shown as if it began at 0.
        Term lower = term_is_constant(axis.first) ? axis.first : engine->zero;
        PUSH(engine->arena, &subscripts, value_of(term_add(terms, lower, steps)));
        PUSH(engine->arena, &subscripts, value_of(lower));
        PUSH(engine->arena, &subscripts, value_of(axis.count));
    }
    if (list_length(shape) < 0)
        position = term_unknown(engine, (Range){0, INT32_MAX}, "index");
    const Region *region = pointer_region(engine, data.term, NULL);
    if (engine->launch)
        subscripts_call(engine,
                        &(Call){.function = &(IrFunction){.name = region ? region->name : NULL,
                                                          .row = "subscripts"},
                                .site = use->call->site,
                                .arguments = subscripts.items,
                                .count = subscripts.count});
    data.term =
        term_is(data.term, 0)
            ? data.term
            : term_add(terms, data.term, term_multiply(terms, position, integer_operand(use, 0)));
    give(use, data, address_type(use));
}

// The intrinsic has the parameters of cudaMemcpy or cudaMemcpyAsync, and is performed as one, under
// the name of the library's function.
static void copy(const Use *use) {
    Engine *engine = use->engine;
    Map *known = unit_attachment(engine, array_models, sizeof(Map));
    const void *key[] = {use->call->function, use->answer->function};
    IrFunction *function = map_get(known, key, sizeof key);
    if (!function) {
        function = arena_copy(engine->unit->arena, use->answer->function, sizeof *function);
        function->name = use->call->function->name;
        function->row = "cudaMemcpy";
        function->is_model = false;
        function->is_library = true;
        map_put(engine->unit->arena, known, key, sizeof key, function);
    }
    Call call = {.node = use->call->node,
                 .function = function,
                 .site = use->call->site,
                 .arguments = use->answer->arguments,
                 .count = use->answer->count};
    table_call(engine, &call);
    effect_notable(engine);
}

static void forget(const Use *use) {
    Term bytes = integer_operand(use, 1);
    memory_forget(use->engine, operand(use, 0).value.term, term_is(bytes, -1) ? NULL : bytes);
}

static void wait(const Use *use) {
    if (!use->engine->launch)
        streams_wait(use->engine, NULL);
}

const Model array_models[] = {
    IN("__cudalint"),
    {"storage", allocate, NULL},
    {"adopt", adopt, NULL},
    {"release_storage", release, NULL},
    {"element", locate, NULL},
    {"copy_memory", copy, NULL},
    {"forget", forget, NULL},
    {"wait", wait, NULL},
    {0},
};
