// Names by which the files of a program know each other's functions, variables and records.
#include "base/path.h"
#include "cache/store.h"
#include "cuda/lower/lowering.h"

#include <string.h>

// A function's static variable is shared by all who share the function.
static bool is_external(CXCursor declaration) {
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    return clang_getCursorLinkage(declaration) == CXLinkage_External ||
           (cursor_is_variable(declaration) && cursor_is_function(parent) && is_external(parent));
}

LinkName link_name_of_symbol(Lowering *lowering, CXCursor declaration) {
    if (!lowering->unit->job->is_linked || !is_external(declaration) ||
        clang_isInvalidDeclaration(declaration) || cursor_is_in_template(declaration))
        return 0;
    const char *symbol = device_symbol(lowering, declaration);
    return *symbol ? digest_text(0, symbol) | 1 : 0;
}

// A host compiler sees methods without their `__device__`.
static bool has_written_methods(Arena *arena, CXCursor definition) {
    Cursors methods = cursor_methods(arena, cursor_bare_type(definition));
    EACH(method, &methods)
        if (!function_is_defaulted(*method))
            return true;
    return false;
}

// Two programs may each have a record of one name, and a macro may change its members. So a record
// is known by its file and its layout too. The device's parse has records of its own.
LinkName link_name_of_record(Lowering *lowering, const IrType *type, CXCursor definition) {
    const Job *job = lowering->unit->job;
    if (!job->is_linked || type->kind != TYPE_RECORD || type->is_library || !type->size ||
        strstr(type->spelling, "(lambda") || strstr(type->spelling, "(anonymous namespace)") ||
        cursor_is_function(clang_getCursorSemanticParent(definition)))
        return 0;
    Arena *arena = lowering->arena;
    const char *file = span_source(lowering, definition)->path;
    Digest digest = digest_text(0, cursor_keep(arena, clang_getCursorUSR(definition)));
    digest = digest_text(digest, path_resolve(arena, path_working_folder(arena), file));
    Cursors fields = cursor_fields(arena, cursor_bare_type(definition));
    EACH(field, &fields)
        digest = link_name_of_part(digest, cursor_name(arena, *field),
                                   clang_Cursor_getOffsetOfField(*field));
    if (job->language == LANGUAGE_CXX && has_written_methods(arena, definition))
        digest = digest_text(digest, "host compiler");
    bool is_host = clang_Cursor_getTranslationUnit(definition) == lowering->host;
    return link_name_of_part(digest, is_host ? "host" : "device", type->size);
}

LinkName link_name_of_part(LinkName whole, const char *name, int64_t position) {
    return whole ? digest_bytes(digest_text(whole, name), &position, sizeof position) | 1 : 0;
}
