// Whole projects: which files are checked, through which includer, and with which flags.
#include "base/path.h"
#include "project/toolkit.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define FOUND(file, line) file ":" #line ":45 error " BUG_RULE "\n"

// It compiles only with the include folder and the macro that its build gives.
static Scratch project_that_needs_flags(const char *source) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "my headers/kernel.cuh", BUG);
    scratch_write(&scratch, source,
                  "#include <kernel.cuh>\nstatic_assert(sizeof(NAME) == 4, \"\");\n");
    scratch_write(&scratch, ".gitignore", "build/\n");
    return scratch;
}

static void assert_flags_were_read(const Scratch *scratch, Strings arguments) {
    Lint lint = project_lint(scratch, arguments);
    ck_assert_msg(lint.status == 1, "%.1000s", lint.errors);
    ck_assert_str_eq(lint.findings, FOUND("my headers/kernel.cuh", 2));
}

static void build_with_nvcc(const Scratch *scratch, const char *command) {
    Outcome outcome = project_shell(scratch, command);
    ck_assert_msg(outcome.status == 0, "%.1000s", outcome.errors.data);
}

START_TEST(reads_what_cmake_writes) {
    Scratch scratch = project_that_needs_flags("src/a.cpp");
    scratch_write(&scratch, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.18)\n"
                  "set(CMAKE_CUDA_ARCHITECTURES 80)\n"
                  "set(CMAKE_CUDA_COMPILER_FORCED ON) # skips the slow trial builds\n"
                  "project(demo CUDA)\n"
                  "find_package(cudalint REQUIRED)\n"
                  "add_library(demo OBJECT src/a.cpp)\n"
                  "set_source_files_properties(src/a.cpp PROPERTIES LANGUAGE CUDA)\n"
                  "target_include_directories(demo PRIVATE \"my headers\")\n"
                  "target_compile_definitions(demo PRIVATE \"NAME=\\\"a b\\\"\")\n"
                  "cudalint_add_target(lint --format concise)\n");
    build_with_nvcc(&scratch, arena_format(scratch.arena, "cmake -B build -Dcudalint_DIR='%s'",
                                           path_resolve(scratch.arena, ".", "packaging")));
    assert_flags_were_read(&scratch, STRINGS("."));
    assert_flags_were_read(&scratch, STRINGS("-p", "build"));
    Outcome target = RUN(&scratch, "cmake", "--build", "build", "--target", "lint");
    ck_assert_int_ne(target.status, 0);
    ASSERT_CONTAINS(target.output.data, "my headers/kernel.cuh:2:45: error");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(reads_what_bear_writes) {
    Scratch scratch = project_that_needs_flags("src/a.cu");
    build_with_nvcc(&scratch,
                    "bear -- nvcc -c -arch=sm_80 '-Imy headers' '-DNAME=\"a b\"' src/a.cu");
    assert_flags_were_read(&scratch, STRINGS("src/a.cu"));
    assert_flags_were_read(&scratch, STRINGS("-p", "."));
    scratch_destroy(&scratch);
}
END_TEST

static const char *const entries[] = {
    "\"command\": \"ccache /no/such/nvcc --options-file flags.rsp -c ../src/a.cu\"",
    "\"arguments\": [\"clang++\", \"-xcuda\", \"-I../my headers\", \"-DNAME=int\", \"--unknown\"]",
    "\"command\": \"touch ran; $(touch ran) nvcc @flags.rsp\"",
};

