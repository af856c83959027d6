// Kernels are read from the device's parse, so the host's can do without their bodies, and without
// all that those instantiate.
#pragma once

#include "base/file.h"

// Blanks the code in each body whose extent is plain to see, and keeps the directives. Every offset
// and line stays where it was. Returns whether there was any.
bool hollow_kernels(Bytes text);
