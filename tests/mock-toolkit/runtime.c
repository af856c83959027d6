// A CUDA runtime with no memory: it hands out addresses that fault, and prints what it is asked
// to do with managed and pinned memory.
#include "include/cuda_runtime.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    INVALID_VALUE = 1,
    INVALID_DEVICE = 101,
    PITCH_ALIGNMENT = 512,
};

static int last_error;
int mock_clock;

static struct {
    void *to;
    const void *from;
    size_t size;
} pending;

static int fail(int status) {
    return last_error = status;
}

int cudaMalloc(void *pointer, size_t size) {
    if (!size)
        return fail(INVALID_VALUE);
    *(void **)pointer = NULL;
    return 0;
}

int cudaMallocPitch(void *pointer, size_t *pitch, size_t width, size_t height) {
    *pitch = roundup(width, PITCH_ALIGNMENT);
    return cudaMalloc(pointer, *pitch * height);
}

int cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent) {
    return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width,
                           extent.height * extent.depth);
}

int cudaMallocManaged(void *pointer, size_t size, unsigned flags) {
    printf("managed %zu %u\n", size, flags);
    return cudaMalloc(pointer, size);
}

int cudaHostAlloc(void *pointer, size_t size, unsigned flags) {
    printf("pinned %zu %u\n", size, flags);
    return cudaMalloc(pointer, size);
}

int cudaFree(void *memory) {
    return memory ? fail(INVALID_VALUE) : 0;
}

int cudaFreeHost(void *memory) {
    puts("freed pinned");
    return cudaFree(memory);
}

int cudaSetDevice(int device) {
    return device ? fail(INVALID_DEVICE) : 0;
}

int cudaGetLastError(void) {
    int status = last_error;
    last_error = 0;
    return status;
}

const char *cudaGetErrorName(int status) {
    return status == INVALID_VALUE ? "cudaErrorInvalidValue" : "other";
}

int cudaMemcpy(void *to, const void *from, size_t size, int kind) {
    (void)kind;
    memcpy(to, from, size);
    return 0;
}

int cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, void *stream) {
    (void)kind, (void)stream;
    pending.to = to;
    pending.from = from;
    pending.size = size;
    return 0;
}

int cudaLaunchKernel(void (*kernel)(unsigned blocks), dim3 grid, dim3 block, void **arguments,
                     size_t shared, void *stream) {
    (void)block, (void)arguments, (void)shared, (void)stream;
    kernel(grid.x * grid.y * grid.z);
    return 0;
}

int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *data) {
    (void)stream, (void)function, (void)data;
    mock_clock++;
    return 0;
}

int cudaDeviceSynchronize(void) {
    if (pending.size)
        memcpy(pending.to, pending.from, pending.size);
    pending.size = 0;
    return 0;
}
