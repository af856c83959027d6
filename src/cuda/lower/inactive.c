// Asks libclang which text the preprocessor left out, and notices when that is all of a file's CUDA
// code. With no compilation database, the cause is then most likely a flag that the build passes
// and the user did not. So the file's conditionals are followed to the first kernel, launch, call
// of CUDA or include of a CUDA file, and the one that removes it is searched for a macro that
// nobody has decided.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <string.h>

#define CUDA_CALLS "cuda* cuMem* cuLaunch* cublas* cufft* curand* cusparse* cusolver* cudnn* nccl*"
// Blocks for debugging and timing hold these, and are meant to be left out.
#define DIAGNOSTIC_CALLS "*Synchronize *Error* *Event* *Profiler* *GetInfo"
#define CUDA_WORDS "__device__ __constant__ thrust cub"

// An #if that is open.
typedef struct {
    const char *branch; // where its present branch begins
    const char *tests;  // its condition, and those of its #elifs so far
    bool is_dead;       // the present branch's condition is 0
} Conditional;

typedef VECTOR(Conditional) Conditionals;

// The compiler, the toolkit and the platform define these, or rightly do not.
static const char *const PREDEFINED[] = {
    "__CUDACC",         "__CUDA__",       "__NVCC",      "__HIP",
    "__clang",          "__GNUC",         "__cplusplus", "__linux",
    "__APPLE",          "__has_",         "_WIN",        "WIN32",
    "CUDA_VERSION",     "CUDART_VERSION", "_MSC_VER",    "defined",
    "__INTELLISENSE__",
};

SkippedRanges inactive_ranges(Lowering *lowering) {
    SkippedRanges ranges = {0};
    CXCursor whole = clang_getTranslationUnitCursor(lowering->host);
    CXSourceRangeList *list = clang_getAllSkippedRanges(lowering->host);
    for (unsigned index = 0; list && index < list->count; index++) {
        SkippedRange range = {
            span_position(lowering, whole, clang_getRangeStart(list->ranges[index])),
            span_position(lowering, whole, clang_getRangeEnd(list->ranges[index])), TEXT_INACTIVE};
        if (!range.start || !range.end)
            continue;
        const char *name = scan_next(range.start);
        if (scan_is(name, "if") && scan_is(scan_next(name), "0"))
            range.state = TEXT_DEAD;
        PUSH(lowering->arena, &ranges, range);
    }
    clang_disposeSourceRangeList(list);
    return ranges;
}

TextState inactive_state(const SkippedRanges *ranges, const char *text) {
    EACH(range, ranges)
        if (range->start <= text && text < range->end)
            return range->state;
    return TEXT_ACTIVE;
}

// A definition straight after `#ifndef` of the same name is only a default.
static bool is_set_in(const IrSource *source, const SkippedRanges *skipped, const char *macro) {
    Lexer lexer = lexer_over(source->text.data);
    bool is_default = false;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        Token name = lexer_next(&lexer);
        bool names_macro = lexer.in_directive && token_is(lexer_next(&lexer), macro);
        if (names_macro && !is_default && (token_is(name, "define") || token_is(name, "undef")) &&
            inactive_state(skipped, name.text) == TEXT_ACTIVE)
            return true;
        is_default = names_macro && token_is(name, "ifndef");
    }
    return false;
}

static bool is_decided(const IrUnit *unit, const SkippedRanges *skipped, const char *macro) {
    const Build *build = &unit->job->build;
    if (text_starts_with(macro, "__CUDA_ARCH"))
        return build->virtual_architectures.count;
    for (size_t index = 0; index < COUNT_OF(PREDEFINED); index++)
        if (text_starts_with(macro, PREDEFINED[index]))
            return true;
    EACH(flag, &build->macros)
        if (scan_is(*flag + 2, macro))
            return true;
    EACH(source, &unit->sources)
        if (is_set_in(source, skipped, macro))
            return true;
    return false;
}

