// Symbolic integers. A term is immutable, unique (equal forms are equal pointers) and in a normal
// form: a polynomial with integer coefficients over atoms. Arithmetic is mathematical; only
// TERM_WRAP knows about widths. A condition is a term whose value is 0 or 1, and an address is a
// region's base symbol plus an offset.
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Terms Terms; // the table that makes terms unique
typedef const struct TermNode *Term;
typedef VECTOR(Term) TermList;

typedef enum {
    TERM_CONSTANT, // `value`
    TERM_REAL,   // a floating-point constant whose bits are `value`; only ever an operand of APPLY
    TERM_SYMBOL, // `symbol`
    TERM_APPLY,  // an unknown function `symbol` of the operands: a load, a floating-point operation
    TERM_SUM,    // `value` plus each operand times its coefficient; no operand is a sum
    TERM_PRODUCT, // of two or more atoms
    TERM_DIVIDE,  // as in C, towards zero
    TERM_REMAINDER,
    TERM_BIT_AND, // on two's complement
    TERM_BIT_OR,
    TERM_BIT_XOR,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT, // rounds down
    TERM_WRAP,        // the operand reduced into this term's own range, which is a type's
    TERM_CHOICE,      // (condition, then, else)
    // Conditions
    TERM_NONPOSITIVE, // operand <= 0
    TERM_ZERO,        // operand == 0
    TERM_NONZERO,
    TERM_ALL,
    TERM_ANY,
} TermKind;

// What a term's value depends on. Threads, blocks and iterations are free: a fault for one of their
// values is a finding. A fault may not depend on choosing the value of anything opaque.
enum {
    DEPENDS_THREAD_X = 1 << 0, // shift left by the axis for y and z
    DEPENDS_THREAD = 7 << 0,
    DEPENDS_BLOCK_X = 1 << 3,
    DEPENDS_BLOCK = 7 << 3,
    DEPENDS_ITERATION = 1 << 6,
    DEPENDS_OPAQUE = 1 << 7,
    // These four come with DEPENDS_OPAQUE.
    DEPENDS_LOADED = 1 << 8,    // data in memory
    DEPENDS_PER_BLOCK = 1 << 9, // may differ between blocks in a way that the term does not show
    DEPENDS_PER_THREAD =
        1 << 10, // and between threads: an atomic's result, a variable lost in a loop
    DEPENDS_ADDRESS =
        1 << 11, // a region's base or a function; not inherited by tests or remainders
    // A free symbol whose range is wider than what really happens; a guard holds the true bound.
    DEPENDS_LOOSE = 1 << 12,
    DEPENDS_FREE = DEPENDS_THREAD | DEPENDS_BLOCK | DEPENDS_ITERATION,
};

// Inclusive. INT64_MIN and INT64_MAX mean unbounded.
typedef struct {
    int64_t low, high;
} Range;

#define ANY_INTEGER ((Range){INT64_MIN, INT64_MAX})

static inline bool ranges_meet(Range left, Range right) {
    return left.low <= right.high && right.low <= left.high;
}

// What more is known of an opaque value.
typedef enum {
    SYMBOL_PLAIN,
    SYMBOL_ROUND,    // the iteration of a loop that each thread may leave at any time
    SYMBOL_DISTINCT, // it differs between threads, as the tickets from a counter do
    SYMBOL_VOTE,     // of the lanes of a warp
    SYMBOL_TALLY,    // lost in a host loop that only picks, adds and multiplies inputs
    SYMBOL_POWER,    // lost in one that doubles a small power of two
} SymbolRole;

typedef struct {
    const char *name;         // for messages: "threadIdx.x", "n"
    bool is_named_after_call; // until a variable takes the result
    unsigned depends;
    Range range;
    const struct Region *version_of; // whose contents this names, in a running kernel
    int64_t multiple_of;             // if above 1
    SymbolRole role;
    Term first, goal; // of a SYMBOL_POWER that is doubled until it reaches a goal; or NULL
    int lockstep;     // of an iteration: 1 + the widest barrier Scope inside its loop, or 0
    const struct Region *region; // whose base this is
    struct IrFunction *function; // whose address this is
    bool on_host;                // host code took that address, so the device cannot call it
    bool is_lost; // it stands for something that was not followed, and is less arbitrary than it
                  // looks
} Symbol;

struct TermNode {
    TermKind kind;
    uint32_t id;      // order of creation, which is the order of a sum's or a product's operands
    uint32_t depends; // of all its symbols
    uint32_t weight;  // nodes if it were written out as a tree, which bounds any walk over it
    uint32_t hash, count;
    Range range;
    int64_t value;
    const Symbol *symbol;
    const Term *operands;
    const int64_t *coefficients;
};

