// Keeps cache entries as files, each ending in a checksum.
#include "cache/store.h"

#include "base/folder.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

// Change this with the layout of any entry.
#define FORMAT "v1"
#define LOCK_NAME "lock"
#define USE_MARK ".used"

enum {
    ROOM_TO_BUILD = 256 << 20,
    LOCK_PAUSE = 10000, // microseconds
    LOCK_TRIES = 30000,
    USE_PERIOD = 60, // seconds; uses closer together than this count as one
};

Digest digest_bytes(Digest digest, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, digest + 1);
}

Digest digest_text(Digest digest, const char *text) {
    return digest_bytes(digest, text, text ? strlen(text) + 1 : 0);
}

Digest digest_file(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 1;
    char chunk[1 << 16];
    Digest digest = 2;
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk))) > 0)
        digest = digest_bytes(digest, chunk, (size_t)length);
    close(descriptor);
    return length ? 1 : digest;
}

bool store_open(Arena *arena, const char *cache_folder, Store *store) {
    if (!cache_folder)
        return false;
    *store = (Store){arena, arena_format(arena, "%s/" FORMAT, cache_folder)};
    struct stat status;
    return folder_create(arena, store->folder) && lstat(store->folder, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

const char *store_path(const Store *store, Digest key, const char *kind) {
    return arena_format(store->arena, "%s/%016" PRIx64 ".%s", store->folder, key, kind);
}

bool store_touch(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    if (status.st_mtime || time(NULL) - status.st_atime > USE_PERIOD)
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {0}}, 0);
    return true;
}

void store_touch_input(const Store *store, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_mtime)
        store_touch(path);
    const char *mark = arena_format(store->arena, "%s" USE_MARK, path);
    if (!store_touch(mark))
        file_replace(mark, "", 0);
}

bool store_read(const Store *store, Digest key, const char *kind, Bytes *bytes) {
    const char *path = store_path(store, key, kind);
    Digest checksum;
    if (!file_read(store->arena, path, bytes) || bytes->size < sizeof checksum)
        return false;
    store_touch(path);
    bytes->size -= sizeof checksum;
    memcpy(&checksum, bytes->data + bytes->size, sizeof checksum);
    bytes->data[bytes->size] = '\0';
    return checksum == digest_bytes(key, bytes->data, bytes->size);
}

bool store_write(const Store *store, Digest key, const char *kind, const void *data, size_t size) {
    Digest checksum = digest_bytes(key, data, size);
    Builder sealed = {0};
    builder_append(store->arena, &sealed, data, size);
    builder_append(store->arena, &sealed, (const char *)&checksum, sizeof checksum);
    return file_replace(store_path(store, key, kind), sealed.items, sealed.count);
}

int store_lock(const Store *store, Digest key) {
    struct statvfs disk;
    if (statvfs(store->folder, &disk) != 0 || disk.f_bavail * disk.f_frsize < ROOM_TO_BUILD ||
        access(store->folder, W_OK) != 0)
        return -1;
    const char *path = arena_format(store->arena, "%s/" LOCK_NAME, store->folder);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    // Each key locks one byte of an empty file. The lock only saves work, so it may fail.
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key >> 2), .l_len = 1};
    // Trying again and again, instead of blocking, shows the pool that this worker is alive.
    for (int tries = 0; descriptor >= 0 && tries < LOCK_TRIES; tries++) {
        if (fcntl(descriptor, F_OFD_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES))
            break;
        usleep(LOCK_PAUSE);
    }
    return descriptor;
}

typedef struct {
    const char *name;
    int64_t size;
    time_t used;
} Entry;

static int by_last_use(const void *left, const void *right) {
    time_t first = ((const Entry *)left)->used;
    time_t second = ((const Entry *)right)->used;
    return (first > second) - (first < second);
}

static time_t last_use(const struct stat *status) {
    return MAX(status->st_atime, status->st_mtime);
}

void store_trim(const Store *store, int64_t limit) {
    int descriptor = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return;
    VECTOR(Entry) entries = {0};
    int64_t total = 0;
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat status;
        if (fstatat(descriptor, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode) || text_equal(file->d_name, LOCK_NAME))
            continue;
        time_t used = last_use(&status);
        int64_t size = status.st_blocks * S_BLKSIZE;
        const char *mark = arena_format(store->arena, "%s" USE_MARK, file->d_name);
        if (fstatat(descriptor, mark, &status, AT_SYMLINK_NOFOLLOW) == 0)
            used = MAX(used, last_use(&status));
        PUSH(store->arena, &entries, {arena_string(store->arena, file->d_name), size, used});
        total += size;
    }
    SORT(&entries, by_last_use);
    EACH(entry, &entries)
        if (total > limit && unlinkat(descriptor, entry->name, 0) == 0)
            total -= entry->size;
    closedir(folder);
}
