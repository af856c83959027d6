// A layer is one precompiled header in the cache. It holds system headers, or else the user's, and
// may build on another layer.
#pragma once

#include "cache/inputs.h"
#include "cuda/parse/vocabulary.h"

typedef struct Layer {
    const struct Layer *parent;
    const char *path; // named after its content, so it never changes under a reader
    Digest headers;   // the list of inputs that it was made from
    Vocabulary vocabulary;
    Strings notes; // for the user's headers: what `describe` gave
} Layer;

typedef struct {
    Parser *parser;
    Inputs *inputs;
    Pass pass;
} LayerMaker;

// What a layer needs if it holds the user's headers. Their function bodies are kept.
typedef struct {
    bool is_first;  // no layer below it has such headers
    Digest content; // of the headers that it is expected to read
    // Gives the notes to keep with the layer, and returns whether the layer can be used.
    bool (*describe)(Parser *parser, CXTranslationUnit parsed, Strings *notes);
    bool (*is_current)(Parser *parser, const Layer *layer);
} OwnHeaders;

// Finds or builds the layer that parsing `text` after `parent` (or nothing) gives. NULL if the text
// has errors, or if the layer is not in the cache and cannot be put there. `own` is NULL for
// system headers.
const Layer *layer_get(const LayerMaker *maker, const Layer *parent, const char *text,
                       const OwnHeaders *own);

// The flags of arguments_shared, for a parse that starts from `layer`, or from nothing if it is
// NULL.
Strings layer_arguments(const Parser *parser, Pass pass, const Layer *layer);

// Adds to `absent` the places in `folders` where a new file would hide one of the layer's headers.
// Returns whether there is a file in any such place.
bool layer_is_hidden(Arena *arena, const Layer *layer, const Strings *folders, Strings *absent);
