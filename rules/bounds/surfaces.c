// Each coordinate of a surface is taken for an offset into memory of an unknown size.
#include "rules/bounds/surfaces.h"

#include "base/text.h"
#include "rules/support/element.h"

enum {
    BOUNDARY_MODE_TRAP = 2 // cudaBoundaryModeTrap, the default; the other modes forgive
};

typedef VECTOR(Access) Accesses;

static Accesses *surface_accesses(const Engine *engine, const Launch *launch) {
    static const char key = 0;
    return run_attachment(engine, launch, &key, sizeof(Accesses));
}

// The surface comes before its coordinates, and the mode after them.
void remember_surface(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const char *name = call->function->name;
    if (!engine->launch || !engine->launch->run || !call->function->is_library ||
        !text_among(name, "surf1Dread surf2Dread surf3Dread surf1Dwrite surf2Dwrite surf3Dwrite"))
        return;
    size_t rank = (size_t)(name[4] - '0');
    if (call->count < rank + 2 ||
        !term_is(call->arguments[call->count - 1].term, BOUNDARY_MODE_TRAP))
        return;
    size_t first = call->count - 1 - rank;
    Region surface = {.kind = REGION_UNKNOWN,
                      .name = describe_name(engine, call_argument(call, first - 1).node)};
    Access access = {.kind = text_ends_with(name, "write") ? ACCESS_WRITE : ACCESS_READ,
                     .side = SIDE_DEVICE,
                     .site = call->site,
                     .target = {TARGET_REGION, engine->one,
                                .region = arena_copy(engine->arena, &surface, sizeof surface)},
                     .guard = engine->state.guard,
                     .facts = engine->state.facts,
                     .launch = engine->launch};
    for (size_t index = first; index < first + rank; index++) {
        access.pointer = call->arguments[index];
        access.target.offset = access.pointer.term;
        if (access.target.offset)
            PUSH(engine->arena, surface_accesses(engine, engine->launch), access);
    }
}

const Launch *with_surfaces(const Engine *engine, const Launch *launch) {
    const Accesses *surfaces = surface_accesses(engine, launch);
    if (!surfaces->count)
        return launch;
    Launch *copy = arena_copy(engine->arena, launch, sizeof *launch);
    KernelRun *run = copy->run = arena_copy(engine->arena, launch->run, sizeof *launch->run);
    run->attachments = (Map){0};
    run->accesses.capacity = run->accesses.count = 0;
    run->accesses.items = NULL;
    EACH(access, &launch->run->accesses)
        PUSH(engine->arena, &run->accesses, *access);
    EACH(access, surfaces)
        PUSH(engine->arena, &run->accesses, *access);
    return copy;
}
