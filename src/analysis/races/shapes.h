// What the shape of a buffer's indices says about the unknowns of a launch.
#pragma once

#include "analysis/races/uses.h"

// Sets the `slots` of one region's uses, and gives a value to each unknown that its writes divide
// by.
void read_shapes(const Engine *engine, Uses *uses);
