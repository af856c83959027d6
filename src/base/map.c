// Open addressing with linear probing, at most half full.
#include "base/map.h"

#include "base/vector.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef struct MapEntry {
    const void *key;
    const void *value;
    uint32_t hash, size;
} MapEntry;

// Most keys are addresses, which one multiplication mixes well enough.
static uint32_t hash_of(const void *key, size_t size) {
    uint64_t word;
    if (size != sizeof word)
        return (uint32_t)XXH3_64bits(key, size);
    memcpy(&word, key, sizeof word);
    return (uint32_t)((word ^ word >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

static MapEntry *find_entry(const Map *map, const void *key, size_t size, uint32_t hash) {
    for (size_t index = hash;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t index = 0; index < old.capacity; index++) {
        const MapEntry *entry = &old.entries[index];
        if (entry->key)
            *find_entry(map, entry->key, entry->size, entry->hash) = *entry;
    }
}

void *map_get(const Map *map, const void *key, size_t size) {
    if (!map->count)
        return NULL;
    return (void *)find_entry(map, key, size, hash_of(key, size))->value;
}

void map_put(Arena *arena, Map *map, const void *key, size_t size, const void *value) {
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    uint32_t hash = hash_of(key, size);
    MapEntry *entry = find_entry(map, key, size, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_copy(arena, key, size), NULL, hash, (uint32_t)size};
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
    return map_get(map, &key, sizeof key);
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value) {
    map_put(arena, map, &key, sizeof key, value);
}
