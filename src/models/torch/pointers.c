// The ways from a tensor to its elements: raw pointers and accessors. A region has one space and
// one size, while what is known of a tensor depends on the path. So the region is described when a
// pointer is taken, and loses whatever two such places disagree on.
#include "models/torch/model.h"

#include "base/text.h"

#define PACKED "at::GenericPackedTensorAccessor* torch::headeronly::*GenericPackedTensorAccessor*"
#define ACCESSORS PACKED " at::TensorAccessor* torch::headeronly::*TensorAccessor*"

// After an accessor's pointer come its sizes and strides if it is packed, or else their addresses.
enum {
    SIZES_SLOT = 8,
    STRIDES_SLOT = 16,
};

static TypeMismatch *last_mismatch(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(TypeMismatch));
}

const TypeMismatch *tensor_type_mismatch(const Engine *engine, const Call *call) {
    const TypeMismatch *mismatch = last_mismatch(engine);
    return call->node && mismatch->call == call->node ? mismatch : NULL;
}

// PyTorch throws unless the tensor holds that type. Where it surely does not, the run goes on as if
// it did, to check the rest. Returns whether the type may be right.
static bool require_type(const Use *use, const Tensor *tensor, const IrType *element) {
    Engine *engine = use->engine;
    Term wanted = type_number(use, element), actual = tensor->options.type;
    *last_mismatch(engine) = (TypeMismatch){0};
    if (!wanted || may_be_quantized(use, actual))
        return true;
    Term matches = term_equal(use->terms, actual, wanted);
    if (state_decide(engine, matches) != NEVER) {
        state_assume(engine, matches);
        return true;
    }
    const Region *region = tensor->storage->region;
    *last_mismatch(engine) =
        (TypeMismatch){use->call->node,
                       tensor_name(use, operand(use, 0)),
                       element,
                       type_name(known_value(use, actual)),
                       term_is(matches, 0),
                       tensor->storage->owners ? region->site.location : (Location){0}};
    return false;
}

static void describe_size(const Use *use, const Tensor *tensor, Term width, Region *region) {
    Storage *storage = tensor->storage;
    const Arrangement *arrangement = tensor->arrangement;
    bool is_dense = region->kind == REGION_ALLOCATION || !arrangement->is_examined ||
                    state_decide(use->engine, arrangement->is_contiguous) == ALWAYS;
    Term count = is_dense && storage->shape ? shape_count(use, storage->shape) : NULL;
    storage->count = !storage->has_pointer || storage->count == count ? count : NULL;
    Term type = known_value(use, tensor->options.type);
    if (!storage->has_pointer)
        storage->width = width;
    else if (term_is_constant(type) && state_simplify(use->engine, storage->width) != width)
        storage->width = term_choice(use->terms, term_equal(use->terms, tensor->options.type, type),
                                     width, storage->width);
    region->size =
        value_of(storage->count ? term_multiply(use->terms, storage->count, storage->width) : NULL);
}

// A CPU tensor that the code is given may be pinned, and a CUDA one may lie in managed memory. So
// the first has no space, and the second one that is only likely.
static void describe_space(const Use *use, const Tensor *tensor, Region *region) {
    Storage *storage = tensor->storage;
    if (storage->owners)
        return;
    Space space =
        is_surely(use, tensor->options.device, DEVICE_CUDA) ? SPACE_DEVICE : SPACE_UNKNOWN;
    if (!storage->has_pointer)
        region->site = region->evidence = use->call->site;
    if (space != storage->space)
        region->space = storage->space = storage->has_pointer ? SPACE_UNKNOWN : space;
}

// `element` is void for a pointer of no type.
static Value elements_of(const Use *use, const Tensor *tensor, IrType *element) {
    Storage *storage = tensor->storage;
    bool is_typed = element->size && require_type(use, tensor, element);
    Term width = is_typed ? size_of(use, element) : type_width(use, tensor->options.type);
    Region *region = region_edit(use->engine, storage->region);
    if (region) {
        describe_size(use, tensor, width, region);
        describe_space(use, tensor, region);
        region->element = is_typed ? element : NULL;
        region->name = region->name ? region->name : tensor_name(use, operand(use, 0));
        if (!is_typed && element->size)
            region->size = (Value){0};
    }
    storage->has_pointer = true;
    if (term_is(storage->count, 0))
        return value_of(use->engine->zero);
    return (Value){term_add(use->terms, storage->address.term,
                            term_multiply(use->terms, tensor->offset, width)),
                   storage->address.origin};
}

static void give_pointer(const Use *use) {
    if (return_type(use)->kind != TYPE_POINTER) { // `data()` with no type gives a tensor
        operate(use);
        return;
    }
    const Tensor *tensor = tensor_of(use, operand(use, 0));
    give(use, elements_of(use, tensor, return_type(use)->element), return_type(use));
    tensor->storage->arrangement = tensor->arrangement;
    tensor->storage->tensor_name = tensor_name(use, operand(use, 0));
    tensor->storage->pointer = use->call->site.location;
}

// Accessors

typedef struct {
    Operand object;
    IrType *element, *index;
    int64_t rank; // 0 if its type is not understood
    bool is_packed;
} Accessor;

