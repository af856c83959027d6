// Lowering the inside of one function.
//
// libclang does not say whether an expression is an lvalue, so each one is lowered to an Operand
// that says what its node gives, and whoever uses it asks for a value or for an address.
// A record is built where it is wanted: `into`, where a function takes it, is that address or NULL.
//
// An address that is kept for later use (`into`, `target`, a variable's place) has no side effects,
// and is put in the tree only through emit_again, since nodes are never shared.
#pragma once

#include "cuda/lower/lowering.h"

typedef enum {
    OPERAND_VALUE,    // a scalar, or nothing
    OPERAND_PLACE,    // the address of an object
    OPERAND_ASSIGNED, // an assignment, which C++ also lets one use as its target
    OPERAND_BUILT,    // statements that build the object at `into`
} OperandKind;

typedef struct {
    OperandKind kind;
    IrNode *node;
    Location location;
    bool is_read;     // a place that clang has converted to a value
    bool is_expiring; // a place that may be moved from
} Operand;

// The temporaries of the full expression that is being lowered.
typedef struct {
    IrNodes declarations;
    int conditions; // how many branches lie between its root and here
    bool has_destructors;
} FullExpression;

typedef struct {
    Lowering *lowering;
    IrUnit *unit;
    Arena *scratch;       // for what does not outlive the lowering of this body
    IrFunction *function; // NULL in the initialiser of a static variable
    Location here;        // where new nodes are
    int depth;
    Map places; // each variable's address, by its declaration
    Map labels;
    IrNode *self;               // the value of `this`, or NULL
    CXCursor returned_variable; // is built at the function's result
    FullExpression full;
    Locations debug_checks; // those that are yet to come
    CXCursor replaced;      // an expression that is lowered as `replacement` instead
    Operand replacement;
} Body;

// body.c

IrNode *body_lower(IrUnit *unit, IrFunction *function);
IrNode *body_static_initializer(Lowering *lowering, IrVariable *variable, CXCursor initializer);
void body_set_place(Body *body, CXCursor declaration, IrNode *address);
IrType *body_type(Body *body, CXCursor cursor);
bool body_names_invalid_type(Body *body, CXCursor expression);

// Moves `here` to a cursor, and gives what body_leave needs. Past the limit on nesting the unit
// becomes partial and this returns false.
bool body_enter(Body *body, CXCursor cursor, Location *outer);
void body_leave(Body *body, Location outer);

// emit.c: nodes, at `here`

IrNode *emit_node(Body *body, IrKind kind, IrType *type, IrNode *first, IrNode *second);
IrNode *emit_statement(Body *body, IrKind kind, IrNode *first);
IrNode *emit_if(Body *body, IrNode *condition, IrNode *then, IrNode *otherwise);
IrNode *emit_loop(Body *body, IrNode *condition, IrNode *inside, IrNode *step);
IrNode *emit_integer(Body *body, IrType *type, int64_t value);
IrNode *emit_zero(Body *body, IrType *type);
IrNode *emit_again(Body *body, const IrNode *kept);
IrNode *emit_read(Body *body, IrVariable *variable);
IrNode *emit_store(Body *body, const IrNode *target, IrNode *value);
IrNode *emit_field(Body *body, const IrNode *record, IrField *field);
IrNode *emit_cast(Body *body, IrNode *value, IrType *type);        // only if the types differ
IrNode *emit_as_base(Body *body, IrNode *pointer, IrType *record); // NULL if that is not a base
IrNode *emit_element(Body *body, IrNode *pointer, IrNode *index);
IrNode *emit_decay(Body *body, IrNode *array);
IrNode *emit_sizeof(Body *body, IrType *type);
void emit(Body *body, IrNode *block, IrNode *statement); // drops NULL and empty sequences
IrNode *emit_then(Body *body, IrNode *sequence, IrNode *value);

