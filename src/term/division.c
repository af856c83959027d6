// Division, remainders, bit operations and wrapping. Wherever the operands' ranges allow, masks and
// shifts become divisions and divisions become polynomials, so that equal indices look equal.
#include "term/table.h"

#include "base/integer.h"

// What is left of a term when the summands that `divisor` divides are taken out. With `exactly`,
// only a summand's coefficient counts, so that what was taken out can be divided in normal form.
static Term without_multiples(Terms *terms, Term term, int64_t divisor, bool exactly) {
    Parts parts = term_summands(&term);
    Term items[parts.count + 1];
    int64_t coefficients[parts.count + 1];
    size_t count = 0;
    for (size_t index = 0; index < parts.count; index++) {
        int64_t needed = divisor / greatest_common_divisor(divisor, parts.coefficients[index]);
        if ((exactly ? 1 : term_multiple_of(parts.items[index])) % needed) {
            items[count] = parts.items[index];
            coefficients[count++] = parts.coefficients[index];
        }
    }
    return term_sum(terms, floor_remainder(term_constant_part(term), divisor),
                    (Parts){items, coefficients, count});
}

static Term divide_coefficients(Terms *terms, Term term, int64_t divisor) {
    Parts parts = term_summands(&term);
    int64_t coefficients[parts.count + 1];
    for (size_t index = 0; index < parts.count; index++)
        coefficients[index] = parts.coefficients[index] / divisor;
    return term_sum(terms, term_constant_part(term) / divisor,
                    (Parts){parts.items, coefficients, parts.count});
}

static int64_t common_factor(Term term, int64_t with) {
    Parts parts = term_summands(&term);
    int64_t factor = greatest_common_divisor(with, term_constant_part(term));
    for (size_t index = 0; index < parts.count; index++)
        factor = greatest_common_divisor(factor, parts.coefficients[index]);
    return factor;
}

static bool is_bounded(Range range) {
    return range.low != INT64_MIN && range.high != INT64_MAX;
}

static Term divide_by_positive(Terms *terms, Term left, int64_t divisor) {
    Range range = left->range;
    if (is_bounded(range) && range.low / divisor == range.high / divisor)
        return term_constant(terms, range.low / divisor);
    int64_t factor = common_factor(left, divisor);
    if (factor > 1)
        return divide_by_positive(terms, divide_coefficients(terms, left, factor),
                                  divisor / factor);
    if (divisor == 1)
        return left;

    Term rest = without_multiples(terms, left, divisor, true);
    if (rest != left && range.low >= 0 && rest->range.low >= 0) {
        Term whole = divide_coefficients(terms, term_subtract(terms, left, rest), divisor);
        return term_add(terms, whole, divide_by_positive(terms, rest, divisor));
    }
    int64_t both;
    if (left->kind == TERM_DIVIDE && term_is_constant(left->operands[1]) &&
        left->operands[1]->value > 0 &&
        !__builtin_mul_overflow(left->operands[1]->value, divisor, &both))
        return divide_by_positive(terms, left->operands[0], both);
    return term_pair(terms, TERM_DIVIDE, left, term_constant(terms, divisor));
}

// The quotient, if `right` is an atom that is a factor of every summand.
static Term cancel_atom(Terms *terms, Term left, Term right) {
    Term factor;
    Term rest;
    if (right->kind == TERM_SUM || term_is_constant(right))
        return left == right && !term_is(right, 0) ? term_constant(terms, 1) : NULL;
    return term_linear_in(terms, left, right, &factor, &rest) && term_is(rest, 0) ? factor : NULL;
}

static bool is_below(Term left, Term right) {
    return left->range.low >= 0 && left->range.high < right->range.low;
}

Term term_divide(Terms *terms, Term left, Term right) {
    if (term_is_constant(right) && right->value > 0)
        return divide_by_positive(terms, left, right->value);
    if (term_is_constant(right) && right->value < 0 && right->value != INT64_MIN)
        return term_scale(terms, divide_by_positive(terms, left, -right->value), -1);
    if (is_below(left, right))
        return term_constant(terms, 0);
    Term quotient = cancel_atom(terms, left, right);
    return quotient ? quotient : term_pair(terms, TERM_DIVIDE, left, right);
}

