// An input is a parameter of an entry point, a member of what it is given, or what a call reads
// from an object or a text, as `tensor.size(0)` and `atoi(argv[1])` do. What an unseen function
// computes from other numbers is none: it may well be clamped.
#include "rules/scale/inputs.h"

#include "analysis/scale/width.h"
#include "analysis/threads/ragged.h"
#include "base/text.h"
#include "rules/launch/shared_bytes.h"
#include "rules/scale/stand_ins.h"
#include "rules/support/element.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_SELECTOR = 64 // a small constant picks an axis or a base; a larger one is an amount
};

typedef struct {
    const IrNode *node;
    bool is_input;
    Term first; // what the same question to the same object first gave
} CallResult;

static Map *results_of(const Engine *engine) {
    static const char key = 0;
    return engine_attachment(engine, &key, sizeof(Map));
}

// An object's size is taken not to change between a check and a use, as in `t.size(0)` twice.
static Term first_result(const Engine *engine, const Call *call) {
    static const char key = 0;
    Map *firsts = engine_attachment(engine, &key, sizeof *firsts);
    const void *question[call->count + 2];
    question[0] = call->function;
    question[1] = call->self.term;
    for (size_t index = 0; index < call->count; index++)
        question[index + 2] = call->arguments[index].term;
    if (!map_get(firsts, question, sizeof question))
        map_put(engine->arena, firsts, question, sizeof question, call->result.term);
    return map_get(firsts, question, sizeof question);
}

static Term as_first_result(Term term, void *results) {
    const CallResult *result = term->symbol ? map_get_pointer(results, term) : NULL;
    return result ? result->first : NULL;
}

static Term with_first_results(const Engine *engine, Term term) {
    return term_rewrite(engine->terms, term, as_first_result, results_of(engine));
}

// What the runtime tells about the machine, such as the number of devices, is nobody's choice.
static void remember_answers(const Engine *engine, const Call *call) {
    static const CallResult answer = {0};
    for (size_t index = 0; index < call->count; index++) {
        const IrType *type = argument_pointee(call_argument(call, index));
        Term address = call->arguments[index].term;
        Term told = address && type && type->kind == TYPE_INTEGER
                        ? memory_peek(engine, address, type).term
                        : NULL;
        if (told)
            map_put_pointer(engine->arena, results_of(engine), told, &answer);
    }
}

void remember_result(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const char *name = call->function->name;
    if (call->function->is_library && text_starts_with(name, "cu") &&
        (strstr(name, "Device") || strstr(name, "Occupancy")))
        remember_answers(engine, call);
    Term result = call->result.term;
    if (!result || !result->symbol || !call->node || call->node->type->kind != TYPE_INTEGER ||
        !(call->function->is_library || call->is_unresolved) ||
        map_get_pointer(results_of(engine), result))
        return;
    bool has_object = call->self.term, has_number = false;
    for (size_t index = 0; index < call->count; index++) {
        Term argument = call->arguments[index].term;
        if (argument == result)
            return;
        bool is_address = argument && (argument->depends & DEPENDS_ADDRESS);
        has_object |= is_address;
        has_number |=
            !is_address && !(term_is_constant(argument) && argument->value <= MAX_SELECTOR);
    }
    CallResult known = {call->node, has_object && !has_number && !engine->launch, result};
    if (known.is_input)
        known.first = first_result(engine, call);
    map_put_pointer(engine->arena, results_of(engine), result,
                    arena_copy(engine->arena, &known, sizeof known));
}

typedef struct {
    const IrNode *node;
    bool is_callers; // the memory was there before the entry point
} LoadPlace;

static Map *places_of(const Engine *engine) {
    static const char key = 0;
    return engine_attachment(engine, &key, sizeof(Map));
}

