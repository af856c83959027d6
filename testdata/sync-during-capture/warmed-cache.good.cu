// The first call fills the cache, so the one during the capture allocates nothing.
#include "../check.h"
#include <map>
#include <string>

static std::map<std::string, float *> buffers;

static float *buffer_for(const char *name) {
    float *&slot = buffers[name];
    if (!slot)
        CHECK(cudaMalloc(&slot, 32 * sizeof(float)));
    return slot;
}

int main() {
    cudaStream_t stream;
    cudaGraph_t graph;
    CHECK(cudaStreamCreate(&stream));
    buffer_for("cells");
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemsetAsync(buffer_for("cells"), 0, 32 * sizeof(float), stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaFree(buffer_for("cells")));
    CHECK(cudaStreamDestroy(stream));
}
