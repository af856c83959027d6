// What the two files that lower inline assembly share.
#pragma once

#include "cuda/lower/body.h"

// `instruction` is an opcode with its modifiers, such as "ld.acquire.gpu.global.u32".
IrEffects instruction_effects(Arena *arena, const char *instruction);

// Skips braces, which clang may spell "$(" and "$)", labels, predicates and declarations.
const char *next_instruction(const char *text);

// The statements that do all that the text does to memory and to other threads. NULL if some of
// that has no model, or there is nothing to model. It marks the outputs that it gives a value.
IrNode *translate_assembly(Body *body, const char *text, Cursors operands, bool *is_assigned);

IrNode *assembly_result(Body *body, IrType *type); // a value that is not known
