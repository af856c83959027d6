// Child processes, by fork: the child starts with the parent's plan and its loaded libraries.
#include "project/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// SIGTERM, unlike SIGKILL, waits for a file that is being replaced.
static void end_with_parent(pid_t parent) {
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

bool child_start(Child *child, bool (*work)(int descriptor, const void *context),
                 const void *context) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    pid_t parent = getpid();
    pid_t id = fork();
    if (id == 0) {
        end_with_parent(parent);
        close(ends[0]);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        _exit(work(ends[1], context) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return false;
    }
    *child = (Child){.id = id, .descriptor = ends[0]};
    return true;
}

static void reap(Child *child) {
    close(child->descriptor);
    TEMP_FAILURE_RETRY(waitpid(child->id, &child->status, 0));
    child->id = 0;
}

bool child_collect(Arena *arena, Child *child) {
    char chunk[1 << 16];
    ssize_t length = TEMP_FAILURE_RETRY(read(child->descriptor, chunk, sizeof chunk));
    if (length > 0)
        builder_append(arena, &child->output, chunk, (size_t)length);
    else
        reap(child);
    return length > 0;
}

bool child_succeeded(const Child *child) {
    return WIFEXITED(child->status) && WEXITSTATUS(child->status) == EXIT_SUCCESS;
}

static void signal_end(const Child *child) {
    kill(child->id, SIGTERM);
    kill(child->id, SIGCONT);
}

void child_stop(Child *child) {
    if (!child->id)
        return;
    signal_end(child);
    reap(child);
}

void child_abandon(Child *child) {
    if (!child->id)
        return;
    signal_end(child);
    close(child->descriptor);
    child->id = 0;
}

void children_reap(bool waits) {
    while (TEMP_FAILURE_RETRY(waitpid(-1, NULL, waits ? 0 : WNOHANG)) > 0)
        continue;
}

double child_seconds(const Child *child) {
    clockid_t clock;
    struct timespec spent = {0};
    if (clock_getcpuclockid(child->id, &clock) == 0)
        clock_gettime(clock, &spent);
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

size_t child_megabytes(const Child *child) {
    char line[128];
    snprintf(line, sizeof line, "/proc/%d/statm", child->id);
    FILE *stream = fopen(line, "re");
    if (!stream)
        return 0;
    char *resident = fgets(line, sizeof line, stream);
    fclose(stream);
    if (!resident)
        return 0;
    (void)strtoul(line, &resident, 10); // the first figure is the address space
    return strtoul(resident, NULL, 10) * (size_t)getpagesize() >> 20;
}

bool write_all(int descriptor, const char *data, size_t size) {
    while (size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, data, size));
        if (written < 0)
            return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}
