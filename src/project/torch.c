// Finds PyTorch's headers, and the flags that go with them. A build script is only searched as
// text.
#include "project/torch.h"

#include "base/path.h"
#include "project/flags.h"
#include "project/python.h"
#include "project/words.h"

#include <string.h>

// What serves the files of one folder.
typedef struct {
    const char *torch;  // the folder that holds ATen/, or NULL
    Strings companions; // those of pybind11, Python and NVIDIA's wheels
    Strings flags;      // from the build script
} Setup;

static bool holds(Arena *arena, const char *folder, const char *header) {
    return path_is_file(path_join(arena, folder, header));
}

static const char *folder_with(Arena *arena, const Strings *folders, const char *header) {
    EACH(folder, folders)
        if (holds(arena, *folder, header))
            return *folder;
    return NULL;
}

static const char *job_folder_with(Arena *arena, const Build *build, const char *header) {
    const char *folder = folder_with(arena, &build->includes, header);
    return folder ? folder : folder_with(arena, &build->system_includes, header);
}

// Conda keeps the headers in the prefix, and links most of them into the package.
static void look_in(Arena *arena, const char *prefix, Setup *setup) {
    Strings folders = {0};
    if (path_is_folder(path_join(arena, prefix, "conda-meta")))
        PUSH(arena, &folders, path_join(arena, prefix, "include"));
    Strings packages = STRINGS("torch", "pybind11", "nvidia/*");
    EACH(package, &packages) {
        Strings found =
            path_matches(arena, prefix, arena_format(arena, SITE_PACKAGES "/%s/include", *package));
        strings_append(arena, &folders, found.items, found.count);
    }
    if (setup->torch)
        return;
    // All else is best taken from PyTorch's own environment.
    setup->torch = folder_with(arena, &folders, "ATen/ATen.h");
    const char *python = python_headers(arena, prefix);
    if (python)
        PUSH(arena, &folders, python);
    Strings *first = setup->torch ? &folders : &setup->companions;
    Strings *second = setup->torch ? &setup->companions : &folders;
    strings_append(arena, first, second->items, second->count);
    setup->companions = *first;
}

// The build script

// A script's conditions are not evaluated, so only what every build for CUDA has is taken: a macro
// that says so, the newest standard, and the undoing of PyTorch's own macros.
static const char *flag_for(Arena *arena, const char *literal, const char *after) {
    if (name_matches(literal, "-U__CUDA_NO_* -std=c++2[0-9] --std=c++2[0-9] --*extended-lambda"))
        return literal;
    bool is_pair = text_starts_with(after, ", None)") || text_starts_with(after, ",None)");
    const char *macro = text_starts_with(literal, "-D") ? literal + 2 : is_pair ? literal : "";
    return name_matches(macro, "?(*_)@(WITH|USE|HAVE|HAS|ENABLE)_CUDA?(=1) CUDA_HAS_FP16=1")
               ? arena_format(arena, "-D%s", macro)
               : NULL;
}

static void read_line(Arena *arena, const char *line, Strings *flags) {
    for (const char *at = line; *(at += strcspn(at, "\"'#")) && *at != '#';) {
        const char *end = strchr(at + 1, *at);
        if (!end)
            return;
        const char *flag =
            flag_for(arena, arena_substring(arena, at + 1, (size_t)(end - at - 1)), end + 1);
        if (flag)
            PUSH(arena, flags, flag);
        at = end + 1;
    }
}

// Those of one folder.
typedef struct {
    bool are_found;
    Strings flags;
} Scripts;

static void read_scripts(Plan *plan, Strings paths, Scripts *scripts) {
    Arena *scratch = arena_create();
    Strings flags = {0};
    EACH(path, &paths) {
        Bytes text;
        if (source_file_read(scratch, plan->settings, *path, &text) ||
            !strstr(text.data, "cpp_extension"))
            continue;
        scripts->are_found = true;
        PUSH(plan->arena, &plan->workspace.consulted, *path);
        Strings lines = words_of_list(scratch, text.data, "\n");
        EACH(line, &lines)
            read_line(scratch, *line, &flags);
    }
    Map seen = {0};
    EACH(flag, &flags)
        if (map_add_string(scratch, &seen, *flag))
            PUSH(plan->arena, &scripts->flags, arena_string(plan->arena, *flag));
    arena_destroy(scratch);
}

// The nearest folder with scripts that use torch.utils.cpp_extension decides.
static Strings script_flags(Plan *plan, const char *folder, const char *pattern) {
    Strings folders = workspace_project_folders(&plan->workspace, folder);
    EACH(each, &folders) {
        const char *key = arena_format(plan->arena, "%s/%s", *each, pattern);
        Scripts *scripts = map_get_string(&plan->torch_setups, key);
        if (!scripts) {
            scripts = MAP_VALUE(plan->arena, &plan->torch_setups, key, Scripts);
            read_scripts(plan, path_matches(plan->arena, *each, pattern), scripts);
        }
        if (scripts->are_found)
            return scripts->flags;
    }
    return (Strings){0};
}

static const Setup *setup_for(Plan *plan, const Target *target) {
    const char *folder = path_folder(plan->arena, target->path);
    Setup *setup = map_get_string(&plan->torch_setups, folder);
    if (setup)
        return setup;
    setup = MAP_VALUE(plan->arena, &plan->torch_setups, folder, Setup);
    Strings prefixes = python_environments(&plan->workspace, folder);
    for (size_t index = 0; index < prefixes.count && !setup->torch; index++)
        look_in(plan->arena, prefixes.items[index], setup);
    setup->flags = script_flags(plan, folder, "*.py");
    return setup;
}

