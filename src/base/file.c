// Whole-file reads and writes.
#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(Arena *arena, const char *path, Bytes *bytes) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool done = file_read_descriptor(arena, descriptor, bytes);
    close(descriptor);
    return done;
}

bool file_read_descriptor(Arena *arena, int descriptor, Bytes *bytes) {
    Builder builder = {0};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        builder.capacity = (size_t)status.st_size + 1;
        builder.items = arena_allocate(arena, builder.capacity);
    }
    char chunk[1 << 16];
    ssize_t length;
    do {
        length = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk));
        if (length < 0)
            return false;
        builder_append(arena, &builder, chunk, (size_t)length);
    } while (length);
    *bytes = (Bytes){builder.items, builder.count};
    return true;
}

static bool write_and_rename(const char *temporary, const char *path, const void *data,
                             size_t size) {
    FILE *stream = fopen(temporary, "wxe");
    if (!stream)
        return false;
    struct stat old;
    bool done = (stat(path, &old) != 0 || fchmod(fileno(stream), old.st_mode & 07777) == 0) &&
                fwrite(data, 1, size, stream) == size;
    if (fclose(stream) == 0 && done && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_replace(const char *path, const void *data, size_t size) {
    Arena *arena = arena_create();
    char *target = realpath(path, NULL);
    if (target)
        path = target;

    // Held signals keep Ctrl-C from leaving the temporary file behind.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool done =
        write_and_rename(arena_format(arena, "%s.%d.tmp", path, getpid()), path, data, size);
    sigprocmask(SIG_SETMASK, &before, NULL);

    free(target);
    arena_destroy(arena);
    return done;
}
