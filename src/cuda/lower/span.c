// Turns libclang's source ranges into the spans that a user would look for. libclang maps the two
// ends of a range separately, so inside macros they can enclose text that is not the expression.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <string.h>

typedef void Decomposer(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static const IrSource LIBRARY_SOURCE = {0};

static const IrSource *source_of_file(Lowering *lowering, CXCursor cursor, CXFile file) {
    if (!file)
        return NULL;
    const IrSource *found = map_get_pointer(&lowering->sources, file);
    if (!found) {
        found = &LIBRARY_SOURCE;
        CXTranslationUnit parse = clang_Cursor_getTranslationUnit(cursor);
        EACH(source, &lowering->unit->sources)
            if (!found->path && clang_File_isEqual(file, clang_getFile(parse, source->path)))
                found = source;
        map_put_pointer(lowering->arena, &lowering->sources, file, found);
    }
    return found->path ? found : NULL;
}

// The position in the user's text, or NULL.
static const char *position(Lowering *lowering, CXCursor cursor, CXSourceLocation place,
                            Decomposer *decompose) {
    CXFile file = NULL;
    unsigned offset = 0;
    decompose(place, &file, NULL, NULL, &offset);
    const IrSource *source = source_of_file(lowering, cursor, file);
    return source && offset <= source->text.size ? source->text.data + offset : NULL;
}

const IrSource *span_source(Lowering *lowering, CXCursor cursor) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return source_of_file(lowering, cursor, file);
}

// An empty span at a place, and in `*source` its file.
static Location point(Lowering *lowering, CXCursor cursor, CXSourceLocation place,
                      Decomposer *decompose, const IrSource **source) {
    CXFile file = NULL;
    Location location = {0};
    decompose(place, &file, NULL, NULL, &location.offset);
    *source = source_of_file(lowering, cursor, file);
    if (!*source || location.offset > (*source)->text.size)
        return (Location){0};
    decompose(place, NULL, &location.line, &location.column, NULL);
    location.file = (*source)->path;
    if (location.line == 1 && text_starts_with((*source)->text.data, "\xEF\xBB\xBF"))
        location.column -= 3;
    return location;
}

static const char *end_of_macro_use(const char *name) {
    const char *end = scan_word(name);
    return *scan_space(end) == '(' ? scan_item(scan_space(end)) : end;
}

// False if the text runs from one of a macro's arguments into another, or out of the macro.
static bool is_one_expression(const char *text, const char *end) {
    int angles = 0;
    while (text < end && *text) {
        if (strchr(")]}", *text) || (*text == ',' && angles <= 0))
            return false;
        angles += (*text == '<') - (*text == '>');
        text = scan_item(text);
        if (text >= end)
            return text == end;
        text = scan_space(text);
    }
    return true;
}

// The span with each end that is in a macro moved out to that macro's use.
static Location outside_macros(Lowering *lowering, CXCursor cursor, CXSourceRange range) {
    CXSourceLocation first = clang_getRangeStart(range), last = clang_getRangeEnd(range);
    const IrSource *source = NULL;
    Location location = point(lowering, cursor, first, clang_getExpansionLocation, &source);
    if (!location.file)
        return location;
    const char *start = source->text.data + location.offset;
    const char *end = position(lowering, cursor, last, clang_getExpansionLocation);
    if (!end || end <= start || end > source->text.data + source->text.size)
        end = end_of_macro_use(start);
    else if (end != position(lowering, cursor, last, clang_getSpellingLocation))
        end = end_of_macro_use(end);
    location.length = (uint32_t)(end - start);
    location.in_macro = end == end_of_macro_use(start);
    return location;
}

static Location span_of_range(Lowering *lowering, CXCursor cursor, CXSourceRange range) {
    CXSourceLocation first = clang_getRangeStart(range), last = clang_getRangeEnd(range);
    const IrSource *source = NULL;
    Location location = point(lowering, cursor, first, clang_getFileLocation, &source);
    if (!location.file)
        return location;
    const char *start = source->text.data + location.offset;
    const char *end = position(lowering, cursor, last, clang_getFileLocation);
    if (!start || !end || end < start || end > source->text.data + source->text.size)
        return outside_macros(lowering, cursor, range);
    if (end != position(lowering, cursor, last, clang_getSpellingLocation) &&
        (end == start || scan_word(end - 1) == end - 1))
        end = end_of_macro_use(end);
    if (start != position(lowering, cursor, first, clang_getSpellingLocation) &&
        end <= end_of_macro_use(start)) {
        end = end > scan_word(start) ? end_of_macro_use(start) : scan_word(start);
        location.in_macro = !scan_is(start, "sizeof");
    }
    bool in_argument = start != position(lowering, cursor, first, clang_getExpansionLocation) ||
                       end != position(lowering, cursor, last, clang_getExpansionLocation);
    if (in_argument && !is_one_expression(start, end))
        return outside_macros(lowering, cursor, range);
    location.length = (uint32_t)(end - start);
    return location;
}

// All instantiations of a template have its ranges, so each range is worked out once.
Location span_of_cursor(Lowering *lowering, CXCursor cursor) {
    CXSourceRange range = clang_getCursorExtent(cursor);
    Location *span = map_get(&lowering->spans, &range, sizeof range);
    if (!span) {
        span = NEW(lowering->arena, Location);
        *span = span_of_range(lowering, cursor, range);
        map_put(lowering->arena, &lowering->spans, &range, sizeof range, span);
    }
    return *span;
}

Location span_of_name(Lowering *lowering, CXCursor cursor) {
    CXSourceLocation place = clang_getCursorLocation(cursor);
    const IrSource *source = NULL;
    Location location = point(lowering, cursor, place, clang_getFileLocation, &source);
    if (location.file) {
        const char *start = source->text.data + location.offset;
        location.length = (uint32_t)(scan_token(start) - start);
        location.in_macro = start != position(lowering, cursor, place, clang_getSpellingLocation);
    }
    return location;
}

// libclang would search all precompiled files for the place, so the lines are counted here.
Location span_of_text(Lowering *lowering, const IrSource *source, const char *text, size_t length) {
    LineCount *count = &lowering->line_count;
    if (count->source != source || count->start > text)
        *count = (LineCount){source, source->text.data + text_mark_size(source->text.data), 1};
    for (const char *at = count->start; at < text; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            *count = (LineCount){source, at + 1, count->line + 1};
    return (Location){source->path,
                      count->line,
                      (uint32_t)(text - count->start) + 1,
                      (uint32_t)(text - source->text.data),
                      (uint32_t)length,
                      false};
}

const char *span_position(Lowering *lowering, CXCursor cursor, CXSourceLocation place) {
    return position(lowering, cursor, place, clang_getFileLocation);
}

const char *span_spelling(Lowering *lowering, CXCursor cursor) {
    CXSourceLocation first = clang_getRangeStart(clang_getCursorExtent(cursor));
    const char *text = position(lowering, cursor, first, clang_getSpellingLocation);
    return text ? scan_space(text) : NULL;
}

char span_last_character(Lowering *lowering, CXCursor cursor) {
    CXSourceLocation last = clang_getRangeEnd(clang_getCursorExtent(cursor));
    const char *end = position(lowering, cursor, last, clang_getSpellingLocation);
    return (char)(end ? end[-1] : 0);
}
