// cudalint-confirm as a whole, with the real probes and the toolkit in tests/mock-toolkit.
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "project/json_file.h"
#include "rules/catalog.h"
#include "tests/support/mock_toolkit.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char clean_program[] = "int main(void) { return 0; }\n";

// Of the rules that have a symptom, the one with the fewest others.
static const char *rule_with(const char *symptom) {
    const RuleInfo *best = NULL;
    for (const RuleInfo *rule = catalog; rule < catalog + catalog_count; rule++)
        if (text_among(symptom, rule->symptoms) &&
            (!best || strlen(rule->symptoms) < strlen(best->symptoms)))
            best = rule;
    ck_assert_msg(best, "no rule has the symptom %s", symptom);
    return best->name;
}

static const char *finding(const Scratch *scratch, const char *file, int line,
                           const char *symptom) {
    return arena_format(scratch->arena,
                        "{\"version\": 1, \"files\": [{\"path\": \"%s\"}], \"findings\": [{"
                        "\"rule\": \"%s\", \"severity\": \"error\", \"file\": \"%s\", "
                        "\"line\": %d}]}",
                        file, rule_with(symptom), file, line);
}

// Writes a program whose third line is `statement`, and a finding there in app.json.
static void write_app(const Scratch *scratch, const char *statement, const char *symptom) {
    scratch_write(scratch, "my app.cu",
                  arena_format(scratch->arena,
                               "#include <stdlib.h>\n"
                               "int main(int count, char **arguments) { int *cell = 0;\n"
                               "%s\n"
                               "}\n",
                               statement));
    scratch_write(scratch, "app.json", finding(scratch, "my app.cu", 3, symptom));
}

static void write_pair(const Scratch *scratch, const char *name, const char *statement,
                       const char *symptom) {
    Arena *arena = scratch->arena;
    scratch_write(scratch, arena_format(arena, "data/%s.bad.cu", name),
                  arena_format(arena, "int main(void) {\n%s // expect: %s\n}\n", statement,
                               rule_with(symptom)));
    scratch_write(scratch, arena_format(arena, "data/%s.good.cu", name), clean_program);
}

static const struct {
    const char *statement, *symptom;
    int status;
    const char *says;
} statements[] = {
    {"*cell = 1;", "host-fault", 0, "host-fault at my app.cu:3: Segmentation fault"},
    {"cell = malloc(4); free(cell); free(cell);", "host-fault", 0, "host-fault at my app.cu:3"},
    {"\n*cell = 1;", "host-fault", 1, "saw host-fault at my app.cu:4"},
    {"abort();", "host-fault", 1, "it exits with status 134"},
    {"cudaMalloc(&cell, 0);", "cuda-error", 0, "cudaMalloc returned cudaErrorInvalidValue (1)"},
    {"\ncudaMalloc(&cell, 0);", "cuda-error", 1, "saw cuda-error at my app.cu:4"},
    {"cudaMalloc(&cell, 4);", "ignored-failure", 0, "cudaMalloc reported a failure"},
    {"if (cudaMalloc(&cell, 4)) return 3;", "ignored-failure", 1, "not reproduced"},
    {"if (!cudaMalloc(&cell, 4))\ncudaFree(cell);", "ignored-failure", 1, "not reproduced"},
    {"cudaMalloc(&cell, 4);\nreturn cudaGetLastError();", "ignored-failure", 1, "not reproduced"},
    {"if (count > 1) cudaMalloc(&cell, 4);", "ignored-failure", 1, "not reproduced"},
    {"undeclared = 1;", "compile-error", 0, "compile-error at my app.cu:3"},
    {"\nundeclared = 1;", "compile-error", 2, "it does not build"},
    {"undeclared = 1;", "host-fault", 2, "'undeclared' undeclared"},
    {"return 1;", "wrong-result", 1, "--twin"},
};

START_TEST(a_users_program_gets_its_verdict) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, statements[_i].statement, statements[_i].symptom);
    Command command = {.arguments = STRINGS("cudalint-confirm", "-"),
                       .input = scratch_read(&scratch, "app.json")};
    ASSERT_RUN(scratch_run(&scratch, command), statements[_i].status, output, statements[_i].says);
    mock_toolkit_finish(&scratch);
}

