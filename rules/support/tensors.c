// Finds work that takes a tensor's device or its contiguity for granted.
#include "rules/support/tensors.h"

#include "base/text.h"
#include "rules/support/host.h"

#include <string.h>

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

typedef struct {
    bool (*matches)(const IrFunction *function);
    Location found;
} CallSearch;

static void find_call(const IrNode *node, void *context) {
    CallSearch *search = context;
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (callee && !search->found.file && search->matches(callee))
        search->found = node->location;
}

// Where the file first calls such a function, or no place. `key` is the caller's own address.
static Location first_call(const Engine *engine, const void *key,
                           bool (*matches)(const IrFunction *function)) {
    CallSearch *search = unit_attachment(engine, key, sizeof *search);
    IrUnit *unit = engine->unit;
    if (!search->matches) {
        search->matches = matches;
        for (size_t index = 0; index < unit->functions.count && !search->found.file; index++)
            if (!unit->functions.items[index]->is_kernel)
                ir_walk(ir_body(unit, unit->functions.items[index]), find_call, search);
    }
    return search->found;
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
    static const char key;
    const Engine *engine = check->engine;
    const Storage *storage = work->launch ? storage_used_by(engine, work, is_on_any_device) : NULL;
    if (!storage || torch_has_chosen(engine, CHOSEN_DEVICE) || streams_sets_device(engine) ||
        !takes_tensors(engine->entry) || is_index_tested(engine, storage->device_index))
        return;
    Location example = first_call(engine, &key, chooses_device);
    if ((example.file != NULL) != is_minded)
        return;
    Cause cause = CAUSE(DEVICE, engine->entry);
    Finding *finding =
        report_from(check, cause, work->site.location,
                    "%s runs on the current device, and %s may be on another",
                    describe_work(engine, work), describe_tensor(engine, storage->region->name));
    explain(check, finding, cause);
    add_note(check, finding, example, "this file chooses the device elsewhere, as here");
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
// function that is not bound, only inputs count, and only if it minds another tensor itself.
static Location care_taken(const Engine *engine, const Access *access,
                           const Arrangement *arrangement) {
    static const char key;
    if (arrangement->copied.file)
        return arrangement->copied;
    if (is_bound_function(engine, engine->entry))
        return first_call(engine, &key, minds_contiguity);
    CallSearch search = {.matches = minds_contiguity};
    if (!is_written(access))
        ir_walk(ir_body(engine->unit, engine->entry), find_call, &search);
    return search.found;
}

void check_contiguity(Check *check, const Access *access, bool is_minded) {
    const Engine *engine = check->engine;
    const Storage *storage = access->launch ? tensor_storage(engine, access->target.region) : NULL;
    const Arrangement *arrangement = storage ? storage->arrangement : NULL;
    if (!arrangement || arrangement->is_examined ||
        !(arrangement->is_given || arrangement->doubt) ||
        !(access->target.offset->depends & DEPENDS_FREE))
        return;
    Cause cause = CAUSE(LAYOUT, arrangement);
    if (has_reported_from(check, cause, storage->pointer))
        return;
    Location example = care_taken(engine, access, arrangement);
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
