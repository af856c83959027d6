// CUDA's small records: dim3, the vector types and their make_ functions, and number classes such
// as __half, whose operators must count as reads and writes of their operands.
#include "base/text.h"
#include "models/cxx/objects.h"

// Sets a record's members from the operands from `first` on, or from those of one other record.
// Only dim3 may be given too few, and its default is 1.
static void set_fields(const Use *use, Operand object, size_t first) {
    Operand other = operand(use, first);
    for (size_t index = 0; index < object.type->fields.count; index++) {
        const IrField *field = object.type->fields.items[index];
        Value value =
            other.type->kind == TYPE_RECORD ? slot_read(use, other, field->offset, field->type)
            : first + index < use->count ? operand_as(use, operand(use, first + index), field->type)
                                         : value_of(use->engine->one);
        slot_write(use, object, field->offset, field->type, value);
    }
}

static void set_extent(const Use *use) {
    set_fields(use, operand(use, 0), 1);
    give_first(use);
}

static void convert_extent(const Use *use) {
    set_fields(use, result_object(use), 0);
}

// A number class's bits as one integer, or NULL if it is too large for one.
static const IrType *bits_type(const Use *use, const IrType *type) {
    if (ir_is_scalar(type))
        return type;
    if (type->size == 0 || type->size > 8)
        return NULL;
    Map *types = unit_attachment(use->engine, value_models, sizeof(Map));
    IrUnit *unit = use->engine->unit;
    IrType *bits = map_get_pointer(types, type);
    if (!bits) {
        bits = ir_type(unit, TYPE_INTEGER, type->spelling, type->size);
        map_put_pointer(unit->arena, types, type, bits);
    }
    return bits;
}

static Term read_bits(const Use *use, Operand number) {
    const IrType *type = bits_type(use, number.type);
    if (type)
        return number.value.term ? number.value.term : slot_read(use, number, 0, type).term;
    return operand_value(use, number).term;
}

// Reads the operands, and makes the result, or the first operand if the function changes it, a
// function of them.
static void compute(const Use *use) {
    IrType *returned = return_type(use);
    Operand first = operand(use, 0);
    bool overwrites = is_member(use, "constructor operator=");
    bool changes = overwrites || (first.address.term && !first.is_const && !first.is_movable);
    if (use->count > MAX_PURE_OPERANDS || (overwrites && use->count == 1)) {
        let_go(use);
        return;
    }
    Term operands[MAX_PURE_OPERANDS];
    for (size_t index = overwrites; index < use->count; index++)
        operands[index - overwrites] = read_bits(use, operand(use, index));
    Operand target = changes ? first : result_object(use);
    const IrType *type = bits_type(use, target.type);
    if (type) {
        Value value = value_of(term_pure(use->engine, use->call->function->name, type_range(type),
                                         operands, use->count - overwrites));
        if (changes)
            slot_write(use, target, 0, type, value);
        else
            give(use, value, type);
    } else if (target.address.term) {
        touch(use, target.address, target.node, size_of(use, target.type), ACCESS_WRITE,
              running_side(use));
    }
    if (changes && returned->kind == TYPE_POINTER)
        give_first(use);
    else if (changes)
        give_opaque(use);
}

static void make(const Use *use) {
    Operand object = result_object(use);
    bool is_plain = object.address.term && object.type->fields.count == use->count;
    for (size_t index = 0; is_plain && index < use->count; index++)
        is_plain = ir_is_scalar(object.type->fields.items[index]->type);
    if (is_plain)
        set_fields(use, object, 0);
    else
        give_opaque(use);
}

const Model value_models[] = {
    IN("::"),
    {"make_char* make_uchar* make_short* make_ushort* make_int* make_uint* make_long* make_ulong* "
     "make_float* make_double* make_cudaExtent make_cudaPos make_cudaPitchedPtr make_cuComplex "
     "make_cuFloatComplex make_cuDoubleComplex",
     make, NULL},
    {"__half2* __float2half* __float22half* __floats2* __float2bfloat* __bfloat162* __hadd* "
     "__hsub* "
     "__hmul* __hdiv __hfma* __hneg* __hmax* __hmin* __low2* __high2* __halves2* make_half2",
     compute, NULL},
    IN("dim3"),
    {"constructor operator=", set_extent, NULL},
    {"conversion", convert_extent, NULL},
    IN("__half __half2 __nv_bfloat16 __nv_bfloat162 __nv_fp8* std::complex thrust::complex "
       "c10::Half c10::BFloat16 c10::Float8_* c10::complex"),
    {"constructor conversion operator* real imag", compute, NULL},
    {0},
};
