// A buffer has a fixed size, and an index into it, or a copy to it, grows with an input.
#include "rules/scale/launch.h"
#include "rules/support/element.h"

static bool is_fixed_buffer(const Access *access) {
    const Region *region = access->target.region;
    if (access->target.kind != TARGET_REGION || !term_is_constant(region->size.term) ||
        region->size.term->value < 1 || region->kind == REGION_UNKNOWN)
        return false;
    if (!access->launch)
        return access->call && access->side != SIDE_HOST && !space_is_pageable(region->space);
    return !access->launch->is_assumed && !access->launch->is_library;
}

static const char *describe_capacity(const Engine *engine, const Access *access) {
    int64_t size = access->target.region->size.term->value;
    const IrType *element = access->target.region->element;
    while (element && element->kind == TYPE_ARRAY)
        element = element->element;
    int64_t unit = element && element->size && element->size < size && !(size % element->size)
                       ? element->size
                       : 1;
    return arena_format(engine->arena, "%s %s", describe_number(engine, size / unit),
                        unit > 1 ? "elements" : "bytes");
}

// A buffer's few elements leave no room for doubt about an input. A variable that is overwritten
// may hold a count that the device made, and an object may fix the members that size its slices.
static bool has_free_inputs(const Engine *engine, const Region *region,
                            const Threshold *threshold) {
    EACH(input, &threshold->inputs) {
        InputSource source = source_of_input(engine, input->atom);
        if (source == INPUT_OVERWRITTEN || (source == INPUT_MEMBER && region->space == SPACE_LOCAL))
            return false;
    }
    return true;
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Launch *launch = access->launch;
    remember_load(check, access);
    if (!access->bytes.term || !is_fixed_buffer(access))
        return;
    const Region *region = access->target.region;
    int64_t size = region->size.term->value;
    Value end = {term_add(engine->terms, access->target.offset, access->bytes.term),
                 access->bytes.origin};
    if (end.term->range.high <= size || !may_attempt(check, access->site.location))
        return;
    Term assumed = access_condition(engine, access);
    if (launch)
        assumed = term_and(engine->terms, assumed, launch_fits(engine, launch, NULL));
    Threshold threshold;
    if (!pose_threshold(engine, launch, end, size, assumed, &threshold) ||
        !has_free_inputs(engine, region, &threshold) || !find_threshold(engine, &threshold) ||
        !is_input_supported(engine, &threshold) ||
        (launch && rests_on_settings(engine, launch, &threshold)))
        return;
    Finding *finding = report_limit(check, &threshold, access->site,
                                    arena_format(engine->arena, "this goes past the %s of %s %s",
                                                 describe_capacity(engine, access),
                                                 describe_region(engine, region),
                                                 describe_threshold(engine, &threshold)));
    note_region(check, finding, region);
    note_callers(check, finding, access->site);
    add_help(check, finding, "size the buffer by the input, or check that the input fits");
}

const Rule rule_buffer_limit = {.on_return = remember_result, .on_access = on_access};
