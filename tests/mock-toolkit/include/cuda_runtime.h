// A toolkit for testing cudalint-confirm without a GPU. Its nvcc compiles .cu files as C, against
// the small runtime in runtime.c, and its compute-sanitizer replays the reports in tests/recorded.
#pragma once

#include <stddef.h>

typedef struct {
    void *ptr;
    size_t pitch;
} cudaPitchedPtr;

typedef struct {
    size_t width, height, depth;
} cudaExtent;

int cudaMalloc(void *pointer, size_t size);
int cudaMallocPitch(void *pointer, size_t *pitch, size_t width, size_t height);
int cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent);
int cudaMallocManaged(void *pointer, size_t size, unsigned flags);
int cudaHostAlloc(void *pointer, size_t size, unsigned flags);
int cudaFree(void *memory);
int cudaFreeHost(void *memory);
int cudaSetDevice(int device);
int cudaGetLastError(void);
const char *cudaGetErrorName(int status);

// An asynchronous copy is made at the next wait, and a launch calls its kernel with the grid's
// size.
typedef struct {
    unsigned x, y, z;
} dim3;

extern int mock_clock;
int cudaMemcpy(void *to, const void *from, size_t size, int kind);
int cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, void *stream);
int cudaLaunchKernel(void (*kernel)(unsigned blocks), dim3 grid, dim3 block, void **arguments,
                     size_t shared, void *stream);
int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *data);
int cudaDeviceSynchronize(void);
