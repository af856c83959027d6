// Stands in for the probe's delay.cuh: a delayed side only moves a clock that the program can read.
#pragma once

extern int mock_clock;

static inline void cudalint_delay(int side) {
    mock_clock += CUDALINT_DELAYED == side;
}