void remember_load(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    if (access->launch || access->kind != ACCESS_READ || !access->node || !access->type ||
        access->type->kind != TYPE_INTEGER || access->node->in_model)
        return;
    Term value = memory_peek(engine, access->pointer.term, access->type).term;
    if (!value || value->kind != TERM_APPLY || map_get_pointer(places_of(engine), value))
        return;
    const Region *region = access->target.region;
    LoadPlace place = {access->node,
                       region && (region->kind == REGION_UNKNOWN || region->is_preset)};
    map_put_pointer(engine->arena, places_of(engine), value,
                    arena_copy(engine->arena, &place, sizeof place));
}

InputSource source_of_input(const Engine *engine, Term atom) {
    const LoadPlace *place = map_get_pointer(places_of(engine), atom);
    if (atom->kind == TERM_APPLY && !call_behind(engine, atom))
        return !place || place->is_callers ? INPUT_MEMBER : INPUT_OVERWRITTEN;
    EACH(parameter, &engine->entry->parameters)
        if ((*parameter)->name && atom->symbol->name &&
            text_equal((*parameter)->name, atom->symbol->name))
            return INPUT_DIRECT;
    return call_behind(engine, atom) && !in_fortran(engine) ? INPUT_DIRECT : INPUT_OVERWRITTEN;
}

const IrNode *call_behind(const Engine *engine, Term atom) {
    const CallResult *result = map_get_pointer(results_of(engine), atom);
    return result ? result->node : NULL;
}

bool is_size_of_object(const Engine *engine, Term atom) {
    const IrNode *call = call_behind(engine, atom);
    const IrFunction *callee = call ? ir_callee(call) : NULL;
    return callee && callee->is_library && callee->owner;
}

// The search for what the source loads an unknown by. The earliest load is nearest to the user.
typedef struct {
    const Engine *engine;
    Term atom;
    const char *name;
    int steps_left;
    bool is_property; // of the device, which is no input wherever the program keeps it
} InputName;

static void find_property(const IrNode *node, void *found) {
    const IrType *record = node->kind == IR_FIELD ? node->operands.items[0]->type->element : NULL;
    if (record)
        *(bool *)found |= text_equal(record->name, "cudaDeviceProp");
}

static void name_from(InputName *search, Value value, const IrNode *written) {
    if (search->name || !value.term || !term_contains(value.term, search->atom) ||
        search->steps_left-- <= 0)
        return;
    const IrNode *node = value.origin ? value.origin->node : NULL;
    for (size_t side = 0; node && (node->kind == IR_BINARY || node->kind == IR_CONVERT) && side < 2;
         side++)
        name_from(search, value.origin->operands[side], ir_operand(node, side));
    if (!search->name && value.term == search->atom && written &&
        ir_without_conversions(written)->kind == IR_LOAD) {
        search->name = describe_name(search->engine, written);
        ir_walk(written, find_property, &search->is_property);
    }
}

static void name_from_launch(InputName *search, const Launch *launch) {
    for (int axis = 0; axis < 3; axis++) {
        name_from(search, launch->grid[axis], NULL);
        name_from(search, launch->block[axis], NULL);
    }
    for (size_t index = 0; launch->argument_nodes && index < launch->count; index++)
        name_from(search, launch->arguments[index], launch->argument_nodes[index]);
    if (launch->run)
        EACH(comparison, &launch->run->comparisons)
            for (size_t side = 0; side < 2; side++)
                name_from(search, comparison->operands[side], ir_operand(comparison->node, side));
}

static const char *name_of(const Engine *engine, const Launch *launch, Value amount, Term atom) {
    const IrNode *call = call_behind(engine, atom);
    const IrFunction *callee = call ? ir_callee(call) : NULL;
    const char *name = atom->kind == TERM_SYMBOL ? atom->symbol->name : NULL;
    InputName search = {engine, atom, .steps_left = MAX_ORIGIN_STEPS};
    name_from(&search, amount, NULL);
    if (launch)
        name_from_launch(&search, launch);
    const LoadPlace *place = search.name ? NULL : map_get_pointer(places_of(engine), atom);
    if (place) {
        search.name = describe_name(engine, place->node);
        ir_walk(place->node, find_property, &search.is_property);
    }
    if (search.is_property)
        return NULL;
    if (name && *name && !(callee && name == callee->name))
        return name;
    return search.name ? search.name : describe_name(engine, call);
}

