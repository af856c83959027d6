// A sum that is used while threads are still adding to it.
#pragma once

#include "analysis/races/races.h"
#include "analysis/races/uses.h"

// For one region of global memory. The race names no threads, since data decides which they are.
bool find_partial_sum(const Engine *engine, const Uses *uses, Race *race);
