// An offset is computed in 32 bits, and some input takes it past them. In host code it counts once
// the pointer is handed to a kernel or a library, since the host's own loops are not our concern.
#include "rules/scale/overflow.h"

static void examine(Check *check, const Offset *offset) {
    const Engine *engine = check->engine;
    NarrowParts parts = narrow_parts(engine, offset->index, offset->node);
    NarrowPart divided;
    if (find_divided_product(offset->index, &divided))
        PUSH(engine->arena, &parts, divided);
    if (!parts.count)
        return;
    NumberUse use = use_of_offset(engine, offset);
    EACH(part, &parts)
        if (!part->is_narrowed || part->value.term->kind != TERM_SYMBOL)
            report_narrow_part(check, part, &use);
}

static void on_offset(Check *check, const Offset *offset) {
    const Engine *engine = check->engine;
    if (!may_be_large(engine, offset))
        return;
    if (engine->launch)
        examine(check, offset);
    else
        map_put_pointer(engine->arena, check->state, offset->address,
                        arena_copy(engine->arena, offset, sizeof *offset));
}

static void examine_pointers(Check *check, const Value *arguments, size_t count) {
    for (size_t index = 0; index < count && !check->engine->launch; index++) {
        const Offset *offset = map_get_pointer(check->state, arguments[index].term);
        if (offset)
            examine(check, offset);
    }
}

static void on_launch(Check *check, const Launch *launch) {
    examine_pointers(check, launch->arguments, launch->count);
}

static void on_access(Check *check, const Access *access) {
    remember_load(check, access);
    if (access->call && access->side != SIDE_HOST && !access->launch)
        examine_pointers(check, &access->pointer, 1);
}

const Rule rule_offset_limit = {.state_size = sizeof(Map),
                                .on_return = remember_result,
                                .on_access = on_access,
                                .on_offset = on_offset,
                                .on_launch = on_launch};
