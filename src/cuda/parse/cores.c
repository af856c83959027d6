// A table says which header leads to which core, and the header's own text must bear that out.
#include "cuda/parse/cores.h"

#include "base/path.h"
#include "cuda/parse/source.h"

#include <string.h>

// Of two headers, the one whose last core is earlier in this list gets the lower layers.
#define CORES                                                                                      \
    "torch/extension.h torch/all.h ATen/ATen.h ATen/Context.h cub/cub.cuh thrust/device_vector.h " \
    "thrust/device_ptr.h cooperative_groups.h"

// These include what they need, in any order.
#define SELF_CONTAINED "ATen/* c10/* torch/* pybind11/*"

static const struct {
    const char *header, *included;
} INCLUSIONS[] = {
    {"torch/extension.h", "torch/all.h"},
    {"torch/torch.h", "torch/all.h"},
    {"torch/all.h", "torch/types.h"},
    {"torch/python.h", "torch/types.h"},
    {"torch/script.h", "torch/csrc/api/include/torch/types.h"},
    {"torch/csrc/api/include/torch/types.h", "ATen/ATen.h"},
    {"torch/types.h", "ATen/ATen.h"},
    {"ATen/ATen.h", "ATen/Context.h"},
    {"ATen/cuda/CUDAApplyUtils.cuh", "ATen/cuda/CUDAContext.h"},
    {"ATen/cuda/CUDAContext.h", "ATen/Context.h"},
    {"cooperative_groups/*", "cooperative_groups.h"},
    {"thrust/device_vector.h", "thrust/device_allocator.h"},
    {"thrust/device_allocator.h", "thrust/device_ptr.h"},
    {"thrust/device_malloc.h", "thrust/device_ptr.h"},
    {"thrust/device_free.h", "thrust/device_ptr.h"},
};

// NULL unless the header is in a system folder.
static const char *library_path(const Parser *parser, const char *name) {
    Strings tried = {0};
    Found found = source_search(parser, NULL, arena_format(parser->arena, "<%s", name), &tried);
    return found == FOUND_SYSTEM || found == FOUND_INSTALLED ? tried.items[tried.count - 1] : NULL;
}

static const char *next_toward_core(const Parser *parser, const char *name) {
    for (size_t row = 0; row < COUNT_OF(INCLUSIONS); row++) {
        const char *path =
            name_matches(name, INCLUSIONS[row].header) ? library_path(parser, name) : NULL;
        Bytes text;
        const char *included = INCLUSIONS[row].included;
        if (path && file_read(parser->arena, path, &text) &&
            (strstr(text.data, arena_format(parser->arena, "\n#include <%s>", included)) ||
             strstr(text.data, arena_format(parser->arena, "\n#include \"../%s\"", included))))
            return included;
    }
    return NULL;
}

Strings cores_of(const Parser *parser, const char *name, const Strings *held) {
    const char *next = next_toward_core(parser, name);
    Strings cores = next ? cores_of(parser, next, held) : (Strings){0};
    if (text_among(name, CORES) && !strings_contain(held, name))
        PUSH(parser->arena, &cores, name);
    return cores;
}

bool cores_come_first(const Strings *first, const Strings *second) {
    if (!first->count || !second->count)
        return first->count;
    const char *order = CORES;
    return strstr(order, first->items[first->count - 1]) <
           strstr(order, second->items[second->count - 1]);
}

bool cores_may_precede(const Parser *parser, const char *name) {
    if (name_matches(name, SELF_CONTAINED))
        return true;
    const char *path = library_path(parser, name);
    const char *toolkit = arena_format(parser->arena, "%s/include", parser->job->toolkit);
    return path && path_inside(path_resolve(parser->arena, "/", toolkit), path);
}
