// An argument breaks a precondition that the API table states for its function.
#include "rules/support/host.h"

#include "base/text.h"
#include "models/table/operand.h"
#include "rules/table/thrust.h"

typedef VECTOR(Access) Inputs; // of the algorithm that is running

static Argument operand_of(Check *check, const Call *call, const Effect *effect, size_t index) {
    return operand_evaluate(check->engine, call, &effect->operands[index]).argument;
}

static void check_even(Check *check, const Call *call, Term count) {
    const Engine *engine = check->engine;
    if (!term_is_constant(count) || count->value % 2 == 0)
        return;
    Finding *finding =
        report(check, call->site.location, "%s needs an even count, and fails with %s",
               describe_call(engine, call), describe_amount(engine, call, count));
    note_callers(check, finding, call->site);
    add_help(check, finding, "round the count and the buffer up to an even number");
}

static void check_least(Check *check, const Call *call, Argument given, Term least) {
    const Engine *engine = check->engine;
    if (!given.value.term || !least ||
        state_decide(engine, term_less(engine->terms, given.value.term, least)) != ALWAYS)
        return;
    Finding *finding = report(
        check, call->site.location, "%s fails, because %s is %s and must be at least %s",
        describe_call(engine, call),
        given.node && ir_without_conversions(given.node)->kind == IR_INTEGER
            ? "a leading dimension"
            : describe_node(engine, given.node, "an argument"),
        describe_amount(engine, call, given.value.term), describe_amount(engine, call, least));
    note_callers(check, finding, call->site);
    add_help(check, finding,
             "in a column-major matrix, the leading dimension is at least the number of rows that "
             "are stored, before any transposition");
}

static void check_equal(Check *check, const Call *call, const Effect *effect) {
    const Engine *engine = check->engine;
    Term left = operand_of(check, call, effect, 0).value.term;
    Term right = operand_of(check, call, effect, 1).value.term;
    if (!left || !right || state_decide(engine, term_equal(engine->terms, left, right)) != NEVER)
        return;
    Finding *finding =
        report(check, call->site.location, "%s fails, because %s differ: they are %s and %s",
               describe_call(engine, call), effect->operands[2].text,
               describe_amount(engine, call, left), describe_amount(engine, call, right));
    note_callers(check, finding, call->site);
    add_help(check, finding, "make the descriptors or the plan agree with this call");
}

static void check_required(Check *check, const Call *call, const Effect *effect) {
    const Engine *engine = check->engine;
    Term condition = operand_of(check, call, effect, 0).value.term;
    if (condition && state_decide(engine, term_truth(engine->terms, condition)) == NEVER)
        note_callers(check,
                     report(check, call->site.location, "%s fails, because %s",
                            describe_call(engine, call), effect->operands[1].text),
                     call->site);
}

// A program may make such a call on any memory and shrug off its failure, so this is a warning.
static void check_allocator(Check *check, const Call *call, const Effect *effect) {
    const Engine *engine = check->engine;
    Argument pointer = operand_of(check, call, effect, 0);
    const Region *region = pointer_region(engine, pointer.value.term, NULL);
    if (!region || region->kind != REGION_ALLOCATION || region->space == SPACE_UNKNOWN ||
        !region->allocator || !name_matches(region->allocator, effect->operands[1].text))
        return;
    Finding *finding = report(check, call->site.location, "%s needs %s, and %s comes from '%s'",
                              describe_call(engine, call), effect->operands[2].text,
                              describe_memory(engine, pointer.node, region), region->allocator);
    finding->severity = SEVERITY_WARNING;
    note_region(check, finding, region);
    note_callers(check, finding, call->site);
}

// The first bytes of a wider zero are zero too.
static void check_factor(Check *check, const Call *call, const Effect *effect) {
    const Engine *engine = check->engine;
    Operand address = operand_evaluate(engine, call, &effect->operands[0]);
    Term bytes = operand_of(check, call, effect, 1).value.term;
    const Region *region = pointer_region(engine, address.argument.value.term, NULL);
    const IrType *type = region && region->variable ? region->variable->type : NULL;
    if (!type || region->kind != REGION_VARIABLE || !term_is_constant(bytes) ||
        (type->kind != TYPE_FLOAT && !text_equal(type->name, "__half")) ||
        type->size == bytes->value ||
        (type->size > bytes->value &&
         (type->kind != TYPE_FLOAT ||
          term_is(operand_is_nonzero(engine, address).argument.value.term, 0))))
        return;
    Finding *finding =
        report(check, call->site.location, "%s reads a factor of %s bytes from %s, which is a '%s'",
               describe_call(engine, call), describe_term(engine, bytes),
               describe_region(engine, region), type->spelling);
    note_region(check, finding, region);
    note_callers(check, finding, call->site);
    add_help(check, finding, "nothing converts it: give it the type that the call computes in");
}

