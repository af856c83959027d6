// The order in which a file includes slow system headers, and sets and uses macros. It decides
// which headers may be parsed ahead of the file, in a precompiled header.
//
// The outline is first guessed, without libclang. After the parse it is read back from the real
// preprocessor, and the parse stands only if the precompiled headers also suit that.
#pragma once

#include "cuda/parse/source.h"

typedef enum {
    STEP_LIBRARY_HEADER, // the toolkit's, or from another system folder
    STEP_STANDARD_HEADER,
    STEP_MACRO_SET,          // defined or undefined, by the user's code
    STEP_FUNCTION_MACRO_SET, // defined with parameters
    STEP_MACRO_USED,
    STEP_CODE, // the first of the user's, in a guess; it has no name
} StepKind;

typedef struct {
    StepKind kind;
    const char *name;
    unsigned offset;        // of a defined macro's name, in its file
    const char *definition; // in a guess: its text from the name on; NULL if anything undefines it
} Step;

// A directive, other than a conditional one, that is not in a branch that is left out.
typedef struct {
    const Source *header; // if it includes one of the user's
} Obeyed;

typedef struct {
    Step *items;
    size_t count, capacity;
    Map obeyed; // in a guess: an Obeyed, by Directive
} Outline;

// Also reads the user's files that the job is expected to include, and sets the parser's `refusal`
// if one of them cannot be parsed.
Outline outline_guess(Parser *parser, Pass pass);

// Each step that the real preprocessor took, once. Every header counts as a library's.
Outline outline_record(Arena *arena, CXTranslationUnit parsed);

// The steps of `earlier` and then those of the parse, with no header that `guess` does not list.
Outline outline_observe(Parser *parser, const Outline *earlier, CXTranslationUnit parsed,
                        const Outline *guess);
