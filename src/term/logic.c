// Conjunction, disjunction and negation. Negations are pushed down to the comparisons, and what a
// conjunction already says is not said twice, so the guards of a branch join back into their own.
#include "term/table.h"

// The items are nearly always in order but for the last.
static void sort_by_id(Term *items, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        Term item = items[sorted];
        size_t position = sorted;
        for (; position && items[position - 1]->id > item->id; position--)
            items[position] = items[position - 1];
        items[position] = item;
    }
}

static Term connect(Terms *terms, TermKind kind, Term *items, size_t count) {
    if (count <= 1)
        return count ? items[0] : term_constant(terms, kind == TERM_ALL);
    sort_by_id(items, count);
    return term_intern(
        terms, &(struct TermNode){.kind = kind, .count = (uint32_t)count, .operands = items});
}

static Term negate(Terms *terms, Term condition) {
    if (condition->kind == TERM_NONPOSITIVE)
        return term_nonpositive(
            terms, term_subtract(terms, term_constant(terms, 1), condition->operands[0]));
    if (condition->kind == TERM_ZERO) {
        Term negation = term_intern(
            terms,
            &(struct TermNode){.kind = TERM_NONZERO, .count = 1, .operands = condition->operands});
        node_of(negation)->subject = node_of(condition)->subject;
        node_of(negation)->bound = node_of(condition)->bound;
        node_of(negation)->topics = node_of(condition)->topics;
        return negation;
    }
    Term items[condition->count + 1];
    for (size_t index = 0; index < condition->count; index++)
        items[index] = term_not(terms, condition->operands[index]);
    return connect(terms, condition->kind == TERM_ALL ? TERM_ANY : TERM_ALL, items,
                   condition->count);
}

// A TERM_NONZERO is only ever made as a negation, so it knows its own.
Term term_not(Terms *terms, Term condition) {
    if (!is_condition(condition))
        return term_zero(terms, condition);
    Node *node = node_of(condition);
    if (!node->negation) {
        node->negation = negate(terms, condition);
        if (is_condition(node->negation) && !node_of(node->negation)->negation)
            node_of(node->negation)->negation = condition;
    }
    return node->negation;
}

static Verdict compare_bounds(Term known, Term condition) {
    Range have = node_of(known)->bound;
    Range want = node_of(condition)->bound;
    if (known->kind == TERM_NONZERO)
        return MAYBE;
    bool inside = have.low >= want.low && have.high <= want.high;
    if (!inside && have.high >= want.low && have.low <= want.high)
        return MAYBE;
    return inside != (condition->kind == TERM_NONZERO) ? ALWAYS : NEVER;
}

static bool are_related(Term left, Term right) {
    return node_of(left)->topics & node_of(right)->topics;
}

Verdict term_follows(Term known, Term condition) {
    if (!are_related(known, condition))
        return MAYBE;
    const Node *node = node_of(condition);
    Parts facts = term_conjuncts(&known);
    for (size_t index = 0; index < facts.count; index++) {
        Term fact = facts.items[index];
        if (fact == condition || fact == node->negation)
            return fact == condition ? ALWAYS : NEVER;
        if (node->subject && node->subject == node_of(fact)->subject) {
            Verdict verdict = compare_bounds(fact, condition);
            if (verdict != MAYBE)
                return verdict;
        }
    }
    return MAYBE;
}

// A condition without the parts that `known` settles.
static Term reduce(Terms *terms, Term known, Term condition) {
    if (!are_related(known, condition))
        return condition;
    Verdict verdict = term_follows(known, condition);
    if (verdict != MAYBE)
        return term_constant(terms, verdict == ALWAYS);
    if (condition->kind != TERM_ALL && condition->kind != TERM_ANY)
        return condition;
    Term items[condition->count + 1];
    bool changed = false;
    for (size_t index = 0; index < condition->count; index++) {
        items[index] = reduce(terms, known, condition->operands[index]);
        changed |= items[index] != condition->operands[index];
    }
    if (!changed)
        return condition;
    Term result = term_constant(terms, condition->kind == TERM_ALL);
    for (size_t index = 0; index < condition->count; index++)
        result = (condition->kind == TERM_ALL ? term_and : term_or)(terms, result, items[index]);
    return result;
}

