// Sorts clang's errors into those that hide the user's code and those that do not.
#include "cuda/parse/diagnostics.h"

#include "base/path.h"
#include "base/text.h"
#include "cuda/parse/libclang.h"
#include "cuda/parse/source.h"

#include <string.h>

enum {
    ERRORS_KEPT = 1000,
};

// Clang is stricter than nvcc about these, and keeps the code all the same.
static const char *const tolerated[] = {
    "reference to __host__ ",          "reference to __device__ ", "reference to __global__ ",
    "'__assert_fail' cannot overload", // libraries declare it again under NDEBUG
    "__cudalint_lambda_trait",         // in a static_assert
};

// Clang drops a definition that nvcc would match with its declaration. A library's is never read.
static const char *const tolerated_in_libraries[] = {
    "' cannot overload __",
    "does not match any declaration in",
    "function template partial specialization",
};

static unsigned offset_of(CXSourceLocation location) {
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

// A caller can depend on the body of a function that is constexpr or deduces its type.
static bool callers_need_body(Arena *arena, CXCursor function) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    const char *text = cursor_keep(arena, clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    CXType result = clang_getCursorResultType(function);
    return strstr(text, "constexpr ") ||
           strstr(cursor_keep(arena, clang_getTypeSpelling(result)), "auto");
}

// Whether the place is in library code that a precompiled header would leave out.
static bool is_in_library_body(Arena *arena, CXTranslationUnit parsed, CXSourceLocation location) {
    if (!clang_Location_isInSystemHeader(location))
        return false;
    for (CXCursor cursor = clang_getCursor(parsed, location);
         !clang_isInvalid(cursor.kind) && !clang_isTranslationUnit(cursor.kind);
         cursor = clang_getCursorSemanticParent(cursor)) {
        if (!cursor_is_function(cursor) && cursor.kind != CXCursor_FunctionTemplate)
            continue;
        CXCursor body = cursor_last_child(cursor);
        if (body.kind == CXCursor_CompoundStmt && !callers_need_body(arena, cursor) &&
            offset_of(clang_getCursorLocation(body)) <= offset_of(location))
            return true;
    }
    return false;
}

// Whether the error is in such code, or in a template that only such code instantiates.
static bool comes_from_library_body(Arena *arena, CXTranslationUnit parsed, CXDiagnostic error) {
    CXSourceLocation location = clang_getDiagnosticLocation(error);
    bool found = is_in_library_body(arena, parsed, location);
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    for (unsigned index = 0; !found && index < clang_getNumDiagnosticsInSet(notes); index++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, index);
        found = text_ends_with(cursor_keep(arena, clang_getDiagnosticSpelling(note)),
                               "requested here") &&
                is_in_library_body(arena, parsed, clang_getDiagnosticLocation(note));
    }
    return found;
}

static bool hides_code(Arena *arena, CXTranslationUnit parsed, CXDiagnostic error) {
    const char *message = cursor_keep(arena, clang_getDiagnosticSpelling(error));
    for (size_t index = 0; index < COUNT_OF(tolerated); index++)
        if (strstr(message, tolerated[index]))
            return false;
    if (!clang_Location_isInSystemHeader(clang_getDiagnosticLocation(error)))
        return true;
    for (size_t index = 0; index < COUNT_OF(tolerated_in_libraries); index++)
        if (strstr(message, tolerated_in_libraries[index]))
            return false;
    return !comes_from_library_body(arena, parsed, error);
}

static TextPlace read_place(Arena *arena, CXSourceLocation location,
                            __typeof__(clang_getFileLocation) *decompose) {
    TextPlace place = {0};
    CXFile file = NULL;
    decompose(location, &file, &place.line, NULL, &place.offset);
    if (file)
        place.path = source_normal_path(arena, cursor_keep(arena, clang_getFileName(file)));
    return place;
}

static Diagnostic read_diagnostic(Arena *arena, CXDiagnostic source) {
    CXSourceLocation location = clang_getDiagnosticLocation(source);
    return (Diagnostic){.place = read_place(arena, location, clang_getExpansionLocation),
                        .spelled = read_place(arena, location, clang_getSpellingLocation),
                        .in_library = clang_Location_isInSystemHeader(location),
                        .message = cursor_keep(arena, clang_getDiagnosticSpelling(source))};
}

static CompileError read_error(Arena *arena, CXDiagnostic diagnostic) {
    CompileError error = {.main = read_diagnostic(arena, diagnostic)};
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned index = 0; index < clang_getNumDiagnosticsInSet(notes); index++)
        PUSH(arena, &error.notes, read_diagnostic(arena, clang_getDiagnosticInSet(notes, index)));
    return error;
}

