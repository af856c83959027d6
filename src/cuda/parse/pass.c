// Parses with the precompiled headers that a guess suggests, checks the guess against the real
// preprocessor, and falls back on fewer of them until the result can be trusted.
#include "cuda/parse/pass.h"

#include "base/text.h"
#include "cuda/parse/arguments.h"
#include "cuda/parse/declarations.h"
#include "cuda/parse/hollow.h"
#include "cuda/parse/lead.h"
#include "cuda/parse/prefix.h"
#include "cuda/parse/repair.h"
#include "cuda/parse/source.h"

#include <string.h>

#define CONFIRMED "errors"

static Parse parse_file(const Parser *parser, Pass pass, const Plan *plan, const Prefix *prefix) {
    Strings arguments = layer_arguments(parser, pass, prefix->top ? prefix->top : plan->top);
    if (!plan->top)
        APPEND(parser->arena, &arguments, "-include", PRELUDE_PATH);
    arguments_add_own(parser, !prefix->top, &arguments);
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord;
    // The checks that end a translation unit load most of the precompiled headers, which takes
    // longer than all the rest. Only tentative definitions and virtual methods depend on them.
    if (parser->job->language != LANGUAGE_C && !parser->job->library_bodies)
        options |= CXTranslationUnit_Incomplete;
    VirtualFiles files = {0};
    Parse parse = {0};
    EACH(file, &parser->own) {
        Bytes text = {(char *)file->Contents, file->Length};
        if (parser->hollows && text_equal(file->Filename, parser->job->path)) {
            text.data = arena_substring(parser->arena, text.data, text.size);
            parse.is_hollow = hollow_kernels(text);
        }
        PUSH(parser->arena, &files, {file->Filename, text.data, text.size});
    }
    virtual_file_add(parser->arena, &files, INSERTIONS_PATH,
                     arena_format(parser->arena, "#pragma clang system_header\n%s%s",
                                  declarations_anchors(parser->arena, prefix->indices.count),
                                  builder_text(&parser->insertions)));
    parse.parsed = libclang_parse(parser, parser->job->path, &arguments, &files, options);
    return parse;
}

// Returns false if a header that the guess missed needs respelling, so that the parse is stale.
static bool read_headers(Parser *parser, Parse *parse) {
    Inclusions inclusions = libclang_inclusions(parser->arena, parse->parsed);
    bool current = true;
    EACH(inclusion, &inclusions) {
        if (inclusion->is_system) {
            PUSH(parser->arena, &parser->inputs, inclusion->path);
            continue;
        }
        const char *path = source_normal_path(parser->arena, inclusion->path);
        bool known = map_get_string(&parser->sources, path);
        const Source *source = source_read(parser, path);
        if (!source)
            continue;
        current &= known || !source->respelled;
        PUSH(parser->arena, &parse->headers, source->path);
    }
    return current;
}

// Parses again for as long as there is more of nvcc's dialect to respell, and empties the prefix if
// that is in one of its headers.
static Parse attempt(Parser *parser, Pass pass, const Plan *plan, Prefix *prefix) {
    for (;;) {
        Parse parse = parse_file(parser, pass, plan, prefix);
        if (!parse.parsed)
            return parse;
        parse.verdict = diagnostics_judge(parser, parse.parsed);
        parse.indices = prefix->indices;
        strings_append(parser->arena, &parse.headers, prefix->headers.items, prefix->headers.count);
        if (read_headers(parser, &parse) && !repair_errors(parser, pass, &parse.verdict))
            return parse;
        clang_disposeTranslationUnit(parse.parsed);
        if (!prefix_is_current(parser, prefix))
            *prefix = (Prefix){0};
    }
}

// Names a parse's errors, but not their lines, which any edit above them moves.
static Digest digest_errors(const Parser *parser, const Plan *plan, const Verdict *verdict) {
    Digest digest = digest_text(digest_text(0, parser->job->path), plan->top->path);
    EACH(error, &verdict->errors)
        digest = digest_text(digest_text(digest, error->main.place.path), error->main.message);
    return digest;
}

