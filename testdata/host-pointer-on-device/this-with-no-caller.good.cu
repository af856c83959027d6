// A Field is part of an object that is made in managed memory.
// heuristic: object-is-on-host
#include "../check.h"

template <class Body> __global__ void each(Body body) {
    body(threadIdx.x);
}

struct Field {
    float *cells;
    void clear();
};

void Field::clear() {
    each<<<1, 32>>>([this] __device__(int i) { cells[i] = 0; });
    CHECK(cudaGetLastError());
}

struct Mesh {
    int count;
    Field density;
};

Mesh *make_mesh() {
    Mesh *mesh;
    CHECK(cudaMallocManaged(&mesh, sizeof(Mesh)));
    return mesh;
}

int main() {
}
