// Varies how the program under test runs, in ways that leave a correct program's result alone.
// VARY_VARIABLE holds an action, and then the addresses (as trace.h logs them) of the calls that
// it applies to. Whenever it is set, the log ends with a digest of all that cudaMemcpy downloaded.
//
//     none                nothing changes
//     wait 19f0 1a10      the host waits for the device after each of those calls
//     hold 19f0           the call's stream stands still for a moment before it
//     grow 19f0           the launch gets more blocks, in each dimension that has several
//     spread 19f0         likewise, in each dimension that has several threads
//     tight               the rows of pitched allocations have no padding
//     zeros, ones         shared memory is filled before every launch; this needs fill.cu
#pragma once

#include <stddef.h>

#define VARY_VARIABLE "CUDALINT_VARY"

typedef struct {
    unsigned x, y, z;
} VaryShape;

typedef struct {
    size_t width, height, depth;
} VaryExtent;

void vary_before(const char *name, void *stream);
void vary_after(const char *name);
VaryShape vary_grid(VaryShape grid, VaryShape block);
size_t vary_pitch(size_t pitch, size_t width);
void vary_download(const void *bytes, size_t size);

// Each defines varied_NAME, as a target for NAME's wrapper.
#define VARY_DEFINE(name, ...)                                                                     \
    int real_##name(__VA_ARGS__) __asm__("__real_" #name);                                         \
    int typed_##name(__VA_ARGS__) __asm__("varied_" #name);                                        \
    int typed_##name(__VA_ARGS__)

// These take at most eight integers and pointers, and passing on too many does no harm.
#define VARY_QUEUED(name, stream)                                                                  \
    VARY_DEFINE(name, void *p0, void *p1, void *p2, void *p3, void *p4, void *p5, void *p6,        \
                void *p7) {                                                                        \
        vary_before(#name, p##stream);                                                             \
        return real_##name(p0, p1, p2, p3, p4, p5, p6, p7);                                        \
    }

#define VARY_LAUNCH(name)                                                                          \
    VARY_DEFINE(name, void *kernel, VaryShape grid, VaryShape block, void **arguments,             \
                size_t shared, void *stream) {                                                     \
        vary_before(#name, stream);                                                                \
        return real_##name(kernel, vary_grid(grid, block), block, arguments, shared, stream);      \
    }

#define VARY_ROWS(name)                                                                            \
    VARY_DEFINE(name, void *pointer, size_t *pitch, size_t width, size_t height) {                 \
        int status = real_##name(pointer, pitch, width, height);                                   \
        if (!status)                                                                               \
            *pitch = vary_pitch(*pitch, width);                                                    \
        return status;                                                                             \
    }

// The second word of a cudaPitchedPtr is its pitch.
#define VARY_VOLUME(name)                                                                          \
    VARY_DEFINE(name, size_t *pitched, VaryExtent extent) {                                        \
        int status = real_##name(pitched, extent);                                                 \
        if (!status)                                                                               \
            pitched[1] = vary_pitch(pitched[1], extent.width);                                     \
        return status;                                                                             \
    }

// Kind 2 is cudaMemcpyDeviceToHost.
#define VARY_COPY(name)                                                                            \
    VARY_DEFINE(name, void *to, const void *from, size_t size, int kind) {                         \
        int status = real_##name(to, from, size, kind);                                            \
        if (!status && kind == 2)                                                                  \
            vary_download(to, size);                                                               \
        return status;                                                                             \
    }
