// Conditions are followed in the job's own file only, where the guess can be checked afterwards. In
// a header, the lead ends at any but its guard.
#include "cuda/parse/lead.h"

#include "cuda/parse/libclang.h"

#include <string.h>

typedef struct {
    Parser *parser;
    const Outline *guess;
    const Source *main;
    Lead lead;
    Map entered, finished, counted; // by Source
    Map macros;                     // those that the lead sets
    Digest content;
    bool has_unsaved_text;
    unsigned offset;
} Walk;

static bool opens_condition(const Directive *directive) {
    return text_starts_with(directive->name.text, "if");
}

static bool continues_condition(const Directive *directive) {
    return text_starts_with(directive->name.text, "el");
}

static bool is_pragma_once(const Directive *directive) {
    Lexer rest = directive->rest;
    return token_is(directive->name, "pragma") && token_is(lexer_next(&rest), "once");
}

// The macro of `#ifndef NAME` or `#if !defined(NAME)`, or an empty token.
static Token denied_macro(const Directive *directive) {
    Lexer rest = directive->rest;
    if (token_is(directive->name, "ifndef"))
        return lexer_next(&rest);
    if (!token_is(directive->name, "if") || !token_is(lexer_next(&rest), "!") ||
        !token_is(lexer_next(&rest), "defined"))
        return (Token){0};
    Token name = lexer_next(&rest);
    if (token_is(name, "(")) {
        name = lexer_next(&rest);
        lexer_next(&rest);
    }
    return lexer_next(&rest).length ? (Token){0} : name;
}

// The #ifndef that encloses all of the header and is followed by its #define, or NULL.
static const Directive *guard_of(Arena *arena, const Source *header) {
    const Directive *guard = header->directives.items, *end = guard + header->directives.count;
    if (header->directives.count < 3 || header->ends_in_code || guard->follows_code)
        return NULL;
    guard += is_pragma_once(guard);
    Lexer defined = guard[1].rest;
    if (guard->follows_code || !token_is(guard[1].name, "define") ||
        !token_is(denied_macro(guard), token_text(arena, lexer_next(&defined))))
        return NULL;
    int depth = 0;
    for (const Directive *at = guard; at < end; at++) {
        depth += opens_condition(at) - token_is(at->name, "endif");
        if (!depth || (depth == 1 && continues_condition(at)))
            return !depth && at + 1 == end ? guard : NULL;
    }
    return NULL;
}

static bool is_read_once(Arena *arena, const Source *header) {
    int depth = 0;
    EACH(directive, &header->directives) {
        depth += opens_condition(directive) - token_is(directive->name, "endif");
        if (!depth && is_pragma_once(directive))
            return true;
    }
    return guard_of(arena, header);
}

// The bytes that the header and its includes add to what has been counted.
static size_t count_text(Walk *walk, const Source *header) {
    if (!map_add(walk->parser->arena, &walk->counted, (const void *)&header, sizeof(void *)))
        return 0;
    walk->content = digest_bytes(walk->content, header->seen.data, header->seen.size);
    walk->has_unsaved_text |= header->is_unsaved;
    size_t bytes = header->seen.size;
    EACH(directive, &header->directives) {
        const Obeyed *obeyed = map_get_pointer(&walk->guess->obeyed, directive);
        bytes += obeyed && obeyed->header ? count_text(walk, obeyed->header) : 0;
    }
    return bytes;
}

static void add_item(Walk *walk, LeadKind kind, const char *name) {
    PUSH(walk->parser->arena, &walk->lead, {kind, name, .offset = walk->offset});
}

static bool walk_file(Walk *walk, const Source *source);

// This and the steps after it return whether the lead goes on.
static bool enter_header(Walk *walk, const Source *header) {
    Arena *arena = walk->parser->arena;
    if (map_get_pointer(&walk->entered, header))
        return map_get_pointer(&walk->finished, header);
    bool is_once = is_read_once(arena, header);
    // An earlier header seems to include it. That is only a guess, so it is listed all the same.
    bool is_repeated = map_get_pointer(&walk->counted, header);
    size_t first = walk->lead.count;
    bool has_no_code = !is_repeated && walk_file(walk, header);
    if (!is_once)
        return has_no_code;
    size_t bytes = count_text(walk, header);
    if (walk->has_unsaved_text) // each keystroke would make a layer
        return false;
    PUSH(arena, &walk->lead,
         {LEAD_OWN_HEADER, header->path, first, bytes, walk->content, walk->offset});
    map_put_pointer(arena, &walk->finished, header, header);
    return true;
}

static bool pass_condition(Walk *walk, const Directive *directive) {
    for (Lexer rest = directive->rest; rest.in_directive;) {
        Token token = lexer_next(&rest);
        if (token.kind == TOKEN_WORD)
            add_item(walk, LEAD_MACRO_TESTED, token_text(walk->parser->arena, token));
    }
    return true;
}

