// Carries out the actions of vary.h, inside the program under test. A linker's wrapper is given no
// context, so this state has to be global.
#include "trace.h"

#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Declared here so that this file needs no toolkit to be checked.
int synchronize_device(void) __asm__("cudaDeviceSynchronize");
int launch_host_function(void *stream, void (*function)(void *),
                         void *data) __asm__("cudaLaunchHostFunc");
void vary_fill_shared(void *stream, int byte) __attribute__((weak));

enum {
    MOST_FRAMES = 64,
    HOLD_MICROSECONDS = 50000,
    MOST_HOLDS = 40, // so that holding adds two seconds at most
    GROWTH = 16,
    LARGEST_GRID_SIDE = 65535,
    MOST_BLOCKS = 1 << 24, // growing stops here, so that the kernel still ends soon
    STREAM_PER_THREAD = 2,
};

static const char *request; // NULL unless the run is varied
static atomic_int captures, holds;
static atomic_uint_least64_t digest;
static _Thread_local bool acting; // the probe's own calls go through the wrappers too

static bool asks_for(const char *action) {
    return request && !acting && strncmp(request, action, strlen(action)) == 0;
}

static bool is_chosen_call(void) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    for (char *at = strchr(request, ' '); at && *at == ' ';) {
        unsigned long chosen = strtoul(at, &at, 16);
        for (int index = 0; index < count; index++)
            if (trace_address(frames[index]) == chosen + 1)
                return true;
    }
    return false;
}

static void stand_still(void *unused) {
    (void)unused;
    usleep(HOLD_MICROSECONDS);
}

// Work that is added during a capture would become part of the graph, and a wait would break it.
void vary_before(const char *name, void *stream) {
    bool holding = asks_for("hold") && is_chosen_call();
    bool ones = asks_for("ones");
    bool filling = (ones || asks_for("zeros")) && strstr(name, "Launch");
    if (captures || !(holding || filling))
        return;
    if (!stream && strstr(name, "_ptsz"))
        stream = (void *)STREAM_PER_THREAD; // NOLINT(performance-no-int-to-ptr): CUDA's own handle
    acting = true;
    if (filling)
        vary_fill_shared(stream, ones ? 0x55 : 0);
    else if (holds++ < MOST_HOLDS)
        launch_host_function(stream, stand_still, NULL);
    acting = false;
}

void vary_after(const char *name) {
    if (!request)
        return;
    captures += (strstr(name, "BeginCapture") != NULL) - (strstr(name, "EndCapture") != NULL);
    if (captures || !asks_for("wait") || !is_chosen_call())
        return;
    acting = true;
    synchronize_device();
    acting = false;
}

VaryShape vary_grid(VaryShape grid, VaryShape block) {
    bool spreading = asks_for("spread");
    if (!(spreading || asks_for("grow")) || !is_chosen_call())
        return grid;
    unsigned *sides[] = {&grid.x, &grid.y, &grid.z};
    unsigned threads[] = {block.x, block.y, block.z};
    for (int index = 0; index < 3; index++) {
        unsigned *side = sides[index];
        if ((*side > 1 || (spreading && threads[index] > 1)) &&
            (uint64_t)grid.x * grid.y * grid.z <= MOST_BLOCKS &&
            (index == 0 || *side <= LARGEST_GRID_SIDE / GROWTH))
            *side *= GROWTH;
    }
    return grid;
}

size_t vary_pitch(size_t pitch, size_t width) {
    return asks_for("tight") ? width : pitch;
}

// A sum of FNV-1a hashes, which the order of the host's threads does not change.
void vary_download(const void *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t index = 0; request && index < size; index++)
        hash = (hash ^ ((const unsigned char *)bytes)[index]) * 0x100000001b3;
    digest += hash;
}

__attribute__((constructor(101))) static void start_varying(void) {
    request = getenv(VARY_VARIABLE);
}

__attribute__((destructor(101))) static void log_downloads(void) {
    char event[sizeof "downloads 0123456789abcdef 0 -"];
    snprintf(event, sizeof event, "downloads %016llx 0 -", (unsigned long long)digest);
    if (request)
        trace_line(event);
}
