// A missing break allocates the member again.
// run: no, its callers are in another file
#include "../check.h"

struct Plan {
    int method;
    int *bins, *grid;
};

void reserve(Plan *plan) {
    switch (plan->method) {
    case 1:
        CHECK(cudaMalloc(&plan->bins, 64)); // expect: repeated-leak
    case 2:
        CHECK(cudaMalloc(&plan->grid, 256));
        CHECK(cudaMalloc(&plan->bins, 128));
    }
}

int main() {
}
