// The fixture runner: cudalint must report exactly what the comments in testdata/ expect, in the
// words of their snapshots.
// FIXTURES=testdata/RULE narrows it to one folder or file.
#include "base/folder.h"
#include "base/map.h"
#include "base/text.h"
#include "confirm/fixture.h"
#include "project/json_file.h"
#include "rules/catalog.h"
#include "tests/support/run.h"
#include "tests/support/snapshot.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

// Fixtures with the same options and flags, which one run of cudalint checks together.
typedef struct {
    const char *settings;
    Fixtures fixtures;
} Batch;

typedef VECTOR(Batch) Batches;

// What a run said, as lines such as "testdata/a/b.bad.cu:7: rule".
typedef struct {
    Strings findings; // errors and warnings
    Map places;       // of findings of any severity
    Map notes;
} Report;

static Fixtures read_fixtures(Arena *arena, const char *path) {
    Fixtures fixtures = {0};
    const char *unreadable = fixtures_find(arena, path, &fixtures);
    ck_assert_msg(!unreadable, "cannot read %s", unreadable);
    ck_assert_msg(fixtures.count, "no fixtures in %s", path);
    return fixtures;
}

// Those of the frameworks use stand-in headers, so they cannot be built.
static Fixtures usual_fixtures(Arena *arena) {
    Fixtures fixtures = read_fixtures(arena, "testdata");
    ck_assert(!fixtures_find(arena, "tests/frameworks", &fixtures));
    return fixtures;
}

static const char *settings_of(Arena *arena, const Fixture *fixture) {
    Builder settings = {0};
    EACH(option, &fixture->options)
        builder_format(arena, &settings, "%s\n", *option);
    EACH(flag, &fixture->flags)
        builder_format(arena, &settings, "%s\n", *flag);
    // Twins define the same modules, and Fortran files that are checked together share theirs.
    if (fixture->fortran)
        builder_format(arena, &settings, "%s", fixture->path);
    return builder_text(&settings);
}

static Batches group(Arena *arena, const Fixtures *fixtures) {
    Batches batches = {0};
    EACH(fixture, fixtures) {
        const char *settings = settings_of(arena, fixture);
        size_t index = 0;
        while (index < batches.count && !text_equal(batches.items[index].settings, settings))
            index++;
        if (index == batches.count)
            PUSH(arena, &batches, {.settings = settings});
        PUSH(arena, &batches.items[index].fixtures, *fixture);
    }
    return batches;
}

static Outcome run_cudalint(const Scratch *scratch, const Batch *batch, const char *without) {
    Arena *arena = scratch->arena;
    const Fixture *first = &batch->fixtures.items[0];
    Strings flags = first->fortran
                        ? first->flags
                        : flags_for_architecture(arena, &first->flags, FIXTURE_ARCHITECTURE);
    Command command = {.folder = "."};
    APPEND(arena, &command.arguments, "cudalint", "--format", "json");
    if (without)
        APPEND(arena, &command.arguments, "--without-heuristic", without);
    strings_append(arena, &command.arguments, first->options.items, first->options.count);
    EACH(fixture, &batch->fixtures)
        PUSH(arena, &command.arguments, fixture->path);
    PUSH(arena, &command.arguments, "--");
    strings_append(arena, &command.arguments, flags.items, flags.count);
    PUSH(arena, &command.environment,
         arena_format(arena, "XDG_CACHE_HOME=%s/cache", getenv("CUDALINT_BUILD")));
    return scratch_run(scratch, command);
}

static const char *describe(Arena *arena, const char *file, int line, const char *rule) {
    return arena_format(arena, "%s:%d: %s", file, line, rule);
}

static const char *describe_json(Arena *arena, const cJSON *place, const char *rule) {
    int line = (int)cJSON_GetNumberValue(json_member(place, "line"));
    return describe(arena, json_string(place, "file"), line, rule);
}

static Report read_report(Arena *arena, const cJSON *document) {
    Report report = {0};
    JSON_EACH(finding, json_member(document, "findings")) {
        const char *rule = json_string(finding, "rule");
        const char *place = describe_json(arena, finding, rule);
        map_put_string(arena, &report.places, place,
                       arena_string(arena, json_string(finding, "message")));
        if (!text_equal(json_string(finding, "severity"), "note"))
            PUSH(arena, &report.findings, place);
        JSON_EACH(note, json_member(finding, "notes"))
            map_put_string(arena, &report.notes, describe_json(arena, note, rule), "");
    }
    return report;
}

static void compare(Arena *arena, const Batch *batch, const Report *report, Strings *faults) {
    Map expected = {0};
    EACH(fixture, &batch->fixtures) {
        EACH(mark, &fixture->expected) {
            const char *place = describe(arena, fixture->path, mark->line, mark->rule);
            map_put_string(arena, &expected, place, place);
            if (!map_get_string(&report->places, place))
                PUSH(arena, faults, arena_format(arena, "%s: not reported", place));
        }
        EACH(mark, &fixture->notes) {
            const char *place = describe(arena, fixture->path, mark->line, mark->rule);
            if (!map_get_string(&report->notes, place))
                PUSH(arena, faults, arena_format(arena, "%s: no note on this line", place));
        }
    }
    EACH(place, &report->findings)
        if (!map_get_string(&expected, *place))
            PUSH(arena, faults,
                 arena_format(arena, "%s: not expected: %s", *place,
                              (const char *)map_get_string(&report->places, *place)));
}

