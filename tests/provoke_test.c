// cudalint-confirm with no twin: variations, and finding the program among a report's files.
#include "base/text.h"
#include "tests/support/mock_toolkit.h"
#include "tests/support/suite.h"

#define PLACE(file, line, column, end)                                                             \
    "\"file\": \"" file "\", \"line\": " #line ", \"column\": " #column ", \"end_line\": " #line   \
    ", \"end_column\": " #end
#define EDIT(place, text) ", \"fix\": {\"edits\": [{" place ", \"text\": \"" text "\"}]}"

static void write_report(const Scratch *scratch, const char *files, const char *rule,
                         const char *finding) {
    scratch_write(scratch, "app.json",
                  arena_format(scratch->arena,
                               "{\"version\": 1, \"files\": [%s], \"findings\": "
                               "[{\"rule\": \"%s\", \"severity\": \"error\", %s}]}",
                               files, rule, finding));
}

#define LAUNCH(blocks)                                                                             \
    "cudaLaunchKernel(kernel, (dim3){" #blocks ", 1, 1}, (dim3){8, 1, 1}, 0, 0, 0);"
#define ROWS "size_t pitch; cudaMallocPitch(&arguments, &pitch, 48, 2);"
#define AT_START PLACE("app.cu", 3, 1, 6)

// The statements stand on line 3. Each program that is not confirmed is a correct one.
static const struct {
    const char *rule, *finding, *statements, *says;
} programs[] = {
    {"wrong-sizeof", AT_START EDIT(PLACE("app.cu", 3, 5, 6), "4"), "a = 2; return a != 4;",
     "status 1 as it is, and with 0 with the suggested edit"},
    {"wrong-sizeof", AT_START EDIT(PLACE("app.cu", 3, 5, 6), "4"), "a = 2; return a != 2;", NULL},
    {"wrong-sizeof", AT_START EDIT(PLACE("app.cu", 3, 11, 12), "4"),
     "/*\xc3\xa9\xe9*/a = 2; printf(\"%d\", a);", "prints one thing as it is"},
    {"wrong-sizeof", AT_START EDIT(PLACE("app.cu", 3, 5, 6), "4"),
     "a = 2; printf(\"%s %s\", __FILE__, arguments[0]);", NULL},
    {"wrong-sizeof", AT_START EDIT(PLACE("app.cu", 3, 5, 6), "4"),
     "a = 0;\ncudaMalloc(&arguments, a);", "app.cu:4: cudaMalloc returned"},
    {"stale-last-error", PLACE("app.cu", 4, 1, 2) ", \"notes\": [{" AT_START "}]",
     "cudaMalloc(&arguments, 0); cudaGetLastError();", NULL},
    {"call-in-assert", AT_START, "assert(++a); return !a;", "with 1 with -DNDEBUG"},
    {"call-in-assert", AT_START, "a++; assert(a); return !a;", NULL},
    {"host-access-before-sync", AT_START, "cudaMemcpyAsync(&a, &b, 4, 2, 0); return a != b;",
     "with 0 when the host waits"},
    {"host-access-before-sync", AT_START, "\ncudaMemcpyAsync(&a, &b, 4, 2, 0); return a != b;",
     NULL},
    {"host-access-before-sync", AT_START,
     "cudaMemcpyAsync(&a, &b, 4, 2, 0);\ncudaDeviceSynchronize(); return a != b;", NULL},
    {"stream-race", AT_START, LAUNCH(1) "return mock_clock;", "the work of line 3 starts late"},
    {"grid-misses-elements", AT_START, LAUNCH(2) "cudaMemcpy(&b, &a, 4, 2);",
     "downloads one thing"},
    {"grid-misses-elements", AT_START, LAUNCH(1) "return a != 3;", "with 0 with a larger grid"},
    {"grid-misses-elements", AT_START, LAUNCH(3) "cudaMemcpy(&b, &a, 4, 2);", NULL},
    {"grid-misses-elements", AT_START, LAUNCH(1) "printf(\"%d\", a);", NULL},
    {"wrong-pitch", AT_START, ROWS "return pitch != 48;", "with 0 when rows have no padding"},
    {"wrong-pitch", AT_START,
     "cudaPitchedPtr box; cudaMalloc3D(&box, (cudaExtent){48, 2, 2}); return box.pitch != 48;",
     "with 0 when rows have no padding"},
    {"wrong-pitch", AT_START, ROWS "printf(\"%zu\", pitch);", NULL},
    {"global-memory-race", AT_START, "a = 2; return mock_clock;",
     "the finding's access comes late"},
    {"global-memory-race", PLACE("app.cu", 3, 5, 6) ", \"notes\": [{" AT_START "}]",
     "a = b; printf(\"%d\", mock_clock);", "prints one thing"},
    {"global-memory-race", AT_START, "a = 2; printf(\"%d\", mock_clock + !time(0));", NULL},
    {"global-memory-race", AT_START, "a = 2; printf(\"%d\", getpid());", NULL},
    {"global-memory-race", AT_START, "a = 2; cudaMemcpy(&b, &mock_clock, 4, 2);", NULL},
};

