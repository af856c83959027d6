// The number of the row is data.
// options: --extend-select scale
#include "../check.h"

__global__ void clear_rows(char *table, const int *rows, int width) {
    table[(size_t)rows[blockIdx.x] * width] = 0;
}

// Stands for a caller in another file, whose buffer has no size that can be seen.
static int *out_of_sight(int *buffer) {
    char text[32];
    void *same;
    snprintf(text, sizeof text, "%p", (void *)buffer);
    if (sscanf(text, "%p", &same) != 1) exit(2);
    return (int *)same;
}

int main() {
    int width = atoi("46341");
    int row = atoi("46341");
    char *table;
    int *rows;
    CHECK(cudaMalloc(&table, ((size_t)row + 1) * width));
    CHECK(cudaMalloc(&rows, sizeof(int)));
    CHECK(cudaMemcpy(rows, &row, sizeof(int), cudaMemcpyHostToDevice));
    clear_rows<<<1, 1>>>(table, out_of_sight(rows), width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(table));
    CHECK(cudaFree(rows));
}
