// PyTorch with no set-up: where its headers are found, and which flags come with them. The headers
// here are stand-ins; the fixtures in tests/torch use the real ones.
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define PACKAGES "/lib/python3.12/site-packages"

static void write_under(const Scratch *scratch, const char *folder, const char *name,
                        const char *text) {
    scratch_write(scratch, arena_format(scratch->arena, "%s/%s", folder, name), text);
}

// `mark` is a macro that tells one installation from another.
static void write_headers(const Scratch *scratch, const char *folder, const char *mark) {
    write_under(scratch, folder, "ATen/ATen.h", arena_format(scratch->arena, "#define %s\n", mark));
    write_under(scratch, folder, "torch/csrc/api/include/torch/all.h", "#include <ATen/ATen.h>\n");
    write_under(scratch, folder, "pybind11/pybind11.h", "#include <Python.h>\n");
    write_under(scratch, folder, "torch/extension.h",
                "#include <torch/all.h>\n#include <pybind11/pybind11.h>\n");
}

static void install_with_pip(const Scratch *scratch, const char *prefix, const char *mark) {
    Arena *arena = scratch->arena;
    write_headers(scratch, arena_format(arena, "%s" PACKAGES "/torch/include", prefix), mark);
    write_under(scratch, prefix, "pyvenv.cfg",
                arena_format(arena, "home = %s\r\n", scratch_path(scratch, "base/bin")));
    scratch_write(scratch, "base/include/python3.12/Python.h", "#define FROM_BASE\n");
}

static void install_with_conda(const Scratch *scratch, const char *prefix, const char *mark) {
    write_headers(scratch, arena_format(scratch->arena, "%s/include", prefix), mark);
    write_under(scratch, prefix, "conda-meta/history", "");
    write_under(scratch, prefix, "include/python3.12/Python.h", "");
}

// A source that compiles only if a condition holds after its includes.
static void write_source(const Scratch *scratch, const char *includes, const char *condition) {
    scratch_write(scratch, "project/.git/HEAD", "");
    scratch_write(scratch, "project/csrc/op.cu",
                  arena_format(scratch->arena,
                               "%s\n#if !(%s)\n#error wrong\n#endif\n__global__ void kernel() {}\n",
                               includes, condition));
}

// Runs in the project, with `active` (or NULL) as the conda environment.
static Outcome lint(const Scratch *scratch, const char *active, Strings flags) {
    Arena *arena = scratch->arena;
    Command command = {.folder = scratch_path(scratch, "project")};
    APPEND(arena, &command.arguments, "cudalint", "csrc/op.cu", "--");
    strings_append(arena, &command.arguments, flags.items, flags.count);
    APPEND(arena, &command.environment, "VIRTUAL_ENV=",
           arena_format(arena, "CONDA_PREFIX=%s", active ? scratch_path(scratch, active) : ""),
           arena_format(arena, "TORCH_EXTENSIONS_DIR=%s", scratch_path(scratch, "extensions")),
           arena_format(arena, "XDG_CACHE_HOME=%s/cache", getenv("CUDALINT_BUILD")));
    return scratch_run(scratch, command);
}

static void assert_analysed(Outcome outcome) {
    ck_assert_msg(outcome.status == 0, "%s%s", outcome.output.data, outcome.errors.data);
}

#define EXTENSION "#include <torch/extension.h>"
#define NO_FLAGS ((Strings){0})

START_TEST(the_active_environment_comes_before_the_projects) {
    Scratch scratch = scratch_create();
    install_with_pip(&scratch, "project/my [env]", "OWN");
    install_with_conda(&scratch, "conda", "ACTIVE");
    write_source(&scratch, EXTENSION,
                 "defined OWN && defined FROM_BASE && defined TORCH_EXTENSION_NAME");
    assert_analysed(lint(&scratch, NULL, NO_FLAGS));
    write_source(&scratch, EXTENSION, "defined ACTIVE && defined __CUDA_NO_HALF_OPERATORS__");
    assert_analysed(lint(&scratch, "conda", NO_FLAGS));
    scratch_destroy(&scratch);
}

START_TEST(it_is_found_behind_a_condition_or_a_guessed_folder) {
    Scratch scratch = scratch_create();
    install_with_pip(&scratch, "project/.venv", "OWN");
    scratch_write(&scratch, "project/.venv" PACKAGES "/nvidia/extra/include/extra_library.h", "");
    scratch_write(&scratch, "project/include/common.h", "#if 1\n" EXTENSION "\n#endif\n");
    write_source(&scratch, "#include <common.h>\n#include <extra_library.h>", "defined OWN");
    assert_analysed(lint(&scratch, NULL, NO_FLAGS));
    write_source(&scratch, "#ifdef WITH_TORCH\n" EXTENSION "\n#endif",
                 "!defined __CUDA_NO_HALF_OPERATORS__");
    assert_analysed(lint(&scratch, NULL, NO_FLAGS));
    scratch_destroy(&scratch);
}

