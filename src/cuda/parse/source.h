// The user's files. Each is read once, from its overlay or the disk, and libclang is given that
// same text.
#pragma once

#include "base/scan.h"
#include "cuda/parse/parser.h"

typedef struct {
    Token name;        // "include", "ifdef"
    Lexer rest;        // positioned after the name
    int new_depth;     // braces opened, less braces closed, since the directive before
    bool follows_code; // there is some since the directive before
} Directive;

typedef struct {
    const char *path;
    Bytes text; // as saved
    Bytes seen; // by clang
    bool respelled;
    bool is_unsaved;         // an editor's text, which differs from the disk's
    bool tests_architecture; // mentions __CUDA_ARCH__ or the like
    bool has_device_code;
    bool ends_in_code;      // there is some after the last directive
    unsigned too_deep_line; // where the code nests more deeply than libclang can parse, or 0
    VECTOR(Directive) directives;
} Source;

// NULL, with `errno` set, if the file cannot be read.
const Source *source_read(Parser *parser, const char *path);

typedef enum {
    FOUND_NOWHERE, // so it is the compiler's own, or missing
    FOUND_USER,
    FOUND_SYSTEM,    // in the toolkit or an -isystem folder
    FOUND_INSTALLED, // among the operating system's headers
} Found;

// Searches for a header, named as by lexer_header_name, as the compiler would from `includer`. Adds
// each path that it tries to `tried`; the last is the header's, if it was found.
Found source_search(const Parser *parser, const char *includer, const char *header, Strings *tried);

// The name that sources go by: without "." or "..".
const char *source_normal_path(Arena *arena, const char *path);
