// What a run says about how much it checked, and how it folds what it found.
#include "base/text.h"
#include "project/json_file.h"
#include "report/fold.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#define HEADER "#pragma once\ntemplate <class T> __global__ void scan(T *cells) { *cells = 0; }\n"
#define PARSES "#include \"scan.cuh\"\n"
#define INSTANTIATES                                                                               \
    PARSES "int run(float *cells) { scan<<<1, 1>>>(cells); return cudaGetLastError(); }\n"
#define REMOVED                                                                                    \
    "#ifdef USE_CUDA\nattributes(global) subroutine step()\nend subroutine\n#endif\n"              \
    "subroutine other\nend subroutine\n"

// As "1/2 template partial": the totals, and then the kind of each gap.
static const char *coverage_of(const Scratch *scratch, const char *arguments) {
    const char *command = arena_format(scratch->arena, "cudalint --format json %s", arguments);
    cJSON *report = cJSON_Parse(project_shell(scratch, command).output.data);
    Builder text = {0};
    builder_format(scratch->arena, &text, "%d/%d%s", json_at(report, "coverage checked")->valueint,
                   json_at(report, "coverage kernels")->valueint,
                   cJSON_IsTrue(json_at(report, "coverage complete")) ? " complete" : "");
    JSON_EACH(gap, json_at(report, "coverage gaps"))
        builder_format(scratch->arena, &text, " %s", json_string(gap, "kind"));
    cJSON_Delete(report);
    return builder_text(&text);
}

static const struct {
    const char *first, *second, *coverage, *summary;
} pairs[] = {
    {PARSES, PARSES, "0/1 template", "0 of 1 kernel checked in full; --coverage lists"},
    {PARSES, INSTANTIATES, "1/1 complete", "1 of 1 kernel checked in full\n"},
    {INSTANTIATES, PARSES KERNEL, "2/2 complete", "2 of 2 kernels checked in full\n"},
    {INSTANTIATES, INSTANTIATES, "1/1 complete", "1 of 1 kernel checked in full\n"},
    {INSTANTIATES, PARSES KERNEL "int half = ;\n", "1/2 partial", "1 of at least 2 kernels"},
    {INSTANTIATES, "\xFF\xFEk", "1/1", "1 of at least 1 kernel"},
};

START_TEST(merges_the_coverage_of_files) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "scan.cuh", HEADER);
    scratch_write(&scratch, "a.cu", pairs[_i].first);
    scratch_write(&scratch, "b.cu", pairs[_i].second);
    ck_assert_str_eq(coverage_of(&scratch, "-j2"), pairs[_i].coverage);
    ck_assert_str_eq(coverage_of(&scratch, "-j1 b.cu a.cu"), pairs[_i].coverage); // from the cache
    ASSERT_CONTAINS(RUN(&scratch, "cudalint").errors.data, pairs[_i].summary);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_store_that_did_not_compile_is_not_missing) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu",
                  "__device__ void load(float *to) { *(Missing *)to = 1; }\n"
                  "__global__ void k(float *out) { __shared__ float all[32]; float own[4];\n"
                  "load(own); load(all); out[threadIdx.x] = own[0] + all[0]; }\n"
                  "void f(float *out) { k<<<1, 32>>>(out); }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--ignore=error-check");
    ASSERT_CONTAINS(outcome.errors.data, "no findings in 1 file; 1 not fully analysed");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(leaves_out_the_kernels_of_others) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "third_party/scan.cuh", HEADER);
    scratch_write(&scratch, "a.cu", "#include \"third_party/scan.cuh\"\n" KERNEL);
    ck_assert_str_eq(coverage_of(&scratch, ""), "1/1 complete");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(lists_gaps_without_spoiling_a_format) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", HEADER);
    Outcome text = RUN(&scratch, "cudalint", "--coverage");
    ck_assert_int_eq(text.status, 0);
    ASSERT_CONTAINS(text.output.data, "a.cu:2:36: 'scan' is not checked in full\n");
    ASSERT_CONTAINS(text.output.data, "[template]\n        cure: ");
    Outcome gitlab = RUN(&scratch, "cudalint", "--coverage", "--format=gitlab");
    ck_assert_str_eq(gitlab.output.data, "[]\n");
    ASSERT_CONTAINS(gitlab.errors.data, text.output.data);
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *format, *part;
} formats[] = {
    {"--format=concise", "a.CUF:2:1: warning: 'step' is not checked: "},
    {"--format=json", "\"category\":\t\"coverage\""},
    {"--format=sarif", "\"ruleId\":\t\"preprocessed-kernel\""},
    {"--format=github", "::warning file=a.CUF,line=2,"},
    {"--format=gitlab", "\"check_name\":\t\"preprocessed-kernel\""},
};

