// One table of options, from which both the parser and --help are made.
#include "cli/options.h"

#include "base/path.h"
#include "project/words.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGEST_NUMBER = 1 << 24,
};

typedef struct {
    Arena *arena;
    Options *options;
    Settings *settings;
    const char *name, *value; // of the option being read; the value may be empty
    const char *colour;
} Parser;

// Each reader returns what is wrong with the option, or NULL.

static const char *expected(const Parser *parser, const char *what) {
    return arena_format(parser->arena, "%s takes %s, not '%s'", parser->name, what, parser->value);
}

static const char *as_number(const Parser *parser, int *number) {
    char *rest;
    long value = strtol(parser->value, &rest, 10);
    if (*rest || value < 1 || value > LARGEST_NUMBER)
        return expected(parser, "a positive number");
    *number = (int)value;
    return NULL;
}

static const char *as_rules(const Parser *parser, Strings *rules) {
    Strings names = words_of_list(parser->arena, parser->value, ", ");
    EACH(name, &names) {
        const char *problem = rule_name_problem(parser->arena, *name);
        if (problem)
            return arena_format(parser->arena, "%s: %s", parser->name, problem);
        PUSH(parser->arena, rules, *name);
    }
    return names.count ? NULL : expected(parser, "rules or categories");
}

static const char *read_format(Parser *parser) {
    static const struct {
        const char *name;
        Format *format;
    } formats[] = {{"text", format_text},   {"concise", format_concise}, {"json", format_json},
                   {"sarif", format_sarif}, {"github", format_github},   {"gitlab", format_gitlab}};
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        if (text_equal(parser->value, formats[index].name)) {
            parser->options->format = formats[index].format;
            return NULL;
        }
    }
    return expected(parser, "text, concise, json, sarif, github or gitlab");
}

static const char *read_fail_on(Parser *parser) {
    Severity least;
    if (severity_parse(parser->value, &least))
        parser->options->fail_on = (int)least;
    else if (text_among(parser->value, "never none"))
        parser->options->fail_on = SEVERITY_ERROR + 1;
    else
        return expected(parser, "error, warning, note or never");
    return NULL;
}

static const char *read_shard(Parser *parser) {
    char *rest;
    long shard = strtol(parser->value, &rest, 10);
    long count = *rest == '/' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || shard < 1 || shard > count || count > LARGEST_NUMBER)
        return expected(parser, "K/N, with K from 1 to N");
    parser->settings->shard = (int)shard;
    parser->settings->shard_count = (int)count;
    return NULL;
}

static const char *read_gpu(Parser *parser) {
    parser->settings->gpu = capability_parse(parser->value);
    return parser->settings->gpu ? NULL : expected(parser, "a compute capability, such as sm_90");
}

static const char *read_colour(Parser *parser) {
    parser->colour = parser->value;
    return text_among(parser->value, "auto always never")
               ? NULL
               : expected(parser, "auto, always or never");
}

static const char *read_exclude(Parser *parser) {
    PUSH(parser->arena, &parser->settings->excludes, parser->value);
    return NULL;
}

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_PATH,
    TAKES_NUMBER,
    TAKES_RULES,
} Takes;

typedef struct {
    const char *spellings; // NULL for a heading
    const char *value;     // its name in the help, or NULL if there is none
    const char *help;
    const char *(*read)(Parser *parser); // or, for a plain value, how and where to store it:
    size_t field;                        // its offset in Options, or 0 for nowhere
    Takes takes;
    Action action;
} Option;

#define STORE(how, member) .takes = (how), .field = offsetof(Options, member)