START_TEST(reads_entries_and_runs_none) {
    Scratch scratch = project_that_needs_flags("src/a.cu");
    scratch_write(&scratch, "build-debug/flags.rsp", "-I\"../my headers\" -DNAME=int");
    scratch_write(
        &scratch, "build-debug/compile_commands.json",
        arena_format(scratch.arena,
                     "[{\"directory\": \"%s/build-debug\", \"file\": \"../src/a.cu\", %s}]",
                     scratch.folder, entries[_i]));
    assert_flags_were_read(&scratch, STRINGS("src"));
    ck_assert_str_eq(project_shell(&scratch, "find . -name ran").output.data, "");

    // A new file borrows its neighbour's flags.
    scratch_write(&scratch, "src/new.cu", scratch_read(&scratch, "src/a.cu"));
    assert_flags_were_read(&scratch, STRINGS("src/new.cu"));
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *database, *file, *message;
} broken_databases[] = {
    {"[\n{\"file\": ", "compile_commands.json failed", "not valid JSON at line 2"},
    {"[{\"directory\": \"/moved\", \"file\": \"a.cu\", \"command\": \"nvcc @a.rsp\"}]",
     "compile_commands.json failed", "written for /moved"},
    {"{}", "compile_commands.json failed", "not a list"},
    {"[{\"file\": \"a.cu\"}]", "compile_commands.json failed", "entry 1 needs"},
    {"[{\"directory\": \".\", \"file\": \"gone.cu\", \"command\": \"nvcc\"}]", "gone.cu failed",
     "configure the build again"},
};

START_TEST(names_a_broken_database) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", BUG);
    scratch_write(&scratch, "compile_commands.json", broken_databases[_i].database);
    Lint lint = LINT(&scratch, ".");
    ck_assert_str_eq(lint.findings, FOUND("a.cu", 2));
    ASSERT_CONTAINS(lint.files, broken_databases[_i].file);
    ASSERT_CONTAINS(lint.errors, broken_databases[_i].message);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(walks_only_the_users_cuda_code) {
    Scratch scratch = project_create();
    static const char *const skipped[] = {"out/a.cu",         "src/a.tmp.cu", ".hidden/a.cu",
                                          "third_party/a.cu", "module/a.cu",  "old/a.cu",
                                          "plain.cpp"};
    for (size_t index = 0; index < COUNT_OF(skipped); index++)
        scratch_write(&scratch, skipped[index], "// cudaMalloc(\n#error skipped\n");
    scratch_write(&scratch, ".gitignore", "out/\n*.tmp.cu\n");
    scratch_write(&scratch, "module/.git", "gitdir: ../.git/modules/module\n");
    scratch_write(&scratch, "src/a.cu", "");
    scratch_write(&scratch, "src/device.cpp", BUG);
    scratch_write(&scratch, "src/host.c",
                  "#include <cuda_runtime.h>\nint f(void) { return cudaSetDevice(0); }\n");
    project_shell(&scratch, "ln -s a.cu src/link.cu; ln -s .. src/loop");
    Lint lint = LINT(&scratch, "--exclude", "old");
    ck_assert_str_eq(lint.files,
                     "src/a.cu analyzed\nsrc/device.cpp analyzed\nsrc/host.c analyzed\n");
    ck_assert_str_eq(lint.findings, FOUND("src/device.cpp", 2));
    ck_assert_str_eq(LINT(&scratch, "out", "third_party").files,
                     "out/a.cu partial\nthird_party/a.cu partial\n");
    scratch_destroy(&scratch);
}
END_TEST

// Neither included file compiles without the type that its includer defines.
static Scratch project_with_includers(void) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "include/kernel.cuh", "Cell first;\n" BUG);
    scratch_write(&scratch, "src/a_part.cu", "#include <kernel.cuh>\nCell second;\n");
    scratch_write(&scratch, "src/b.cu", "typedef int Cell;\n#include \"a_part.cu\"\n");
    scratch_write(&scratch, "src/c.cu", "typedef int Cell;\n#include \"../include/kernel.cuh\"\n");
    scratch_write(&scratch, ".cudalint.json", "{\"flags\": [\"-Iinclude\"]}");
    return scratch;
}

