// Walks over terms: searching, substituting and printing.
#include "term/table.h"

#include "base/text.h"

#include <inttypes.h>

// A term is younger than its parts and depends on all that they do, which prunes most searches.
static bool may_contain(Term term, Term part) {
    return term->id >= part->id && !(part->depends & ~term->depends & ~(uint32_t)DEPENDS_ADDRESS);
}

bool term_contains(Term term, Term part) {
    if (term == part || !may_contain(term, part))
        return term == part;
    for (size_t index = 0; index < term->count; index++)
        if (term_contains(term->operands[index], part))
            return true;
    return false;
}

static Term unwrapped(Term term) {
    return term->kind == TERM_WRAP ? term->operands[0] : term;
}

Term term_beside_default(Term term) {
    term = unwrapped(term);
    if (term->kind != TERM_CHOICE ||
        term_is_constant(term->operands[1]) == term_is_constant(term->operands[2]))
        return NULL;
    Term input = unwrapped(term->operands[term_is_constant(term->operands[1]) ? 2 : 1]);
    return input->kind == TERM_SYMBOL && !term_contains(term->operands[0], input) ? input : NULL;
}

static Term rebuild_list(Terms *terms, Term term, const Term *operands) {
    Parts parts = {operands, term->coefficients, term->count};
    if (term->kind == TERM_SUM)
        return term_combination(terms, term->value, parts);
    if (term->kind == TERM_ALL)
        return term_conjunction(terms, term_constant(terms, 1), parts);
    Term result = term_constant(terms, term->kind == TERM_PRODUCT);
    for (size_t index = 0; index < term->count; index++)
        result =
            (term->kind == TERM_PRODUCT ? term_multiply : term_or)(terms, result, operands[index]);
    return result;
}

static Term rebuild(Terms *terms, Term term, const Term *operands) {
    switch (term->kind) {
    case TERM_APPLY:
        return term_apply(terms, term, operands, term->count);
    case TERM_DIVIDE:
        return term_divide(terms, operands[0], operands[1]);
    case TERM_REMAINDER:
        return term_remainder(terms, operands[0], operands[1]);
    case TERM_BIT_AND:
    case TERM_BIT_OR:
    case TERM_BIT_XOR:
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        return term_bitwise(terms, term->kind, operands[0], operands[1]);
    case TERM_WRAP:
        return term_wrap(terms, operands[0], term->range);
    case TERM_CHOICE:
        return term_choice(terms, operands[0], operands[1], operands[2]);
    case TERM_NONPOSITIVE:
        return term_nonpositive(terms, operands[0]);
    case TERM_ZERO:
        return term_zero(terms, operands[0]);
    case TERM_NONZERO:
        return term_truth(terms, operands[0]);
    default:
        return rebuild_list(terms, term, operands);
    }
}

Term term_rewrite(Terms *terms, Term term, Term (*replace)(Term term, void *context),
                  void *context) {
    Term replacement = replace(term, context);
    if (replacement)
        return replacement;
    if (!term->count)
        return term;
    Term operands[term->count + 2];
    operands[1] = operands[2] = term;
    bool changed = false;
    for (size_t index = 0; index < term->count; index++) {
        operands[index] = term_rewrite(terms, term->operands[index], replace, context);
        changed |= operands[index] != term->operands[index];
    }
    return changed ? rebuild(terms, term, operands) : term;
}

static Term replace_atom(Term term, void *context) {
    const Term *pair = context;
    if (term == pair[0])
        return pair[1];
    return may_contain(term, pair[0]) ? NULL : term;
}

Term term_substitute(Terms *terms, Term term, Term atom, Term replacement) {
    return term_rewrite(terms, term, replace_atom, (Term[]){atom, replacement});
}

void term_symbols(Arena *arena, Term term, TermList *symbols) {
    for (size_t index = 0; index < term->count; index++)
        term_symbols(arena, term->operands[index], symbols);
    if (term->kind != TERM_SYMBOL)
        return;
    EACH(symbol, symbols)
        if (*symbol == term)
            return;
    PUSH(arena, symbols, term);
}

