// C's operators and conversions, on terms.
//
// Terms are mathematical integers, and most index arithmetic never overflows, so wrapping is
// applied only where it shows. An unsigned value may stand as a negative term (`threadIdx.x - 1`)
// until it is compared or divided, and arithmetic on opaque numbers is taken to fit unless it looks
// like a hash.
#include "engine/memory/contents.h"

#include "base/text.h"

#include <math.h>

enum {
    LEAST_HASH_MULTIPLIER = 1 << 16
};

static bool within(Range range, Range type) {
    return range.low >= type.low && range.high <= type.high;
}

static bool looks_like_hash(Term term) {
    Parts parts = term_summands(&term);
    for (size_t index = 0; index < parts.count; index++) {
        TermKind kind = parts.items[index]->kind;
        int64_t coefficient = parts.coefficients[index];
        if (kind == TERM_BIT_XOR || kind == TERM_WRAP ||
            ((coefficient & 1) && coefficient >= LEAST_HASH_MULTIPLIER))
            return true;
    }
    return false;
}

static Term overflow(Engine *engine, const IrNode *node, Term exact, Term result) {
    if (node && !node->in_model) {
        Overflow event = {engine_site(engine, node->location), node, exact, value_of(result)};
        PUBLISH(engine, on_overflow, &event);
    }
    return result;
}

// The value that an exact result has in a type.
static Term fit(Engine *engine, const IrNode *node, Term term, const IrType *type) {
    Terms *terms = engine->terms;
    Range limits = type_range(type);
    if (type->size >= 8 || type->kind != TYPE_INTEGER || within(term->range, limits))
        return term;
    if (term_is_constant(term)) {
        Term wrapped = term_wrap(terms, term, limits);
        bool is_sign_change = term->value < 0 && term->value >= INT32_MIN;
        return is_sign_change ? wrapped : overflow(engine, node, term, wrapped);
    }
    if (type->size < 4)
        return within(state_range(engine, term), limits) ? term : term_wrap(terms, term, limits);
    if (term->kind == TERM_WRAP || looks_like_hash(term))
        return term_wrap(terms, term, limits);
    // A negative constant that went through an unsigned type.
    if (term_constant_part(term) > INT32_MAX && term_constant_part(term) <= UINT32_MAX)
        term = term_offset(terms, term, -((int64_t)1 << 32));
    if ((term->depends & (DEPENDS_OPAQUE | DEPENDS_LOOSE)) ||
        within(state_range(engine, term), (Range){INT32_MIN, limits.high}))
        return term;
    return overflow(engine, node, term, type->is_signed ? term : term_wrap(terms, term, limits));
}

// The condition under which an unsigned value has wrapped below zero. Opaque sizes are taken not
// to.
static Term is_wrapped(Engine *engine, Term term, const IrType *type) {
    if (type->is_signed || type->kind != TYPE_INTEGER || term->range.low >= 0)
        return engine->zero;
    bool subtracts = term_constant_part(term) < 0 || term->kind == TERM_CHOICE;
    Parts parts = term_summands(&term);
    for (size_t index = 0; index < parts.count; index++)
        subtracts |= parts.coefficients[index] < 0;
    bool is_size = (term->depends & DEPENDS_OPAQUE) && !(term->depends & DEPENDS_FREE);
    if (!subtracts || is_size)
        return engine->zero;
    return state_simplify(engine, term_less(engine->terms, term, engine->zero));
}

static Term less(Engine *engine, Term left, Term right, const IrType *type) {
    Terms *terms = engine->terms;
    Term plain = term_less(terms, left, right);
    Term left_wrapped = is_wrapped(engine, left, type);
    Term right_wrapped = is_wrapped(engine, right, type);
    return term_choice(terms, left_wrapped, term_and(terms, right_wrapped, plain),
                       term_or(terms, right_wrapped, plain));
}

static Term real_comparison(Engine *engine, bool is_equality, Term left, Term right) {
    double first;
    double second;
    if (term_real_value(left, &first) && term_real_value(right, &second))
        return term_constant(engine->terms, is_equality ? first == second : first < second);
    return term_truth(engine->terms, term_pure(engine, is_equality ? "real==" : "real<",
                                               (Range){0, 1}, (Term[]){left, right}, 2));
}

