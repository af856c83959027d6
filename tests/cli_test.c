// The command line's contract: its output, its exit status, and bad input of every kind.
#include "base/text.h"
#include "project/child.h"
#include "project/words.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOUND "a.cu:2:45 error " BUG_RULE "\n"

START_TEST(prints_like_a_compiler) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", KERNEL "\n\t" LAUNCH);
    Outcome outcome = RUN(&scratch, "cudalint", "a.cu");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert(text_starts_with(outcome.output.data, "a.cu:2:46: error: "));
    ASSERT_CONTAINS(outcome.output.data,
                    " [" BUG_RULE "]\n    2 |     " LAUNCH "\n"
                    "      |                                                 ^~~~~\n");
    ASSERT_CONTAINS(outcome.output.data, "\na.cu:1:38: note: ");
    ASSERT_CONTAINS(outcome.output.data, "\nhelp: ");
    ASSERT_LACKS(outcome.output.data, "\033");
    ck_assert_str_eq(outcome.errors.data,
                     "cudalint: 1 error in 1 file\ncudalint: 1 of 1 kernel checked in full\n");
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "--color=always", "a.cu").output.data, "\033[1;31m");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(folds_unchecked_calls_below_errors) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu",
                  "void first() { cudaSetDevice(0); }\nvoid second() { cudaSetDevice(1); }\n"
                  "void third() { cudaSetDevice(2); }\n" BUG);
    const char *text = RUN(&scratch, "cudalint", "a.cu").output.data;
    ck_assert(text_starts_with(text, "a.cu:5:45: error: "));
    ASSERT_CONTAINS(text, "2 more like it in this file, on lines 2, 3\n");
    ASSERT_LACKS(text, "second");
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "--format=concise", "a.cu").output.data,
                    "a.cu:3:16: warning: ");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(documents_every_option) {
    Scratch scratch = project_create();
    Bytes manual;
    ck_assert(file_read(scratch.arena, "man/cudalint.1", &manual));
    Strings words =
        words_of_list(scratch.arena, RUN(&scratch, "cudalint", "--help").output.data, " \n,");
    Builder plain = {0};
    for (const char *at = manual.data; *at; at++)
        builder_append(scratch.arena, &plain, at, *at != '\\');
    ck_assert_uint_gt(words.count, 100);
    EACH(word, &words)
        if (text_starts_with(*word, "--"))
            ASSERT_CONTAINS(builder_text(&plain), *word);
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "--list-rules").output.data, BUG_RULE " ");
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "--explain", BUG_RULE).output.data, "## Use instead");
    ck_assert_str_eq(RUN(&scratch, "cudalint", "--version").output.data, "cudalint " VERSION "\n");
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *command, *message;
} refusals[] = {
    {"cudalint --formt json", "did you mean '--format'?"},
    {"cudalint -Iinclude a.cu", "compiler flags go after '--'"},
    {"cudalint --format yaml", "--format takes text, "},
    {"cudalint --select rase", "did you mean 'race'?"},
    {"cudalint --select race --ignore race", "nothing would be checked"},
    {"cudalint --explain nothing-like-it", "no rule or category"},
    {"cudalint --shard 3/2", "K from 1 to N"},
    {"cudalint -j0", "a positive number"},
    {"cudalint --output", "needs a value"},
    {"cudalint -o a.cu", "names a source file"},
    {"cudalint --stdin-filename a.cu b.cu", "no other path"},
    {"cudalint a.cu >/dev/full", "No space left on device"},
    {"cudalint a.cu -o gone/report", "cannot write to gone/report"},
};

START_TEST(refuses_wrong_usage) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", BUG);
    Outcome outcome = project_shell(&scratch, refusals[_i].command);
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.errors.data, refusals[_i].message);
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *making, *path, *status, *message;
} faults[] = {
    {"true", "b.cu", "failed", "no such file"},
    {"mkdir b", "b", "failed", "no CUDA or Fortran sources"},
    {"printf 'ELF\\0\\1' >b.cu", "b.cu", "failed", "binary file"},
    {"printf '\\377\\376i\\0' >b.cu", "b.cu", "failed", "UTF-16"},
    {"echo text >b.txt", "b.txt", "failed", "-x cu"},
    {"mkfifo b.cu", "b.cu", "failed", "not a regular file"},
    {"ln -s b.cu b.cu", "b.cu", "failed", "cannot read it"},
    {"truncate -s 33M b.cu", "b.cu", "failed", "limit of 32 MiB"},
    {"echo '#include \"gone.h\"' >b.cu", "b.cu", "partial", "gone.h"},
    {"echo 'int f( {' >b.cu", "b.cu", "partial", "b.cu:1"},
};

