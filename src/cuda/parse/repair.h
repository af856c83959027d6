// Respells what nvcc accepts and clang reports, so that parsing again may succeed.
#pragma once

#include "cuda/parse/diagnostics.h"

// Returns whether it changed the text that clang sees. Every offset and line stays where it was.
bool repair_errors(Parser *parser, Pass pass, const Verdict *verdict);
