// The IR as bytes. One description of each structure serves for writing and for reading. It names
// only the members that hold pointers; the others are carried as the bytes that they are, so the
// result is for this program alone to read.
#pragma once

#include "base/text.h"
#include "ir/ir.h"

// What is written once, and referred to by a number. The number 0 stands for NULL.
typedef enum {
    ENTITY_TEXT,
    ENTITY_FILE,
    ENTITY_TYPE,
    ENTITY_FIELD,
    ENTITY_VARIABLE,
    ENTITY_FUNCTION,
} EntityKind;

typedef struct IrCodec IrCodec;

struct IrCodec {
    Arena *arena;
    void *context;
    // To write
    Builder *output;
    uint32_t (*number_of)(IrCodec *codec, EntityKind kind, void *entity);
    // To read, into zeroed structures
    const char *input;
    void *(*entity_at)(IrCodec *codec, EntityKind kind, uint32_t number);
    uint64_t *seen; // a digest of all that is read, but for entities and places
    void (*see_place)(IrCodec *codec, Location place);
};

static inline uint64_t codec_mix(uint64_t digest, uint64_t value) {
    digest = (digest ^ value) * 0x9e3779b97f4a7c15U;
    return (digest ^ digest >> 32) + 1;
}

// What a function has besides its signature.
typedef struct {
    IrNode *body;
    IrVariables locals;
    IrStatements statements;
    bool is_lacking; // see IrUnit.lacks_body
} FunctionCode;

// The owners of the code in IrUnit.startup.
typedef struct {
    IrVariables variables;
    IrFunctions functions;
} Startup;

void codec_entity(IrCodec *codec, EntityKind kind, void *entity); // not a text or a file
void codec_code(IrCodec *codec, FunctionCode *code);
void codec_functions(IrCodec *codec, IrFunctions *functions);
void codec_models(IrCodec *codec, IrModels *models);
void codec_spans(IrCodec *codec, Locations *spans);
void codec_startup(IrCodec *codec, Startup *startup);
void codec_unit(IrCodec *codec, IrUnit *unit); // without its sources, its types and its hooks
