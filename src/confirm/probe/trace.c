// Logs stacks from inside the program under test; see trace.h. A signal handler and a linker's
// wrapper are given no context, so this state has to be global.
#include "trace.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LONGEST_EVENT = 256,
    MOST_FRAMES = 64,
    FAULTING_FRAME = 2, // after the handler and the kernel's trampoline
};

static int log_file = -1;
static long call_to_fail = -1;
static atomic_long call_count;

unsigned long trace_address(const void *address) {
    Dl_info symbol;
    struct link_map *module;
    bool own = dladdr1(address, &symbol, (void **)&module, RTLD_DL_LINKMAP) && !*module->l_name;
    return own ? (unsigned long)address - module->l_addr : 0;
}

// Each frame but `exact` is a return address, which may belong to the line after the call.
static void log_stack(const char *event, void **frames, int count, int exact) {
    char line[LONGEST_EVENT + MOST_FRAMES * 20];
    int length = snprintf(line, sizeof line, "%s", event);
    for (int index = 0; index < count; index++) {
        unsigned long address = trace_address(frames[index]);
        if (address)
            length += snprintf(line + length, sizeof line - (size_t)length, " %lx",
                               address - (index != exact));
    }
    line[length++] = '\n';
    if (write(log_file, line, (size_t)length) < 0)
        log_file = -1;
}

void trace_line(const char *event) {
    log_stack(event, NULL, 0, 0);
}

// Taking a stack is slow enough to hide a race with a kernel, so it is done only when needed.
int trace_call(const char *name, int status, const char *status_name) {
    if (log_file < 0 || (!status && call_to_fail < 0))
        return 0;
    long number = ++call_count;
    if (number > TRACE_MOST_CALLS)
        return 0;
    char event[LONGEST_EVENT];
    snprintf(event, sizeof event, "%s %s %d %s", number == call_to_fail ? "injected" : "call", name,
             status, status_name);
    void *frames[MOST_FRAMES];
    log_stack(event, frames, backtrace(frames, MOST_FRAMES), -1);
    return number == call_to_fail;
}

static void log_signal(int signal) {
    char event[LONGEST_EVENT];
    snprintf(event, sizeof event, "signal fatal %d -", signal);
    void *frames[MOST_FRAMES];
    log_stack(event, frames, backtrace(frames, MOST_FRAMES), FAULTING_FRAME);
    raise(signal);
}

__attribute__((constructor(101))) static void start_tracing(void) {
    const char *path = getenv(TRACE_FILE_VARIABLE);
    if (!path)
        return;
    log_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    unsetenv(TRACE_FILE_VARIABLE); // a child's addresses would be in another executable
    const char *fail = getenv(TRACE_FAIL_VARIABLE);
    call_to_fail = fail ? strtol(fail, NULL, 10) : -1;

    // The first backtrace loads a library, which a handler could not do on a corrupt heap.
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action = {.sa_handler = log_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}
