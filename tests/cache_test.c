// A cache must never change a result. Most tests use a tiny toolkit and a host file, which parse in
// a moment. The file asserts what it expects to see, so that anything stale makes it fail to
// compile.
#include "base/folder.h"
#include "base/text.h"
#include "cache/inputs.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ASSERTS_VALUE "static_assert(value == 1);\n"
#define VALUE_IS(number) "#pragma once\nconstexpr int value = " #number ";\n"

static Scratch create_project(const char *source) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "toolkit/include/cuda_runtime.h", "#include <cuda_runtime_api.h>\n");
    scratch_write(&scratch, "toolkit/include/cuda_runtime_api.h", "#define CUDART_VERSION 11000\n");
    scratch_write(&scratch, "library/library.h", VALUE_IS(1));
    scratch_write(&scratch, "src/a.cpp", source);
    return scratch;
}

static Outcome lint_with(const Scratch *scratch, const char *option, const char *flag) {
    return RUN(scratch, "cudalint", "--stats", "--cuda-path=toolkit", option, "src/a.cpp", "--",
               "-Iinclude", "-isystem", "early", "-isystem", "library", flag);
}

static Outcome lint(const Scratch *scratch) {
    return lint_with(scratch, "--cache-dir=cache", "-O2");
}

// With the cache as it stands, with the cache that this leaves, and with none.
static void assert_status_with(const Scratch *scratch, const char *flag, int status) {
    const char *options[] = {"--cache-dir=cache", "--cache-dir=cache", "--no-cache"};
    for (size_t index = 0; index < COUNT_OF(options); index++) {
        Outcome outcome = lint_with(scratch, options[index], flag);
        ck_assert_msg(outcome.status == status, "run %zu gave %d:\n%s", index, outcome.status,
                      outcome.errors.data);
    }
}

static void assert_holds(const Scratch *scratch) {
    assert_status_with(scratch, "-O2", 0);
}

static void assert_fails(const Scratch *scratch) {
    assert_status_with(scratch, "-O2", 2);
}

static Strings cache_files(const Scratch *scratch, const char *extension) {
    Strings all = {0};
    Strings chosen = {0};
    folder_list(scratch->arena, scratch_path(scratch, "cache"), &all);
    EACH(path, &all)
        if (text_ends_with(*path, extension))
            PUSH(scratch->arena, &chosen, *path);
    return chosen;
}

