// What the lowering knows about a whole unit: its types, functions and static variables. Each is
// made once, when something first names it. body.h has what goes on inside one function.
#pragma once

#include "cuda/lower/compatibility.h"
#include "ir/wording.h"

// A struct whose methods are models.
typedef struct {
    const char *scopes; // patterns of the classes or namespaces that it models
    CXCursor record;
} ModelRecord;

// The line that span_of_text last counted to.
typedef struct {
    const IrSource *source;
    const char *start;
    uint32_t line;
} LineCount;

typedef struct {
    IrUnit *unit;
    Arena *arena;
    CXTranslationUnit host, device;
    bool is_hollow;                  // as the host's Declarations say
    Map sources;                     // by CXFile
    Map spans;                       // a Location *, by CXSourceRange
    Map closed_arms;                 // the same: a set of arms that only their `if` leads into
    Map types, functions, variables; // by identity in either parse
    Map constants;                   // the same: a const variable's initialiser, as a CXCursor *
    Map measuring;                   // the same: whether a declaration depends on a sizeof
    Map removals;            // the same: what the prelude says of a removed declaration, or ""
    Map symbols;             // what both parses share, by mangled name
    Map namesakes;           // how many of the host's static variables have each name
    Map named_constants;     // an int64_t *, by unqualified name
    Map device_functions;    // those not yet asked for: a Cursors *, by plain name
    Map device_definitions;  // a CXCursor *, by mangled name
    Map instantiations;      // a function template's: a Cursors *
    Map member_templates;    // a record's instantiated constructors and call operators: a Cursors *
    Cursors unnamed_callees; // the user's free functions that new, delete or a loop may call
    Locations debug_checks;  // by file, in order
    LineCount line_count;
    Directives *directives; // NULL until written.c needs them
    VECTOR(ModelRecord) models;
    Map outermost_names; // of all that has been given a qualified name
    Map class_names;     // the last part of the name of each library class that has been met
} Lowering;

// span.c: where things are written

// The user's source that holds a place, or NULL for library code.
const IrSource *span_source(Lowering *lowering, CXCursor cursor);
Location span_of_cursor(Lowering *lowering, CXCursor cursor); // all of it; none in library code
Location span_of_name(Lowering *lowering, CXCursor cursor);   // a declaration's name

Location span_of_text(Lowering *lowering, const IrSource *source, const char *text, size_t length);

// Where a place in the cursor's parse is in the user's text, or NULL.
const char *span_position(Lowering *lowering, CXCursor cursor, CXSourceLocation place);

// The text from a cursor's first token on, where that token is spelled: perhaps in the body of a
// macro. NULL in library code.
const char *span_spelling(Lowering *lowering, CXCursor cursor);

// The last character of a cursor's span, or 0.
char span_last_character(Lowering *lowering, CXCursor cursor);

// type.c

IrType *type_of(Lowering *lowering, CXType type);
IrType *type_of_cursor(Lowering *lowering, CXCursor cursor);
IrType *type_array_of(Lowering *lowering, IrType *element, int64_t count);
IrType *type_innermost(IrType *type); // without its array dimensions
bool type_is_aggregate(const IrType *type);

// Without template arguments or inline namespaces.
const char *type_qualified_name(Lowering *lowering, CXCursor declaration);
IrTemplateArguments type_function_arguments(Lowering *lowering, CXCursor function);

// generic.c

// Adds to the generic lambdas that a library's function takes the call operators that it uses.
void generic_find_operators(Lowering *lowering, const IrFunction *function, CXCursor declaration);

// implied.c

// Gives a library's class a last template argument for what its configuration decides.
void implied_add_argument(Lowering *lowering, IrType *type, CXType source);

// record.c

// A base class or a data member.
typedef struct {
    IrField *field;
    CXCursor cursor;
    CXCursor captured; // in a closure: the variable, or a null cursor
    bool is_bit_field, is_anonymous;
} RecordMember;

typedef VECTOR(RecordMember) RecordMembers;

typedef enum {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_COUNT,
} SpecialMember;

// The `source` of a record's IrType.
typedef struct {
    CXType type;
    RecordMembers members;
    Cursors methods;
    Cursors stand_ins; // see compatibility.h; they tell of a method, but cannot be called
    bool members_begun, members_known, methods_known, specials_known, captures_known;
    CXCursor written[SPECIAL_COUNT]; // the special members that have code of their own
    bool does_work[SPECIAL_COUNT];   // more than copying bytes, or than nothing
    bool work_known[SPECIAL_COUNT];
    bool has_constructors;
    IrFunction *destructor;
} Record;

void record_describe(Lowering *lowering, IrType *type, CXType source);
const RecordMembers *record_members(Lowering *lowering, IrType *type);
const Cursors *record_methods(Lowering *lowering, IrType *type);
IrFunction *record_special_function(Lowering *lowering, IrType *type, CXCursor method);
const RecordMember *record_member(Lowering *lowering, IrType *type, CXCursor field); // or NULL

