// Tunes glibc's malloc. Faults on fresh pages are otherwise a fifth of a worker's time, and one
// huge page costs as much as thirty small ones. If any step here fails, malloc works as before.
#include "base/heap.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGEST_BLOCK = 32 << 20, // the most that malloc will take from the heap
    RESERVE = 2000 << 20,     // addresses only; memory is taken when they are touched
    USUAL_PADDING = 128 << 10,
};

// Under strict accounting, the reserves of many workers would leave no memory for the rest.
static bool reserves_are_free(void) {
    int descriptor = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char mode;
    bool are_free = read(descriptor, &mode, 1) == 1 && mode != '2';
    close(descriptor);
    return are_free;
}

// The advice holds only for addresses that the heap has already, so it is made to grow first.
void heap_prepare_for_work(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, -1);
    if (!reserves_are_free())
        return;
    char *old_end = sbrk(0);
    mallopt(M_TOP_PAD, RESERVE);
    void *volatile block = malloc(LARGEST_BLOCK / 2);
    free(block);
    mallopt(M_TOP_PAD, USUAL_PADDING);
    char *first = old_end + (-(uintptr_t)old_end % HUGE_PAGE), *end = sbrk(0);
    if (first < end)
        madvise(first, (size_t)(end - first), MADV_HUGEPAGE);
}
