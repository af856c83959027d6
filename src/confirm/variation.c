// Which experiments suit which findings.
#include "confirm/variation.h"

#include "base/text.h"
#include "rules/catalog.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Machine *machine;
    const Program *program;
    const Prediction *prediction;
    Experiment experiment;
} Design;

static void add(Design *design, Variation variation) {
    variation.program = variation.program ? variation.program : design->program;
    variation.action = variation.action ? variation.action : "none";
    PUSH(design->arena, &design->experiment, variation);
}

static void add_control(Design *design, const Program *program) {
    add(design, (Variation){"as it is", program, .last_part = PART_DOWNLOADS});
}

static Program *rebuilt(const Design *design, Changes changes, Strings flags) {
    Arena *arena = design->arena;
    Program *program = NEW(arena, Program);
    *program = *design->program;
    program->changes = changes;
    program->flags = (Strings){0};
    strings_append(arena, &program->flags, design->program->flags.items,
                   design->program->flags.count);
    strings_append(arena, &program->flags, flags.items, flags.count);
    return program;
}

static void apply_edit(Design *design) {
    if (!design->prediction->edits.count)
        return;
    add_control(design, NULL);
    add(design, (Variation){"with the suggested edit",
                            rebuilt(design, design->prediction->edits, (Strings){0}),
                            .last_part = PART_DOWNLOADS, .cures = true});
}

static void drop_assertions(Design *design) {
    add_control(design, NULL);
    add(design, (Variation){"with -DNDEBUG", rebuilt(design, (Changes){0}, STRINGS("-DNDEBUG")),
                            .last_part = PART_OUTPUT});
}

static void reorder_streams(Design *design) {
    const Places *places = &design->prediction->places;
    add_control(design, NULL);
    add(design, (Variation){"when the host waits after the calls there", .action = "wait",
                            .calls = *places, .last_part = PART_OUTPUT});
    for (size_t side = 0; side < 2 && side < places->count; side++)
        add(design,
            (Variation){arena_format(design->arena, "when the work of line %d starts late",
                                     places->items[side].line),
                        .action = "hold", .calls = {.items = places->items + side, .count = 1},
                        .last_part = PART_OUTPUT});
}

// More blocks in a dimension that had one may only repeat work, so then the program must say
// itself that the result has become right.
static void grow_grid(Design *design) {
    Places launch = {.items = design->prediction->places.items, .count = 1};
    add_control(design, NULL);
    add(design, (Variation){"with a larger grid", .action = "grow", .calls = launch,
                            .last_part = PART_DOWNLOADS, .cures = true});
    add(design, (Variation){"with a larger grid", .action = "spread", .calls = launch,
                            .last_part = PART_STATUS, .cures = true});
}

// A correct program may print or download its pitch, so it must say itself that it has become
// right.
static void drop_padding(Design *design) {
    add_control(design, NULL);
    add(design, (Variation){"when rows have no padding", .action = "tight",
                            .last_part = PART_STATUS, .cures = true});
}

static void spoil_heap(Design *design) {
    add_control(design, NULL);
    add(design,
        (Variation){"when the heap's unused memory holds other bytes",
                    .variable =
                        "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165",
                    .last_part = PART_OUTPUT});
}

static void fill_shared_memory(Design *design) {
    Arena *arena = design->arena;
    Program *program = rebuilt(design, (Changes){0}, (Strings){0});
    program->sources = (Strings){0};
    strings_append(arena, &program->sources, design->program->sources.items,
                   design->program->sources.count);
    PUSH(arena, &program->sources, machine_path(arena, design->machine, "fill.cu"));
    add(design, (Variation){"when shared memory starts as zeros", program, "zeros",
                            .last_part = PART_OUTPUT});
    add(design, (Variation){"when shared memory starts as other bytes", program, "ones",
                            .last_part = PART_OUTPUT});
}

static bool is_assembly(Arena *arena, const Change *side) {
    Bytes text;
    if (!file_read(arena, side->file, &text))
        return false;
    Source source = source_of_text(arena, text);
    const char *start = text.data + source_offset(&source, side->span.start);
    return text_among(arena_substring(arena, start, strcspn(start, " \t\r\n(")),
                      "asm __asm __asm__");
}

// A comma expression is still an lvalue, so it can stand wherever the access stood.
static Changes delays_before_sides(const Design *design) {
    Arena *arena = design->arena;
    Changes changes = {0};
    int number = 0;
    EACH(side, &design->prediction->sides) {
        Span start = {side->span.start, side->span.start};
        Span end = {side->span.end, side->span.end};
        bool statement = is_assembly(arena, side);
        const char *opening = arena_format(
            arena, statement ? "if (cudalint_delay(%d), 0) {} else " : "(cudalint_delay(%d), ",
            ++number);
        PUSH(arena, &changes, {side->file, start, opening});
        PUSH(arena, &changes, {side->file, end, statement ? "" : ")"});
    }
    return changes;
}

// The control is built from the changed source too, since the compiler may treat that otherwise.
static void delay_sides(Design *design) {
    Arena *arena = design->arena;
    if (!design->prediction->sides.count)
        return;
    const char *hows[] = {"as it is", "when the finding's access comes late",
                          "when the other access comes late", "when the warps take turns"};
    Changes changes = delays_before_sides(design);
    const char *header = machine_path(arena, design->machine, "delay.cuh");
    for (size_t delayed = 0; delayed < COUNT_OF(hows); delayed++) {
        const char *choice = arena_format(arena, "-DCUDALINT_DELAYED=%zu", delayed);
        add(design, (Variation){hows[delayed],
                                rebuilt(design, changes, STRINGS("-include", header, choice)),
                                .last_part = PART_OUTPUT});
    }
}

static const struct {
    const char *rules; // patterns for "category/rule"
    void (*design)(Design *design);
} designs[] = {
    {"*", apply_edit},
    {"error-check/call-in-assert", drop_assertions},
    {"sync/*", reorder_streams},
    {"launch/grid-misses-elements", grow_grid},
    {"size/wrong-pitch", drop_padding},
    {"sync/expired-graph-buffer lifetime/@(use-after-free|uninitialized-upload)", spoil_heap},
    {"race/unwritten-shared-memory", fill_shared_memory},
    {"race/@(*-race|non-atomic-scatter|assumed-warp-lockstep)", delay_sides},
};

Experiments variations_for(Arena *arena, const Machine *machine, const Program *program,
                           const Prediction *prediction) {
    const RuleInfo *rule = catalog_find(prediction->rule);
    const char *name = arena_format(arena, "%s/%s", rule->category, rule->name);
    Experiments experiments = {0};
    for (size_t index = 0; index < COUNT_OF(designs); index++) {
        Design design = {arena, machine, program, prediction, {0}};
        if (name_matches(name, designs[index].rules))
            designs[index].design(&design);
        if (design.experiment.count)
            PUSH(arena, &experiments, design.experiment);
    }
    return experiments;
}
