// Callers set the member out of view, and all copies but one take it for device memory.
// heuristic: copies-agree-on-member
// run: no, its callers are in another file
#include "../check.h"

struct View {
    char *data;
    size_t bytes;
};

void store(View &view, const void *from) {
    CHECK(cudaMemcpy(view.data, from, view.bytes, cudaMemcpyHostToDevice));
}

void store_part(View &view, const void *from, size_t start) {
    CHECK(cudaMemcpy(view.data + start, from, view.bytes - start, cudaMemcpyHostToDevice));
}

void assign(View &view, const View &from) {
    CHECK(cudaMemcpy(view.data, from.data, view.bytes, cudaMemcpyDeviceToDevice));
}

void fetch(const View &view, void *to) {
    CHECK(cudaMemcpy(to, view.data, view.bytes, cudaMemcpyHostToDevice)); // expect: wrong-copy-direction
}

int main() {
}