START_TEST(every_format_shows_a_coverage_warning) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.CUF", REMOVED);
    Outcome outcome = RUN(&scratch, "cudalint", formats[_i].format);
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.output.data, formats[_i].part);
    ASSERT_CONTAINS(outcome.output.data, "USE_CUDA");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_accepted_gap_passes_and_still_counts) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.CUF", REMOVED);
    ck_assert_str_eq(coverage_of(&scratch, "-- -DUSE_CUDA"), "1/1 complete");
    ck_assert_int_eq(LINT(&scratch, "--ignore", "coverage").status, 0);
    LINT(&scratch, "--write-baseline", "known.json");
    ck_assert_int_eq(LINT(&scratch, "--baseline", "known.json").status, 0);
    project_shell(&scratch, "sed -i '2s/$/ ! cudalint: ignore coverage/' a.CUF");
    ck_assert_str_eq(LINT(&scratch, "a.CUF").findings, "");
    ck_assert_str_eq(coverage_of(&scratch, ""), "0/1 preprocessed");
    scratch_destroy(&scratch);
}
END_TEST

#define FAULT "{ float *p; if (!cudaMalloc(&p, 4)) *p = 1; }"
#define FOUND "[device-pointer-on-host]"

static const struct {
    const char *text, *expected;
} uncalled[] = {
    {"auto hook = [] " FAULT ";", FOUND},
    {"auto make() { return [] " FAULT "; }", FOUND},
    {"int enrol(void (*)()); static int done = enrol([] " FAULT ");", FOUND},
    {"template <class T> void run() " FAULT " void (*table[])() = {run<int>};", FOUND},
    {"template <class T> struct S { S() " FAULT " }; S<int> both[2];", FOUND},
    {"template <class T> struct S { ~S() " FAULT " }; int main() { static S<int> s; }", FOUND},
    {"template <class T> struct S { void run() " FAULT " };"
     "int main() { auto method = &S<int>::run; (S<int>().*method)(); }",
     FOUND},
    {"int main() { void *to = &&end; goto *to; end: " FAULT " }", "computed goto is not followed"},
};

START_TEST(code_that_no_call_leads_to_does_not_pass) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", uncalled[_i].text);
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "a.cu").output.data, uncalled[_i].expected);
    scratch_destroy(&scratch);
}
END_TEST

// Folding

START_TEST(launches_left_to_callers_take_one_line) {
    Scratch scratch = project_create();
    const char *text = KERNEL "\nvoid run(float *cells) {\nfill<<<1, 1>>>(cells);\n"
                              "fill<<<1, 1>>>(cells);\n}\n";
    scratch_write(&scratch, "a.cu", text);
    scratch_write(&scratch, "b.cu", text);
    Outcome outcome = RUN(&scratch, "cudalint");
    ck_assert_str_eq(outcome.output.data,
                     "a.cu:3:1: note: 4 launches are left for a caller to check, the first of them "
                     "here; --format json lists them all [unchecked-launch]\n");
    ck_assert_str_eq(RUN(&scratch, "cudalint", "--format=concise").output.data,
                     outcome.output.data);
    ASSERT_CONTAINS(LINT(&scratch, ".").findings, "b.cu:4:1 note unchecked-launch\n");
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *comment, *config, *findings;
} consequences[] = {
    {"", "{}", "a.cu:2:24 error missing-sizeof\n"},
    {"// cudalint: ignore", "{}", "a.cu:3:5 error copy-overrun\n"},
    {"", "{\"rules\": {\"missing-sizeof\": \"warning\"}}",
     "a.cu:2:24 warning missing-sizeof\na.cu:3:5 error copy-overrun\n"},
};