// `lexer` is just past the directive's #, and is left at the directive's end.
static void follow_directive(Arena *arena, Conditionals *open, Lexer *lexer) {
    Token name = lexer_next(lexer);
    bool opens = text_starts_with(name.text, "if"), continues = text_starts_with(name.text, "el");
    const char *condition = lexer_rest_of_directive(arena, *lexer);
    while (lexer->in_directive)
        lexer_next(lexer);
    if (opens)
        PUSH(arena, open, {.tests = ""});
    if (open->count && (opens || continues)) {
        Conditional *inner = &open->items[open->count - 1];
        *inner = (Conditional){lexer->at, arena_format(arena, "%s %s", inner->tests, condition),
                               text_equal(condition, "0")};
    }
    open->count -= open->count && token_is(name, "endif");
}

static const char *undecided_macro(IrUnit *unit, const SkippedRanges *skipped,
                                   const Conditional *conditional) {
    Lexer lexer = lexer_over(conditional->tests);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_WORD && !is_decided(unit, skipped, token_text(unit->arena, token)))
            return token_text(unit->arena, token);
    return NULL;
}

// The first undecided macro of the outermost conditional whose present branch is left out.
static const char *missing_macro(IrUnit *unit, const SkippedRanges *skipped,
                                 const Conditionals *open) {
    const Conditional *removing = NULL;
    EACH(conditional, open) {
        if (conditional->is_dead)
            return NULL;
        if (!removing && inactive_state(skipped, conditional->branch) != TEXT_ACTIVE)
            removing = conditional;
    }
    return removing ? undecided_macro(unit, skipped, removing) : NULL;
}

// A kernel's name is the first before a parenthesis that is not an attribute's.
static Token kernel_name(Lexer lexer) {
    Token previous = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token)
        if (token_is(token, "(") && previous.kind == TOKEN_WORD &&
            !text_starts_with(previous.text, "__"))
            break;
    return previous;
}

// The first piece of some kind of CUDA code that a missing macro removes.
typedef struct {
    Token name;
    const char *macro;
} Removal;

// What a file has of CUDA, and what it loses.
typedef struct {
    IrUnit *unit;
    SkippedRanges skipped;
    Conditionals open;
    Map kernel_macros; // those that define or launch a kernel
    Removal kernel, call, header;
    bool keeps_kernel, keeps_cuda, keeps_function;
    bool keeps_sure_function; // one that no undecided macro could remove
} Remains;

static bool is_kernel_macro(const Remains *remains, Token token) {
    return token_is(token, "__global__") ||
           map_get(&remains->kernel_macros, token.text, token.length);
}

static void find_kernel_macros(Remains *remains, const IrSource *source) {
    Lexer lexer = lexer_over(source->text.data);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE || !token_is(lexer_next(&lexer), "define"))
            continue;
        for (Token name = lexer_next(&lexer); lexer.in_directive;) {
            token = lexer_next(&lexer);
            if (is_kernel_macro(remains, token) || text_starts_with(token.text, "<<<"))
                map_put(remains->unit->arena, &remains->kernel_macros, name.text, name.length,
                        name.text);
        }
    }
}

static void note_removal(Remains *remains, Removal *removal, Token name) {
    if (!removal->macro && name.text)
        *removal = (Removal){name, missing_macro(remains->unit, &remains->skipped, &remains->open)};
}

static void note_header(Remains *remains, Lexer directive) {
    if (!token_is(lexer_next(&directive), "include"))
        return;
    const char *start = scan_space(directive.at);
    const char *header = lexer_header_name(remains->unit->arena, &directive);
    if (header && name_matches(header, "*.cu *.cuh"))
        note_removal(remains, &remains->header, (Token){.text = start + 1, strlen(header + 1)});
}

