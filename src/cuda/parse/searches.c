// libclang does not tell where it looked for a header in vain, so the searches are repeated here,
// from the text of the files that it read. Macros may carry a name to #include or __has_include,
// and they are not expanded: whatever looks like a header's name in a directive or a -D flag counts
// as one. Guessing too many names costs only a few more paths to watch.
#include "cuda/parse/searches.h"

#include "base/path.h"
#include "base/text.h"
#include "cuda/parse/source.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Parser *parser;
    Strings paths;
    Strings folders;  // in the order of the search
    Strings indirect; // the folders of files in which a macro names a header
    Strings guesses;  // the names that such a macro may stand for
    Map spelled;      // the last parts of the names that some #include spells out
    Map tried;        // a path -> the path if something is there, and otherwise the searcher
} Searcher;

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_./+-", character));
}

// The character before `start` and the one at `end` must be readable.
static void add_if_header(Arena *arena, const char *start, const char *end, Strings *headers) {
    bool is_angled = start[-1] == '<' && *end == '>' && !is_name_character(start[-2]);
    const char *dot = memrchr(start, '.', (size_t)(end - start));
    bool is_quoted = start[-1] == '"' && *end == '"' && dot;
    if (is_angled || is_quoted ||
        (dot && text_among(arena_substring(arena, dot, (size_t)(end - dot)),
                           ".h .hh .hpp .hxx .cuh .cu .inc .inl .def")))
        PUSH(arena, headers,
             arena_format(arena, "%c%.*s", is_angled ? '<' : '"', (int)(end - start), start));
}

void searches_possible_headers(Arena *arena, Token directive, Lexer rest, Strings *headers) {
    if (!token_is(directive, "if") && !token_is(directive, "elif") &&
        !token_is(directive, "define"))
        return;
    const char *at = rest.at;
    while (rest.in_directive)
        lexer_next(&rest);
    while (at < rest.at) {
        const char *start = at;
        while (is_name_character(*at))
            at++;
        if (at > start)
            add_if_header(arena, start, at, headers);
        else
            at++;
    }
}

static bool is_there(Searcher *searcher, const char *path) {
    Parser *parser = searcher->parser;
    if (!map_get_string(&searcher->tried, path)) {
        bool exists = access(path, F_OK) == 0;
        map_put_string(parser->arena, &searcher->tried, path,
                       exists ? path : (const void *)searcher);
        PUSH(parser->arena, &searcher->paths, path);
    }
    return map_get_string(&searcher->tried, path) != searcher;
}

// Where a header's top folder is absent, that one path stands for all that could be in it.
static bool is_in(Searcher *searcher, const char *folder, const char *name) {
    Arena *arena = searcher->parser->arena;
    if (*name == '/')
        return is_there(searcher, name);
    int top = (int)strcspn(name, "/");
    if (!is_there(searcher, arena_format(arena, "%s/%.*s", folder, top, name)))
        return false;
    const char *path = arena_format(arena, "%s/%s", folder, name);
    return is_there(searcher, path) && path_is_file(path);
}

// #include_next goes on past the first header that it finds.
static void search(Searcher *searcher, const char *folder, const char *header, bool goes_on) {
    if (*header == '"' && is_in(searcher, folder, header + 1) && !goes_on)
        return;
    EACH(each, &searcher->folders)
        if (is_in(searcher, *each, header + 1) && !goes_on)
            return;
}

static void search_for_directives(Searcher *searcher, const char *path, const char *text) {
    Arena *arena = searcher->parser->arena;
    const char *folder = path_folder(arena, path);
    bool is_indirect = strcasestr(text, "has_include");
    Strings guesses = {0};
    Lexer lexer = lexer_over(text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        Token name = lexer_next(&lexer);
        searches_possible_headers(arena, name, lexer, &guesses);
        bool is_next = token_is(name, "include_next");
        if (!is_next && !token_is(name, "include") && !token_is(name, "import"))
            continue;
        const char *header = lexer_header_name(arena, &lexer);
        is_indirect |= !header;
        if (header) {
            search(searcher, folder, header, is_next);
            map_put_string(arena, &searcher->spelled, path_name(header + 1), header);
        }
    }
    EACH(guess, &guesses)
        search(searcher, folder, *guess, true);
    strings_append(arena, &searcher->guesses, guesses.items, guesses.count);
    if (is_indirect)
        PUSH(arena, &searcher->indirect, folder);
}

// A header that no #include spells out was named by a macro or by -include, from some folder.
static void guess_name_of(Searcher *searcher, const char *path) {
    Arena *arena = searcher->parser->arena;
    EACH(folder, &searcher->folders)
        if (path_inside(*folder, path))
            PUSH(arena, &searcher->guesses,
                 arena_format(arena, "\"%s", path_inside(*folder, path)));
}

Strings searches_made(Parser *parser, CXTranslationUnit parsed, const char *main) {
    Arena *arena = parser->arena;
    Searcher searcher = {.parser = parser};
    const Strings lists[] = {parser->user_folders, parser->system_folders, INSTALLED_FOLDERS};
    for (size_t index = 0; index < COUNT_OF(lists); index++)
        strings_append(arena, &searcher.folders, lists[index].items, lists[index].count);
    if (main)
        search_for_directives(&searcher, main, source_read(parser, main)->text.data);
    Inclusions inclusions = libclang_inclusions(arena, parsed);
    EACH(inclusion, &inclusions) {
        const char *text = clang_getFileContents(parsed, inclusion->file, NULL);
        if (text)
            search_for_directives(&searcher, inclusion->path, text);
    }
    EACH(inclusion, &inclusions)
        if (!map_get_string(&searcher.spelled, path_name(inclusion->path)))
            guess_name_of(&searcher, inclusion->path);
    EACH(name, &parser->job->build.forced_includes)
        search(&searcher, "/", arena_format(arena, "<%s", *name), false);
    EACH(guess, &searcher.guesses) {
        search(&searcher, "/", arena_format(arena, "<%s", *guess + 1), true);
        if (**guess == '"')
            EACH(folder, &searcher.indirect)
                is_in(&searcher, *folder, *guess + 1);
    }
    return searcher.paths;
}
