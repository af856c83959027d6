// Gives each built-in header the path at which clang looks for it.
#include "cuda/parse/prelude.h"

#include "base/embed.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

EMBED(prelude_text, "src/cuda/parse/include/prelude.h");
EMBED(nvcc_text, "src/cuda/parse/include/nvcc.h");
EMBED(removed_text, "src/cuda/parse/include/removed.h");
EMBED(removed_fields_text, "src/cuda/parse/include/removed_fields.h");
EMBED(intrinsics_text, "src/models/cxx/bodies/intrinsics.h");
EMBED(marks_text, "src/models/cxx/bodies/marks.h");
EMBED(all_text, "src/models/cxx/bodies/all.h");
EMBED(standard_text, "src/models/cxx/bodies/standard.h");
EMBED(arrays_text, "src/models/cxx/bodies/arrays.h");
EMBED(parallel_text, "src/models/cxx/bodies/parallel.h");
EMBED(kokkos_views_text, "src/models/cxx/bodies/kokkos_views.h");
EMBED(kokkos_loops_text, "src/models/cxx/bodies/kokkos_loops.h");
EMBED(raja_text, "src/models/cxx/bodies/raja.h");
EMBED(raja_nests_text, "src/models/cxx/bodies/raja_nests.h");
EMBED(amrex_text, "src/models/cxx/bodies/amrex.h");
EMBED(openmp_text, "src/cuda/parse/include/omp.h");

// A host file includes the runtime itself, if at all, and gets what was removed from it then.
#define WRAPPER(name)                                                                              \
    "#pragma once\n"                                                                               \
    "#include \"" BUILT_IN_FOLDER "/removed_fields.h\"\n"                                          \
    "#include_next <" name ">\n"                                                                   \
    "#include \"" BUILT_IN_FOLDER "/removed.h\"\n"

void virtual_file_add(Arena *arena, VirtualFiles *files, const char *path, const char *text) {
    PUSH(arena, files, {path, text, strlen(text)});
}

// The build names it by an absolute path, or in the bundle by a relative one.
const char *prelude_resource_folder(Arena *arena) {
    return path_join(arena, path_program_folder(arena), CLANG_RESOURCES);
}

const char *prelude_project_models(Arena *arena, const Strings *paths) {
    Builder text = {0};
    builder_format(arena, &text,
                   "#pragma clang system_header\n#pragma push_macro(\"MODEL\")\n"
                   "#include \"marks.h\"\n");
    EACH(path, paths)
        builder_format(arena, &text, "#include \"%s\"\n", *path);
    builder_format(arena, &text, "#pragma pop_macro(\"MODEL\")\n#undef constexpr\n");
    return builder_text(&text);
}

VirtualFiles prelude_files(Arena *arena, const char *toolkit) {
    const char *const headers[][2] = {
        {PRELUDE_PATH, prelude_text},
        {MODELS_PATH, all_text},
        {ANCHOR_PATH, "#pragma clang system_header\ntypedef __cudalint::held __cudalint_anchor;\n"},
        {BUILT_IN_FOLDER "/marks.h", marks_text},
        {BUILT_IN_FOLDER "/intrinsics.h", intrinsics_text},
        {BUILT_IN_FOLDER "/standard.h", standard_text},
        {BUILT_IN_FOLDER "/arrays.h", arrays_text},
        {BUILT_IN_FOLDER "/parallel.h", parallel_text},
        {BUILT_IN_FOLDER "/kokkos_views.h", kokkos_views_text},
        {BUILT_IN_FOLDER "/kokkos_loops.h", kokkos_loops_text},
        {BUILT_IN_FOLDER "/raja.h", raja_text},
        {BUILT_IN_FOLDER "/raja_nests.h", raja_nests_text},
        {BUILT_IN_FOLDER "/amrex.h", amrex_text},
        {BUILT_IN_FOLDER "/nvcc.h", nvcc_text},
        {BUILT_IN_FOLDER "/removed.h", removed_text},
        {BUILT_IN_FOLDER "/removed_fields.h", removed_fields_text},
        {WRAPPERS_FOLDER "/cuda_runtime.h", WRAPPER("cuda_runtime.h")},
        {WRAPPERS_FOLDER "/cuda_runtime_api.h", WRAPPER("cuda_runtime_api.h")},
        {ASSERTIONS_FOLDER "/assert.h", "#pragma push_macro(\"NDEBUG\")\n"
                                        "#undef NDEBUG\n"
                                        "#include_next <assert.h>\n"
                                        "#pragma pop_macro(\"NDEBUG\")\n"},
        {STAND_INS_FOLDER "/omp.h", openmp_text},
        // Clang's CUDA wrapper wants these, which not every toolkit has.
        {STAND_INS_FOLDER "/curand_mtgp32_kernel.h", ""},
        {STAND_INS_FOLDER "/texture_fetch_functions.h", ""},
        // The wrapper looks beside itself first, and so never finds a project's own cuda.h.
        {arena_format(arena, "%s/include/cuda.h", prelude_resource_folder(arena)),
         arena_format(arena, "#include \"%s/include/cuda.h\"\n", toolkit)},
    };
    VirtualFiles files = {0};
    for (size_t index = 0; index < COUNT_OF(headers); index++)
        virtual_file_add(arena, &files, headers[index][0], headers[index][1]);
    return files;
}
