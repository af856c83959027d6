// Adds to a trial, whichever input it comes from.
#include "confirm/trial.h"

#include "base/text.h"
#include "rules/catalog.h"

const char *trial_predict(Arena *arena, Trial *trial, Prediction prediction) {
    const RuleInfo *rule = catalog_find(prediction.rule);
    const Place *place = prediction.places.items;
    if (!rule)
        return arena_format(arena, "%s:%d: there is no rule '%s' in version " VERSION, place->file,
                            place->line, prediction.rule);
    prediction.symptoms = rule->symptoms;
    if (!rule->shows_at_notes)
        prediction.places.count = 1;
    PUSH(arena, &trial->predictions, prediction);
    trial->symptoms = arena_format(arena, "%s %s", trial->symptoms, rule->symptoms);
    return NULL;
}
