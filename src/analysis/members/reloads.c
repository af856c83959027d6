// Remembers where each count was loaded from, so that two readings of one address can be matched.
#include "analysis/members/reloads.h"

#include "analysis/members/numbers.h"
#include "analysis/threads/inspect.h"

typedef struct {
    const IrNode *holder;
    Term address;
} Reading;

static Map *readings_by_value(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Map));
}

void reload_note(const Engine *engine, const IrNode *node, Term address, Term value) {
    if (!engine->launch && (value->depends & DEPENDS_LOADED) && mention_holder(node) == node &&
        node->type->element->kind == TYPE_INTEGER &&
        !map_get_pointer(readings_by_value(engine), value))
        map_put_pointer(engine->arena, readings_by_value(engine), value,
                        arena_copy(engine->arena, &(Reading){node, address}, sizeof(Reading)));
}

const IrNode *reload_holder(const Engine *engine, Term value) {
    const Reading *reading = map_get_pointer(readings_by_value(engine), value);
    return reading ? reading->holder : NULL;
}

typedef struct {
    const Engine *engine;
    TermList sizes;
    const IrNode **holder;
} Matching;

// A count that some code steps, as from one level of a pyramid to the next, may well have changed.
static Term replace_reading(Term term, void *context) {
    const Matching *matching = context;
    const Engine *engine = matching->engine;
    if (!term->symbol)
        return term->depends & DEPENDS_LOADED ? NULL : term;
    const Reading *reading = map_get_pointer(readings_by_value(engine), term);
    if (!reading || list_contains(&matching->sizes, term))
        return term;
    EACH(size, &matching->sizes) {
        const Reading *first = map_get_pointer(readings_by_value(engine), *size);
        if (first && first->address == reading->address &&
            !number_is_stepped(engine, reading->holder) &&
            heuristic(engine, "count-outlasts-unseen-code")) {
            *matching->holder = reading->holder;
            return *size;
        }
    }
    return term;
}

Term reloads_replace(const Engine *engine, Term term, Term size, const IrNode **holder) {
    Matching matching = {.engine = engine, .holder = holder};
    if (!(size->depends & term->depends & DEPENDS_LOADED))
        return term;
    opaque_atoms(engine, size, &matching.sizes);
    return term_rewrite(engine->terms, term, replace_reading, &matching);
}
