// Parses a job's file as the host compiler sees it, and as the device compiler does where that
// differs, and hands both to the lowering.
#include "cuda/frontend.h"

#include "base/text.h"
#include "cuda/lower.h"
#include "cuda/parse/arguments.h"
#include "cuda/parse/declarations.h"
#include "cuda/parse/hollow.h"
#include "cuda/parse/libclang.h"
#include "cuda/parse/pass.h"
#include "cuda/parse/searches.h"
#include "cuda/parse/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OLDEST_TOOLKIT = 11000,
};

typedef struct {
    IrUnit unit; // first, so that `close` can find the rest
    Parser parser;
    Parse host, device;
    Map listed; // the paths in the unit's sources
} Loaded;

static void close_unit(IrUnit *unit) {
    Loaded *loaded = (Loaded *)unit;
    clang_disposeTranslationUnit(loaded->host.parsed);
    clang_disposeTranslationUnit(loaded->device.parsed);
    clang_disposeIndex(loaded->parser.index);
}

// Returns 0 if the header is missing or names no version.
static int read_toolkit_version(const char *header) {
    static const char definition[] = "#define CUDART_VERSION";
    FILE *stream = fopen(header, "re");
    if (!stream)
        return 0;
    char line[256];
    long version = 0;
    while (!version && fgets(line, sizeof line, stream))
        if (text_starts_with(line, definition))
            version = strtol(line + strlen(definition), NULL, 10);
    fclose(stream);
    return (int)version;
}

// This and the steps after it return why the file cannot be parsed, or NULL.
static const char *check_toolkit(Parser *parser) {
    Arena *arena = parser->arena;
    const char *toolkit = parser->job->toolkit;
    const char *header = arena_format(arena, "%s/include/cuda_runtime_api.h", toolkit);
    PUSH(arena, &parser->inputs, header);
    parser->toolkit_version = read_toolkit_version(header);
    if (parser->toolkit_version < OLDEST_TOOLKIT)
        return arena_format(arena,
                            "'%s' does not hold the headers of CUDA 11 or later; install CUDA 12 "
                            "or 13 and name it with --cuda-path",
                            toolkit);
    return NULL;
}

static void list_source(Loaded *loaded, const char *path) {
    Parser *parser = &loaded->parser;
    if (map_get_string(&loaded->listed, path))
        return;
    map_put_string(parser->arena, &loaded->listed, path, path);
    const Source *source = source_read(parser, path);
    PUSH(parser->arena, &loaded->unit.sources, {source->path, source->text});
}

// In the order in which they were first read, which does not depend on what was precompiled.
static void list_headers(Loaded *loaded, const Strings *headers) {
    Parser *parser = &loaded->parser;
    Map included = {0};
    EACH(path, headers)
        map_add_string(parser->arena, &included, *path);
    EACH(file, &parser->own)
        if (map_get_string(&included, file->Filename))
            list_source(loaded, file->Filename);
}

static const char *run_pass(Loaded *loaded, Pass pass, bool may_hollow) {
    Parse *parse = pass == PASS_HOST ? &loaded->host : &loaded->device;
    clang_disposeTranslationUnit(parse->parsed);
    *parse = pass_run(&loaded->parser, pass, may_hollow);
    list_headers(loaded, &parse->headers);
    const Job *job = loaded->unit.job;
    if (parse->parsed && (job->cache_folder || job->overlays.count)) { // the result may be kept
        Strings paths = searches_made(&loaded->parser, parse->parsed, job->path);
        strings_append(loaded->parser.arena, &loaded->parser.inputs, paths.items, paths.count);
    }
    if (parse->verdict.missing_header)
        source_search(&loaded->parser, job->path, parse->verdict.missing_header,
                      &loaded->parser.inputs);
    if (loaded->parser.refusal)
        return loaded->parser.refusal;
    if (parse->verdict.in_prelude)
        return parse->verdict.reason;
    return parse->parsed ? NULL
                         : "libclang crashed on the file or refused its flags; check that it "
                           "compiles, and please report it if it does";
}