static Term compare(Engine *engine, IrOperation operation, Term left, Term right,
                    const IrType *type) {
    bool is_equality = operation == OP_EQUAL || operation == OP_NOT_EQUAL;
    bool is_negated =
        operation == OP_NOT_EQUAL || operation == OP_LESS_EQUAL || operation == OP_GREATER_EQUAL;
    bool is_reversed = operation == OP_GREATER || operation == OP_LESS_EQUAL;
    Term first = is_reversed ? right : left;
    Term second = is_reversed ? left : right;
    Term result;
    if (type->kind == TYPE_FLOAT)
        result = real_comparison(engine, is_equality, first, second);
    else if (is_equality && type->size == 4 && term_is(second, UINT32_MAX) && first->range.low < 0)
        result =
            term_equal(engine->terms, term_wrap(engine->terms, first, type_range(type)), second);
    else
        result = is_equality ? term_equal(engine->terms, first, second)
                             : less(engine, first, second, type);
    return is_negated ? term_not(engine->terms, result) : result;
}

static Term real_constant(Engine *engine, double value, const IrType *type) {
    return term_real(engine->terms, type->size == 4 ? (float)value : value);
}

static Term real_operation(Engine *engine, IrOperation operation, Term left, Term right,
                           const IrType *type) {
    static const char *const names[] = {"real+", "real-", "real*", "real/", "real?"};
    double first;
    double second;
    if (operation <= OP_DIVIDE && term_real_value(left, &first) &&
        term_real_value(right, &second)) {
        const double results[] = {first + second, first - second, first * second,
                                  second != 0 ? first / second : INFINITY};
        return real_constant(engine, results[operation], type);
    }
    return term_pure(engine, names[operation <= OP_DIVIDE ? operation : OP_DIVIDE + 1], ANY_INTEGER,
                     (Term[]){left, right}, 2);
}

// Division and right shifts, where the sign matters.
static Term divide(Engine *engine, IrOperation operation, Term left, Term right,
                   const IrType *type) {
    static const char *const names[] = {
        [OP_DIVIDE] = "/", [OP_REMAINDER] = "%", [OP_SHIFT_RIGHT] = ">>"};
    Terms *terms = engine->terms;
    bool is_wide_hash = type->size >= 8 && !type->is_signed && looks_like_hash(left);
    if (is_wide_hash || is_wrapped(engine, left, type) != engine->zero)
        left = type->size < 8 ? term_wrap(terms, left, type_range(type))
                              : term_pure(engine, "unsigned", type_range(type), &left, 1);
    if (is_wrapped(engine, right, type) != engine->zero)
        return term_pure(engine, names[operation], type_range(type), (Term[]){left, right}, 2);
    if (operation == OP_SHIFT_RIGHT)
        return term_bitwise(terms, TERM_SHIFT_RIGHT, left, right);
    return (operation == OP_DIVIDE ? term_divide : term_remainder)(terms, left, right);
}

static Term integer_operation(Engine *engine, IrOperation operation, Term left, Term right,
                              const IrType *type) {
    Terms *terms = engine->terms;
    switch (operation) {
    case OP_ADD:
        return term_add(terms, left, right);
    case OP_SUBTRACT:
        return term_subtract(terms, left, right);
    case OP_MULTIPLY:
        return term_multiply(terms, left, right);
    case OP_SHIFT_LEFT:
        return term_bitwise(terms, TERM_SHIFT_LEFT, left, right);
    case OP_BIT_AND:
        return term_bitwise(terms, TERM_BIT_AND, left, right);
    case OP_BIT_OR:
        return term_bitwise(terms, TERM_BIT_OR, left, right);
    case OP_BIT_XOR:
        return term_bitwise(terms, TERM_BIT_XOR, left, right);
    default:
        return divide(engine, operation, left, right, type);
    }
}

Value arithmetic_binary(Engine *engine, const IrNode *node, const IrType *type, Value left,
                        Value right) {
    IrOperation operation = node->operation;
    Term term;
    if (operation >= OP_EQUAL) {
        term = compare(engine, operation, left.term, right.term, type);
    } else if (type->kind == TYPE_FLOAT) {
        term = real_operation(engine, operation, left.term, right.term, type);
    } else {
        term = integer_operation(engine, operation, left.term, right.term, type);
        term = fit(engine, node, term, type);
    }
    return value_from(engine, term_limited(engine, term), node, left, right);
}

Term arithmetic_truth(Engine *engine, Value value, const IrType *type) {
    if (type->kind == TYPE_FLOAT)
        return compare(engine, OP_NOT_EQUAL, value.term, term_real(engine->terms, 0), type);
    return term_truth(engine->terms, value.term);
}

