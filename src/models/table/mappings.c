// The verbs of virtual memory. Only the latest range that nothing may touch is kept, and any grant
// of access is taken to be about it.
#include "models/table/mappings.h"

#include "engine/model.h"
#include "models/table/perform.h"

static const void *merge(Engine *engine, Term selector, const void *left, const void *right) {
    (void)engine, (void)selector;
    return left == right ? left : NULL;
}

static const Track closed_track = {merge};

const ClosedRange *mappings_closed(const Engine *engine) {
    return track_get(engine, &closed_track, NULL);
}

void mappings_forget(Engine *engine) {
    if (mappings_closed(engine))
        track_set(engine, &closed_track, NULL, NULL);
}

// A reservation has no size as a region, since its neighbour may continue it.
void verb_close(Performance *performance) {
    Engine *engine = performance->engine;
    Term offset = NULL, bytes = perform_term(performance, 1);
    const Region *region = pointer_region(engine, perform_term(performance, 0), &offset);
    if (!region || region->kind != REGION_ALLOCATION || region->is_many || !term_is(offset, 0))
        return;
    bool is_new = performance->effect->verb == VERB_RESERVE;
    Term *reserved = engine_attachment(engine, &region->size, sizeof(Term));
    if (is_new)
        *reserved = bytes;
    ClosedRange range = {region, performance->call->site, is_new};
    if (bytes == *reserved)
        track_set(engine, &closed_track, NULL, arena_copy(engine->arena, &range, sizeof range));
}

void verb_grant_access(Performance *performance) {
    mappings_forget(performance->engine);
}