static const Option table[] = {
    {.help = "What to check"},
    {"-p --database", "DIR", "use DIR/compile_commands.json; with no paths, check all it lists",
     STORE(TAKES_PATH, settings.database)},
    {"--config", "FILE", "use this instead of the nearest " CONFIG_NAME,
     STORE(TAKES_PATH, settings.config)},
    {"--exclude", "PATTERN", "leave out the paths that match, as in .gitignore",
     .read = read_exclude},
    {"--shard", "K/N", "check the Kth of N parts of the files", .read = read_shard},
    {"--whole-program", NULL,
     "read the rest of the project too, and report what involves these files",
     STORE(TAKES_NOTHING, settings.whole_program)},
    {"--stdin-filename", "FILE", "check standard input as if it were FILE",
     STORE(TAKES_TEXT, stdin_filename)},
    {"--cuda-path", "DIR", "the CUDA toolkit to take headers from",
     STORE(TAKES_PATH, settings.toolkit)},
    {"--gpu", "SM", "the GPU that the code must run on, such as sm_90", .read = read_gpu},
    {"--hmm", NULL, "kernels may use pageable host memory (HMM or ATS)",
     STORE(TAKES_NOTHING, settings.hmm)},

    {.help = "What to report"},
    {"--select", "NAMES", "run only these rules and categories (comma-separated, or all)",
     STORE(TAKES_RULES, settings.select)},
    {"--extend-select", "NAMES", "run these as well, such as scale",
     STORE(TAKES_RULES, settings.extend_select)},
    {"--ignore", "NAMES", "do not run these rules and categories",
     STORE(TAKES_RULES, settings.ignore)},
    {"--fail-on", "LEVEL", "exit 1 from: error, warning (the default), note or never",
     .read = read_fail_on},
    {"--baseline", "FILE", "report only the findings that FILE does not know",
     STORE(TAKES_PATH, baseline)},
    {"--write-baseline", "FILE", "record the present findings in FILE",
     STORE(TAKES_PATH, new_baseline)},
    {"--coverage", NULL, "list the code that was not checked in full, with the cure",
     STORE(TAKES_NOTHING, coverage)},
    {"--format", "NAME", "text (the default), concise, json, sarif, github or gitlab",
     .read = read_format},
    {"-o --output", "FILE", "write the report to FILE, atomically", STORE(TAKES_TEXT, output)},
    {"--color", "WHEN", "auto (the default), always or never", .read = read_colour},
    {"-q --quiet", NULL, "show no progress and no totals", STORE(TAKES_NOTHING, quiet)},

    {.help = "Resources"},
    {"-j --jobs", "N", "check N files at once (default: one for each core)",
     STORE(TAKES_NUMBER, settings.jobs)},
    {"--time-limit", "SECONDS", "of processor time for each file (default: 300)",
     STORE(TAKES_NUMBER, settings.seconds_per_file)},
    {"--memory-limit", "MIB", "for each file (default: 4096)",
     STORE(TAKES_NUMBER, settings.megabytes_per_file)},
    {"--cache-dir", "DIR", "keep the cache here (default: $XDG_CACHE_HOME/cudalint)",
     STORE(TAKES_PATH, settings.cache_folder)},
    {"--no-cache", NULL, "neither read nor write the cache", STORE(TAKES_NOTHING, no_cache)},
    {"--stats", NULL, "show where the time went", STORE(TAKES_NOTHING, stats)},

    {.help = "Other actions"},
    {"--fix", NULL, "apply the fixes that are certainly right, and report the rest",
     .action = ACTION_FIX},
    {"--diff", NULL, "show what --fix would change", .action = ACTION_DIFF},
    {"--lsp", NULL, "serve an editor on standard input and output", .action = ACTION_SERVE},
    {"--list-rules", NULL, "list the rules", .action = ACTION_LIST_RULES},
    {"--explain", "RULE", "print a rule's page", STORE(TAKES_TEXT, rule), .action = ACTION_EXPLAIN},
    {"--dump-ir", NULL, "print what the engine would be given", .action = ACTION_DUMP_IR},
    {"--without-heuristic", "NAME", "switch one heuristic off, to see what it changes",
     STORE(TAKES_TEXT, settings.without_heuristic)},
    {"--version", NULL, "print the version", .action = ACTION_VERSION},
    {"-h --help", NULL, "print this", .action = ACTION_HELP},
};

static const char *store(Parser *parser, const Option *option) {
    void *field = (char *)parser->options + option->field;
    switch (option->takes) {
    case TAKES_NOTHING:
        *(bool *)field = true;
        break;
    case TAKES_TEXT:
        *(const char **)field = parser->value;
        break;
    case TAKES_PATH:
        *(const char **)field =
            path_resolve(parser->arena, parser->settings->folder, parser->value);
        break;
    case TAKES_NUMBER:
        return as_number(parser, field);
    case TAKES_RULES:
        return as_rules(parser, field);
    }
    return NULL;
}

static const char *apply(Parser *parser, const Option *option) {
    Action *action = &parser->options->action;
    if (option->value && !*parser->value)
        return arena_format(parser->arena, "%s needs a value: %s %s", parser->name, parser->name,
                            option->value);
    if (!option->value && *parser->value)
        return arena_format(parser->arena, "%s takes no value", parser->name);
    if (option->action > *action) // so --diff with --fix writes nothing, and --help always helps
        *action = option->action;
    return option->read ? option->read(parser) : option->field ? store(parser, option) : NULL;
}

static const char *unknown_option(const Parser *parser, const char *argument) {
    Strings known = {0};
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->spellings)
            PUSH(parser->arena, &known, strstr(option->spellings, "--"));
    const char *hint = words_suggest(parser->arena, parser->name, &known);
    return arena_format(parser->arena, "unknown option '%s'%s", argument,
                        *hint ? hint : "; compiler flags go after '--'");
}

