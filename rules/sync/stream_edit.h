// The edit that moves a launch to a stream.
#pragma once

#include "rules/support/rule.h"

// Offers it if the source at `launch` has a <<<...>>> that names no stream.
void offer_stream(Check *check, Finding *finding, Location launch, const char *stream);
