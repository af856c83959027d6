// The interior may be worked on while the halo arrives. Waiting for the device ends no request.
// run: no, the library is not part of the toolkit
#include "../libraries.h"
#include "../stand-ins.h"

__global__ void halve(float *cells) { cells[threadIdx.x] /= 2; }

void step(int neighbour, int world) {
    float *cells = zeros<float>(64);
    CHECK(cudaDeviceSynchronize());
    MPI_Request requests[2];
    MPI_Irecv(cells, 32, MPI_FLOAT, neighbour, 0, world, &requests[0]);
    MPI_Isend(cells + 64, 32, MPI_FLOAT, MPI_PROC_NULL, 0, world, &requests[1]);
    halve<<<1, 32>>>(cells + 32);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    halve<<<1, 32>>>(cells); // expect: stream-race
    CHECK(cudaGetLastError());
    MPI_Waitall(2, requests, nullptr);
    CHECK(cudaFree(cells));
}