// Where the user's code instantiates the library template that the error is in, or else the error.
static const Diagnostic *place_to_blame(const CompileError *error) {
    EACH(note, &error->notes)
        if (error->main.in_library && !note->in_library && note->place.path &&
            !text_starts_with(note->message, "in file included from"))
            return note;
    return &error->main;
}

static bool is_in_prelude(const CompileError *error) {
    EACH(note, &error->notes)
        if (text_starts_with(note->message, "in file included from " PRELUDE_PATH))
            return place_to_blame(error) == &error->main;
    return false;
}

// A header of the project's that a system header got in place of the system's own, or NULL.
static const char *hiding_header(const Parser *parser, CXTranslationUnit parsed) {
    Inclusions headers = libclang_inclusions(parser->arena, parsed);
    Parser without_project = *parser;
    without_project.user_folders = (Strings){0};
    EACH(header, &headers) {
        EACH(folder, &parser->user_folders) {
            const char *name = header->is_system ? path_inside(*folder, header->path) : NULL;
            if (name && source_search(&without_project, NULL,
                                      arena_format(parser->arena, "<%s", name), &(Strings){0}))
                return header->path;
        }
    }
    return NULL;
}

static const char *missing_header(Arena *arena, const Diagnostic *error) {
    const char *end = strstr(error->message, "' file not found");
    if (!end || *error->message != '\'')
        return NULL;
    return arena_format(arena, "<%.*s", (int)(end - error->message - 1), error->message + 1);
}

static bool follows_last_include(const Parser *parser, const Diagnostic *error) {
    const Source *source = map_get_string(&parser->sources, parser->job->path);
    if (!text_equal(error->place.path, parser->job->path))
        return false;
    EACH(directive, &source->directives)
        if (token_is(directive->name, "include") &&
            directive->name.text > source->text.data + error->place.offset)
            return false;
    return true;
}

// Such as a redefinition, with a note at the user's first definition.
static bool is_between_user_places(const CompileError *error) {
    bool has_other_place = false;
    EACH(note, &error->notes) {
        if (note->in_library)
            return false;
        has_other_place |= text_starts_with(note->message, "previous de");
    }
    return has_other_place && !error->main.in_library;
}

static const char *short_path(const Parser *parser, const char *path) {
    const char *nearby = path_inside(path_folder(parser->arena, parser->job->path), path);
    return nearby ? nearby : path;
}

static const char *describe(const Parser *parser, CXTranslationUnit parsed,
                            const Verdict *verdict) {
    Arena *arena = parser->arena;
    const char *message = verdict->errors.items->main.message;
    const Diagnostic *blamed = place_to_blame(verdict->errors.items);
    if (!blamed->place.path)
        return arena_format(arena, "%s; check the flags that it is compiled with", message);
    const char *place =
        arena_format(arena, "%s:%u", short_path(parser, blamed->place.path), blamed->place.line);
    const char *hiding = blamed->in_library ? hiding_header(parser, parsed) : NULL;
    if (hiding)
        return arena_format(arena,
                            "%s: %s, perhaps because %s hides the system's header of that name; "
                            "rename it, or take its folder out of -I",
                            place, message, short_path(parser, hiding));
    if (verdict->in_prelude)
        return arena_format(
            arena,
            "%s cannot read the headers of CUDA %d.%d and the C++ library (%s: %s); check the "
            "flags, or install g++ and a complete CUDA 12 or 13, or a newer libclang",
            cursor_keep(arena, clang_getClangVersion()), parser->toolkit_version / 1000,
            parser->toolkit_version % 1000 / 10, place, message);
    if (verdict->missing_header)
        return arena_format(arena,
                            "%s: cannot find the header '%s'; add its folder with '-- -I DIR', "
                            "or give a compilation database with -p",
                            place, verdict->missing_header + 1);
    return arena_format(arena,
                        "%s: %s; fix that error, or pass the flags that the file is built with "
                        "after '--'",
                        place, message);
}

Verdict diagnostics_judge(const Parser *parser, CXTranslationUnit parsed) {
    Arena *arena = parser->arena;
    Verdict verdict = {0};
    unsigned count = clang_getNumDiagnostics(parsed);
    for (unsigned index = 0; index < count && verdict.errors.count < ERRORS_KEPT; index++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed, index);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            PUSH(arena, &verdict.warnings, read_error(arena, diagnostic));
        else if (hides_code(arena, parsed, diagnostic))
            PUSH(arena, &verdict.errors, read_error(arena, diagnostic));
        clang_disposeDiagnostic(diagnostic);
    }
    const CompileError *first = verdict.errors.items;
    if (first) {
        verdict.in_prelude = is_in_prelude(first);
        verdict.missing_header = missing_header(arena, &first->main);
        verdict.reason = describe(parser, parsed, &verdict);
        verdict.is_plain =
            verdict.missing_header || is_between_user_places(first) ||
            (parser->job->overlays.count && follows_last_include(parser, &first->main));
    }
    return verdict;
}
