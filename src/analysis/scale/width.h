// The parts of a number that are computed in 32 bits.
#pragma once

#include "engine/view.h"

typedef struct {
    Value value;        // all that is computed in 32 bits
    const IrType *type; // in which it ends up
    const IrNode *node; // its last operation
    bool is_narrowed;   // it was computed in 64 bits, and `node` is the conversion
    bool is_direct;     // no 32-bit variable holds it, so a cast in `node` widens all of it
} NarrowPart;

typedef VECTOR(NarrowPart) NarrowParts;

// The largest parts of a number that hold a 32-bit product or a narrowing. `node` is the number's
// expression, or NULL.
NarrowParts narrow_parts(const Engine *engine, Value number, const IrNode *node);

// Looks behind a number for a thread's 32-bit product that is then divided, as in
// `blockIdx.x * count / gridDim.x`. It overflows long before the quotient would.
bool find_divided_product(Value number, NarrowPart *part);

// Where one of a part's operands was cut from 64 bits to 32, or NULL.
const IrNode *narrowing_behind(const NarrowPart *part);

// Whether a value is the result of a multiplication of integers of that many bytes.
bool is_product_in(Value value, int64_t size);

bool is_narrowing(const IrNode *node); // a conversion from 64 bits to 32
