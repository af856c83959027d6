// A copy's kind contradicts where its pointers point.
#include "rules/support/certainty.h"
#include "rules/support/host.h"
#include "rules/transfer/sides.h"

#include "base/text.h"
#include "models/table/api.h"

typedef struct {
    const Region *region;
    const Access *use; // by a kernel, if only that shows its side
    bool is_device, is_wrong;
    bool is_optional; // it is null on some paths
} End;

// The rule's state is where kernels have followed pointers of unknown origin, by region.
static void on_access(Check *check, const Access *access) {
    const Region *region = access->target.region;
    sides_note_access(check, access);
    if (access->launch && region && region->kind == REGION_UNKNOWN && !region->space &&
        access_is_certain(access) && !map_get_pointer(check->state, region))
        map_put_pointer(check->engine->arena, check->state, region, access);
}

static End end_of(Check *check, const Transfer *transfer, Argument pointer,
                  bool is_said_on_device) {
    const Engine *engine = check->engine;
    Space space = pointer_space(engine, pointer.value.term);
    End end = {pointer_region(engine, pointer.value.term, NULL), .is_device = is_said_on_device};
    const Region *optional = end.region ? NULL : only_allocation(engine, pointer.value.term);
    if (optional) {
        end.region = optional;
        end.is_optional = true;
        space = optional->space;
    }
    // Pinned and managed memory count as either. A device variable's name is another rule's, unless
    // the call takes a symbol.
    Term symbol = api_operand(engine, transfer->call, VERB_SYMBOL, 0).value.term;
    if (end.region && end.region->variable && !space_is_pageable(space) &&
        !(symbol && pointer_region(engine, symbol, NULL) == end.region))
        return end;
    // What a kernel uses could be managed or mapped, but then there is little need to copy it.
    if (end.region && !space && !is_said_on_device && term_is(engine->state.guard, 1) &&
        heuristic(engine, "copy-shows-space"))
        end.use = map_get_pointer(check->state, end.region);
    end.is_wrong =
        is_said_on_device ? space_is_pageable(space) : space_is_device_only(space) || end.use;
    end.is_device = is_said_on_device != end.is_wrong;
    return end;
}

static bool is_guess(End end) {
    return end.is_optional || (end.region && end.region->kind == REGION_UNKNOWN);
}

// If both ends contradict the kind, the pointers may be what is exchanged; and so they may if the
// other end is pinned. Then the kind is certain only when the data can go just one way.
static void suggest_kind(Check *check, Finding *finding, const Transfer *transfer, End source,
                         End target) {
    const Engine *engine = check->engine;
    const char *kind =
        arena_format(engine->arena, "cudaMemcpy%sTo%s", source.is_device ? "Device" : "Host",
                     target.is_device ? "Device" : "Host");
    bool could_be_exchanged =
        source.is_wrong && target.is_wrong && source.is_device != target.is_device;
    bool is_one_way =
        region_is_blank(engine, target.region) && !region_is_blank(engine, source.region);
    if (could_be_exchanged && !is_one_way)
        add_help(check, finding, "the destination comes first: exchange the pointers, or use %s",
                 kind);
    else
        add_help(check, finding, "use %s, or check which pointers are passed", kind);
    const char *text =
        transfer->kind.node ? ir_source_text(engine->unit, transfer->kind.node->location) : NULL;
    if (!text || !text_starts_with(text, "cudaMemcpy") ||
        !text_among(text, "cudaMemcpyHostToHost cudaMemcpyHostToDevice cudaMemcpyDeviceToHost "
                          "cudaMemcpyDeviceToDevice"))
        return;
    bool is_certain = is_one_way && !source.is_optional && !target.is_optional &&
                      could_be_exchanged && has_one_meaning(engine, transfer->call) &&
                      has_one_origin(engine, source.region) &&
                      has_one_origin(engine, target.region);
    add_fix(check, finding, is_certain, arena_format(engine->arena, "Use %s", kind));
    add_edit(check, finding, transfer->kind.node->location, "%s", kind);
}

// If only one end contradicts the kind, the fault may be in how that end was allocated.
static void explain_side(Check *check, Finding *finding, End end, End other) {
    explain_failed_copy(check, finding, end.region);
    if (!end.region || !end.is_wrong)
        return;
    if (end.use)
        add_note(check, finding, end.use->site.location, "a kernel %s it here",
                 describe_access(end.use->kind));
    else
        note_region(check, finding, end.region);
    if (other.is_wrong)
        return;
    add_cause(check, finding, CAUSE(SPACE, end.region));
    explain(check, finding, CAUSE(SPACE, end.region));
}

static void on_transfer(Check *check, const Transfer *transfer) {
    const Engine *engine = check->engine;
    if (transfer->direction == DIRECTION_INFERRED || transfer->side != SIDE_EITHER ||
        is_address_of_pointer(engine, transfer, &transfer->source) != NEVER ||
        is_address_of_pointer(engine, transfer, &transfer->target) != NEVER)
        return;
    sides_note_copy(check, transfer);
    bool from_device = direction_starts_on_device(transfer->direction);
    bool to_device = direction_ends_on_device(transfer->direction);
    End source = end_of(check, transfer, transfer->source, from_device);
    End target = end_of(check, transfer, transfer->target, to_device);
    if (!source.is_wrong && !target.is_wrong)
        return;
    const char *source_is =
        source.is_device ? "its source is device memory" : "its source is host memory";
    const char *target_is =
        target.is_device ? "its destination is device memory" : "its destination is host memory";
    Finding *finding =
        report(check, transfer->call->site.location, "this copy is from %s to %s, but %s%s%s",
               from_device ? "device" : "host", to_device ? "device" : "host",
               source.is_wrong ? source_is : "", source.is_wrong && target.is_wrong ? " and " : "",
               target.is_wrong ? target_is : "");
    if ((!source.is_wrong || is_guess(source)) && (!target.is_wrong || is_guess(target)))
        finding->severity = SEVERITY_WARNING;
    if (source.use || target.use)
        add_help(check, finding, "check the kind, and which pointers are passed");
    else
        suggest_kind(check, finding, transfer, source, target);
    explain_side(check, finding, source, target);
    explain_side(check, finding, target, source);
    note_callers(check, finding, transfer->call->site);
}

const Rule rule_wrong_copy_direction = {.state_size = sizeof(Map),
                                        .on_access = on_access,
                                        .on_transfer = on_transfer,
                                        .on_unit = sides_report};
