// A table from clang's messages to repairs. No repair may move an offset, so one that needs more
// room overwrites a few tokens with the short name of a new macro, which expands to the longer
// text. Each repair changes the text that it looks for, so repairing comes to an end.
#include "cuda/parse/repair.h"

#include "cuda/parse/arguments.h"
#include "cuda/parse/source.h"

#include <ctype.h>
#include <string.h>

enum {
    MACRO_NAME_LENGTH = 3, // a dollar sign and two digits
};

// A place in the text that clang sees. `at` is NULL outside the user's files.
typedef struct {
    Parser *parser;
    Pass pass;
    const CompileError *error; // that is being repaired
    char *file, *at;
} Spot;

static Spot move_to(Spot spot, const TextPlace *place) {
    const Source *source = place->path ? map_get_string(&spot.parser->sources, place->path) : NULL;
    bool is_there = source && place->offset < source->seen.size;
    spot.file = is_there ? source->seen.data : NULL;
    spot.at = is_there ? source->seen.data + place->offset : NULL;
    return spot;
}

// Blanks keep line ends.
static void overwrite(char *start, const char *end, const char *text) {
    for (; start < end; start++)
        if (*text || !isspace((unsigned char)*start))
            *start = (char)(*text ? *text++ : ' ');
}

// Replaces the text up to `end` by `replacement`. The macro also covers the tokens that follow,
// until its name fits and does not run into a word.
static bool replace(Spot spot, const char *end, const char *replacement) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const size_t base = sizeof digits - 1;
    const char *covered = end;
    while (*covered && (covered - spot.at < MACRO_NAME_LENGTH ||
                        (covered - spot.at == MACRO_NAME_LENGTH && scan_word(covered) != covered)))
        covered = scan_token(scan_space(covered));
    Parser *parser = spot.parser;
    size_t length = (size_t)(covered - spot.at), number = parser->insertion_count;
    if (length < MACRO_NAME_LENGTH || strcspn(spot.at, "$\r\n") < length || number == base * base ||
        (spot.at > spot.file && scan_word(spot.at - 1) != spot.at - 1))
        return false;
    char name[] = {'$', digits[number / base], digits[number % base], '\0'};
    parser->insertion_count++;
    builder_format(parser->arena, &parser->insertions, "#define %s %s%.*s\n", name, replacement,
                   (int)(covered - end), end);
    overwrite(spot.at, covered, name);
    return true;
}

// The prelude defines __SHARED__. The error is at the variable's name.
static bool repair_shared(Spot spot) {
    for (char *at = spot.at; at > spot.file && at[-1] != ';';) {
        if (text_starts_with(--at, "__shared__")) {
            overwrite(at, scan_word(at), "__SHARED__");
            return true;
        }
    }
    return false;
}

// Puts the prelude's $I in place of the initialiser, if that holds only numbers.
static bool repair_variable_array(Spot spot) {
    char *equals = spot.at + strcspn(spot.at, "=;\n");
    size_t length = strspn(equals, "= {0123456789.f-,");
    if (*equals != '=' || equals[length] != '}')
        return false;
    overwrite(equals, equals + length + 1, "$I");
    return true;
}

// `template <int N> void run<N>() {}` repeats its parameters, and nvcc passes over them.
static bool repair_repeated_arguments(Spot spot) {
    char *opening = (char *)scan_next(spot.at);
    const char *parameters = scan_until(opening, "(");
    if (*opening != '<' || *parameters != '(')
        return false;
    overwrite(opening, parameters, "");
    return true;
}

// `pair = {}` could mean several of half2's assignments, and nvcc takes the one from a half2.
static bool repair_braced_assignment(Spot spot) {
    const char *type = strstr(spot.error->main.message, "types '");
    spot.at = (char *)scan_next(spot.at);
    if (!type || *spot.at != '{')
        return false;
    type += strlen("types '");
    return replace(spot, spot.at, arena_substring(spot.parser->arena, type, strcspn(type, "'")));
}

// `kernel<<<{2, 2}, {8, 8}>>>` has a grid and a block in braces.
static bool repair_braced_launch(Spot spot) {
    const char *at = spot.at;
    while (at > spot.file && *at != ';' && !text_starts_with(at, "<<<"))
        at--;
    return *spot.at == '{' && *at == '<' && replace(spot, spot.at, "dim3");
}

// nvcc accepts `pointer > 0`. The error is at the operator.
static bool repair_pointer_order(Spot spot) {
    int length = (int)strspn(spot.at, "<>=");
    const char *zero = scan_space(spot.at + length);
    return length && (scan_is(zero, "0") || scan_is(zero, "NULL")) &&
           replace(spot, zero, arena_format(spot.parser->arena, "%.*s (void *)", length, spot.at));
}