// Changing the job

// Returns whether the job lacked the header, and now has it.
static bool supply(Arena *arena, Target *target, const Strings *folders, const char *header) {
    Build *build = &target->job.build;
    const char *folder =
        job_folder_with(arena, build, header) ? NULL : folder_with(arena, folders, header);
    if (folder)
        PUSH(arena, &build->system_includes, folder);
    return folder;
}

// PyTorch says in its main header which standard it needs.
static const char *least_standard(Arena *arena, const char *torch) {
    Bytes text;
    bool is_new = file_read(arena, path_join(arena, torch, "ATen/ATen.h"), &text) &&
                  strstr(text.data, "C++20");
    return is_new ? "-std=c++20" : "-std=c++17";
}

// They count as if they came before the job's own.
static void add_flags(Arena *arena, Build *build, Strings flags) {
    Compilation added = compilation_empty();
    compilation_add(arena, &added, &flags, "/");
    strings_append(arena, &added.build.macros, build->macros.items, build->macros.count);
    build->macros = added.build.macros;
    build->standard = build->standard ? build->standard : added.build.standard;
    build->relaxed_constexpr |= added.build.relaxed_constexpr;
    build->extended_lambda |= added.build.extended_lambda;
}

static Strings extension_flags(Arena *arena, const Setup *setup, Language language) {
    Strings flags = {0};
    APPEND(arena, &flags, "-DTORCH_API_INCLUDE_EXTENSION_H", "-DTORCH_EXTENSION_NAME=extension",
           least_standard(arena, setup->torch));
    if (language == LANGUAGE_CUDA)
        APPEND(arena, &flags, "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
               "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
               "--expt-relaxed-constexpr");
    strings_append(arena, &flags, setup->flags.items, setup->flags.count);
    return flags;
}

// Returns whether anything was added. A PyTorch that the user names is completed, and never mixed
// with another.
static bool add_torch(Plan *plan, Target *target) {
    Arena *arena = plan->arena;
    const Setup *setup = setup_for(plan, target);
    Build *build = &target->job.build;
    size_t before = build->system_includes.count;
    const char *torch = job_folder_with(arena, build, "ATen/ATen.h");
    if (!torch && !setup->torch)
        return false;
    if (!torch) {
        torch = setup->torch;
        PUSH(arena, &build->system_includes, torch);
        if (!build->complete)
            add_flags(arena, build, extension_flags(arena, setup, target->job.language));
    }
    supply(arena, target, &STRINGS(path_join(arena, torch, "torch/csrc/api/include")),
           "torch/all.h");
    supply(arena, target, &setup->companions, "pybind11/pybind11.h");
    supply(arena, target, &setup->companions, "Python.h");
    // A build for the CPU has all of the CUDA headers but one, which only says how it was linked.
    const char *macro = "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE";
    bool lacks_macro = !holds(arena, torch, "c10/cuda/impl/cuda_cmake_macros.h");
    EACH(given, &build->macros)
        lacks_macro &= !text_equal(*given, macro);
    if (lacks_macro)
        PUSH(arena, &build->macros, macro);
    return lacks_macro || build->system_includes.count > before;
}

// An extension's other files need only the macros of its setup.py, such as WITH_CUDA.
void torch_prepare(Plan *plan, Target *target) {
    Build *build = &target->job.build;
    const char *header = includers_torch_header(&plan->includers, target->path);
    Strings flags = header ? (Strings){0}
                           : script_flags(plan, path_folder(plan->arena, target->path), "setup.py");
    if (flags.count)
        add_flags(plan->arena, build, flags);
    if (header && !job_folder_with(plan->arena, build, header))
        add_torch(plan, target);
}

// Why a header is missing, with the cure; or NULL if it is none of these libraries'.
static const char *explain(Plan *plan, const Target *target, const char *header) {
    const char *torch = job_folder_with(plan->arena, &target->job.build, "ATen/ATen.h");
    if (names_torch_header(header) && torch)
        return arena_format(
            plan->arena,
            "the PyTorch in %s does not have it; use the version that the project is built with",
            torch);
    if (names_torch_header(header))
        return "PyTorch was not found; activate the virtual or conda environment that has it (a "
               "build for "
               "the CPU will do), or name its headers with '-- -isystem DIR/torch/include'";
    if (text_equal(header, "Python.h"))
        return "install Python's headers (python3-dev), or add their folder with '-- -isystem DIR'";
    return text_starts_with(header, "pybind11/") ? "install pybind11 in the active environment, or "
                                                   "add its folder with '-- -isystem DIR'"
                                                 : NULL;
}

bool torch_supply(Plan *plan, Target *target) {
    Arena *arena = plan->arena;
    const char *header = target->result.missing_header;
    if (!header || target->job.language == LANGUAGE_FORTRAN)
        return false;
    bool has_torch = job_folder_with(arena, &target->job.build, "ATen/ATen.h");
    if (!has_torch && !explain(plan, target, header))
        return false;
    if ((has_torch || names_torch_header(header)) && add_torch(plan, target))
        return true;
    if ((!names_torch_header(header) || text_starts_with(header, "THC/")) &&
        supply(arena, target, &setup_for(plan, target)->companions, header))
        return true;
    const char *cause = explain(plan, target, header), *reason = target->result.reason;
    const char *advice = cause ? strstr(reason, "; add its folder") : NULL;
    if (advice)
        target->result.reason =
            arena_format(arena, "%.*s: %s", (int)(advice - reason), reason, cause);
    return false;
}
