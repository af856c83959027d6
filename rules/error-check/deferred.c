// Failures that only a later cudaGetLastError could notice.
#include "rules/error-check/deferred.h"

#include "models/table/api.h"
#include "models/torch/tensors.h"
#include "rules/error-check/status.h"

typedef struct Outstanding {
    Doubt *doubt;
    Term guard;
} Outstanding;

typedef struct {
    Doubts all;
    Map by_place;
} UnitDoubts;

static UnitDoubts *unit_doubts(Check *check) {
    return unit_attachment(check->engine, check->rule, sizeof(UnitDoubts));
}

const Doubts *doubts_of(Check *check) {
    return &unit_doubts(check)->all;
}

void defer_doubt(Check *check, Doubt doubt, bool can_wait) {
    const Engine *engine = check->engine;
    Arena *arena = engine->unit->arena;
    UnitDoubts *doubts = unit_doubts(check);
    Doubt *known = map_get_pointer(&doubts->by_place, doubt.node);
    if (!known) {
        known = arena_copy(arena, &doubt, sizeof doubt);
        map_put_pointer(arena, &doubts->by_place, doubt.node, known);
        PUSH(arena, &doubts->all, known);
    }
    known->may_be_empty |= doubt.may_be_empty;
    known->is_outermost |= engine->entry->is_main || is_bound_function(engine, engine->entry);
    if (can_wait && !known->is_checked)
        PUSH(engine->arena, &((Deferred *)check->state)->outstanding,
             (Outstanding){known, engine->state.guard});
}

static bool is_foreign(const Doubt *doubt) {
    return doubt->function && doubt->function->foreign;
}

static void lift(Check *check, bool foreign_too) {
    Deferred *deferred = check->state;
    size_t kept = 0;
    EACH(outstanding, &deferred->outstanding) {
        if ((foreign_too || !is_foreign(outstanding->doubt)) &&
            state_decide(check->engine, outstanding->guard) != NEVER)
            outstanding->doubt->is_checked = true;
        else
            deferred->outstanding.items[kept++] = *outstanding;
    }
    deferred->outstanding.count = kept;
    deferred->doubted = 0;
}

void lift_doubts(Check *check) {
    lift(check, true);
}

Finding *stand_for(const Doubt *doubt, Finding *finding) {
    finding->standing = is_foreign(doubt) ? STANDING_RAISES : STANDING_OWN;
    return finding;
}

void withdraw_checked(Check *check) {
    EACH(entry, doubts_of(check))
        if ((*entry)->is_checked && is_foreign(*entry))
            report(check, (*entry)->location, "a caller checks it")->standing = STANDING_WITHDRAWS;
}

static bool looks_like_checker(const IrFunction *function) {
    EACH(parameter, &function->parameters) {
        const IrType *type = (*parameter)->type;
        bool is_text = type->kind == TYPE_POINTER &&
                       (type->element->size == 1 || type->element->is_library) &&
                       type->const_target;
        if (!is_text && type->kind != TYPE_INTEGER && type->kind != TYPE_BOOL)
            return false;
    }
    IrTypeKind result = function->return_type->kind;
    return !function->is_noreturn && result <= TYPE_INTEGER;
}

static bool may_check_last_error(const Engine *engine, const Call *call) {
    if (engine->launch)
        return false;
    // Projects keep their checker in another file, and it takes at most a message, a file name and
    // a line. A function that takes anything else has other work to do.
    if (call->is_unresolved)
        return (!call->function->foreign && ir_body(engine->unit, call->function)) ||
               (looks_like_checker(call->function) && heuristic(engine, "unseen-checker"));
    return api_has(engine, call->function, VERB_LAST_ERROR) &&
           status_use(engine, call->site.function, call->node) == STATUS_USED;
}

// A guess about unseen code holds only for the checked file's own calls and doubts. It keeps
// another file's finding from being raised, and does not withdraw it.
void lift_doubts_after(Check *check, const Call *call) {
    Deferred *deferred = check->state;
    bool may_check = may_check_last_error(check->engine, call);
    if (!call->is_unresolved || check->engine->launch) {
        if (may_check)
            lift_doubts(check);
        return;
    }
    if (may_check || call->function->foreign)
        for (; deferred->doubted < deferred->outstanding.count; deferred->doubted++) {
            Doubt *doubt = deferred->outstanding.items[deferred->doubted].doubt;
            doubt->may_be_checked = is_foreign(doubt);
        }
    if (may_check && !(call->site.function && call->site.function->foreign))
        lift(check, false);
}