START_TEST(names_bad_input_and_goes_on) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", BUG);
    ck_assert_int_eq(project_shell(&scratch, faults[_i].making).status, 0);
    Lint lint = LINT(&scratch, "a.cu", faults[_i].path);
    ck_assert_str_eq(lint.findings, FOUND);
    ck_assert_str_eq(lint.files, arena_format(scratch.arena, "a.cu analyzed\n%s %s\n",
                                              faults[_i].path, faults[_i].status));
    ASSERT_CONTAINS(lint.errors, faults[_i].message);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(names_a_missing_toolkit_once) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", BUG);
    scratch_write(&scratch, "b.cu", BUG);
    Lint lint = LINT(&scratch, "--cuda-path", "nowhere");
    ck_assert_str_eq(lint.files, "a.cu failed\nb.cu failed\n");
    ck_assert(text_starts_with(lint.errors, "cudalint: a.cu, b.cu: there is no CUDA toolkit at "));
    ck_assert_str_eq(strchr(lint.errors, '\n'), "\n");
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *name, *text, *place;
} spellings[] = {
    {"a.cu", "\xef\xbb\xbf" KERNEL LAUNCH, "a.cu:1:97"},
    {"a.cu", "\r\n" KERNEL "\r\n" LAUNCH "\r\n", "a.cu:3:45"},
    {"a.cu", KERNEL "\n/*\xc3\xa9*/" LAUNCH, "a.cu:2:50"},
    {"a.cu", KERNEL "\n/*\xe9*/" LAUNCH, "a.cu:2:50"},
    {"a.cu", "// \xd6\xd0\xce\xc4\n" BUG, "a.cu:3:45"},
    {"it's \"a\" d\xc3\xa9j\xc3\xa0/a b.cu", BUG, "it's \"a\" d\xc3\xa9j\xc3\xa0/a b.cu:2:45"},
    {"A.CU", BUG, "A.CU:2:45"},
    {"caf\xe9.cu", BUG, "caf\xef\xbf\xbd.cu:2:45"},
};

START_TEST(reads_files_as_people_save_them) {
    Scratch scratch = project_create();
    scratch_write(&scratch, spellings[_i].name, spellings[_i].text);
    ck_assert_str_eq(LINT(&scratch, ".").findings,
                     arena_format(scratch.arena, "%s error " BUG_RULE "\n", spellings[_i].place));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(keeps_source_text_from_the_terminal) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", KERNEL "/* \033[2J \xff */" LAUNCH);
    ASSERT_CONTAINS(RUN(&scratch, "cudalint").output.data, "/* \xef\xbf\xbd[2J \xef\xbf\xbd */");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(checks_standard_input) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "src/kernel.cuh", KERNEL "\n");
    Outcome outcome = scratch_run(
        &scratch, (Command){.arguments = STRINGS("cudalint", "--stdin-filename", "src/unsaved.cu"),
                            .input = "#include \"kernel.cuh\"\n" LAUNCH});
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.output.data, "src/kernel.cuh:1:38: note");
    ASSERT_CONTAINS(outcome.output.data, "src/unsaved.cu:2:45: error");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(keeps_the_old_report_if_the_disk_fills) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", BUG);
    scratch_write(&scratch, "out/report", "old");
    ck_assert_int_eq(
        project_shell(&scratch, "trap '' XFSZ; ulimit -f 0; cudalint --no-cache -o out/report")
            .status,
        2);
    ck_assert_str_eq(project_shell(&scratch, "cat out/*").output.data, "old");
    ck_assert_str_eq(RUN(&scratch, "cudalint", "-o", "out/report").output.data, "");
    ASSERT_CONTAINS(scratch_read(&scratch, "out/report"), BUG_RULE);
    scratch_destroy(&scratch);
}
END_TEST

// Workers

// The worker for a.cu never ends, since its header is a pipe that no one writes to.
static Scratch project_that_hangs(void) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", "#include \"pipe.inc\"\n");
    scratch_write(&scratch, "b.cu", BUG);
    ck_assert_int_eq(RUN(&scratch, "mkfifo", "pipe.inc").status, 0);
    return scratch;
}

