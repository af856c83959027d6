// The chunk is the smaller of two amounts only where rows are left, and the last one ends the loop.
#include "../check.h"

static size_t fitting(int rows, size_t room) { return room / (2 * (size_t)rows); }

void clear(int rows, int width) {
    size_t room = (1 << 30) - (long)rows * width;
    float *cells;
    CHECK(cudaMalloc(&cells, sizeof(float) * rows * width));
    int left = rows, done = 0, chunk = fitting(rows, room), more = 1;
    while (more == 1) {
        if (chunk == left)
            more = 0;
        CHECK(cudaMemset(cells + done * width, 0, sizeof(float) * left * width));
        done += chunk;
        if (left > chunk) {
            left -= chunk;
            chunk = fitting(left, room);
            if (left < chunk)
                chunk = left;
        }
    }
    CHECK(cudaFree(cells));
}

int main() {}