static const char *operand_text(Arena *arena, Term term) {
    const char *text = term_text(arena, term);
    return term->count && term->kind != TERM_APPLY && term->kind != TERM_PRODUCT
               ? arena_format(arena, "(%s)", text)
               : text;
}

static void append_summand(Arena *arena, Builder *text, int64_t coefficient, Term summand) {
    if (text->count || coefficient < 0)
        builder_format(arena, text, "%s", !text->count ? "-" : coefficient < 0 ? " - " : " + ");
    uint64_t magnitude = coefficient < 0 ? -(uint64_t)coefficient : (uint64_t)coefficient;
    if (magnitude != 1 || !summand)
        builder_format(arena, text, "%" PRIu64 "%s", magnitude, summand ? "*" : "");
    if (summand)
        builder_format(arena, text, "%s", operand_text(arena, summand));
}

static const char *sum_text(Arena *arena, Term term) {
    Builder text = {0};
    for (size_t index = 0; index < term->count; index++)
        append_summand(arena, &text, term->coefficients[index], term->operands[index]);
    if (term->value || !term->count)
        append_summand(arena, &text, term->value, NULL);
    return builder_text(&text);
}

static const char *operation_text(Arena *arena, Term term) {
    static const char *const signs[] = {
        [TERM_PRODUCT] = "*",         [TERM_DIVIDE] = " / ",       [TERM_REMAINDER] = " % ",
        [TERM_BIT_AND] = " & ",       [TERM_BIT_OR] = " | ",       [TERM_BIT_XOR] = " ^ ",
        [TERM_SHIFT_LEFT] = " << ",   [TERM_SHIFT_RIGHT] = " >> ", [TERM_CHOICE] = " ? ",
        [TERM_NONPOSITIVE] = " <= 0", [TERM_ZERO] = " == 0",       [TERM_NONZERO] = " != 0",
        [TERM_ALL] = " && ",          [TERM_ANY] = " || "};
    Builder text = {0};
    for (size_t index = 0; index < term->count; index++) {
        const char *before = term->kind == TERM_CHOICE && index == 2 ? " : " : signs[term->kind];
        builder_format(arena, &text, "%s%s%s", index ? before : "",
                       operand_text(arena, term->operands[index]),
                       term->count == 1 ? signs[term->kind] : "");
    }
    return builder_text(&text);
}

const char *term_text(Arena *arena, Term term) {
    double real;
    if (term_real_value(term, &real))
        return arena_format(arena, "%g", real);
    if (term->symbol)
        return term->symbol->name && *term->symbol->name ? term->symbol->name : "?";
    if (term->kind == TERM_WRAP)
        return term_text(arena, term->operands[0]);
    bool is_sum = term->kind == TERM_CONSTANT || term->kind == TERM_SUM;
    return is_sum ? sum_text(arena, term) : operation_text(arena, term);
}

bool term_contains_any(Term term, const TermList *parts) {
    EACH(part, parts)
        if (term_contains(term, *part))
            return true;
    return false;
}

bool term_is_lost_except(Term term, SymbolRole role) {
    const Symbol *symbol = term->symbol;
    if (node_of(term)->is_lost ||
        (symbol && symbol->is_lost && (role == SYMBOL_PLAIN || symbol->role != role)))
        return true;
    for (size_t index = 0; (term->depends & DEPENDS_OPAQUE) && index < term->count; index++)
        if (term_is_lost_except(term->operands[index], role))
            return true;
    return false;
}

bool term_is_lost(Term term) {
    return term_is_lost_except(term, SYMBOL_PLAIN);
}

void term_lose_atoms(Term term) {
    if (term->symbol)
        node_of(term)->is_lost |=
            (term->depends & (DEPENDS_OPAQUE | DEPENDS_ADDRESS)) == DEPENDS_OPAQUE;
    for (size_t index = 0; !term->symbol && index < term->count; index++)
        term_lose_atoms(term->operands[index]);
}
