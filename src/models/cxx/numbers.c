// Mathematics and arithmetic intrinsics. Sizes and grids are computed with these, so constants are
// folded and whole numbers stay exact; anything else is a function of its operands and no more.
#include "base/text.h"
#include "models/cxx/objects.h"
#include "models/cxx/sequence.h"

#include <math.h>
#include <string.h>

static void give_pure_within(const Use *use, Range range) {
    Term operands[MAX_PURE_OPERANDS];
    if (use->count > MAX_PURE_OPERANDS || !ir_is_scalar(return_type(use))) {
        give_opaque(use);
        return;
    }
    for (size_t index = 0; index < use->count; index++)
        operands[index] = operand_value(use, operand(use, index)).term;
    const char *name =
        arena_format(use->engine->arena, "%s/%s", use->member, return_type(use)->spelling);
    give_term(use, term_pure(use->engine, name, range, operands, use->count));
}

static void give_pure(const Use *use) {
    give_pure_within(use, type_range(return_type(use)));
}

static Term real_operand(const Use *use, size_t index) {
    Operand number = operand(use, index);
    Term term = operand_value(use, number).term;
    return number.type->kind == TYPE_FLOAT ? term : as_real(use, term);
}

// What is not finite stays a function of the operands.
static void give_real(const Use *use, double value) {
    if (return_type(use)->kind != TYPE_FLOAT || !isfinite(value))
        give_pure(use);
    else
        give_term(use, term_real(use->terms, return_type(use)->size == 4 ? (float)value : value));
}

static void fold(const Use *use) {
    static const struct {
        const char *name;
        double (*compute)(double);
    } functions[] = {{"ceil", ceil}, {"floor", floor}, {"round", round}, {"trunc", trunc},
                     {"sqrt", sqrt}, {"cbrt", cbrt},   {"log2", log2},   {"log10", log10},
                     {"log", log},   {"exp2", exp2},   {"fabs", fabs},   {"abs", fabs}};
    double value = 0;
    if (term_real_value(real_operand(use, 0), &value))
        for (size_t index = 0; index < COUNT_OF(functions); index++)
            if (text_starts_with(use->member, functions[index].name)) {
                give_real(use, functions[index].compute(value));
                return;
            }
    give_pure(use);
}

// ceil and floor
static void round_quotient(const Use *use) {
    Engine *engine = use->engine;
    Term real = real_operand(use, 0);
    Term whole = whole_number(engine, real);
    if (!whole && real->kind == TERM_APPLY && text_equal(real->symbol->name, "real/")) {
        Term dividend = whole_number(engine, real->operands[0]);
        Term divisor = whole_number(engine, real->operands[1]);
        // A quotient of whole numbers that is rounded counts blocks or tiles, so neither is
        // negative.
        if (dividend && divisor && divisor->range.high > 0 &&
            heuristic(engine, "rounded-quotient-of-counts")) {
            if (text_starts_with(use->member, "ceil"))
                dividend = term_add(use->terms, dividend, term_offset(use->terms, divisor, -1));
            whole = term_divide(use->terms, dividend, divisor);
        }
    }
    if (whole && return_type(use)->kind == TYPE_FLOAT)
        give_term(use, as_real(use, whole));
    else
        fold(use);
}

static void power(const Use *use) {
    double base = 0, exponent = 0;
    bool is_known = term_real_value(real_operand(use, 0), &base) &&
                    term_real_value(real_operand(use, 1), &exponent);
    give_real(use, is_known ? pow(base, exponent) : NAN);
}

static void absolute(const Use *use) {
    if (return_type(use)->kind != TYPE_INTEGER) {
        fold(use);
        return;
    }
    Term number = integer_operand(use, 0);
    give_term(use, term_maximum(use->terms, number, term_scale(use->terms, number, -1)));
}

// Code that has only `fminf` to hand clamps whole numbers with it.
static Term real_extreme(const Use *use, bool is_least, Term left, Term right) {
    Term operands[] = {left, right};
    double first = 0, second = 0;
    if (term_real_value(left, &first) && term_real_value(right, &second))
        return operands[(second < first) == is_least];
    Term one = whole_number(use->engine, left), other = whole_number(use->engine, right);
    if (one && other)
        return as_real(use, (is_least ? term_minimum : term_maximum)(use->terms, one, other));
    return term_pure(use->engine, is_least ? "fmin" : "fmax", ANY_INTEGER, operands, 2);
}

