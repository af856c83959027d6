// Leaves a chosen byte in the shared memory of every multiprocessor, for the next kernel to find.
static __global__ void fill(int byte, int size) {
    extern __shared__ unsigned char cells[];
    for (int index = threadIdx.x; index < size; index += blockDim.x)
        ((volatile unsigned char *)cells)[index] = byte;
}

extern "C" void vary_fill_shared(void *stream, int byte) {
    int device, size, multiprocessors;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&size, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, size);
    fill<<<2 * multiprocessors, 256, size, (cudaStream_t)stream>>>(byte, size);
}
