// Kernels are read from the device's parse, so the host's can do without their bodies, and without
// all that those instantiate.
#pragma once

#include "base/file.h"

#include <clang-c/Index.h>

// Blanks the code in each body whose extent is plain to see, and keeps the directives. Every offset
// and line stays where it was. Returns whether there was any.
bool hollow_kernels(Bytes text);

// Whether the file has a kernel in text that the host compiles and the device does not, so that
// neither parse has read its body.
bool hollow_hides_kernel(const char *path, Bytes text, CXTranslationUnit host,
                         CXTranslationUnit device);

// Whether errors have left the device with no body for a kernel's instantiation, so that the host's
// empty one would stand for it.
bool hollow_hides_failure(Arena *arena, CXTranslationUnit device);
