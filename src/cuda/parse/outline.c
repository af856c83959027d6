// Follows a file's directives through the user's headers, as a rough preprocessor would.
#include "cuda/parse/outline.h"

#include "base/constant.h"
#include "base/path.h"
#include "base/text.h"
#include "cuda/parse/arguments.h"
#include "cuda/parse/libclang.h"

#include <string.h>

enum {
    DEEPEST_INCLUDE = 200, // as in clang
};

// Headers that parse faster than a precompiled header loads.
static const char *const quick_headers =
    "cassert cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale csetjmp csignal cstdarg "
    "cstdbool cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype";
static const char *const quick_folders = "arpa asm bits linux net netinet sys";

typedef struct {
    Parser *parser;
    Outline outline;
    Map macros; // each name -> its replacement
    Map visited;
    Map undefined; // the names that any #undef has, in any branch
    int braces, nesting;
    bool has_code;
} Guess;

// The open #ifs of one file.
typedef struct {
    int skipped; // how many of them lie in code that is left out, or leave it out
    bool taken;  // the #if that leaves it out has already had a branch taken
} Conditions;

static void follow(Guess *guess, const Source *source);

static void add_step(Guess *guess, StepKind kind, const char *name) {
    PUSH(guess->parser->arena, &guess->outline, {.kind = kind, .name = name});
}

static void note_code(Guess *guess, bool is_there) {
    if (is_there && !guess->has_code)
        add_step(guess, STEP_CODE, NULL);
    guess->has_code |= is_there;
}

// A library has a folder of its own; the C library's headers mostly do not.
static bool is_in_library_folder(Arena *arena, const char *name) {
    size_t length = strcspn(name, "/");
    return name[length] && !text_among(arena_substring(arena, name, length), quick_folders);
}

// Returns the header if it is the user's.
static const Source *include(Guess *guess, const char *includer, const char *header) {
    Arena *arena = guess->parser->arena;
    const char *name = header + 1;
    Strings tried = {0};
    Found found = source_search(guess->parser, includer, header, &tried);
    if (found == FOUND_USER) {
        const char *path = source_normal_path(arena, tried.items[tried.count - 1]);
        const Source *source = source_read(guess->parser, path);
        follow(guess, source);
        return source;
    }
    if (guess->braces)
        return NULL; // what it declares would belong to the enclosing scope
    if (found == FOUND_SYSTEM || (found == FOUND_INSTALLED && is_in_library_folder(arena, name)))
        add_step(guess, STEP_LIBRARY_HEADER, name);
    else if (!strpbrk(name, "./") && !text_among(name, quick_headers))
        add_step(guess, STEP_STANDARD_HEADER, name);
    return NULL;
}

// A macro's replacement is read as one operand. A wrong guess costs time only.
static int64_t read_macro(ConstantText *text) {
    const Map *macros = text->context;
    bool asks = scan_is(text->at, "defined");
    bool enclosed = asks && constant_accept(text, "defined") && constant_accept(text, "(");
    const char *name = text->at;
    const char *replacement = map_get(macros, name, (size_t)(scan_word(name) - name));
    text->at = scan_word(name);
    if (asks)
        return (!enclosed || constant_accept(text, ")")) && replacement;
    if (*text->at == '(') // a call, such as __has_include(<name>)
        text->at = scan_item(text->at);
    if (!replacement)
        return scan_is(name, "true");
    ConstantText inner = {replacement, read_macro, text->context, text->operands, false};
    int64_t value = constant_read(&inner);
    text->operands = inner.operands;
    return value;
}

static bool test(Guess *guess, const Directive *directive) {
    Lexer lexer = directive->rest;
    Token first = lexer_next(&lexer);
    for (Token token = first; lexer.in_directive; token = lexer_next(&lexer))
        if (token.kind == TOKEN_WORD)
            add_step(guess, STEP_MACRO_USED, token_text(guess->parser->arena, token));
    if (token_is(directive->name, "if") || token_is(directive->name, "elif")) {
        const char *text = lexer_rest_of_directive(guess->parser->arena, directive->rest);
        return constant_read(&(ConstantText){text, read_macro, .context = &guess->macros});
    }
    bool defined = map_get(&guess->macros, first.text, first.length);
    return defined == token_is(directive->name, "ifdef");
}

// Returns false if the directive is not a conditional one.
static bool branch(Guess *guess, Conditions *conditions, const Directive *directive) {
    Token name = directive->name;
    if (token_is(name, "if") || token_is(name, "ifdef") || token_is(name, "ifndef")) {
        if (conditions->skipped)
            conditions->skipped++;
        else if (!test(guess, directive))
            *conditions = (Conditions){.skipped = 1};
    } else if (token_is(name, "elif") || token_is(name, "else")) {
        if (!conditions->skipped)
            *conditions = (Conditions){.skipped = 1, .taken = true};
        else if (conditions->skipped == 1 && !conditions->taken)
            conditions->skipped = token_is(name, "elif") && !test(guess, directive);
    } else if (token_is(name, "endif")) {
        conditions->skipped -= conditions->skipped > 0;
    } else {
        return false;
    }
    return true;
}

static Token set_macro(Guess *guess, Lexer lexer, bool defined) {
    Arena *arena = guess->parser->arena;
    Token name = lexer_next(&lexer);
    map_put(arena, &guess->macros, name.text, name.length,
            defined ? lexer_rest_of_directive(arena, lexer) : NULL);
    return name;
}