START_TEST(the_sanitizers_report_is_evidence_in_json) {
    Scratch scratch = mock_toolkit_start();
    setenv("MOCK_REPORT", "invalid-access", 1);
    scratch_write(&scratch, "faults.cu", clean_program);
    scratch_write(&scratch, "app.json", finding(&scratch, "faults.cu", 6, "invalid-access"));
    Outcome outcome = CONFIRM(&scratch, "--format", "json", "app.json");
    ck_assert_int_eq(outcome.status, 0);
    cJSON *document = cJSON_Parse(outcome.output.data);
    const cJSON *result = cJSON_GetArrayItem(json_member(document, "results"), 0);
    ck_assert_str_eq(json_string(result, "verdict"), "confirmed");
    ASSERT_CONTAINS(json_string(result, "detail"), "Invalid __global__ write");
    ck_assert_str_eq(json_string(json_member(document, "machine"), "gpu"), "Mock GPU");
    cJSON_Delete(document);

    setenv("MOCK_REPORT", "missing", 1);
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 2, output, "left no report");
    mock_toolkit_finish(&scratch);
}

START_TEST(flags_sources_and_arguments_reach_the_program) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "int is_x(char *); if (count == COUNT && is_x(arguments[1])) *cell = 1;",
              "host-fault");
    scratch_write(&scratch, "more.cu", "int is_x(char *text) { return *text == '$'; }\n");
    ASSERT_RUN(
        CONFIRM(&scratch, "app.json", "--source", "more.cu", "--arg", "$(x) y", "--", "-DCOUNT=2"),
        0, output, "1 confirmed (Mock GPU");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_built_binary_is_run_as_it_is) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "*cell = 1;", "host-fault");
    ck_assert_int_eq(RUN(&scratch, "gcc", "-g", "-x", "c", "my app.cu", "-o", "app").status, 0);
    scratch_write(&scratch, "my app.cu", "does not compile");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--binary", "app"), 0, output, "1 confirmed");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--binary", "absent"), 2, output, "No such file");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_twin_shows_a_wrong_result) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "return 1;", "wrong-result");
    scratch_write(&scratch, "fixed.cu", clean_program);
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--twin", "fixed.cu"), 0, output, "wrong-result");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--twin", "my app.cu"), 1, output, "twin fails too");
    mock_toolkit_finish(&scratch);
}

START_TEST(pinned_memory_stands_in_for_managed) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch,
              "void *freopen(); extern void *stdout; freopen(\"log\", \"w\", stdout); "
              "cudaMallocManaged(&cell, 40, 1); cudaFree(cell);",
              "ignored-failure");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--pinned"), 0, output, "with pinned memory");
    ck_assert_str_eq(scratch_read(&scratch, "log"), "pinned 40 3\nfreed pinned\n");
    ASSERT_LACKS(CONFIRM(&scratch, "app.json").output.data, "pinned");
    ck_assert_str_eq(scratch_read(&scratch, "log"), "managed 40 1\n");

    write_app(&scratch, "void __cudaRegisterManagedVar(); __cudaRegisterManagedVar();", "leak");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--pinned"), 1, output, "__managed__ variable");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_coverage_warning_predicts_nothing) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(&scratch, "app.json",
                  "{\"version\": 1, \"files\": [{\"path\": \"a.cu\"}], \"findings\": [{"
                  "\"rule\": \"unreached-kernel\", \"category\": \"coverage\", "
                  "\"severity\": \"warning\", \"file\": \"a.cu\", \"line\": 1}]}");
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 1, errors, "nothing was run");
    mock_toolkit_finish(&scratch);
}
END_TEST

START_TEST(a_run_has_a_time_limit) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "int pause(void); pause();", "host-fault");
    ASSERT_RUN(CONFIRM(&scratch, "app.json", "--timeout", "1"), 1, output, "ran out of time");
    mock_toolkit_finish(&scratch);
}

