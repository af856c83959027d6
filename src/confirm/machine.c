// Finds the tools, builds the probes, and asks the GPU what it is.
#include "confirm/machine.h"

#include "base/embed.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "confirm/fixture.h"
#include "project/toolkit.h"
#include "project/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    TOOL_SECONDS = 900
};

EMBED(probe_trace_header, "src/confirm/probe/trace.h");
EMBED(probe_trace, "src/confirm/probe/trace.c");
EMBED(probe_vary_header, "src/confirm/probe/vary.h");
EMBED(probe_vary, "src/confirm/probe/vary.c");
EMBED(probe_delay, "src/confirm/probe/delay.cuh");
EMBED(probe_fill, "src/confirm/probe/fill.cu");
EMBED(probe_pinned, "src/confirm/probe/pinned.c");
EMBED(probe_device, "src/confirm/probe/device.cu");

const char *machine_path(Arena *arena, const Machine *machine, const char *name) {
    return path_join(arena, machine->folder, name);
}

Outcome machine_run_tool(Arena *arena, const Machine *machine, Strings arguments) {
    return machine_run_tool_in(arena, machine, arguments, NULL);
}

Outcome machine_run_tool_in(Arena *arena, const Machine *machine, Strings arguments,
                            const char *folder) {
    Command command = {.arguments = arguments, .folder = folder, .seconds = TOOL_SECONDS};
    APPEND(arena, &command.environment, arena_format(arena, "TMPDIR=%s", machine->folder),
           "LC_ALL=C");
    return process_run(arena, &command);
}

// The toolkit's own if it has one, and otherwise whichever is on PATH.
static const char *find_tool(Arena *arena, const char *toolkit, const char *name) {
    if (!toolkit)
        return name;
    const char *programs = strstr(toolkit, "/targets/") ? "../../bin" : "bin"; // Conda's layout
    const char *path = path_join(arena, path_join(arena, toolkit, programs), name);
    return path_is_file(path) ? path : name;
}

// The word that follows `label` in a tool's output, or NULL if it does not run or say.
static const char *ask_tool(Arena *arena, const Machine *machine, Strings arguments,
                            const char *label) {
    Outcome outcome = machine_run_tool(arena, machine, arguments);
    const char *word = outcome.status ? NULL : strstr(outcome.output.data, label);
    if (!word)
        return NULL;
    word += strlen(label);
    return arena_substring(arena, word, strcspn(word, " \n"));
}

// Writes a probe's source, and compiles it if it has an `output`.
static const char *add_probe(Arena *arena, const Machine *machine, const char *name,
                             const char *text, const char *output) {
    const char *path = machine_path(arena, machine, name);
    if (!file_replace(path, text, strlen(text)))
        return arena_format(arena, "cannot write %s: %s", path, strerror(errno));
    if (!output)
        return NULL;
    Strings arguments = {0};
    APPEND(arena, &arguments, machine->nvcc, "-D_GNU_SOURCE", "-Xcompiler", "-fPIC", path, "-o",
           machine_path(arena, machine, output));
    if (text_ends_with(output, ".o"))
        PUSH(arena, &arguments, "-c");
    if (text_ends_with(output, ".so"))
        APPEND(arena, &arguments, "-shared", "-cudart", "none");
    Outcome outcome = machine_run_tool(arena, machine, arguments);
    if (outcome.status)
        return arena_format(arena, "nvcc cannot build a test program:\n%s", outcome.errors.data);
    return NULL;
}

static const char *find_gpu(Arena *arena, Machine *machine) {
    const char *error = add_probe(arena, machine, "device.cu", probe_device, "device");
    if (error)
        return error;
    Outcome outcome =
        machine_run_tool(arena, machine, STRINGS(machine_path(arena, machine, "device")));
    Strings lines = words_of_list(arena, outcome.output.data, "\n");
    if (outcome.status || lines.count != 3)
        return arena_format(arena, "there is no usable GPU: %.*s",
                            (int)strcspn(outcome.errors.data, "\n"), outcome.errors.data);
    machine->architecture = lines.items[0];
    machine->pageable = text_equal(lines.items[1], "1");
    machine->gpu = lines.items[2];
    machine->driver = ask_tool(
        arena, machine, STRINGS("nvidia-smi", "--query-gpu=driver_version", "--format=csv"), "\n");
    return NULL;
}

static const char *prepare_runs(Arena *arena, Machine *machine) {
    const char *error = find_gpu(arena, machine);
    if (error)
        return error;
    machine->sanitizer_version =
        ask_tool(arena, machine, STRINGS(machine->sanitizer, "--version"), "Version ");
    if (!machine->sanitizer_version)
        return "cannot run compute-sanitizer; it comes with the CUDA toolkit, and must be beside "
               "nvcc or on PATH";
    const char *const probes[][3] = {
        {"trace.h", probe_trace_header, NULL}, {"vary.h", probe_vary_header, NULL},
        {"delay.cuh", probe_delay, NULL},      {"fill.cu", probe_fill, NULL},
        {"vary.c", probe_vary, "vary.o"},      {"trace.c", probe_trace, "trace.o"},
        {"trace.c", probe_trace, "trace.so"},  {"pinned.c", probe_pinned, "pinned.o"},
    };
    for (size_t index = 0; !error && index < COUNT_OF(probes); index++)
        error = add_probe(arena, machine, probes[index][0], probes[index][1], probes[index][2]);
    return error;
}

const char *machine_open(Arena *arena, const ConfirmOptions *options, Machine *machine) {
    const char *toolkit = toolkit_find(arena);
    *machine = (Machine){
        .nvcc = find_tool(arena, toolkit, "nvcc"),
        .sanitizer = find_tool(arena, toolkit, "compute-sanitizer"),
        .architecture = FIXTURE_ARCHITECTURE,
        .folder = folder_create_temporary(arena),
    };
    if (!machine->folder)
        return arena_format(arena, "cannot make a temporary folder: %s", strerror(errno));
    machine->toolkit = ask_tool(arena, machine, STRINGS(machine->nvcc, "--version"), ", V");
    if (!machine->toolkit)
        return "cannot run nvcc; put it on PATH, or set CUDA_PATH to its toolkit";
    return options->action == ACTION_COMPILE_TWINS ? NULL : prepare_runs(arena, machine);
}

void machine_close(const ConfirmOptions *options, const Machine *machine) {
    if (machine->folder && options->keep)
        fprintf(stderr, "cudalint-confirm: kept %s\n", machine->folder);
    else if (machine->folder)
        folder_remove(machine->folder);
}

const char *machine_describe(Arena *arena, const Machine *machine) {
    if (!machine->gpu)
        return arena_format(arena, "CUDA %s", machine->toolkit);
    return arena_format(arena, "%s, driver %s, CUDA %s, compute-sanitizer %s", machine->gpu,
                        machine->driver ? machine->driver : "unknown", machine->toolkit,
                        machine->sanitizer_version);
}