// Errors may come of reading headers early, so the file is parsed again with the prelude alone.
// That can take many seconds, so errors that it confirms are remembered for the next edit.
static Parse confirm_errors(const LayerMaker *maker, const Plan *plan, Parse parse) {
    Parser *parser = maker->parser;
    const Store *store = &maker->inputs->store;
    Digest errors = digest_errors(parser, plan, &parse.verdict);
    if (store_read(store, errors, CONFIRMED, &(Bytes){0}))
        return parse;
    clang_disposeTranslationUnit(parse.parsed);
    parse = attempt(parser, maker->pass, &(Plan){.prelude = plan->prelude, .top = plan->prelude},
                    &(Prefix){0});
    if (digest_errors(parser, plan, &parse.verdict) == errors)
        store_write(store, errors, CONFIRMED, "", 0);
    return parse;
}

static bool may_be_from_plan(const Plan *plan, const Outline *guess, const Verdict *verdict) {
    return verdict->reason && !verdict->is_plain &&
           (verdict->errors.items->main.in_library || plan_passes_code(plan, guess));
}

// The user's headers are precompiled on the strength of a guess at the file's branches. An error in
// a library may mean that one with no guard was read both among them and in the file.
static Parse attempt_with_prefix(const LayerMaker *maker, const Plan *plan, const Outline *guess,
                                 Prefix *prefix) {
    Parser *parser = maker->parser;
    *prefix = prefix_make(maker, plan, guess);
    Parse parse = attempt(parser, maker->pass, plan, prefix);
    if (!prefix->top ||
        (parse.parsed && lead_was_guessed(parser, guess, parse.parsed, prefix->offset) &&
         !(prefix->has_system_header && parse.verdict.reason &&
           parse.verdict.errors.items->main.in_library)))
        return parse;
    clang_disposeTranslationUnit(parse.parsed);
    *prefix = (Prefix){0};
    return attempt(parser, maker->pass, plan, prefix);
}

// Each round that fails leaves a shorter outline, so the last holds the prelude alone.
static Parse attempt_precompiled(const LayerMaker *maker, const Outline *guess) {
    Parser *parser = maker->parser;
    Outline outline = *guess;
    for (bool is_guess = true;; is_guess = false) {
        Plan plan = plan_make(maker, &outline);
        Prefix prefix;
        Parse parse = attempt_with_prefix(maker, &plan, guess, &prefix);
        if (!parse.parsed || !plan.hoists.count)
            return parse;
        Outline observed = outline_observe(parser, &prefix.steps, parse.parsed, &outline);
        if (plan_suits(parser->arena, &plan, &observed))
            return !parse.is_hollow && may_be_from_plan(&plan, guess, &parse.verdict)
                       ? confirm_errors(maker, &plan, parse)
                       : parse;
        clang_disposeTranslationUnit(parse.parsed);
        outline = is_guess ? observed : (Outline){0};
    }
}

// Of the files that have been read so far. A counter must count alike in both parses.
static bool can_do_without_kernels(Parser *parser) {
    bool tests_architecture = false;
    EACH(file, &parser->own) {
        const Source *source = map_get_string(&parser->sources, file->Filename);
        tests_architecture |= source && source->tests_architecture;
        if (strstr(file->Contents, "__COUNTER__"))
            return false;
    }
    return tests_architecture && parser->job->language == LANGUAGE_CUDA;
}

Parse pass_run(Parser *parser, Pass pass, bool may_hollow) {
    Outline outline = outline_guess(parser, pass);
    parser->hollows = may_hollow && can_do_without_kernels(parser);
    EACH(overlay, &parser->job->overlays)
        source_read(parser, overlay->path);
    Parse parse = {0};
    if (parser->refusal)
        return parse;
    if (store_open(parser->arena, parser->job->cache_folder, &parser->checker.store))
        parse = attempt_precompiled(&(LayerMaker){parser, &parser->checker, pass}, &outline);
    return parse.parsed ? parse : attempt(parser, pass, &(Plan){0}, &(Prefix){0});
}