START_TEST(a_silenced_or_milder_cause_hides_nothing) {
    Scratch scratch = project_create();
    scratch_write(&scratch, ".cudalint.json", consequences[_i].config);
    scratch_write(&scratch, "a.cu",
                  arena_format(scratch.arena,
                               "int main() { float *cells, host[64] = {};\n"
                               "if (cudaMalloc(&cells, 64)) return 1; %s\n"
                               "if (cudaMemcpy(cells, host, 256, cudaMemcpyDefault)) return 1;\n"
                               "return cudaFree(cells); }\n",
                               consequences[_i].comment));
    for (int is_cached = 0; is_cached < 2; is_cached++)
        ck_assert_str_eq(LINT(&scratch, "a.cu").findings, consequences[_i].findings);
    scratch_destroy(&scratch);
}
END_TEST

// Each finding is its severity's initial, its causes, and after a colon what it explains, with one
// letter for each key. Each fold is shown as its kept finding and the number that it took in.
static const struct {
    const char *findings[7], *folds;
} sequences[] = {
    {{"E:a", "Wa", "Eb", "Ea"}, "E:a+2 Eb+0 "}, {{"W:a", "Ea", "Wa", "Ea"}, "W:a+0 Ea+2 "},
    {{"Ea", "Ea", "E:a"}, "Ea+0 Ea+0 E:a+0 "},  {{"E:a", "Ea:b", "Eb"}, "E:a+2 "},
    {{"E:a", "W:b", "Eba"}, "E:a+1 W:b+0 "},    {{"E:a", "Ea", "Ea", "Ea", "Ea", "Ea"}, "E:a+5 "},
};

START_TEST(one_cause_gives_one_finding) {
    Arena *arena = arena_create();
    Findings findings = {0};
    for (const char *const *text = sequences[_i].findings; *text; text++) {
        Finding *finding = NEW(arena, Finding);
        finding->message = *text;
        finding->severity = **text == 'E' ? SEVERITY_ERROR : SEVERITY_WARNING;
        Strings *keys = &finding->causes;
        for (const char *key = *text + 1; *key; key++) {
            if (*key == ':')
                keys = &finding->explains;
            else
                PUSH(arena, keys, arena_substring(arena, key, 1));
        }
        PUSH(arena, &findings, finding);
    }
    Folds folds = folds_of(arena, &findings);
    Builder text = {0};
    EACH(each, &folds) {
        const Fold *fold = *each;
        builder_format(arena, &text, "%s+%zu ", fold->kept->message, fold->folded.count);
        fold_add_notes(arena, fold);
        ck_assert_uint_eq(fold->kept->notes.count, fold->folded.count < 4 ? fold->folded.count : 4);
    }
    ck_assert_str_eq(builder_text(&text), sequences[_i].folds);
    arena_destroy(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, merges_the_coverage_of_files, 0, COUNT_OF(pairs));
    tcase_add_test(tests, a_store_that_did_not_compile_is_not_missing);
    tcase_add_test(tests, leaves_out_the_kernels_of_others);
    tcase_add_test(tests, lists_gaps_without_spoiling_a_format);
    tcase_add_loop_test(tests, every_format_shows_a_coverage_warning, 0, COUNT_OF(formats));
    tcase_add_test(tests, an_accepted_gap_passes_and_still_counts);
    tcase_add_loop_test(tests, code_that_no_call_leads_to_does_not_pass, 0, COUNT_OF(uncalled));
    tcase_add_test(tests, launches_left_to_callers_take_one_line);
    tcase_add_loop_test(tests, a_silenced_or_milder_cause_hides_nothing, 0, COUNT_OF(consequences));
    tcase_add_loop_test(tests, one_cause_gives_one_finding, 0, COUNT_OF(sequences));
}
