// A loop fills an array with one count, which a later loop takes for bytes.
#include "../check.h"

int main() {
    int parts = atoi(getenv("PARTS") ? getenv("PARTS") : "3");
    size_t slice = atoi(getenv("SLICE") ? getenv("SLICE") : "1000");
    float **buffers = (float **)malloc(parts * sizeof(float *));
    size_t *counts = (size_t *)malloc(parts * sizeof(size_t));
    float *ones = (float *)malloc(slice * sizeof(float));
    for (size_t i = 0; i < slice; i++) ones[i] = 1;
    for (int part = 0; part < parts; part++) {
        counts[part] = slice;
        CHECK(cudaMallocManaged(&buffers[part], slice * sizeof(float)));
    }
    for (int part = 0; part < parts; part++)
        CHECK(cudaMemcpy(buffers[part], ones, counts[part] * sizeof(float), cudaMemcpyDefault));
    return buffers[0][slice - 1] != 1;
}
