// Chooses the flags that make clang see a file as nvcc does.
#include "cuda/parse/arguments.h"

#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define ADD(arguments, ...) PUSH(parser->arena, arguments, arena_format(parser->arena, __VA_ARGS__))

static void add_words(const Parser *parser, Strings *arguments, const char *words) {
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        PUSH(parser->arena, arguments, arena_substring(parser->arena, at, length));
        at += length;
    }
}

static void add_if(const Parser *parser, Strings *arguments, bool wanted, const char *words) {
    add_words(parser, arguments, wanted ? words : "");
}

// Naming one of the compiler's own folders would move it, and break #include_next.
static void add_folder(const Parser *parser, Strings *folders, const char *folder) {
    const char *real = path_resolve(parser->arena, "/", folder);
    if (!text_among(real, "/usr/include /usr/local/include") &&
        !strings_contain(&parser->system_folders, real) && !strings_contain(folders, real))
        PUSH(parser->arena, folders, real);
}

// Clang reads these variables itself, but only a folder that is listed is watched for new headers.
static void add_folders_of_variable(const Parser *parser, Strings *folders, const char *variable) {
    const char *value = getenv(variable);
    const char *here = path_working_folder(parser->arena);
    for (char *rest = value && *value ? arena_string(parser->arena, value) : NULL; rest;)
        add_folder(parser, folders, path_join(parser->arena, here, strsep(&rest, ":")));
}

// Up to CUDA 12, pip gives each part of the toolkit a folder of its own, beside the runtime's.
static void add_other_wheels(Parser *parser) {
    const char *nvidia = path_folder(parser->arena, parser->job->toolkit);
    struct dirent **entries = NULL;
    int count = scandir(nvidia, &entries, NULL, alphasort);
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        const char *include = arena_format(parser->arena, "%s/%s/include", nvidia, name);
        bool is_another_toolkit = path_is_file(path_join(parser->arena, include, "cuda_runtime.h"));
        if (*name != '.' && path_is_folder(include) && !is_another_toolkit)
            add_folder(parser, &parser->system_folders, include);
        free(entries[index]);
    }
    free((void *)entries);
}

