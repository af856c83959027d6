// Devices, element types and the TensorOptions that hold both. Each is a few bytes that the program
// copies freely, so the model keeps one term in each byte.
#include "models/torch/model.h"

#include "base/text.h"
#include "models/cxx/cursor.h"

#define OPTIONS "c10::TensorOptions at::DeprecatedTypeProperties"
#define DEVICE "c10::Device"
#define TYPE "caffe2::TypeMeta"

// A device is the first two bytes of the options, and a TypeMeta has its number in its first.
enum {
    DEVICE_SLOT,
    INDEX_SLOT,
    TYPE_SLOT,
    PINNED_SLOT,
    FORMAT_SLOT,
};

static const Range floating_types = {5, 15}; // from kHalf to kBFloat16

static Term byte_at(const Use *use, Operand object, int64_t slot) {
    return memory_read(use->engine, term_offset(use->terms, object.address.term, slot),
                       use->engine->unit->char_type)
        .term;
}

static void set_byte(const Use *use, Operand object, int64_t slot, Term value) {
    memory_write(use->engine, term_offset(use->terms, object.address.term, slot),
                 use->engine->unit->char_type, value_of(value));
}

Term known_value(const Use *use, Term term) {
    Range range = state_range(use->engine, term);
    return range.low == range.high ? term_constant(use->terms, range.low) : term;
}

static Term equals(const Use *use, Term term, int64_t value) {
    return term_equal(use->terms, term, term_constant(use->terms, value));
}

bool is_surely(const Use *use, Term term, int64_t value) {
    return state_decide(use->engine, equals(use, term, value)) == ALWAYS;
}

static Term unknown_byte(const Use *use, const char *name) {
    return term_unknown(use->engine, (Range){0, INT8_MAX}, name);
}

Options options_unset(const Use *use) {
    Term unset = term_constant(use->terms, NOT_SET);
    return (Options){unset, unset, unset, unset, unset};
}

// A tensor's options do not say that it is pinned, nor what format it has.
Options options_unknown(const Use *use) {
    Options options = options_unset(use);
    options.device = unknown_byte(use, "device");
    options.device_index = unknown_byte(use, "device index");
    options.type = unknown_byte(use, "dtype");
    return options;
}

static Term or_else(const Use *use, Term term, Term otherwise) {
    return term_choice(use->terms, equals(use, term, NOT_SET), otherwise, term);
}

// The program may have changed the default type, but only to another floating one.
Options options_completed(const Use *use, Options options) {
    static const char key;
    Term *default_type = engine_attachment(use->engine, &key, sizeof(Term));
    if (!*default_type)
        *default_type = term_unknown(use->engine, floating_types, "the default dtype");
    options.device = or_else(use, options.device, term_constant(use->terms, DEVICE_CPU));
    options.type = or_else(use, options.type, *default_type);
    return options;
}

Space options_space(const Use *use, Options options) {
    if (is_surely(use, options.device, DEVICE_CUDA))
        return SPACE_DEVICE;
    if (!is_surely(use, options.device, DEVICE_CPU))
        return SPACE_UNKNOWN;
    return is_surely(use, options.is_pinned, 1) ? SPACE_PINNED
           : options.is_pinned->range.high < 1  ? SPACE_HEAP
                                                : SPACE_UNKNOWN;
}

static Options merged(const Use *use, Options under, Options over) {
    Term keeps_device = equals(use, over.device, NOT_SET);
    return (Options){or_else(use, over.device, under.device),
                     term_choice(use->terms, keeps_device, under.device_index, over.device_index),
                     or_else(use, over.type, under.type),
                     or_else(use, over.is_pinned, under.is_pinned),
                     or_else(use, over.format, under.format)};
}

// A device that is named by a text, such as "cuda:0", or in a way that is not modelled.
static void name_device(const Use *use, Operand argument, Options *options) {
    const char *text = known_text(use, argument);
    bool is_known = text && name_matches(text, "cpu cuda cuda:*");
    options->device =
        is_known ? term_constant(use->terms, text_equal(text, "cpu") ? DEVICE_CPU : DEVICE_CUDA)
                 : unknown_byte(use, "device");
    if (!is_known)
        options->device_index = unknown_byte(use, "device index");
}