// To nvcc, `extern "C"__global__` has no suffix.
static bool repair_suffix(Spot spot) {
    const char *suffix = spot.at;
    spot.at -= spot.at - spot.file > 3 ? 3 : 0;
    return text_starts_with(spot.at, "\"C\"") && replace(spot, suffix, "\"C\" ");
}

// nvcc reads a static member through any object in a constant expression: `plan.SIZE`. Its class
// takes the object's place.
static bool name_class_instead(Spot spot) {
    const char *access = NULL, *member = spot.at;
    for (const char *next = scan_next(member);; next = scan_next(member)) {
        while (*next == '[')
            next = scan_next(next);
        if (*next != '.' && !text_starts_with(next, "->"))
            break;
        access = next;
        member = scan_space(next + (*next == '.' ? 1 : 2));
    }
    if (!access || scan_word(spot.at) == spot.at)
        return false;
    return replace(spot, member,
                   arena_format(spot.parser->arena, "::__cudalint_class<decltype(%.*s)>::",
                                (int)(access - spot.at), spot.at));
}

// A note is at the object whose value clang would need.
static bool repair_constant(Spot spot) {
    EACH(note, &spot.error->notes) {
        Spot object = move_to(spot, &note->spelled);
        if (strstr(note->message, "constant expression") || strstr(note->message, "'this'"))
            return object.at && name_class_instead(object);
    }
    return false;
}

// Clang takes such an array's bound for a variable one, and says only that.
static bool repair_constant_bound(Spot spot) {
    spot.at = (char *)scan_word(spot.at);
    for (; *spot.at && *spot.at != ';'; spot.at = (char *)scan_space(scan_token(spot.at)))
        if (name_class_instead(spot))
            return true;
    return false;
}

// nvcc needs no `template` in `tile.load<4>(x)`. The error is at the member's name, or at its
// object.
static bool repair_member_template(Spot spot) {
    for (; *spot.at && *spot.at != ';'; spot.at = (char *)scan_next(spot.at))
        if (spot.at > spot.file && strchr(".>", spot.at[-1]) && scan_word(spot.at) != spot.at &&
            *scan_next(spot.at) == '<')
            return replace(spot, spot.at, "template ");
    return false;
}

// Goes back from a function's name over the classes and namespaces that qualify it.
static char *qualified_name_start(Spot spot) {
    char *at = spot.at;
    for (int angles = 0; at > spot.file; at--) {
        if (at[-1] == '$') // repaired already
            return at - 1;
        angles += (at[-1] == '>' && (angles || *at == ':')) - (at[-1] == '<');
        bool is_part = scan_word(at - 1) != at - 1 || strchr(":~<", at[-1]);
        if (angles < 0 || (!angles && !is_part))
            break;
    }
    return at;
}

static bool run_on_both_sides(Spot spot, const Diagnostic *name) {
    spot = move_to(spot, &name->spelled);
    if (!spot.at || scan_word(spot.at + (*spot.at == '~')) == spot.at)
        return false;
    spot.at = qualified_name_start(spot);
    // A macro's argument must not grow past its end.
    if (name->spelled.offset != name->place.offset && strcspn(spot.at, ",)") < MACRO_NAME_LENGTH)
        return false;
    return replace(spot, spot.at, "__attribute__((host, device)) ");
}

static const Diagnostic *earlier_declaration(const CompileError *error) {
    EACH(note, &error->notes)
        if (!note->in_library && (text_starts_with(note->message, "previous declaration") ||
                                  strstr(note->message, "nearly matches") ||
                                  strstr(note->message, "target attributes do not match")))
            return note;
    return NULL;
}

// To clang, declarations that differ in __host__ or __device__ are of different functions. To nvcc
// they are of one, which runs on both sides.
static bool repair_redeclaration(Spot spot) {
    const Diagnostic *earlier = earlier_declaration(spot.error);
    if (!earlier || strstr(spot.error->main.message, "__global__"))
        return false;
    bool repaired = run_on_both_sides(spot, earlier);
    return run_on_both_sides(spot, &spot.error->main) || repaired;
}

// Code that is written for clang may define a function once for each side.
static bool repair_overload(Spot spot) {
    const Diagnostic *earlier = earlier_declaration(spot.error);
    const char *name = earlier && spot.at ? move_to(spot, &earlier->spelled).at : NULL;
    return name && *scan_until(name, ";{") == ';' && repair_redeclaration(spot);
}

