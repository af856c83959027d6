// Lists the top level of a parse, with the user's declarations that come from precompiled headers.
//
// libclang lists either none of the precompiled declarations or all, which takes as long as parsing
// them. So the user's headers are precompiled inside `extern "C++" { }`, whose children are theirs
// alone. The instantiations that they cause belong to no scope, and are found again by following
// references from the few declarations that lead to them.
#pragma once

#include "cuda/cursor.h"
#include "cuda/parse/parser.h"

// The text of the `number`th such header in a stack, from 0, given its #include lines.
const char *declarations_enclose(Arena *arena, size_t number, const char *includes);

// The text that must open a parse that starts from `count` such headers.
const char *declarations_anchors(Arena *arena, size_t count);

// Says, of a parse of declarations_enclose, how to find its declarations again. Returns NULL if
// some cannot be found.
const char *declarations_index(Arena *arena, CXTranslationUnit parsed);

// `indices` has the index of each such header under the parse.
Declarations declarations_list(Arena *arena, CXTranslationUnit parsed, const Strings *indices);
