// Comparisons and choices in normal form.
#include "term/table.h"

#include "base/integer.h"

typedef Term Test(Terms *terms, Term term);

static Term comparison(Terms *terms, TermKind kind, Term operand, Term subject, Range bound) {
    Term term =
        term_intern(terms, &(struct TermNode){.kind = kind, .count = 1, .operands = &operand});
    node_of(term)->subject = subject;
    node_of(term)->bound = bound;
    node_of(term)->topics = topic_of(subject);
    return term;
}

// Tests each side of the choice in a term, if it is the only thing there that varies and that
// settles one of them: `(c ? 1 : 2) == 1` is `c`.
static Term test_each_side(Terms *terms, Term term, Test *test) {
    Parts parts = term_summands(&term);
    Term choice = NULL;
    for (size_t index = 0; index < parts.count; index++) {
        Term part = parts.items[index];
        if (!choice && (part->kind == TERM_CHOICE || is_condition(part)))
            choice = part;
        else if (!(part->depends & DEPENDS_ADDRESS))
            return NULL;
    }
    if (!choice)
        return NULL;
    int64_t factor = term_coefficient(term, choice);
    Term rest = term_subtract(terms, term, term_scale(terms, choice, factor));
    Term sides[2];
    for (int side = 0; side < 2; side++) {
        Term value =
            is_condition(choice) ? term_constant(terms, !side) : choice->operands[1 + side];
        sides[side] = test(terms, term_add(terms, rest, term_scale(terms, value, factor)));
    }
    if (!term_is_constant(sides[0]) && !term_is_constant(sides[1]))
        return NULL;
    return term_choice(terms, is_condition(choice) ? choice : choice->operands[0], sides[0],
                       sides[1]);
}

Term term_nonpositive(Terms *terms, Term term) {
    if (term->range.high <= 0 || term->range.low > 0)
        return term_constant(terms, term->range.high <= 0);
    Term lifted = test_each_side(terms, term, term_nonpositive);
    if (lifted)
        return lifted;
    int64_t scale;
    Term subject = term_subject(terms, term, &scale);
    int64_t constant = term_constant_part(term);
    // Clamping keeps the negations below in range, and no program compares with these.
    if (constant < INT64_MIN + 2 || constant > INT64_MAX - 2)
        constant += constant < 0 ? 2 : -2;
    int64_t limit = floor_divide(-constant, scale < 0 ? -scale : scale);
    int64_t sign = scale < 0 ? -1 : 1;
    Term operand = scale == sign && constant == term_constant_part(term)
                       ? term
                       : term_combination(terms, -limit, (Parts){&subject, &sign, 1});
    return comparison(terms, TERM_NONPOSITIVE, operand, subject,
                      scale < 0 ? (Range){-limit, INT64_MAX} : (Range){INT64_MIN, limit});
}

// Whether a term is an object's address, or the distance between two objects: never zero.
static bool is_nonzero_address(Term term) {
    Parts parts = term_summands(&term);
    bool found = false;
    for (size_t index = 0; index < parts.count; index++) {
        Term part = parts.items[index];
        if (!(part->depends & DEPENDS_ADDRESS))
            continue;
        if (part->kind != TERM_SYMBOL || part->range.low <= 0)
            return false;
        found = true;
    }
    return found;
}

Term term_zero(Terms *terms, Term term) {
    if (term_is_constant(term) || term->range.low > 0 || term->range.high < 0 ||
        is_nonzero_address(term))
        return term_constant(terms, term_is(term, 0));
    Term lifted = test_each_side(terms, term, term_zero);
    if (lifted)
        return lifted;
    int64_t scale;
    Term subject = term_subject(terms, term, &scale);
    int64_t constant = term_constant_part(term);
    if (constant == INT64_MIN)
        return comparison(terms, TERM_ZERO, term, term, (Range){0, 0});
    if (constant % scale)
        return term_constant(terms, 0);
    int64_t value = -constant / scale;
    return comparison(terms, TERM_ZERO, term_offset(terms, subject, -value), subject,
                      (Range){value, value});
}

Term term_equal(Terms *terms, Term left, Term right) {
    return term_zero(terms, term_subtract(terms, left, right));
}

Term term_less_equal(Terms *terms, Term left, Term right) {
    if (left->range.high <= right->range.low || left->range.low > right->range.high)
        return term_constant(terms, left->range.high <= right->range.low);
    return term_nonpositive(terms, term_subtract(terms, left, right));
}

Term term_less(Terms *terms, Term left, Term right) {
    return term_not(terms, term_less_equal(terms, right, left));
}

Term term_truth(Terms *terms, Term term) {
    return is_condition(term) ? term : term_not(terms, term_zero(terms, term));
}

// The summands that two terms have in common.
static Term shared_part(Terms *terms, Term left, Term right) {
    Parts parts = term_summands(&left);
    Term items[parts.count + 1];
    int64_t coefficients[parts.count + 1];
    size_t count = 0;
    for (size_t index = 0; index < parts.count; index++) {
        if (term_coefficient(right, parts.items[index]) == parts.coefficients[index]) {
            items[count] = parts.items[index];
            coefficients[count++] = parts.coefficients[index];
        }
    }
    return term_sum(terms, 0, (Parts){items, coefficients, count});
}

static bool is_boolean(Term term) {
    return is_condition(term) || term_is(term, 0) || term_is(term, 1);
}

static Term side_of(Term term, Term condition, bool holds) {
    if (term->kind != TERM_CHOICE)
        return term;
    if (term->operands[0] == condition)
        return term->operands[holds ? 1 : 2];
    if (term->operands[0] == node_of(condition)->negation)
        return term->operands[holds ? 2 : 1];
    return term;
}

Term term_choice(Terms *terms, Term condition, Term then, Term otherwise) {
    if (term_is_constant(condition))
        return condition->value ? then : otherwise;
    then = side_of(then, condition, true);
    otherwise = side_of(otherwise, condition, false);
    if (then == otherwise)
        return then;
    if (is_boolean(then) && is_boolean(otherwise))
        return term_or(terms, term_and(terms, condition, then),
                       term_and(terms, term_not(terms, condition), otherwise));
    Term shared = shared_part(terms, then, otherwise);
    if (!term_is(shared, 0))
        return term_add(terms, shared,
                        term_choice(terms, condition, term_subtract(terms, then, shared),
                                    term_subtract(terms, otherwise, shared)));
    Term operands[] = {condition, then, otherwise};
    return term_intern(terms,
                       &(struct TermNode){.kind = TERM_CHOICE, .count = 3, .operands = operands});
}

// Gives a choice the range that only its maker knows. It stays a choice between the same terms.
static Term with_bounds(Term term, Term left, Term right, bool is_minimum) {
    if (term->kind == TERM_CHOICE && term->operands[1] == left && term->operands[2] == right) {
        Range *range = &node_of(term)->term.range;
        if (is_minimum)
            range->high =
                left->range.high < right->range.high ? left->range.high : right->range.high;
        else
            range->low = left->range.low > right->range.low ? left->range.low : right->range.low;
    }
    return term;
}

Term term_minimum(Terms *terms, Term left, Term right) {
    Term choice = term_choice(terms, term_less_equal(terms, left, right), left, right);
    return with_bounds(choice, left, right, true);
}

Term term_maximum(Terms *terms, Term left, Term right) {
    Term choice = term_choice(terms, term_less_equal(terms, right, left), left, right);
    return with_bounds(choice, left, right, false);
}
