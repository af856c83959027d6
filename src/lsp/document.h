// A document that the editor has open, with what was last found in it.
#pragma once

#include "base/file.h"

#include <cjson/cJSON.h>
#include <stdint.h>

typedef struct Document {
    Arena *arena; // holds the document; its text has an arena of its own, replaced at each edit
    const char *uri;
    const char *path, *resolved;
    Arena *text_arena;
    Bytes text;
    int version;

    bool needs_review;
    bool needs_linking;     // a review with the whole program, which follows the file's own
    int64_t review_started; // as inputs_now gives it
    bool edited;            // since the review, whose positions are then out of date
    cJSON *review;          // see lsp/review.h; NULL before the first
    cJSON *trusted;         // the findings from when it last compiled, or NULL
    uint64_t inputs;        // a hash of the sizes and times of the review's inputs
    struct Document *next;
} Document;

Document *document_open(const char *uri); // NULL unless it is a file
void document_close(Document *document);
void document_edit(Document *document, const char *text, int version);

// Takes over a review of the current text. While an edit keeps a file from compiling, findings that
// it did not have before are left out, since half-typed code may be their only cause.
void document_accept(Document *document, cJSON *review);

// Takes over a review with the whole program, and returns whether it changes what is shown.
bool document_accept_linked(Document *document, cJSON *review);

bool document_reads(const Document *document, const char *path);
bool document_inputs_changed(const Document *document);

// These make the parameters of textDocument/publishDiagnostics and cudalint/coverage, and answer
// textDocument/hover and textDocument/codeAction.
cJSON *document_diagnostics(const Document *document);
cJSON *document_coverage(const Document *document);
cJSON *document_hover(const Document *document, const cJSON *parameters, bool as_markdown);
cJSON *document_actions(const Document *document, const cJSON *parameters);
