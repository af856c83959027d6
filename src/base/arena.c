// A bump allocator over a chain of blocks that double in size. A block is zeroed a stretch at a
// time, so that memory is in the processor's cache when it is handed out.
#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK = 16 << 10,
    LARGEST_BLOCK = 4 << 20,
    STRETCH = 4 << 10,
};

typedef struct Block {
    struct Block *previous;
    size_t size; // with this header
} Block;

struct Arena {
    Block *blocks;
    char *next;
    size_t left, not_zeroed; // the bytes from `next` on that are ready, and those after them
    size_t block_size;
    Arena *shared_part;
    bool is_shared;
};

static void *allocate_or_exit(size_t size, bool shared) {
    void *memory = shared
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                       : malloc(size);
    if (!memory || memory == MAP_FAILED) {
        fputs("cudalint: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

Arena *arena_create(void) {
    Arena *arena = allocate_or_exit(sizeof(Arena), false);
    *arena = (Arena){.block_size = FIRST_BLOCK};
    return arena;
}

Arena *arena_shared_part(Arena *arena) {
    if (!arena->shared_part) {
        arena->shared_part = arena_create();
        arena->shared_part->is_shared = true;
    }
    return arena->shared_part;
}

void arena_destroy(Arena *arena) {
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        if (arena->is_shared) {
            ASAN_UNPOISON_MEMORY_REGION(block, block->size);
            munmap(block, block->size);
        } else {
            free(block);
        }
    }
    if (arena->shared_part)
        arena_destroy(arena->shared_part);
    free(arena);
}

static void add_block(Arena *arena, size_t at_least) {
    size_t size = at_least > arena->block_size ? at_least : arena->block_size;
    Block *block = allocate_or_exit(sizeof(Block) + size, arena->is_shared);
    *block = (Block){arena->blocks, sizeof(Block) + size};
    arena->blocks = block;
    arena->next = (char *)(block + 1);
    arena->left = 0;
    arena->not_zeroed = size;
    if (arena->block_size < LARGEST_BLOCK)
        arena->block_size *= 2;
}

__attribute__((noinline)) static void make_ready(Arena *arena, size_t size) {
    if (size >= arena->left + arena->not_zeroed)
        add_block(arena, size);
    size_t count = MIN(size - arena->left + STRETCH, arena->not_zeroed);
    char *first = arena->next + arena->left;
    if (!arena->is_shared)
        memset(first, 0, count);
    ASAN_POISON_MEMORY_REGION(first, count);
    arena->left += count;
    arena->not_zeroed -= count;
}

void *arena_allocate(Arena *arena, size_t size) {
    size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (padded >= arena->left)
        make_ready(arena, padded);
    void *memory = arena->next;
    arena->next += padded;
    arena->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_substring(arena, text, strlen(text));
}

char *arena_substring(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}
