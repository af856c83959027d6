// What the analyses of kernels read off terms and runs.
#pragma once

#include "analysis/ask.h"

bool list_contains(const TermList *list, Term term);

// Adds a term's opaque symbols and outermost applications to a list, each once.
void opaque_atoms(const Engine *engine, Term term, TermList *atoms);

// Does the same for its threads, blocks and iterations.
void free_symbols(const Engine *engine, Term term, TermList *symbols);

// Whether a term rests on a value that was not followed, such as one from floating point, and so
// may be a multiple of something or be clamped. A tally is not, apart from what `forgotten_checks`
// says.
bool may_be_round(const Engine *engine, Term term);

// The checks of some unknowns that the engine had no room for. Each may be on the current path.
Term forgotten_checks(const Engine *engine, const TermList *atoms);

// What is known on the current path, with those checks.
Term known_of(const Engine *engine, const TermList *atoms);

// The number that checks such as `n % 4 == 0` or `(n & 3) == 0` want an unknown to be a multiple
// of.
int64_t required_multiple(Term known, Term atom);

// The region that a term is a load from in device code, or NULL. Its offset is the second operand.
const Region *region_loaded(Term term);

// A sum without the wraps around its summands, which only a wild index would show.
Term without_wraps(Terms *terms, Term term);

// Whether a term is the larger, or the smaller, of its second and third operands.
bool is_maximum(Terms *terms, Term term);
bool is_minimum(Terms *terms, Term term);

// A condition with each `i < min(a, b)` as the two tests that it stands for.
Term without_minimums(Terms *terms, Term condition);

// What holds at an access: its guard and its facts, among them the bounds of the launch.
Term access_condition(const Engine *engine, const Access *access);

// The DEPENDS_ bits of all that a kernel's run touched and tested.
unsigned axes_read(const Engine *engine, const Launch *launch);
bool has_rows(const Engine *engine, const Launch *launch); // it uses threadIdx.y or z