START_TEST(an_unchanged_file_is_not_checked_again) {
    Scratch scratch = create_project("#include <library.h>\n" ASSERTS_VALUE);
    ASSERT_CONTAINS(lint(&scratch).errors.data, "1 checked, 0 from the cache");
    ASSERT_CONTAINS(lint(&scratch).errors.data, "0 checked, 1 from the cache");
    // A fresh checkout has the same content at other times.
    scratch_write(&scratch, "src/a.cpp", scratch_read(&scratch, "src/a.cpp"));
    scratch_write(&scratch, "library/library.h", VALUE_IS(1));
    ASSERT_CONTAINS(lint(&scratch).errors.data, "0 checked, 1 from the cache");
    ASSERT_CONTAINS(lint_with(&scratch, "--no-cache", "-O2").errors.data, "1 checked");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(headers_are_shared_across_edits_and_unrelated_flags) {
    Scratch scratch = create_project("#include \"own.h\"\n" ASSERTS_VALUE);
    scratch_write(&scratch, "src/own.h", "#ifdef __linux__\n#include <library.h>\n#endif\n");
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_write(&scratch, "src/a.cpp", "#define MINE 1\n#include <library.h>\n" ASSERTS_VALUE);
    assert_status_with(&scratch, "-DUNRELATED", 0);
    assert_status_with(&scratch, "-Iother", 0);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const edited_headers[] = {"src/own.h", "library/library.h"};

START_TEST(an_edit_shows_though_it_keeps_the_size_and_time) {
    Scratch scratch = create_project(_i ? "#include <library.h>\n" ASSERTS_VALUE
                                        : "#include \"own.h\"\n" ASSERTS_VALUE);
    const char *path = scratch_write(&scratch, edited_headers[_i], VALUE_IS(1));
    struct stat before;
    ck_assert_int_eq(stat(path, &before), 0);
    assert_holds(&scratch);
    scratch_write(&scratch, edited_headers[_i], VALUE_IS(2));
    struct timespec times[] = {before.st_atim, before.st_mtim};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const hiding_headers[] = {"src/outer.h", "include/outer.h", "early/outer.h",
                                             "include/deep/inner.h", "early/deep/inner.h"};

START_TEST(a_new_header_hides_an_old_one) {
    Scratch scratch = create_project("#include \"outer.h\"\n" ASSERTS_VALUE);
    scratch_write(&scratch, "library/outer.h", "#include <deep/inner.h>\n");
    scratch_write(&scratch, "library/deep/inner.h", VALUE_IS(1));
    assert_holds(&scratch);
    scratch_write(&scratch, hiding_headers[_i], VALUE_IS(2));
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_missing_header_appears) {
    Scratch scratch = create_project("#include <outer.h>\n" ASSERTS_VALUE);
    scratch_write(&scratch, "library/outer.h", "#include <late.h>\n");
    assert_fails(&scratch);
    scratch_write(&scratch, "include/late.h", VALUE_IS(1));
    assert_holds(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

#define FAILS_IF(test) "#if " test "\n#error it is there\n#endif\n"
#define JOINED "#define TEXT(x) #x\n#define NAME(x) TEXT(x.h)\n"

// Each compiles until `late` appears.
static const struct {
    const char *source, *library, *flag, *late;
} absences[] = {
    {FAILS_IF("__has_include(<late.h>)"), "", "-O2", "include/late.h"},
    {FAILS_IF("__has_include(<late/er>)"), "", "-O2", "early/late/er"},
    {"#define HAS(x) __has_include(x)\n" FAILS_IF("HAS(\"late.h\")"), "", "-O2", "src/late.h"},
    {"#define H <late.h>\n" FAILS_IF("__has_include(H)"), "", "-O2", "include/late.h"},
    {FAILS_IF("__has_include(H)"), "", "-DH=\"late.h\"", "src/late.h"},
    {"#define TEXT(x) #x\n" FAILS_IF("__has_include(TEXT(late.h))"), "", "-O2", "include/late.h"},
    {JOINED "#include NAME(library)\n", "", "-O2", "src/library.h"},
    {JOINED "#include NAME(library)\n", "", "-O2", "include/library.h"},
    {"", "", "--pre-include=library.h", "early/library.h"},
    {"#include <next.h>\n", "", "-O2", "early/next.h"},
    {"#include <library.h>\n", FAILS_IF("__has_include(<late.h>)"), "-O2", "include/late.h"},
    {"#include <library.h>\n", FAILS_IF("__has_include(<late.h>)"), "-O2", "early/late.h"},
    {"#include <library.h>\n", FAILS_IF("__has_include(\"late.h\")"), "-O2", "library/late.h"},
    {"namespace inner {\n#include <library.h>\n}\n", "#include <last.h>\n", "-O2",
     "include/last.h"},
};

START_TEST(a_header_that_was_looked_for_appears) {
    Scratch scratch = create_project(absences[_i].source);
    scratch_write(&scratch, "library/library.h", absences[_i].library);
    scratch_write(&scratch, "include/next.h", "#include_next <next.h>\n");
    scratch_write(&scratch, "library/next.h", "");
    scratch_write(&scratch, "library/last.h", "");
    assert_status_with(&scratch, absences[_i].flag, 0);
    const char *late = scratch_write(&scratch, absences[_i].late, "#error it is read\n");
    assert_status_with(&scratch, absences[_i].flag, 2);
    ck_assert_int_eq(unlink(late), 0);
    assert_status_with(&scratch, absences[_i].flag, 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_header_appears_in_a_folder_from_the_environment) {
    Scratch scratch = create_project("#include <found.h>\n" ASSERTS_VALUE);
    scratch_write(&scratch, "second/found.h", VALUE_IS(1));
    setenv(_i ? "CPATH" : "CPLUS_INCLUDE_PATH", "first:second", true);
    assert_holds(&scratch);
    scratch_write(&scratch, "first/found.h", VALUE_IS(2));
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

static const char configurable[] = "#pragma once\n"
                                   "#ifndef CHOICE\n"
                                   "#define CHOICE 2\n"
                                   "#endif\n"
                                   "#define LIBRARY_WAS_READ\n"
                                   "constexpr int value = CHOICE;\n";

START_TEST(a_changed_flag_reaches_a_precompiled_header) {
    Scratch scratch = create_project("#include <library.h>\n" ASSERTS_VALUE);
    scratch_write(&scratch, "library/library.h", configurable);
    assert_fails(&scratch);
    assert_status_with(&scratch, "-DCHOICE=1", 0);
    assert_status_with(&scratch, "-DCHOICE=3", 2);
    assert_status_with(&scratch, "-DCHOICE=OTHER,OTHER=1", 0);
    size_t count = cache_files(&scratch, ".pch").count;
    assert_status_with(&scratch, "-DCHOICE=1,UNRELATED", 0);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, count);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_changed_toolkit_shows) {
    Scratch scratch =
        create_project("#include <cuda_runtime.h>\nstatic_assert(CUDART_VERSION == 11000);\n");
    assert_holds(&scratch);
    scratch_write(&scratch, "toolkit/include/cuda_runtime_api.h", "#define CUDART_VERSION 11080\n");
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

// Each holds only if library.h is read where it is written, if at all. The conditions with a
// division are ones that the guess at the outline gets wrong.
static const char *const order_matters[] = {
    "#define CHOICE 1\n#include <library.h>\n" ASSERTS_VALUE,
    "#if 0 / 1 + 1\n#define CHOICE 1\n#endif\n#include <library.h>\n" ASSERTS_VALUE,
    "#ifdef LIBRARY_WAS_READ\n#define SEEN 1\n#else\n#define SEEN 0\n#endif\n"
    "#include <library.h>\nstatic_assert(!SEEN);\n",
    "#if 1 / 2\n#define CHOICE 1\n#endif\n#include <library.h>\nstatic_assert(value == 2);\n",
    "#define CHOICE 1\n#if 0 / 1 + 1\n#undef CHOICE\n#endif\n#include <library.h>\n"
    "static_assert(value == 2);\n",
    "#if 1 / 2\n#include <library.h>\n#endif\nconstexpr int value = 1;\n",
    "namespace inner {\n#include <library.h>\n}\nstatic_assert(inner::value == 2);\n",
    "#define OPEN namespace inner {\nOPEN\n#include <library.h>\n}\nstatic_assert(inner::value);\n",
};

START_TEST(a_header_that_a_macro_configures_is_precompiled_with_it) {
    Scratch scratch =
        create_project("#define ONE 1\n#ifndef CHOICE\n#define CHOICE ONE\n#define MINE\n#endif\n"
                       "#include <library.h>\n" ASSERTS_VALUE FAILS_IF("!defined MINE"));
    scratch_write(&scratch, "library/library.h", configurable);
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 3);
    scratch_write(&scratch, "src/a.cpp", "#define CHOICE 3\n#include <library.h>\n" ASSERTS_VALUE);
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_header_may_change_the_macro_that_configures_it) {
    Scratch scratch =
        create_project("#define CHOICE 1\n#include <library.h>\n" FAILS_IF("CHOICE == 1"));
    scratch_write(&scratch, "library/library.h",
                  _i ? "#pragma once\n#undef CHOICE\n"
                     : "#pragma once\n#undef CHOICE\n#define CHOICE 2\n");
    assert_holds(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_header_is_not_moved_past_what_affects_it) {
    Scratch scratch = create_project("#include <library.h>\n");
    scratch_write(&scratch, "library/library.h", configurable);
    assert_holds(&scratch);
    scratch_write(&scratch, "src/a.cpp", order_matters[_i]);
    assert_holds(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

static void write_torch(const Scratch *scratch) {
    scratch_write(scratch, "library/ATen/Context.h", VALUE_IS(1));
    scratch_write(scratch, "library/ATen/ATen.h", "#pragma once\n#include <ATen/Context.h>\n");
    scratch_write(scratch, "library/torch/types.h", "#pragma once\n#include <ATen/ATen.h>\n");
    scratch_write(scratch, "toolkit/include/cuda_fp16.h", "#pragma once\nstruct half;\n");
}

// The prelude and two cores, and then one layer for what each file adds.
START_TEST(differing_lists_of_includes_share_the_cores_of_a_library) {
    Scratch scratch =
        create_project("#include <cuda_fp16.h>\n#include <ATen/ATen.h>\n" ASSERTS_VALUE);
    write_torch(&scratch);
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 4);
    scratch_write(&scratch, "src/a.cpp", "#include <torch/types.h>\n" ASSERTS_VALUE);
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 5);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_header_that_cannot_be_precompiled_does_not_hold_back_the_toolkits) {
    Scratch scratch =
        create_project("typedef int Mine;\n#include <needy.h>\n#include <cuda_fp16.h>\nhalf *h;\n");
    write_torch(&scratch);
    scratch_write(&scratch, "library/needy.h", "Mine needy;\n");
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_core_that_is_not_included_is_not_seen) {
    Scratch scratch = create_project("#include <torch/types.h>\n" ASSERTS_VALUE);
    write_torch(&scratch);
    scratch_write(&scratch, "library/torch/types.h", "#pragma once\n");
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_error_that_a_plain_parse_confirms_is_remembered) {
    Scratch scratch = create_project("int early;\n#include <library.h>\nint late = missing;\n");
    assert_fails(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".errors").count, 1);
    scratch_write(&scratch, "src/a.cpp",
                  "int early;\n#include <library.h>\n\nint late = missing;\n");
    ASSERT_CONTAINS(lint(&scratch).errors.data, "a.cpp:4: use of undeclared identifier");
    ck_assert_uint_eq(cache_files(&scratch, ".errors").count, 1);
    scratch_destroy(&scratch);
}
END_TEST

// A header long enough to be precompiled.
static void write_long_header(const Scratch *scratch, const char *path, const char *text) {
    scratch_write(scratch, path, arena_format(scratch->arena, "%s\n//%*s\n", text, 20000, ""));
}

START_TEST(files_that_begin_alike_share_their_own_headers_until_one_is_edited) {
    Scratch scratch = create_project("#include \"common.h\"\n" ASSERTS_VALUE);
    write_long_header(&scratch, "src/common.h", "#pragma once\n#include \"value.h\"\nint f();");
    scratch_write(&scratch, "src/value.h", VALUE_IS(1));
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_write(&scratch, "src/b.h", "#include \"common.h\"\nint unguarded = 1;\n");
    scratch_write(&scratch, "src/a.cpp",
                  "#ifdef _WIN32\n#include <windows.h>\n#endif\n#include \"b.h\"\n" ASSERTS_VALUE);
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_write(&scratch, "src/value.h", VALUE_IS(2));
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

#define COMMON "#include \"common.h\"\n"

// Each holds only if common.h is read as it is without a cache.
static const struct {
    const char *source, *common, *flag;
} own_orders[] = {
    {"#define CHOICE 1\n" COMMON ASSERTS_VALUE, configurable, "-O2"},
    {COMMON ASSERTS_VALUE, configurable, "-DCHOICE=1"},
    {"#if 0 / 1 + 1\n#define CHOICE 1\n#endif\n" COMMON ASSERTS_VALUE, configurable, "-O2"},
    {"#if 1 / 2\n" COMMON "#endif\nconstexpr int value = 1;\n", configurable, "-O2"},
    {"#ifdef LIBRARY_WAS_READ\n#define SEEN\n#endif\n" COMMON FAILS_IF("defined SEEN"),
     configurable, "-O2"},
    {COMMON FAILS_IF("defined FLAG"), "#pragma once\n#undef FLAG", "-DFLAG"},
    {COMMON FAILS_IF("defined _FLAG"), "#pragma once\n#undef _FLAG", "-D_FLAG"},
    {COMMON "static_assert(sizeof(P) == 8);\n", "struct P { char a; int b; };", "-O2"},
    {"#pragma pack(1)\n" COMMON "static_assert(sizeof(P) == 5);\n",
     "#pragma once\nstruct P { char a; int b; };", "-O2"},
    {"#include <library.h>\nusing namespace space;\n" COMMON ASSERTS_VALUE,
     "#pragma once\nconstexpr int f(long) { return 2; }\nconstexpr int value = f(0);", "-O2"},
    {"#include \"outer.h\"\n" ASSERTS_VALUE,
     "#pragma once\n#include \"outer.h\"\n#ifndef OUTER_IS_DONE\nconstexpr int value = 1;\n#endif",
     "-O2"},
    {"#include <assert.h>\n" COMMON
     "#define TEXT(x) #x\n#define SIZE(x) sizeof(TEXT(x))\nstatic_assert(SIZE(assert(n)) > 40);\n",
     "#pragma once\n#define NDEBUG", "-O2"},
    {"#include \"maybe.h\"\n#include \"choice.h\"\n" COMMON ASSERTS_VALUE, configurable, "-O2"},
    {COMMON "void f() {}\n", "#pragma once\nextern \"C\" void f();\nvoid f();", "-O2"},
    {COMMON "}\nstatic_assert(open::value);\n",
     "#pragma once\nnamespace open {\nconstexpr int value = 1;", "-O2"},
    {COMMON ASSERTS_VALUE, "#pragma once\n#define NAME \"value.h\"\n#include NAME", "-O2"},
};

START_TEST(an_own_header_is_not_moved_past_what_affects_it) {
    Scratch scratch = create_project(own_orders[_i].source);
    write_long_header(&scratch, "src/common.h", own_orders[_i].common);
    scratch_write(&scratch, "src/value.h", VALUE_IS(1));
    scratch_write(&scratch, "src/maybe.h",
                  "#pragma once\n#if 1 / 2\n#include \"choice.h\"\n#endif\n");
    scratch_write(&scratch, "src/choice.h", "#pragma once\n#define CHOICE 1\n");
    scratch_write(&scratch, "src/outer.h",
                  "#pragma once\n" COMMON "#define OUTER_IS_DONE\nint g();\n");
    scratch_write(&scratch, "library/library.h",
                  "#pragma once\nnamespace space { constexpr int f(int) { return 1; } }\n");
    assert_status_with(&scratch, own_orders[_i].flag, 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_own_header_is_precompiled_though_no_call_names_its_instantiations) {
    Scratch scratch = create_project(COMMON);
    write_long_header(
        &scratch, "src/common.h",
        "#pragma once\n"
        "template <class T> struct Base { virtual ~Base() { clear(); } void clear() {} };\n"
        "struct Derived : Base<int> {};\n"
        "inline void use() { Derived derived; }");
    assert_holds(&scratch);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_new_header_hides_one_that_a_precompiled_own_header_includes) {
    Scratch scratch = create_project(COMMON ASSERTS_VALUE);
    write_long_header(&scratch, "src/common.h", "#pragma once\n#define N \"value.h\"\n#include N");
    scratch_write(&scratch, "include/value.h", VALUE_IS(1));
    assert_holds(&scratch);
    scratch_write(&scratch, "src/value.h", VALUE_IS(2));
    assert_fails(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

// Only the header instantiates its kernel, whose race only the device compiler sees.
static const char racy_header[] =
    "#pragma once\n"
    "template <class T> struct Shape { static constexpr int THREADS = 32; };\n"
    "template <class T> __global__ void __launch_bounds__(Shape<T>::THREADS) bound(T *) {}\n"
    "template <class T> __global__ void reverse(T *data) {\n"
    "#ifdef __CUDA_ARCH__\n"
    "  __shared__ T tile[64];\n"
    "  tile[threadIdx.x] = data[threadIdx.x];\n"
    "  data[threadIdx.x] = tile[63 - threadIdx.x];\n"
    "#endif\n"
    "}\n"
    "__global__ void unused(int *data) { data[0] = threadIdx.x; }\n"
    "inline void run(int *data) {\n"
    "  reverse<<<1, 2 * Shape<int>::THREADS>>>(data);\n"
    "#ifdef DEBUG\n"
    "  cudaGetLastError();\n"
    "#endif\n"
    "}\n";

START_TEST(findings_in_a_precompiled_own_header_are_the_same) {
    Scratch scratch = scratch_create();
    static const char caller[] = "void all(int *d) { run(d); bound<<<1, 64>>>(d); }\n";
    write_long_header(&scratch, "common.h",
                      arena_format(scratch.arena, "%s%s", racy_header, _i ? caller : ""));
    scratch_write(&scratch, "a.cu", arena_format(scratch.arena, COMMON "%s", _i ? "" : caller));
    Outcome cached = RUN(&scratch, "cudalint", "--cache-dir=cache", "--coverage", "a.cu");
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 4);
    ASSERT_CONTAINS(cached.output.data, "common.h:8:23: error");
    Outcome plain = RUN(&scratch, "cudalint", "--no-cache", "--coverage", "a.cu");
    ck_assert_str_eq(cached.output.data, plain.output.data);
    ck_assert_str_eq(cached.errors.data, plain.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

// There is one prelude for each side, and no second pair with the libraries' bodies.
START_TEST(a_kernel_that_fails_to_instantiate_needs_no_other_headers) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "namespace inner { template <class T> __global__ void fill(T *data) {\n"
                  "#ifdef __CUDA_ARCH__\n"
                  "  data[0] = 1;\n"
                  "#endif\n"
                  "  data[1] = T::count;\n"
                  "} }\n"
                  "void run(int *data) { inner::fill<<<1, 1>>>(data); }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--cache-dir=cache", "a.cu");
    ASSERT_CONTAINS(outcome.errors.data, "a.cu:5: type 'int' cannot be used prior to '::'");
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 2);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const entry_kinds[] = {".pch", ".layer", ".inputs", ".result"};

START_TEST(a_truncated_entry_is_a_miss) {
    Scratch scratch = create_project("#include <library.h>\n" ASSERTS_VALUE);
    assert_holds(&scratch);
    Strings entries = cache_files(&scratch, entry_kinds[_i]);
    ck_assert_uint_gt(entries.count, 0);
    EACH(path, &entries)
        ck_assert_int_eq(truncate(*path, 12), 0);
    assert_holds(&scratch);
    scratch_write(&scratch, "src/a.cpp", "#include <library.h>\nstatic_assert(value == 2);\n");
    assert_fails(&scratch);
    ASSERT_CONTAINS(lint(&scratch).errors.data, "static assertion failed");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(two_runs_at_once_build_each_header_once) {
    Scratch scratch = create_project("#include <library.h>\n#include <vector>\n" ASSERTS_VALUE);
    static const char script[] =
        "lint() { \"$CUDALINT_BUILD/cudalint\" --cuda-path=toolkit --cache-dir=cache src/a.cpp"
        " -- -isystem library; }; lint & lint && wait $!";
    ck_assert_int_eq(RUN(&scratch, "sh", "-c", script).status, 0);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 3);
    scratch_destroy(&scratch);
}
END_TEST

// A limit on the size of files fails each write, as a full disk does, and also binds root.
START_TEST(a_cache_that_cannot_be_written_is_only_slow) {
    Scratch scratch = create_project("#include <library.h>\n" ASSERTS_VALUE);
    static const char script[] =
        "trap '' XFSZ; ulimit -f 1; exec \"$CUDALINT_BUILD/cudalint\" --cuda-path=toolkit"
        " --cache-dir=cache src/a.cpp -- -isystem library";
    ck_assert_int_eq(RUN(&scratch, "sh", "-c", script).status, 0);
    ck_assert_uint_eq(cache_files(&scratch, ".pch").count, 0);
    ck_assert_int_eq(chmod(scratch_path(&scratch, "cache/v1"), 0500), 0);
    assert_holds(&scratch);
    ck_assert_int_eq(chmod(scratch_path(&scratch, "cache/v1"), 0700), 0);
    ck_assert_int_eq(lint_with(&scratch, "--cache-dir=src/a.cpp/cache", "-O2").status, 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_folder_that_others_can_write_is_not_used) {
    Scratch scratch = scratch_create();
    Store store;
    ck_assert(store_open(scratch.arena, scratch_path(&scratch, "cache"), &store));
    struct stat status;
    ck_assert_int_eq(stat(store.folder, &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0700);
    ck_assert_int_eq(chmod(store.folder, 0777), 0);
    ck_assert(!store_open(scratch.arena, scratch_path(&scratch, "cache"), &store));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(trimming_removes_what_was_used_longest_ago) {
    enum {
        ENTRY = 1 << 16
    };
    Scratch scratch = scratch_create();
    Store store;
    ck_assert(store_open(scratch.arena, scratch.folder, &store));
    char *data = arena_allocate(scratch.arena, ENTRY);
    for (Digest key = 1; key <= 3; key++) {
        memset(data, (int)key, ENTRY);
        ck_assert(store_write(&store, key, "entry", data, ENTRY));
        struct timespec times[] = {{.tv_sec = (time_t)key}, {.tv_sec = (time_t)key}};
        ck_assert_int_eq(utimensat(AT_FDCWD, store_path(&store, key, "entry"), times, 0), 0);
    }
    Bytes bytes;
    ck_assert(store_read(&store, 1, "entry", &bytes));
    store_trim(&store, ENTRY * 5 / 2);
    ck_assert(store_read(&store, 1, "entry", &bytes));
    ck_assert(!store_read(&store, 2, "entry", &bytes));
    ck_assert(store_read(&store, 3, "entry", &bytes));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_input_is_marked_as_used_without_being_changed) {
    Scratch scratch = scratch_create();
    Store store;
    ck_assert(store_open(scratch.arena, scratch.folder, &store));
    const char *paths[] = {store_path(&store, 0, "entry"), store_path(&store, 1, "entry")};
    for (Digest key = 0; key < COUNT_OF(paths); key++) {
        ck_assert(store_write(&store, key, "entry", "text", 4));
        struct timespec times[] = {{.tv_sec = (time_t)key}, {0}};
        ck_assert_int_eq(utimensat(AT_FDCWD, paths[key], times, 0), 0);
    }
    struct stat before, after;
    ck_assert_int_eq(stat(paths[0], &before), 0);
    store_touch_input(&store, paths[0]);
    store_trim(&store, before.st_blocks * S_BLKSIZE);
    ck_assert_int_eq(stat(paths[0], &after), 0);
    ck_assert_int_eq(after.st_atime, before.st_atime);
    ck_assert_int_ne(access(paths[1], F_OK), 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_file_that_changed_while_it_was_read_is_not_recorded) {
    Scratch scratch = scratch_create();
    Inputs inputs = {0};
    ck_assert(store_open(scratch.arena, scratch.folder, &inputs.store));
    int64_t a_minute_ago = inputs_now() - 60000000000;
    Strings paths = STRINGS(scratch_write(&scratch, "a.h", "new"));
    ck_assert_uint_eq(inputs_save(&inputs, &paths, a_minute_ago), 0);
    ck_assert_uint_ne(inputs_save(&inputs, &paths, inputs_now()), 0);
    scratch_destroy(&scratch);
}
END_TEST

// The body of std::for_each is not in the precompiled header, and nothing else calls the functor.
START_TEST(a_template_that_only_a_library_instantiates_is_analysed) {
    static const char *const functors[] = {"Add<int>{device}", "[=](auto &x) { x += *device; }"};
    Scratch scratch = scratch_create();
    const char *source =
        arena_format(scratch.arena,
                     "#include <algorithm>\n#include <cuda_runtime.h>\n"
                     "template <class T> struct Add { T *p; void operator()(T &x) { x += *p; } };\n"
                     "int main() {\n"
                     "  int host[4] = {}, *device;\n"
                     "  if (cudaMalloc(&device, sizeof(int))) return 1;\n"
                     "  std::for_each(host, host + 4, %s);\n"
                     "  return cudaFree(device);\n"
                     "}\n",
                     functors[_i]);
    scratch_write(&scratch, "a.cpp", source);
    Outcome cached = RUN(&scratch, "cudalint", "--cache-dir=cache", "a.cpp");
    ASSERT_CONTAINS(cached.output.data, "[device-pointer-on-host]");
    ck_assert_str_eq(cached.output.data,
                     RUN(&scratch, "cudalint", "--no-cache", "a.cpp").output.data);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_unchanged_file_is_not_checked_again);
    tcase_add_test(tests, headers_are_shared_across_edits_and_unrelated_flags);
    tcase_add_loop_test(tests, an_edit_shows_though_it_keeps_the_size_and_time, 0,
                        COUNT_OF(edited_headers));
    tcase_add_loop_test(tests, a_new_header_hides_an_old_one, 0, COUNT_OF(hiding_headers));
    tcase_add_test(tests, a_missing_header_appears);
    tcase_add_loop_test(tests, a_header_that_was_looked_for_appears, 0, COUNT_OF(absences));
    tcase_add_loop_test(tests, a_header_appears_in_a_folder_from_the_environment, 0, 2);
    tcase_add_test(tests, a_changed_flag_reaches_a_precompiled_header);
    tcase_add_test(tests, a_changed_toolkit_shows);
    tcase_add_loop_test(tests, a_header_is_not_moved_past_what_affects_it, 0,
                        COUNT_OF(order_matters));
    tcase_add_test(tests, differing_lists_of_includes_share_the_cores_of_a_library);
    tcase_add_test(tests, a_core_that_is_not_included_is_not_seen);
    tcase_add_test(tests, an_error_that_a_plain_parse_confirms_is_remembered);
    tcase_add_test(tests, files_that_begin_alike_share_their_own_headers_until_one_is_edited);
    tcase_add_loop_test(tests, an_own_header_is_not_moved_past_what_affects_it, 0,
                        COUNT_OF(own_orders));
    tcase_add_test(tests, a_new_header_hides_one_that_a_precompiled_own_header_includes);
    tcase_add_loop_test(tests, findings_in_a_precompiled_own_header_are_the_same, 0, 2);
    tcase_add_test(tests, a_header_that_a_macro_configures_is_precompiled_with_it);
    tcase_add_loop_test(tests, a_header_may_change_the_macro_that_configures_it, 0, 2);
    tcase_add_test(tests, a_header_that_cannot_be_precompiled_does_not_hold_back_the_toolkits);
    tcase_add_test(tests, an_own_header_is_precompiled_though_no_call_names_its_instantiations);
    tcase_add_test(tests, a_kernel_that_fails_to_instantiate_needs_no_other_headers);
    tcase_add_loop_test(tests, a_truncated_entry_is_a_miss, 0, COUNT_OF(entry_kinds));
    tcase_add_test(tests, two_runs_at_once_build_each_header_once);
    tcase_add_test(tests, a_cache_that_cannot_be_written_is_only_slow);
    tcase_add_test(tests, a_folder_that_others_can_write_is_not_used);
    tcase_add_test(tests, trimming_removes_what_was_used_longest_ago);
    tcase_add_test(tests, an_input_is_marked_as_used_without_being_changed);
    tcase_add_test(tests, a_file_that_changed_while_it_was_read_is_not_recorded);
    tcase_add_loop_test(tests, a_template_that_only_a_library_instantiates_is_analysed, 0, 2);
}