Value arithmetic_unary(Engine *engine, const IrNode *node, Value operand) {
    Terms *terms = engine->terms;
    const IrType *type = node->operands.items[0]->type;
    Term term;
    if (node->operation == OP_NOT)
        term = term_not(terms, arithmetic_truth(engine, operand, type));
    else if (type->kind == TYPE_FLOAT)
        term = real_operation(engine, OP_SUBTRACT, term_real(terms, 0), operand.term, type);
    else
        term = fit(engine, NULL,
                   term_offset(terms, term_scale(terms, operand.term, -1),
                               node->operation == OP_COMPLEMENT ? -1 : 0),
                   node->type);
    return value_from(engine, term, node, operand, (Value){0});
}

static bool is_operation(Term term, const char *name) {
    return term && term->kind == TERM_APPLY && text_equal(term->symbol->name, name);
}

Term whole_number(Engine *engine, Term term) {
    double real;
    if (term_real_value(term, &real) && fabs(real) < 0x1p62 && real == trunc(real))
        return term_constant(engine->terms, (int64_t)real);
    if (is_operation(term, "real"))
        return term->operands[0];
    Term (*combine)(Terms *, Term, Term) = is_operation(term, "real*")   ? term_multiply
                                           : is_operation(term, "real+") ? term_add
                                           : is_operation(term, "real-") ? term_subtract
                                                                         : NULL;
    Term left = combine && term->count == 2 ? whole_number(engine, term->operands[0]) : NULL;
    Term right = left ? whole_number(engine, term->operands[1]) : NULL;
    return right ? combine(engine->terms, left, right) : NULL;
}

static Term truncate_real(Engine *engine, Term term, const IrType *type) {
    double real;
    if (term_real_value(term, &real))
        term = term_real(engine->terms, trunc(real));
    Term whole = whole_number(engine, term);
    if (whole)
        return whole;
    if (is_operation(term, "real/")) {
        Term left = whole_number(engine, term->operands[0]);
        Term right = whole_number(engine, term->operands[1]);
        if (left && right)
            return term_divide(engine->terms, left, right);
    }
    return term_pure(engine, "int", type_range(type), &term, 1);
}

static Term to_real(Engine *engine, Term term, const IrType *from, const IrType *to) {
    double real;
    if (term_real_value(term, &real))
        return real_constant(engine, real, to);
    if (from->kind == TYPE_FLOAT)
        return term;
    if (term_is_constant(term) && (from->is_signed || term->value >= 0))
        return real_constant(engine, (double)term->value, to);
    return term_pure(engine, "real", ANY_INTEGER, &term, 1);
}

// The first cast of untyped memory says what it is meant to hold.
static Value to_pointer(Engine *engine, Value value, const IrType *from, const IrType *to) {
    if (!(value.term->depends & DEPENDS_ADDRESS) && !term_is_constant(value.term) &&
        from->kind != TYPE_POINTER)
        return value_of(pointer_unknown(engine, value.term, to, NULL));
    const Region *region = value.term->kind == TERM_SYMBOL ? value.term->symbol->region : NULL;
    if (region && !region->element && to->element && to->element->size)
        region_edit(engine, region)->element = to->element;
    return value;
}

// `(x - k) & ~63u` is below zero again once it is an int.
static Term extend_mask(Term term, void *terms) {
    if (term->kind != TERM_BIT_AND)
        return term->kind == TERM_SUM ? NULL : term;
    Term masked = term->operands[0], mask = term->operands[1];
    if (!term_is_constant(mask) || mask->value <= INT32_MAX || mask->value > UINT32_MAX ||
        masked->range.low >= 0)
        return term;
    return term_bitwise(terms, TERM_BIT_AND, masked, term_offset(terms, mask, -((int64_t)1 << 32)));
}

Value arithmetic_convert(Engine *engine, const IrNode *node, Value value, const IrType *from,
                         const IrType *to) {
    Term term = value.term;
    switch (to->kind) {
    case TYPE_POINTER:
        return to_pointer(engine, value, from, to);
    case TYPE_BOOL:
        term = arithmetic_truth(engine, value, from);
        break;
    case TYPE_FLOAT:
        term = to_real(engine, term, from, to);
        break;
    case TYPE_INTEGER:
        if (from->kind == TYPE_POINTER && to->size >= 8)
            return value;
        if (to->is_signed && to->size == 4 && term->range.high > INT32_MAX)
            term = term_rewrite(engine->terms, term, extend_mask, engine->terms);
        term = fit(engine, node, from->kind == TYPE_FLOAT ? truncate_real(engine, term, to) : term,
                   to);
        break;
    default:
        return (Value){0};
    }
    if (!node)
        return (Value){term, value.origin};
    return value_from(engine, term, node, value, (Value){0});
}
