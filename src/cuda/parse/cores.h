// The cores of a large library: the few headers that take seconds to parse, and that its other
// headers include. They get the lowest layers, which files then share whatever else they include.
#pragma once

#include "cuda/parse/parser.h"

// The cores that `#include <name>` brings in, each before those that include it. The last may be
// the header itself. Those among `held` are left out.
Strings cores_of(const Parser *parser, const char *name, const Strings *held);

// Whether the first list is to be precompiled below the second. Any list comes before an empty one.
bool cores_come_first(const Strings *first, const Strings *second);

// Whether the header includes all that it needs and configures no other, so that it and a core may
// come in either order.
bool cores_may_precede(const Parser *parser, const char *name);
