// The types of a tensor's elements, as c10::ScalarType numbers them. Saved models hold these
// numbers, so they are the same in every version.
#include "models/torch/model.h"

#include "base/text.h"

typedef struct {
    const char *name;
    int64_t width;
    IrTypeKind kind;
    bool is_signed;
    const char *record;
} ElementType;

static const ElementType types[] = {
    [0] = {"kByte", 1, TYPE_INTEGER, false, NULL},
    [1] = {"kChar", 1, TYPE_INTEGER, true, NULL},
    [2] = {"kShort", 2, TYPE_INTEGER, true, NULL},
    [3] = {"kInt", 4, TYPE_INTEGER, true, NULL},
    [4] = {"kLong", 8, TYPE_INTEGER, true, NULL},
    [5] = {"kHalf", 2, TYPE_RECORD, false, "*::Half"},
    [6] = {"kFloat", 4, TYPE_FLOAT, false, NULL},
    [7] = {"kDouble", 8, TYPE_FLOAT, false, NULL},
    [8] = {"kComplexHalf", 4, TYPE_RECORD, false, "*::complex"},
    [9] = {"kComplexFloat", 8, TYPE_RECORD, false, "*::complex"},
    [10] = {"kComplexDouble", 16, TYPE_RECORD, false, "*::complex"},
    [11] = {"kBool", 1, TYPE_BOOL, false, NULL},
    [15] = {"kBFloat16", 2, TYPE_RECORD, false, "*::BFloat16"},
    [23] = {"kFloat8_e5m2", 1, TYPE_RECORD, false, "*::Float8_e5m2"},
    [24] = {"kFloat8_e4m3fn", 1, TYPE_RECORD, false, "*::Float8_e4m3fn"},
    [27] = {"kUInt16", 2, TYPE_INTEGER, false, NULL},
    [28] = {"kUInt32", 4, TYPE_INTEGER, false, NULL},
    [29] = {"kUInt64", 8, TYPE_INTEGER, false, NULL},
};

Term type_number(const Use *use, const IrType *type) {
    for (size_t number = 0; number < COUNT_OF(types); number++) {
        const ElementType *row = &types[number];
        if (row->name && row->kind == type->kind && row->width == type->size &&
            (row->kind != TYPE_INTEGER || row->is_signed == type->is_signed) &&
            (!row->record || is_named(type, row->record)))
            return term_constant(use->terms, (int64_t)number);
    }
    return NULL;
}

const char *type_name(Term number) {
    return term_is_constant(number) && (uint64_t)number->value < COUNT_OF(types)
               ? types[number->value].name
               : NULL;
}

Term type_width(const Use *use, Term number) {
    Term known = known_value(use, number);
    return type_name(known) ? term_constant(use->terms, types[known->value].width)
                            : term_pure(use->engine, "element_size", (Range){1, 16}, &number, 1);
}

bool may_be_quantized(const Use *use, Term number) {
    Term known = known_value(use, number);
    return term_is_constant(known) && !type_name(known);
}