static void check_batch(const Scratch *scratch, const Batch *batch, Strings *faults) {
    Arena *arena = scratch->arena;
    Outcome outcome = run_cudalint(scratch, batch, NULL);
    cJSON *document = cJSON_Parse(outcome.output.data);
    const cJSON *files = json_member(document, "files");
    if (outcome.status > 1 || (size_t)cJSON_GetArraySize(files) != batch->fixtures.count)
        PUSH(arena, faults,
             arena_format(arena, "the batch of %s was not fully analysed (status %d):\n%s",
                          batch->fixtures.items[0].path, outcome.status, outcome.errors.data));
    Report report = read_report(arena, document);
    compare(arena, batch, &report, faults);
    EACH(fixture, &batch->fixtures) {
        const char *text = snapshot_of(arena, document, fixture->path);
        const char *difference = snapshot_compare(arena, fixture->path, text);
        if (difference)
            PUSH(arena, faults, difference);
        if (!fixture->bad && !fixture->has_gap && strstr(text, ": gap in "))
            PUSH(arena, faults,
                 arena_format(arena, "%s is not fully checked:\n%s", fixture->path, text));
    }
    cJSON_Delete(document);
}

// Prints them all, since a failure's message holds too little.
static void assert_no_faults(const Strings *faults) {
    EACH(fault, faults)
        fprintf(stderr, "%s\n", *fault);
    ck_assert_msg(!faults->count, "%zu faults, listed above", faults->count);
}

START_TEST(findings_match_expectations) {
    Scratch scratch = scratch_create();
    const char *chosen = getenv("FIXTURES");
    Fixtures fixtures =
        chosen ? read_fixtures(scratch.arena, chosen) : usual_fixtures(scratch.arena);
    Batches batches = group(scratch.arena, &fixtures);
    Strings faults = {0};
    EACH(batch, &batches)
        check_batch(&scratch, batch, &faults);
    assert_no_faults(&faults);
    scratch_destroy(&scratch);
}

static const char *flaw_in(const Fixture *fixture) {
    if (fixture->bad && !fixture->twin)
        return "it has no fixed twin";
    if (fixture->bad != (fixture->expected.count > 0))
        return "a bad fixture expects a finding, and a good one expects none";
    return NULL;
}

START_TEST(every_rule_has_a_bad_fixture_with_a_twin) {
    Arena *arena = arena_create();
    Fixtures fixtures = read_fixtures(arena, "testdata");
    ck_assert(!fixtures_find(arena, "tests/torch", &fixtures));
    Map covered = {0};
    Strings faults = {0};
    EACH(fixture, &fixtures) {
        if (flaw_in(fixture))
            PUSH(arena, &faults, arena_format(arena, "%s: %s", fixture->path, flaw_in(fixture)));
        EACH(mark, &fixture->expected)
            map_put_string(arena, &covered, mark->rule, mark);
    }
    // This one needs a compilation database and lacks a flag that all fixtures get; see
    // host_test.c.
    map_put_string(arena, &covered, "missing-extended-lambda", "");
    for (size_t index = 0; index < catalog_count; index++)
        if (!map_get_string(&covered, catalog[index].name))
            PUSH(arena, &faults, arena_format(arena, "%s has no bad fixture", catalog[index].name));
    assert_no_faults(&faults);
    arena_destroy(arena);
}

// The names that the source passes to `heuristic`, each once.
static Strings heuristics_in_source(Arena *arena) {
    static const char call[] = "heuristic(engine, \"";
    Strings files = {0}, names = {0};
    Map seen = {0};
    folder_list(arena, "src", &files);
    folder_list(arena, "rules", &files);
    EACH(file, &files) {
        Bytes text;
        ck_assert(file_read(arena, *file, &text));
        for (const char *at = text.data; (at = strstr(at, call));) {
            at += strlen(call);
            const char *name = arena_substring(arena, at, strcspn(at, "\""));
            if (!map_get_string(&seen, name))
                PUSH(arena, &names, name);
            map_put_string(arena, &seen, name, name);
        }
    }
    return names;
}

static bool names_heuristic(const Fixture *fixture, const char *name) {
    EACH(mark, &fixture->heuristics)
        if (text_equal(mark->rule, name))
            return true;
    return false;
}

static bool changes_without(const Scratch *scratch, const Fixture *fixture, const char *name) {
    Batch batch = {0};
    PUSH(scratch->arena, &batch.fixtures, *fixture);
    const char *texts[2];
    for (int is_off = 0; is_off < 2; is_off++) {
        cJSON *document =
            cJSON_Parse(run_cudalint(scratch, &batch, is_off ? name : NULL).output.data);
        texts[is_off] = snapshot_of(scratch->arena, document, fixture->path);
        cJSON_Delete(document);
    }
    return !text_equal(texts[0], texts[1]);
}

// One fixture needs the heuristic, and one that is much like it shows where the heuristic ends.
START_TEST(every_heuristic_has_a_fixture_on_either_side) {
    Scratch scratch = scratch_create();
    Arena *arena = scratch.arena;
    Fixtures fixtures = usual_fixtures(arena);
    Strings names = heuristics_in_source(arena), faults = {0};
    EACH(name, &names) {
        bool sides[2] = {false, false};
        EACH(fixture, &fixtures)
            if (names_heuristic(fixture, *name))
                sides[changes_without(&scratch, fixture, *name)] = true;
        if (!sides[true])
            PUSH(arena, &faults, arena_format(arena, "no fixture needs the heuristic %s", *name));
        if (!sides[false])
            PUSH(arena, &faults, arena_format(arena, "no fixture lies beyond %s", *name));
    }
    assert_no_faults(&faults);
    scratch_destroy(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, findings_match_expectations);
    if (getenv("FIXTURES"))
        return;
    tcase_add_test(tests, every_rule_has_a_bad_fixture_with_a_twin);
    tcase_add_test(tests, every_heuristic_has_a_fixture_on_either_side);
}