Terms *terms_create(Arena *arena);

// Making terms

Term term_constant(Terms *terms, int64_t value);
Term term_real(Terms *terms, double value);
Term term_symbol(Terms *terms, Symbol symbol); // a new one each time
// `function` is a symbol, whose range and dependencies the result takes.
Term term_apply(Terms *terms, Term function, const Term *operands, size_t count);

Term term_add(Terms *terms, Term left, Term right);
Term term_subtract(Terms *terms, Term left, Term right);
Term term_multiply(Terms *terms, Term left, Term right);
Term term_offset(Terms *terms, Term term, int64_t amount);
Term term_scale(Terms *terms, Term term, int64_t factor);
Term term_divide(Terms *terms, Term left, Term right);
Term term_remainder(Terms *terms, Term left, Term right);
Term term_bitwise(Terms *terms, TermKind kind, Term left, Term right); // and, or, xor, shifts
Term term_wrap(Terms *terms, Term term, Range type); // `type` holds a power of two of values
Term term_choice(Terms *terms, Term condition, Term then, Term otherwise);
Term term_minimum(Terms *terms, Term left, Term right);
Term term_maximum(Terms *terms, Term left, Term right);

Term term_equal(Terms *terms, Term left, Term right);
Term term_less(Terms *terms, Term left, Term right);
Term term_less_equal(Terms *terms, Term left, Term right);
Term term_truth(Terms *terms, Term term); // term != 0
// These take conditions.
Term term_not(Terms *terms, Term condition);
Term term_and(Terms *terms, Term left, Term right);
Term term_or(Terms *terms, Term left, Term right);
Term term_shared_conjuncts(Terms *terms, Term left, Term right);
Term term_other_conjuncts(Terms *terms, Term condition, Term known); // those not in `known`

// Reading terms. The tests for constants accept NULL, which is none.

static inline bool term_is_constant(Term term) {
    return term && term->kind == TERM_CONSTANT;
}

static inline bool term_is(Term term, int64_t value) {
    return term && term->kind == TERM_CONSTANT && term->value == value;
}

bool term_real_value(Term term, double *value);
bool term_contains(Term term, Term part);
bool term_contains_any(Term term, const TermList *parts);

// The symbol that a choice takes unless it takes a constant, as the input does in
// `argc > 1 ? atoi(argv[1]) : 256`. NULL for any other term.
Term term_beside_default(Term term);

// Whether a term rests on something lost. A condition that is forgotten loses its opaque atoms.
bool term_is_lost(Term term);
void term_lose_atoms(Term term);

// The same, but that symbols of one role count as lost only if a fact about them was forgotten.
bool term_is_lost_except(Term term, SymbolRole role);

// A list of terms that belongs to a term.
typedef struct {
    const Term *items;
    const int64_t *coefficients;
    size_t count;
} Parts;

// Any term as a sum (less its constant), a product or a conjunction. They take the term's address
// because a term of another kind is its own one part.
Parts term_summands(const Term *term);
Parts term_factors(const Term *term);
Parts term_conjuncts(const Term *term);

// A condition and any others, added in their order.
Term term_conjunction(Terms *terms, Term known, Parts added);

int64_t term_constant_part(Term term);
int64_t term_coefficient(Term term, Term summand);

int64_t greatest_common_divisor(int64_t left, int64_t right);

// The greatest number known to divide every value of the term; 0 for the constant 0.
int64_t term_multiple_of(Term term);

// Writes `term` as `*factor * atom + *rest`. False if the atom also occurs in any other way.
bool term_linear_in(Terms *terms, Term term, Term atom, Term *factor, Term *rest);

// Rebuilds a term in normal form. `replace` sees each subterm, outermost first, and returns what to
// put in its place, or NULL to look inside it.
Term term_rewrite(Terms *terms, Term term, Term (*replace)(Term term, void *context), void *context)
    __attribute__((nonnull(2), returns_nonnull));
Term term_substitute(Terms *terms, Term term, Term atom, Term replacement);

// Adds the term's symbols to a list, each once. The function of a TERM_APPLY is not one.
void term_symbols(Arena *arena, Term term, TermList *symbols);

// As C would write it: "4*n + 16".
const char *term_text(Arena *arena, Term term);

// Reasoning under a condition that is known to hold. It is quick and incomplete.

typedef enum {
    MAYBE,
    ALWAYS,
    NEVER,
} Verdict;

Verdict term_decide(Terms *terms, Term known, Term condition);
Range term_range_given(Terms *terms, Term known, Term term);
Term term_simplify(Terms *terms, Term known, Term term); // settles the choices that `known` decides