static Term add_conjunct(Terms *terms, Term known, Term conjunct) {
    Parts old = term_conjuncts(&known);
    Term added = reduce(terms, known, conjunct);
    if (added != conjunct)
        return term_and(terms, known, added);

    // The old conjuncts that the new one simplifies are taken out and added again.
    Term kept[old.count + 1];
    Term simpler[old.count + 1];
    size_t kept_count = 0;
    size_t simpler_count = 0;
    for (size_t index = 0; index < old.count; index++) {
        Term item = old.items[index];
        Term reduced = are_related(added, item) ? reduce(terms, added, item) : item;
        if (reduced == item)
            kept[kept_count++] = reduced;
        else
            simpler[simpler_count++] = reduced;
    }
    kept[kept_count++] = added;
    Term result = connect(terms, TERM_ALL, kept, kept_count);
    for (size_t index = 0; index < simpler_count; index++)
        result = term_and(terms, result, simpler[index]);
    return result;
}

// Whether two conditions compare the same subject anywhere. Their topics only say that they may.
static bool share_subject(Term left, Term right) {
    if (!are_related(left, right))
        return false;
    if (left->kind < TERM_ALL && right->kind < TERM_ALL)
        return !is_condition(left) || !is_condition(right) ||
               node_of(left)->subject == node_of(right)->subject;
    Term list = left->kind >= TERM_ALL ? left : right;
    for (size_t index = 0; index < list->count; index++)
        if (share_subject(list->operands[index], list == left ? right : left))
            return true;
    return false;
}

static bool is_independent(const Term *items, size_t count, Term conjunct) {
    if (!is_condition(conjunct) || conjunct->kind == TERM_ALL)
        return false;
    while (count--)
        if (are_related(items[count], conjunct) && share_subject(items[count], conjunct))
            return false;
    return true;
}

// Adds the first conjuncts at once, as far as none has a bearing on another. Returns how many.
static size_t add_independent(Terms *terms, Term *known, const Term *added, size_t count) {
    Parts old = term_conjuncts(known);
    Term items[old.count + count + 1];
    size_t filled = 0, taken = 0;
    for (; filled < old.count; filled++)
        items[filled] = old.items[filled];
    for (; taken < count; taken++) {
        if (is_independent(items, filled, added[taken]))
            items[filled++] = added[taken];
        else if (!term_is(added[taken], 1))
            break;
    }
    if (filled > old.count)
        *known = connect(terms, TERM_ALL, items, filled);
    return taken;
}

Term term_conjunction(Terms *terms, Term known, Parts added) {
    for (size_t index = 0; index < added.count && !term_is(known, 0); index++) {
        if (index + 1 < added.count)
            index += add_independent(terms, &known, added.items + index, added.count - index);
        if (index == added.count)
            break;
        Term next = added.items[index];
        bool is_plain =
            !term_is_constant(known) && !term_is_constant(next) && next->kind != TERM_ALL;
        known = (is_plain ? add_conjunct : term_and)(terms, known, next);
    }
    return known;
}

Term term_and(Terms *terms, Term left, Term right) {
    if (term_is_constant(left))
        return left->value ? right : left;
    if (term_is_constant(right))
        return right->value ? left : right;
    Parts added = term_conjuncts(&right);
    if (added.count > term_conjuncts(&left).count)
        return term_and(terms, right, left);
    Recent *recent = recent_for(terms->conjunctions, left, right);
    if (recent->left != left || recent->right != right)
        *recent = (Recent){left, right, term_conjunction(terms, left, added)};
    return recent->result;
}

static Term select_conjuncts(Terms *terms, Term condition, Term other, bool shared) {
    Parts parts = term_conjuncts(&condition);
    Parts others = term_conjuncts(&other);
    Term items[parts.count + 1];
    size_t count = 0;
    size_t position = 0;
    for (size_t index = 0; index < parts.count; index++) {
        while (position < others.count && others.items[position]->id < parts.items[index]->id)
            position++;
        if ((position < others.count && others.items[position] == parts.items[index]) == shared)
            items[count++] = parts.items[index];
    }
    return connect(terms, TERM_ALL, items, count);
}

Term term_shared_conjuncts(Terms *terms, Term left, Term right) {
    return left == right ? left : select_conjuncts(terms, left, right, true);
}

Term term_other_conjuncts(Terms *terms, Term condition, Term known) {
    return select_conjuncts(terms, condition, known, false);
}

Term term_or(Terms *terms, Term left, Term right) {
    if (term_is_constant(left))
        return left->value ? left : right;
    if (term_is_constant(right))
        return right->value ? right : left;
    Term shared = term_shared_conjuncts(terms, left, right);
    Term neither = term_and(terms, term_not(terms, term_other_conjuncts(terms, left, shared)),
                            term_not(terms, term_other_conjuncts(terms, right, shared)));
    return term_and(terms, shared, term_not(terms, neither));
}