START_TEST(a_variation_shows_a_wrong_result) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(
        &scratch, "all.h",
        "#include <assert.h>\n#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n"
        "int a, b = 7;\nvoid kernel(unsigned blocks) { a = blocks < 3 ? blocks : 3; }\n");
    const char *text = arena_format(
        scratch.arena, "#include \"all.h\"\nint main(int count, char **arguments) {\n%s\n}\n",
        programs[_i].statements);
    scratch_write(&scratch, "app.cu", text);
    write_report(&scratch, "{\"path\": \"app.cu\"}", programs[_i].rule, programs[_i].finding);
    const char *says = programs[_i].says;
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), !says, output, says ? says : "not reproduced");
    ck_assert_str_eq(scratch_read(&scratch, "app.cu"), text);
    mock_toolkit_finish(&scratch);
}

START_TEST(an_edit_reaches_a_header_and_leaves_it_alone) {
    Scratch scratch = mock_toolkit_start();
    const char *header = "int size = 2;\n";
    scratch_write(&scratch, "my include/size.h", header);
    scratch_write(&scratch, "src/app.cu", "#include <size.h>\nint main() { return size != 4; }\n");
    write_report(&scratch, "{\"path\": \"src/app.cu\"}", "wrong-sizeof",
                 PLACE("my include/size.h", 1, 12, 13)
                     EDIT(PLACE("my include/size.h", 1, 12, 13), "4"));
    const char *folder = _i ? scratch_path(&scratch, "my include") : "src/../my include";
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--", "-I", folder), 0, output, "the suggested edit");
    ck_assert_str_eq(scratch_read(&scratch, "my include/size.h"), header);
    mock_toolkit_finish(&scratch);
}

START_TEST(a_report_of_several_programs_builds_the_right_one) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(&scratch, "one/main.cu", "void init(void);\nint main() { init(); }\n");
    scratch_write(&scratch, "one/init.cu", "void init(void) {}\n");
    scratch_write(&scratch, "two/main.cu", "#include <init.h>\nint\nmain() { init(); }\n");
    scratch_write(&scratch, "two/init.cu", "int *cell(void);\nvoid init(void) { *cell() = 1; }\n");
    scratch_write(&scratch, "two/broken.cu", "#include <missing.h>\n");
    scratch_write(&scratch, "two/include/init.h", "void init(void);\n");
    scratch_write(&scratch, "common/cell.cu", "int *cell(void) { return 0; }\n");
    write_report(&scratch,
                 "{\"path\": \"common/cell.cu\"}, {\"path\": \"one/init.cu\"}, "
                 "{\"path\": \"one/main.cu\"}, {\"path\": \"two/broken.cu\"}, "
                 "{\"path\": \"two/init.cu\"}, "
                 "{\"path\": \"two/main.cu\", \"guessed_includes\": [\"two/include\"]}",
                 "device-pointer-on-host", PLACE("two/init.cu", 2, 19, 26));
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 0, output, "host-fault at init.cu:2");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_findings_units_are_built_too) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(&scratch, "main.c", "void set(int *cell);\nint main() { set(0); }\n");
    scratch_write(&scratch, "set.cu", "void set(int *cell) { *cell = 1; }\n");
    write_report(&scratch, "{\"path\": \"set.cu\"}", "device-pointer-on-host",
                 PLACE("set.cu", 1, 23, 28) ", \"units\": [\"main.c\", \"set.cu\"]");
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 0, output, "host-fault at set.cu:1");
    mock_toolkit_finish(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_variation_shows_a_wrong_result, 0, COUNT_OF(programs));
    tcase_add_loop_test(tests, an_edit_reaches_a_header_and_leaves_it_alone, 0, 2);
    tcase_add_test(tests, a_report_of_several_programs_builds_the_right_one);
    tcase_add_test(tests, a_findings_units_are_built_too);
}
