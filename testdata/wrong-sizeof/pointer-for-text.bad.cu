#include "../check.h"
#include <cstring>

int main() {
    const char *title = "a line that is longer than a pointer";
    char *device, back[64] = {};
    CHECK(cudaMalloc(&device, sizeof back));
    CHECK(cudaMemset(device, 0, sizeof back));
    CHECK(cudaMemcpy(device, title, sizeof(title), cudaMemcpyHostToDevice)); // expect: wrong-sizeof
    CHECK(cudaMemcpy(back, device, sizeof back, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device));
    return strcmp(back, title) != 0;
}
