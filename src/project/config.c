// Reads .cudalint.json strictly: a key that is misspelt would otherwise weaken the gate unseen.
#include "project/config.h"
#include "models/table/language.h"

#include "base/path.h"
#include "base/text.h"
#include "project/json_file.h"
#include "project/words.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONFIG_VERSION = 1
};

// Names

static const char *const severity_names[] = {"note", "warning", "error"};

const char *severity_name(Severity severity) {
    return severity_names[severity];
}

bool severity_parse(const char *name, Severity *severity) {
    for (*severity = SEVERITY_NOTE; *severity <= SEVERITY_ERROR; ++*severity)
        if (text_equal(name, severity_name(*severity)))
            return true;
    return false;
}

int capability_parse(const char *name) {
    name += text_starts_with(name, "sm_") ? 3 : text_starts_with(name, "cc") ? 2 : 0;
    char *rest;
    long number = strtol(name, &rest, 10);
    if (number < 100 && rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9') {
        number = number > 0 ? 10 * number + rest[1] - '0' : 0;
        rest += 2;
    }
    return number >= 20 && number <= 999 && (!*rest || text_among(rest, "a f")) ? (int)number : 0;
}

bool name_covers_rule(const char *name, const RuleInfo *rule) {
    return text_equal(name, rule->name) || text_equal(name, rule->category) ||
           text_equal(name, "all");
}

const char *rule_name_problem(Arena *arena, const char *name) {
    Strings known = {0};
    for (const RuleInfo *rule = catalog; rule < catalog + catalog_count; rule++) {
        if (name_covers_rule(name, rule))
            return NULL;
        PUSH(arena, &known, rule->name);
        PUSH(arena, &known, rule->category);
    }
    return arena_format(arena, "no rule or category is named '%s'%s", name,
                        words_suggest(arena, name, &known));
}

static bool pattern_matches(const char *pattern, const char *path) {
    bool anchored = strcspn(pattern, "/") < strlen(pattern) && !text_starts_with(pattern, "**/");
    pattern += text_starts_with(pattern, "**/") ? 3 : text_starts_with(pattern, "./") ? 2 : 0;
    pattern += pattern[0] == '/';
    int flags = FNM_LEADING_DIR | (strstr(pattern, "**") ? 0 : FNM_PATHNAME);
    for (;;) {
        if (fnmatch(pattern, path, flags) == 0)
            return true;
        const char *slash = strchr(path, '/');
        if (anchored || !slash)
            return false;
        path = slash + 1;
    }
}

// "a/**/b" also matches "a/b", and "a/" is "a".
static bool any_form_matches(const char *pattern, const char *path) {
    char form[FILENAME_MAX];
    size_t length = strlen(pattern);
    snprintf(form, sizeof form, "%.*s", (int)(length - text_ends_with(pattern, "/")), pattern);
    while (!pattern_matches(form, path)) {
        char *stars = strstr(form, "/**/");
        if (!stars)
            return false;
        memmove(stars, stars + 3, strlen(stars + 3) + 1);
    }
    return true;
}

bool patterns_match(const Strings *patterns, const char *folder, const char *path) {
    const char *inside = path_inside(folder, path);
    EACH(pattern, patterns)
        if ((inside && any_form_matches(*pattern, inside)) ||
            (**pattern == '/' && any_form_matches(*pattern, path + 1)))
            return true;
    return false;
}

// Reading. Each function returns what is wrong, or NULL.

typedef struct {
    Arena *arena;
    Config *config;
    bool *enabled;
    Strings extension; // what "extend-select" names
} Reader;

static const char *unknown_key(Reader *reader, const char *key, const char *known) {
    Strings keys = words_of_list(reader->arena, known, " ");
    return arena_format(reader->arena, "unknown key '%s'%s", key,
                        words_suggest(reader->arena, key, &keys));
}

static const char *must_be(Reader *reader, const cJSON *item, const char *what) {
    return arena_format(reader->arena, "'%s' must be %s", item->string, what);
}

static bool has_default_rule(const char *category) {
    for (const RuleInfo *rule = catalog; rule < catalog + catalog_count; rule++)
        if (rule->on_by_default && text_equal(rule->category, category))
            return true;
    return false;
}

// A category turns on only the rules that are on by default, unless it has none.
static bool turns_on(const char *name, const RuleInfo *rule) {
    return name_covers_rule(name, rule) &&
           (rule->on_by_default || !text_equal(name, rule->category) || !has_default_rule(name));
}

