// Open addressing with linear probing, at most half full. Most keys are addresses, which are held
// in the entry itself and hashed in place.
#include "base/map.h"

#include "base/vector.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef union {
    const void *bytes;
    uint64_t word; // a key of just that size
} Key;

typedef struct MapEntry {
    Key key;
    const void *value;
    uint32_t hash; // never 0, but in an empty entry
    uint32_t size;
} MapEntry;

static inline Key key_of(const void *bytes, size_t size) {
    uint64_t word;
    if (size != sizeof word)
        return (Key){.bytes = bytes};
    memcpy(&word, bytes, sizeof word);
    return (Key){.word = word};
}

static inline uint64_t scramble(uint64_t word) {
    return (word ^ (word >> 32)) * 0x9e3779b97f4a7c15U;
}

static inline uint32_t hash_of(Key key, size_t size) {
    uint64_t hash =
        size == sizeof key.word ? scramble(scramble(key.word)) : XXH3_64bits(key.bytes, size);
    return (uint32_t)(hash >> 32) | 1U << 31;
}

static inline MapEntry *find_entry(const Map *map, Key key, size_t size, uint32_t hash) {
    for (size_t index = hash;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->hash ||
            (entry->hash == hash && entry->size == size &&
             (size == sizeof key.word ? entry->key.word == key.word
                                      : memcmp(entry->key.bytes, key.bytes, size) == 0)))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t index = 0; index < old.capacity; index++) {
        const MapEntry *entry = &old.entries[index];
        if (entry->hash)
            *find_entry(map, entry->key, entry->size, entry->hash) = *entry;
    }
}

void *map_get(const Map *map, const void *key, size_t size) {
    if (!map->count)
        return NULL;
    Key wanted = key_of(key, size);
    return (void *)find_entry(map, wanted, size, hash_of(wanted, size))->value;
}

void map_put(Arena *arena, Map *map, const void *key, size_t size, const void *value) {
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    Key wanted = key_of(key, size);
    uint32_t hash = hash_of(wanted, size);
    MapEntry *entry = find_entry(map, wanted, size, hash);
    if (!entry->hash) {
        if (size != sizeof wanted.word)
            wanted.bytes = arena_copy(arena, key, size);
        *entry = (MapEntry){wanted, NULL, hash, (uint32_t)size};
        map->count++;
    }
    entry->value = value;
}

void *map_get_string(const Map *map, const char *key) {
    return map_get(map, key, strlen(key));
}

void map_put_string(Arena *arena, Map *map, const char *key, const void *value) {
    map_put(arena, map, key, strlen(key), value);
}

bool map_add(Arena *arena, Map *map, const void *key, size_t size) {
    size_t before = map->count;
    map_put(arena, map, key, size, "");
    return map->count > before;
}

bool map_add_string(Arena *arena, Map *map, const char *key) {
    return map_add(arena, map, key, strlen(key));
}

void *map_value(Arena *arena, Map *map, const char *key, size_t size) {
    void *value = map_get_string(map, key);
    if (!value) {
        value = arena_allocate(arena, size);
        map_put_string(arena, map, key, value);
    }
    return value;
}

void map_append_string(Arena *arena, Map *map, const char *key, const char *item) {
    Strings *list = MAP_VALUE(arena, map, key, Strings);
    PUSH(arena, list, item);
}

void *map_get_pointer(const Map *map, const void *key) {
    Key wanted = key_of(&key, sizeof key);
    return map->count
               ? (void *)find_entry(map, wanted, sizeof key, hash_of(wanted, sizeof key))->value
               : NULL;
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value) {
    map_put(arena, map, &key, sizeof key, value);
}
