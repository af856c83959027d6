// Gathers, over all entry points, the side that each copy gives to a member.
#include "rules/transfer/sides.h"

#include "analysis/members/mentions.h"
#include "models/table/api.h"
#include "rules/support/host.h"

enum {
    AGREEING_FUNCTIONS = 3
};

typedef struct {
    const IrField *field;
    Map on_device; // the functions with such a copy
    Location example;
    const IrNode *on_host; // the first call that says otherwise
    bool is_either;        // more than that call shows host memory there
} Sides;

typedef struct {
    Map by_field;
    VECTOR(Sides *) all;
} Members;

static Members *members_of(const Engine *engine) {
    static const char key;
    return unit_attachment(engine, &key, sizeof(Members));
}

static Sides *sides_at(const Engine *engine, const IrNode *address) {
    const IrNode *holder = mention_holder(address);
    if (!holder || holder->kind != IR_FIELD)
        return NULL;
    Members *members = members_of(engine);
    Sides *sides = map_get_pointer(&members->by_field, holder->field);
    if (!sides) {
        sides = NEW(engine->unit->arena, Sides);
        sides->field = holder->field;
        map_put_pointer(engine->unit->arena, &members->by_field, holder->field, sides);
        PUSH(engine->unit->arena, &members->all, sides);
    }
    return sides;
}

// Those of the member that an expression reads its pointer from, or NULL.
static Sides *sides_of(const Engine *engine, const IrNode *pointer) {
    while (pointer && (pointer->kind == IR_CONVERT || pointer->kind == IR_INDEX))
        pointer = pointer->operands.items[0];
    return pointer && pointer->kind == IR_LOAD ? sides_at(engine, pointer->operands.items[0])
                                               : NULL;
}

static bool is_known_to_host(const Engine *engine, Term pointer) {
    Space space = pointer_space(engine, pointer);
    return space && !space_is_device_only(space);
}

void sides_note_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    if (access->side != SIDE_HOST || !access->node || !access->target.region)
        return;
    Sides *sides = access->target.region->space ? NULL : sides_of(engine, access->node);
    if (access->stored.term && access->type && access->type->kind == TYPE_POINTER &&
        is_known_to_host(engine, access->stored.term))
        sides = sides_at(engine, access->node);
    if (sides)
        sides->is_either = true;
}

static void note_end(const Engine *engine, const Transfer *transfer, Argument end, Argument other,
                     bool is_on_device) {
    Sides *sides = sides_of(engine, end.node);
    Site site = transfer->call->site;
    if (!sides || !site.function || !transfer->call->node)
        return;
    if (is_on_device) {
        map_put_pointer(engine->unit->arena, &sides->on_device, site.function, sides);
        sides->example = sides->example.file ? sides->example : site.location;
        return;
    }
    // A test may have chosen this side, and anything that is known of either end vouches for it.
    sides->is_either |= (sides->on_host && sides->on_host != transfer->call->node) ||
                        sides_of(engine, other.node) || pointer_space(engine, end.value.term) ||
                        pointer_space(engine, other.value.term) ||
                        (!site.caller && !term_is(engine->state.guard, 1));
    sides->on_host = transfer->call->node;
}

void sides_note_copy(Check *check, const Transfer *transfer) {
    note_end(check->engine, transfer, transfer->source, transfer->target,
             direction_starts_on_device(transfer->direction));
    note_end(check->engine, transfer, transfer->target, transfer->source,
             direction_ends_on_device(transfer->direction));
}

void sides_report(Check *check) {
    EACH(each, &members_of(check->engine)->all) {
        const Sides *sides = *each;
        // A class seldom mixes kinds of memory in one member, and one that does has more than one
        // copy for each.
        if (!sides->on_host || sides->is_either || sides->on_device.count < AGREEING_FUNCTIONS ||
            !heuristic(check->engine, "copies-agree-on-member"))
            continue;
        Finding *finding = report(check, sides->on_host->location,
                                  "this copy takes '%s' for host memory, and %zu other functions "
                                  "copy it as device memory",
                                  sides->field->name, (size_t)sides->on_device.count);
        finding->severity = SEVERITY_WARNING;
        add_note(check, finding, sides->example, "it is copied as device memory here");
        add_help(check, finding, "check the kind, and which pointers are passed");
    }
}
