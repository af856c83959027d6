// A macro from a flag stays defined after the layer. One from the user's files does not, since the
// file will define it in its own place; so the layer fails if its headers change that macro.
#include "cuda/parse/macros.h"

#include "cuda/parse/arguments.h"

static bool is_wanted(const GivenMacros *given, const Vocabulary *vocabulary, NameKind kind,
                      const char *name) {
    return map_get_string(&given->words, name) || vocabulary_has(vocabulary, kind, name);
}

static void add_words(Arena *arena, GivenMacros *given, Lexer *lexer) {
    while (lexer->in_directive) {
        Token word = lexer_next(lexer);
        if (word.kind == TOKEN_WORD)
            map_add(arena, &given->words, word.text, word.length);
    }
}

static const char *give_flags(const Parser *parser, GivenMacros *given,
                              const Vocabulary *vocabulary) {
    Arena *arena = parser->arena;
    Builder text = {0};
    Lexer lexer = lexer_over(arguments_own_macros(parser));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE || token_is(lexer_next(&lexer), "pragma"))
            continue;
        Lexer ahead = lexer;
        if (!is_wanted(given, vocabulary, NAME_MENTIONED, token_text(arena, lexer_next(&ahead))))
            continue;
        add_words(arena, given, &lexer);
        builder_format(arena, &text, "%.*s\n", (int)(lexer.at - token.text), token.text);
    }
    return builder_text(&text);
}

static void give_steps(Arena *arena, GivenMacros *given, const Vocabulary *vocabulary,
                       const Outline *guess, size_t count) {
    given->steps = (Outline){0};
    for (const Step *step = guess->items; count--; step++) {
        NameKind kind = step->kind == STEP_MACRO_SET ? NAME_MENTIONED : NAME_CALLED;
        if (!step->definition || !is_wanted(given, vocabulary, kind, step->name))
            continue;
        add_words(arena, given, &(Lexer){step->definition, .in_line = true, .in_directive = true});
        PUSH(arena, &given->steps, *step);
    }
}

const char *macros_give(const Parser *parser, GivenMacros *given, const Vocabulary *vocabulary,
                        const Outline *guess, size_t count, const char *includes) {
    Arena *arena = parser->arena;
    const char *flags = "";
    for (size_t known = SIZE_MAX; known != given->words.count;) {
        known = given->words.count;
        give_steps(arena, given, vocabulary, guess, count);
        flags = give_flags(parser, given, vocabulary);
    }
    Builder before = {0}, after = {0};
    EACH(step, &given->steps) {
        const char *name = step->name;
        builder_format(arena, &before, "#pragma push_macro(\"%s\")\n#undef %s\n#define %s\n", name,
                       name, step->definition);
        builder_format(arena, &after,
                       "#pragma clang diagnostic error \"-Wmacro-redefined\"\n"
                       "#ifndef %s\n#error\n#endif\n#define %s\n#pragma pop_macro(\"%s\")\n"
                       "#pragma clang diagnostic ignored \"-Wmacro-redefined\"\n",
                       name, step->definition, name);
    }
    return arena_format(arena, "%s%s%s%s", flags, builder_text(&before), includes,
                        builder_text(&after));
}

bool macros_are_given(const GivenMacros *given, const Step *step) {
    EACH(each, &given->steps)
        if (each->offset == step->offset && text_equal(each->name, step->name))
            return true;
    return false;
}

bool macros_restore(const GivenMacros *given, const char *name) {
    EACH(each, &given->steps)
        if (text_equal(each->name, name))
            return true;
    return false;
}