START_TEST(the_users_flags_win) {
    Scratch scratch = scratch_create();
    install_with_conda(&scratch, "conda", "ACTIVE");
    write_headers(&scratch, "libtorch", "NAMED");
    write_source(&scratch, EXTENSION, "defined NAMED && !defined ACTIVE");
    assert_analysed(lint(&scratch, "conda", STRINGS("-isystem", "../libtorch")));
    write_source(&scratch, EXTENSION,
                 "!defined __CUDA_NO_HALF_OPERATORS__ && __cplusplus > 201703L");
    assert_analysed(lint(&scratch, "conda", STRINGS("-U__CUDA_NO_HALF_OPERATORS__", "-std=c++20")));
    scratch_destroy(&scratch);
}

START_TEST(the_build_script_is_read_and_not_run) {
    Scratch scratch = scratch_create();
    install_with_conda(&scratch, "conda", "ACTIVE");
    scratch_write(&scratch, "project/setup.py",
                  "from torch.utils import cpp_extension\n"
                  "raise SystemExit(1)\n"
                  "macros = [('WITH_CUDA', None)] if cuda else [('WITH_HIP', None)]\n"
                  "flags = [\"-U__CUDA_NO_HALF_OPERATORS__\", '-DSKIP_BACKWARD']  # "
                  "'-U__CUDA_NO_HALF_CONVERSIONS__'\n");
    write_source(&scratch, EXTENSION,
                 "defined WITH_CUDA && !defined WITH_HIP && !defined SKIP_BACKWARD && "
                 "!defined __CUDA_NO_HALF_OPERATORS__ && defined __CUDA_NO_HALF_CONVERSIONS__");
    assert_analysed(lint(&scratch, "conda", NO_FLAGS));
    write_source(&scratch, "", "defined WITH_CUDA");
    assert_analysed(lint(&scratch, NULL, NO_FLAGS));
    scratch_destroy(&scratch);
}

// The headers that it names are gone, as after pip's isolated build.
START_TEST(a_build_ninja_gives_the_flags) {
    const char *places[] = {"project/build/temp.linux-x86_64-cpython-312", "extensions/op"};
    for (size_t index = 0; index < COUNT_OF(places); index++) {
        Scratch scratch = scratch_create();
        install_with_conda(&scratch, "conda", "ACTIVE");
        write_source(&scratch, EXTENSION,
                     "defined ACTIVE && FIRST == 1 && LAST == 2 && !defined HOST");
        write_under(
            &scratch, places[index], "build.ninja",
            arena_format(scratch.arena,
                         "nvcc = ccache nvcc\ncflags = -DHOST\ncuda_cflags = -I/gone -DFIRST=1\n"
                         "cuda_post_cflags = --compiler-options ''\"'\"'-fPIC'\"'\"'' -DLAST=2 "
                         "-gencode=arch=compute_80,code=[sm_80,compute_80]\n\n"
                         "rule cuda_compile\n  command = false\n\nbuild op$ 1.o: cuda_compile %s\n",
                         scratch_path(&scratch, "project/csrc/op.cu")));
        assert_analysed(lint(&scratch, "conda", NO_FLAGS));
        scratch_destroy(&scratch);
    }
}

START_TEST(what_is_missing_is_named) {
    Scratch scratch = scratch_create();
    write_source(&scratch, "#include <ATen/not_there.h>", "1");
    Outcome outcome = lint(&scratch, NULL, NO_FLAGS);
    ck_assert_int_eq(outcome.status, 2);
    // The machine that runs this may have a PyTorch of its own.
    if (!strstr(outcome.errors.data, "does not have it"))
        ASSERT_CONTAINS(outcome.errors.data, "'ATen/not_there.h': PyTorch was not found; activate");
    install_with_conda(&scratch, "conda", "ACTIVE");
    ASSERT_CONTAINS(lint(&scratch, "conda", NO_FLAGS).errors.data,
                    "conda/include does not have it");
    scratch_destroy(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_active_environment_comes_before_the_projects);
    tcase_add_test(tests, it_is_found_behind_a_condition_or_a_guessed_folder);
    tcase_add_test(tests, the_users_flags_win);
    tcase_add_test(tests, the_build_script_is_read_and_not_run);
    tcase_add_test(tests, a_build_ninja_gives_the_flags);
    tcase_add_test(tests, what_is_missing_is_named);
}
