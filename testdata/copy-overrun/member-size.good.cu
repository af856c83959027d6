// The count says how much of each buffer is in use, and not how large it is.
#include "../check.h"

struct Pairs {
    float *cells;
    int count;
    explicit Pairs(int numbers);
    void pair_up(int pairs);
    void upload(const float *from);
};

Pairs::Pairs(int numbers) : count(numbers) {
    CHECK(cudaMalloc(&cells, count * sizeof(float)));
}

void Pairs::pair_up(int pairs) {
    count = pairs;
}

void Pairs::upload(const float *from) {
    CHECK(cudaMemcpy(cells, from, 2 * count * sizeof(float), cudaMemcpyHostToDevice));
}

int main() {
}
