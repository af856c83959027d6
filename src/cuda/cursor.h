// Small questions about libclang's cursors and types, with answers that are easier to use.
#pragma once

#include "base/vector.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

typedef VECTOR(CXCursor) Cursors;

typedef struct {
    const char *name;
    int64_t value;
} NamedConstant;

// The top level of a parse: all of the user's definitions, and the libraries' that were not
// precompiled.
typedef struct {
    CXTranslationUnit parsed;
    Cursors cursors;
    Cursors with_kernels;            // those that may hold a kernel or a lambda
    VECTOR(NamedConstant) constants; // members of instantiated classes that `cursors` lacks
    bool is_hollow;                  // the kernels of the job's file may have been emptied
} Declarations;

// As clang_visitChildren, but the visitor cannot stop the walk.
void cursor_visit_each(const Cursors *cursors, CXCursorVisitor visitor, CXClientData data);

// Addresses that identify a declaration, a statement or a type within one parse.
const void *cursor_identity(CXCursor cursor);
const void *cursor_type_identity(CXType type);

bool cursor_exists(CXCursor cursor);
bool cursor_same(CXCursor left, CXCursor right);
bool cursor_is_function(CXCursor cursor);
bool cursor_is_record(CXCursor cursor);
bool cursor_is_variable(CXCursor cursor);    // parameters and variable templates too
bool cursor_is_in_template(CXCursor cursor); // or is one; false of instantiations
bool cursor_is_marked(CXCursor declaration, const char *annotation); // by the prelude
bool cursor_is_automatic(CXCursor cursor);

// Copies the string and releases it.
const char *cursor_keep(Arena *arena, CXString string);
const char *cursor_name(Arena *arena, CXCursor cursor);
bool cursor_is_named(CXCursor cursor, const char *name);

Cursors cursor_children(Arena *arena, CXCursor cursor);
Cursors cursor_operands(Arena *arena, CXCursor cursor); // the children that are expressions
Cursors cursor_attributes(Arena *arena, CXCursor declaration);
CXCursor cursor_last_child(CXCursor cursor); // or a null cursor

// Everything of one kind below a cursor, in source order.
Cursors cursor_descendants(Arena *arena, CXCursor cursor, enum CXCursorKind kind);

// Skips parentheses, implicit conversions and clang's bookkeeping nodes.
CXCursor cursor_strip(CXCursor expression);

// The declaration that an expression merely names, or a null cursor.
CXCursor cursor_named_declaration(CXCursor expression);

// The definition if this parse has one, or else the declaration itself.
CXCursor cursor_definition(CXCursor declaration);

// The text after `prefix` in one of the prelude's annotations, or NULL.
const char *cursor_annotation(Arena *arena, const Cursors *attributes, const char *prefix);
bool cursor_has_kind(const Cursors *cursors, enum CXCursorKind kind);

// Types are canonical and unqualified.
CXType cursor_plain_type(CXType type);
CXType cursor_bare_type(CXCursor cursor);
bool cursor_type_is_reference(CXType type);

// Whether the type that libclang gives is an array or a function, and the real one a pointer.
bool cursor_is_decayed(CXCursor cursor);

bool cursor_integer(CXCursor expression, int64_t *value);           // false unless it is a constant
bool cursor_integer_constant(CXCursor declaration, int64_t *value); // of a variable or enumerator
bool cursor_real(CXCursor expression, double *value);

// This sees into implicit instantiations, which have no children.
Cursors cursor_fields(Arena *arena, CXType record);
