// The context's stream may be non-blocking, and two launches leave it out.
// heuristic: stream-at-hand-is-meant
// run: no, its callers are in another file
#include "../check.h"

struct Context {
    cudaStream_t queue;
    cudaStream_t stream() const { return queue; }
};

__global__ void fill(float *cells, float value) {
    cells[threadIdx.x] = value;
}

void clear(Context &context, float *cells) {
    fill<<<1, 32, 0, context.stream()>>>(cells, 0);
    CHECK(cudaGetLastError());
}

void set(Context &context, float *cells) {
    fill<<<1, 32>>>(cells, 1); // expect: work-on-default-stream
    CHECK(cudaGetLastError());
}

void set_and_wait(float *cells, cudaStream_t stream) {
    fill<<<1, 32>>>(cells, 2); // expect: work-on-default-stream
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(stream));
}

float timed(float *cells, cudaStream_t stream, cudaEvent_t start, cudaEvent_t stop) {
    float milliseconds;
    CHECK(cudaEventRecord(start));
    fill<<<1, 32, 0, stream>>>(cells, 3);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop)); // expect: work-on-default-stream
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
}

int main() {
}
