// The functions that make tensors: factories, copies and views. Any other function of PyTorch's may
// write to the tensors that it is given, and returns one of which little is known.
#include "models/torch/model.h"

#include "base/text.h"
#include "models/cxx/objects.h"
#include "models/streams/queueing.h"

#include <string.h>

enum {
    CONTIGUOUS_FORMAT = 0,
    PRESERVE_FORMAT = 1,
};

static const Tensor *source(const Use *use) {
    return tensor_of(use, operand(use, 0));
}

// Whether the call returns a tensor by value, and if it is to have a source, has one.
static bool is_plain(const Use *use, bool has_source) {
    bool fits = is_tensor(return_type(use)) && is_tensor(operand(use, 0).type) == has_source;
    if (!fits)
        operate(use);
    return fits;
}

// Functions with no model

static bool changes_shapes(const Use *use) {
    return name_matches(use->member,
                        "*_out *_outf resize* set_* swap* as_strided_ squeeze_ unsqueeze_ "
                        "t_ transpose_ *[gG]et*Impl *Release*Impl getIntrusivePtr get storage");
}

// Returns the options that the operands have in common, as far as the device goes.
static Options lose_operands(const Use *use) {
    Options shared = {0};
    bool is_shared = !is_member(use, "toBackend");
    for (size_t index = 0; index < use->count; index++) {
        Operand argument = use->operands[index];
        if (!is_tensor(argument.type)) {
            is_shared &= argument.type->kind != TYPE_RECORD ||
                         is_named(argument.type, "c10::Scalar c10::*ArrayRef");
            abandon(use, argument);
            continue;
        }
        const Tensor *tensor = tensor_of(use, argument);
        is_shared &= !shared.device || shared.device == tensor->options.device;
        shared = tensor->options;
        storage_lose(use, tensor->storage);
        if (changes_shapes(use))
            tensor_replace(use, argument, NULL);
    }
    Options options = options_unknown(use);
    if (is_shared && shared.device) {
        options.device = shared.device;
        options.device_index = shared.device_index;
    }
    return options;
}

static bool is_given_code(const Use *use) {
    for (size_t index = 0; index < use->count; index++) {
        const IrType *type = use->operands[index].type;
        if ((type->kind == TYPE_RECORD && !type->is_library) ||
            is_named(type, "std::function c10::function_ref"))
            return true;
    }
    return false;
}

// Many of them wait for the device, such as `item` and `cpu`.
void operate(const Use *use) {
    if (!use->engine->launch)
        streams_wait(use->engine, NULL);
    if (is_given_code(use)) {
        let_go(use);
        return;
    }
    Options options = lose_operands(use);
    IrType *type = return_type(use);
    if (is_tensor(type)) {
        options.is_pinned = is_member(use, "pin_memory") ? use->engine->one : options.is_pinned;
        Tensor result = tensor_unknown(use, options, NULL);
        result.options.is_pinned = term_constant(use->terms, NOT_SET);
        give_tensor(use, result);
    } else if (type->kind == TYPE_POINTER && is_tensor(type->element) &&
               is_tensor(operand(use, 0).type) && !name_matches(use->member, "*_outf *grad")) {
        give_first(use);
    } else {
        give_opaque(use);
    }
}

// Factories

static Arrangement *arrangement_for(const Use *use, Options options, const Tensor *original) {
    Term format = options.format;
    if (term_is(format, CONTIGUOUS_FORMAT) || (!original && term_is(format, NOT_SET)))
        return arrangement_create(use, true);
    if (!original || !(term_is(format, NOT_SET) || term_is(format, PRESERVE_FORMAT)))
        return arrangement_create(use, false);
    // The strides of a dense tensor are kept, so it may be as far from contiguous as its original.
    Arrangement *arrangement = arrangement_create(
        use, state_decide(use->engine, original->arrangement->is_contiguous) == ALWAYS);
    if (!term_is(arrangement->is_contiguous, 1) && original->arrangement->copied.file &&
        original->arrangement->is_given && !original->arrangement->is_examined) {
        arrangement->doubt = "it has the strides of a tensor that may not be";
        arrangement->copied = original->arrangement->copied;
    }
    return arrangement;
}

static void give_new(const Use *use, Extents *shape, Options options, const Tensor *original,
                     RegionKind kind) {
    Tensor tensor = {options_completed(use, options), shape,
                     .arrangement = arrangement_for(use, options, original)};
    tensor_allocate(use, &tensor, kind);
    tensor.options.is_pinned = tensor.options.format = term_constant(use->terms, NOT_SET);
    if (!strstr(use->member, "empty"))
        memory_forget(use->engine, tensor.storage->address.term, NULL);
    give_tensor(use, tensor);
}

