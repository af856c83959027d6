// The cache folder: private to the user, bounded in size, and shared by concurrent processes.
// Entries are named by a hash and a kind, written atomically and checked when read, so a failure
// here is never more than a miss.
#pragma once

#include "base/file.h"

#include <stdint.h>

typedef uint64_t Digest;

// Extends a digest; start from 0. NULL text differs from "".
Digest digest_bytes(Digest digest, const void *data, size_t size);
Digest digest_text(Digest digest, const char *text);

// Of a file's content; 1 if it cannot be read.
Digest digest_file(const char *path);

typedef struct {
    Arena *arena;
    const char *folder;
} Store;

// Creates the folder if need be. False if `cache_folder` is NULL, or if the folder is missing or
// another user could write to it.
bool store_open(Arena *arena, const char *cache_folder, Store *store);

const char *store_path(const Store *store, Digest key, const char *kind);

// False if the entry is absent or damaged. The bytes are aligned for any integer.
bool store_read(const Store *store, Digest key, const char *kind, Bytes *bytes);
bool store_write(const Store *store, Digest key, const char *kind, const void *data, size_t size);

// Marks a file in the folder as just used, and clears its modification time, which is otherwise
// written into each precompiled header that builds on it. False if it is not there.
bool store_touch(const char *path);

// The same for a file that is among the inputs of an entry. To touch it would change its ctime, and
// then all of it would be read to see that it is the same. So an empty file beside it is touched.
void store_touch_input(const Store *store, const char *path);

// Waits until no other process is making the large entry `key`, and returns a descriptor to close
// when this one has. Returns -1 if the folder is read-only or nearly full.
int store_lock(const Store *store, Digest key);

// The size that the folder is trimmed to.
#define STORE_LIMIT ((int64_t)2 << 30)

// Removes the entries that were used longest ago until the rest take at most `limit` bytes.
void store_trim(const Store *store, int64_t limit);
