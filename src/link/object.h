// An object is all of one file's IR as bytes: a head, a table with a row for each type, field,
// variable and function, a table of the names that it shares, its texts, and what codec.h wrote.
// Every part can be read by itself, so a reader takes only what it needs.
#pragma once

#include "link/codec.h"

// Offsets count from the start of the coded parts, where 0 stands for no part.
typedef struct {
    uint32_t row_count, symbol_count, texts_size;
    uint32_t unit, models, inactive, startup;
    bool has_main;
    bool lacks_cuda; // as the unit says
} ObjectHead;

// The unit's basic types have the first numbers, and rows the numbers after them.
enum {
    BASIC_TYPES = 7,
    FIRST_ROW = BASIC_TYPES + 1,
};

typedef struct {
    LinkName link_name;
    uint32_t entity;   // where it is; for a plain pointer, the number of the type that it points to
    uint32_t more;     // where a function's code is, or a record's methods
    bool is_pointer;   // as ir_pointer_to makes it
    bool is_defined;   // a function with a body, or a variable that is not extern
    bool is_on_device; // a variable in the device's memory
} ObjectRow;

typedef enum {
    SYMBOL_IMPORT, // a function or a variable that it only declares, or defines weakly
    SYMBOL_DEFINITION,
    SYMBOL_INLINE,  // a definition that other files may have too
    SYMBOL_MENTION, // a function that is found under a key; see analysis/members/mentions.h
} SymbolKind;

typedef struct {
    LinkName name;
    uint32_t number;
    SymbolKind kind;
    uint32_t declared_in; // where the texts have the path of its file, or 0
} ObjectSymbol;

// A view of an object's bytes.
typedef struct {
    const ObjectHead *head;
    const ObjectRow *rows;
    VECTOR(const ObjectSymbol) symbols;
    const char *texts, *parts;
} Object;

// Lowers all that the unit's functions lead to. Paths are resolved from `folder`.
Bytes object_write(IrUnit *unit, const char *folder);

Object object_view(Bytes bytes); // which must be aligned for any integer
IrType *object_basic_type(const IrUnit *unit, uint32_t number); // from 1
LinkName object_mention_name(const char *key);