// Host code may ask for the type of a call that only the device can make. And when nvcc compiles
// for the device, it does not mind what host code calls.
static bool repair_unevaluated_call(Spot spot) {
    const char *line = memrchr(spot.file, '\n', (size_t)(spot.at - spot.file));
    line = line ? line : spot.file;
    if (spot.pass == PASS_HOST &&
        !memmem(line, (size_t)(spot.at - line), "decltype", strlen("decltype")))
        return false;
    EACH(note, &spot.error->notes)
        if (strstr(note->message, "call to __device__ function from __host__ function"))
            return run_on_both_sides(spot, note);
    return false;
}

// Kernels could once wait for those that they had launched. The prelude declares that form.
static bool repair_device_wait(Spot spot) {
    return scan_is(spot.at, "cudaDeviceSynchronize") &&
           replace(spot, spot.at, "__cudalint_removed::");
}

// nvcc only warns of a `#pragma unroll` with a wrong count or with no loop.
static bool repair_unroll(Spot spot) {
    bool repaired = false;
    for (char *at = spot.file; (at = strstr(at, "pragma unroll")); repaired = true)
        overwrite(at, at + strlen("pragma unroll"), "pragma unused");
    return repaired;
}

// The prelude's $A drops its arguments.
static bool drop_assertion(char *at) {
    bool is_assertion = scan_is(at, "assert") && *scan_next(at) == '(';
    if (is_assertion)
        overwrite(at, scan_word(at), "$A");
    return is_assertion;
}

// In a build with NDEBUG, an assertion may name what only other builds declare. Where another macro
// holds the assertion, those of all macros are dropped.
static bool repair_assertion(Spot spot) {
    const Diagnostic *error = &spot.error->main;
    spot = move_to(spot, &error->place);
    if (!spot.at || error->place.offset == error->spelled.offset ||
        !arguments_disable_assertions(spot.parser))
        return false;
    if (drop_assertion(spot.at))
        return true;
    bool repaired = false;
    EACH(file, &spot.parser->own) {
        Lexer lexer = lexer_over(file->Contents);
        for (Token token, previous = {0}; (token = lexer_next(&lexer)).kind != TOKEN_END;
             previous = token)
            if (lexer.in_directive && !token_is(previous, "define"))
                repaired |= drop_assertion((char *)token.text);
    }
    return repaired;
}

// nvcc declares `threadIdx` and its kin as variables, so code may repeat that. The repeat gets
// another name.
static bool repair_repeated_builtin(Spot spot) {
    bool is_builtin = strstr(spot.error->main.message, "__cuda_builtin_") && *spot.at != '_';
    if (is_builtin)
        *spot.at = '_';
    return is_builtin;
}

// The first repair that fits a part of the message, and succeeds, is taken.
static const struct {
    const char *message;
    bool (*repair)(Spot spot);
} REPAIRS[] = {
    {"initialization is not supported for __shared__ variables", repair_shared},
    {"variable-sized object may not be initialized", repair_variable_array},
    {"function template partial specialization is not allowed", repair_repeated_arguments},
    {"use of overloaded operator '=' is ambiguous", repair_braced_assignment},
    {"string literal with user-defined suffix", repair_suffix},
    {"expected expression", repair_braced_launch},
    {"ordered comparison between pointer and zero", repair_pointer_order},
    {"constant expression", repair_constant},
    {"variable length array declaration cannot have 'static'", repair_constant_bound},
    {"missing 'template' keyword", repair_member_template},
    {"reference to overloaded function could not be resolved", repair_member_template},
    {"reference to non-static member function must be called", repair_member_template},
    {"with a different type", repair_repeated_builtin},
    {"' cannot overload __", repair_redeclaration},
    {"does not match any declaration in", repair_redeclaration},
    {"no function template matches function template specialization", repair_redeclaration},
    {"to follow '#pragma unroll'", repair_unroll},
    {"; must be positive", repair_unroll},
    {"'cudaDeviceSynchronize'", repair_device_wait},
    {"no matching function for call to", repair_unevaluated_call},
};

static bool repair_error(Spot spot) {
    for (size_t row = 0; spot.at && row < COUNT_OF(REPAIRS); row++)
        if (strstr(spot.error->main.message, REPAIRS[row].message) && REPAIRS[row].repair(spot))
            return true;
    return repair_assertion(spot);
}

static bool repair_each(Parser *parser, Pass pass, const CompileErrors *errors,
                        bool (*repair)(Spot spot)) {
    bool repaired = false;
    EACH(error, errors) {
        Spot spot =
            move_to((Spot){.parser = parser, .pass = pass, .error = error}, &error->main.spelled);
        repaired |= repair(spot);
    }
    return repaired;
}

bool repair_errors(Parser *parser, Pass pass, const Verdict *verdict) {
    return repair_each(parser, pass, &verdict->errors, repair_error) ||
           repair_each(parser, pass, &verdict->warnings, repair_overload);
}