bool is_input(const Engine *engine, Term atom) {
    const CallResult *result = map_get_pointer(results_of(engine), atom);
    if (may_be_round(engine, atom) || atom->range.high < INT32_MAX || region_loaded(atom) ||
        (atom->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK | DEPENDS_PER_THREAD | DEPENDS_ADDRESS)))
        return false;
    if (result)
        return result->is_input;
    return atom->kind == TERM_SYMBOL || ((atom->depends & DEPENDS_LOADED) && !*atom->symbol->name);
}

static int64_t memory_bytes(const Engine *engine) {
    int64_t stated = engine->options->largest.memory_bytes;
    return stated ? stated : (int64_t)LARGEST_GPU_GIB << 30;
}

static int64_t most_of(const Engine *engine, const char *name) {
    EACH(size, &engine->options->largest.sizes)
        if (text_equal(size->name, name))
            return MIN(size->most, memory_bytes(engine));
    return memory_bytes(engine);
}

// Fortran hands every variable to unseen code by reference, after which it is a new unknown. Its
// values before and after are no two inputs.
static bool repeats_a_variable(const Engine *engine, const ScaleInputs *inputs, const char *name) {
    EACH(input, inputs)
        if (in_fortran(engine) && text_equal(input->name, name))
            return true;
    return false;
}

bool pose_threshold(const Engine *engine, const Launch *launch, Value amount, int64_t most,
                    Term assumed, Threshold *threshold) {
    if (!(amount.term->depends & (DEPENDS_OPAQUE | DEPENDS_LOOSE)))
        return false;
    Term known = term_and(engine->terms, state_known(engine), assumed);
    *threshold =
        (Threshold){.amount = with_first_results(engine, state_simplify(engine, amount.term)),
                    .most = most,
                    .known = with_first_results(engine, known)};
    if (most >= INT32_MAX) {
        open_launch(engine, threshold);
        free_loaded_row(engine, threshold);
    }
    spell_out_powers(engine, threshold);
    if (most)
        take_known_sides(engine, threshold);
    if (most >= INT32_MAX)
        drop_data(engine, threshold);
    TermList atoms = scale_unknowns(engine, threshold->known, threshold->amount);
    EACH(atom, &atoms) {
        const char *name = is_input(engine, *atom) ? name_of(engine, launch, amount, *atom) : NULL;
        if (name && !repeats_a_variable(engine, &threshold->inputs, name))
            PUSH(engine->arena, &threshold->inputs,
                 (ScaleInput){*atom, name, .most = most_of(engine, name)});
        else if ((*atom)->range.high >= INT32_MAX || term_contains(threshold->amount, *atom))
            return false;
    }
    threshold->known = term_and(engine->terms, threshold->known,
                                with_first_results(engine, forgotten_checks(engine, &atoms)));
    return threshold->inputs.count;
}

static Term and_at_most(const Engine *engine, Term known, Term amount, int64_t most) {
    Terms *terms = engine->terms;
    return term_and(terms, known, term_less_equal(terms, amount, term_constant(terms, most)));
}

typedef struct {
    const Engine *engine;
    Term condition;
    int steps_left;
} Fitting;

// Adds that the 32-bit products and narrowings behind a value hold what they are given.
static void add_fitting(Fitting *fitting, Value value) {
    if (!value.origin || value.term->range.high <= INT32_MAX || fitting->steps_left-- <= 0 ||
        (value.term->depends & DEPENDS_ADDRESS))
        return;
    const IrNode *node = value.origin->node;
    if (is_product_in(value, 4) || is_narrowing(node))
        fitting->condition = and_at_most(fitting->engine, fitting->condition, value.term,
                                         type_range(node->type).high);
    add_fitting(fitting, value.origin->operands[0]);
    add_fitting(fitting, value.origin->operands[1]);
}

