// A graph is captured over reserved addresses, and memory is mapped there before it runs.
// link: -lcuda
#include "../libraries.h"

#include <cuda.h>

__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }

int main() {
    CHECK(cudaSetDevice(0));
    CUmemAllocationProp kind = {};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    size_t bytes;
    CUmemGenericAllocationHandle memory;
    CUdeviceptr cells;
    OK(cuMemGetAllocationGranularity(&bytes, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    OK(cuMemAddressReserve(&cells, bytes, 0, 0, 0));
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    fill<<<1, 32, 0, cudaStreamPerThread>>>((int *)cells);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    OK(cuMemCreate(&memory, bytes, &kind, 0));
    OK(cuMemMap(cells, bytes, 0, memory, 0));
    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    OK(cuMemSetAccess(cells, bytes, &access, 1));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, cudaStreamPerThread));
    CHECK(cudaDeviceSynchronize());
    OK(cuMemUnmap(cells, bytes));
    OK(cuMemRelease(memory));
    OK(cuMemAddressFree(cells, bytes));
}
