// Keeps a number of workers busy and within their limits, and shows progress.
#include "project/pool.h"

#include "base/process.h"
#include "project/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    WATCH_MILLISECONDS = 100,
    STALL_FACTOR = 10,        // times the time limit, for a worker that does nothing
    LONGEST_EXTRA_STALL = 60, // seconds past the time limit
    KEPT_MEGABYTES = 768,     // a process that has grown larger gets no other target
};

// A worker, and what has been seen of it on its present target.
typedef struct {
    Worker worker;
    double watched; // when it was last looked at
    double spent;   // its processor time then
    double stalled; // for how long it has been seen to use none
} Post;

static void assign(Plan *plan, const Task *task, Post *post, Target *target) {
    *post = (Post){post->worker, .watched = seconds_now()};
    if (!worker_begin(&post->worker, task, target))
        target_fail(target, STATUS_FAILED,
                    arena_format(plan->arena, "cannot start a worker: %s; try a smaller -j",
                                 strerror(errno)));
}

static void give_up(Worker *worker, FileStatus status, const char *reason) {
    child_stop(&worker->child);
    target_fail(worker->target, status, reason);
    worker_release(worker);
}

// No file fails for what an earlier one has left in the process, so it is tried again in a new one.
static void retry_or_give_up(Plan *plan, Post *post, FileStatus status, const char *reason) {
    Worker *worker = &post->worker;
    Target *target = worker->target;
    if (!worker->is_used) {
        give_up(worker, status, reason);
        return;
    }
    child_stop(&worker->child);
    worker_release(worker);
    assign(plan, worker->task, post, target);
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

// A file may have failed because libclang crashed, and then its state cannot be trusted.
static void finish(Worker *worker) {
    worker->target->settled = true;
    if (worker->target->result.status == STATUS_FAILED ||
        child_megabytes(&worker->child) > KEPT_MEGABYTES)
        child_stop(&worker->child);
    worker_release(worker);
}

static void collect(Plan *plan, Post *post) {
    Worker *worker = &post->worker;
    WorkerState state = worker_collect(plan->arena, worker);
    if (state == WORKER_DONE)
        finish(worker);
    else if (state == WORKER_LOST)
        retry_or_give_up(plan, post, STATUS_FAILED,
                         cause_of_death(plan->arena, worker->child.status));
}

// The time limit counts processor time, so that a busy machine gives the same result. A worker that
// is blocked, as on a header that is a pipe, uses none, and is given up on after a long while.
static const char *time_passed(Plan *plan, Post *post) {
    double spent = worker_seconds(&post->worker);
    post->stalled = spent > post->spent ? 0 : post->stalled + WATCH_MILLISECONDS / 1000.0;
    post->spent = spent;
    double limit = plan->settings->seconds_per_file;
    if (spent > limit)
        return arena_format(plan->arena, "it passed the time limit of %.0f s; raise --time-limit",
                            limit);
    if (post->stalled > fmin(STALL_FACTOR * limit, limit + LONGEST_EXTRA_STALL))
        return arena_format(plan->arena,
                            "it was blocked for far longer than the time limit of %.0f s; see "
                            "whether it includes a pipe or a device",
                            limit);
    return NULL;
}

static void enforce_limits(Plan *plan, Post *post) {
    if ((seconds_now() - post->watched) * 1000 < WATCH_MILLISECONDS)
        return;
    post->watched = seconds_now();
    const char *reason = time_passed(plan, post);
    int megabytes = plan->settings->megabytes_per_file;
    if (reason)
        give_up(&post->worker, STATUS_PARTIAL, reason);
    else if (child_megabytes(&post->worker.child) > (size_t)megabytes)
        retry_or_give_up(plan, post, STATUS_PARTIAL,
                         arena_format(plan->arena,
                                      "it passed the memory limit of %d MiB; raise --memory-limit",
                                      megabytes));
}

// Waits a moment for the workers, and returns how many of them had a target. One that has none by
// now will get no more.
static size_t attend(Plan *plan, Post *posts, struct pollfd *watched, size_t count) {
    size_t busy = 0;
    for (size_t index = 0; index < count; index++) {
        Worker *worker = &posts[index].worker;
        if (!worker->target)
            child_stop(&worker->child);
        watched[index] = (struct pollfd){worker->target ? worker->child.descriptor : -1, POLLIN, 0};
        busy += worker->target != NULL;
    }
    if (busy)
        poll(watched, count, WATCH_MILLISECONDS);
    for (size_t index = 0; index < count; index++)
        if (posts[index].worker.target)
            (watched[index].revents ? collect : enforce_limits)(plan, &posts[index]);
    return busy;
}

void pool_run(Plan *plan, const Targets *targets, const Task *task) {
    size_t count = (size_t)plan->settings->jobs;
    count = count < targets->count ? count : targets->count;
    Post *posts = NEW_ARRAY(plan->arena, Post, count);
    struct pollfd *watched = NEW_ARRAY(plan->arena, struct pollfd, count);
    bool progress = plan->settings->progress && targets->count > 1;
    size_t next = 0;
    do {
        for (Post *post = posts; post < posts + count; post++)
            while (!post->worker.target && next < targets->count) {
                Target *target = targets->items[next++];
                target->settled = task->recall(task->context, target);
                if (!target->settled)
                    assign(plan, task, post, target);
                if (progress && post->worker.target)
                    fprintf(stderr, "\r%s file %zu of %zu", task->activity, next, targets->count);
            }
    } while (attend(plan, posts, watched, count));
    if (progress)
        fputs("\r\033[K", stderr);
}