// A loop over [0, count) in `block`. Returns its body, and in `*index` the counter's value.
IrNode *emit_counted_loop(Body *body, IrNode *block, IrNode *count, IrNode **index);

// operand.c: operands and temporaries

Operand operand_make(Body *body, OperandKind kind, IrNode *node);
IrType *operand_type(Operand operand);
IrNode *operand_read(Body *body, Operand operand); // a record's value is its address
IrNode *operand_address(Body *body, Operand operand);
IrNode *operand_effects(Body *body, Operand operand);

IrVariable *temporary_variable(Body *body, IrType *type);
void temporary_declare(Body *body, IrNode *block, IrVariable *variable);
IrNode *temporary_address(Body *body, IrType *type); // lives as long as the full expression

// Evaluates `value` once, in `block`, and returns a node that can be kept.
IrNode *temporary_keep(Body *body, IrNode *block, IrNode *value);

// Where to build an object, and afterwards the operand for it: with no `into`, a temporary that
// the full expression destroys.
IrNode *temporary_target(Body *body, IrType *type, IrNode *into);
Operand temporary_finish(Body *body, IrNode *block, IrNode *target, const IrNode *into);

FullExpression temporaries_begin(Body *body);
IrNode *temporaries_end(Body *body, FullExpression outer, IrNode *statement);
IrNode *temporaries_end_value(Body *body, FullExpression outer, IrNode *value);
void temporaries_extend(Body *body, FullExpression outer, IrNode *block); // to the block's end

// expression.c, name.c, overload.c, operator.c, conditional.c, cast.c, call.c, allocation.c and
// lambda.c

Operand cxx_expression(Body *body, CXCursor cursor, IrNode *into);
IrNode *cxx_value(Body *body, CXCursor cursor);
IrNode *cxx_address(Body *body, CXCursor cursor);
IrNode *cxx_effects(Body *body, CXCursor cursor);
IrNode *cxx_truth(Body *body, CXCursor cursor);
IrNode *cxx_folded(Body *body, CXCursor cursor); // NULL unless clang knows its value
Operand cxx_unknown(Body *body, CXCursor cursor, IrNode *into);
Operand cxx_unknown_of(Body *body, IrNode *opaque, IrType *type, IrNode *into);

Operand cxx_name(Body *body, CXCursor cursor, IrNode *into);
IrNode *cxx_overloaded_name(Body *body, IrType *pointer, CXCursor name);
Operand cxx_member(Body *body, CXCursor cursor, IrNode *into);
IrNode *cxx_this(Body *body);
IrNode *cxx_variable_address(Body *body, CXCursor declaration);
IrNode *cxx_object_of(Body *body, CXCursor member, IrType *record);
int cxx_builtin(IrType *type); // the first IrBuiltin of threadIdx's kin, or -1

Operand cxx_unary(Body *body, CXCursor cursor, IrNode *into);
Operand cxx_binary(Body *body, CXCursor cursor, IrNode *into);
Operand cxx_subscript(Body *body, CXCursor cursor);
Operand cxx_conditional(Body *body, CXCursor cursor, IrNode *into);
Operand cxx_value_or(Body *body, CXCursor value, CXCursor other, IrType *type);

Operand cxx_implicit(Body *body, CXCursor cursor, IrNode *into);
Operand cxx_cast(Body *body, CXCursor cursor, IrNode *into);

Operand cxx_call(Body *body, CXCursor cursor, IrNode *into);

// The address or value to pass for one parameter, which is NULL for a variadic argument.
IrNode *cxx_argument(Body *body, const IrVariable *parameter, CXCursor argument);

Cursors cxx_written_arguments(Body *body, CXCursor call, int first);

// Lowers a call's arguments, with the defaults among them as `declaration` gives them.
IrNodes cxx_arguments(Body *body, IrFunction *function, CXCursor declaration, Cursors arguments);