START_TEST(an_interrupt_leaves_nothing_behind) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "int kill(), getppid(), pause(); kill(getppid(), 15); pause();", "leak");
    Outcome outcome = CONFIRM(&scratch, "app.json");
    ck_assert_int_eq(outcome.signal, 15);
    ck_assert_str_eq(outcome.output.data, "");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_fixture_that_could_hang_is_only_compiled) {
    Scratch scratch = mock_toolkit_start();
    write_pair(&scratch, "hang", "// run: no, it spins\nfor (;;);", "host-fault");
    ASSERT_RUN(CONFIRM(&scratch, "data"), 0, output, "compiled only: it spins");
    scratch_write(&scratch, "data/hang.good.cu", "// run: no, so does this\nint main(void) {}\n");
    ASSERT_RUN(CONFIRM(&scratch, "data"), 1, errors, "nothing was run");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_fixtures_note_is_a_place_for_evidence) {
    Scratch scratch = mock_toolkit_start();
    const char *rule = rule_with("host-fault");
    write_pair(&scratch, "far", "int *cell = 0; *cell = 1;\n;", "host-fault");
    ASSERT_RUN(CONFIRM(&scratch, "data"), 1, output, "not reproduced");
    write_pair(&scratch, "far",
               arena_format(scratch.arena, "int *cell = 0; *cell = 1; // note: %s\n;", rule),
               "host-fault");
    ASSERT_RUN(CONFIRM(&scratch, "data/far.good.cu"), 0, output, "1 confirmed, 1 clean");
    mock_toolkit_finish(&scratch);
}

START_TEST(twins_compile_without_a_gpu) {
    Scratch scratch = mock_toolkit_start();
    setenv("MOCK_GPU", "none", 1);
    write_pair(&scratch, "one", "does not compile", "host-fault");
    ASSERT_RUN(CONFIRM(&scratch, "--compile-twins", "data"), 0, output, "1 compiled");
    scratch_write(&scratch, "data/alike.good.cu", "does not compile");
    ASSERT_RUN(CONFIRM(&scratch, "--compile-twins", "data"), 2, output, "alike.good.cu: not run");
    mock_toolkit_finish(&scratch);
}

START_TEST(evidence_lasts_until_a_fixture_changes) {
    Scratch scratch = mock_toolkit_start();
    Command list = {.arguments = STRINGS("cudalint-confirm", "--evidence", "data/evidence.json",
                                         "--list-stale", "data")};
    Command record = {.arguments = STRINGS("cudalint-confirm", "--evidence", "data/evidence.json",
                                           "--only-stale", "data")};
    write_pair(&scratch, "b", "*(int *)0 = 1;", "host-fault");
    ASSERT_RUN(scratch_run(&scratch, list), 1, output, "data/b.bad.cu: new or changed");
    ASSERT_RUN(scratch_run(&scratch, record), 0, output, "1 confirmed, 1 clean");
    ck_assert_int_eq(scratch_run(&scratch, list).status, 0);

    write_pair(&scratch, "a", ";", "host-fault");
    write_pair(&scratch, "ab", "*(char *)0 = 1;", "host-fault");
    ASSERT_RUN(scratch_run(&scratch, record), 1, output, "1 confirmed, 1 not reproduced, 2 clean");
    ck_assert_str_eq(scratch_run(&scratch, list).output.data, "data/a.bad.cu: not reproduced\n");
    const char *evidence = scratch_read(&scratch, "data/evidence.json");
    ASSERT_CONTAINS(evidence, "a.bad.cu");
    ASSERT_CONTAINS(strstr(evidence, "a.bad.cu"), "\"b.bad.cu\"");

    scratch_write(&scratch, "data/b.good.cu", "int main(void) {}\n");
    ASSERT_RUN(scratch_run(&scratch, list), 1, output, "data/b.bad.cu: new or changed");
    scratch_write(&scratch, "data/evidence.json", "{\"version\": 2}");
    ASSERT_RUN(scratch_run(&scratch, record), 2, errors, "not an evidence file");
    ck_assert_str_eq(scratch_read(&scratch, "data/evidence.json"), "{\"version\": 2}");
    mock_toolkit_finish(&scratch);
}

