// heuristic: object-is-on-host
// run: no, its callers are in another file
#include "../check.h"

template <class Body> __global__ void each(Body body) {
    body(threadIdx.x);
}

struct Field {
    float *cells;
    void clear();
};

void Field::clear() {
    each<<<1, 32>>>([this] __device__(int i) { cells[i] = 0; }); // expect: host-pointer-on-device
    CHECK(cudaGetLastError());
}

int main() {
}
