// Sources are compiled one by one, so that `nm` can tell which CUDA functions the program itself
// calls. The linker's --wrap then sends each through a wrapper.
#include "confirm/build.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "confirm/fixture.h"
#include "confirm/shadow.h"
#include "confirm/wrappers.h"
#include "project/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Managed memory that no wrapper replaces: __managed__ variables, and the driver's allocator.
static const char irreplaceable[] = "__cudaRegisterManagedVar cuMemAllocManaged";

// What a program prints may hold times if it calls one of these. The last is std::chrono's.
static const char clocks[] = "time clock clock_gettime gettimeofday getrusage timespec_get "
                             "omp_get_wtime MPI_Wtime cu*EventElapsedTime* _ZNSt*chrono*now*";

typedef struct {
    Arena *arena;
    const Recipe *recipe;
    Behaviour *behaviour;
    Strings objects, spare;
} Making;

// nvcc's front end writes "file(12): error", and the host compiler "file:12:3: error".
static Places place_of_message(Arena *arena, const char *message) {
    Places places = {0};
    for (const char *at = strpbrk(message, "(:"); at && !places.count; at = strpbrk(at + 1, "(:"))
        if (isdigit((unsigned char)at[1]) && *message == '/')
            PUSH(arena, &places,
                 {arena_substring(arena, message, (size_t)(at - message)),
                  (int)strtol(at + 1, NULL, 10)});
    return places;
}

static void read_errors(Arena *arena, const char *text, Observations *seen) {
    Strings lines = words_of_list(arena, text, "\n");
    EACH(line, &lines) {
        Places places = place_of_message(arena, *line);
        const char *error = strstr(*line, places.count ? ": error" : " error ");
        if (error && places.count)
            PUSH(arena, seen, {"compile-error", error + strlen(": "), places});
        else if (error && name_matches(*line, "ptxas* nvlink*"))
            PUSH(arena, seen, {"compile-error", *line, places});
    }
}

const char *build_copy_root(Arena *arena, const Recipe *recipe) {
    return arena_format(arena, "%s-copy", recipe->stem);
}

static bool give_up(Making *making, const char *reason, bool broken) {
    making->behaviour->not_run = reason;
    making->behaviour->broken = broken;
    return false;
}

static bool succeeded(Making *making, const char *tool, const Outcome *outcome) {
    Arena *arena = making->arena;
    if (outcome->start_error)
        return give_up(
            making, arena_format(arena, "cannot run %s: %s", tool, strerror(outcome->start_error)),
            true);
    if (!outcome->status)
        return true;
    const char *text = arena_format(arena, "%s%s", outcome->output.data, outcome->errors.data);
    read_errors(arena, text, &making->behaviour->seen);
    return give_up(making, arena_format(arena, "it does not build:\n%.2000s", text), true);
}

static bool run_step(Making *making, Strings arguments) {
    Outcome outcome = machine_run_tool(making->arena, making->recipe->machine, arguments);
    return succeeded(making, arguments.items[0], &outcome);
}

static const char *next_object(const Making *making) {
    return arena_format(making->arena, "%s-%zu.o", making->recipe->stem,
                        making->objects.count + making->spare.count);
}

// `root` is that of the changed copy, or "".
static Outcome compile_one(const Making *making, const char *root, const Strings *flags,
                           const char *source) {
    Arena *arena = making->arena;
    const Machine *machine = making->recipe->machine;
    Strings arguments = {0};
    // With DWARF 5, addr2line names the wrong file for templates and inline functions.
    APPEND(arena, &arguments, machine->nvcc, "-g", "-lineinfo", "-Xcompiler", "-gdwarf-4");
    Strings moved = shadow_flags(arena, root, flags);
    strings_append(arena, &arguments, moved.items, moved.count);
    APPEND(arena, &arguments, "-c", arena_format(arena, "%s%s", root, source), "-o",
           next_object(making));
    return machine_run_tool_in(arena, machine, arguments,
                               arena_format(arena, "%s%s", root, path_working_folder(arena)));
}

static bool compile(Making *making, const Strings *flags) {
    Arena *arena = making->arena;
    const Recipe *recipe = making->recipe;
    const Program *program = recipe->program;
    const char *root = program->changes.count ? build_copy_root(arena, recipe) : "";
    if (*root && !shadow_create(arena, root, program))
        return give_up(making, arena_format(arena, "cannot copy it: %s", strerror(errno)), true);
    EACH(source, &program->sources) {
        if (text_among(path_extension(*source), ".o .a .so")) {
            PUSH(arena, &making->objects, *source);
            continue;
        }
        Outcome outcome = compile_one(making, root, flags, *source);
        if (!succeeded(making, recipe->machine->nvcc, &outcome))
            return false;
        PUSH(arena, &making->objects, next_object(making));
    }
    EACH(source, &program->spare)
        if (!compile_one(making, root, flags, *source).status)
            PUSH(arena, &making->spare, next_object(making));
    return true;
}

// The linker takes from an archive only what the program needs.
static bool archive_spare(Making *making) {
    Arena *arena = making->arena;
    const char *archive = arena_format(arena, "%s-spare.a", making->recipe->stem);
    Strings arguments = {0};
    APPEND(arena, &arguments, "ar", "rcs", archive);
    strings_append(arena, &arguments, making->spare.items, making->spare.count);
    PUSH(arena, &making->objects, archive);
    return run_step(making, arguments);
}

