// A callback writes a member's memory, and a kernel writes a global's through a copy of its pointer.
#include "../check.h"

#include <functional>

__global__ void weigh(float *cells, const float *weights) {
    cells[threadIdx.x] = 2 * weights[threadIdx.x];
}

struct Filter {
    float *weights;
    std::function<void()> on_allocated;
    void (*load)();
};

void start(Filter *filter, float *cells) {
    CHECK(cudaMalloc(&filter->weights, 32 * sizeof(float)));
    filter->on_allocated();
    weigh<<<1, 32>>>(cells, filter->weights);
    CHECK(cudaGetLastError());
}

void start_by_pointer(Filter *filter, float *cells) {
    CHECK(cudaMalloc(&filter->weights, 32 * sizeof(float)));
    filter->load();
    weigh<<<1, 32>>>(cells, filter->weights);
    CHECK(cudaGetLastError());
}

static float *table;
__constant__ float *table_on_device;

__global__ void fill_table() {
    table_on_device[threadIdx.x] = 1;
}

void make_table() {
    CHECK(cudaMalloc(&table, 32 * sizeof(float)));
    CHECK(cudaMemcpyToSymbol(table_on_device, &table, sizeof table));
}

void load_table() {
    fill_table<<<1, 32>>>();
    CHECK(cudaGetLastError());
}

void use_table(float *cells) {
    weigh<<<1, 32>>>(cells, table);
    CHECK(cudaGetLastError());
}

int main() {
}
