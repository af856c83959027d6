// This mode drops a write outside the surface.
#include "../check.h"

__global__ void paint(cudaSurfaceObject_t image, int width) {
    int x = blockIdx.x * 32 + threadIdx.x;
    surf2Dwrite(1.0f, image, x * 4, 0, cudaBoundaryModeZero);
}

int main() {
    int width = atoi("44");
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    CHECK(cudaMallocArray(&resource.res.array.array, &format, width, 1, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t image;
    CHECK(cudaCreateSurfaceObject(&image, &resource));
    paint<<<(width + 31) / 32, 32>>>(image, width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaDestroySurfaceObject(image));
    CHECK(cudaFreeArray(resource.res.array.array));
}