START_TEST(checks_included_files_through_includers) {
    Scratch scratch = project_with_includers();
    Lint lint = LINT(&scratch, "-j1");
    ck_assert_str_eq(lint.findings, FOUND("include/kernel.cuh", 3));
    ck_assert_str_eq(lint.files, "include/kernel.cuh analyzed through src/b.cu\n"
                                 "src/a_part.cu analyzed through src/b.cu\n"
                                 "src/b.cu analyzed\nsrc/c.cu analyzed\n");
    ck_assert_str_eq(RUN(&scratch, "cudalint", "-j1", "--format=json").output.data,
                     RUN(&scratch, "cudalint", "-j4", "--format=json", "src/c.cu", "src/a_part.cu",
                         "include", "src/b.cu")
                         .output.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(finds_an_includer_that_was_not_named) {
    Scratch scratch = project_with_includers();
    Lint header = LINT(&scratch, "include/kernel.cuh");
    ck_assert_str_eq(header.findings, FOUND("include/kernel.cuh", 3));
    ck_assert_str_eq(header.files, "include/kernel.cuh analyzed through src/c.cu\n");
    ck_assert_str_eq(LINT(&scratch, "src/a_part.cu").files,
                     "src/a_part.cu analyzed through src/b.cu\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(checks_alone_what_no_parse_read) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu",
                  "#if 0\n#include \"b.cuh\"\n#endif\n#define TESTING\n#include \"d.cu\"\n");
    scratch_write(&scratch, "b.cuh", "#pragma once\n#include \"c.cuh\"\n" BUG);
    scratch_write(&scratch, "c.cuh", "#pragma once\n#include \"b.cuh\"\n");
    scratch_write(&scratch, "d.cu", "#ifndef TESTING\n" BUG "int main() { run(); }\n#endif\n");
    Lint lint = LINT(&scratch, ".");
    ck_assert_int_eq(lint.status, 1);
    ck_assert_str_eq(lint.findings, FOUND("b.cuh", 4) FOUND("d.cu", 3));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(checks_kernels_in_a_header_that_no_source_includes) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", "#ifdef __HIP__\n#include \"hip.h\"\n#endif\n");
    scratch_write(&scratch, "hip.h", "#include <hip/hip_runtime.h>\n" KERNEL);
    scratch_write(&scratch, "library.hpp", BUG);
    scratch_write(&scratch, "plain.h", "#include <missing.h>\n");
    Lint lint = LINT(&scratch, ".");
    ck_assert_int_eq(lint.status, 1);
    ck_assert_str_eq(lint.findings, FOUND("library.hpp", 2));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(guesses_include_folders) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "app/src/a.cu", "#include <gpu/kernel.cuh>\n");
    scratch_write(&scratch, "app/include/gpu/kernel.cuh", "#include <types.h>\n" BUG);
    scratch_write(&scratch, "gpu/kernel.cuh", "#error further away\n");
    scratch_write(&scratch, "third_party/library/types.h", "");
    Lint lint = LINT(&scratch, "app/src");
    ck_assert_str_eq(lint.files, "app/src/a.cu analyzed\n");
    ck_assert_str_eq(lint.findings, FOUND("app/include/gpu/kernel.cuh", 3));

    scratch_write(&scratch, "third_party/rival/types.h", "// as near, and different\n");
    ASSERT_CONTAINS(LINT(&scratch, "app/src").errors, "'types.h'");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(leaves_third_party_headers_alone) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "third_party/library/bug.cuh", BUG);
    scratch_write(&scratch, "a.cu",
                  "#include \"third_party/library/bug.cuh\"\nint main() { run(); }\n");
    ck_assert_int_eq(LINT(&scratch, ".").status, 0);
    ck_assert_str_eq(LINT(&scratch, "a.cu", "third_party").findings,
                     FOUND("third_party/library/bug.cuh", 2));
    scratch_destroy(&scratch);
}
END_TEST

// Clang tolerates an error in the body of a library's function, which shows who owns the header.
static const struct {
    const char *repository, *headers, *mark;
    bool is_library;
} header_folders[] = {
    {"app", "app/include", "app/lib/cmake/x", false},
    {"app", "app/third_party/kit", "x", true},
    {"app", "app/kit", "app/kit/.git", true},
    {"app", "kit", "x", true},
    {"app", ".", "x", false},
    {"app", "build/include", "x", false},
    {"app", "build/_deps/kit", "x", true},
    {NULL, "common", "x", false},
    {NULL, "common/include", "common/lib/x", false},
    {NULL, "include", "lib/cmake/x", false},
    {NULL, "kit/include/kit", "kit/lib/cmake/x", true},
    {NULL, "env/lib/site-packages/kit", "x", true},
};