static bool list_calls(Making *making, Strings *calls) {
    Arena *arena = making->arena;
    Strings arguments = {0};
    APPEND(arena, &arguments, "nm", "--undefined-only", "--portability");
    strings_append(arena, &arguments, making->objects.items, making->objects.count);
    Outcome outcome = machine_run_tool(arena, making->recipe->machine, arguments);
    Strings lines = words_of_list(arena, outcome.output.data, "\n");
    Map listed = {0};
    EACH(line, &lines) {
        const char *name = arena_substring(arena, *line, strcspn(*line, " @"));
        if (map_add_string(arena, &listed, name))
            PUSH(arena, calls, name);
    }
    return succeeded(making, "nm", &outcome);
}

// Adds the wrappers' object to `objects`, and what the linker needs for them to `link`.
static bool wrap(Making *making, const Strings *calls, bool pinned, Strings *link) {
    Arena *arena = making->arena;
    const Recipe *recipe = making->recipe;
    const char *source = wrappers_write(arena, calls, pinned, link);
    const char *path = arena_format(arena, "%s-wrappers.c", recipe->stem);
    const char *object = arena_format(arena, "%s-wrappers.o", recipe->stem);
    if (!file_replace(path, source, strlen(source)))
        return give_up(making, arena_format(arena, "cannot write %s: %s", path, strerror(errno)),
                       true);
    PUSH(arena, &making->objects, object);
    if (pinned)
        PUSH(arena, &making->objects, machine_path(arena, recipe->machine, "pinned.o"));
    return run_step(making, STRINGS(recipe->machine->nvcc, "-c", path, "-o", object));
}

static bool link_objects(Making *making, const Strings *flags, Executable *executable) {
    Arena *arena = making->arena;
    const Recipe *recipe = making->recipe;
    Strings calls = {0};
    if ((making->spare.count && !archive_spare(making)) || !list_calls(making, &calls))
        return false;
    EACH(name, &calls) {
        if (recipe->pinned && text_among(*name, irreplaceable))
            return give_up(making,
                           "pinned memory cannot stand in for a __managed__ variable or for "
                           "cuMemAllocManaged",
                           false);
        executable->pinned |= recipe->pinned && text_equal(*name, "cudaMallocManaged");
        executable->reads_clock |= name_matches(*name, clocks);
    }
    Strings arguments = {0};
    APPEND(arena, &arguments, recipe->machine->nvcc, "-o", executable->path);
    if (!wrap(making, &calls, executable->pinned, &arguments))
        return false;
    strings_append(arena, &arguments, making->objects.items, making->objects.count);
    APPEND(arena, &arguments, machine_path(arena, recipe->machine, "trace.o"),
           machine_path(arena, recipe->machine, "vary.o"));
    // "-x cu" would make nvcc read the objects as source.
    for (size_t index = 0; index < flags->count; index++)
        if (text_among(flags->items[index], "-x --x"))
            index++;
        else if (!text_among(flags->items[index], "-x=cu --x=cu"))
            PUSH(arena, &arguments, flags->items[index]);
    strings_append(arena, &arguments, recipe->program->link.items, recipe->program->link.count);
    wrappers_add_libraries(arena, &calls, &arguments);
    return run_step(making, arguments);
}

static void build_cuda(Making *making, Executable *executable) {
    const Recipe *recipe = making->recipe;
    Strings flags = flags_for_architecture(making->arena, &recipe->program->flags,
                                           recipe->machine->architecture);
    executable->probed = true;
    // A fixture that must not run may lack `main`, or a function that stands for unseen code.
    if (compile(making, &flags) && !recipe->compile_only && !recipe->program->not_run)
        link_objects(making, &flags, executable);
}

static void build_fortran(Making *making, const Executable *executable) {
    Arena *arena = making->arena;
    const Recipe *recipe = making->recipe;
    const Program *program = recipe->program;
    const char *modules = arena_format(arena, "%s-modules", recipe->stem);
    mkdir(modules, 0700);
    Strings arguments = {0};
    APPEND(arena, &arguments, "nvfortran", "-cuda", "-g", "-gpu=lineinfo", "-module", modules, "-o",
           executable->path);
    strings_append(arena, &arguments, program->flags.items, program->flags.count);
    strings_append(arena, &arguments, program->sources.items, program->sources.count);
    strings_append(arena, &arguments, program->link.items, program->link.count);
    Outcome outcome = machine_run_tool(arena, recipe->machine, arguments);
    if (outcome.start_error == ENOENT)
        give_up(making, "there is no nvfortran on PATH", false);
    else if (succeeded(making, "nvfortran", &outcome) && recipe->pinned && !recipe->compile_only)
        give_up(making, "pinned memory cannot stand in for managed memory in Fortran", false);
}

Executable build_program(Arena *arena, const Recipe *recipe, Behaviour *behaviour) {
    const Program *program = recipe->program;
    Making making = {.arena = arena, .recipe = recipe, .behaviour = behaviour};
    Executable executable = {.path = program->binary ? program->binary : recipe->stem};
    if (!program->binary && program->fortran)
        build_fortran(&making, &executable);
    else if (!program->binary)
        build_cuda(&making, &executable);
    if (!behaviour->not_run && program->not_run && !recipe->compile_only)
        give_up(&making, arena_format(arena, "compiled only: %s", program->not_run), false);
    return executable;
}
