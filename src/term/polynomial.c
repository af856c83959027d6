// Sums and products in normal form. Coefficients wrap at 64 bits, as the machine's do.
#include "term/table.h"

// A product of two sums with more summands than this is left unexpanded.
enum {
    MAX_EXPANSION = 64
};

static int64_t wrapping_add(int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left + (uint64_t)right);
}

static int64_t wrapping_multiply(int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left * (uint64_t)right);
}

int64_t greatest_common_divisor(int64_t left, int64_t right) {
    uint64_t larger = left < 0 ? -(uint64_t)left : (uint64_t)left;
    uint64_t smaller = right < 0 ? -(uint64_t)right : (uint64_t)right;
    if (larger == 1 || smaller == 1)
        return 1;
    while (smaller) {
        uint64_t rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    return larger > INT64_MAX ? 1 : (int64_t)larger;
}

int64_t term_constant_part(Term term) {
    return term->kind == TERM_CONSTANT || term->kind == TERM_SUM ? term->value : 0;
}

int64_t term_coefficient(Term term, Term summand) {
    Parts parts = term_summands(&term);
    for (size_t index = 0; index < parts.count; index++)
        if (parts.items[index] == summand)
            return parts.coefficients[index];
    return 0;
}

inline Term term_sum(Terms *terms, int64_t constant, Parts parts) {
    if (!parts.count)
        return term_constant(terms, constant);
    if (parts.count == 1 && !constant && parts.coefficients[0] == 1)
        return parts.items[0];
    return term_intern(terms, &(struct TermNode){.kind = TERM_SUM,
                                                 .value = constant,
                                                 .count = (uint32_t)parts.count,
                                                 .operands = parts.items,
                                                 .coefficients = parts.coefficients});
}

// left + factor * right
static Term add_multiple(Terms *terms, Term left, Term right, int64_t factor) {
    if (right->kind == TERM_CONSTANT || !factor)
        return term_offset(terms, left, wrapping_multiply(factor, right->value));
    if (factor == 1 && left->kind == TERM_CONSTANT)
        return term_offset(terms, right, left->value);
    Parts first = term_summands(&left);
    Parts second = term_summands(&right);
    Term items[first.count + second.count + 1];
    int64_t coefficients[first.count + second.count + 1];
    size_t count = 0;
    for (size_t one = 0, two = 0; one < first.count || two < second.count;) {
        uint32_t first_id = one < first.count ? first.items[one]->id : UINT32_MAX;
        uint32_t second_id = two < second.count ? second.items[two]->id : UINT32_MAX;
        int64_t coefficient = 0;
        if (one < first.count && first_id <= second_id) {
            items[count] = first.items[one];
            coefficient = first.coefficients[one++];
        }
        if (two < second.count && second_id <= first_id) {
            items[count] = second.items[two];
            coefficient =
                wrapping_add(coefficient, wrapping_multiply(factor, second.coefficients[two++]));
        }
        if (coefficient)
            coefficients[count++] = coefficient;
    }
    int64_t constant = wrapping_add(term_constant_part(left),
                                    wrapping_multiply(factor, term_constant_part(right)));
    return term_sum(terms, constant, (Parts){items, coefficients, count});
}

Term term_add(Terms *terms, Term left, Term right) {
    return add_multiple(terms, left, right, 1);
}

Term term_subtract(Terms *terms, Term left, Term right) {
    return add_multiple(terms, left, right, -1);
}

Term term_offset(Terms *terms, Term term, int64_t amount) {
    if (!amount)
        return term;
    return term_sum(terms, wrapping_add(term_constant_part(term), amount), term_summands(&term));
}

Term term_scale(Terms *terms, Term term, int64_t factor) {
    return factor == 1 ? term : add_multiple(terms, term_constant(terms, 0), term, factor);
}

// A sum that is built in place, so that no term is made of its unfinished states.
typedef struct {
    Term *items;
    int64_t *coefficients;
    size_t count;
    int64_t constant;
} Total;

static void add_summand(Total *total, Term summand, int64_t coefficient) {
    size_t position = total->count;
    while (position && total->items[position - 1]->id > summand->id)
        position--;
    if (position && total->items[position - 1] == summand) {
        total->coefficients[position - 1] =
            wrapping_add(total->coefficients[position - 1], coefficient);
        return;
    }
    for (size_t index = total->count++; index > position; index--) {
        total->items[index] = total->items[index - 1];
        total->coefficients[index] = total->coefficients[index - 1];
    }
    total->items[position] = summand;
    total->coefficients[position] = coefficient;
}

static void add_to_total(Total *total, Term term, int64_t factor) {
    total->constant =
        wrapping_add(total->constant, wrapping_multiply(factor, term_constant_part(term)));
    Parts parts = term_summands(&term);
    for (size_t index = 0; index < parts.count; index++)
        add_summand(total, parts.items[index],
                    wrapping_multiply(factor, parts.coefficients[index]));
}

Term term_combination(Terms *terms, int64_t constant, Parts parts) {
    size_t room = 1;
    for (size_t index = 0; index < parts.count; index++)
        room += term_summands(&parts.items[index]).count;
    Term items[room];
    int64_t coefficients[room];
    Total total = {items, coefficients, 0, constant};
    for (size_t index = 0; index < parts.count; index++)
        add_to_total(&total, parts.items[index], parts.coefficients[index]);
    size_t count = 0;
    for (size_t index = 0; index < total.count; index++) {
        items[count] = items[index];
        coefficients[count] = coefficients[index];
        count += coefficients[index] != 0;
    }
    return term_sum(terms, total.constant, (Parts){items, coefficients, count});
}

static Term multiply_factors(Terms *terms, Term left, Term right) {
    Parts first = term_factors(&left);
    Parts second = term_factors(&right);
    Term items[first.count + second.count + 1];
    size_t count = 0;
    for (size_t one = 0, two = 0; one < first.count || two < second.count;) {
        bool takes_first = two == second.count ||
                           (one < first.count && first.items[one]->id < second.items[two]->id);
        items[count++] = takes_first ? first.items[one++] : second.items[two++];
    }
    return term_intern(
        terms,
        &(struct TermNode){.kind = TERM_PRODUCT, .count = (uint32_t)count, .operands = items});
}

Term term_multiply(Terms *terms, Term left, Term right) {
    if (term_is_constant(left))
        return term_scale(terms, right, left->value);
    if (term_is_constant(right))
        return term_scale(terms, left, right->value);
    Parts first = term_summands(&left);
    Parts second = term_summands(&right);
    if (first.count * second.count > MAX_EXPANSION)
        return multiply_factors(terms, left, right);

    Term items[(2 * MAX_EXPANSION) + 1];
    int64_t coefficients[(2 * MAX_EXPANSION) + 1];
    size_t count = 0;
    items[count] = right;
    coefficients[count++] = term_constant_part(left);
    for (size_t one = 0; one < first.count; one++) {
        int64_t coefficient = first.coefficients[one];
        items[count] = first.items[one];
        coefficients[count++] = wrapping_multiply(coefficient, term_constant_part(right));
        for (size_t two = 0; two < second.count; two++) {
            items[count] = multiply_factors(terms, first.items[one], second.items[two]);
            coefficients[count++] = wrapping_multiply(coefficient, second.coefficients[two]);
        }
    }
    return term_combination(terms, 0, (Parts){items, coefficients, count});
}

Term term_subject(Terms *terms, Term term, int64_t *scale) {
    *scale = 1;
    if (term->kind != TERM_SUM)
        return term;
    Parts parts = term_summands(&term);
    if (!term->value && parts.count > 1 && parts.coefficients[0] == 1)
        return term;
    int64_t divisor = 0;
    for (size_t index = 0; index < parts.count; index++) {
        if (parts.coefficients[index] == INT64_MIN)
            return term_sum(terms, 0, parts);
        divisor = greatest_common_divisor(divisor, parts.coefficients[index]);
    }
    if (divisor)
        *scale = parts.coefficients[0] < 0 ? -divisor : divisor;
    int64_t coefficients[parts.count + 1];
    for (size_t index = 0; index < parts.count; index++)
        coefficients[index] = parts.coefficients[index] / *scale;
    return term_sum(terms, 0, (Parts){parts.items, coefficients, parts.count});
}

static int64_t product_or_left(int64_t left, int64_t right) {
    int64_t product;
    return __builtin_mul_overflow(left, right, &product) ? left : product;
}

int64_t term_multiple_of(Term term) {
    int64_t multiple = 1;
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_SUM:
        multiple = greatest_common_divisor(term->value, 0);
        for (size_t index = 0; index < term->count; index++)
            multiple = greatest_common_divisor(
                multiple, product_or_left(term->coefficients[index],
                                          term_multiple_of(term->operands[index])));
        return multiple;
    case TERM_PRODUCT:
        for (size_t index = 0; index < term->count; index++)
            multiple = product_or_left(multiple, term_multiple_of(term->operands[index]));
        return multiple;
    case TERM_CHOICE:
        return greatest_common_divisor(term_multiple_of(term->operands[1]),
                                       term_multiple_of(term->operands[2]));
    case TERM_SHIFT_LEFT:
        return term_multiple_of(term->operands[0]);
    default:
        return term->symbol && term->symbol->multiple_of > 1 ? term->symbol->multiple_of : 1;
    }
}

bool term_linear_in(Terms *terms, Term term, Term atom, Term *factor, Term *rest) {
    *factor = term_constant(terms, 0);
    Parts summands = term_summands(&term);
    for (size_t summand = 0; summand < summands.count; summand++) {
        if (!term_contains(summands.items[summand], atom))
            continue;
        Parts factors = term_factors(&summands.items[summand]);
        Term others = term_constant(terms, summands.coefficients[summand]);
        bool found = false;
        for (size_t index = 0; index < factors.count; index++) {
            if (factors.items[index] == atom && !found)
                found = true;
            else if (term_contains(factors.items[index], atom))
                return false;
            else
                others = term_multiply(terms, others, factors.items[index]);
        }
        *factor = term_add(terms, *factor, others);
    }
    *rest = term_subtract(terms, term, term_multiply(terms, *factor, atom));
    return true;
}