// Whether two ranges are sure to share a byte. One of unknown size counts as its first byte.
static bool ranges_overlap(const Engine *engine, Term first, Term first_bytes, Term second,
                           Term second_bytes) {
    Terms *terms = engine->terms;
    Term distance = term_subtract(terms, second, first);
    if (distance->depends & DEPENDS_ADDRESS || term_is(first_bytes, 0) || term_is(second_bytes, 0))
        return false;
    Term below = term_less(terms, distance, first_bytes ? first_bytes : engine->one);
    Term above = term_less(terms, term_scale(terms, distance, -1),
                           second_bytes ? second_bytes : engine->one);
    return term_is(distance, 0) || state_decide(engine, term_and(terms, below, above)) == ALWAYS;
}

static void report_overlap(Check *check, const Call *call, const char *memory) {
    Finding *finding = report(check, call->site.location,
                              "%s does not work in place, and its input and output overlap in %s",
                              describe_call(check->engine, call), memory);
    note_callers(check, finding, call->site);
    add_help(check, finding, "give the output a buffer of its own");
}

// An operand that is an object, such as an iterator, is passed as the address of a copy.
static void check_disjoint(Check *check, const Call *call, const Effect *effect) {
    const Engine *engine = check->engine;
    Argument first = operand_of(check, call, effect, 0);
    Argument second = operand_of(check, call, effect, 2);
    const Region *region = first.value.term && second.value.term
                               ? pointer_region(engine, first.value.term, NULL)
                               : NULL;
    if (!region || region->space == SPACE_STACK || region->is_many ||
        !ranges_overlap(engine, first.value.term, operand_of(check, call, effect, 1).value.term,
                        second.value.term, operand_of(check, call, effect, 3).value.term))
        return;
    report_overlap(check, call, describe_memory(engine, first.node, region));
}

static void on_call(Check *check, const Call *call) {
    const Model *model = api_model(check->engine, call->function);
    if (!model)
        return;
    EACH(effect, &model->effects) {
        bool is_matrix = effect->verb == VERB_READ_MATRIX || effect->verb == VERB_WRITE_MATRIX ||
                         effect->verb == VERB_UPDATE_MATRIX;
        if (!effect_applies(check->engine, call, effect))
            continue;
        // A call that only asks for a size does not look at its buffers.
        if (effect->verb == VERB_SIZE_QUERY &&
            term_is(operand_of(check, call, effect, 0).value.term, 0))
            return;
        if (effect->verb == VERB_EVEN)
            check_even(check, call, operand_of(check, call, effect, 0).value.term);
        else if (effect->verb == VERB_EQUAL)
            check_equal(check, call, effect);
        else if (effect->verb == VERB_REQUIRE)
            check_required(check, call, effect);
        else if (effect->verb == VERB_NOT_FROM)
            check_allocator(check, call, effect);
        else if (effect->verb == VERB_FACTOR)
            check_factor(check, call, effect);
        else if (effect->verb == VERB_DISJOINT)
            check_disjoint(check, call, effect);
        else if (effect->verb == VERB_AT_LEAST)
            check_least(check, call, operand_of(check, call, effect, 0),
                        operand_of(check, call, effect, 1).value.term);
        else if (is_matrix && effect->operands[1].kind != EXPRESSION_NUMBER) // else a vector
            check_least(check, call, operand_of(check, call, effect, 3),
                        operand_of(check, call, effect, 1).value.term);
    }
}

// Thrust's algorithms publish their reads and then their writes.
static void on_access(Check *check, const Access *access) {
    Inputs *inputs = check->state;
    const Engine *engine = check->engine;
    const Call *call = access->call;
    if (!call || access->launch || access->type || !access->is_only_target ||
        access->side != SIDE_DEVICE || !access->target.region || access->target.region->is_many ||
        !name_matches(call->function->name, NEVER_IN_PLACE " " ONLY_EXACTLY_IN_PLACE))
        return;
    if (access->kind == ACCESS_READ) {
        PUSH(engine->arena, inputs, *access);
        return;
    }
    bool may_coincide = name_matches(call->function->name, ONLY_EXACTLY_IN_PLACE);
    EACH(input, inputs)
        if (!(may_coincide && state_decide(engine, term_equal(engine->terms, input->pointer.term,
                                                              access->pointer.term)) != NEVER) &&
            ranges_overlap(engine, input->pointer.term, input->bytes.term, access->pointer.term,
                           access->bytes.term))
            report_overlap(check, call,
                           describe_memory(engine, access->node, access->target.region));
}

static void on_return(Check *check, const Call *call) {
    if (name_matches(call->function->name, "thrust::*") && !check->engine->launch)
        ((Inputs *)check->state)->count = 0;
}

const Rule rule_invalid_library_argument = {.state_size = sizeof(Inputs),
                                            .on_call = on_call,
                                            .on_return = on_return,
                                            .on_access = on_access};