static Options stated_by(const Use *use, Operand argument);

static Options stated_by_optional(const Use *use, Operand optional) {
    IrType *type = template_type(optional.type, 0);
    Options unset = options_unset(use);
    Term address = term_offset(use->terms, optional.address.term, type->size);
    Term is_engaged = memory_read(use->engine, address, use->engine->unit->bool_type).term;
    if (term_is(is_engaged, 0))
        return unset;
    Operand held = operand_at(optional.address.term, type);
    Options options = type->kind == TYPE_BOOL ? unset : stated_by(use, held);
    if (type->kind == TYPE_BOOL)
        options.is_pinned = operand_value(use, held).term;
    Term *members[] = {&options.device, &options.device_index, &options.type, &options.is_pinned,
                       &options.format};
    for (size_t index = 0; index < COUNT_OF(members); index++)
        *members[index] = term_choice(use->terms, term_truth(use->terms, is_engaged),
                                      *members[index], unset.type);
    return options;
}

// What one argument of any type says. A number or a list of sizes says nothing.
static Options stated_by(const Use *use, Operand argument) {
    const IrType *type = argument.type;
    Options options = options_unset(use);
    if (is_named(type, OPTIONS))
        return (Options){byte_at(use, argument, DEVICE_SLOT), byte_at(use, argument, INDEX_SLOT),
                         byte_at(use, argument, TYPE_SLOT), byte_at(use, argument, PINNED_SLOT),
                         byte_at(use, argument, FORMAT_SLOT)};
    if (is_named(type, "std::optional"))
        return stated_by_optional(use, argument);
    if (is_tensor(type))
        return tensor_of(use, argument)->options;
    if (is_named(type, DEVICE)) {
        options.device = byte_at(use, argument, DEVICE_SLOT);
        options.device_index = byte_at(use, argument, INDEX_SLOT);
    } else if (is_named(type, TYPE)) {
        options.type = byte_at(use, argument, 0);
    } else if (text_ends_with(type->name, "::ScalarType")) {
        options.type = operand_value(use, argument).term;
    } else if (text_ends_with(type->name, "::DeviceType")) {
        options.device = operand_value(use, argument).term;
    } else if (text_ends_with(type->name, "::MemoryFormat")) {
        options.format = operand_value(use, argument).term;
    } else if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ||
               text_ends_with(type->name, "::Backend") ||
               is_named(type, "std::basic_string *::Device")) {
        name_device(use, argument, &options);
    }
    return options;
}

// An integer after a kind of device is its index.
Options options_with(const Use *use, Options options, size_t first_operand) {
    for (size_t index = first_operand; index < use->count; index++) {
        const IrType *type = use->operands[index].type;
        if (type->kind == TYPE_INTEGER && !*type->name && index > first_operand &&
            text_ends_with(use->operands[index - 1].type->name, "::DeviceType"))
            options.device_index = integer_operand(use, index);
        else
            options = merged(use, options, stated_by(use, use->operands[index]));
    }
    return options;
}

// Writes as much of the options as an object of its type holds.
static void store(const Use *use, Operand object, Options options) {
    if (is_named(object.type, "std::optional")) {
        object.type = template_type(object.type, 0);
        set_byte(use, object, object.type->size, use->engine->one);
    }
    if (is_named(object.type, TYPE)) {
        set_byte(use, object, 0, options.type);
    } else if (is_named(object.type, OPTIONS " " DEVICE)) {
        Term bytes[] = {options.device, options.device_index, options.type, options.is_pinned,
                        options.format};
        for (int slot = 0; slot <= (is_named(object.type, DEVICE) ? INDEX_SLOT : FORMAT_SLOT);
             slot++)
            set_byte(use, object, slot, bytes[slot]);
    } else {
        memory_forget(use->engine, object.address.term, size_of(use, object.type));
    }
}

// As whatever the function returns: options, a device, a type, or a reference to one.
static void give_options(const Use *use, Options options) {
    IrType *type = return_type(use);
    if (type->kind == TYPE_RECORD) {
        store(use, result_object(use), options);
    } else if (type->kind == TYPE_POINTER) {
        Operand object = temporary(use, type->element);
        store(use, object, options);
        give_term(use, object.address.term);
    } else {
        give_term(use, text_ends_with(type->name, "::DeviceType") ? options.device : options.type);
    }
}