Term launch_fits(const Engine *engine, const Launch *launch, Term except) {
    Term fits = engine->one, threads = thread_count(engine, launch);
    if (launch->shared_bytes.term != except && !term_is_constant(launch->shared_bytes.term))
        fits = and_at_most(engine, fits, launch->shared_bytes.term,
                           MAX(DEFAULT_SHARED_BYTES, launch->shared_bytes.term->range.low));
    if (threads != except)
        fits = and_at_most(engine, fits, threads, MAX_BLOCK_THREADS);
    for (int axis = 0; axis < 3; axis++)
        if (launch->grid[axis].term != except)
            fits = and_at_most(engine, fits, launch->grid[axis].term,
                               axis ? MAX_BLOCKS_IN_Y : INT32_MAX);
    return fits;
}

Term launch_is_exact(const Engine *engine, const Launch *launch) {
    Fitting fitting = {engine, .condition = engine->one, .steps_left = MAX_ORIGIN_STEPS};
    for (int axis = 0; axis < 3; axis++)
        add_fitting(&fitting, launch->grid[axis]);
    const IrVariables *parameters = launch->kernel ? &launch->kernel->parameters : NULL;
    for (size_t index = 0; parameters && index < MIN(launch->count, parameters->count); index++) {
        const IrType *type = parameters->items[index]->type;
        Value argument = launch->arguments[index];
        if (type->kind != TYPE_INTEGER || !argument.term)
            continue;
        add_fitting(&fitting, argument);
        if (type->size == 4)
            fitting.condition =
                and_at_most(engine, fitting.condition, argument.term, type_range(type).high);
    }
    return fitting.condition;
}

int64_t value_at(const Engine *engine, const Threshold *threshold, Term term) {
    term = with_first_results(engine, term);
    EACH(stand_in, &threshold->stand_ins)
        term = term_substitute(engine->terms, term, stand_in->unknown, stand_in->replacement);
    return threshold_value(engine, threshold, term);
}

static bool holds_input(const Engine *engine, Value value, const ScaleInput *input) {
    return value.term && term_contains(with_first_results(engine, value.term), input->atom);
}

// The grid has a block for so many of the input.
static bool is_divided(const Engine *engine, const Launch *launch, const ScaleInput *input) {
    TermList quotients = {0};
    for (int axis = 0; axis < 3; axis++)
        find_quotients(engine, launch->grid[axis].term, &quotients);
    EACH(quotient, &quotients)
        if (holds_input(engine, value_of((*quotient)->operands[0]), input))
            return true;
    return false;
}

// A number that only configures a launch, and that the kernel is not told, is a setting such as a
// block size, whose caller knows its range. One that the kernel is given, that is divided among
// blocks or that measures a container is a size of the data.
bool rests_on_settings(const Engine *engine, const Launch *launch, const Threshold *threshold) {
    EACH(input, &threshold->inputs) {
        bool configures = holds_input(engine, launch->shared_bytes, input);
        bool is_told = is_size_of_object(engine, input->atom) || is_divided(engine, launch, input);
        for (int axis = 0; axis < 3; axis++)
            configures |= holds_input(engine, launch->grid[axis], input) ||
                          holds_input(engine, launch->block[axis], input);
        for (size_t index = 0; index < launch->count; index++)
            is_told |= holds_input(engine, launch->arguments[index], input);
        if (input->value > 1 && (is_told || !configures))
            return false;
    }
    return heuristic(engine, "untold-size-is-a-setting");
}

bool is_supported(const Engine *engine, int64_t elements, int64_t element_size) {
    int64_t stated = engine->options->largest.elements;
    return elements <= memory_bytes(engine) / element_size && (!stated || elements <= stated);
}

// A size that overflows at about the same input is no earlier limit, but a twin of this one.
static bool can_allocate(const Engine *engine, const Threshold *threshold, const Region *region) {
    NarrowParts parts = narrow_parts(engine, region->size, NULL);
    EACH(part, &parts)
        if (value_at(engine, threshold, part->value.term) > type_range(part->type).high / 10 * 11)
            return false;
    int64_t size = region->element ? MAX(1, region->element->size) : 1;
    return is_supported(engine, value_at(engine, threshold, region->size.term) / size, size);
}

