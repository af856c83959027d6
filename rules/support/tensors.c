// Finds work that takes a tensor's device or its contiguity for granted.
#include "rules/support/tensors.h"

#include "base/text.h"
#include "rules/support/host.h"

#include <string.h>

const char tensor_host_help[] =
    "work on the copy that 'cpu()' returns, or read one element with 'item'";

const char *describe_tensor(const Engine *engine, const char *name) {
    return name ? arena_format(engine->arena, "'%s'", name) : "a tensor";
}

static const Storage *matching_storage(const Engine *engine, const Region *region,
                                       bool (*matches)(const Storage *storage)) {
    const Storage *storage = tensor_storage(engine, region);
    return storage && !space_is_pageable(region->space) && (!matches || matches(storage)) ? storage
                                                                                          : NULL;
}

// A kernel with no body here is taken to use its arguments.
const Storage *storage_used_by(const Engine *engine, const Work *work,
                               bool (*matches)(const Storage *storage)) {
    const Storage *found = NULL;
    for (size_t index = 0; !found && index < work->access_count; index++)
        found = matching_storage(engine, work->accesses[index].target.region, matches);
    const Launch *launch = work->launch;
    for (size_t index = 0; !found && launch && !launch->run && index < launch->count; index++)
        found = matching_storage(
            engine, pointer_region(engine, launch->arguments[index].term, NULL), matches);
    return found;
}

// Where some functions, or those that they lead to, first take each kind of care.
typedef struct {
    IrUnit *unit;
    bool crosses_files;
    Map visited;
    IrFunctions pending;
    Location places[CARE_COUNT];
} Examples;

// `x.t().contiguous()` repairs the code's own work, and says nothing of what callers may pass.
static bool packs_own_result(const IrNode *call) {
    bool has_result = false;
    EACH(operand, &call->operands)
        has_result |= *operand && (*operand)->kind == IR_SEQUENCE;
    return has_result && torch_care_of(ir_callee(call)) == CARE_CONTIGUITY;
}

static void find_care(const IrNode *node, void *context) {
    Examples *examples = context;
    IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (callee && !callee->is_library)
        PUSH(examples->unit->arena, &examples->pending, callee);
    else if (callee && !examples->places[torch_care_of(callee)].file && !packs_own_result(node))
        examples->places[torch_care_of(callee)] = node->location;
}

static void find_examples(Examples *examples) {
    IrUnit *unit = examples->unit;
    IrFunctions bound = examples->crosses_files ? bound_functions(unit) : (IrFunctions){0};
    EACH(function, &unit->functions)
        PUSH(unit->arena, &examples->pending, *function);
    EACH(function, &bound)
        PUSH(unit->arena, &examples->pending, *function);
    for (size_t index = 0; index < examples->pending.count; index++) {
        IrFunction *function = examples->pending.items[index];
        if (function->is_kernel ||
            !map_add(unit->arena, &examples->visited, &function, sizeof function))
            continue;
        const IrNode *body = ir_body(unit, function);
        if (examples->crosses_files || !function->foreign)
            ir_walk(body, find_care, examples);
    }
}

// A place that takes that care, or none. The other files of an extension count only for a function
// that Python calls, since any other may have a careful caller that is not seen.
static Location example_of(const Engine *engine, TorchCare care) {
    static const char keys[2];
    bool is_bound = is_bound_function(engine, engine->entry);
    Examples *examples = unit_attachment(engine, &keys[is_bound], sizeof *examples);
    if (!examples->unit) {
        *examples = (Examples){engine->unit, is_bound, .pending = {0}};
        find_examples(examples);
    }
    return examples->places[care];
}

// Another file's own check does not see that its caller here takes care, or that the twin rule
// applies.
static void withdraw(Check *check, Site site, Location location) {
    if (site.function && site.function->foreign)
        report(check, location, "a caller takes care of it")->standing = STANDING_WITHDRAWS;
}

// The device

static bool takes_tensors(const IrFunction *function) {
    EACH(parameter, &function->parameters)
        if (strstr((*parameter)->type->spelling, "::Tensor"))
            return true;
    return false;
}

static bool is_on_any_device(const Storage *storage) {
    return storage->device_index->kind == TERM_SYMBOL && storage->region->space != SPACE_PINNED;
}

// As in `TORCH_CHECK(x.get_device() == 0)`. Comparing two tensors' devices says nothing of the
// current one.
static bool is_index_tested(const Engine *engine, Term index) {
    Term known = state_known(engine);
    Parts facts = term_conjuncts(&known);
    for (size_t fact = 0; fact < facts.count; fact++)
        if (facts.items[fact]->kind == TERM_ZERO &&
            term_coefficient(facts.items[fact]->operands[0], index))
            return true;
    return state_range(engine, index).high == 0;
}

