// Finds the error checks that only another build would compile: a cudaGetLastError() under an
// inactive #ifdef, or in the inactive definition of a macro. Their author did check the launch, so
// the lowering puts `(void)cudaGetLastError()` in their place.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/body.h"

#include <string.h>

typedef struct {
    Token name;
    Lexer text; // from after the name
    TextState state;
} Definition;

typedef struct {
    Arena *arena;
    SkippedRanges skipped;
    VECTOR(Definition) definitions;
    Strings names;     // those in `checks`
    Map read;          // the sources that hold any of them
    Map checks;        // the names that check in some build
    Map hidden_checks; // the macros among them that would check in another build
} CheckSearch;

static const char *const CHECKS[] = {"cudaGetLastError", "cudaPeekAtLastError"};

static bool has(const Map *names, Token token) {
    return token.kind == TOKEN_WORD && map_get(names, token.text, token.length);
}

static bool add(CheckSearch *search, Map *names, Token name) {
    bool is_new = !has(names, name);
    map_put(search->arena, names, name.text, name.length, name.text);
    return is_new;
}

static void find_definitions(CheckSearch *search, const IrSource *source) {
    Lexer lexer = lexer_over(source->text.data);
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (token.kind != TOKEN_DIRECTIVE || !token_is(lexer_next(&lexer), "define"))
            continue;
        Token name = lexer_next(&lexer);
        TextState state = inactive_state(&search->skipped, name.text);
        if (name.kind == TOKEN_WORD && state != TEXT_DEAD)
            PUSH(search->arena, &search->definitions, {name, lexer, state});
    }
}

static bool mentions(Lexer text, const Map *names) {
    for (Token token = lexer_next(&text);
         token.kind != TOKEN_DIRECTIVE_END && token.kind != TOKEN_END; token = lexer_next(&text))
        if (has(names, token))
            return true;
    return false;
}

static bool holds_any(const IrSource *source, const Strings *names) {
    EACH(name, names)
        if (strstr(source->text.data, *name))
            return true;
    return false;
}

// Returns whether it found more.
static bool find_checking_macros(CheckSearch *search, const IrSources *sources) {
    EACH(source, sources)
        if (!map_get_string(&search->read, source->path) && holds_any(source, &search->names)) {
            map_add_string(search->arena, &search->read, source->path);
            find_definitions(search, source);
        }
    bool grew = false;
    EACH(definition, &search->definitions) {
        if (!mentions(definition->text, &search->checks))
            continue;
        if (add(search, &search->checks, definition->name)) {
            PUSH(search->arena, &search->names, token_text(search->arena, definition->name));
            grew = true;
        }
        if (definition->state == TEXT_INACTIVE ||
            mentions(definition->text, &search->hidden_checks))
            grew |= add(search, &search->hidden_checks, definition->name);
    }
    return grew;
}

static void find_uses(Lowering *lowering, const CheckSearch *search, const IrSource *source) {
    Lexer lexer = lexer_over(source->text.data);
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (lexer.in_directive || !has(&search->checks, token))
            continue;
        TextState state = inactive_state(&search->skipped, token.text);
        if (state == TEXT_INACTIVE || (state == TEXT_ACTIVE && has(&search->hidden_checks, token)))
            PUSH(lowering->arena, &lowering->debug_checks,
                 span_of_text(lowering, source, token.text, token.length));
    }
}

void debug_checks_find(Lowering *lowering) {
    const IrSources *sources = &lowering->unit->sources;
    CheckSearch search = {.arena = arena_create()};
    strings_append(search.arena, &search.names, CHECKS, COUNT_OF(CHECKS));
    EACH(name, &search.names)
        map_add_string(search.arena, &search.checks, *name);
    EACH(source, sources)
        if (holds_any(source, &search.names)) {
            search.skipped = inactive_ranges(lowering);
            break;
        }
    while (search.skipped.count && find_checking_macros(&search, sources))
        continue;
    EACH(source, sources)
        if (map_get_string(&search.read, source->path))
            find_uses(lowering, &search, source);
    arena_destroy(search.arena);
}

void debug_checks_begin(Body *body, Location code) {
    const Locations *all = &body->lowering->debug_checks;
    EACH(check, all) {
        if (!body->function->on_host || check->file != code.file || check->offset < code.offset ||
            check->offset >= code.offset + code.length)
            continue;
        if (!body->debug_checks.count++)
            body->debug_checks.items = check;
    }
}

void debug_checks_emit(Body *body, IrNode *block, uint32_t offset) {
    IrUnit *unit = body->unit;
    Locations *checks = &body->debug_checks;
    for (; checks->count && checks->items->offset < offset; checks->items++, checks->count--) {
        IrType *status = ir_type(unit, TYPE_INTEGER, "cudaError", unit->int_type->size);
        status->name = status->spelling;
        status->is_library = true;
        IrFunction *function = function_invent(body->lowering, CHECKS[0], NULL, status);
        IrNode *discarded =
            ir_convert(unit, ir_call(unit, function, *checks->items), unit->void_type);
        discarded->is_explicit = true;
        emit(body, block, discarded);
    }
}
