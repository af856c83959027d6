// Keeps a number of workers busy, and shows progress.
#include "project/pool.h"

#include "base/heap.h"
#include "base/process.h"
#include "project/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    WATCH_MILLISECONDS = 100,
    STALL_FACTOR = 10,        // times the time limit, for a worker that does nothing
    LONGEST_EXTRA_STALL = 60, // seconds past the time limit
    STACK_BYTES = 96 << 20,   // the lowering and the engine recurse as deeply as the source nests
};

typedef struct {
    const Task *task;
    Target *target; // NULL while the worker is idle
    Child child;
    Arena *scratch;
    double watched; // when it was last looked at
    double spent;   // its processor time then
    double stalled; // for how long it has been seen to use none
} Worker;

static bool work(int descriptor, const void *context) {
    const Worker *worker = context;
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES) {
        stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
    heap_prepare_for_work();
    Result result = worker->task->perform(worker->task->context, worker->scratch, worker->target);
    Builder bytes = result_encode(worker->scratch, &result);
    return write_all(descriptor, bytes.items, bytes.count);
}

static void release(Worker *worker) {
    arena_destroy(worker->scratch);
    worker->target = NULL;
}

static void start(Plan *plan, const Task *task, Worker *worker, Target *target) {
    target->settled = task->recall(task->context, target);
    if (target->settled)
        return;
    *worker = (Worker){task, target, .scratch = arena_create(), .watched = seconds_now()};
    if (child_start(&worker->child, work, worker))
        return;
    target_fail(
        target, STATUS_FAILED,
        arena_format(plan->arena, "cannot start a worker: %s; try a smaller -j", strerror(errno)));
    release(worker);
}

static const char *cause_of_death(Arena *arena, int status) {
    if (!WIFSIGNALED(status))
        return "its worker stopped without a result; see any message above";
    int signal = WTERMSIG(status);
    if (signal == SIGKILL || signal == SIGTERM)
        return "its worker was killed; if memory ran out, try a smaller -j";
    return arena_format(arena,
                        "its worker crashed (%s); exclude the file, and please report it as a bug",
                        strsignal(signal));
}

static void finish(Plan *plan, Worker *worker) {
    Target *target = worker->target;
    Bytes output = {worker->child.output.items, worker->child.output.count};
    target->settled = true;
    if (!child_succeeded(&worker->child) || !result_decode(plan->arena, output, &target->result))
        target_fail(target, STATUS_FAILED, cause_of_death(plan->arena, worker->child.status));
    release(worker);
}

// The time limit counts processor time, so that a busy machine gives the same result. A worker that
// is blocked, as on a header that is a pipe, uses none, and is given up on after a long while.
static const char *limit_passed(Plan *plan, Worker *worker) {
    const Settings *settings = plan->settings;
    double spent = child_seconds(&worker->child);
    worker->stalled = spent > worker->spent ? 0 : worker->stalled + WATCH_MILLISECONDS / 1000.0;
    worker->watched = seconds_now();
    worker->spent = spent;
    double limit = settings->seconds_per_file;
    if (spent > limit)
        return arena_format(plan->arena, "it passed the time limit of %.0f s; raise --time-limit",
                            limit);
    if (worker->stalled > fmin(STALL_FACTOR * limit, limit + LONGEST_EXTRA_STALL))
        return arena_format(plan->arena,
                            "it was blocked for far longer than the time limit of %.0f s; see "
                            "whether it includes a pipe or a device",
                            limit);
    if (child_megabytes(&worker->child) > (size_t)settings->megabytes_per_file)
        return arena_format(plan->arena,
                            "it passed the memory limit of %d MiB; raise --memory-limit",
                            settings->megabytes_per_file);
    return NULL;
}

static void enforce_limits(Plan *plan, Worker *worker) {
    bool is_due = (seconds_now() - worker->watched) * 1000 >= WATCH_MILLISECONDS;
    const char *reason = is_due ? limit_passed(plan, worker) : NULL;
    if (!reason)
        return;
    child_stop(&worker->child);
    target_fail(worker->target, STATUS_PARTIAL, reason);
    release(worker);
}

// Waits a moment for the workers, and returns how many of them had a target.
static size_t attend(Plan *plan, Worker *workers, struct pollfd *watched, size_t count) {
    size_t busy = 0;
    for (size_t index = 0; index < count; index++) {
        watched[index] = (struct pollfd){
            workers[index].target ? workers[index].child.descriptor : -1, POLLIN, 0};
        busy += workers[index].target != NULL;
    }
    if (busy)
        poll(watched, count, WATCH_MILLISECONDS);
    for (size_t index = 0; index < count; index++) {
        Worker *worker = &workers[index];
        if (worker->target && !watched[index].revents)
            enforce_limits(plan, worker);
        else if (worker->target && !child_collect(worker->scratch, &worker->child))
            finish(plan, worker);
    }
    return busy;
}

void pool_run(Plan *plan, const Targets *targets, const Task *task) {
    size_t count = (size_t)plan->settings->jobs;
    count = count < targets->count ? count : targets->count;
    Worker *workers = NEW_ARRAY(plan->arena, Worker, count);
    struct pollfd *watched = NEW_ARRAY(plan->arena, struct pollfd, count);
    bool progress = plan->settings->progress && targets->count > 1;
    size_t next = 0;
    do {
        for (size_t index = 0; index < count && next < targets->count;) {
            if (workers[index].target) {
                index++;
                continue;
            }
            start(plan, task, &workers[index], targets->items[next++]);
            if (progress && workers[index].target)
                fprintf(stderr, "\r%s file %zu of %zu", task->activity, next, targets->count);
        }
    } while (attend(plan, workers, watched, count) || next < targets->count);
    if (progress)
        fputs("\r\033[K", stderr);
}
