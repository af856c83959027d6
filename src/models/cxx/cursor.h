// Iterators as pointers, and the ranges that they and containers stand for. An iterator class that
// wraps a pointer or a counter keeps it in its first bytes.
#pragma once

#include "models/cxx/model.h"

typedef enum {
    CURSOR_OTHER, // not an iterator, or one that is not followed
    CURSOR_MEMORY,
    CURSOR_COUNTING,
    // Thrust's adaptors
    CURSOR_ZIP,         // of any number of iterators; a constant or a discarding iterator has none
    CURSOR_TRANSFORM,   // an iterator and a function
    CURSOR_PERMUTATION, // the elements and the indices
} CursorKind;

// Classes that add nothing to the iterator which is their first template argument.
#define WRAPPERS                                                                                   \
    "__gnu_cxx::__normal_iterator thrust::detail::normal_iterator thrust::iterator_facade "        \
    "thrust::iterator_adaptor"
#define POINTERS "thrust::device_ptr thrust::pointer"

typedef struct Cursor {
    CursorKind kind;
    IrType *element; // of memory, or the counter
    Side side;       // that its type tells Thrust; SIDE_EITHER if it tells none
    Value position;
    const IrNode *node;
    // Of an adaptor
    const struct Cursor *parts;
    size_t count;
    Operand function;
} Cursor;

typedef struct {
    Cursor first;
    Value count; // elements; no term if unknown
} Span;

IrType *iterator_type(IrType *type); // without its wrappers
Cursor cursor_type(IrType *type);    // with no position
Cursor cursor_of(const Use *use, Operand iterator);
void cursor_store(const Use *use, Operand iterator, Cursor cursor);
Cursor cursor_advance(const Use *use, Cursor cursor, Term count);
Operand cursor_element(const Use *use, Cursor cursor, Term index); // void if it is not followed
void give_cursor(const Use *use, Cursor cursor);

bool is_adaptor(Cursor cursor);
Operand adaptor_part(const Use *use, Operand adaptor, size_t wanted);
bool cursor_calls_user(Cursor cursor); // cursor_element runs a function of the user's

Span span_between(const Use *use, Operand first, Operand last);
Term span_bytes(const Use *use, Span span); // or NULL
void touch_span(const Use *use, Span span, AccessKind kind, Side side);

// The elements of an array, a container or a view; of kind CURSOR_OTHER for anything else.
Span span_of(const Use *use, Operand container);

// The length of a terminated string. It is the same term for as long as the text is not changed.
Term text_length(const Use *use, Cursor text);

// Of a string, or of a pointer to a terminated text; NULL unless every character is known.
const char *known_text(const Use *use, Operand text);

// Gives the result, if the call compares two texts that are both known.
bool compare_known_texts(const Use *use);

// Copies elements that have no destructor, each span being touched on the side given with it.
void copy_span(const Use *use, Cursor target, Span source);

// Thrust blocks the host until a stream is idle. NULL is every stream.
void wait_for_device(const Use *use, Term stream);
