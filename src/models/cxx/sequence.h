// The storage of a container that owns contiguous elements: std::vector, std::string and Thrust's
// vectors. The object holds a pointer, a count and a capacity, and the elements are a region.
#pragma once

#include "models/cxx/cursor.h"

typedef struct {
    Operand object;
    Span elements;
    Term capacity;
    Space space;
    IrType *allocator; // the user's, or NULL
    const char *name;  // "std::vector"
    bool is_string;    // it has one more element than it counts
} Sequence;

#define SEQUENCES                                                                                  \
    "std::vector std::basic_string thrust::detail::vector_base thrust::host_vector "               \
    "thrust::device_vector amrex::Vector amrex::PODVector"

// Whether a type is one of those, and stores its elements as an array.
bool is_sequence(const IrType *type);

// The variable or member that an object is, or NULL.
const char *source_name(const Use *use, Operand object);

// The presumption of a region in an arena that is on the device unless the program is told
// otherwise.
#define MAY_BE_MANAGED "it is in device memory, unless a setting at run time makes that managed"

Space allocator_space(const Use *use, const IrType *allocator);

Sequence sequence_create(const Use *use, Operand object); // empty, over whatever was there

// An object that the engine knows nothing of gets storage in the right space, of an opaque size.
Sequence sequence_open(const Use *use, Operand object);

// Makes room for `count` elements, keeping those that there are, and leaves the count as it is.
void sequence_reserve(const Use *use, Sequence *sequence, Value count, bool is_exact);

// In a loop that is not unrolled, lets the storage grow where it is, so that what the loop stores
// there is still known after it. False if that does not apply.
bool sequence_stretch(const Use *use, const Sequence *sequence);

// Nothing is allocated yet, so the container's pointer is null.
bool sequence_is_unallocated(const Sequence *sequence);

void sequence_set_count(const Use *use, Sequence *sequence, Value count);

// Destroys the elements from `first` on.
void sequence_truncate(const Use *use, Sequence *sequence, Term first);

// Destroys the elements and releases their storage.
void sequence_release(const Use *use, Sequence *sequence);

// Unseen code changed the container: the storage may have moved, and holds anything.
void sequence_lose(const Use *use, Sequence *sequence);
