// Finds bodies by their braces. If a macro hides one, the host's parse fails and is repeated whole.
#include "cuda/parse/hollow.h"

#include "base/scan.h"
#include "base/text.h"
#include "cuda/cursor.h"

#include <ctype.h>
#include <string.h>

enum {
    DEEPEST_CONDITION = 16,
};

// Moves past the brace that opens a function's body. False if there is none.
static bool enter_body(Lexer *lexer) {
    int depth = 0;
    for (Token token, last = {0}; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        if (lexer->in_directive || token.kind == TOKEN_DIRECTIVE_END)
            continue;
        if (!depth && token.kind == TOKEN_PUNCTUATION && strchr("{;)", *token.text))
            return token_is(token, "{") && token_is(last, ")");
        depth += token_is(token, "(") - token_is(token, ")");
        last = token;
    }
    return false;
}

typedef struct {
    int braces;
    int opened_at[DEEPEST_CONDITION], conditions; // the braces at each open #if
} Nesting;

// False if the directive may change where the body ends, or needs the code around it.
static bool pass_directive(Nesting *nesting, Lexer rest) {
    Token name = lexer_next(&rest);
    if (text_starts_with(name.text, "if")) {
        if (nesting->conditions == DEEPEST_CONDITION)
            return false;
        nesting->opened_at[nesting->conditions++] = nesting->braces;
        return true;
    }
    if (token_is(name, "endif") || text_starts_with(name.text, "el")) {
        if (!nesting->conditions || nesting->opened_at[nesting->conditions - 1] != nesting->braces)
            return false;
        nesting->conditions -= token_is(name, "endif");
        return true;
    }
    return token_is(name, "define") || token_is(name, "undef") || token_is(name, "error") ||
           (token_is(name, "pragma") && token_is(lexer_next(&rest), "unroll"));
}

// The closing brace, or NULL.
static const char *end_of_body(Lexer lexer) {
    Nesting nesting = {.braces = 1};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_DIRECTIVE && !pass_directive(&nesting, lexer))
            return NULL;
        if (!lexer.in_directive)
            nesting.braces += token_is(token, "{") - token_is(token, "}");
        if (!nesting.braces)
            return nesting.conditions ? NULL : token.text;
    }
    return NULL;
}

static void blank(Token token) {
    for (char *at = (char *)token.text; at < token.text + token.length; at++)
        *at = isspace((unsigned char)*at) ? *at : ' ';
}

// A pragma that is left with no words is ignored.
static void blank_code(Lexer *lexer, const char *end) {
    bool in_pragma = false;
    for (Token token, last = {0}; (token = lexer_next(lexer)).text < end; last = token) {
        if (!lexer->in_directive || in_pragma)
            blank(token);
        in_pragma = lexer->in_directive &&
                    (in_pragma || (last.kind == TOKEN_DIRECTIVE && token_is(token, "pragma")));
    }
}

// If so, moves into its body.
static bool begins_kernel(Lexer *lexer, Token token) {
    return !lexer->in_directive && token_is(token, "__global__") && enter_body(lexer);
}

bool hollow_kernels(Bytes text) {
    bool has_hollowed = false;
    Lexer lexer = lexer_over(text.data);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (!begins_kernel(&lexer, token))
            continue;
        const char *end = end_of_body(lexer);
        if (end)
            blank_code(&lexer, end);
        has_hollowed |= end != NULL;
    }
    return has_hollowed;
}

static bool is_skipped(const CXSourceRangeList *skipped, size_t offset) {
    for (unsigned index = 0; index < skipped->count; index++) {
        unsigned start, end;
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[index]), NULL, NULL, NULL,
                              &start);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[index]), NULL, NULL, NULL, &end);
        if (start <= offset && offset < end)
            return true;
    }
    return false;
}

bool hollow_hides_kernel(const char *path, Bytes text, CXTranslationUnit host,
                         CXTranslationUnit device) {
    CXSourceRangeList *on_host = clang_getSkippedRanges(host, clang_getFile(host, path));
    CXSourceRangeList *on_device = clang_getSkippedRanges(device, clang_getFile(device, path));
    bool hides = false;
    Lexer lexer = lexer_over(text.data);
    for (Token token; !hides && (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        size_t offset = (size_t)(token.text - text.data);
        hides = begins_kernel(&lexer, token) && is_skipped(on_device, offset) &&
                !is_skipped(on_host, offset);
    }
    clang_disposeSourceRangeList(on_host);
    clang_disposeSourceRangeList(on_device);
    return hides;
}

static enum CXChildVisitResult find_invalid_kernel(CXCursor cursor, CXCursor parent,
                                                   CXClientData data) {
    (void)parent;
    bool is_invalid = cursor.kind == CXCursor_FunctionDecl && clang_isInvalidDeclaration(cursor);
    Cursors attributes = is_invalid ? cursor_attributes(data, cursor) : (Cursors){0};
    return cursor_has_kind(&attributes, CXCursor_CUDAGlobalAttr) ? CXChildVisit_Break
                                                                 : CXChildVisit_Continue;
}

// Instantiations are listed at the top of a parse, whatever their namespace.
bool hollow_hides_failure(Arena *arena, CXTranslationUnit device) {
    return clang_visitChildren(clang_getTranslationUnitCursor(device), find_invalid_kernel, arena);
}
