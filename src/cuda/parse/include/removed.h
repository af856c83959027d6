// Declares what the toolkit once had, so that old code parses and each use can be reported.
#pragma once

#undef totalConstMem

#ifdef __cplusplus
#define __CUDALINT_DEFAULT(value) = value
extern "C" {
#else
#define __CUDALINT_DEFAULT(value)
#endif

#if __CUDALINT_TOOLKIT >= 13000
cudaError_t cudaThreadSynchronize(void) __CUDALINT_REMOVED(13, "cudaDeviceSynchronize");
cudaError_t cudaThreadExit(void) __CUDALINT_REMOVED(13, "cudaDeviceReset");
cudaError_t cudaThreadSetLimit(enum cudaLimit, size_t) __CUDALINT_REMOVED(13, "cudaDeviceSetLimit");
cudaError_t cudaThreadGetLimit(size_t *, enum cudaLimit)
    __CUDALINT_REMOVED(13, "cudaDeviceGetLimit");
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache)
    __CUDALINT_REMOVED(13, "cudaDeviceSetCacheConfig");
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *)
    __CUDALINT_REMOVED(13, "cudaDeviceGetCacheConfig");
cudaError_t cudaSetDoubleForDevice(double *) __CUDALINT_REMOVED(13, "");
cudaError_t cudaSetDoubleForHost(double *) __CUDALINT_REMOVED(13, "");
#endif

#if __CUDALINT_TOOLKIT >= 12000
#define __CUDALINT_TEXTURES __CUDALINT_REMOVED(12, "texture objects (cudaCreateTextureObject)")
#define __CUDALINT_SURFACES __CUDALINT_REMOVED(12, "surface objects (cudaCreateSurfaceObject)")
struct __CUDALINT_TEXTURES textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
    int sRGB;
    unsigned int maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct __CUDALINT_SURFACES surfaceReference {
    struct cudaChannelFormatDesc channelDesc;
};
cudaError_t cudaBindTexture(size_t *, const struct textureReference *, const void *,
                            const struct cudaChannelFormatDesc *,
                            size_t __CUDALINT_DEFAULT(~0u)) __CUDALINT_TEXTURES;
cudaError_t cudaBindTexture2D(size_t *, const struct textureReference *, const void *,
                              const struct cudaChannelFormatDesc *, size_t, size_t,
                              size_t) __CUDALINT_TEXTURES;
cudaError_t cudaBindTextureToArray(const struct textureReference *, cudaArray_const_t,
                                   const struct cudaChannelFormatDesc *) __CUDALINT_TEXTURES;
cudaError_t cudaUnbindTexture(const struct textureReference *) __CUDALINT_TEXTURES;
cudaError_t cudaGetTextureReference(const struct textureReference **,
                                    const void *) __CUDALINT_TEXTURES;
#endif

#ifdef __cplusplus
}

#if __CUDALINT_TOOLKIT >= 13000
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int)
    __CUDALINT_REMOVED(13, "the form that takes a cudaMemLocation");
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0)
    __CUDALINT_REMOVED(13, "the form that takes a cudaMemLocation and flags");
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *,
                                     size_t) __CUDALINT_REMOVED(13, "the form with edge data");
cudaError_t cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t *, cudaGraphNode_t *, size_t *)
    __CUDALINT_REMOVED(13, "the form with edge data");
cudaError_t cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *, size_t,
                             cudaGraphNodeParams *)
    __CUDALINT_REMOVED(13, "the form with edge data");
#endif

#if __CUDALINT_TOOLKIT >= 12000 && defined(__CUDA__)
// A repair leads a kernel's call here. As an overload, this would make the host's name ambiguous.
namespace __cudalint_removed {
__device__ cudaError_t cudaDeviceSynchronize()
    __CUDALINT_REMOVED(12, "the form that the host calls, or a launch into cudaStreamTailLaunch");
}

template <class T, int Dimensions = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) __CUDALINT_TEXTURES texture : textureReference {
    texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
            cudaTextureAddressMode = cudaAddressModeClamp);
};
template <class T, int Dimensions = 1>
struct __attribute__((device_builtin_surface_type)) __CUDALINT_SURFACES surface : surfaceReference {
};

cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *,
                            size_t = ~0u) __CUDALINT_TEXTURES;
cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *,
                            const cudaChannelFormatDesc &, size_t = ~0u) __CUDALINT_TEXTURES;
cudaError_t cudaBindTexture2D(size_t *, const textureReference &, const void *, size_t, size_t,
                              size_t) __CUDALINT_TEXTURES;
cudaError_t cudaBindTexture2D(size_t *, const textureReference &, const void *,
                              const cudaChannelFormatDesc &, size_t, size_t,
                              size_t) __CUDALINT_TEXTURES;
cudaError_t cudaBindTextureToArray(const textureReference &, cudaArray_const_t,
                                   const cudaChannelFormatDesc & = {}) __CUDALINT_TEXTURES;
cudaError_t cudaBindTextureToMipmappedArray(const textureReference &, cudaMipmappedArray_const_t,
                                            const cudaChannelFormatDesc & = {}) __CUDALINT_TEXTURES;
cudaError_t cudaUnbindTexture(const textureReference &) __CUDALINT_TEXTURES;
cudaError_t cudaBindSurfaceToArray(const surfaceReference &, cudaArray_const_t,
                                   const cudaChannelFormatDesc & = {}) __CUDALINT_SURFACES;

// A normalized fetch gives floats, as many as the element has parts.
template <class T>
__host__ __device__ auto __cudalint_floats(T element, int, int) -> decltype(element.w, float4());
template <class T>
__host__ __device__ auto __cudalint_floats(T element, int, long) -> decltype(element.y, float2());
template <class T> __host__ __device__ float __cudalint_floats(T, long, long);
template <class T, cudaTextureReadMode Mode>
using __cudalint_texel = typename std::conditional<Mode == cudaReadModeElementType, T,
                                                   decltype(__cudalint_floats(T(), 0, 0))>::type;

#define __CUDALINT_FETCH(name)                                                                     \
    template <class T, int Dimensions, cudaTextureReadMode Mode, class... Coordinates>             \
    __device__ __cudalint_texel<T, Mode> name(const texture<T, Dimensions, Mode> &,                \
                                              Coordinates...)
__CUDALINT_FETCH(tex1Dfetch);
__CUDALINT_FETCH(tex1D);
__CUDALINT_FETCH(tex2D);
__CUDALINT_FETCH(tex3D);
__CUDALINT_FETCH(tex1DLayered);
__CUDALINT_FETCH(tex2DLayered);
__CUDALINT_FETCH(tex2DLod);
__CUDALINT_FETCH(texCubemap);

#define __CUDALINT_ACCESS(name)                                                                    \
    template <class T, int Dimensions, class... Coordinates>                                       \
    __device__ void name##write(T, const surface<void, Dimensions> &, Coordinates...);             \
    template <class T, int Dimensions, class... Coordinates>                                       \
    __device__ void name##read(T *, const surface<void, Dimensions> &, Coordinates...);            \
    template <class T, int Dimensions, class... Coordinates>                                       \
    __device__ T name##read(const surface<void, Dimensions> &, Coordinates...)
__CUDALINT_ACCESS(surf1D);
__CUDALINT_ACCESS(surf2D);
__CUDALINT_ACCESS(surf3D);
#endif

#endif
