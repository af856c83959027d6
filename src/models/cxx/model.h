// What a model of a library function is, and how it reads its operands and gives its result. A
// model keeps an object's state in the object's own bytes, so that copies, kernel arguments and
// branches need nothing more.
#pragma once

#include "engine/model.h"

// An argument or an object, seen through any reference to it.
typedef struct {
    IrType *type;  // void for an operand that is missing
    Value address; // of a record, or of what a reference refers to
    Value value;   // of a scalar that has no address
    const IrNode *node;
    bool is_const, is_movable;
} Operand;

// One call of a modelled function. A method's object is its first operand.
typedef struct {
    Engine *engine;
    Terms *terms;
    const Call *call; // of the library's function
    Call *answer;     // gets the result: the same, or the call of an intrinsic that serves it
    const Operand *operands;
    size_t count;
    const char *member; // as a model names it
    const char *detail; // the model's
} Use;

typedef struct {
    // Unqualified, as name_matches takes them. The special members are called
    // "constructor", "destructor" and "conversion".
    const char *names;
    void (*perform)(const Use *use);
    const char *detail;
} Model;

// Heads the rows for some classes or namespaces, where "::" is the global one. An operator that is
// not a member belongs to the class of its first record. The first row that matches is used.
#define IN(scopes) {scopes, NULL, NULL}

// Each ends with a zeroed row.
extern const Model number_models[], value_models[], utility_models[], iterator_models[],
    view_models[], sequence_models[], map_models[], owner_models[], algorithm_models[],
    intrinsic_models[], reflection_models[], list_models[], array_models[], parallel_models[],
    framework_models[];

// PyTorch's, in models/torch. The last has a row for every function, so it is asked last.
extern const Model tensor_handle_models[], tensor_option_models[], tensor_shape_models[],
    tensor_pointer_models[], torch_context_models[], tensor_operation_models[];

bool is_member(const Use *use, const char *names); // whether the call is of one of these

// Performs a member of a library class, the type of `operands[0]`, on behalf of `use`. False if it
// has no model.
bool perform_member(const Use *use, const char *member, const Operand *operands, size_t count);

// A type's qualified name, with libcu++'s cuda::std spelled std.
const char *library_name(const IrType *type);
bool is_named(const IrType *type, const char *names);
IrType *template_type(const IrType *type, size_t index); // or NULL
IrType *element_type(IrType *type);                      // of an array; any other type is its own

// Models in C++

bool run_body(const Use *use, IrFunction *body); // false if it declines
void read_intrinsic_operands(Use *use);
const char *literal_operand(const Use *use); // the text that an intrinsic is given first
bool is_handle(const IrType *type);
Value handle_for(const Use *use, const Operand *operands, size_t count);

// Operands

Operand operand(const Use *use, size_t index);
Operand operand_at(Term address, IrType *type);
Operand operand_of(Value value, IrType *type);
Operand operand_unknown(const Use *use, IrType *type);
Value operand_value(const Use *use, Operand operand); // a scalar's; an array decays
Value operand_as(const Use *use, Operand operand, const IrType *type); // converted
Term integer_operand(const Use *use, size_t index);

// The scalars that a model keeps at an offset in an object. They are accessed by the side that is
// running, so device code that uses a host object is seen.
Value slot_read(const Use *use, Operand object, int64_t offset, const IrType *type);
void slot_write(const Use *use, Operand object, int64_t offset, const IrType *type, Value value);
IrType *address_type(const Use *use); // void *

// A new object on the side that is running.
Operand temporary(const Use *use, IrType *type);

Side running_side(const Use *use);
int64_t aligned_for(const IrType *type, int64_t offset); // rounds up
Term size_of(const Use *use, const IrType *type);
Term as_real(const Use *use, Term integer);
void touch(const Use *use, Value address, const IrNode *node, Term bytes, AccessKind kind,
           Side side);

// Results

IrType *return_type(const Use *use);
Operand result_object(const Use *use); // the record being returned

// Returns a scalar. A returned record, such as an iterator, gets it as its first bytes.
void give(const Use *use, Value value, const IrType *type);
void give_term(const Use *use, Term term);
void give_number(const Use *use, int64_t number);
void give_object(const Use *use, Operand object); // by reference or by value, as is declared

// Models that many families share.
void give_first(const Use *use);   // the first operand, as `operator=` does
void give_address(const Use *use); // that of the first operand
void call_first(const Use *use);   // what the first operand returns for the others
void give_opaque(const Use *use);  // anything, and changes nothing
void let_go(const Use *use);       // anything, and may keep or change whatever it was given