// A call with arguments that are lowered already, and defaults for the rest. `self` may be NULL.
Operand cxx_call_with(Body *body, IrFunction *function, IrNode *self, IrNodes arguments,
                      IrNode *into);

Operand cxx_new(Body *body, CXCursor cursor);
Operand cxx_delete(Body *body, CXCursor cursor);

Operand cxx_lambda(Body *body, CXCursor cursor, IrNode *into);
void cxx_bind_captures(Body *body, IrType *closure);

// object.c: what constructors, assignments and destructors do to the object at `target`

void object_default(Body *body, IrNode *block, const IrNode *target);
void object_value_initialize(Body *body, IrNode *block, const IrNode *target);
void object_default_member(Body *body, IrNode *block, const IrNode *record,
                           const RecordMember *member);
void object_copy(Body *body, IrNode *block, const IrNode *target, IrNode *source,
                 SpecialMember special);
void object_copy_members(Body *body, IrNode *block, const IrNode *target, const IrNode *source,
                         SpecialMember special);
void object_set_type(Body *body, IrNode *block, const IrNode *target);
void object_destroy_elements(Body *body, IrNode *block, const IrNode *first, IrNode *count);
void object_destroy(Body *body, IrNode *block, const IrNode *target);
void object_defer_destroy(Body *body, IrNode *block, const IrNode *target);

// constructor.c

Operand cxx_construct(Body *body, CXCursor cursor, CXCursor constructor, IrNode *into);

// Picks the constructor, where libclang shows only the arguments.
void cxx_construct_from(Body *body, IrNode *block, const IrNode *target, Cursors arguments,
                        bool braced);
void cxx_member_initializers(Body *body, IrNode *block, CXCursor constructor, IrType *record);

// initializer.c

void cxx_initialize(Body *body, IrNode *block, const IrNode *target, CXCursor initializer);
void cxx_initialize_member(Body *body, IrNode *block, const IrNode *record,
                           const RecordMember *member, CXCursor initializer);
void cxx_initialize_list(Body *body, IrNode *block, const IrNode *target, Cursors items);

// Fills the std::initializer_list at `target`, over a temporary array of `items`.
void cxx_initializer_list(Body *body, IrNode *block, const IrNode *target, Cursors items);

// What a scalar or a reference of that type is initialised with.
IrNode *cxx_scalar(Body *body, IrType *type, CXCursor initializer);
IrNode *cxx_bind(Body *body, IrType *reference, CXCursor initializer);

// statement.c, loop.c, range_loop.c and declaration.c: each adds statements to `block`

void cxx_statement(Body *body, IrNode *block, CXCursor cursor);
void cxx_statements(Body *body, IrNode *block, CXCursor compound);
IrNode *cxx_block(Body *body, CXCursor cursor); // a statement in a scope of its own
IrNode *cxx_condition(Body *body, CXCursor cursor);
void cxx_hidden_initializer(Body *body, IrNode *scope, CXCursor statement);
Operand cxx_statement_expression(Body *body, CXCursor cursor, IrNode *into);

void cxx_loop(Body *body, IrNode *block, CXCursor cursor);
void cxx_range_loop(Body *body, IrNode *block, CXCursor cursor);

void cxx_declaration(Body *body, IrNode *block, CXCursor declaration);

// assembly.c

IrNode *cxx_assembly(Body *body, CXCursor cursor);

// debug_check.c

void debug_checks_find(Lowering *lowering);
void debug_checks_begin(Body *body, Location code);
void debug_checks_emit(Body *body, IrNode *block, uint32_t offset); // those before that offset

// offload.c. The second lowers a statement if a directive since `previous` sends it to the device,
// and moves `previous` on to it.
bool offload_may_be_in(Body *body, Location span);
bool offload_statement(Body *body, IrNode *block, CXCursor statement, Location *previous);

// untaken.c

IrNode *cxx_arm(Body *body, CXCursor arm, const IrNode *condition, bool is_else); // of an `if`
