// What library templates do with the user's types: construct, copy, destroy and call them. Whatever
// cannot be followed leaves the objects concerned unknown.
#pragma once

#include "models/cxx/model.h"

// Runs the constructor that suits the arguments; with none, the object is value-initialised.
void construct(const Use *use, Operand object, const Operand *arguments, size_t count);
void assign(const Use *use, Operand object, Operand source);
void destroy(const Use *use, Operand object);
bool is_reference(const IrType *type);
bool has_destructor(const Use *use, IrType *type);
bool copies_bytes(const Use *use, IrType *type); // of the user's record, when it is moved
bool is_users_functor(IrUnit *unit, IrType *type);
IrType *parameter_type(const IrVariable *parameter); // without any reference
Operand moved(Operand object);

// Unseen code got the operand. It may keep the pointers in it, and change it unless it is const.
void abandon(const Use *use, Operand object);

// The function object inside what cuda::proclaim_return_type returns; any other operand is itself.
Operand unwrapped(Operand callable);

// Calls a function pointer or a function object. The result has type void if it is not known.
Operand invoke(const Use *use, Operand callable, const Operand *arguments, size_t count);

// Some of the user's code runs, and the engine cannot tell which.
void run_unseen(const Use *use);

// A function object as a thread has it: in device code, a copy of the host's.
Operand private_copy(const Use *use, Operand callable);

// `self` has no term for a function that is not a method.
Operand call_function(const Use *use, IrFunction *function, Value self, const Operand *arguments,
                      size_t count);

// A method of a user's class by its unqualified name and its least number of parameters, or NULL.
IrFunction *find_method(const Use *use, IrType *type, const char *name, size_t count);

// The file's own replacement for a global allocation function, such as "operator new", or NULL.
IrFunction *find_replacement(const Use *use, const char *name);

// A template's class that only library code needs is incomplete while library bodies are skipped.
// This asks for the file to be loaded with them.
void require_complete(const Use *use, const IrType *type);

// Whether a count is a constant that is small enough to follow each element.
bool is_few(Term count);

// Runs `step` for each index below `count`. Unless they are few, it runs for one unknown index, and
// what it changes is unknown before and after, but for the pointers that it puts in elements.
void repeat(const Use *use, Term count, void (*step)(const Use *use, Term index, void *context),
            void *context);
