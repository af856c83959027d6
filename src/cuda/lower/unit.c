// The lowering's entry: looks over the top level of each parse for the user's definitions.
// Instantiated functions are listed there too.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower.h"
#include "cuda/lower/body.h"

#include <string.h>

typedef struct {
    Lowering *lowering;
    Cursors listed, variables;
    Map seen;
    Map instantiated_names; // the words in the user's explicit instantiations
} Survey;

// Notes the name in `template void name<...>(...)` or `template class name<...>`.
static void find_explicit_instantiations(Survey *survey, const char *text) {
    for (const char *at = text; (at = strstr(at, "template")); at++) {
        const char *before = at;
        while (before > text && strchr(" \t", before[-1]))
            before--;
        if (!scan_is(at, "template") || (before > text && !strchr("\n;{})", before[-1])))
            continue;
        const char *word = scan_next(at);
        if (scan_word(word) == word)
            continue;
        for (; *word && !strchr(";{", *word); word = scan_next(word))
            if (scan_word(word) != word && strchr("<(", *scan_next(word)))
                map_put(survey->lowering->arena, &survey->instantiated_names, word,
                        (size_t)(scan_word(word) - word), word);
    }
}

static bool is_named_by_instantiation(Survey *survey, CXCursor cursor) {
    return survey->instantiated_names.count &&
           map_get_string(&survey->instantiated_names,
                          cursor_name(survey->lowering->arena, cursor));
}

// An explicit specialisation is written somewhere other than its template.
static bool is_instantiation(CXCursor function) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(function);
    if (!cursor_exists(pattern))
        return false;
    CXSourceLocation place = clang_getCursorLocation(function);
    return clang_equalLocations(place, clang_getCursorLocation(pattern)) ||
           clang_equalLocations(place, clang_getCursorLocation(cursor_definition(pattern)));
}

static bool is_of_interest(Survey *survey, CXCursor function, const IrSource *source) {
    CXCursor parent = clang_getCursorSemanticParent(function);
    if (is_instantiation(function))
        return is_named_by_instantiation(survey, function) ||
               (cursor_is_record(parent) && is_named_by_instantiation(survey, parent));
    if (source == survey->lowering->unit->sources.items)
        return true;
    if (!clang_Cursor_isFunctionInlined(function) &&
        clang_getCursorLinkage(function) == CXLinkage_External)
        return true;
    Cursors attributes = cursor_attributes(survey->lowering->arena, function);
    return cursor_has_kind(&attributes, CXCursor_CUDAGlobalAttr);
}

static bool deserves_a_look(Survey *survey, CXCursor function, const IrSource *source) {
    return is_of_interest(survey, function, source) && clang_isCursorDefinition(function) &&
           !function_is_defaulted(function) && !clang_CXXMethod_isDeleted(function);
}

static void add_under(Arena *arena, Map *map, const void *key, CXCursor function) {
    Cursors *functions = map_get_pointer(map, key);
    if (!functions) {
        functions = NEW(arena, Cursors);
        map_put_pointer(arena, map, key, functions);
    }
    PUSH(arena, functions, function);
}

// Neither a template nor a class leads to these through libclang.
static void note_instantiation(Lowering *lowering, CXCursor function, const char *name) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(function);
    CXCursor parent = clang_getCursorSemanticParent(function);
    bool is_template = pattern.kind == CXCursor_FunctionTemplate;
    bool has_stand_in =
        cursor_is_record(parent) && cursor_exists(cursor_stand_in(cursor_bare_type(parent)));
    if ((!is_template && !has_stand_in) || !clang_isCursorDefinition(function))
        return;
    if (is_template)
        add_under(lowering->arena, &lowering->instantiations,
                  cursor_identity(clang_getCanonicalCursor(pattern)), function);
    if (!is_template || text_equal(name, "operator()") || function.kind == CXCursor_Constructor)
        add_under(lowering->arena, &lowering->member_templates,
                  cursor_type_identity(cursor_bare_type(parent)), function);
}

// To say whether a function is a definition, clang loads its body. So that is asked last.
static void survey_function(Survey *survey, CXCursor function, const IrSource *source) {
    Lowering *lowering = survey->lowering;
    if (cursor_is_in_template(function) ||
        map_get_pointer(&survey->seen, cursor_identity(function)))
        return;
    map_put_pointer(lowering->arena, &survey->seen, cursor_identity(function), source);
    const char *name = cursor_name(lowering->arena, function);
    note_instantiation(lowering, function, name);
    if (function.kind == CXCursor_FunctionDecl &&
        (text_among(name, "end operator!= operator== operator++") ||
         text_starts_with(name, "operator new") || text_starts_with(name, "operator delete")) &&
        clang_isCursorDefinition(function))
        PUSH(lowering->arena, &lowering->unnamed_callees, function);
    if (clang_Cursor_getTranslationUnit(function) == lowering->device)
        device_add_function(lowering, function, name);
    else if (deserves_a_look(survey, function, source))
        PUSH(lowering->arena, &survey->listed, function);
}