static Value extreme_of(const Use *use, const IrType *type, bool is_least, Value left,
                        Value right) {
    Term term = NULL;
    if (type->kind == TYPE_FLOAT) {
        term = real_extreme(use, is_least, left.term, right.term);
    } else {
        // A negative term of an unsigned type stands for a great number, as the engine's `<` knows.
        static const IrNode less = {.kind = IR_BINARY, .operation = OP_LESS};
        Term is_less = arithmetic_binary(use->engine, &less, type, left, right).term;
        if (is_less == term_less(use->terms, left.term, right.term))
            term = (is_least ? term_minimum : term_maximum)(use->terms, left.term, right.term);
        else
            term = term_choice(use->terms, is_less, is_least ? left.term : right.term,
                               is_least ? right.term : left.term);
    }
    return term == left.term ? left : term == right.term ? right : value_of(term);
}

// `std::min({a, b, c})`
static bool extreme_of_list(const Use *use) {
    IrType *type = return_type(use);
    if (use->count != 1 || !ir_is_scalar(type) ||
        !is_named(operand(use, 0).type, "std::initializer_list"))
        return false;
    Span list = span_of(use, operand(use, 0));
    if (!is_few(list.count.term) || list.count.term->value < 1)
        return false;
    Value result = {0};
    for (int64_t index = 0; index < list.count.term->value; index++) {
        Value item = memory_read(
            use->engine, term_offset(use->terms, list.first.position.term, index * type->size),
            type);
        result = index ? extreme_of(use, type, is_member(use, "min"), result, item) : item;
    }
    give(use, result, type);
    return true;
}

// min, max and clamp. The standard library's return a reference, here to a copy.
static void extreme(const Use *use) {
    if (extreme_of_list(use))
        return;
    bool by_reference = return_type(use)->kind == TYPE_POINTER;
    IrType *type = by_reference ? return_type(use)->element : return_type(use);
    bool is_clamp = is_member(use, "clamp");
    if (use->count != (is_clamp ? 3U : 2U) || !ir_is_scalar(type) ||
        !ir_is_scalar(operand(use, 0).type)) {
        give_opaque(use);
        return;
    }
    Value result =
        extreme_of(use, type, strstr(use->member, "min") != NULL,
                   operand_as(use, operand(use, 0), type), operand_as(use, operand(use, 1), type));
    if (is_clamp)
        result = extreme_of(use, type, true, result, operand_as(use, operand(use, 2), type));
    if (by_reference) {
        Operand copy = temporary(use, type);
        memory_write(use->engine, copy.address.term, type, result);
        result = copy.address;
    }
    give(use, result, type);
}

// __mul24 keeps 24 bits of each factor. A constant with more is there to lose them, as in a hash.
static void multiply(const Use *use) {
    Term left = integer_operand(use, 0), right = integer_operand(use, 1);
    Range kept = return_type(use)->is_signed ? (Range){-0x800000, 0x7FFFFF} : (Range){0, 0xFFFFFF};
    if (left->range.low > kept.high || left->range.high < kept.low ||
        right->range.low > kept.high || right->range.high < kept.low)
        give_pure(use);
    else
        give_term(use, term_multiply(use->terms, left, right));
}

// ceil_div, round_up and round_down
static void divide(const Use *use) {
    Term dividend = integer_operand(use, 0), divisor = integer_operand(use, 1);
    if (!is_member(use, "round_down"))
        dividend = term_add(use->terms, dividend, term_offset(use->terms, divisor, -1));
    Term quotient = term_divide(use->terms, dividend, divisor);
    give_term(use, text_starts_with(use->member, "round")
                       ? term_multiply(use->terms, quotient, divisor)
                       : quotient);
}

// gcd and lcm
static void common_factor(const Use *use) {
    Term left = integer_operand(use, 0), right = integer_operand(use, 1);
    if (!term_is_constant(left) || !term_is_constant(right) || left->value < 1 ||
        right->value < 1) {
        give_pure(use);
        term_lose_atoms(use->call->result.term);
        return;
    }
    int64_t factor = greatest_common_divisor(left->value, right->value);
    give_term(use, is_member(use, "gcd") ? term_constant(use->terms, factor)
                                         : term_scale(use->terms, left, right->value / factor));
}

// lround and its kin
static void round_to_integer(const Use *use) {
    Term whole = use->count == 1 ? whole_number(use->engine, real_operand(use, 0)) : NULL;
    if (whole)
        give_term(use, whole);
    else
        give_pure(use);
}

// The number is in the type, so the object need not exist.
static void give_type_constant(const Use *use) {
    const IrTemplateArguments *arguments = &use->call->function->owner->template_arguments;
    IrType *type = return_type(use);
    if (arguments->count == 2 && (type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL))
        give_number(use, arguments->items[1].value);
    else
        give_opaque(use);
}

static void count_bits(const Use *use) {
    Term number = integer_operand(use, 0);
    int64_t width = 8 * operand(use, 0).type->size;
    if (!term_is_constant(number) || number->value <= 0) {
        give_pure_within(use, (Range){0, width});
        return;
    }
    unsigned long long bits = (unsigned long long)number->value;
    int64_t count = strstr(use->member, "pop") ? __builtin_popcountll(bits)
                    : strstr(use->member, "clz")
                        ? __builtin_clzll(bits) - (64 - width)
                        : __builtin_ctzll(bits) + !strstr(use->member, "ctz");
    give_number(use, count);
}

