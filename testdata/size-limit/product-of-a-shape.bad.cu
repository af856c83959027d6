// A table of sizes keeps the product of a shape.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

struct Table {
    int counts[4];
};

void enter(Table *table, const size_t *shape, int rank) {
    size_t count = 1;
    for (int axis = 0; axis < rank; axis++) count *= shape[axis];
    table->counts[0] = count; // expect: size-limit
}

int main() {}
