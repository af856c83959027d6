// A size is computed in 32 bits or narrowed to them, and some input takes it past them. A
// number is a size if it counts the bytes of CUDA memory, bounds a kernel's threads, or is stored
// in 64 bits.
#include "analysis/bounds/limits.h"
#include "base/text.h"
#include "rules/scale/overflow.h"
#include "rules/size/measure.h"

static void examine_bytes(Check *check, const Sizing *sizing) {
    const Engine *engine = check->engine;
    const Region *region = sizing->regions[0];
    for (size_t side = 0; side < 2; side++) // a fixed buffer is overrun long before
        if (sizing->regions[side] && term_is_constant(sizing->regions[side]->size.term))
            return;
    NumberUse use = {sizing->call->site,
                     "size",
                     arena_format(engine->arena, "%s is given it here",
                                  describe_function(engine, sizing->call->function)),
                     .bytes = sizing->bytes.value.term,
                     .element_size = sizing->element_count ? sizing->elements[0]->size : 1,
                     .buffer = region && region->name ? describe_region(engine, region) : NULL};
    NarrowParts parts = narrow_parts(engine, sizing->bytes.value, sizing->bytes.node);
    EACH(part, &parts)
        report_narrow_part(check, part, &use);
}

SIZING_HOOKS(examine_bytes)

// Of all that is narrowed into a member, only a tensor's number of elements is sure to be a size.
// A class of the user's multiplies that up in a loop.
static bool counts_all_elements(const Engine *engine, Term term) {
    const IrNode *call = call_behind(engine, term);
    const IrFunction *callee = call ? ir_callee(call) : NULL;
    return (callee && callee->is_library && text_ends_with(callee->name, "::numel")) ||
           (term->symbol && term->symbol->role == SYMBOL_TALLY);
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const IrType *type = access->type;
    remember_load(check, access);
    if (access->launch || !access->stored.term || !type || type->kind != TYPE_INTEGER)
        return;
    NumberUse use = {access->site, "size", "it is stored here", .bytes = access->stored.term};
    NarrowParts parts = narrow_parts(engine, access->stored, NULL);
    EACH(part, &parts)
        if (part->is_narrowed ? counts_all_elements(engine, part->value.term)
                              : type->size == 8 && !(part->value.term->depends & DEPENDS_FREE))
            report_narrow_part(check, part, &use);
}

// Whether a kernel holds the index of its thread in the grid to nothing but one count.
static bool has_one_count(const Engine *engine, const Launch *launch) {
    Term count = NULL;
    EACH(limit, kernel_limits(engine, launch)) {
        if (!(limit->index.term->depends & DEPENDS_BLOCK) || term_is_constant(limit->bound))
            continue;
        if (count && count != limit->bound)
            return false;
        count = limit->bound;
    }
    return count;
}

static bool changes_only_sign(const IrNode *node) {
    return node->kind == IR_CONVERT && node->operands.items[0]->type->kind == TYPE_INTEGER &&
           node->type->size == node->operands.items[0]->type->size;
}

// The count in `count / 4` or `(unsigned)count`, and else the value itself.
static Value undivided(Value value) {
    while (value.origin &&
           (changes_only_sign(value.origin->node) ||
            (origin_is_division(value) && term_is_constant(value.origin->operands[1].term))))
        value = value.origin->operands[0];
    return value;
}

// One of several extents that is merely narrowed would have to be enormous by itself.
static void examine_count(Check *check, const Launch *launch, Value count, Location place) {
    const Engine *engine = check->engine;
    count = undivided(count);
    if (count.term->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK))
        return;
    Site site = {place, launch->kernel, &launch->site};
    NumberUse use = {site, "count", "it bounds the kernel's threads here", launch,
                     .bytes = count.term};
    NarrowParts parts = narrow_parts(engine, count, NULL);
    EACH(part, &parts)
        if (!part->is_narrowed || has_one_count(engine, launch))
            report_narrow_part(check, part, &use);
}

// A loop over a count of 64 bits, with a counter of 32.
static void examine_counter(Check *check, const Launch *launch, const Comparison *test, int side) {
    const IrNode *widening = ir_operand(test->node, side);
    const IrType *type = widening->kind == IR_CONVERT ? widening->operands.items[0]->type : NULL;
    Value count = test->operands[!side];
    if (!type || type->kind != TYPE_INTEGER || type->size != 4 || widening->type->size != 8 ||
        !(test->operands[side].term->depends & DEPENDS_ITERATION) ||
        (count.term->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK)) ||
        narrow_parts(check->engine, count, NULL).count || !has_one_count(check->engine, launch))
        return;
    NumberUse use = {{test->node->location, launch->kernel, &launch->site},
                     "count",
                     .launch = launch,
                     .bytes = count.term,
                     .remark = "so the loop's counter never gets there"};
    report_narrow_part(check, &(NarrowPart){count, type, test->node, .is_narrowed = true}, &use);
}

static bool is_cut_to_32_bits(Value value) {
    return !term_is_constant(value.term) &&
           (is_narrowing(value.origin->node) || is_product_in(value, 4));
}

// The kernel has its count in 64 bits, and the grid is divided out of the same count in 32.
static void examine_grid(Check *check, const Launch *launch, Value count) {
    Value quotient = origin_find(launch->grid[0], origin_is_division);
    Value cut =
        quotient.term ? origin_find(quotient.origin->operands[0], is_cut_to_32_bits) : quotient;
    if (!cut.term || cut.term != count.term || narrow_parts(check->engine, count, NULL).count)
        return;
    const IrNode *node = cut.origin->node;
    NumberUse use = {launch->site, "count", "the grid is made from it here", .bytes = cut.term};
    report_narrow_part(
        check, &(NarrowPart){cut, node->type, node, .is_narrowed = is_narrowing(node)}, &use);
}

static void examine_share(Check *check, const Launch *launch, const Comparison *test, int side) {
    const Engine *engine = check->engine;
    NarrowPart part;
    if (!find_divided_product(test->operands[side], &part))
        return;
    NumberUse use = {
        {test->node->location, launch->kernel, &launch->site},
        "product",
        "its quotient bounds a thread's work here",
        launch,
        .bytes = test->operands[side].term,
        .known = term_and(engine->terms, launch->in_range, launch_is_exact(engine, launch))};
    report_narrow_part(check, &part, &use);
}

static void on_kernel(Check *check, const Launch *launch) {
    if (!launch->run || launch->is_assumed || launch->is_library || launch->is_repeat)
        return;
    EACH(test, &launch->run->comparisons)
        for (int side = 0; side < 2; side++) {
            if (!(test->operands[side].term->depends & DEPENDS_BLOCK))
                continue;
            examine_count(check, launch, test->operands[!side], test->node->location);
            examine_counter(check, launch, test, side);
            examine_grid(check, launch, test->operands[!side]);
            examine_share(check, launch, test, side);
        }
}

const Rule rule_size_limit = {.on_return = remember_result,
                              .on_access = on_access,
                              .on_allocate = on_allocate,
                              .on_transfer = on_transfer,
                              .on_kernel = on_kernel};