static bool needs_device_pass(Loaded *loaded) {
    bool tests_architecture = false;
    bool has_device_code = false;
    EACH(listed, &loaded->unit.sources) {
        const Source *source = source_read(&loaded->parser, listed->path);
        tests_architecture |= source->tests_architecture;
        has_device_code |= source->has_device_code;
    }
    return loaded->unit.job->language == LANGUAGE_CUDA && tests_architecture && has_device_code;
}

static bool device_lacks_kernel(Loaded *loaded) {
    Parser *parser = &loaded->parser;
    const Parse *device = &loaded->device;
    return (device->verdict.reason && hollow_hides_failure(parser->arena, device->parsed)) ||
           hollow_hides_kernel(parser->job->path, source_read(parser, parser->job->path)->text,
                               loaded->host.parsed, device->parsed);
}

static const char *parse(Loaded *loaded) {
    Parser *parser = &loaded->parser;
    Arena *arena = parser->arena;
    if (!source_read(parser, parser->job->path))
        return arena_format(arena, "cannot read the file: %s", strerror(errno));
    const char *failure = check_toolkit(parser);
    if (failure)
        return failure;
    list_source(loaded, parser->job->path);
    virtual_file_add(arena, &parser->own, MACROS_PATH, arguments_own_macros(parser));
    if (parser->job->model_files.count)
        virtual_file_add(arena, &parser->own, PROJECT_MODELS_PATH,
                         prelude_project_models(arena, &parser->job->model_files));
    parser->built_in = prelude_files(arena, parser->job->toolkit);
    // libclang would otherwise parse on a thread whose stack is too small for deep nesting.
    setenv("LIBCLANG_NOTHREADS", "1", true);
    parser->index = clang_createIndex(true, false);
    loaded->unit.close = close_unit;
    failure = run_pass(loaded, PASS_HOST, !parser->job->library_bodies);
    if (!failure && loaded->host.is_hollow &&
        (loaded->host.verdict.reason || !needs_device_pass(loaded)))
        failure = run_pass(loaded, PASS_HOST, false);
    if (!failure && needs_device_pass(loaded))
        failure = run_pass(loaded, PASS_DEVICE, false);
    if (!failure && loaded->host.is_hollow && device_lacks_kernel(loaded))
        failure = run_pass(loaded, PASS_HOST, false);
    return failure;
}

IrUnit *cuda_load(Arena *arena, const Job *job) {
    Loaded *loaded = NEW(arena, Loaded);
    *loaded = (Loaded){.unit = *ir_unit(arena, job), .parser = {.arena = arena, .job = job}};
    IrUnit *unit = &loaded->unit;
    arguments_find_folders(&loaded->parser);
    unit->reason = parse(loaded);
    unit->toolkit_version = loaded->parser.toolkit_version;
    unit->system_inputs = loaded->parser.inputs;
    unit->precompile_seconds = loaded->parser.precompile_seconds;
    if (unit->reason) {
        unit->status = STATUS_FAILED;
        return unit;
    }
    const char *reason = loaded->host.verdict.reason;
    unit->reason = reason ? reason : loaded->device.verdict.reason;
    if (loaded->host.verdict.missing_header)
        unit->missing_header = loaded->host.verdict.missing_header + 1;
    unit->status = unit->reason ? STATUS_PARTIAL : STATUS_ANALYZED;
    Declarations host = declarations_list(arena, loaded->host.parsed, &loaded->host.indices);
    host.is_hollow = loaded->host.is_hollow;
    Declarations device = {0};
    if (loaded->device.parsed)
        device = declarations_list(arena, loaded->device.parsed, &loaded->device.indices);
    lower_unit(unit, &host, &device);
    return unit;
}

const char *cuda_environment(Arena *arena) {
    return libclang_environment(arena);
}
