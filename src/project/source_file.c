// Tells source files apart by name, reads them, and skims their text.
#include "project/source_file.h"

#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

SourceKind source_kind(const char *path) {
    static const char *const extensions[] = {
        [KIND_CUDA] = ".cu",
        [KIND_CUDA_HEADER] = ".cuh",
        [KIND_HEADER] = ".h .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc",
        [KIND_CXX] = ".cpp .cc .cxx .c++",
        [KIND_C] = ".c",
        [KIND_FORTRAN] = ".cuf .f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .f18",
    };
    const char *extension = path_extension(path);
    if (text_equal(extension, ".C")) // the one whose case changes its language
        return KIND_CXX;
    char lowered[sizeof ".longer"] = "";
    for (size_t index = 0; extension[index] && index + 1 < sizeof lowered; index++)
        lowered[index] = (char)tolower((unsigned char)extension[index]);
    for (size_t kind = KIND_CUDA; kind < COUNT_OF(extensions); kind++)
        if (text_among(lowered, extensions[kind]))
            return (SourceKind)kind;
    return KIND_OTHER;
}

bool kind_is_header(SourceKind kind) {
    return kind == KIND_CUDA_HEADER || kind == KIND_HEADER;
}

bool kind_is_host(SourceKind kind) {
    return kind == KIND_CXX || kind == KIND_C;
}

static const char *too_large(Arena *arena, size_t size) {
    if (size <= (size_t)LARGEST_SOURCE_MEGABYTES << 20)
        return NULL;
    return arena_format(arena, "it is larger than the limit of %d MiB; split it or exclude it",
                        LARGEST_SOURCE_MEGABYTES);
}

static const char *read_text(Arena *arena, const Settings *settings, const char *path,
                             Bytes *text) {
    EACH(overlay, &settings->overlays) {
        if (text_equal(overlay->path, path)) {
            *text = overlay->text;
            return too_large(arena, text->size);
        }
    }
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return "it is not a regular file; to check a stream, use --stdin-filename";
        const char *problem = too_large(arena, (size_t)status.st_size);
        if (problem || file_read(arena, path, text))
            return problem;
    }
    if (errno == ENOENT)
        return "there is no such file; check the path";
    return arena_format(arena, "cannot read it: %s", strerror(errno));
}

const char *source_file_read(Arena *arena, const Settings *settings, const char *path,
                             Bytes *text) {
    *text = (Bytes){arena_string(arena, ""), 0};
    const char *problem = read_text(arena, settings, path, text);
    if (problem || !memchr(text->data, 0, text->size))
        return problem;
    if (text_starts_with(text->data, "\xff\xfe") || text_starts_with(text->data, "\xfe\xff"))
        return "it is saved as UTF-16 or UTF-32; save it as UTF-8";
    return "it is a binary file, not source text; name the source file instead";
}

// Skimming

static bool names_cuda_function(const char *word) {
    static const char *const prefixes[] = {"cuda",     "cu",       "cublas", "cufft", "curand",
                                           "cusparse", "cusolver", "cudnn",  "nccl"};
    for (size_t index = 0; index < COUNT_OF(prefixes); index++)
        if (text_starts_with(word, prefixes[index]) &&
            isupper((unsigned char)word[strlen(prefixes[index])]))
            return true;
    return false;
}

bool names_torch_header(const char *name) {
    return text_starts_with(name, "torch/") || text_starts_with(name, "ATen/") ||
           text_starts_with(name, "c10/") || text_starts_with(name, "THC/");
}

static void note_token(Glance *glance, Token token, Token previous) {
    glance->device_code |=
        token_is(token, "__global__") ||
        (text_starts_with(token.text, "<<<") && !token_is(previous, "operator") &&
         (previous.kind == TOKEN_WORD || token_is(previous, ">")));
    if (previous.kind == TOKEN_WORD && token_is(token, "(")) {
        glance->main |= token_is(previous, "main");
        glance->cuda_calls |= names_cuda_function(previous.text);
    }
}

Glance source_glance(Arena *arena, const char *text) {
    Glance glance = {0};
    Lexer lexer = lexer_over(text);
    Token previous = {0};
    uint64_t conditions = 0; // a bit for each open #if; an #ifndef passes for an include guard
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        note_token(&glance, token, previous);
        previous = token;
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        Token name = lexer_next(&lexer);
        if (name.kind == TOKEN_WORD && text_starts_with(name.text, "if"))
            conditions = conditions << 1 | !token_is(name, "ifndef");
        conditions >>= token_is(name, "endif");
        const char *header = token_is(name, "include") ? lexer_header_name(arena, &lexer) : NULL;
        if (header)
            PUSH(arena, &glance.includes, header);
        if (header && !conditions)
            PUSH(arena, &glance.certain_includes, header);
    }
    return glance;
}