static void obey(Guess *guess, const Source *source, const Directive *directive) {
    Obeyed *obeyed = NEW(guess->parser->arena, Obeyed);
    map_put_pointer(guess->parser->arena, &guess->outline.obeyed, directive, obeyed);
    Lexer rest = directive->rest;
    bool defines = token_is(directive->name, "define");
    if (defines || token_is(directive->name, "undef")) {
        Token name = set_macro(guess, rest, defines);
        Arena *arena = guess->parser->arena;
        PUSH(arena, &guess->outline,
             {name.text[name.length] == '(' ? STEP_FUNCTION_MACRO_SET : STEP_MACRO_SET,
              token_text(arena, name), (unsigned)(name.text - source->text.data),
              lexer_rest_of_directive(arena, rest)});
    } else if (token_is(directive->name, "include")) {
        const char *header = lexer_header_name(guess->parser->arena, &rest);
        note_code(guess, !header);
        if (header)
            obeyed->header = include(guess, source->path, header);
    }
}

static void follow(Guess *guess, const Source *source) {
    if (!source || map_get_pointer(&guess->visited, source) || guess->nesting > DEEPEST_INCLUDE)
        return;
    map_put_pointer(guess->parser->arena, &guess->visited, source, source);
    if (source->too_deep_line)
        guess->parser->refusal = arena_format(
            guess->parser->arena, "%s:%u: the code nests too deeply to parse; split it up",
            path_name(source->path), source->too_deep_line);
    int outer_braces = guess->braces;
    guess->nesting++;
    Conditions conditions = {0};
    EACH(directive, &source->directives) {
        note_code(guess, directive->follows_code);
        Lexer rest = directive->rest;
        if (token_is(directive->name, "undef"))
            map_add_string(guess->parser->arena, &guess->undefined,
                           token_text(guess->parser->arena, lexer_next(&rest)));
        if (!conditions.skipped)
            guess->braces += directive->new_depth;
        if (!branch(guess, &conditions, directive) && !conditions.skipped)
            obey(guess, source, directive);
    }
    note_code(guess, source->ends_in_code);
    guess->nesting--;
    guess->braces = outer_braces;
}

// Each is "-DNAME=VALUE", "-DNAME" or "-UNAME".
static void predefine(Guess *guess, const Strings *flags) {
    EACH(flag, flags) {
        char *text = arena_format(guess->parser->arena, "%s 1", *flag + 2);
        text[strcspn(text, "= ")] = ' ';
        Lexer lexer = {text, .in_line = true, .in_directive = true};
        set_macro(guess, lexer, (*flag)[1] == 'D');
    }
}

Outline outline_guess(Parser *parser, Pass pass) {
    const Job *job = parser->job;
    Guess guess = {.parser = parser};
    Strings implied = arguments_implied_macros(parser, pass);
    predefine(&guess, &implied);
    predefine(&guess, &job->build.macros);
    EACH(name, &job->build.forced_includes)
        include(&guess, job->path, arena_format(parser->arena, "\"%s", *name));
    follow(&guess, source_read(parser, job->path));
    // The real preprocessor keeps no record of an #undef, so a guess at one cannot be checked.
    EACH(step, &guess.outline)
        if (step->definition && map_get_string(&guess.undefined, step->name))
            step->definition = NULL;
    return guess.outline;
}

typedef struct {
    Arena *arena;
    Outline outline;
    Map seen[STEP_CODE]; // the names in the steps of each kind
    bool has_guess;
    Map awaited; // name -> Step, for the guessed headers that are yet to come
    size_t awaited_count;
} Observation;

static bool is_in_user_file(CXCursor cursor) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = NULL;
    clang_getFileLocation(location, &file, NULL, NULL, NULL);
    return file && !clang_Location_isInSystemHeader(location);
}

static StepKind step_kind(CXCursor cursor) {
    if (cursor.kind == CXCursor_InclusionDirective)
        return STEP_LIBRARY_HEADER;
    if (cursor.kind != CXCursor_MacroDefinition)
        return STEP_MACRO_USED;
    return clang_Cursor_isMacroFunctionLike(cursor) ? STEP_FUNCTION_MACRO_SET : STEP_MACRO_SET;
}

static void observe_step(Observation *observation, Step step) {
    if (!map_add_string(observation->arena, &observation->seen[step.kind], step.name) &&
        !step.offset)
        return;
    if (observation->has_guess && step.kind == STEP_LIBRARY_HEADER) {
        const Step *header = map_get_string(&observation->awaited, step.name);
        if (!header)
            return;
        step = *header;
        observation->awaited_count--;
    }
    PUSH(observation->arena, &observation->outline, step);
}

static bool is_complete(const Observation *observation) {
    return observation->has_guess && !observation->awaited_count;
}

static enum CXChildVisitResult observe(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Observation *observation = data;
    // The preprocessor's records come before any declaration.
    if (is_complete(observation) || !clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Break;
    if (cursor.kind != CXCursor_InclusionDirective && !is_in_user_file(cursor))
        return CXChildVisit_Continue;
    Step step = {.kind = step_kind(cursor), .name = cursor_name(observation->arena, cursor)};
    if (cursor.kind == CXCursor_MacroDefinition)
        clang_getFileLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &step.offset);
    observe_step(observation, step);
    return CXChildVisit_Continue;
}

Outline outline_record(Arena *arena, CXTranslationUnit parsed) {
    Observation observation = {.arena = arena};
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), observe, &observation);
    return observation.outline;
}

Outline outline_observe(Parser *parser, const Outline *earlier, CXTranslationUnit parsed,
                        const Outline *guess) {
    Observation observation = {.arena = parser->arena, .has_guess = true};
    EACH(step, guess) {
        if (step->kind >= STEP_MACRO_SET || map_get_string(&observation.awaited, step->name))
            continue;
        map_put_string(parser->arena, &observation.awaited, step->name, step);
        observation.awaited_count++;
    }
    for (size_t index = 0; index < earlier->count && !is_complete(&observation); index++)
        observe_step(&observation, earlier->items[index]);
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), observe, &observation);
    return observation.outline;
}