// The methods with that name, in the record or else in its nearest base that has any.
Cursors record_lookup(Lowering *lowering, IrType *type, const char *name);

typedef VECTOR(IrField *) FieldPath;

// The bases, and if wanted the anonymous members, that lead from one record to another.
bool record_path(Lowering *lowering, IrType *from, const IrType *to, FieldPath *path);

// Which special member a method is, or SPECIAL_COUNT.
SpecialMember record_special_kind(CXCursor method);

// These three take any type, and look through arrays.
bool record_does_work(Lowering *lowering, IrType *type, SpecialMember special);
bool record_has_constructors(Lowering *lowering, IrType *type);
IrFunction *record_destructor(Lowering *lowering, IrType *type); // NULL if it would do nothing

// The special member if it has code of its own, or else a null cursor.
CXCursor record_written(Lowering *lowering, IrType *type, SpecialMember special);

CXCursor record_default_initializer(Lowering *lowering, const RecordMember *member); // or null
void record_list_methods(IrUnit *unit, IrType *type);

// function.c

IrFunction *function_of(Lowering *lowering, CXCursor declaration);
CXCursor function_cursor(const IrFunction *function); // null if the lowering made it up
bool function_is_library(Lowering *lowering, CXCursor declaration);
bool function_is_defaulted(CXCursor declaration);

// A library function that no cursor shows. `owner` may be NULL. Its parameters are added after.
IrFunction *function_invent(Lowering *lowering, const char *name, IrType *owner, IrType *returned);
IrFunction *function_invent_special(Lowering *lowering, IrType *owner, IrRole role);
IrVariable *function_add_parameter(Lowering *lowering, IrFunction *function, const char *name,
                                   IrType *type);

// kernels.c

// In the unit's coverage, given the top level of each parse.
void kernels_list(Lowering *lowering, const Cursors *host, const Cursors *device);

// inactive.c: text that the host compiler's preprocessor leaves out

typedef enum {
    TEXT_ACTIVE,
    TEXT_INACTIVE,
    TEXT_DEAD, // under `#if 0`, which no build compiles
} TextState;

typedef struct {
    const char *start, *end;
    TextState state;
} SkippedRange;

typedef VECTOR(SkippedRange) SkippedRanges;

SkippedRanges inactive_ranges(Lowering *lowering);
TextState inactive_state(const SkippedRanges *ranges, const char *text);

// Records a gap if all of the file's kernels, or all of its CUDA, are left out for want of a flag.
void inactive_note_kernels(Lowering *lowering);

// launch_bound.c

void launch_bound_note_constant(Lowering *lowering, const char *name, int64_t value);
void launch_bound_read(Lowering *lowering, IrFunction *kernel, CXCursor cursor,
                       const Cursors *attributes);

// variable.c

IrVariable *variable_static(Lowering *lowering, CXCursor declaration);
void variable_describe(IrVariable *variable, CXType type); // sets what the qualifiers say

// The initialiser of a static const scalar whose value clang knows, or NULL.
const CXCursor *variable_constant(Lowering *lowering, const IrVariable *variable);

// Whether a sizeof is in an expression, or in the constants and functions that it names.
bool variable_measures(Lowering *lowering, CXCursor expression);

// Whether a static local's initialiser needs its function's frame, so that it must run there.
bool variable_needs_frame(Lowering *lowering, CXCursor declaration);

// device.c: pairing the two parses

const char *device_symbol(Lowering *lowering, CXCursor declaration);
void device_add_function(Lowering *lowering, CXCursor function, const char *name);
CXCursor device_definition(Lowering *lowering, CXCursor host_function); // or a null cursor

// Whether the function cannot be lowered unless the host's parse has the bodies of its kernels.
bool device_needs_whole_host(Lowering *lowering, const IrFunction *function);
void device_compare_launch(Lowering *lowering, CXCursor kernel, Location launch);

// written.c

IrStatements written_statements(IrUnit *unit, const IrFunction *function);
IrWording written_wording(IrUnit *unit, Location span);
Locations written_inactive(IrUnit *unit);

// link_name.c: each gives 0 unless the job is linked

LinkName link_name_of_symbol(Lowering *lowering, CXCursor declaration); // a function or a variable
LinkName link_name_of_record(Lowering *lowering, const IrType *type, CXCursor definition);
LinkName link_name_of_part(LinkName whole, const char *name, int64_t position);

// model.c

IrFunction *model_find(IrUnit *unit, const char *scope, const char *member);
IrModels model_list(IrUnit *unit);

// remark.c

void remark_add(Lowering *lowering, IrRemark remark);
void remark_if_removed(Lowering *lowering, CXCursor declaration, Location use);
