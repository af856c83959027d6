// A file's lead is its directives before its first real code, followed into the user's headers for
// as long as those begin with directives too. A header that the lead includes, and that a guard
// keeps from being read twice, can be precompiled whole.
#pragma once

#include "cache/store.h"
#include "cuda/parse/outline.h"
#include "cuda/parse/source.h"

typedef enum {
    LEAD_OWN_HEADER,    // a guarded one; it stands for the items from `first` to itself
    LEAD_SYSTEM_HEADER, // by the name that it is included by
    LEAD_USING,         // `using namespace` or a namespace's alias, which may be repeated; its text
    LEAD_OPENED,        // the lead enters this file
    LEAD_MACRO_SET,
    LEAD_MACRO_TESTED,
} LeadKind;

typedef struct {
    LeadKind kind;
    const char *name; // a path, for the user's files
    size_t first;
    size_t bytes;    // of the user's text that this header is the first to read
    Digest content;  // of all such text so far
    unsigned offset; // in the job's file, of the directive that leads here
} LeadItem;

typedef VECTOR(LeadItem) Lead;

Lead lead_read(Parser *parser, const Outline *guess);

// The items up to `last`, without those that a header among them stands for. Each has its index in
// `first`.
Lead lead_up_to(Arena *arena, const Lead *lead, size_t last);

// Whether the real preprocessor took the branches of the job's file that were guessed, up to
// `offset`.
bool lead_was_guessed(Parser *parser, const Outline *guess, CXTranslationUnit parsed,
                      unsigned offset);