void arguments_find_folders(Parser *parser) {
    const Job *job = parser->job;
    EACH(folder, &job->build.system_includes)
        add_folder(parser, &parser->system_folders, *folder);
    add_folder(parser, &parser->system_folders,
               arena_format(parser->arena, "%s/include", job->toolkit));
    add_folder(parser, &parser->system_folders,
               arena_format(parser->arena, "%s/include/cccl", job->toolkit));
    if (text_ends_with(job->toolkit, "/nvidia/cuda_runtime"))
        add_other_wheels(parser);
    add_folders_of_variable(parser, &parser->system_folders,
                            job->language == LANGUAGE_C ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH");
    EACH(folder, &job->build.includes)
        add_folder(parser, &parser->user_folders, *folder);
    add_folders_of_variable(parser, &parser->user_folders, "CPATH");
}

// nvcc's own default when the build names none.
static int newest_capability(const Parser *parser) {
    int newest = 0;
    EACH(architecture, &parser->job->build.virtual_architectures)
        newest = architecture->capability > newest ? architecture->capability : newest;
    if (newest)
        return newest;
    return parser->toolkit_version >= 13000 ? 75 : 52;
}

// The nearest that every supported libclang knows. The macro, which is all that code sees, is
// exact.
static int known_capability(int capability) {
    static const int known[] = {90, 89, 86, 80, 75, 70, 61, 60, 53};
    for (size_t index = 0; index < COUNT_OF(known); index++)
        if (capability >= known[index])
            return known[index];
    return 52;
}

// Ascending, as nvcc defines it.
static const char *architecture_list(const Parser *parser) {
    Builder list = {0};
    int newest = newest_capability(parser);
    for (int listed = 0; listed < newest;) {
        int next = newest;
        EACH(architecture, &parser->job->build.virtual_architectures)
            if (architecture->capability > listed && architecture->capability < next)
                next = architecture->capability;
        builder_format(parser->arena, &list, "%s%d0", listed ? "," : "", next);
        listed = next;
    }
    return builder_text(&list);
}

// nvcc.h defines those that would disturb the headers before it.
static void add_cuda_macros(const Parser *parser, Pass pass, Strings *arguments) {
    const Build *build = &parser->job->build;
    int version = parser->toolkit_version;
    ADD(arguments, "-D__CUDACC_VER_MAJOR__=%d", version / 1000);
    ADD(arguments, "-D__CUDACC_VER_MINOR__=%d", version % 1000 / 10);
    ADD(arguments, "-D__CUDA_ARCH_LIST__=%s", architecture_list(parser));
    add_if(parser, arguments, build->relocatable, "-D__CUDALINT_RDC");
    add_if(parser, arguments, build->optimization > 0, "-D__CUDALINT_OPTIMIZE");
    add_if(parser, arguments, build->whole_program_extensible, "-D__CUDACC_EWP__");
    // Code that tests these mostly needs them, so only a database can say that they are off.
    add_if(parser, arguments, build->extended_lambda || !build->complete,
           "-D__CUDACC_EXTENDED_LAMBDA__");
    add_if(parser, arguments, build->relaxed_constexpr || !build->complete,
           "-D__CUDACC_RELAXED_CONSTEXPR__");
    add_if(parser, arguments, build->device_debug && !build->device_optimization,
           "-D__CUDACC_DEBUG__");
    if (pass == PASS_HOST)
        return;
    int capability = newest_capability(parser);
    ADD(arguments, "-D__CUDA_ARCH__=%d0", capability);
    EACH(architecture, &build->virtual_architectures) {
        bool is_specific = architecture->specific && architecture->capability == capability;
        bool is_family = architecture->family && architecture->capability == capability;
        if (is_specific)
            ADD(arguments, "-D__CUDA_ARCH_FEAT_SM%d_ALL", capability);
        if (is_specific && version >= 12090)
            ADD(arguments, "-D__CUDA_ARCH_SPECIFIC__=%d0", capability);
        if ((is_specific || is_family) && version >= 12090)
            ADD(arguments, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", capability);
    }
}

// The flags themselves would change how clang parses.
static void add_host_macros(const Parser *parser, Strings *arguments) {
    const Build *build = &parser->job->build;
    add_if(parser, arguments, build->openmp, "-D_OPENMP=201511");
    add_if(parser, arguments, build->openmp || build->threads, "-D_REENTRANT");
    add_if(parser, arguments, build->fast_host_math, "-D__FAST_MATH__");
    add_if(parser, arguments, build->standard && *build->standard == 'c', "-Ulinux -Uunix");
}

static void add_cuda(const Parser *parser, Pass pass, Strings *arguments) {
    // The prelude includes the toolkit, so clang need not search the machine for one.
    add_words(parser, arguments,
              "-xcuda -nocudainc -nocudalib --cuda-path=" BUILT_IN_FOLDER " -fgpu-rdc");
    add_words(parser, arguments, "-Xclang -fcuda-allow-variadic-functions");
    ADD(arguments, "-isystem%s/include/cuda_wrappers", prelude_resource_folder(parser->arena));
    // This only selects the form of a launch, and a version newer than libclang would not.
    add_words(parser, arguments, "-Xclang -target-sdk-version=11.0");
    if (pass == PASS_HOST) {
        ADD(arguments, "--cuda-host-only");
    } else {
        add_words(parser, arguments, "--cuda-device-only --cuda-feature=+ptx84");
        ADD(arguments, "--cuda-gpu-arch=sm_%d", known_capability(newest_capability(parser)));
    }
    add_cuda_macros(parser, pass, arguments);
}

// The year of the C++ standard, within what both the prelude and libclang can do.
static int standard_year(const Parser *parser) {
    const char *standard = parser->job->build.standard;
    const char *year = standard ? strstr(standard, "++") : NULL;
    if (!year)
        return 17;
    year += 2;
    if (text_among(year, "98 03 0x 11"))
        return 11;
    if (text_among(year, "14 1y"))
        return 14;
    if (text_among(year, "20 2a"))
        return 20;
    return *year == '2' ? 23 : 17;
}

static void add_language(const Parser *parser, Pass pass, Strings *arguments) {
    const char *standard = parser->job->build.standard;
    if (parser->job->language == LANGUAGE_C) {
        bool newest = standard && text_among(standard, "c2x gnu2x c23 gnu23");
        add_words(parser, arguments, newest ? "-xc -std=gnu2x" : "-xc -std=gnu17");
        return;
    }
    ADD(arguments, "-std=gnu++%d", standard_year(parser));
    if (parser->job->language == LANGUAGE_CUDA)
        add_cuda(parser, pass, arguments);
    else
        ADD(arguments, "-xc++");
}

bool arguments_disable_assertions(const Parser *parser) {
    bool defined = false;
    EACH(flag, &parser->job->build.macros)
        if (scan_is(*flag + 2, "NDEBUG"))
            defined = (*flag)[1] == 'D';
    return defined;
}

// Only these are defined before the prelude, where a name such as N would break clang's headers.
static bool configures_prelude(const char *flag) {
    return flag[2] == '_' || text_starts_with(flag + 2, "CUDA_FORCE_") ||
           text_starts_with(flag + 2, "CUDA_ENABLE_");
}

Strings arguments_shared(const Parser *parser, Pass pass) {
    Strings arguments = {0};
    // This also turns off the errors that are warnings to other compilers, such as `register`.
    add_words(parser, &arguments, "-Wno-everything -ferror-limit=0 -fbracket-depth=1024");
    ADD(&arguments, "-Wnvcc-compat"); // see repair.c
    // No parse runs to the end of a translation unit, where templates are normally instantiated.
    ADD(&arguments, "-fpch-instantiate-templates");
    ADD(&arguments, "-resource-dir=%s", prelude_resource_folder(parser->arena));
    add_language(parser, pass, &arguments);
    add_host_macros(parser, &arguments);
    ADD(&arguments, "-D__CUDALINT_TOOLKIT=%d", parser->toolkit_version);
    EACH(flag, &parser->job->build.macros)
        if (configures_prelude(*flag))
            PUSH(parser->arena, &arguments, *flag);
    add_if(parser, &arguments, parser->job->language != LANGUAGE_CUDA, "-isystem" WRAPPERS_FOLDER);
    add_if(parser, &arguments, arguments_disable_assertions(parser), "-isystem" ASSERTIONS_FOLDER);
    EACH(folder, &parser->system_folders)
        ADD(&arguments, "-isystem%s", *folder);
    ADD(&arguments, "-idirafter" STAND_INS_FOLDER);
    return arguments;
}

void arguments_add_project(const Parser *parser, bool with_macros, Strings *arguments) {
    EACH(folder, &parser->user_folders)
        ADD(arguments, "-I%s", *folder);
    add_if(parser, arguments, with_macros, "-include " MACROS_PATH);
}

void arguments_add_own(const Parser *parser, bool with_macros, Strings *arguments) {
    add_if(parser, arguments, parser->job->model_files.count, "-include " PROJECT_MODELS_PATH);
    if (parser->job->language != LANGUAGE_C)
        add_words(parser, arguments, "-include " ANCHOR_PATH);
    arguments_add_project(parser, with_macros, arguments);
    add_words(parser, arguments, "-include " INSERTIONS_PATH);
    EACH(name, &parser->job->build.forced_includes)
        APPEND(parser->arena, arguments, "-include", *name);
}

const char *arguments_own_macros(const Parser *parser) {
    Builder text = {0};
    builder_format(parser->arena, &text, "#pragma clang system_header\n");
    if (parser->job->build.per_thread_stream)
        builder_format(parser->arena, &text, "#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1\n");
    EACH(flag, &parser->job->build.macros) {
        if (configures_prelude(*flag))
            continue;
        const char *name = *flag + 2;
        int length = (int)strcspn(name, "=\n");
        const char *value = name[length] == '=' ? name + length + 1 : "1";
        if ((*flag)[1] == 'U')
            builder_format(parser->arena, &text, "#undef %.*s\n", length, name);
        else
            builder_format(parser->arena, &text, "#define %.*s %.*s\n\n", length, name,
                           (int)strcspn(value, "\n"), value);
    }
    return builder_text(&text);
}

Strings arguments_implied_macros(const Parser *parser, Pass pass) {
    Strings macros = {0};
    add_words(parser, &macros, "-D__linux__ -D__linux -D__unix__ -D__GNUC__=4 -D__clang__");
    ADD(&macros, "-DCUDART_VERSION=%d", parser->toolkit_version);
    ADD(&macros, "-DCUDA_VERSION=%d", parser->toolkit_version);
    add_host_macros(parser, &macros);
    if (parser->job->language != LANGUAGE_C)
        ADD(&macros, "-D__cplusplus=20%d03", standard_year(parser));
    if (parser->job->language == LANGUAGE_CUDA) {
        add_words(parser, &macros, "-D__CUDACC__ -D__NVCC__ -D__CUDA__");
        add_cuda_macros(parser, pass, &macros);
    }
    return macros;
}