Term term_remainder(Terms *terms, Term left, Term right) {
    if (is_below(left, right))
        return left;
    if (!term_is_constant(right) || !right->value || right->value == INT64_MIN)
        return cancel_atom(terms, left, right) ? term_constant(terms, 0)
                                               : term_pair(terms, TERM_REMAINDER, left, right);
    int64_t divisor = right->value < 0 ? -right->value : right->value;
    if (term_is_constant(left))
        return term_constant(terms, left->value % divisor);
    Term rest = without_multiples(terms, left, divisor, false);
    if (term_is(rest, 0) || (rest != left && left->range.low >= 0 && rest->range.low >= 0))
        return term_remainder(terms, rest, right);
    return term_pair(terms, TERM_REMAINDER, left, term_constant(terms, divisor));
}

// `value & mask` for a value that is not negative, if the mask is one run of bits.
static Term select_bits(Terms *terms, Term value, int64_t mask) {
    uint64_t lowest = (uint64_t)mask & -(uint64_t)mask;
    uint64_t above = (uint64_t)mask + lowest;
    if ((above & (above - 1)) || lowest > INT64_MAX)
        return NULL;
    if (above && above <= INT64_MAX)
        value = term_remainder(terms, value, term_constant(terms, (int64_t)above));
    // An address that is aligned by hand must still show its region.
    if (value->depends & DEPENDS_ADDRESS)
        return term_subtract(terms, value,
                             term_remainder(terms, value, term_constant(terms, (int64_t)lowest)));
    return term_scale(terms, divide_by_positive(terms, value, (int64_t)lowest), (int64_t)lowest);
}

// Whether every bit of `low` is below every bit of `high`.
static bool has_lower_bits(Term low, Term high) {
    uint64_t multiple = (uint64_t)term_multiple_of(high);
    return low->range.low >= 0 && (uint64_t)low->range.high < (multiple & -multiple);
}

static Term bit_and(Terms *terms, Term left, Term right) {
    if (left == right || term_is(right, -1))
        return left;
    if (term_is(right, 0) || has_lower_bits(left, right) || has_lower_bits(right, left))
        return term_constant(terms, 0);
    if (is_condition(left) && is_condition(right))
        return term_and(terms, left, right);
    if (term_is_constant(right) && left->range.low >= 0)
        return select_bits(terms, left, right->value);
    return NULL;
}

static Term bit_or(Terms *terms, TermKind kind, Term left, Term right) {
    if (left == right)
        return kind == TERM_BIT_OR ? left : term_constant(terms, 0);
    if (term_is(right, 0) || has_lower_bits(left, right) || has_lower_bits(right, left))
        return term_add(terms, left, right);
    if (kind == TERM_BIT_OR && is_condition(left) && is_condition(right))
        return term_or(terms, left, right);
    return NULL;
}

static Term shift(Terms *terms, TermKind kind, Term left, Term right) {
    if (term_is(left, 0) || term_is(right, 0))
        return left;
    if (term_is_constant(right) && right->value > 0 && right->value < 64) {
        if (kind == TERM_SHIFT_LEFT)
            return term_scale(terms, left, (int64_t)((uint64_t)1 << right->value));
        if (term_is_constant(left))
            return term_constant(terms, left->value >> right->value);
        if (left->range.low >= 0 && right->value < 63)
            return divide_by_positive(terms, left, (int64_t)1 << right->value);
    }
    return term_pair(terms, kind, left, right);
}

Term term_bitwise(Terms *terms, TermKind kind, Term left, Term right) {
    if (kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT)
        return shift(terms, kind, left, right);
    if (term_is_constant(left) && term_is_constant(right))
        return term_constant(terms, kind == TERM_BIT_AND  ? left->value & right->value
                                    : kind == TERM_BIT_OR ? left->value | right->value
                                                          : left->value ^ right->value);
    if (term_is_constant(left) || (!term_is_constant(right) && right->id < left->id))
        return term_bitwise(terms, kind, right, left);
    Term simpler =
        kind == TERM_BIT_AND ? bit_and(terms, left, right) : bit_or(terms, kind, left, right);
    return simpler ? simpler : term_pair(terms, kind, left, right);
}

Term term_wrap(Terms *terms, Term term, Range type) {
    if ((term->range.low >= type.low && term->range.high <= type.high) || !is_bounded(type))
        return term;
    uint64_t mask = (uint64_t)type.high - (uint64_t)type.low;
    if (term_is_constant(term))
        return term_constant(
            terms, type.low + (int64_t)(((uint64_t)term->value - (uint64_t)type.low) & mask));
    if (term->kind == TERM_WRAP && (uint64_t)(term->range.high - term->range.low) >= mask)
        return term_wrap(terms, term->operands[0], type);
    return term_intern(
        terms, &(struct TermNode){.kind = TERM_WRAP, .range = type, .count = 1, .operands = &term});
}