// A copy finds its devices by its pointers, so only kernels count.
void check_device_guard(Check *check, const Work *work, bool is_minded) {
    const Engine *engine = check->engine;
    const Storage *storage = work->launch ? storage_used_by(engine, work, is_on_any_device) : NULL;
    if (!storage || !takes_tensors(engine->entry))
        return;
    bool is_chosen = torch_has_chosen(engine, CHOSEN_DEVICE) || streams_sets_device(engine) ||
                     is_index_tested(engine, storage->device_index);
    Location example = is_chosen ? (Location){0} : example_of(engine, CARE_DEVICE);
    if (is_chosen || (example.file && !is_minded))
        withdraw(check, work->site, work->site.location);
    if (is_chosen || (example.file != NULL) != is_minded)
        return;
    Cause cause = CAUSE(DEVICE, engine->entry);
    Finding *finding =
        report_from(check, cause, work->site.location,
                    "%s runs on the current device, and %s may be on another",
                    describe_work(engine, work), describe_tensor(engine, storage->region->name));
    explain(check, finding, cause);
    add_note(check, finding, example, "the code chooses the device elsewhere, as here");
    note_callers(check, finding, work->site);
    add_help(check, finding,
             "declare 'const c10::cuda::CUDAGuard guard(%s.device());' before taking the stream",
             storage->region->name ? storage->region->name : "tensor");
}

// Contiguity

static bool is_written(const Access *access) {
    EACH(other, &access->launch->run->accesses)
        if ((other->kind & ACCESS_WRITE) && other->target.region == access->target.region)
            return true;
    return false;
}

// A caller in another file may have seen to it, above all for the outputs that it made. So for a
// function that is not bound, only inputs count, and only if it minds another parameter itself.
static Location care_taken(const Engine *engine, const Access *access,
                           const Arrangement *arrangement) {
    if (arrangement->copied.file)
        return arrangement->copied;
    if (is_bound_function(engine, engine->entry))
        return example_of(engine, CARE_CONTIGUITY);
    return is_written(access) ? (Location){0} : torch_parameter_minded(engine);
}

void check_contiguity(Check *check, const Access *access, bool is_minded) {
    const Engine *engine = check->engine;
    const Storage *storage = access->launch ? tensor_storage(engine, access->target.region) : NULL;
    const Arrangement *arrangement = storage ? storage->arrangement : NULL;
    if (!arrangement || !(access->target.offset->depends & DEPENDS_FREE))
        return;
    if (arrangement->is_examined || term_is(arrangement->is_contiguous, 1))
        withdraw(check, access->launch->site, storage->pointer);
    if (arrangement->is_examined || !(arrangement->is_given || arrangement->doubt))
        return;
    Cause cause = CAUSE(LAYOUT, arrangement);
    if (has_reported_from(check, cause, storage->pointer))
        return;
    Location example = care_taken(engine, access, arrangement);
    if (example.file && !is_minded)
        withdraw(check, access->launch->site, storage->pointer);
    if ((example.file || arrangement->doubt) != is_minded)
        return;
    const char *name = describe_tensor(engine, storage->tensor_name);
    Finding *finding =
        report_from(check, cause, storage->pointer,
                    "%s is given a raw pointer to %s, which may not be contiguous%s%s",
                    describe_kernel(engine, access->launch->kernel), name,
                    arrangement->doubt ? ": " : "", arrangement->doubt ? arrangement->doubt : "");
    explain(check, finding, cause);
    add_note(check, finding, access->site.location,
             "it indexes the pointer here, without the tensor's strides");
    add_note(check, finding, example,
             arrangement->copied.file
                 ? "this makes a contiguous copy, and leaves the original as it is"
                 : "the code minds contiguity elsewhere, as here");
    add_help(check, finding, "%s",
             arrangement->copied.file
                 ? "use the tensor that 'contiguous' returns"
                 : "test 'is_contiguous()' with TORCH_CHECK, or for an input use what "
                   "'contiguous()' returns");
}

// Both sides

// The first access by one side, and the paths on which that side makes any.
typedef struct {
    Location location;
    Term guard;
} SideUse;

void check_both_sides(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    const Storage *storage = tensor_storage(engine, region);
    if (!storage || region->space != SPACE_UNKNOWN || storage->may_be_pinned ||
        access->side == SIDE_EITHER || !access->is_only_target ||
        state_range(engine, storage->device).high < 1)
        return;
    SideUse *uses = engine_attachment(engine, storage, 2 * sizeof(SideUse));
    SideUse *own = &uses[access->side], *other = &uses[!access->side];
    own->location = own->guard ? own->location : access->site.location;
    own->guard =
        term_or(engine->terms, own->guard ? own->guard : engine->zero, engine->state.guard);
    if (!other->guard || state_decide(engine, other->guard) != ALWAYS)
        return;
    Finding *finding = report_from(check, CAUSE(SPACE, region), uses[SIDE_HOST].location,
                                   "host code uses the memory of %s, which the device uses too",
                                   describe_tensor(engine, region->name));
    finding->severity = SEVERITY_WARNING;
    explain(check, finding, CAUSE(SPACE, region));
    add_note(check, finding, uses[SIDE_DEVICE].location, "the device uses it here");
    add_help(check, finding, "%s", tensor_host_help);
}
