// The parent sends the address of a target, which was planned before the process began. The answer
// is the size of the encoded result, and then its bytes.
#include "project/worker.h"

#include "base/heap.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    STACK_BYTES = 96 << 20, // the lowering and the engine recurse as deeply as the source nests
};

typedef struct {
    const Target *target;
} Order;

static void enlarge_stack(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES) {
        stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

static bool answer(int descriptor, const Task *task, const Target *target) {
    Arena *arena = arena_create();
    Result result = task->perform(task->context, arena, target);
    Builder bytes = result_encode(arena, &result);
    bool is_sent = write_all(descriptor, (const char *)&bytes.count, sizeof bytes.count) &&
                   write_all(descriptor, bytes.items, bytes.count);
    arena_destroy(arena);
    return is_sent;
}

static bool serve(int descriptor, const void *task) {
    enlarge_stack();
    heap_prepare_for_work();
    Order order;
    while (TEMP_FAILURE_RETRY(recv(descriptor, &order, sizeof order, MSG_WAITALL)) == sizeof order)
        if (!answer(descriptor, task, order.target))
            return false;
    return true;
}

bool worker_begin(Worker *worker, const Task *task, Target *target) {
    worker->is_used = worker->child.id;
    if (!worker->is_used && !child_start(&worker->child, serve, task))
        return false;
    worker->task = task;
    worker->target = target;
    worker->scratch = arena_create();
    worker->seconds_before = child_seconds(&worker->child);
    // If the process has ended, collecting its output will tell.
    (void)TEMP_FAILURE_RETRY(
        send(worker->child.descriptor, &(Order){target}, sizeof(Order), MSG_NOSIGNAL));
    return true;
}

WorkerState worker_collect(Arena *arena, Worker *worker) {
    if (!child_collect(worker->scratch, &worker->child))
        return WORKER_LOST;
    const Builder *output = &worker->child.output;
    size_t size = 0;
    if (output->count >= sizeof size)
        memcpy(&size, output->items, sizeof size);
    if (output->count < sizeof size + size)
        return WORKER_BUSY;
    if (result_decode(arena, (Bytes){output->items + sizeof size, size}, &worker->target->result))
        return WORKER_DONE;
    child_stop(&worker->child);
    return WORKER_LOST;
}

void worker_release(Worker *worker) {
    arena_destroy(worker->scratch);
    worker->child.output = (Builder){0};
    worker->target = NULL;
}

double worker_seconds(const Worker *worker) {
    return child_seconds(&worker->child) - worker->seconds_before;
}
