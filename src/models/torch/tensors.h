// What the model of PyTorch knows, for rules.
#pragma once

#include "engine/view.h"

// How a tensor's elements are arranged. Tensors that are arranged alike share one.
typedef struct Arrangement {
    Term is_contiguous;
    const char *doubt; // why it may well not be, as a clause; NULL if nothing suggests that
    bool is_given;     // it is that of an entry point's parameter
    bool is_examined;  // the code has asked for its strides, or whether it is contiguous
    Location copied;   // where the code makes a contiguous copy, or none
    Term strides[2 * MAX_TENSOR_RANK];
} Arrangement;

// The memory behind a tensor and its views.
typedef struct Storage {
    const Region *region; // NULL if the user owns the memory
    Term device, device_index;
    bool may_be_pinned; // the code pins it, or asks whether it is
    bool
        may_be_original; // `contiguous` or `to` made it, and may have returned its argument instead
    // The latest raw pointer into it
    const Arrangement *arrangement;
    const char *tensor_name;
    Location pointer;

    // The model's own
    Value address;
    const Region *owners; // holds the number of handles; NULL if unseen code has some
    struct Extents *shape;
    Term count, width; // of its elements
    Space space;       // as it was known when pointers were taken
    bool has_pointer;
} Storage;

// The storage that a region is, or NULL. The region may be NULL.
const Storage *tensor_storage(const Engine *engine, const Region *region);
bool region_is_tensor(const Region *region);

// A call asks for a tensor's elements as a type that they do not have, and so throws.
typedef struct {
    const IrNode *call;
    const char *tensor_name;
    const IrType *wanted;
    const char *actual; // "kLong"; NULL if it is only known to be another
    bool is_fixed;      // the tensor has that type on every path
    Location made;      // where, or none
} TypeMismatch;

// That of a call which has just returned, or NULL.
const TypeMismatch *tensor_type_mismatch(const Engine *engine, const Call *call);

// What holds on some way to the current point.
typedef enum {
    CHOSEN_DEVICE, // a guard is alive, or the device has been set or compared
    CHOSEN_STREAM, // the code has set PyTorch's current stream
    CHOICE_COUNT,
} TorchChoice;

bool torch_has_chosen(const Engine *engine, TorchChoice choice);

// The functions that the file hands to pybind11 or to PyTorch's dispatcher, for Python to call.
IrFunctions bound_functions(IrUnit *unit);
bool is_bound_function(const Engine *engine, const IrFunction *function);

typedef enum {
    CARE_NONE,
    CARE_DEVICE,     // it guards or sets the device
    CARE_CONTIGUITY, // it tests or restores that
    CARE_COUNT,
} TorchCare;

TorchCare torch_care_of(const IrFunction *library_function);

// Where the entry point has first tested or restored the contiguity of one of its parameters, or
// none.
Location torch_parameter_minded(const Engine *engine);
