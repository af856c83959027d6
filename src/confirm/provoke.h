// Looks for a wrong result with no fixed twin to compare with, by trying variations (variation.h).
#pragma once

#include "confirm/subject.h"

// `buggy` has been built and observed. If a variation shows the fault, the prediction is confirmed.
void provoke(Subject *buggy, Prediction *prediction);
