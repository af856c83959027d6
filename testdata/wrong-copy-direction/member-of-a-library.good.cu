// Callers set the member out of view, and a test says which kind of memory it holds.
// heuristic: copies-agree-on-member
#include "../check.h"

struct View {
    char *data;
    size_t bytes;
    bool is_on_host;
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
    if (view.is_on_host)
        CHECK(cudaMemcpy(to, view.data, view.bytes, cudaMemcpyHostToHost));
    else
        CHECK(cudaMemcpy(to, view.data, view.bytes, cudaMemcpyDeviceToHost));
}

int main() {
}