static void random_number(const Use *use) {
    give_term(use, term_unknown(use->engine, (Range){0, INT32_MAX}, "rand()"));
}

static void assume(const Use *use) {
    state_assume(use->engine, term_truth(use->terms, integer_operand(use, 0)));
}

// The lowering of `delete[]` counts elements with this.
static void object_size(const Use *use) {
    Term pointer = operand(use, 0).value.term;
    const Region *region = pointer_region(use->engine, pointer, NULL);
    if (region && region->base == pointer && region->size.term)
        give_term(use, region->size.term);
    else
        give_opaque(use);
}

// cuRAND's device functions take a generator's state by pointer.
static void use_generator(const Use *use) {
    for (size_t index = 0; index < use->count; index++) {
        Operand state = operand(use, index);
        if (state.type->kind != TYPE_POINTER ||
            !text_starts_with(state.type->element->name, "curandState"))
            continue;
        Term size = size_of(use, state.type->element);
        touch(use, state.value, state.node, size,
              is_member(use, "curand_init") ? ACCESS_WRITE : ACCESS_READ, running_side(use));
        memory_forget(use->engine, state.value.term, size);
    }
    give_opaque(use);
}

const Model number_models[] = {
    IN(":: std thrust cuda Kokkos amrex::Math"),
    {"curand curand4 curand_init curand_uniform* curand_normal* curand_log_normal* curand_poisson*",
     use_generator, NULL},
    {"min max umin umax llmin llmax ullmin ullmax fmin fminf fmax fmaxf clamp", extreme, NULL},
    {"abs labs llabs", absolute, NULL},
    {"ceil ceilf ceill floor floorf floorl", round_quotient, NULL},
    {"round roundf trunc truncf sqrt sqrtf cbrt cbrtf log2 log2f log10 log10f log logf exp2 exp2f "
     "fabs fabsf",
     fold, NULL},
    {"pow powf", power, NULL},
    {"__mul24 __umul24", multiply, NULL},
    {"ceil_div round_up round_down", divide, NULL},
    {"gcd lcm", common_factor, NULL},
    {"lrint* llrint* lround* llround*", round_to_integer, NULL},
    {"__popc __popcll __clz __clzll __ffs __ffsll __builtin_popcount* __builtin_clz* "
     "__builtin_ctz* __builtin_ffs*",
     count_bits, NULL},
    {"sin sinf cos cosf tan tanf asin* acos* atan* sinh* cosh* tanh* sinpi* cospi* exp expf exp10* "
     "expm1* log1p* rsqrt* rcbrt* erf* lgamma lgammaf tgamma* hypot* fma fmaf fmod fmodf fdim* "
     "fdivide* remainder* copysign* ldexp* scalbn* rint* "
     "nearbyint* normcdf* isnan isinf isfinite signbit __isnan* __isinf* __signbit* __sinf __cosf "
     "__tanf __expf __exp10f __logf __log2f __log10f __powf __saturatef __fadd_* __fsub_* __fmul_* "
     "__fdiv* __fmaf_* __fma_* __frcp_* __fsqrt_* __frsqrt_* __dadd_* __dmul_* __ddiv_* "
     "__float2int* __float2uint* __float2ll* __float2ull* __float_as_* __double2int* "
     "__double2float* __double2hiint __double2loint __double_as_* __hiloint2double __int2float* "
     "__int2double* __int_as_* __uint2float* __uint_as_* __longlong_as_* __brev* __byte_perm "
     "__mulhi __umulhi __mul64hi __umul64hi __sad __usad __funnelshift_* __dp4a __dp2a* __vadd* "
     "__vsub* __vcmp* __vabs* __builtin_inf* __builtin_huge_val*",
     give_pure, NULL},
    {"__builtin_assume_aligned __builtin_launder launder", give_first, NULL},
    {"__builtin_assume __assume", assume, NULL},
    {"__builtin_dynamic_object_size", object_size, NULL},
    {"rand random lrand48", random_number, NULL},
    {"srand srandom srand48 drand48 stoi stol stoll stoul stoull stof stod "
     "to_string clock clock64 setw setprecision setfill __builtin_nan*",
     give_opaque, NULL},
    IN("at at::cuda"),
    {"ceil_div ATenCeilDiv round_up", divide, NULL},
    IN("amrex RAJA"),
    {"min max", extreme, NULL},
    IN("std::integral_constant"),
    {"conversion operator()", give_type_constant, NULL},
    IN("std::numeric_limits"),
    {"*", give_pure, NULL},
    {0},
};
