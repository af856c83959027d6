// A release function is given something that its own allocator did not return.
#include "rules/support/certainty.h"
#include "rules/support/host.h"

#include "base/text.h"

#include <string.h>

// The function's name is certain to be the fault if this call is where it is written, and the
// pointer was allocated beside it; a helper may have other callers.
static void fix_function(Check *check, Finding *finding, const Call *call, const Region *region) {
    const char *text = ir_source_text(check->engine->unit, call->site.location);
    const char *name = call->function->name;
    if (!text || !text_starts_with(text, name) || !text_among(name, "free cudaFree cudaFreeHost") ||
        !text_among(region->family, "free cudaFree cudaFreeHost"))
        return;
    // `free` returns no status, so it cannot stand where one may be checked.
    bool is_certain = has_one_meaning(check->engine, call) &&
                      has_one_origin(check->engine, region) &&
                      region->site.function == call->site.function &&
                      region->kind == REGION_ALLOCATION && !text_equal(region->family, "free");
    Location location = call->site.location;
    location.length = strlen(name);
    add_fix(check, finding, is_certain,
            arena_format(check->engine->arena, "Release it with %s", region->family));
    add_edit(check, finding, location, "%s", region->family);
}

static Finding *report_family(Check *check, const Release *release, const Region *region) {
    Finding *finding = report_from(check, CAUSE(RELEASE, region), release->call->site.location,
                                   "%s comes from '%s', and %s cannot release it",
                                   describe_memory(check->engine, release->pointer.node, region),
                                   region->allocator, describe_call(check->engine, release->call));
    if (region->kind == REGION_UNKNOWN)
        finding->severity = SEVERITY_WARNING;
    if (region->is_owned)
        add_help(check, finding, "leave it to its owner, which releases it");
    else
        add_help(check, finding, "release it with %s", region->family);
    fix_function(check, finding, release->call, region);
    return finding;
}

static Finding *report_not_allocated(Check *check, const Release *release, const Region *region) {
    const Engine *engine = check->engine;
    const char *callee = describe_call(engine, release->call);
    Location location = release->call->site.location;
    if (region->kind == REGION_ALLOCATION) {
        Finding *finding = report_from(check, CAUSE(RELEASE, region), location,
                                       "%s is given a pointer into the middle of %s", callee,
                                       describe_region(engine, region));
        add_help(check, finding, "pass the pointer that '%s' gave", region->allocator);
        return finding;
    }
    Finding *finding = report_from(check, CAUSE(RELEASE, region), location,
                                   "%s is given the address of %s, which no allocator returned",
                                   callee, describe_region(engine, region));
    bool holds_pointer = region->variable && region->variable->type->kind == TYPE_POINTER;
    add_help(check, finding,
             holds_pointer ? "pass the pointer, and not its address"
                           : "remove the call; a variable needs no release");
    return finding;
}

// CUDA's handles point to structs that its headers never define.
static bool check_handle_type(Check *check, const Release *release) {
    const IrType *pointee = argument_pointee(release->pointer);
    if (!pointee || pointee->kind != TYPE_RECORD || !pointee->is_library || pointee->size ||
        !name_matches(pointee->name, "CU*_st cuda*Array cu*Context") ||
        !text_among(release->family, "free cudaFree cudaFreeHost") ||
        term_is(release->pointer.value.term, 0))
        return false;
    Finding *finding = report(check, release->call->site.location,
                              "%s is given a handle of type '%s *', which it cannot release",
                              describe_call(check->engine, release->call), pointee->spelling);
    finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, release->call->site);
    add_help(check, finding, "release it with the function for its type, such as cudaFreeArray");
    return true;
}

static void on_release(Check *check, const Release *release) {
    Term offset = NULL;
    const Region *region = pointer_region(check->engine, release->pointer.value.term, &offset);
    if ((!region || !region->family) && check_handle_type(check, release))
        return;
    if (!region || !(region_is_cuda(region) || family_is_cuda(release->family)))
        return;
    // The program has asked what kind of memory this is, and releases it as the answer requires.
    if (region->space == SPACE_UNKNOWN && region->kind != REGION_HANDLE)
        return;
    Finding *finding = NULL;
    bool is_inside =
        region->kind == REGION_ALLOCATION && state_range(check->engine, offset).low > 0;
    if (region->kind == REGION_VARIABLE || region->kind == REGION_LITERAL || is_inside)
        finding = report_not_allocated(check, release, region);
    else if (region->family && !text_equal(region->family, release->family))
        finding = report_family(check, release, region);
    if (!finding)
        return;
    if (!is_inside)
        add_cause(check, finding, CAUSE(SPACE, region));
    explain(check, finding, CAUSE(RELEASE, region));
    if (region->variable)
        explain_reached(check, finding, ASPECT_RELEASE, region);
    note_region(check, finding, region);
    note_callers(check, finding, release->call->site);
}

const Rule rule_wrong_release = {.on_release = on_release};
