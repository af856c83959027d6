// Tests of several coordinates that are joined the wrong way, in a kernel whose launch is unseen.
#pragma once

#include "analysis/bounds/limits.h"

// The first access behind a test such as `x < width || y < height`, or NULL. Sets `test`.
const Access *find_wrongly_joined(const Engine *engine, const Launch *launch, Location *test);
