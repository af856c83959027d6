// Collects names with the rough lexer, and keeps only their hashes.
#include "cuda/parse/vocabulary.h"

#include "base/path.h"
#include "base/scan.h"
#include "cache/store.h"
#include "cuda/parse/searches.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Vocabulary vocabulary;
    Map hashes, paths, file_names, searched;
} Collection;

static uint32_t hash_name(NameKind kind, const char *text, size_t length) {
    return (uint32_t)digest_bytes(kind, text, length);
}

static void add_name(Collection *collection, NameKind kind, Token name) {
    if (name.kind != TOKEN_WORD)
        return;
    uint32_t hash = hash_name(kind, name.text, name.length);
    if (map_get(&collection->hashes, &hash, sizeof hash))
        return;
    map_put(collection->arena, &collection->hashes, &hash, sizeof hash, collection);
    PUSH(collection->arena, &collection->vocabulary.hashes, hash);
}

// Leaves out what was never read, and what was found beside its includer with no search.
static void add_searched(Collection *collection, const char *includer, const char *header) {
    Arena *arena = collection->arena;
    const char *name = header + 1;
    if (*name == '/' || !map_get_string(&collection->file_names, path_name(name)) ||
        map_get_string(&collection->searched, name))
        return;
    if (*header == '"' &&
        map_get_string(&collection->paths, path_join(arena, path_folder(arena, includer), name)))
        return;
    map_put_string(arena, &collection->searched, name, name);
    PUSH(arena, &collection->vocabulary.searched, name);
}

// These were perhaps searched for and not found.
static void add_possible_headers(Collection *collection, const char *includer, Token directive,
                                 Lexer rest) {
    Arena *arena = collection->arena;
    Strings headers = {0};
    searches_possible_headers(arena, directive, rest, &headers);
    EACH(header, &headers) {
        const char *name = *header + 1;
        if (**header == '"')
            PUSH(arena, &collection->vocabulary.beside,
                 path_join(arena, path_folder(arena, includer), name));
        if (*name != '/' && !map_get_string(&collection->searched, name))
            PUSH(arena, &collection->vocabulary.searched, name);
        map_put_string(arena, &collection->searched, name, name);
    }
}

static void add_directive(Collection *collection, const char *path, Lexer *lexer) {
    Token directive = lexer_next(lexer);
    const char *header =
        token_is(directive, "include") ? lexer_header_name(collection->arena, lexer) : NULL;
    if (header)
        add_searched(collection, path, header);
    add_possible_headers(collection, path, directive, *lexer);
    while (lexer->in_directive) {
        Token name = lexer_next(lexer);
        add_name(collection, NAME_MENTIONED, name);
        add_name(collection, NAME_CALLED, name);
        if (token_is(directive, "define")) {
            add_name(collection, NAME_DEFINED, name);
            return; // the body is read as code
        }
    }
}

static void add_file(Collection *collection, const char *path, const char *text) {
    Lexer lexer = lexer_over(text);
    Token previous = {0};
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (token.kind == TOKEN_DIRECTIVE)
            add_directive(collection, path, &lexer);
        else if (*token.text == '(')
            add_name(collection, NAME_CALLED, previous);
        else
            add_name(collection, NAME_MENTIONED, token);
        previous = token;
    }
}

static int ascending(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

// libclang has the text too, but would search all precompiled files for it.
static const char *text_of(Arena *arena, const Parser *parser, const char *path) {
    const VirtualFiles *lists[] = {&parser->built_in, &parser->own};
    for (size_t index = 0; index < COUNT_OF(lists); index++)
        EACH(file, lists[index])
            if (text_equal(file->Filename, path))
                return file->Contents;
    Bytes text;
    return file_read(arena, path, &text) ? text.data : NULL;
}

Vocabulary vocabulary_of(Arena *arena, const Parser *parser, const Inclusions *headers) {
    Collection collection = {.arena = arena};
    EACH(header, headers) {
        const char *name = path_name(header->path);
        map_put_string(arena, &collection.paths, path_join(arena, "/", header->path), header);
        map_put_string(arena, &collection.file_names, name, header);
        add_name(&collection, NAME_OF_FILE, (Token){TOKEN_WORD, name, strlen(name)});
    }
    EACH(header, headers) {
        const char *text = text_of(arena, parser, header->path);
        if (text)
            add_file(&collection, header->path, text);
    }
    Vocabulary vocabulary = collection.vocabulary;
    if (vocabulary.hashes.items)
        qsort(vocabulary.hashes.items, vocabulary.hashes.count, sizeof(uint32_t), ascending);
    return vocabulary;
}

bool vocabulary_has(const Vocabulary *vocabulary, NameKind kind, const char *name) {
    uint32_t hash = hash_name(kind, name, strlen(name));
    return vocabulary->hashes.count && bsearch(&hash, vocabulary->hashes.items,
                                               vocabulary->hashes.count, sizeof hash, ascending);
}