// Reads "--name value", "--name=value" or "-nvalue" from a list that ends in NULL, and steps past
// it.
static const char *read_option(Parser *parser, char ***arguments) {
    const char *argument = *(*arguments)++;
    size_t length = argument[1] == '-' ? strcspn(argument, "=") : 2;
    parser->name = arena_substring(parser->arena, argument, length);
    parser->value = argument + length + (argument[length] == '=');
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!option->spellings || !text_among(parser->name, option->spellings))
            continue;
        if (option->value && !argument[length] && **arguments &&
            !text_starts_with(**arguments, "--"))
            parser->value = *(*arguments)++;
        return apply(parser, option);
    }
    return unknown_option(parser, argument);
}

static int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *default_cache_folder(Arena *arena) {
    const char *base = variable("XDG_CACHE_HOME");
    if (base && base[0] == '/')
        return path_join(arena, base, "cudalint");
    return variable("HOME") ? path_join(arena, variable("HOME"), ".cache/cudalint") : NULL;
}

static bool selects_a_rule(const Settings *settings) {
    Arena *scratch = arena_create();
    const Config *config = config_read(scratch, settings, NULL);
    bool found = false;
    for (const RuleInfo *rule = catalog; rule < catalog + catalog_count; rule++)
        found |= config_enables(config, rule);
    arena_destroy(scratch);
    return found;
}

static const char *conflict_in(const Options *options) {
    if (options->settings.select.count && options->settings.ignore.count &&
        !selects_a_rule(&options->settings))
        return "--ignore takes away every rule that --select names, so nothing would be checked";
    if (options->baseline && options->new_baseline)
        return "--baseline and --write-baseline cannot be used together";
    if (options->new_baseline && options->action == ACTION_DIFF)
        return "--write-baseline and --diff cannot be used together";
    if (options->output && source_kind(options->output) != KIND_OTHER)
        return "--output names a source file; give the report another name";
    EACH(path, &options->settings.paths)
        if (text_equal(*path, "-") != (options->stdin_filename != NULL))
            return "to check standard input, give --stdin-filename and no other path";
    return NULL;
}

static void derive_the_rest(const Parser *parser) {
    Options *options = parser->options;
    bool terminals_obey = !text_equal(variable("TERM"), "dumb");
    bool colour = text_equal(parser->colour, "auto") ? !variable("NO_COLOR") && terminals_obey &&
                                                           !options->output && isatty(STDOUT_FILENO)
                                                     : text_equal(parser->colour, "always");
    if (colour && options->format == format_text)
        options->format = format_coloured_text;
    parser->settings->progress = !options->quiet && terminals_obey && isatty(STDERR_FILENO);
    parser->settings->dump_ir = options->action == ACTION_DUMP_IR;
    if (options->no_cache)
        parser->settings->cache_folder = NULL;
}

const char *options_parse(Arena *arena, char **arguments, Options *options) {
    *options = (Options){
        .settings = {.folder = path_working_folder(arena),
                     .cache_folder = default_cache_folder(arena),
                     .jobs = core_count(),
                     .seconds_per_file = DEFAULT_SECONDS_PER_FILE,
                     .megabytes_per_file = DEFAULT_MEGABYTES_PER_FILE},
        .format = format_text,
        .fail_on = SEVERITY_WARNING,
    };
    Parser parser = {arena, options, &options->settings, .colour = "auto"};
    while (*arguments && !text_equal(*arguments, "--")) {
        const char *problem = NULL;
        if ((*arguments)[0] == '-' && (*arguments)[1])
            problem = read_option(&parser, &arguments);
        else
            PUSH(arena, &options->settings.paths, *arguments++);
        if (problem)
            return problem;
    }
    for (arguments += *arguments != NULL; *arguments; arguments++)
        PUSH(arena, &options->settings.flags, *arguments);
    derive_the_rest(&parser);
    return conflict_in(options);
}

const char *options_help(Arena *arena) {
    Builder text = {0};
    builder_format(
        arena, &text,
        "Usage: cudalint [options] [FILE|DIR...] [-- nvcc or nvfortran flags]\n\n"
        "Finds silent bugs in CUDA C++ and CUDA Fortran, without a GPU. With no path, it\n"
        "checks the working folder. It takes flags from compile_commands.json if it can.\n");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!option->spellings) {
            builder_format(arena, &text, "\n%s:\n", option->help);
            continue;
        }
        const char *name = strstr(option->spellings, "--");
        const char *usage = arena_format(arena, "%.*s%s%s %s", name == option->spellings ? 0 : 2,
                                         option->spellings, name == option->spellings ? "" : ", ",
                                         name, option->value ? option->value : "");
        builder_format(arena, &text, "  %-22s %s\n", usage, option->help);
    }
    builder_format(
        arena, &text,
        "\nExit status: 0 clean, 1 findings, 2 wrong usage or a file not fully analysed.\n");
    return builder_text(&text);
}
