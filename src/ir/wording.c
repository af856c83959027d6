// The preprocessor keeps no record of the branches that it skips, so the directives of all the
// user's files are indexed here, active or not.
#include "ir/wording.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

// One branch of an #if.
typedef struct Branch {
    const struct Branch *outer;
    Location span;
    Lexer test;
    bool is_guard; // `#ifndef X`, and then `#define X`
    bool has_sibling;
} Branch;

typedef struct {
    Location location;
    const Branch *branch; // that the text after it is in
} Boundary;

typedef struct {
    Lexer text; // from after the name
    Boundary place;
    bool is_repeated; // it is defined again, or undefined
    bool is_default;  // it is under an #ifndef of its own name
} Macro;

struct Directives {
    Arena *arena;
    IrSources sources;
    VECTOR(Boundary) boundaries; // every directive but #pragma, in order within each file
    Locations inactive;
    Map macros;
    Map optional_files;       // by base name: those that are included under a condition
    bool has_optional_header; // one of the user's, which may define what has a default
};

static const char *file_text(const Directives *directives, Location span) {
    return ir_file_text(&(IrUnit){.sources = directives->sources}, span);
}

static Lexer lexer_at(const Directives *directives, Location span) {
    return (Lexer){.at = file_text(directives, span) + span.offset, .in_line = true};
}

static const char *base_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool wording_ends_line(Token token) {
    return token.kind == TOKEN_DIRECTIVE_END || token.kind == TOKEN_END;
}

static bool line_has(Lexer line, Token word) {
    for (Token token; !wording_ends_line(token = lexer_next(&line));)
        if (token.length == word.length && memcmp(token.text, word.text, word.length) == 0)
            return true;
    return false;
}

static const Branch *real_branch(const Branch *branch) {
    while (branch && branch->is_guard && !branch->has_sibling)
        branch = branch->outer;
    return branch;
}

// Returns the branch that the text after a directive is in.
static Branch *follow_condition(Arena *arena, Branch *branch, Token name, Lexer rest, Location at) {
    bool is_sibling = text_starts_with(name.text, "el");
    if (branch && (is_sibling || token_is(name, "endif"))) {
        branch->span.length = at.offset - branch->span.offset;
        branch->has_sibling |= is_sibling;
        branch = (Branch *)branch->outer;
    }
    if (!is_sibling && !text_starts_with(name.text, "if"))
        return branch;
    Branch inner = {.outer = branch, .span = at, .test = rest, .has_sibling = is_sibling};
    return arena_copy(arena, &inner, sizeof inner);
}

static void note_macro(Directives *directives, Token name, Macro macro) {
    Map *macros = &directives->macros;
    macro.is_repeated |= map_get(macros, name.text, name.length) != NULL;
    map_put(directives->arena, macros, name.text, name.length,
            arena_copy(directives->arena, &macro, sizeof macro));
}

// A file that only some builds include is one branch, since others may include its rival.
static void index_directives(Directives *directives, const IrSource *source) {
    Arena *arena = directives->arena;
    Location at = {.file = source->path};
    Branch *branch = NULL;
    if (map_get_string(&directives->optional_files, base_name(source->path))) {
        branch = NEW(arena, Branch);
        *branch = (Branch){.span = at, .has_sibling = true};
        branch->span.length = source->text.size;
        PUSH(arena, &directives->boundaries, {at, branch});
    }
    Lexer lexer = lexer_over(source->text.data);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        Token name = lexer_next(&lexer);
        bool opens_branch = branch && branch->test.at && branch->span.offset == at.offset;
        at.offset = (uint32_t)(token.text - source->text.data);
        branch = follow_condition(arena, branch, name, lexer, at);
        if (token_is(name, "define") || token_is(name, "undef")) {
            Token macro = lexer_next(&lexer);
            if (opens_branch)
                branch->is_guard = line_has(branch->test, macro);
            note_macro(directives, macro,
                       (Macro){lexer,
                               {at, branch},
                               token_is(name, "undef"),
                               opens_branch && branch->is_guard});
        }
        const char *header = token_is(name, "include") ? lexer_header_name(arena, &lexer) : NULL;
        if (header && real_branch(branch)) {
            map_put_string(arena, &directives->optional_files, base_name(header + 1), header);
            directives->has_optional_header |= *header == '"';
        }
        if (!token_is(name, "pragma"))
            PUSH(arena, &directives->boundaries, {at, branch});
    }
}