START_TEST(tells_libraries_from_the_project) {
    Scratch scratch = project_create();
    Arena *arena = scratch.arena;
    const char *headers = header_folders[_i].headers, *repository = header_folders[_i].repository;
    project_shell(&scratch, "rm -r .git");
    if (repository)
        scratch_write(&scratch, arena_format(arena, "%s/.git", repository), "");
    scratch_write(&scratch, header_folders[_i].mark, "");
    scratch_write(&scratch, arena_format(arena, "%s/kit.h", headers),
                  "#pragma once\ninline void help(int count) { count.absent(); }\n");
    scratch_write(&scratch, "app/src/a.cu", "#include <kit.h>\n");
    scratch_write(&scratch, "build/compile_commands.json",
                  arena_format(arena,
                               "[{\"directory\": \"%s\", \"file\": \"app/src/a.cu\", "
                               "\"command\": \"nvcc -I%s -c app/src/a.cu\"}]",
                               scratch.folder, headers));
    ck_assert_str_eq(LINT(&scratch, "-p", "build").files, header_folders[_i].is_library
                                                              ? "app/src/a.cu analyzed\n"
                                                              : "app/src/a.cu partial\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(shards_share_out_every_file_once) {
    Scratch scratch = project_with_includers();
    ck_assert_str_eq(LINT(&scratch, "--shard=1/3").files,
                     "src/a_part.cu analyzed through src/b.cu\nsrc/b.cu analyzed\n");
    ck_assert_str_eq(LINT(&scratch, "--shard=2/3").files,
                     "include/kernel.cuh analyzed through src/c.cu\nsrc/c.cu analyzed\n");
    ck_assert_str_eq(LINT(&scratch, "--shard=3/3").files, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(finds_the_toolkit_in_each_layout) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "conda/targets/x86_64-linux/include/cuda_runtime.h", "");
    scratch_write(&scratch, "cuda/include/cuda_runtime.h", "");
    scratch_write(&scratch, "cuda/bin/nvcc", "");
    setenv("PATH", scratch_path(&scratch, "cuda/bin"), true);
    setenv("CUDA_PATH", scratch_path(&scratch, "gone"), true);
    setenv("CUDA_HOME", scratch_path(&scratch, "conda"), true);
    ck_assert_str_eq(toolkit_find(scratch.arena),
                     scratch_path(&scratch, "conda/targets/x86_64-linux"));
    unsetenv("CUDA_HOME");
    ck_assert_str_eq(toolkit_find(scratch.arena), scratch_path(&scratch, "cuda"));
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, reads_what_cmake_writes);
    tcase_add_test(tests, reads_what_bear_writes);
    tcase_add_loop_test(tests, reads_entries_and_runs_none, 0, COUNT_OF(entries));
    tcase_add_loop_test(tests, names_a_broken_database, 0, COUNT_OF(broken_databases));
    tcase_add_test(tests, walks_only_the_users_cuda_code);
    tcase_add_test(tests, checks_included_files_through_includers);
    tcase_add_test(tests, finds_an_includer_that_was_not_named);
    tcase_add_test(tests, checks_alone_what_no_parse_read);
    tcase_add_test(tests, checks_kernels_in_a_header_that_no_source_includes);
    tcase_add_test(tests, guesses_include_folders);
    tcase_add_test(tests, leaves_third_party_headers_alone);
    tcase_add_loop_test(tests, tells_libraries_from_the_project, 0, COUNT_OF(header_folders));
    tcase_add_test(tests, shards_share_out_every_file_once);
    tcase_add_test(tests, finds_the_toolkit_in_each_layout);
}
