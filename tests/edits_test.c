// After an edit, an analysis stands if nothing that it read has changed, and only then.
#include "base/text.h"
#include "link/shift.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Between them they have findings with notes in other files, fixes, a gap and a static global.
static const struct {
    const char *name, *text;
} files[] = {
    {"common.h", "#pragma once\n"
                 "void report(cudaError_t status, int line);\n"
                 "#define CHECK(call) report(call, __LINE__)\n"
                 "inline int unused() { return 1; }\n"
                 "inline int threads() { return 64; }\n"
                 "float *make();\n"
                 "void start(float *cells);\n"},
    {"make.cu", "#include \"common.h\"\n"
                "#include <stdlib.h>\n"
                "static float *kept;\n"
                "void report(cudaError_t status, int line) { if (status) exit(line); }\n"
                "void spare() {\n"
                "    CHECK(cudaDeviceSynchronize());\n"
                "}\n"
                "float *make() {\n"
                "    CHECK(cudaMalloc(&kept, 128));\n"
                "    cudaMemset(kept, 0, 128);\n"
                "    return kept;\n"
                "}\n"},
    {"fill.cu", "#include \"common.h\"\n"
                "__device__ void unseen(float *);\n"
                "__global__ void other(float *cells) { unseen(cells); }\n"
                "__global__ void fill(float *cells) {\n"
                "    auto one = [] { return 1; };\n"
                "    cells[threadIdx.x] = one();\n"
                "}\n"
                "void start(float *cells) {\n"
                "    fill<<<1, threads()>>>(cells);\n"
                "}\n"},
    {"main.cu", "#include \"common.h\"\n"
                "int main() {\n"
                "    float *cells = make();\n"
                "    start(cells);\n"
                "    return *cells;\n"
                "}"},
};

typedef struct {
    Scratch scratch;
    const char *texts[COUNT_OF(files)];
    int runs;
} Session;

// Returns how many analyses stood. Another flag makes other keys, and shares precompiled headers.
static int check_against_fresh_run(Session *session) {
    const Scratch *scratch = &session->scratch;
    const char *command = "cudalint --format json --coverage --stats";
    Outcome warm = project_shell(scratch, command);
    const char *fresh = session->runs++ == 1
                            ? "--no-cache"
                            : arena_format(scratch->arena, "-- -Xptxas -O%d", session->runs);
    ck_assert_str_eq(
        warm.output.data,
        project_shell(scratch, arena_format(scratch->arena, "%s %s", command, fresh)).output.data);
    const char *count = strstr(warm.errors.data, "touched: ");
    return count ? (int)strtol(count + strlen("touched: "), NULL, 10) : 0;
}

static Session begin_session(void) {
    Session session = {project_create(), {0}, 0};
    for (size_t file = 0; file < COUNT_OF(files); file++)
        scratch_write(&session.scratch, files[file].name, session.texts[file] = files[file].text);
    ck_assert_int_eq(check_against_fresh_run(&session), 0);
    return session;
}

static void splice(Session *session, size_t file, const char *at, size_t length, const char *new) {
    const char *text = session->texts[file];
    session->texts[file] =
        arena_format(session->scratch.arena, "%.*s%s%s", (int)(at - text), text, new, at + length);
    scratch_write(&session->scratch, files[file].name, session->texts[file]);
}

static const struct {
    size_t file;
    const char *old, *new;
    int standing; // of the analyses that used the file
} edits[] = {
    {1, "#include", "// two more\n// lines\n#include", 2},
    {0, "#pragma once\n", "#pragma once\n\n", 3},
    {3, "cells;\n}", "cells;\n}\n// the end\n", 1},
    {0, "return 1;", "\nreturn 2;", 3},
    {0, "return 64;", "return 32;", 1},
    {1, "void spare() {\n", "void spare() {\n    CHECK(cudaSetDevice(0));\n", 1},
    {1, "&kept, 128", "&kept, 256", 0},
    {2, "#include", "// the lambda's name changes\n#include", 2},
    {2, "    fill<<<", "        fill<<<", 0},
    {0, "report(call, __LINE__)", "(void)(call)", 1},
};

START_TEST(an_analysis_stands_unless_it_read_what_changed) {
    Session session = begin_session();
    for (size_t index = 0; index < COUNT_OF(edits); index++) {
        size_t file = edits[index].file;
        splice(&session, file, strstr(session.texts[file], edits[index].old),
               strlen(edits[index].old), edits[index].new);
        int standing = check_against_fresh_run(&session);
        ck_assert_msg(standing == edits[index].standing, "%d after edit %zu", standing, index);
    }
    scratch_destroy(&session.scratch);
}
END_TEST

START_TEST(random_lines_may_come_and_go) {
    static const char *const lines[] = {"\n", "// a comment\n", "#define SPARE\n", ";\n", ""};
    Session session = begin_session();
    unsigned seed = (unsigned)_i + 1;
    int standing = 0;
    for (int edit = 0; edit < 16; edit++) {
        size_t file = (size_t)rand_r(&seed) % COUNT_OF(files);
        const char *text = session.texts[file], *at = text + (size_t)rand_r(&seed) % strlen(text);
        while (at > text && at[-1] != '\n')
            at--;
        const char *line = lines[(size_t)rand_r(&seed) % COUNT_OF(lines)];
        splice(&session, file, at, *line || *at != ' ' ? 0 : strcspn(at, "\n") + 1, line);
        standing += check_against_fresh_run(&session);
    }
    ck_assert_int_gt(standing, 4);
    scratch_destroy(&session.scratch);
}
END_TEST

START_TEST(a_span_moves_only_with_all_of_its_lines) {
    Arena *arena = arena_create();
    char before[] = "a\n}\nb\n}\nc\n}", after[] = "new\na\n}\nB\n}\nmore\nc\n}\n";
    Shift shift =
        shift_between(arena, (Bytes){before, strlen(before)}, (Bytes){after, strlen(after)});
    Location last = {.line = 5, .offset = 8, .length = 3};
    ck_assert(shift_move(&shift, BEFORE_EDIT, &last));
    ck_assert_uint_eq(last.line, 7);
    ck_assert_str_eq(after + last.offset, "c\n}\n");
    ck_assert(shift_move(&shift, AFTER_EDIT, &last));
    ck_assert_uint_eq(last.offset, 8);
    ck_assert(shift_move(&shift, BEFORE_EDIT, &(Location){.offset = 0, .length = 3}));
    ck_assert(!shift_move(&shift, BEFORE_EDIT, &(Location){.offset = 4, .length = 1}));
    ck_assert(!shift_move(&shift, BEFORE_EDIT, &(Location){.offset = 0, .length = 11}));
    ck_assert(!shift_move(&shift, AFTER_EDIT, &(Location){.offset = 0, .length = 1}));
    arena_destroy(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_analysis_stands_unless_it_read_what_changed);
    tcase_add_loop_test(tests, random_lines_may_come_and_go, 0, 2);
    tcase_add_test(tests, a_span_moves_only_with_all_of_its_lines);
}
