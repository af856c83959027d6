// Reads the user's files and notes, in one pass over each, what the other steps ask about it.
#include "cuda/parse/source.h"

#include "base/path.h"
#include "base/text.h"
#include "cuda/parse/dialect.h"
#include "cuda/parse/searches.h"

#include <stdio.h>
#include <string.h>

enum {
    // Clang recurses once for each level, and takes quadratic time over chains of statements.
    DEEPEST_NESTING = 10000,
};

// Estimates the depth of the syntax tree, by counting the operators and the branching keywords
// since the statement or the list's item began, at each open bracket.
typedef struct {
    int outside; // the depth at the bracket
    int elses;   // in the present chain of `else if`
    bool follows_name;
} Bracket;

typedef struct {
    VECTOR(Bracket) open;
    int depth;
    Token previous;
} Nesting;

static void nest(Arena *arena, Nesting *nesting, Token token) {
    Bracket *inner = &nesting->open.items[nesting->open.count - 1];
    Token previous = nesting->previous;
    nesting->previous = token;
    if (token_is(previous, ";") || token_is(previous, "}"))
        inner->elses = token_is(token, "else") ? inner->elses + 1 : 0;
    if (previous.kind == TOKEN_PUNCTUATION && strchr(";},", *previous.text))
        nesting->depth = inner->outside + 2 * inner->elses;
    if (token.kind != TOKEN_PUNCTUATION) {
        nesting->depth += token_is(token, "if") || token_is(token, "for") ||
                          token_is(token, "while") || token_is(token, "do");
    } else if (strchr("([{", *token.text)) {
        PUSH(arena, &nesting->open, {nesting->depth, 0, previous.kind == TOKEN_WORD});
    } else if (strchr(")]}", *token.text) && nesting->open.count > 1) {
        nesting->depth = inner->outside + !inner->follows_name;
        nesting->open.count--;
    } else {
        nesting->depth++;
    }
}

static unsigned line_at(const char *text, const char *position) {
    unsigned line = 1;
    for (; text < position; text++)
        line += *text == '\n';
    return line;
}

static bool names_architecture(Token word) {
    if (text_starts_with(word.text, "__CUDA_ARCH_"))
        return !token_is(word, "__CUDA_ARCH_LIST__");
    return token_is(word, "NV_IF_TARGET") || token_is(word, "NV_IF_ELSE_TARGET") ||
           token_is(word, "NV_DISPATCH_TARGET");
}

// Kokkos, RAJA and AMReX have macros for both.
static void note_framework_word(Source *source, Token word) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)word.length, word.text);
    source->tests_architecture |=
        name_matches(name, "@(KOKKOS|AMREX)_IF_ON_* AMREX_DEVICE_COMPILE RAJA_TEAM_SHARED "
                           "RAJA_DEVICE_CODE RAJA_GPU_DEVICE_COMPILE_PASS_ACTIVE");
    source->has_device_code |=
        name_matches(name, "KOKKOS_*@(LAMBDA|FUNCTION) @(RAJA|AMREX)_*DEVICE");
}

static void note_word(Source *source, Token word) {
    if (text_starts_with(word.text, "KOKKOS_") || text_starts_with(word.text, "RAJA_") ||
        text_starts_with(word.text, "AMREX_"))
        note_framework_word(source, word);
    if (*word.text != '_' && *word.text != 'N')
        return;
    source->tests_architecture |= names_architecture(word);
    source->has_device_code |= token_is(word, "__global__") || token_is(word, "__device__");
}

static void survey(Arena *arena, Source *source) {
    Lexer lexer = lexer_over(source->text.data);
    int depth = 0;
    Nesting nesting = {0};
    PUSH(arena, &nesting.open, {0});
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (!lexer.in_directive && token.length) {
            nest(arena, &nesting, token);
            source->ends_in_code = true;
        }
        if (nesting.depth > DEEPEST_NESTING && !source->too_deep_line)
            source->too_deep_line = line_at(source->text.data, token.text);
        if (token.kind == TOKEN_WORD) {
            note_word(source, token);
        } else if (token.kind == TOKEN_DIRECTIVE) {
            Token name = lexer_next(&lexer);
            PUSH(arena, &source->directives, {name, lexer, depth, source->ends_in_code});
            depth = 0;
            source->ends_in_code = false;
        } else if (!lexer.in_directive) {
            depth += (*token.text == '{') - (*token.text == '}');
        }
    }
}

static const Overlay *overlay_at(const Parser *parser, const char *path) {
    EACH(overlay, &parser->job->overlays)
        if (text_equal(overlay->path, path))
            return overlay;
    return NULL;
}

const Source *source_read(Parser *parser, const char *path) {
    Arena *arena = parser->arena;
    Source *source = map_get_string(&parser->sources, path);
    if (source)
        return source;
    const Overlay *overlay = overlay_at(parser, path);
    Bytes saved = {0};
    if (!file_read(arena, path, &saved) && !overlay)
        return NULL;
    Bytes text = overlay ? overlay->text : saved;
    Bytes seen = {arena_substring(arena, text.data, text.size), text.size};
    source = NEW(arena, Source);
    *source =
        (Source){.path = path, .text = text, .seen = seen, .respelled = dialect_respell(seen)};
    source->is_unsaved = overlay && !text_equal(text.data, saved.data);
    survey(arena, source);
    map_put_string(arena, &parser->sources, path, source);
    PUSH(arena, &parser->own, {path, seen.data, seen.size});
    return source;
}

const char *source_normal_path(Arena *arena, const char *path) {
    // Only the disk knows where ".." leads after a symbolic link.
    return strstr(path, "/../") ? path_resolve(arena, "/", path) : path_join(arena, "/", path);
}

static bool try_folder(const Parser *parser, const char *folder, const char *name, Strings *tried) {
    Arena *arena = parser->arena;
    const char *path = *name == '/' ? name : arena_format(arena, "%s/%s", folder, name);
    PUSH(arena, tried, path);
    return path_is_file(path) || overlay_at(parser, path);
}

Found source_search(const Parser *parser, const char *includer, const char *header,
                    Strings *tried) {
    const char *name = header + 1;
    if (*header == '"' && try_folder(parser, path_folder(parser->arena, includer), name, tried))
        return FOUND_USER;
    EACH(folder, &parser->user_folders)
        if (try_folder(parser, *folder, name, tried))
            return FOUND_USER;
    EACH(folder, &parser->system_folders)
        if (try_folder(parser, *folder, name, tried))
            return FOUND_SYSTEM;
    Strings installed = INSTALLED_FOLDERS;
    EACH(folder, &installed)
        if (try_folder(parser, *folder, name, tried))
            return FOUND_INSTALLED;
    return FOUND_NOWHERE;
}
