// Finds the threshold of a 32-bit part, words it, and offers the cast that widens it.
#include "rules/scale/overflow.h"

#include "analysis/bounds/proof.h"

#include <sys/param.h>

NumberUse use_of_offset(const Engine *engine, const Offset *offset) {
    const Region *region = pointer_region(engine, offset->pointer, NULL);
    const char *buffer = region ? describe_memory(engine, offset->base, region) : NULL;
    if (buffer && *buffer != '\'')
        buffer = NULL;
    return (NumberUse){
        offset->site,
        "offset",
        arena_format(engine->arena, "it is an offset into %s here", buffer ? buffer : "memory"),
        engine->launch,
        term_scale(engine->terms, offset->index.term, offset->element_size),
        offset->element_size,
        .buffer = buffer,
        .is_offset = true};
}

bool may_be_large(const Engine *engine, const Offset *offset) {
    const Launch *launch = engine->launch;
    if (launch && (launch->is_assumed || (launch->is_library && !is_loop_launch(launch))))
        return false;
    const Region *region = pointer_region(engine, offset->pointer, NULL);
    return !region || (region->kind != REGION_VARIABLE && region->space != SPACE_SHARED &&
                       !term_is_constant(region->size.term));
}

// A sum of sizes, or a size that is itself near the end of its type, is no limit worth telling. Nor
// is a stride that would have to be enormous, since it is taken only a few times.
static bool is_remarkable(const Engine *engine, const Threshold *threshold, bool is_offset) {
    size_t large = 0;
    Term limits = limits_on(engine, threshold->known, threshold->amount);
    EACH(input, &threshold->inputs) {
        bool is_large = threshold->is_linear && input->value > LARGEST_START;
        bool is_stride = is_offset && term_contains(threshold->amount, input->atom) &&
                         !term_contains(limits, input->atom);
        if (input->value > input->atom->range.high / 5 * 2 || (is_large && is_stride))
            return false;
        large += is_large;
    }
    return large <= 1;
}

static bool is_arithmetic(const IrNode *node) {
    return node->kind == IR_BINARY && node->operation <= OP_MULTIPLY;
}

// Casts the first factor of each innermost product. False if the expression has no product.
static bool widen_products(Check *check, Finding *finding, const IrNode *node, const char *cast) {
    while (node->kind == IR_CONVERT && !node->is_explicit)
        node = node->operands.items[0];
    if (!is_arithmetic(node))
        return false;
    bool in_left = widen_products(check, finding, node->operands.items[0], cast);
    bool in_right = widen_products(check, finding, node->operands.items[1], cast);
    if (in_left || in_right || node->operation != OP_MULTIPLY)
        return in_left || in_right;
    Location start = node->location;
    start.length = 0;
    add_edit(check, finding, start, "%s", cast);
    return true;
}

static void advise(Check *check, Finding *finding, const NarrowPart *part) {
    const Engine *engine = check->engine;
    if (part->is_narrowed) {
        add_help(check, finding, "keep it in 64 bits, or check that it fits");
        return;
    }
    add_help(check, finding, "convert the first factor to %s%s, or check the sizes",
             by_language(engine, "a 64-bit type", "an integer(8)"),
             part->is_direct ? "" : " and keep the result in one");
    if (!part->is_direct || in_fortran(engine))
        return;
    add_fix(check, finding, false, "compute it in 64 bits");
    if (!widen_products(check, finding, part->node,
                        part->type->is_signed ? "(long long)" : "(size_t)"))
        finding->fix = (Fix){0};
}

static const char *describe_overflow(const Engine *engine, const NarrowPart *part,
                                     const NumberUse *use, const Threshold *threshold) {
    Arena *arena = engine->arena;
    int64_t bytes = value_at(engine, threshold, use->bytes);
    const char *memory =
        use->element_size ? arena_format(arena, " (%.0f GiB%s%s)", (double)bytes / 0x1p30,
                                         use->buffer ? " of " : "", use->buffer ? use->buffer : "")
                          : "";
    const char *start =
        arena_format(arena, "this %s %s '%s'", use->noun,
                     part->is_narrowed ? "no longer fits in" : "overflows", part->type->spelling);
    const char *product = describe_product(engine, threshold);
    const char *example = describe_threshold(engine, threshold);
    const char *end = use->remark ? arena_format(arena, ", %s", use->remark) : "";
    if (!product)
        return arena_format(arena, "%s %s%s%s", start, example, memory, end);
    return arena_format(arena, "%s once %s is about 2^%d%s, for example %s%s", start, product,
                        part->type->is_signed ? 31 : 32, memory, example, end);
}

Finding *report_narrow_part(Check *check, const NarrowPart *part, const NumberUse *use) {
    const Engine *engine = check->engine;
    Site site = use->site;
    site.location = part->node->location;
    if (!may_attempt(check, site.location))
        return NULL;
    Terms *terms = engine->terms;
    Term assumed = use->known ? use->known : engine->one;
    if (use->launch)
        assumed = term_and(terms, assumed, launch_fits(engine, use->launch, NULL));
    if (engine->launch)
        assumed = term_and(terms, assumed, launch_is_exact(engine, engine->launch));
    Threshold threshold;
    int64_t size = MAX(1, use->element_size);
    if (!pose_threshold(engine, use->launch, part->value, type_range(part->type).high, assumed,
                        &threshold) ||
        !find_threshold(engine, &threshold) || !is_remarkable(engine, &threshold, use->is_offset) ||
        !is_input_supported(engine, &threshold) ||
        !is_supported(engine, value_at(engine, &threshold, use->bytes) / size, size) ||
        (use->launch && (!is_launch_supported(engine, use->launch, &threshold) ||
                         rests_on_settings(engine, use->launch, &threshold))))
        return NULL;
    Finding *finding =
        report_limit(check, &threshold, site, describe_overflow(engine, part, use, &threshold));
    // Several rules may have something to say about one expression.
    add_cause(check, finding, CAUSE(LIMIT, part->node));
    explain(check, finding, CAUSE(LIMIT, part->node));
    if (!location_same_line(use->site.location, site.location))
        add_note(check, finding, use->site.location, "%s", use->purpose);
    const IrNode *narrowing = narrowing_behind(part);
    if (narrowing && !location_same_line(narrowing->location, site.location) &&
        !narrowing->in_model)
        add_note(check, finding, narrowing->location, "an operand had 64 bits until here");
    note_callers(check, finding, use->site);
    advise(check, finding, part);
    return finding;
}
