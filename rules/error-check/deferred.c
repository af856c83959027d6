// Failures that only a later cudaGetLastError could notice.
#include "rules/error-check/deferred.h"

#include "models/table/api.h"
#include "models/torch/tensors.h"
#include "rules/error-check/status.h"

#include <inttypes.h>

// One chain of functions that leads to a doubt. Calls from one function are alike, since a first
// call that is checked often vouches for those that are then timed.
typedef struct Route {
    Doubt *doubt;
    IrFunctions functions; // from the one that holds the place to the entry point
    const char *entry;     // the identity of the last of them
    Location call;         // of the first of them, if it is not the entry point
    bool is_outermost, is_checked;
    bool may_be_checked; // it ends in another file, and a call that was not followed came after it
} Route;

typedef struct Outstanding {
    Route *route;
    Term guard;
} Outstanding;

typedef struct {
    Doubts all;
    Map by_place, routes;
} UnitDoubts;

static UnitDoubts *unit_doubts(Check *check) {
    return unit_attachment(check->engine, check->rule, sizeof(UnitDoubts));
}

// The same text in every file. Overloads share a name, and so may the static functions of two
// files.
static const char *identity_of(Arena *arena, const IrFunction *function) {
    if (function->link_name)
        return arena_format(arena, "#%" PRIx64, function->link_name);
    const char *identity = arena_format(arena, "%s:%s", function->location.file, function->name);
    EACH(parameter, &function->parameters)
        identity = arena_format(arena, "%s,%s", identity, (*parameter)->type->spelling);
    return identity;
}

static Route *route_to(Check *check, Doubt *doubt, Site site) {
    const Engine *engine = check->engine;
    Arena *arena = engine->unit->arena;
    VECTOR(const void *) key = {0};
    PUSH(engine->arena, &key, doubt);
    PUSH(engine->arena, &key, engine->entry);
    for (const Site *step = &site; step; step = step->caller)
        PUSH(engine->arena, &key, step->function);
    Map *routes = &unit_doubts(check)->routes;
    Route *route = map_get(routes, (void *)key.items, key.count * sizeof *key.items);
    if (route)
        return route;
    route = NEW(arena, Route);
    *route =
        (Route){.doubt = doubt,
                .entry = identity_of(arena, engine->entry),
                .call = site.caller ? site.caller->location : (Location){0},
                .is_outermost = engine->entry->is_main || is_bound_function(engine, engine->entry)};
    for (const Site *step = &site; step; step = step->caller)
        if (step->function && step->function != engine->entry)
            PUSH(arena, &route->functions, step->function);
    PUSH(arena, &route->functions, engine->entry);
    map_put(arena, routes, (void *)key.items, key.count * sizeof *key.items, route);
    PUSH(arena, &doubt->routes, route);
    return route;
}

void defer_doubt(Check *check, Doubt doubt, Site site, bool can_wait) {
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
    Route *route = route_to(check, known, site);
    if (can_wait && !route->is_checked)
        PUSH(engine->arena, &((Deferred *)check->state)->outstanding,
             (Outstanding){route, engine->state.guard});
}

static bool is_foreign(const Doubt *doubt) {
    return doubt->function && doubt->function->foreign;
}

static void settle(Check *check, Route *route) {
    Arena *arena = check->engine->unit->arena;
    Strings *settled = &route->doubt->settled_for;
    route->is_checked = true;
    EACH(function, &route->functions) {
        const char *identity = identity_of(arena, *function);
        if (!strings_contain(settled, identity))
            PUSH(arena, settled, identity);
    }
}

static void lift(Check *check, bool foreign_too) {
    Deferred *deferred = check->state;
    size_t kept = 0;
    EACH(outstanding, &deferred->outstanding) {
        if (outstanding->route->is_checked)
            continue;
        if ((foreign_too || !is_foreign(outstanding->route->doubt)) &&
            state_decide(check->engine, outstanding->guard) != NEVER)
            settle(check, outstanding->route);
        else
            deferred->outstanding.items[kept++] = *outstanding;
    }
    deferred->outstanding.count = kept;
    deferred->doubted = 0;
}

void lift_doubts(Check *check) {
    lift(check, true);
}

static bool is_open(const Route *route) {
    return !route->is_checked && !route->may_be_checked &&
           (route->is_outermost || !strings_contain(&route->doubt->settled_for, route->entry));
}

// The first route that leaves a doubt unchecked, and an outermost one if there is any; or NULL.
static const Route *open_route(const Doubt *doubt) {
    const Route *found = NULL;
    EACH(route, &doubt->routes)
        if (is_open(*route) && (!found || (*route)->is_outermost > found->is_outermost))
            found = *route;
    return found;
}

bool is_outermost(const Doubt *doubt) {
    return open_route(doubt)->is_outermost;
}

Doubts open_doubts(Check *check) {
    Doubts open = {0};
    EACH(doubt, &unit_doubts(check)->all)
        if (open_route(*doubt))
            PUSH(check->engine->arena, &open, *doubt);
    return open;
}

Finding *stand_for(Check *check, const Doubt *doubt, Finding *finding) {
    const Route *open = open_route(doubt);
    finding->standing = is_foreign(doubt) ? STANDING_RAISES : STANDING_OWN;
    finding->settled_for = doubt->settled_for;
    EACH(route, &doubt->routes)
        if (!open->is_outermost && is_open(*route))
            PUSH(check->engine->unit->arena, &finding->left_by, (*route)->entry);
    if (doubt->settled_for.count || is_foreign(doubt))
        add_note(check, finding, open->call, "no check follows this call of '%s'",
                 open->functions.items[0]->name);
    return finding;
}

void withdraw_checked(Check *check) {
    EACH(entry, &unit_doubts(check)->all) {
        const Doubt *doubt = *entry;
        if (!doubt->settled_for.count || open_route(doubt) || !check->engine->unit->job->is_linked)
            continue;
        Finding *finding = report(check, doubt->location, "a caller checks it");
        finding->standing = STANDING_WITHDRAWS;
        finding->settled_for = doubt->settled_for;
    }
}

static bool looks_like_checker(const IrFunction *function) {
    EACH(parameter, &function->parameters) {
        const IrType *type = (*parameter)->type;
        bool is_text = type->kind == TYPE_POINTER &&
                       (type->element->size == 1 || type->element->is_library) &&
                       type->const_target;
        if (type_is_status(type) ||
            (!is_text && type->kind != TYPE_INTEGER && type->kind != TYPE_BOOL))
            return false;
    }
    IrTypeKind result = function->return_type->kind;
    return !function->is_noreturn && result <= TYPE_INTEGER;
}

static bool may_check_last_error(const Engine *engine, const Call *call) {
    if (engine->launch)
        return false;
    // Projects keep their checker in another file, and it takes at most a message, a file name and
    // a line. A function that takes anything else, even a status, has other work to do.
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
            Route *route = deferred->outstanding.items[deferred->doubted].route;
            route->may_be_checked = is_foreign(route->doubt);
        }
    if (may_check && !(call->site.function && call->site.function->foreign))
        lift(check, false);
}