static const char *read_rule(Reader *reader, const cJSON *item) {
    const char *problem = rule_name_problem(reader->arena, item->string);
    if (problem)
        return problem;
    const char *level = cJSON_IsString(item) ? item->valuestring : "";
    if (!text_among(level, "off on note warning error"))
        return must_be(reader, item, "\"off\", \"on\", \"note\", \"warning\" or \"error\"");
    Severity *severity = NEW(reader->arena, Severity);
    bool is_severity = severity_parse(level, severity);
    for (size_t index = 0; index < catalog_count; index++) {
        if (!name_covers_rule(item->string, &catalog[index]))
            continue;
        reader->enabled[index] =
            !text_equal(level, "off") && turns_on(item->string, &catalog[index]);
        if (is_severity)
            reader->config->severities[index] = severity;
    }
    return NULL;
}

// The more specific name wins, whatever the order in the file.
static const char *read_rules(Reader *reader, const cJSON *rules) {
    const char *problem = NULL;
    for (int pass = 0; pass < 3; pass++)
        for (const cJSON *item = rules->child; item && !problem; item = item->next)
            if (pass == (text_equal(item->string, "all") ? 0 : catalog_find(item->string) ? 2 : 1))
                problem = read_rule(reader, item);
    return problem;
}

static const char *read_target(Reader *reader, const cJSON *item) {
    AnalysisOptions *analysis = &reader->config->analysis;
    if (text_equal(item->string, "hmm")) {
        analysis->hmm = cJSON_IsTrue(item);
        return cJSON_IsBool(item) ? NULL : must_be(reader, item, "true or false");
    }
    if (!text_equal(item->string, "gpu"))
        return unknown_key(reader, item->string, "gpu hmm");
    const char *format = item->valuedouble < 20 ? "%.1f" : "%.0f";
    analysis->gpu = capability_parse(cJSON_IsString(item)
                                         ? item->valuestring
                                         : arena_format(reader->arena, format, item->valuedouble));
    return analysis->gpu ? NULL : must_be(reader, item, "a compute capability, such as \"sm_90\"");
}

static const char *read_model(Reader *reader, const cJSON *item) {
    if (!cJSON_IsString(item))
        return must_be(reader, item, "a string of effects");
    const char *problem = model_error(reader->arena, item->valuestring);
    if (problem)
        return arena_format(reader->arena, "the model of '%s': %s", item->string, problem);
    PUSH(reader->arena, &reader->config->analysis.models,
         {arena_string(reader->arena, item->string),
          arena_string(reader->arena, item->valuestring)});
    return NULL;
}

static const char *read_members(Reader *reader, const cJSON *object,
                                const char *(*read)(Reader *, const cJSON *)) {
    const char *problem = NULL;
    for (const cJSON *item = object->child; item && !problem; item = item->next)
        problem = read(reader, item);
    return problem;
}

static const char *read_strings(Reader *reader, const cJSON *list, Strings *strings) {
    const cJSON *item = list->child;
    for (; item && cJSON_IsString(item); item = item->next)
        PUSH(reader->arena, strings, arena_string(reader->arena, item->valuestring));
    return cJSON_IsArray(list) && !item ? NULL : must_be(reader, list, "a list of strings");
}

static const char *read_amount(Reader *reader, const cJSON *item, int64_t unit, int64_t *amount) {
    double number = cJSON_IsNumber(item) ? item->valuedouble : 0;
    if (number < 1 || number * (double)unit > 0x1p62 || number != (double)(int64_t)number)
        return must_be(reader, item, "a positive whole number");
    *amount = (int64_t)number * unit;
    return NULL;
}

static const char *read_size(Reader *reader, const cJSON *item) {
    LargestSize size = {arena_string(reader->arena, item->string), 0};
    const char *problem = read_amount(reader, item, 1, &size.most);
    PUSH(reader->arena, &reader->config->analysis.largest.sizes, size);
    return problem;
}

static const char *read_largest(Reader *reader, const cJSON *item) {
    Largest *largest = &reader->config->analysis.largest;
    if (text_equal(item->string, "memory-gib"))
        return read_amount(reader, item, 1 << 30, &largest->memory_bytes);
    if (text_equal(item->string, "elements"))
        return read_amount(reader, item, 1, &largest->elements);
    if (!text_equal(item->string, "sizes"))
        return unknown_key(reader, item->string, "memory-gib elements sizes");
    return cJSON_IsObject(item) ? read_members(reader, item, read_size)
                                : must_be(reader, item, "an object");
}