// Those that are given values take their type from them, if none is stated.
static void make(const Use *use) {
    if (!is_plain(use, false))
        return;
    Options options = options_unset(use);
    if (!is_member(use, "empty zeros ones rand randn"))
        options.type = options_unknown(use).type;
    bool is_sized = is_member(use, "empty zeros ones rand randn full");
    give_new(use, is_sized ? shape_from(use, operand(use, 0)) : shape_unknown(use, NULL),
             options_with(use, options, 1), NULL, REGION_ALLOCATION);
}

static void make_alike(const Use *use) {
    if (!is_plain(use, true))
        return;
    bool is_resized = text_starts_with(use->member, "new_");
    give_new(use, is_resized ? shape_from(use, operand(use, 1)) : source(use)->shape,
             options_with(use, options_unset(use), 0), is_resized ? NULL : source(use),
             REGION_ALLOCATION);
}

static void wrap_memory(const Use *use) {
    Options options = options_with(use, options_unset(use), 2);
    if (use->count != 3 || !is_named(operand(use, 2).type, "c10::TensorOptions")) {
        operate(use);
        return;
    }
    Storage *storage = NEW(use->engine->arena, Storage);
    storage->address = operand_value(use, operand(use, 0));
    give_tensor(use, (Tensor){options_completed(use, options), shape_from(use, operand(use, 1)),
                              arrangement_create(use, true), storage, use->engine->zero, false});
}

static void resize(const Use *use) {
    Tensor tensor = tensor_unknown(use, source(use)->options, NULL);
    tensor.shape = tensor.storage->shape = shape_from(use, operand(use, 1));
    tensor.arrangement = arrangement_create(use, true); // any change of its sizes makes it so
    tensor_replace(use, operand(use, 0), &tensor);
    give_first(use);
}

static void fill(const Use *use) {
    memory_forget(use->engine, source(use)->storage->address.term, NULL);
    if (is_member(use, "copy_"))
        streams_wait(use->engine, NULL);
    give_first(use);
}

// Copies. Most return their argument if it is as they would make it.

static void give_copy(const Use *use, Options options, Term is_needless) {
    const Tensor *original = source(use);
    Verdict verdict = state_decide(use->engine, is_needless);
    if (verdict == ALWAYS) {
        give_same_tensor(use, operand(use, 0));
        return;
    }
    if (verdict == MAYBE)
        storage_lose(use, original->storage);
    give_new(use, original->shape, options, original,
             verdict == NEVER ? REGION_ALLOCATION : REGION_UNKNOWN);
}

static void make_contiguous(const Use *use) {
    if (!is_plain(use, true))
        return;
    Arrangement *arrangement = source(use)->arrangement;
    Options options = options_with(use, options_unset(use), 0);
    if (!term_is(options.format, CONTIGUOUS_FORMAT) && !term_is(options.format, NOT_SET)) {
        operate(use);
        return;
    }
    options.format = term_constant(use->terms, CONTIGUOUS_FORMAT);
    options.is_pinned = term_unknown(use->engine, (Range){0, 1}, NULL);
    arrangement->copied = use->call->site.location;
    note_minded(use, arrangement);
    give_copy(use, options, arrangement->is_contiguous);
}

static void convert(const Use *use) {
    if (!is_plain(use, true))
        return;
    Options before = source(use)->options, after = options_with(use, before, 1);
    if (is_member(use, "cpu cuda")) {
        after.device = term_constant(use->terms, is_member(use, "cuda") ? DEVICE_CUDA : DEVICE_CPU);
        after.device_index = term_constant(use->terms, NOT_SET);
    }
    Term is_needless = term_and(use->terms, term_equal(use->terms, before.device, after.device),
                                term_equal(use->terms, before.type, after.type));
    // It may still be asked to copy, or to move to another GPU.
    if (!is_member(use, "cpu toType") && state_decide(use->engine, is_needless) == ALWAYS) {
        operate(use);
        return;
    }
    streams_wait(use->engine, NULL);
    // A copy to the host that does not block is made in pinned memory.
    for (size_t index = 1; index < use->count; index++)
        if (use->operands[index].type->kind == TYPE_BOOL &&
            !term_is(integer_operand(use, index), 0))
            after.is_pinned = term_unknown(use->engine, (Range){0, 1}, NULL);
    give_copy(use, after, is_needless);
}

// Views

static Tensor view_of(const Use *use) {
    Tensor view = *source(use);
    view.is_view = true;
    return view;
}