// `previous` is the last word before the token, and `rest` is just past the token.
static void note_token(Remains *remains, Token previous, Token token, Lexer rest) {
    bool is_active = inactive_state(&remains->skipped, token.text) == TEXT_ACTIVE;
    char next = *scan_space(rest.at);
    bool launches = text_starts_with(token.text, "<<<") && !token_is(previous, "operator");
    bool is_macro = is_kernel_macro(remains, token);
    if (launches || (is_macro && (next == '(' || *scan_until(token.text, ";{") != ';'))) {
        remains->keeps_kernel |= is_active;
        note_removal(remains, &remains->kernel,
                     launches      ? previous
                     : next == '(' ? token
                                   : kernel_name(rest));
    }
    if (is_active && token_is(token, ")") && next == '{' && !remains->keeps_sure_function) {
        remains->keeps_function = true;
        remains->keeps_sure_function =
            !remains->open.count ||
            !undecided_macro(remains->unit, &remains->skipped, remains->open.items);
    }
    if (token.kind != TOKEN_WORD)
        return;
    const char *word = token_text(remains->unit->arena, token);
    bool is_call = next == '(' && name_matches(word, CUDA_CALLS);
    remains->keeps_cuda |= is_active && (is_call || text_among(word, CUDA_WORDS));
    if (is_call && !name_matches(word, DIAGNOSTIC_CALLS))
        note_removal(remains, &remains->call, token);
}

static void read_remains(Remains *remains) {
    EACH(source, &remains->unit->sources)
        find_kernel_macros(remains, source);
    Lexer lexer = lexer_over(remains->unit->sources.items->text.data);
    Token word = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_DIRECTIVE) {
            note_header(remains, lexer);
            follow_directive(remains->unit->arena, &remains->open, &lexer);
        } else {
            note_token(remains, word, token, lexer);
        }
        word = token.kind == TOKEN_WORD ? token : word;
    }
}

static void add_gap(Lowering *lowering, Removal removal, const char *what) {
    Arena *arena = lowering->arena;
    const char *macro = removal.macro;
    Location place = span_of_text(lowering, lowering->unit->sources.items, removal.name.text,
                                  removal.name.length);
    const char *flag =
        text_starts_with(macro, "__CUDA_ARCH") ? "-arch=sm_90" : arena_format(arena, "-D%s", macro);
    ir_add_gap(lowering->unit,
               (Gap){GAP_PREPROCESSED,
                     {token_text(arena, removal.name), place},
                     place,
                     arena_format(arena, "a test of %s removes all of this file's %s", macro, what),
                     arena_format(arena,
                                  "pass the build's flags, such as '-- %s', or give a compilation "
                                  "database with -p",
                                  flag)});
}

void inactive_note_kernels(Lowering *lowering) {
    IrUnit *unit = lowering->unit;
    const char *path = unit->sources.items->path;
    EACH(kernel, &unit->coverage.kernels)
        if (kernel->subject.location.file == path)
            return;
    if (unit->job->build.complete)
        return;
    Remains remains = {.unit = unit, .skipped = inactive_ranges(lowering)};
    read_remains(&remains);
    if (remains.keeps_kernel)
        return;
    // Stubs for a build without CUDA lie wholly inside a test such as `#ifndef USE_CUDA`.
    bool has_only_stubs = remains.keeps_function && !remains.keeps_sure_function &&
                          !name_matches(path, "*.h *.hh *.hpp *.hxx *.cuh");
    unit->lacks_cuda = (remains.call.macro || has_only_stubs) && !remains.keeps_cuda;
    // CUDA is the purpose of a .cu file. Any other file that still has code may do without it.
    bool is_cuda_file = name_matches(path, "*.cu");
    if (remains.kernel.macro && (unit->job->language == LANGUAGE_CUDA || !remains.keeps_function))
        add_gap(lowering, remains.kernel, "kernels");
    else if (remains.call.macro && !remains.keeps_cuda && (is_cuda_file || !remains.keeps_function))
        add_gap(lowering, remains.call, "CUDA calls");
    else if (remains.header.macro && is_cuda_file && !remains.keeps_cuda &&
             !remains.keeps_function && !unit->coverage.kernels.count)
        add_gap(lowering, remains.header, "CUDA code");
}