START_TEST(stops_a_worker_at_its_limits) {
    Scratch scratch = project_that_hangs();
    Lint lint = LINT(&scratch, "a.cu", "--time-limit=1");
    ck_assert_str_eq(lint.files, "a.cu partial\n");
    ASSERT_CONTAINS(lint.errors, "blocked for far longer than the time limit of 1 s");
    scratch_write(
        &scratch, "busy.cu",
        "#if __INCLUDE_LEVEL__ < 60\n#include \"busy.cu\"\n#include \"busy.cu\"\n#endif\n");
    ASSERT_CONTAINS(LINT(&scratch, "busy.cu", "--time-limit=1").errors, "passed the time limit");
    ASSERT_CONTAINS(LINT(&scratch, "a.cu", "--memory-limit=1").errors, "memory limit of 1 MiB");
    scratch_destroy(&scratch);
}
END_TEST

// The pipe keeps the worker waiting for longer than its limit.
START_TEST(waiting_does_not_count_as_time) {
    Scratch scratch = project_that_hangs();
    LINT(&scratch, "b.cu"); // precompiles
    Outcome outcome = project_shell(&scratch, "cudalint --time-limit=1 a.cu & (exec 3>pipe.inc; rm "
                                              "pipe.inc; : >pipe.inc; sleep 2); wait $!");
    ck_assert_msg(outcome.status == 0, "%s", outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

static bool run_both_files(int descriptor, const void *folder) {
    dup2(descriptor, STDOUT_FILENO);
    dup2(descriptor, STDERR_FILENO);
    signal(SIGINT, SIG_DFL);
    return chdir(folder) == 0 &&
           execlp("cudalint", "cudalint", "-j1", "a.cu", "b.cu", (char *)NULL) == 0;
}

static pid_t first_worker(const Scratch *scratch, pid_t parent) {
    const char *path = arena_format(scratch->arena, "/proc/%d/task/%d/children", parent, parent);
    for (;; usleep(10000)) {
        pid_t worker = (pid_t)strtol(scratch_read(scratch, path), NULL, 10);
        if (worker)
            return worker;
    }
}

// The output ends only when the workers, which share its pipe, have ended too.
static Child signalled_run(const Scratch *scratch, bool signal_worker, int signal) {
    Child run;
    ck_assert(child_start(&run, run_both_files, scratch->folder));
    pid_t worker = first_worker(scratch, run.id);
    kill(signal_worker ? worker : run.id, signal);
    while (child_collect(scratch->arena, &run))
        continue;
    return run;
}

START_TEST(loses_one_file_with_a_worker) {
    Scratch scratch = project_that_hangs();
    Child run = signalled_run(&scratch, true, SIGKILL);
    ck_assert_int_eq(WEXITSTATUS(run.status), 2);
    ASSERT_CONTAINS(builder_text(&run.output), "a.cu: its worker was killed");
    ASSERT_CONTAINS(builder_text(&run.output), "b.cu:2:45: error");
    scratch_destroy(&scratch);
}
END_TEST

// The worker has read _.cu, and is killed while it waits at the pipe. Its successor finds a file
// there.
START_TEST(tries_a_file_again_if_its_worker_was_not_new) {
    Scratch scratch = project_that_hangs();
    scratch_write(&scratch, "_.cu", BUG);
    Outcome outcome = project_shell(
        &scratch, "cudalint -j1 _.cu a.cu & exec 3>pipe.inc; rm pipe.inc; : >pipe.inc; "
                  "kill -KILL $(cat /proc/$!/task/$!/children); wait $!");
    ck_assert_msg(outcome.status == 1, "%s", outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(leaves_no_worker_after_an_interrupt) {
    Scratch scratch = project_that_hangs();
    Child run = signalled_run(&scratch, false, SIGINT);
    ck_assert(WIFSIGNALED(run.status));
    ck_assert_str_eq(builder_text(&run.output), "");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, prints_like_a_compiler);
    tcase_add_test(tests, folds_unchecked_calls_below_errors);
    tcase_add_test(tests, documents_every_option);
    tcase_add_loop_test(tests, refuses_wrong_usage, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, names_bad_input_and_goes_on, 0, COUNT_OF(faults));
    tcase_add_test(tests, names_a_missing_toolkit_once);
    tcase_add_loop_test(tests, reads_files_as_people_save_them, 0, COUNT_OF(spellings));
    tcase_add_test(tests, keeps_source_text_from_the_terminal);
    tcase_add_test(tests, checks_standard_input);
    tcase_add_test(tests, keeps_the_old_report_if_the_disk_fills);
    tcase_add_test(tests, stops_a_worker_at_its_limits);
    tcase_add_test(tests, waiting_does_not_count_as_time);
    tcase_add_test(tests, loses_one_file_with_a_worker);
    tcase_add_test(tests, tries_a_file_again_if_its_worker_was_not_new);
    tcase_add_test(tests, leaves_no_worker_after_an_interrupt);
}