static Accessor accessor_at(Operand object) {
    const IrTemplateArguments *arguments = &object.type->template_arguments;
    Accessor accessor = {object, .is_packed = is_named(object.type, PACKED)};
    for (size_t index = 1; index < arguments->count && !accessor.rank; index++) {
        accessor.element = arguments->items[index - 1].type;
        accessor.rank = arguments->items[index].value;
    }
    accessor.index = arguments->count ? template_type(object.type, arguments->count - 1) : NULL;
    if (!accessor.element || !accessor.index || accessor.rank > MAX_TENSOR_RANK)
        accessor.rank = 0;
    return accessor;
}

// The address of its sizes or of its strides, at an axis.
static Value numbers_at(const Use *use, Accessor accessor, int64_t slot, Term axis) {
    int64_t width = accessor.index->size;
    Term start = accessor.is_packed
                     ? term_offset(use->terms, accessor.object.address.term,
                                   SIZES_SLOT + (slot == SIZES_SLOT ? 0 : accessor.rank * width))
                     : slot_read(use, accessor.object, slot, address_type(use)).term;
    return value_of(term_add(use->terms, start, term_scale(use->terms, axis, width)));
}

static Term number_at(const Use *use, Accessor accessor, int64_t slot, Term axis) {
    return effect_load(use->engine, use->call, numbers_at(use, accessor, slot, axis),
                       accessor.index)
        .term;
}

// The sizes and strides of an accessor that is not packed stay with the tensor, in host memory.
static void point_to_numbers(const Use *use, Accessor accessor) {
    Term numbers = region_create(use->engine, (Region){.kind = REGION_ALLOCATION,
                                                       .space = SPACE_HEAP,
                                                       .allocator = use->call->function->name,
                                                       .site = use->call->site,
                                                       .is_owned = true})
                       ->base;
    slot_write(use, accessor.object, SIZES_SLOT, address_type(use), value_of(numbers));
    slot_write(use, accessor.object, STRIDES_SLOT, address_type(use),
               value_of(term_offset(use->terms, numbers, accessor.rank * accessor.index->size)));
}

// Subscripts reach the same elements whatever the strides are. So a whole tensor is taken to be
// contiguous, which lets its sizes bound them, and `stride` keeps that to itself.
static void make_accessor(const Use *use) {
    Accessor accessor = accessor_at(result_object(use));
    if (!accessor.rank) {
        operate(use);
        return;
    }
    const Tensor *tensor = tensor_of(use, operand(use, 0));
    Term has_rank =
        term_equal(use->terms, tensor->shape->rank, term_constant(use->terms, accessor.rank));
    if (state_decide(use->engine, has_rank) != NEVER)
        state_assume(use->engine, has_rank);
    bool is_whole = !tensor->is_view && shape_rank(use, tensor->shape) == accessor.rank;
    slot_write(use, accessor.object, 0, address_type(use),
               elements_of(use, tensor, accessor.element));
    if (!accessor.is_packed)
        point_to_numbers(use, accessor);
    for (int index = 0; index < accessor.rank; index++) {
        Term axis = term_constant(use->terms, index);
        effect_store(use->engine, use->call, numbers_at(use, accessor, SIZES_SLOT, axis),
                     accessor.index, value_of(shape_size(use, tensor->shape, axis)));
        effect_store(use->engine, use->call, numbers_at(use, accessor, STRIDES_SLOT, axis),
                     accessor.index,
                     value_of(is_whole ? dense_stride(use, tensor->shape, index)
                                       : tensor_stride(use, tensor, axis)));
    }
    tensor->storage->arrangement = NULL;
}

static void subscript(const Use *use, Accessor accessor, Value start) {
    Term elements = term_multiply(use->terms, integer_operand(use, 1),
                                  number_at(use, accessor, STRIDES_SLOT, use->engine->zero));
    start.term =
        term_add(use->terms, start.term, term_scale(use->terms, elements, accessor.element->size));
    give(use, start, address_type(use));
    for (int64_t slot = SIZES_SLOT; accessor.rank > 1 && slot <= STRIDES_SLOT; slot += SIZES_SLOT)
        slot_write(use, result_object(use), slot, address_type(use),
                   numbers_at(use, accessor, slot, use->engine->one));
}

static void use_accessor(const Use *use) {
    Accessor accessor = accessor_at(operand(use, 0));
    if (!accessor.rank) {
        let_go(use);
        return;
    }
    Value start =
        slot_read(use, accessor.object, 0, ir_pointer_to(use->engine->unit, accessor.element));
    if (is_member(use, "data")) {
        give(use, start, return_type(use));
    } else if (is_member(use, "size")) {
        give_term(use, number_at(use, accessor, SIZES_SLOT, integer_operand(use, 1)));
    } else if (is_member(use, "stride")) {
        Term stride = number_at(use, accessor, STRIDES_SLOT, integer_operand(use, 1));
        give_term(use, term_pure(use->engine, "stride", (Range){0, type_range(accessor.index).high},
                                 &stride, 1));
    } else {
        subscript(use, accessor, start);
    }
}

const Model tensor_pointer_models[] = {
    IN(TENSORS),
    {"data_ptr const_data_ptr mutable_data_ptr data", give_pointer, NULL},
    {"accessor packed_accessor* generic_packed_accessor", make_accessor, NULL},
    IN(ACCESSORS),
    {"data size stride operator[]", use_accessor, NULL},
    {0},
};