static enum CXChildVisitResult survey_declaration(CXCursor cursor, CXCursor parent,
                                                  CXClientData data) {
    (void)parent;
    Survey *survey = data;
    bool holds_more = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                      cursor.kind == CXCursor_FriendDecl || cursor.kind == CXCursor_EnumDecl ||
                      cursor_is_record(cursor);
    bool may_be_constant =
        cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_EnumConstantDecl;
    const IrSource *source = holds_more || may_be_constant || cursor_is_function(cursor)
                                 ? span_source(survey->lowering, cursor)
                                 : NULL;
    if (source && cursor.kind == CXCursor_VarDecl &&
        clang_Cursor_getTranslationUnit(cursor) == survey->lowering->host)
        PUSH(survey->lowering->arena, &survey->variables, cursor);
    int64_t value = 0;
    if (source && may_be_constant && cursor_integer_constant(cursor, &value))
        launch_bound_note_constant(survey->lowering, cursor_name(survey->lowering->arena, cursor),
                                   value);
    if (source && cursor_is_function(cursor))
        survey_function(survey, cursor, source);
    return source && holds_more ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void survey_parse(Survey *survey, const Declarations *declarations) {
    cursor_visit_each(&declarations->cursors, survey_declaration, survey);
    EACH(constant, &declarations->constants)
        launch_bound_note_constant(survey->lowering, constant->name, constant->value);
}

static enum CXChildVisitResult find_call(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    (void)data;
    return cursor.kind == CXCursor_CallExpr ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_code(CXCursor cursor, CXCursor parent, CXClientData data) {
    bool is_code = cursor.kind == CXCursor_LambdaExpr ||
                   cursor.kind == CXCursor_OverloadedDeclRef ||
                   (cursor.kind == CXCursor_DeclRefExpr &&
                    cursor_is_function(clang_getCursorReferenced(cursor)));
    return is_code ? CXChildVisit_Break : find_call(cursor, parent, data);
}

static bool is_constructor_function(Lowering *lowering, CXCursor function) {
    Cursors attributes = cursor_attributes(lowering->arena, function);
    EACH(attribute, &attributes) {
        const char *text = ir_source_text(lowering->unit, span_of_cursor(lowering, *attribute));
        if (text && strstr(text, "constructor"))
            return true;
    }
    return false;
}

// Whether other files may use a variable that this one defines. A header's are used by name.
static bool is_exported(Lowering *lowering, CXCursor variable) {
    return span_source(lowering, variable) == lowering->unit->sources.items &&
           clang_Cursor_hasVarDeclExternalStorage(variable) != 1 &&
           link_name_of_symbol(lowering, variable);
}

// Arrays are left out: they are mostly tables, and may be huge.
static void list_startup(Survey *survey) {
    Lowering *lowering = survey->lowering;
    IrUnit *unit = lowering->unit;
    EACH(variable, &survey->variables)
        if (clang_getCursorType(*variable).kind != CXType_ConstantArray &&
            !cursor_is_in_template(*variable) && clang_visitChildren(*variable, find_call, NULL))
            PUSH(unit->arena, &unit->startup, variable_static(lowering, *variable)->initializer);
    EACH(function, &survey->listed)
        if (is_constructor_function(lowering, *function))
            PUSH(unit->arena, &unit->startup, ir_body(unit, function_of(lowering, *function)));
}

void lower_unit(IrUnit *unit, const Declarations *host, const Declarations *device) {
    Lowering *lowering = NEW(unit->arena, Lowering);
    *lowering = (Lowering){.unit = unit,
                           .arena = unit->arena,
                           .host = host->parsed,
                           .device = device->parsed,
                           .is_hollow = host->is_hollow};
    unit->front_end = lowering;
    unit->lower_body = body_lower;
    unit->list_methods = record_list_methods;
    unit->find_model = unit->job->language == LANGUAGE_C ? NULL : model_find;
    unit->list_models = unit->find_model ? model_list : NULL;
    unit->list_inactive = written_inactive;
    unit->list_statements = written_statements;
    unit->read_wording = written_wording;
    debug_checks_find(lowering);
    Survey survey = {.lowering = lowering};
    EACH(source, &unit->sources)
        find_explicit_instantiations(&survey, source->text.data);
    survey_parse(&survey, device);
    survey_parse(&survey, host);
    EACH(function, &survey.listed)
        PUSH(unit->arena, &unit->functions, function_of(lowering, *function));
    if (unit->job->language == LANGUAGE_CUDA)
        kernels_list(lowering, &host->with_kernels, &device->with_kernels);
    inactive_note_kernels(lowering);
    // Lowering a variable adds it to the unit's statics.
    EACH(variable, &survey.variables)
        if (!cursor_is_in_template(*variable) &&
            (is_exported(lowering, *variable) || clang_visitChildren(*variable, find_code, NULL)))
            variable_static(lowering, *variable);
    bool may_have_main = unit->job->is_linked;
    EACH(function, &unit->functions)
        may_have_main |= (*function)->is_main;
    if (may_have_main)
        list_startup(&survey);
}
