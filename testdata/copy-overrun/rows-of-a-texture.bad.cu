// The texture has more rows than the image under it.
// run: no, the runtime does not compare the two
#include "../check.h"

int main() {
    float *image;
    CHECK(cudaMalloc(&image, 64 * 512));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = image;
    resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
    resource.res.pitch2D.width = 128;
    resource.res.pitch2D.height = 128;
    resource.res.pitch2D.pitchInBytes = 512;
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr)); // expect: copy-overrun
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFree(image));
}