static void construct_options(const Use *use) {
    store(use, operand(use, 0), options_with(use, options_unset(use), 1));
    give_first(use);
}

// `options.dtype(kFloat)` sets the type, and `options.dtype()` asks for it.
static void set_or_get(const Use *use) {
    Options options = options_with(use, options_unset(use), 0);
    const IrTemplateArguments *arguments = &use->call->function->template_arguments;
    if (is_member(use, "dtype Make") && arguments->count && arguments->items[0].type) {
        options.type = type_number(use, arguments->items[0].type);
        options.type = options.type ? options.type : unknown_byte(use, "dtype");
    }
    give_options(use,
                 is_named(return_type(use), OPTIONS) ? options : options_completed(use, options));
}

static Options first_options(const Use *use) {
    return options_completed(use, stated_by(use, operand(use, 0)));
}

static void set_pinned(const Use *use) {
    if (use->count > 1)
        set_or_get(use);
    else
        give_opaque(use);
}

// Sets or gets an option that the model leaves out.
static void keep_options(const Use *use) {
    if (is_named(return_type(use), OPTIONS))
        give_options(use,
                     use->call->self.term ? stated_by(use, operand(use, 0)) : options_unset(use));
    else
        give_opaque(use);
}

static void test_device(const Use *use) {
    give_term(use, equals(use, first_options(use).device,
                          is_member(use, "is_cuda") ? DEVICE_CUDA : DEVICE_CPU));
}

// The index of the current device is not known.
static void give_device_index(const Use *use) {
    Term index = first_options(use).device_index;
    if (index->range.low < 0)
        give_opaque(use);
    else
        give_term(use, index);
}

static void give_width(const Use *use) {
    give_term(use, type_width(use, first_options(use).type));
}

static bool holds_type(const IrType *type) {
    return is_named(type, TYPE) || text_ends_with(type->name, "::ScalarType");
}

static void compare(const Use *use) {
    Options left = stated_by(use, operand(use, 0)), right = stated_by(use, operand(use, 1));
    Term equal;
    if (holds_type(operand(use, 0).type) && holds_type(operand(use, 1).type)) {
        equal = term_equal(use->terms, left.type, right.type);
    } else if (is_named(operand(use, 0).type, DEVICE)) {
        Term indices[] = {left.device_index, right.device_index};
        Term same_index = indices[0] == indices[1] && indices[0]->range.low >= 0
                              ? use->engine->one
                              : term_pure(use->engine, "same device", (Range){0, 1}, indices, 2);
        equal = term_and(use->terms, term_equal(use->terms, left.device, right.device),
                         term_truth(use->terms, same_index));
    } else {
        give_opaque(use);
        return;
    }
    give_term(use, is_member(use, "operator==") ? equal : term_not(use->terms, equal));
}

static void give_true(const Use *use) {
    give_number(use, 1);
}

const Model tensor_option_models[] = {
    IN("c10::TensorOptions " DEVICE " " TYPE),
    {"constructor operator=", construct_options, NULL},
    {"operator== operator!=", compare, NULL},
    {"pinned_memory", set_pinned, NULL},
    IN("c10::TensorOptions"),
    {"layout requires_grad", keep_options, NULL},
    IN(TENSORS " " OPTIONS " " DEVICE " " TYPE),
    {"options device dtype type scalar_type scalarType toScalarType fromScalarType Make "
     "memory_format merge_in conversion",
     set_or_get, NULL},
    {"is_cuda is_cpu", test_device, NULL},
    {"get_device get_device_index", give_device_index, NULL},
    {"element_size itemsize", give_width, NULL},
    IN(DEVICE),
    {"index", give_device_index, NULL},
    IN("c10 at detail"),
    {"dtype device device_of memory_format scalar_type typeMetaToScalarType scalarTypeToTypeMeta",
     set_or_get, NULL},
    {"layout requires_grad", keep_options, NULL},
    {"elementSize", give_width, NULL},
    {"should_include_kernel_dtype", give_true, NULL},
    {0},
};