// One size may be -1, which stands for the rest.
static Extents *reshaped(const Use *use, Extents *original) {
    Extents *shape = is_member(use, "view reshape") ? shape_from(use, operand(use, 1))
                                                    : shape_unknown(use, NULL);
    if (shape == original)
        return shape;
    shape = arena_copy(use->engine->arena, shape, sizeof *shape);
    shape->list = NULL;
    shape->count = shape_count(use, original);
    for (int axis = 0; axis < MAX_TENSOR_RANK; axis++)
        if (term_is(shape->sizes[axis], -1))
            shape->sizes[axis] = NULL;
    return shape;
}

static void reshape(const Use *use) {
    if (!is_plain(use, true))
        return;
    Tensor view = view_of(use);
    bool is_contiguous = state_decide(use->engine, view.arrangement->is_contiguous) == ALWAYS;
    bool changes_type = text_ends_with(operand(use, 1).type->name, "::ScalarType");
    if (changes_type || (!is_contiguous && is_member(use, "reshape reshape_as flatten"))) {
        operate(use);
        return;
    }
    view.shape = reshaped(use, view.shape);
    view.arrangement = arrangement_create(use, is_contiguous);
    give_tensor(use, view);
}

static void alias(const Use *use) {
    if (is_plain(use, true))
        give_tensor(use, *source(use));
}

// Code that has looked at the original's strides may know that they suit the view.
static Arrangement *doubtful(const Use *use, const Arrangement *original, const char *doubt) {
    Arrangement *arrangement = arrangement_create(use, false);
    if (!original->is_examined || state_decide(use->engine, original->is_contiguous) == ALWAYS)
        arrangement->doubt = original->doubt ? NULL : doubt;
    return arrangement;
}

static void rearrange(const Use *use) {
    if (!is_plain(use, true))
        return;
    Tensor view = view_of(use);
    Extents *shape = shape_unknown(use, NULL);
    shape->rank = view.shape->rank;
    shape->count = shape_count(use, view.shape);
    view.shape = shape;
    view.arrangement = doubtful(use, view.arrangement, "its axes have been exchanged");
    give_tensor(use, view);
}

// Where a part begins is not followed. Rows of a contiguous tensor are contiguous.
static void take_part(const Use *use) {
    if (operand(use, 1).type->kind != TYPE_INTEGER) {
        operate(use);
        return;
    }
    if (!is_plain(use, true))
        return;
    Tensor view = view_of(use);
    Term axis = is_member(use, "operator[]") ? use->engine->zero : integer_operand(use, 1);
    bool is_rows =
        term_is(axis, 0) && (!is_member(use, "slice") || term_is(integer_operand(use, 4), 1));
    view.shape = shape_unknown(use, NULL);
    view.arrangement =
        axis->range.low > 0
            ? doubtful(use, view.arrangement, "it is a part of each row")
            : arrangement_create(
                  use,
                  is_rows && state_decide(use->engine, view.arrangement->is_contiguous) == ALWAYS);
    view.offset = term_unknown(use->engine, (Range){0, INT64_MAX}, NULL);
    term_lose_atoms(view.offset);
    give_tensor(use, view);
}

static void test_pinned(const Use *use) {
    source(use)->storage->may_be_pinned = true;
    give_opaque(use);
}

static void duplicate(const Use *use) {
    if (is_plain(use, true))
        give_copy(use, options_with(use, options_unset(use), 0), use->engine->zero);
}

const Model tensor_operation_models[] = {
    IN(TENSORS " " TENSOR_FUNCTIONS),
    {"empty zeros ones full rand randn arange linspace eye randint randperm tensor", make, NULL},
    {"@(empty|zeros|ones|full|rand|randn)_like new_@(empty|zeros|ones|full)", make_alike, NULL},
    {"from_blob", wrap_memory, NULL},
    {"resize_", resize, NULL},
    {"zero_ fill_ copy_", fill, NULL},
    {"contiguous", make_contiguous, NULL},
    {"to toType type_as cpu cuda", convert, NULL},
    {"clone", duplicate, NULL},
    {"view view_as reshape reshape_as flatten squeeze unsqueeze", reshape, NULL},
    {"detach alias", alias, NULL},
    {"t transpose permute", rearrange, NULL},
    {"narrow slice select operator[]", take_part, NULL},
    {"is_pinned", test_pinned, NULL},
    {"is_* has_* requires_grad layout storage_offset record_stream toString", give_opaque, NULL},
    {"*", operate, NULL},
    {0},
};