static bool pass_directive(Walk *walk, const Directive *directive) {
    Arena *arena = walk->parser->arena;
    const Obeyed *obeyed = map_get_pointer(&walk->guess->obeyed, directive);
    Lexer rest = directive->rest;
    if (token_is(directive->name, "define")) {
        const char *name = token_text(arena, lexer_next(&rest));
        if (obeyed)
            add_item(walk, LEAD_MACRO_SET, name);
        return !obeyed || map_add_string(arena, &walk->macros, name);
    }
    if (!token_is(directive->name, "include"))
        return is_pragma_once(directive) || (!obeyed && token_is(directive->name, "error"));
    if (!obeyed)
        return true;
    if (obeyed->header)
        return enter_header(walk, obeyed->header);
    const char *name = lexer_header_name(arena, &rest);
    if (name && text_among(name + 1, "assert.h cassert")) // these have no guard
        add_item(walk, LEAD_MACRO_TESTED, "NDEBUG");
    if (name)
        add_item(walk, LEAD_SYSTEM_HEADER, name + 1);
    return name;
}

// The end of `using namespace a::b;` or `namespace a = b;`, or NULL.
static const char *end_of_using(const Walk *walk, const char *start) {
    bool is_alias = scan_is(start, "namespace") && *scan_next(scan_next(start)) == '=';
    if (!is_alias && !(scan_is(start, "using") && scan_is(scan_next(start), "namespace")))
        return NULL;
    const char *at = start;
    for (; *at != ';'; at = scan_next(at)) {
        size_t length = (size_t)(scan_word(at) - at);
        if (length ? map_get(&walk->macros, at, length) != NULL : *at != ':' && *at != '=')
            return NULL;
    }
    return at + 1;
}

// Passes the code before a directive, if it is unconditional and may be read twice.
static bool pass_code(Walk *walk, const Source *source, const Directive *directive, int depth) {
    if (!directive->follows_code || depth)
        return !directive->follows_code;
    Lexer lexer =
        directive == source->directives.items ? lexer_over(source->seen.data) : directive[-1].rest;
    while (lexer.in_directive)
        lexer_next(&lexer);
    for (const char *at = scan_space(lexer.at), *end; *at != '#'; at = scan_space(end)) {
        end = end_of_using(walk, at);
        if (!end)
            return false;
        add_item(walk, LEAD_USING, arena_substring(walk->parser->arena, at, (size_t)(end - at)));
    }
    return true;
}

static bool walk_file(Walk *walk, const Source *source) {
    Arena *arena = walk->parser->arena;
    map_put_pointer(arena, &walk->entered, source, source);
    add_item(walk, LEAD_OPENED, source->path);
    const Directive *guard = guard_of(arena, source);
    int depth = 0;
    EACH(directive, &source->directives) {
        if (source == walk->main)
            walk->offset = (unsigned)(directive->name.text - source->text.data);
        bool is_condition = opens_condition(directive) || continues_condition(directive) ||
                            token_is(directive->name, "endif");
        bool is_known = source == walk->main || directive == guard ||
                        (guard && token_is(directive->name, "endif"));
        if (!pass_code(walk, source, directive, depth) || (is_condition && !is_known))
            return false;
        depth += (opens_condition(directive) && directive != guard) -
                 (depth && token_is(directive->name, "endif"));
        if (directive == guard && !map_get_pointer(&walk->guess->obeyed, guard + 1))
            return false;
        if (!(is_condition ? pass_condition : pass_directive)(walk, directive))
            return false;
    }
    return !source->ends_in_code;
}

Lead lead_read(Parser *parser, const Outline *guess) {
    Walk walk = {.parser = parser, .guess = guess, .main = source_read(parser, parser->job->path)};
    if (!parser->job->build.forced_includes.count)
        walk_file(&walk, walk.main);
    return walk.lead;
}

Lead lead_up_to(Arena *arena, const Lead *lead, size_t last) {
    Lead kept = {0};
    for (size_t index = 0; index <= last; index++) {
        LeadItem item = lead->items[index];
        while (item.kind == LEAD_OWN_HEADER && kept.count &&
               kept.items[kept.count - 1].first >= item.first)
            kept.count--;
        item.first = index;
        PUSH(arena, &kept, item);
    }
    return kept;
}

typedef struct {
    unsigned offset;
    Digest directives; // the lines of those that were obeyed
} Record;

static Digest add_line(Digest digest, unsigned line) {
    return digest_bytes(digest, &line, sizeof line);
}

static enum CXChildVisitResult note_directive(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Record *record = data;
    if (!clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Break;
    CXSourceLocation place = clang_getCursorLocation(cursor);
    if (cursor.kind == CXCursor_MacroExpansion || !clang_Location_isFromMainFile(place))
        return CXChildVisit_Continue;
    unsigned line = 0, offset = 0;
    clang_getFileLocation(place, NULL, &line, NULL, &offset);
    if (offset > record->offset)
        return CXChildVisit_Break;
    record->directives = add_line(record->directives, line);
    return CXChildVisit_Continue;
}

bool lead_was_guessed(Parser *parser, const Outline *guess, CXTranslationUnit parsed,
                      unsigned offset) {
    Record real = {.offset = offset};
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), note_directive, &real);
    const Source *main = source_read(parser, parser->job->path);
    Digest guessed = 0;
    unsigned line = 1;
    const char *counted = main->text.data;
    EACH(directive, &main->directives) {
        if (directive->name.text > main->text.data + offset)
            break;
        for (; counted < directive->name.text; counted++)
            line += *counted == '\n';
        if (map_get_pointer(&guess->obeyed, directive) && !is_pragma_once(directive))
            guessed = add_line(guessed, line);
    }
    return guessed == real.directives;
}
