// Decides from clang's errors whether a parse hid any of the user's code, and words the reason.
#pragma once

#include "cuda/parse/parser.h"

typedef struct {
    const char *path; // NULL for an error in the flags
    unsigned line, offset;
} TextPlace;

typedef struct {
    TextPlace place;   // inside a macro, that of the macro's use
    TextPlace spelled; // in the macro's body or argument
    bool in_library;   // a system header
    const char *message;
} Diagnostic;

typedef struct {
    Diagnostic main;
    VECTOR(Diagnostic) notes;
} CompileError;

typedef VECTOR(CompileError) CompileErrors;

typedef struct {
    CompileErrors errors;       // the first of those that hide code
    CompileErrors warnings;     // where clang accepts the code, but reads it otherwise than nvcc
    const char *reason;         // NULL if there are none
    bool in_prelude;            // the first error is, so nothing after it can be trusted
    const char *missing_header; // if that is the first error; as lexer_header_name gives it
    // Reading system headers early did not cause the first error. That is certain of a missing
    // header and of a clash between two of the user's declarations. To stay quick, it is taken on
    // trust in an editor's buffer, after its last #include.
    bool is_plain;
} Verdict;

Verdict diagnostics_judge(const Parser *parser, CXTranslationUnit parsed);