static const char *read_extension(Reader *reader, const cJSON *list) {
    const char *problem = read_strings(reader, list, &reader->extension);
    for (size_t index = 0; index < reader->extension.count && !problem; index++)
        problem = rule_name_problem(reader->arena, reader->extension.items[index]);
    return problem;
}

static const char *read_model_files(Reader *reader, const cJSON *list) {
    Config *config = reader->config;
    const char *problem = read_strings(reader, list, &config->model_files);
    EACH(path, &config->model_files) {
        const char *written = *path;
        *path = path_join(reader->arena, config->folder, written);
        if (!problem && !path_is_file(*path))
            problem = arena_format(reader->arena, "the model file '%s' does not exist", written);
        if (!problem && strpbrk(*path, "\"\n"))
            problem = arena_format(reader->arena,
                                   "the path of the model file '%s' has a quotation mark or a line "
                                   "break, which C++ cannot include",
                                   written);
    }
    return problem;
}

static const char *read_section(Reader *reader, const cJSON *item) {
    const char *key = item->string;
    if (text_equal(key, "version"))
        return item->valuedouble == CONFIG_VERSION
                   ? NULL
                   : must_be(reader, item, "1; a later one needs a later cudalint");
    if (text_equal(key, "flags"))
        return read_strings(reader, item, &reader->config->flags);
    if (text_equal(key, "exclude"))
        return read_strings(reader, item, &reader->config->excludes);
    if (text_equal(key, "model-files"))
        return read_model_files(reader, item);
    if (text_equal(key, "extend-select"))
        return read_extension(reader, item);
    if (!text_among(key, "rules target models largest"))
        return unknown_key(
            reader, key,
            "version flags exclude extend-select rules target models model-files largest");
    if (!cJSON_IsObject(item))
        return must_be(reader, item, "an object");
    if (text_equal(key, "rules"))
        return read_rules(reader, item);
    if (text_equal(key, "largest"))
        return read_members(reader, item, read_largest);
    return read_members(reader, item, text_equal(key, "target") ? read_target : read_model);
}

static void read_file(Reader *reader, const char *path) {
    const char *problem = NULL;
    cJSON *tree = json_file_read(reader->arena, path, &problem);
    if (tree)
        problem = cJSON_IsObject(tree) ? read_members(reader, tree, read_section)
                                       : "it must hold one JSON object";
    for (size_t index = 0; index < catalog_count; index++)
        EACH(name, &reader->extension)
            reader->enabled[index] |=
                turns_on(*name, &catalog[index]) &&
                !cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(tree, "rules"),
                                                  catalog[index].name);
    if (problem)
        reader->config->problem = arena_format(reader->arena, "%s: %s", path, problem);
    cJSON_Delete(tree);
}

static void apply_settings(Reader *reader, const Settings *settings) {
    for (size_t index = 0; index < catalog_count; index++) {
        bool *enabled = &reader->enabled[index];
        *enabled &= !settings->select.count;
        EACH(name, &settings->select)
            *enabled |= turns_on(*name, &catalog[index]);
        EACH(name, &settings->extend_select)
            *enabled |= turns_on(*name, &catalog[index]);
        EACH(name, &settings->ignore)
            *enabled &= !name_covers_rule(*name, &catalog[index]);
    }
    AnalysisOptions *analysis = &reader->config->analysis;
    analysis->hmm |= settings->hmm;
    analysis->without_heuristic = settings->without_heuristic;
    if (settings->gpu)
        analysis->gpu = settings->gpu;
}

Config *config_read(Arena *arena, const Settings *settings, const char *path) {
    Config *config = NEW(arena, Config);
    Reader reader = {arena, config, .enabled = NEW_ARRAY(arena, bool, catalog_count)};
    config->folder = path ? path_folder(arena, path) : settings->folder;
    config->analysis.enabled = reader.enabled;
    config->severities = NEW_ARRAY(arena, const Severity *, catalog_count);
    for (size_t index = 0; index < catalog_count; index++)
        reader.enabled[index] = catalog[index].on_by_default;
    if (path)
        read_file(&reader, path);
    apply_settings(&reader, settings);
    return config;
}

bool config_enables(const Config *config, const RuleInfo *rule) {
    return config->analysis.enabled[rule - catalog];
}

// A finding that is milder than its rule's usual one is never raised.
Severity config_severity(const Config *config, const RuleInfo *rule, Severity found) {
    const Severity *chosen = config->severities[rule - catalog];
    return !chosen || (found < rule->severity && found < *chosen) ? found : *chosen;
}
