// Turns each finding into a prediction, and gives it to the program that it belongs to.
#include "confirm/findings.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "confirm/programs.h"
#include "project/json_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    JSON_VERSION = 1
};

typedef struct {
    Arena *arena;
    const char *here; // the working folder
    Tree tree;
    Map listed;    // the paths of the report
    Trial *trials; // one for each of the tree's programs
} Reading;

static uint32_t number_in(const cJSON *object, const char *key) {
    const cJSON *number = json_member(object, key);
    return cJSON_IsNumber(number) && number->valueint > 0 ? (uint32_t)number->valueint : 0;
}

static void add_change(const Reading *reading, const cJSON *place, Changes *changes) {
    const char *file = json_string(place, "file");
    Span span = {{number_in(place, "line"), number_in(place, "column")},
                 {number_in(place, "end_line"), number_in(place, "end_column")}};
    if (file && span.start.column && span.end.column)
        PUSH(reading->arena, changes,
             {path_resolve(reading->arena, reading->here, file), span,
              json_copy(reading->arena, place, "text")});
}

static bool add_place(const Reading *reading, const cJSON *place, Prediction *prediction) {
    const char *file = json_copy(reading->arena, place, "file");
    if (!file || !number_in(place, "line"))
        return false;
    PUSH(reading->arena, &prediction->places, {file, (int)number_in(place, "line")});
    if (prediction->places.count <= 2)
        add_change(reading, place, &prediction->sides);
    return true;
}

static void add_texts(Arena *arena, const cJSON *list, Strings *texts) {
    JSON_EACH(item, list)
        if (cJSON_IsString(item))
            PUSH(arena, texts, arena_format(arena, "%s", item->valuestring));
}

static const char *add_finding(Reading *reading, const cJSON *finding) {
    Arena *arena = reading->arena;
    Prediction prediction = {.rule = json_copy(arena, finding, "rule")};
    if (!prediction.rule || !add_place(reading, finding, &prediction))
        return "a finding in the JSON has no rule, file or line";
    // Advice, and a warning that code was not checked, predict nothing about a run.
    if (text_equal(json_string(finding, "severity"), "note") ||
        text_equal(json_string(finding, "category"), "coverage"))
        return NULL;
    JSON_EACH(note, json_member(finding, "notes"))
        add_place(reading, note, &prediction);
    JSON_EACH(edit, json_member(json_member(finding, "fix"), "edits"))
        if (json_string(edit, "text"))
            add_change(reading, edit, &prediction.edits);
    Strings involved = {0};
    EACH(place, &prediction.places)
        PUSH(arena, &involved, place->file);
    add_texts(arena, json_member(finding, "units"), &involved);
    return trial_predict(arena, &reading->trials[tree_program_for(&reading->tree, &involved)],
                         prediction);
}

static void add_file(Reading *reading, const cJSON *file) {
    const char *path = json_copy(reading->arena, file, "path");
    add_texts(reading->arena, json_member(file, "guessed_includes"), &reading->tree.includes);
    if (path && map_add_string(reading->arena, &reading->listed, path) &&
        !json_member(file, "through") &&
        !text_among(path_extension(path), ".cuh .h .hpp .hh .hxx .inl"))
        tree_add(reading->arena, &reading->tree, path);
}

static const char *read_document(Arena *arena, const ConfirmOptions *options, const cJSON *document,
                                 Trials *trials) {
    const cJSON *findings = json_member(document, "findings");
    const cJSON *version = json_member(document, "version");
    if (!cJSON_IsArray(findings) || !cJSON_IsNumber(version))
        return "the input is not the output of 'cudalint --format json'";
    if (version->valueint != JSON_VERSION)
        return arena_format(arena, "the findings are of version %d, and this program reads %d",
                            version->valueint, JSON_VERSION);
    Reading reading = {.arena = arena, .here = path_working_folder(arena)};
    Tree *tree = &reading.tree;
    JSON_EACH(file, json_member(document, "files"))
        add_file(&reading, file);
    // Host files with no CUDA in them are named only here.
    Strings units = {0};
    JSON_EACH(finding, findings)
        add_texts(arena, json_member(finding, "units"), &units);
    EACH(unit, &units)
        if (map_add_string(arena, &reading.listed, *unit))
            tree_add(arena, tree, *unit);
    size_t sources = tree->mains.count + tree->others.count;
    if (!sources)
        return "the JSON names no source file, so there is no program to run";
    if (options->twin && sources > 1)
        return "--twin replaces the one checked source; give the others with --source";
    Trials all = {0};
    do
        PUSH(arena, &all, {.symptoms = ""});
    while (all.count < tree->mains.count);
    reading.trials = all.items;
    JSON_EACH(finding, findings) {
        const char *error = add_finding(&reading, finding);
        if (error)
            return error;
    }
    EACH(trial, &all) {
        if (!trial->predictions.count)
            continue;
        trial->buggy = tree_program(arena, tree, options, (size_t)(trial - all.items));
        trial->name = trial->buggy->name;
        Tree fixed = {.mains = STRINGS(options->twin), .includes = tree->includes};
        if (options->twin)
            trial->twin = tree_program(arena, &fixed, options, 0);
        PUSH(arena, trials, *trial);
    }
    return NULL;
}

const char *findings_read(Arena *arena, const ConfirmOptions *options, Trials *trials) {
    const char *path = options->findings;
    Bytes text;
    if (!(text_equal(path, "-") ? file_read_descriptor(arena, STDIN_FILENO, &text)
                                : file_read(arena, path, &text)))
        return arena_format(arena, "cannot read %s: %s", path, strerror(errno));
    const char *end = text.data;
    cJSON *document = cJSON_ParseWithOpts(text.data, &end, true);
    if (!document)
        return arena_format(arena,
                            "the input is not valid JSON (at byte %td); it should come from "
                            "'cudalint --format json'",
                            end - text.data);
    const char *error = read_document(arena, options, document, trials);
    cJSON_Delete(document);
    return error;
}
