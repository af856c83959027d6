// A bad fixture and its twin make one trial, and so does a look-alike. findings.c reads cudalint's
// JSON.
#include "confirm/input.h"

#include "base/path.h"
#include "base/text.h"
#include "confirm/findings.h"
#include "confirm/fixture.h"
#include "rules/catalog.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    Arena *arena;
    const ConfirmOptions *options;
    const char *here; // the working folder
    Trials *trials;
} Input;

static const char *cannot_read(Arena *arena, const char *path) {
    return arena_format(arena, "cannot read %s: %s", path, strerror(errno));
}

static Program *program_of_fixture(const Input *input, const Fixture *fixture) {
    Arena *arena = input->arena;
    Program *program = NEW(arena, Program);
    *program = (Program){
        .name = fixture->path,
        .flags = fixture->flags,
        .link = fixture->link,
        .fortran = fixture->fortran,
        .not_run = fixture->not_run,
    };
    PUSH(arena, &program->sources, path_join(arena, input->here, fixture->path));
    return program;
}

static const char *add_expectations(Arena *arena, const Fixture *fixture, Trial *trial) {
    EACH(mark, &fixture->expected) {
        Places places = {0};
        PUSH(arena, &places, {fixture->path, mark->line});
        EACH(note, &fixture->notes)
            if (text_equal(note->rule, mark->rule))
                PUSH(arena, &places, {fixture->path, note->line});
        const char *error = trial_predict(arena, trial, (Prediction){mark->rule, .places = places});
        if (error)
            return error;
    }
    return NULL;
}

static const char *add_fixture(const Input *input, const Fixture *fixture) {
    Arena *arena = input->arena;
    Fixture good = *fixture;
    if (fixture->bad && (!fixture->twin || !fixture->expected.count))
        return arena_format(arena, "%s needs an 'expect:' comment and a good twin", fixture->path);
    if (fixture->bad && !fixture_read(arena, fixture->twin, &good))
        return cannot_read(arena, fixture->twin);
    const RuleInfo *rule = catalog_find(fixture->folder);
    uint64_t hash = XXH3_64bits_withSeed(fixture->text.data, fixture->text.size,
                                         XXH3_64bits(good.text.data, good.text.size));
    Trial trial = {
        .name = fixture->path,
        .hash = arena_format(arena, "%016" PRIx64, hash),
        .buggy = fixture->bad ? program_of_fixture(input, fixture) : NULL,
        .twin = program_of_fixture(input, &good),
        .symptoms = rule ? rule->symptoms : "",
    };
    const char *error = fixture->bad ? add_expectations(arena, fixture, &trial) : NULL;
    PUSH(arena, input->trials, trial);
    return error;
}

static bool has_fixture(const Fixtures *fixtures, const char *path) {
    EACH(fixture, fixtures)
        if (text_equal(fixture->path, path))
            return true;
    return false;
}

static const char *read_fixtures(const Input *input) {
    Fixtures fixtures = {0};
    EACH(path, &input->options->fixtures) {
        size_t before = fixtures.count;
        const char *unreadable = fixtures_find(input->arena, *path, &fixtures);
        if (unreadable)
            return cannot_read(input->arena, unreadable);
        if (fixtures.count == before)
            return arena_format(input->arena,
                                "%s holds no fixture (NAME.bad.cu or NAME.good.cu); for your own "
                                "program, run: cudalint --format json FILE | cudalint-confirm -",
                                *path);
    }
    EACH(fixture, &fixtures) {
        Fixture first = *fixture;
        if (!fixture->bad && fixture->twin && has_fixture(&fixtures, fixture->twin))
            continue;
        if (!fixture->bad && fixture->twin && !fixture_read(input->arena, fixture->twin, &first))
            return cannot_read(input->arena, fixture->twin);
        const char *error = add_fixture(input, &first);
        if (error)
            return error;
    }
    return NULL;
}

const char *input_read(Arena *arena, const ConfirmOptions *options, Trials *trials) {
    Input input = {arena, options, path_working_folder(arena), trials};
    return options->findings ? findings_read(arena, options, trials) : read_fixtures(&input);
}
