// Tests that the search for races finishes on large inputs, and that the solver tells "unknown"
// from "no". What counts as a race is shown by the fixtures.
#include "base/text.h"
#include "solver/solver.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

static const char racy_end[] = "  t[x] = r; p[i] = t[127 - x]; }\n";
static const char head[] = "(float *p, float *q, int n) { __shared__ float t[128], s[128];\n"
                           "  int x = threadIdx.x, i = blockIdx.x * 128 + x; float r = p[i];\n";

// Each is repeated with every '#' replaced by a count.
static const char *const correct_steps[] = {
    "q[i * 400 + #] += r;",
    "if (i + 1024 * # < n) q[i + 1024 * #] += r;",
    "q[(i / 16 * 20 + # / 20) * n + i % 16 * 20 + # % 20] += r;",
    "q[(i / 16 * 20 + # / 20) * 4096 + i % 16 * 20 + # % 20] += r;",
    "s[x] = r; __syncthreads(); r += s[(x + #) % 128]; __syncthreads();",
    "s[x] = r; __syncwarp(); r += s[x / 32 * 32 + # % 32]; __syncwarp();",
};

static int count_of(const char *text, const char *word) {
    int count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

// Asserts that there are so many races, and no other finding and no gap.
static void assert_races(Scratch *scratch, const Builder *text, int races) {
    scratch_write(scratch, "a.cu", builder_text(text));
    Outcome outcome =
        RUN(scratch, "cudalint", "-q", "--format", "concise", "--select", "race,coverage", "a.cu");
    ck_assert_int_eq(count_of(outcome.output.data, "[shared-memory-race]"), races);
    ck_assert_int_eq(count_of(outcome.output.data, "\n"), races);
    scratch_destroy(scratch);
}

START_TEST(finds_the_race_after_hundreds_of_accesses) {
    Scratch scratch = scratch_create();
    Builder text = {0};
    builder_format(scratch.arena, &text, "__global__ void k%s", head);
    for (int count = 0; count < 400; count++) {
        for (const char *letter = correct_steps[_i]; *letter; letter++)
            builder_format(scratch.arena, &text, *letter == '#' ? "%d" : "%c",
                           *letter == '#' ? count : *letter);
        builder_format(scratch.arena, &text, "\n");
    }
    builder_format(scratch.arena, &text, "%s%s", racy_end,
                   "void run(float *p, float *q, int n) { k<<<8, 128>>>(p, q, n); }\n");
    assert_races(&scratch, &text, 1);
}
END_TEST

START_TEST(earlier_kernels_do_not_starve_later_ones) {
    enum {
        KERNELS = 500
    };
    Scratch scratch = scratch_create();
    Builder text = {0};
    for (int number = 0; number < KERNELS; number++)
        builder_format(scratch.arena, &text, "__global__ void k%d%s%s", number, head, racy_end);
    builder_format(scratch.arena, &text, "void run(float *p) {\n");
    for (int number = 0; number < KERNELS; number++)
        builder_format(scratch.arena, &text, "  k%d<<<1, 128>>>(p, p, 1);\n", number);
    builder_format(scratch.arena, &text, "}\n");
    assert_races(&scratch, &text, KERNELS);
}
END_TEST

START_TEST(a_spent_budget_is_not_a_no_whoever_asked_before) {
    Arena *arena = arena_create();
    Smt smt = {0};
    Terms *terms = terms_create(arena);
    Solver solver = {
        .arena = arena, .terms = terms, .smt = &smt, .precedents = &(Precedents){.arena = arena}};
    Term x = term_symbol(terms, (Symbol){.depends = DEPENDS_ITERATION, .range = {0, 5000}});
    Term square = term_multiply(terms, x, x);
    Term is_root = term_equal(terms, square, term_constant(terms, 49));
    Valuation witness;
    Budget ample = {.work_left = 1000000}, spent = {0};
    ck_assert_int_eq(solver_ask(&solver, &ample, is_root, &witness), ANSWER_YES);
    ck_assert_int_eq(witness_value(&witness, x), 7);
    ck_assert_int_eq(solver_ask(&solver, &spent, is_root, &witness), ANSWER_OVER_BUDGET);
    Budget second = {.work_left = 1000000};
    ck_assert_int_eq(solver_ask(&solver, &second, is_root, &witness), ANSWER_YES);
    ck_assert_int_eq(second.work_left, ample.work_left);
    smt_close(&smt);
    arena_destroy(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, finds_the_race_after_hundreds_of_accesses, 0,
                        COUNT_OF(correct_steps));
    tcase_add_test(tests, earlier_kernels_do_not_starve_later_ones);
    tcase_add_test(tests, a_spent_budget_is_not_a_no_whoever_asked_before);
}
