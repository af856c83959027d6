// Words a race: which two threads meet, where, and what each of them does there.
#include "rules/race/race_report.h"

#include "base/text.h"
#include "models/device/primitives.h"

static const char *verb_of(const Engine *engine, const Access *access) {
    if (is_block_collective(access->call))
        return access->kind == ACCESS_READ ? "still reads" : "reuses";
    if (access->is_asynchronous)
        return "begins a copy to";
    const char *verb = access->kind == ACCESS_UPDATE ? "updates" : describe_access(access->kind);
    return access->is_atomic ? arena_format(engine->arena, "atomically %s", verb) : verb;
}

static const char *place_of(const Engine *engine, const Race *race) {
    const Access *first = race->accesses[0];
    if (is_block_collective(first->call) || is_block_collective(race->accesses[1]->call))
        return describe_region(engine, first->target.region);
    if (!race->has_offset || !first->target.region->name)
        return arena_format(engine->arena, "an element of %s",
                            describe_region(engine, first->target.region));
    const char *written = accessed_element(engine, first, race->offset, &race->values).text;
    return written ? written : describe_element(engine, first, race->offset);
}

// The second access runs later, so if it is not written later either, a loop has gone round.
static bool crosses_back_edge(const Race *race) {
    const Site *first = &race->accesses[0]->site;
    const Site *second = &race->accesses[1]->site;
    bool same_call = first->caller == second->caller ||
                     (first->caller && second->caller &&
                      first->caller->location.offset == second->caller->location.offset);
    return same_call && first->function == second->function &&
           second->location.line < first->location.line;
}

static const char *early_use_message(const Engine *engine, const Race *race) {
    const char *first = describe_thread(engine, &race->threads[0], false);
    const char *second = describe_thread(engine, &race->threads[1], false);
    return arena_format(engine->arena, "%s %s %s while %s may still be in flight", second,
                        verb_of(engine, race->accesses[1]), place_of(engine, race),
                        text_equal(first, second)
                            ? "its own asynchronous copy to it"
                            : arena_format(engine->arena, "an asynchronous copy by %s", first));
}

static const char *message_of(const Engine *engine, const Race *race) {
    if (race->lack == LACKS_WAIT || race->lack == LACKS_BARRIER_AFTER_WAIT)
        return early_use_message(engine, race);
    if (race->lack == LACKS_END_OF_SUM)
        return arena_format(engine->arena,
                            "a thread uses a sum in %s while others with the same index may still "
                            "add to it",
                            describe_region(engine, race->accesses[0]->target.region));
    if (race->lack == LACKS_FENCE_BEFORE_SIGNAL)
        return arena_format(engine->arena,
                            "a block signals that it is done with no fence, so the last block may "
                            "not yet see its part of %s",
                            describe_region(engine, race->accesses[0]->target.region));
    bool with_blocks = race->scope == SCOPE_GRID;
    const char *first = describe_thread(engine, &race->threads[0], with_blocks);
    const char *second = describe_thread(engine, &race->threads[1], with_blocks);
    if (race->lack == LACKS_BARRIER_BEFORE_SIGNAL)
        return arena_format(
            engine->arena, "%s signals that its block is done while %s may not yet have written %s",
            second, first, describe_region(engine, race->accesses[0]->target.region));
    if (race->kind == RACE_SCATTER)
        return arena_format(engine->arena,
                            "%s and %s update %s at an index loaded from memory; when they load "
                            "the same index, one update is lost",
                            first, second,
                            describe_region(engine, race->accesses[0]->target.region));
    if (race->is_lost_update)
        return arena_format(engine->arena,
                            "%s and %s both read, change and write %s, so one update can be lost",
                            first, second, place_of(engine, race));
    if (race->accesses[0]->kind == ACCESS_WRITE && race->accesses[1]->kind == ACCESS_WRITE)
        return arena_format(engine->arena,
                            "%s and %s write different values to %s, in either order", first,
                            second, place_of(engine, race));
    return arena_format(engine->arena, "%s %s %s while %s %s it%s", first,
                        verb_of(engine, race->accesses[0]), place_of(engine, race), second,
                        verb_of(engine, race->accesses[1]),
                        crosses_back_edge(race) ? " in the next iteration" : "");
}

// A race between lanes is not worth telling if the barrier that cures another race cures it too,
// or if it is one more of the same kind in the same array.
static bool is_covered(const Races *races, const Race *race) {
    EACH(other, races) {
        bool is_preferred =
            other->kind == RACE_LOCKSTEP ? other < race : other->kind <= RACE_GLOBAL;
        if (race->kind == RACE_LOCKSTEP && is_preferred &&
            (other->accesses[1]->phases[SCOPE_WARP] == race->accesses[1]->phases[SCOPE_WARP] ||
             (other->kind == RACE_LOCKSTEP &&
              other->accesses[0]->target.region == race->accesses[0]->target.region)))
            return true;
    }
    return false;
}

void report_races(Check *check, const Launch *launch, RaceKind kind,
                  const char *(*help)(const Engine *engine, const Race *race)) {
    const Engine *engine = check->engine;
    const Races *races = kernel_races(engine, launch);
    EACH(race, races) {
        if (race->kind != kind || is_covered(races, race))
            continue;
        Finding *finding =
            report(check, race->accesses[1]->site.location, "%s%s", message_of(engine, race),
                   describe_sizes(engine, launch, &race->divisors, (Value){0}));
        add_cause(check, finding, CAUSE(LAYOUT, race->accesses[0]->target.region));
        if (race->is_lost_update) {
            Cause sharing = CAUSE(SHARING, race->accesses[0]->target.region, launch->run);
            add_cause(check, finding, sharing);
            explain(check, finding, sharing);
        }
        if (!race->is_certain)
            finding->severity = SEVERITY_WARNING;
        if (race->lack == LACKS_END_OF_SUM)
            add_note(check, finding, race->accesses[0]->site.location, "they add to it here");
        else if (race->lack == LACKS_FENCE_BEFORE_SIGNAL)
            add_note(check, finding, race->accesses[0]->site.location, "it writes its part here");
        else if (race->accesses[0] != race->accesses[1])
            add_note(check, finding, race->accesses[0]->site.location, "%s %s it here",
                     describe_thread(engine, &race->threads[0], race->scope == SCOPE_GRID),
                     verb_of(engine, race->accesses[0]));
        if (race->evidence)
            add_note(check, finding, race->accesses[1]->site.location,
                     "indices are likely to repeat: %s", race->evidence);
        note_callers(check, finding, race->accesses[1]->site);
        note_callers(check, finding, race->accesses[0]->site);
        add_help(check, finding, "%s", help(engine, race));
    }
}
