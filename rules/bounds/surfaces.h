// A kernel's reads and writes of surfaces, which stop it if a coordinate is out of range.
#pragma once

#include "rules/support/rule.h"

// The hook for a call.
void remember_surface(Check *check, const Call *call);

// The launch, or a copy whose run also has an access for each coordinate of those calls.
const Launch *with_surfaces(const Engine *engine, const Launch *launch);
