// All the left singular vectors of a tall matrix take more room than the matrix.
// link: -lcusolver
#include "../libraries.h"

#include <cusolverDn.h>
#include <initializer_list>

int main() {
    const int rows = 64, columns = 4;
    float *matrix = zeros<float>(rows * columns), *values = zeros<float>(columns);
    float *left = zeros<float>(rows * columns);
    int length, *outcome = zeros<int>(1);
    cusolverDnHandle_t handle;
    OK(cusolverDnCreate(&handle));
    OK(cusolverDnSgesvd_bufferSize(handle, rows, columns, &length));
    float *work = zeros<float>(length);
    OK(cusolverDnSgesvd(handle, 'A', 'N', rows, columns, matrix, rows, values, left, rows, nullptr, columns, work, length, nullptr, outcome)); // expect: copy-overrun
    CHECK(cudaDeviceSynchronize());
    OK(cusolverDnDestroy(handle));
    for (void *memory : {(void *)matrix, (void *)values, (void *)left, (void *)work, (void *)outcome})
        CHECK(cudaFree(memory));
}
