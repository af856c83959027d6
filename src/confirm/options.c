// Reads the command line with getopt_long.
#include "confirm/options.h"

#include "base/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60,
    LARGEST_NUMBER = 100000,
};

const char confirm_help[] =
    "usage: cudalint --format json app.cu | cudalint-confirm [options] - [-- nvcc flags]\n"
    "       cudalint-confirm [options] FINDINGS.json [-- nvcc flags]\n"
    "       cudalint-confirm [options] FIXTURE|DIR...\n"
    "\n"
    "Builds a program, runs it on the GPU, and says whether what cudalint predicted happened.\n"
    "\n"
    "Your own program:\n"
    "  --source FILE     a further source, object or library; repeatable\n"
    "  --arg TEXT        an argument for the program; repeatable\n"
    "  --binary FILE     run this, built with -g -lineinfo, and compile nothing\n"
    "  --twin FILE       a fixed version of the checked source, to compare results with\n"
    "\n"
    "Fixtures:\n"
    "  --evidence FILE   record the results there\n"
    "  --list-stale      list the fixtures without current evidence, and run nothing\n"
    "  --only-stale      take only those fixtures\n"
    "  --compile-twins   only compile the good programs, which needs no GPU\n"
    "\n"
    "Both:\n"
    "  --pinned          replace managed memory with mapped pinned memory\n"
    "  --format FORMAT   text (the default) or json\n"
    "  --timeout SECONDS the limit for each run (60)\n"
    "  -j, --jobs N      programs at a time (one for each core)\n"
    "  --keep            keep the temporary folder, with the binaries and the sanitizer's logs\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 something ran and all that ran was confirmed, 1 not so, 2 wrong usage, or a\n"
    "missing GPU or tool, or a program that did not build.\n";

static const struct option known[] = {
    {"source", required_argument, NULL, 's'},   {"arg", required_argument, NULL, 'a'},
    {"binary", required_argument, NULL, 'b'},   {"twin", required_argument, NULL, 'w'},
    {"evidence", required_argument, NULL, 'e'}, {"list-stale", no_argument, NULL, 'l'},
    {"only-stale", no_argument, NULL, 'o'},     {"compile-twins", no_argument, NULL, 'c'},
    {"pinned", no_argument, NULL, 'p'},         {"format", required_argument, NULL, 'f'},
    {"timeout", required_argument, NULL, 't'},  {"jobs", required_argument, NULL, 'j'},
    {"keep", no_argument, NULL, 'k'},           {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},        {0},
};

static const char *read_number(Arena *arena, const char *name, const char *text, int *number) {
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > LARGEST_NUMBER)
        return arena_format(arena, "%s takes a number from 1 to %d, not '%s'", name, LARGEST_NUMBER,
                            text);
    *number = (int)value;
    return NULL;
}

static const char *read_value(Arena *arena, int option, const char *value,
                              ConfirmOptions *options) {
    switch (option) {
    case 's':
        PUSH(arena, &options->sources, value);
        return NULL;
    case 'a':
        PUSH(arena, &options->arguments, value);
        return NULL;
    case 'b':
        options->binary = value;
        return NULL;
    case 'w':
        options->twin = value;
        return NULL;
    case 'e':
        options->evidence = value;
        return NULL;
    case 't':
        return read_number(arena, "--timeout", value, &options->seconds);
    case 'j':
        return read_number(arena, "--jobs", value, &options->jobs);
    case 'f':
        options->json = text_equal(value, "json");
        if (options->json || text_equal(value, "text"))
            return NULL;
        return arena_format(arena, "--format takes text or json, not '%s'", value);
    default:
        if (!text_equal(value, "-") && !text_ends_with(value, ".json"))
            PUSH(arena, &options->fixtures, value);
        else if (options->findings)
            return "give one file of findings";
        else
            options->findings = value;
        return NULL;
    }
}

static void read_switch(int option, ConfirmOptions *options) {
    options->only_stale |= option == 'o';
    options->pinned |= option == 'p';
    options->keep |= option == 'k';
    if (option == 'l')
        options->action = ACTION_LIST_STALE;
    else if (option == 'c')
        options->action = ACTION_COMPILE_TWINS;
    else if (option == 'h')
        options->action = ACTION_HELP;
    else if (option == 'v')
        options->action = ACTION_VERSION;
}

static const char *find_conflict(const ConfirmOptions *options) {
    bool builds = options->flags.count || options->sources.count || options->twin;
    bool needs_evidence = options->action == ACTION_LIST_STALE || options->only_stale;
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION)
        return NULL;
    if (!options->findings == !options->fixtures.count)
        return "give either cudalint's JSON ('-' reads standard input) or fixtures";
    if (!options->findings && (builds || options->binary || options->arguments.count))
        return "fixtures take no --source, --arg, --binary, --twin or compiler flags";
    if (options->findings && (options->evidence || options->action != ACTION_CONFIRM))
        return "--evidence, --list-stale and --compile-twins are for fixtures";
    if (needs_evidence && !options->evidence)
        return "--list-stale and --only-stale need --evidence FILE";
    if (options->binary && (builds || options->pinned))
        return "a --binary is not rebuilt, so it takes no --source, --twin, --pinned or flags";
    return NULL;
}

const char *confirm_options_read(Arena *arena, int count, char **arguments,
                                 ConfirmOptions *options) {
    *options =
        (ConfirmOptions){.jobs = (int)sysconf(_SC_NPROCESSORS_ONLN), .seconds = DEFAULT_SECONDS};
    for (int option; (option = getopt_long(count, arguments, "-:hj:", known, NULL)) != -1;) {
        if (option == '?' || option == ':')
            return arena_format(arena, option == ':' ? "%s needs a value" : "unknown option %s",
                                arguments[optind - 1]);
        const char *error = optarg ? read_value(arena, option, optarg, options) : NULL;
        if (error)
            return error;
        read_switch(option, options);
    }
    for (int index = optind; index < count; index++)
        PUSH(arena, &options->flags, arguments[index]);
    return find_conflict(options);
}
