// Most wrappers pass their arguments on unread. Those that a variation acts on get a typed one.
#include "confirm/wrappers.h"

#include "base/text.h"

#include <string.h>

// Those that return no status, such as cudaGetErrorString, are left alone.
static bool is_cuda_call(const char *name) {
    return name_matches(name, "cu[A-Z]* cu@(da|blas|fft|rand|sparse|solver|dnn)[A-Z]* nccl[A-Z]* "
                              "nvrtc[A-Z]* __cudaLaunchKernel*") &&
           !name_matches(
               name,
               "*String *ErrorName *StatusName *Version *CreateChannelDesc *ncclGetLastError");
}

static const char *pinned_target(Arena *arena, const char *name) {
    if (text_among(name, "cudaMallocManaged cudaFree"))
        return arena_format(arena, "pinned_%s", name);
    bool hint = name_matches(name, "cudaMemPrefetch* cudaMemAdvise* cudaStreamAttachMem*");
    return hint ? "pinned_hint" : NULL;
}

// The line that defines varied_NAME (probe/vary.h), or NULL.
static const char *typed_wrapper(Arena *arena, const char *name) {
    static const struct {
        const char *names;
        int stream; // its place among the arguments, from 0
    } queued[] = {
        {"cudaGraphLaunch?(_ptsz)", 1},
        {"cudaMemsetAsync?(_ptsz)", 3},
        {"cudaMemcpyAsync?(_ptsz)", 4},
        {"cudaMemcpy@(To|From)SymbolAsync?(_ptsz) cudaMemcpyPeerAsync", 5},
        {"cudaMemcpy2DAsync?(_ptsz)", 7},
    };
    for (size_t index = 0; index < COUNT_OF(queued); index++)
        if (name_matches(name, queued[index].names))
            return arena_format(arena, "VARY_QUEUED(%s, %d)", name, queued[index].stream);
    static const char *const others[][2] = {
        {"?(__)cudaLaunchKernel?(_ptsz)", "VARY_LAUNCH"},
        {"cudaMemcpy?(_ptds)", "VARY_COPY"},
        {"cudaMallocPitch", "VARY_ROWS"},
        {"cudaMalloc3D", "VARY_VOLUME"},
    };
    for (size_t index = 0; index < COUNT_OF(others); index++)
        if (name_matches(name, others[index][0]))
            return arena_format(arena, "%s(%s)", others[index][1], name);
    return NULL;
}

const char *wrappers_write(Arena *arena, const Strings *calls, bool pinned, Strings *link) {
    Builder source = {0};
    builder_format(arena, &source, "#include \"trace.h\"\n");
    // The probes reach these as __real_NAME, whether or not the program calls them.
    APPEND(arena, link, "-Xlinker",
           "--wrap=cudaSetDevice,--wrap=cudaHostAlloc,--wrap=cudaFreeHost,--wrap=cudaFree");
    EACH(name, calls) {
        if (!is_cuda_call(*name))
            continue;
        const char *target = pinned ? pinned_target(arena, *name) : NULL;
        const char *typed = typed_wrapper(arena, *name);
        builder_format(arena, &source, "%s WRAP_%s(%s, %s)\n", typed ? typed : "",
                       strstr(*name, "cuda") ? "RUNTIME" : "LIBRARY", *name,
                       target ? target
                              : arena_format(arena, typed ? "varied_%s" : "__real_%s", *name));
        APPEND(arena, link, "-Xlinker", arena_format(arena, "--wrap=%s", *name));
    }
    return builder_text(&source);
}

static bool any_matches(const Strings *names, const char *patterns) {
    EACH(name, names)
        if (name_matches(*name, patterns))
            return true;
    return false;
}

void wrappers_add_libraries(Arena *arena, const Strings *calls, Strings *link) {
    static const char *const libraries[][2] = {
        {"cuda", "cu[A-Z]*"},           {"cublasLt", "cublasLt*"},  {"cublas", "cublas[A-Z]*"},
        {"cufft", "cufft[A-Z]*"},       {"curand", "curand[A-Z]*"}, {"cusparse", "cusparse[A-Z]*"},
        {"cusolver", "cusolver[A-Z]*"}, {"cudnn", "cudnn[A-Z]*"},   {"nccl", "nccl[A-Z]*"},
        {"nvrtc", "nvrtc[A-Z]*"},
    };
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        const char *name = libraries[index][0];
        if (any_matches(calls, libraries[index][1]) &&
            !any_matches(link, arena_format(arena, "-l%s?(_*) */lib%s[._]*", name, name)))
            PUSH(arena, link, arena_format(arena, "-l%s", name));
    }
}
