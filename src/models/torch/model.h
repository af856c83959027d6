// The model of PyTorch's C++ interface; private to this folder.
//
// A tensor object is a handle: it points to a small region that holds a key, and the key names a
// Tensor, which never changes. Code that is not followed makes the key unknown, and an unknown key
// names a new Tensor of which nothing is known. So whatever may have been resized or replaced is
// forgotten by the engine's ordinary means.
#pragma once

#include "models/cxx/model.h"
#include "models/torch/tensors.h"

#define TENSORS "at::Tensor at::TensorBase torch::stable::Tensor"
#define TENSOR_FUNCTIONS "at torch torch::stable"

enum {
    NOT_SET = -1,
    DEVICE_CPU = 0,
    DEVICE_CUDA = 1,
};

// Each member is NOT_SET or has PyTorch's own numbering. An index that is not set means the current
// device.
typedef struct {
    Term device, device_index, type, is_pinned, format;
} Options;

// Sizes that are not known become symbols when they are first asked for.
typedef struct Extents {
    const char *name; // of the tensor, for those symbols
    Term rank, count;
    Term sizes[2 * MAX_TENSOR_RANK]; // from the first axis on, and then from the last one back
    const Region *list;              // what `sizes()` points to
} Extents;

typedef struct {
    Options options;
    Extents *shape;
    Arrangement *arrangement;
    Storage *storage;
    Term offset; // in elements
    bool is_view;
} Tensor;

// handles.c

bool is_tensor(const IrType *type);
const Tensor *tensor_of(const Use *use, Operand handle);
const char *tensor_name(const Use *use, Operand handle);

// One of which nothing is known but its options, in memory that was there before.
Tensor tensor_unknown(const Use *use, Options options, const char *name);

// Gives a tensor a storage that nothing has written, and which ends with its last handle.
void tensor_allocate(const Use *use, Tensor *tensor, RegionKind kind);

void give_tensor(const Use *use, Tensor tensor);
void give_same_tensor(const Use *use, Operand handle);

// Changes what all copies of a handle stand for; to something unknown, if `tensor` is NULL.
void tensor_replace(const Use *use, Operand handle, const Tensor *tensor);

// Code that is not followed may write to it, and keep it alive.
void storage_lose(const Use *use, const Storage *storage);

// options.c

Options options_unset(const Use *use);
Options options_unknown(const Use *use);
Options options_with(const Use *use, Options options, size_t first_operand);
Options options_completed(const Use *use, Options options); // with the defaults
bool is_surely(const Use *use, Term term, int64_t value);
Term known_value(const Use *use, Term term); // a constant, if the path allows only one value
Space options_space(const Use *use, Options options);

// types.c

Term type_number(const Use *use, const IrType *type); // NULL if no tensor holds such elements
Term type_width(const Use *use, Term number);
const char *type_name(Term number); // "kFloat", or NULL
bool may_be_quantized(const Use *use, Term number);

// shapes.c

Extents *shape_unknown(const Use *use, const char *name);
Extents *shape_of_rank(const Use *use, int64_t rank); // the caller fills in the sizes
Extents *shape_from(const Use *use, Operand list);
int shape_rank(const Use *use, const Extents *shape); // or -1
Term shape_size(const Use *use, Extents *shape, Term axis);
Term shape_count(const Use *use, Extents *shape);
Term dense_stride(const Use *use, Extents *shape, int axis); // the rank must be known
Term tensor_stride(const Use *use, const Tensor *tensor, Term axis);
Arrangement *arrangement_create(const Use *use, bool is_contiguous);

// context.c: the call tests or restores a tensor's contiguity.
void note_minded(const Use *use, const Arrangement *arrangement);

// operations.c: a function of PyTorch's that has no model of its own.
void operate(const Use *use);