START_TEST(a_missing_gpu_or_tool_is_named) {
    Scratch scratch = mock_toolkit_start();
    write_app(&scratch, "*cell = 1;", "host-fault");
    setenv("MOCK_GPU", "none", 1);
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 2, errors, "no usable GPU: no CUDA-capable device");
    ASSERT_RUN(CONFIRM(&scratch, "--format=json", "app.json"), 2, output, "\"error\"");
    unsetenv("MOCK_GPU");

    const char *nvcc =
        arena_format(scratch.arena, "#!/bin/sh\nexec '%s/bin/nvcc' \"$@\"\n", getenv("CUDA_PATH"));
    scratch_write(&scratch, "cuda/include/cuda_runtime.h", "");
    setenv("CUDA_PATH", scratch_path(&scratch, "cuda"), 1);
    scratch_write(&scratch, "cuda/bin/nvcc", nvcc);
    scratch_write(&scratch, "cuda/bin/compute-sanitizer", "");
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 2, errors, "cannot run nvcc");
    chmod(scratch_path(&scratch, "cuda/bin/nvcc"), 0700);
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 2, errors, "cannot run compute-sanitizer");
    mock_toolkit_finish(&scratch);
}

static const struct {
    const char *input, *says;
} bad_inputs[] = {
    {"", "not valid JSON"},
    {"{\"version\": 1, \"findings\": [", "not valid JSON"},
    {"[]", "not the output of"},
    {"{\"version\": 2, \"findings\": []}", "of version 2"},
    {"{\"version\": 1, \"findings\": []}", "names no source file"},
    {"{\"version\": 1, \"files\": [{\"path\": \"a.cu\"}], \"findings\": [{}]}", "has no rule"},
    {"{\"version\": 1, \"files\": [{\"path\": \"a.cu\"}], \"findings\": "
     "[{\"rule\": \"new\", \"file\": \"a.cu\", \"line\": 1}]}",
     "there is no rule 'new'"},
};

START_TEST(malformed_findings_are_refused) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(&scratch, "app.json", bad_inputs[_i].input);
    ASSERT_RUN(CONFIRM(&scratch, "app.json"), 2, errors, bad_inputs[_i].says);
    mock_toolkit_finish(&scratch);
}

START_TEST(wrong_usage_is_refused) {
    Scratch scratch = mock_toolkit_start();
    scratch_write(&scratch, "app.cu", clean_program);
    ASSERT_RUN(RUN(&scratch, "cudalint-confirm"), 2, errors, "give either");
    ASSERT_RUN(CONFIRM(&scratch, "app.cu"), 2, errors, "cudalint --format json FILE |");
    ASSERT_RUN(CONFIRM(&scratch, "absent"), 2, errors, "cannot read absent");
    ASSERT_RUN(CONFIRM(&scratch, "--fast", "-"), 2, errors, "unknown option --fast");
    ASSERT_RUN(CONFIRM(&scratch, "-j", "0", "-"), 2, errors, "--jobs takes a number");
    ASSERT_RUN(CONFIRM(&scratch, "--binary", "app", "--pinned", "-"), 2, errors, "not rebuilt");
    ASSERT_RUN(CONFIRM(&scratch, "--help"), 0, output, "usage:");
    mock_toolkit_finish(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_users_program_gets_its_verdict, 0, COUNT_OF(statements));
    tcase_add_test(tests, the_sanitizers_report_is_evidence_in_json);
    tcase_add_test(tests, flags_sources_and_arguments_reach_the_program);
    tcase_add_test(tests, a_built_binary_is_run_as_it_is);
    tcase_add_test(tests, a_twin_shows_a_wrong_result);
    tcase_add_test(tests, pinned_memory_stands_in_for_managed);
    tcase_add_test(tests, a_coverage_warning_predicts_nothing);
    tcase_add_test(tests, a_run_has_a_time_limit);
    tcase_add_test(tests, an_interrupt_leaves_nothing_behind);
    tcase_add_test(tests, a_fixture_that_could_hang_is_only_compiled);
    tcase_add_test(tests, a_fixtures_note_is_a_place_for_evidence);
    tcase_add_test(tests, twins_compile_without_a_gpu);
    tcase_add_test(tests, evidence_lasts_until_a_fixture_changes);
    tcase_add_test(tests, a_missing_gpu_or_tool_is_named);
    tcase_add_loop_test(tests, malformed_findings_are_refused, 0, COUNT_OF(bad_inputs));
    tcase_add_test(tests, wrong_usage_is_refused);
}