bool is_input_supported(const Engine *engine, const Threshold *threshold) {
    EACH(region, engine->regions)
        if ((*region)->size.term && !term_is_constant((*region)->size.term) &&
            space_is_device_only((*region)->space) && !can_allocate(engine, threshold, *region))
            return false;
    double elements = 1;
    EACH(input, &threshold->inputs)
        for (int count = 0; count < input->degree; count++)
            elements *= (double)input->value;
    return elements < 0x1p62 && is_supported(engine, (int64_t)elements, 2);
}

bool is_launch_supported(const Engine *engine, const Launch *launch, const Threshold *threshold) {
    double threads = (double)value_at(engine, threshold, thread_count(engine, launch));
    for (int axis = 0; axis < 3; axis++)
        threads *= (double)value_at(engine, threshold, launch->grid[axis].term);
    return threads <= (double)memory_bytes(engine);
}

static int *attempts_at(Check *check, Location location) {
    Map *places = unit_attachment(check->engine, check->info, sizeof *places);
    uintptr_t key[] = {(uintptr_t)location.file, location.offset, location.length};
    int *attempts = map_get(places, key, sizeof key);
    if (!attempts) {
        attempts = NEW(check->engine->unit->arena, int);
        map_put(check->engine->unit->arena, places, key, sizeof key, attempts);
    }
    return attempts;
}

bool may_attempt(Check *check, Location location) {
    int *attempts = attempts_at(check, location);
    if (*attempts == MAX_SCALE_ATTEMPTS)
        return false;
    ++*attempts;
    return true;
}

Finding *report_limit(Check *check, const Threshold *threshold, Site site, const char *message) {
    Term inputs = check->engine->one;
    EACH(input, &threshold->inputs)
        if (input->value != 1)
            inputs = term_multiply(check->engine->terms, inputs, input->atom);
    Cause cause = {ASPECT_LIMIT, inputs, check->info,
                   site.function ? site.function->location.offset : 0};
    Finding *finding = report_from(check, cause, site.location, "%s", message);
    explain(check, finding, cause);
    *attempts_at(check, site.location) = MAX_SCALE_ATTEMPTS;
    return finding;
}

const char *describe_number(const Engine *engine, int64_t number) {
    if (number < 1000)
        return arena_format(engine->arena, "%" PRId64, number);
    return arena_format(engine->arena, "%s,%03" PRId64, describe_number(engine, number / 1000),
                        number % 1000);
}

// A size of 1 is only kept out of the way, which needs no saying if the rest tells the story.
static bool is_shown(const Threshold *threshold, const ScaleInput *input) {
    return input->value > 1 ||
           (!threshold->factor && term_contains(threshold->amount, input->atom));
}

const char *describe_threshold(const Engine *engine, const Threshold *threshold) {
    size_t count = 0, shown = 0;
    EACH(input, &threshold->inputs)
        count += is_shown(threshold, input);
    Builder text = {0};
    EACH(input, &threshold->inputs) {
        if (!is_shown(threshold, input))
            continue;
        const char *joint = count == 1          ? "once"
                            : !shown            ? "when"
                            : shown + 1 < count ? ","
                                                : " and";
        builder_format(engine->arena, &text, "%s %s %s %s", joint, input->name,
                       count == 1 ? "reaches" : "is", describe_number(engine, input->value));
        shown++;
    }
    return builder_text(&text);
}

const char *describe_product(const Engine *engine, const Threshold *threshold) {
    Builder text = {0};
    int factors = 0;
    if (threshold->factor > 1)
        builder_format(engine->arena, &text, "%" PRId64, threshold->factor);
    EACH(input, &threshold->inputs) {
        factors += input->degree > 0;
        for (int count = 0; count < input->degree; count++)
            builder_format(engine->arena, &text, "%s%s", text.count ? " * " : "", input->name);
    }
    return threshold->factor && factors > 1 ? builder_text(&text) : NULL;
}