static bool has_rival(const Directives *directives, const Macro *macro) {
    for (const Branch *branch = macro->place.branch; branch; branch = branch->outer)
        if (branch->has_sibling)
            return true;
    return macro->is_repeated || (macro->is_default && directives->has_optional_header);
}

// Adds a word and, if it names a macro, the words of its definition.
static void add_word(const Directives *directives, IrWording *wording, Token word) {
    wording->has_percent |= memchr(word.text, '%', word.length) != NULL;
    if (word.kind != TOKEN_WORD || map_get(&wording->words, word.text, word.length))
        return;
    map_put(directives->arena, &wording->words, word.text, word.length, word.text);
    wording->words_digest = XXH3_64bits_withSeed(word.text, word.length, wording->words_digest);
    const Macro *macro = map_get(&directives->macros, word.text, word.length);
    if (!macro)
        return;
    wording->uses_varying_macro |= has_rival(directives, macro);
    Lexer text = macro->text;
    for (Token token; !wording_ends_line(token = lexer_next(&text));)
        add_word(directives, wording, token);
}

bool wording_ends_statement(Token token) {
    return token.kind == TOKEN_PUNCTUATION && strchr(";{}:", *token.text);
}

// Whether a token can be part of a statement that only prints, or declares or sets a constant.
static bool is_inert(const Directives *directives, Token token, Lexer rest) {
    Token next = lexer_next(&rest);
    if (token.kind == TOKEN_PUNCTUATION)
        return *token.text == '=' ? next.kind == TOKEN_NUMBER || next.kind == TOKEN_LITERAL
                                  : !strchr("?&|!{}", *token.text);
    const Macro *macro = map_get(&directives->macros, token.text, token.length);
    if (macro)
        return isdigit((unsigned char)*scan_space(macro->text.at));
    const char *word = token_text(directives->arena, token);
    if (token_is(next, "(") || text_starts_with(next.text, "<<<"))
        return text_among(word, "printf fprintf puts fputs putchar fflush sizeof");
    return !text_among(word, "else do goto return throw break continue case default");
}

static bool is_inactive(const Directives *directives, const char *file, uint32_t offset) {
    EACH(span, &directives->inactive)
        if (location_contains(*span, (Location){.file = file, .offset = offset, .length = 1}))
            return true;
    return false;
}

// Directives are harmless if they stand between statements and all that they leave out is inert.
static bool may_decide_unseen(const Directives *directives, Location span) {
    Lexer lexer = lexer_at(directives, span);
    const char *start = lexer.at, *end = start + span.length;
    for (Token last = {0}, token; (token = lexer_next(&lexer)).text < end;) {
        if (token.kind == TOKEN_DIRECTIVE) {
            Token name = lexer_next(&lexer);
            if (token_is(name, "include") ||
                !(token_is(name, "pragma") || wording_ends_statement(last)))
                return true;
            while (lexer.in_directive)
                lexer_next(&lexer);
            continue;
        }
        last = token;
        if (is_inactive(directives, span.file, span.offset + (uint32_t)(token.text - start)) &&
            !is_inert(directives, token, lexer))
            return true;
    }
    return false;
}

Directives *wording_index(Arena *arena, IrSources sources, Locations inactive) {
    Directives *directives = NEW(arena, Directives);
    *directives = (Directives){.arena = arena, .sources = sources, .inactive = inactive};
    EACH(source, &sources)
        index_directives(directives, source);
    return directives;
}

IrWording wording_read(const Directives *directives, Location span) {
    IrWording wording = {.next_directive = UINT32_MAX};
    const Branch *branch = NULL;
    EACH(boundary, &directives->boundaries) {
        if (boundary->location.file == span.file && boundary->location.offset <= span.offset)
            branch = real_branch(boundary->branch);
        else if (boundary->location.file == span.file && wording.next_directive == UINT32_MAX)
            wording.next_directive = boundary->location.offset;
    }
    wording.branch = branch ? branch->span : (Location){0};
    wording.may_decide_unseen =
        wording.next_directive < span.offset + span.length && may_decide_unseen(directives, span);

    Lexer lexer = lexer_at(directives, span);
    const char *end = lexer.at + span.length;
    Token token = lexer_next(&lexer);
    const Macro *macro = map_get(&directives->macros, token.text, token.length);
    wording.macro = macro && span.in_macro ? macro->place.location : (Location){0};
    for (int depth = 0; token.text < end; token = lexer_next(&lexer)) {
        add_word(directives, &wording, token);
        depth += token_is(token, "(") - token_is(token, ")");
        wording.has_bare_comma |= !depth && token_is(token, ",");
    }
    return wording;
}
