// What the files of the term module share: the table, and what it remembers about each term.
#pragma once

#include "term/term.h"

// Every Term points to one of these.
typedef struct {
    struct TermNode term;
    bool has_branches; // a choice or a condition is somewhere inside
    bool is_lost;      // see term_lose_atoms
    Term first_use;    // the first term that was made with this as its youngest operand
    Term negation;     // of a condition, once asked for
    // A comparison says that `subject` is within `bound` (outside it, for TERM_NONZERO). Subjects
    // have no constant, no common factor and a positive first coefficient, so related comparisons
    // share theirs.
    Term subject;
    Range bound;
    // A bit for the subject of each comparison in a condition. Two conditions with no bit in common
    // say nothing about each other.
    uint64_t topics;
} Node;

typedef struct {
    Term term;
    uint32_t hash;
} TermEntry;

typedef struct {
    TermEntry *entries;
    uint32_t filled, capacity;
} TermTable;

// The result of an operation on two terms, until another takes its place. Execution repeats itself:
// in the trials of a loop, and each time that it reads a variable under the same guard.
typedef struct {
    Term left, right, result;
} Recent;

enum {
    RECENT_COUNT = 256
};

struct Terms {
    Arena *arena;
    VECTOR(TermTable) tables; // symbols need no entry
    uint32_t count;
    Term constants[RECENT_COUNT - 1]; // the latest, by their remainders
    Recent conjunctions[RECENT_COUNT], simplifications[RECENT_COUNT];
};

static inline Recent *recent_for(Recent *recents, Term left, Term right) {
    return &recents[(left->hash + (left->id * 31) + right->id) % RECENT_COUNT];
}

static inline uint64_t topic_of(Term subject) {
    return (uint64_t)1 << (subject->id * 0x9e3779b1U >> 26);
}

static inline Node *node_of(Term term) {
    return (Node *)term;
}

static inline bool is_condition(Term term) {
    return term->kind >= TERM_NONPOSITIVE;
}

// The unique term like `model`, of which only kind, value, symbol, count, operands and coefficients
// count, and the range of a TERM_WRAP.
Term term_intern(Terms *terms, struct TermNode *model);
Term term_pair(Terms *terms, TermKind kind, Term left, Term right);

// The range of a term whose operands have the given ranges.
Range range_of(Term term, const Range *operands);
Range range_add(Range left, Range right);
Range range_multiply(Range left, Range right);

// A sum of summands that are already in order, with no zero coefficient.
Term term_sum(Terms *terms, int64_t constant, Parts parts);

// A sum of multiples of any terms.
Term term_combination(Terms *terms, int64_t constant, Parts parts);

// Writes a term that is not a constant as `*scale * subject + term_constant_part(term)`.
Term term_subject(Terms *terms, Term term, int64_t *scale);

Term term_nonpositive(Terms *terms, Term term);
Term term_zero(Terms *terms, Term term);

// What the conjuncts of `known` say about a condition, taking each of them alone.
Verdict term_follows(Term known, Term condition);
