// What can be told about a source file from its name and a glance at its text, without parsing.
#pragma once

#include "project/settings.h"

typedef enum {
    KIND_OTHER,
    KIND_CUDA,
    KIND_CUDA_HEADER,
    KIND_HEADER,
    KIND_CXX,
    KIND_C,
    KIND_FORTRAN,
} SourceKind;

SourceKind source_kind(const char *path);
bool kind_is_header(SourceKind kind);
bool kind_is_host(SourceKind kind); // C or C++

bool names_torch_header(const char *name); // as an #include has it, without the quote or bracket

// Reads a file, or the overlay that stands in for it. Returns why it is no source text, or NULL.
const char *source_file_read(Arena *arena, const Settings *settings, const char *path, Bytes *text);

// These glance at the text outside comments and strings.
typedef struct {
    bool device_code; // kernels or launches
    bool cuda_calls;  // calls to the runtime, the driver or a CUDA library
    bool main;
    bool is_unreadable;       // so it may hold anything
    Strings includes;         // each name with its opening quote or bracket
    Strings certain_includes; // those of them that no #if or #ifdef encloses
} Glance;

Glance source_glance(Arena *arena, const char *text);
