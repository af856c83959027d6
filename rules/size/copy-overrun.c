// A copy, a fill or a library call touches more bytes than its buffer has.
#include "rules/size/measure.h"

#include "models/table/api.h"
#include "rules/size/excess.h"
#include "rules/support/host.h"

// The excess in a loop's last iteration, if every iteration in the counter's range gets here.
static Term at_last_iteration(const Engine *engine, const Access *access, Term excess) {
    Parts parts = term_summands(&excess);
    if (parts.count != 1 || parts.items[0]->kind != TERM_SYMBOL ||
        parts.items[0]->depends != DEPENDS_ITERATION ||
        term_contains(access->guard, parts.items[0]) ||
        term_contains(access->facts, parts.items[0]))
        return excess;
    return term_constant(engine->terms, excess->range.high);
}

// `region` is the real one, of which the access may have a copy with its size restated. Returns the
// finding, or NULL.
static Finding *check_fit(Check *check, const Access *access, const Region *region) {
    const Engine *engine = check->engine;
    Terms *terms = engine->terms;
    Term size = state_simplify(engine, access->target.region->size.term);
    Term end = term_add(terms, access->target.offset, access->bytes.term);
    Term excess = at_last_iteration(engine, access, term_subtract(terms, end, size));
    // How much is moved between sides that do not conform is up to the compiler.
    bool is_proven = is_surplus(engine, excess, size);
    if (!(is_proven || exceeds_in_samples(engine, access, end, size)) ||
        sides_differ(engine, access->call))
        return NULL;

    Term offset = term_subtract(terms, term_add(terms, size, excess), access->bytes.term);
    Finding *finding = report_from(
        check, CAUSE(SIZE, region), access->site.location, "%s %s %s%s%s, and %s has only %s",
        describe_call(engine, access->call),
        api_has(engine, access->call->function, VERB_COVER) ? "covers"
                                                            : describe_access(access->kind),
        describe_byte_count(engine, access->call, access->bytes.term),
        term_is(offset, 0) ? "" : " from byte ",
        term_is(offset, 0) ? "" : describe_amount(engine, access->call, offset),
        describe_memory(engine, access->node, region), describe_amount(engine, access->call, size));
    if (!is_proven)
        finding->severity = SEVERITY_WARNING;
    note_region(check, finding, region);
    note_callers(check, finding, region->site);
    note_callers(check, finding, access->site);
    add_help(check, finding, "compute the allocation and the transfer from the same size");
    add_cause(check, finding, CAUSE(COUNT, region, access->bytes.term));
    add_cause(check, finding, CAUSE(LAYOUT, region));
    explain(check, finding, CAUSE(COUNT, region, access->bytes.term));
    // If the other buffer agrees with the count, this one's size is the odd one out.
    if (term_is(offset, 0) && buffer_of_size(engine, access->call, access->bytes.term))
        explain(check, finding, CAUSE(SIZE, region));
    return finding;
}

// One of several buffers that a condition chooses from may never come with this count, unless the
// same condition chooses the count.
static bool narrow_to_target(const Engine *engine, Access *access) {
    Term bytes = term_simplify(engine->terms, access->guard, access->bytes.term);
    bool is_chosen_alike =
        bytes != access->bytes.term && bytes != state_simplify(engine, access->bytes.term);
    access->bytes.term = bytes;
    return is_chosen_alike;
}

// A buffer is meant for the count if its size is made from unknowns too, or if the condition that
// chooses it also decided to allocate it.
static bool is_sized_for_use(const Engine *engine, Target target) {
    const Region *region = target.region;
    return ((region->size.term->depends & DEPENDS_OPAQUE) || target.when->id < region->base->id) &&
           follows_allocation(engine, region);
}

static void on_access(Check *check, const Access *given) {
    const Engine *engine = check->engine;
    const Region *region = given->target.region;
    if (!given->call || given->launch || given->type || !region || !region->size.term ||
        !given->bytes.term || term_is(given->bytes.term, 0) ||
        (region->kind == REGION_UNKNOWN && !region_is_inferred(region)) ||
        (given->side == SIDE_HOST && space_is_pageable(region->space)))
        return;
    Access access = *given;
    bool is_certain = access_is_certain(given);
    if (!is_certain && !is_first_use(engine, given) &&
        !only_allocation(engine, given->pointer.term) && !narrow_to_target(engine, &access) &&
        !is_sized_for_use(engine, given->target))
        return;
    Finding *finding = check_fit(check, &access, region);
    const Restated *restated = finding ? NULL : numbers_restate(engine, &access);
    finding = restated ? check_fit(check, &restated->access, region) : finding;
    if (!finding)
        return;
    note_restated(check, finding, restated);
    if (!is_certain)
        finding->severity = SEVERITY_WARNING;
}

// A call that moves or pins a range of addresses needs all of them, though it touches none.
static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (!api_has(engine, call->function, VERB_COVER))
        return;
    Argument pointer = api_operand(engine, call, VERB_COVER, 0);
    Access access = {.kind = ACCESS_READ,
                     .side = SIDE_EITHER,
                     .site = call->site,
                     .pointer = pointer.value,
                     .is_only_target = true,
                     .bytes = api_operand(engine, call, VERB_COVER, 1).value,
                     .node = pointer.node,
                     .call = call,
                     .guard = engine->state.guard,
                     .facts = engine->state.facts};
    access.target.region = pointer_region(engine, pointer.value.term, &access.target.offset);
    on_access(check, &access);
}

const Rule rule_copy_overrun = {.on_call = on_call, .on_access = on_access};
