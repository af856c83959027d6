// Reasoning under a known condition: its comparisons narrow the ranges of the terms they mention.
#include "term/table.h"

#include <sys/param.h>

static Range intersect(Range left, Range right) {
    return (Range){MAX(left.low, right.low), MIN(left.high, right.high)};
}

static Range narrow(Term known, Term subject, Range range) {
    if (!(node_of(known)->topics & topic_of(subject)))
        return range;
    Parts facts = term_conjuncts(&known);
    for (size_t index = 0; index < facts.count; index++) {
        const Node *fact = node_of(facts.items[index]);
        if (fact->subject != subject)
            continue;
        if (fact->term.kind != TERM_NONZERO)
            range = intersect(range, fact->bound);
        else if (range.low < range.high && fact->bound.low == range.low)
            range.low++;
        else if (range.low < range.high && fact->bound.low == range.high)
            range.high--;
    }
    return range;
}

Range term_range_given(Terms *terms, Term known, Term term) {
    if (!(known->depends & term->depends))
        return term->range;
    Range range = term->range;
    if (term->count && term->kind != TERM_APPLY && !is_condition(term)) {
        Range operands[term->count];
        for (size_t index = 0; index < term->count; index++)
            operands[index] = term_range_given(terms, known, term->operands[index]);
        range = intersect(range, range_of(term, operands));
    }
    if (term->kind != TERM_SUM)
        return narrow(known, term, range);
    if (term->count == 1)
        return range;
    int64_t scale;
    Term subject = term_subject(terms, term, &scale);
    Range scaled = range_multiply(narrow(known, subject, ANY_INTEGER), (Range){scale, scale});
    return intersect(range, range_add(scaled, (Range){term->value, term->value}));
}

static Verdict decide_connective(Terms *terms, Term known, Term condition) {
    Verdict deciding = condition->kind == TERM_ALL ? NEVER : ALWAYS;
    Verdict result = condition->kind == TERM_ALL ? ALWAYS : NEVER;
    // Both lists are in order, so the parts that `known` holds as they are take no search.
    Parts facts = term_conjuncts(&known);
    size_t position = 0;
    for (size_t index = 0; index < condition->count; index++) {
        Term part = condition->operands[index];
        while (position < facts.count && facts.items[position]->id < part->id)
            position++;
        bool is_fact = position < facts.count && facts.items[position] == part;
        Verdict verdict = is_fact ? ALWAYS : term_decide(terms, known, part);
        if (verdict == deciding)
            return verdict;
        if (verdict == MAYBE)
            result = MAYBE;
    }
    return result;
}

Verdict term_decide(Terms *terms, Term known, Term condition) {
    if (term_is_constant(condition))
        return condition->value ? ALWAYS : NEVER;
    if (!(known->depends & condition->depends) || !is_condition(condition))
        return MAYBE;
    Verdict verdict = term_follows(known, condition);
    if (verdict != MAYBE)
        return verdict;
    if (condition->kind == TERM_ALL || condition->kind == TERM_ANY)
        return decide_connective(terms, known, condition);

    Range range = term_range_given(terms, known, condition->operands[0]);
    if (condition->kind == TERM_NONPOSITIVE)
        return range.high <= 0 ? ALWAYS : range.low > 0 ? NEVER : MAYBE;
    bool is_zero = range.low == 0 && range.high == 0;
    if (!is_zero && range.low <= 0 && range.high >= 0)
        return MAYBE;
    return is_zero == (condition->kind == TERM_ZERO) ? ALWAYS : NEVER;
}

typedef struct {
    Terms *terms;
    Term known;
} Context;

static Term settle(Term term, void *data) {
    const Context *context = data;
    if (!node_of(term)->has_branches || term->kind == TERM_APPLY)
        return term;
    if (term->kind != TERM_CHOICE && !is_condition(term))
        return NULL;
    Verdict verdict =
        term_decide(context->terms, context->known, is_condition(term) ? term : term->operands[0]);
    if (verdict == MAYBE)
        return is_condition(term) ? term : NULL;
    if (is_condition(term))
        return term_constant(context->terms, verdict == ALWAYS);
    return term_simplify(context->terms, context->known, term->operands[verdict == ALWAYS ? 1 : 2]);
}

Term term_simplify(Terms *terms, Term known, Term term) {
    if (!node_of(term)->has_branches || term_is_constant(known))
        return term;
    Recent *recent = recent_for(terms->simplifications, known, term);
    if (recent->left != known || recent->right != term)
        *recent =
            (Recent){known, term, term_rewrite(terms, term, settle, &(Context){terms, known})};
    return recent->result;
}
