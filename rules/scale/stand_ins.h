// A search can only compute with inputs. These take other unknowns out of a posed threshold.
#pragma once

#include "analysis/scale/threshold.h"

// A row's number that a thread loads, as in `table[ids[i] * width + column]`, is as much the user's
// choice as the width is. The one with the most factors beside it becomes an input.
void free_loaded_row(const Engine *engine, Threshold *threshold);

// Other data that is added to an offset, such as a loaded column, can only make it larger.
void drop_data(const Engine *engine, Threshold *threshold);

// A kernel that holds its indices to its sizes gets as far with any block, and with any grid that
// covers them. So the running launch's extents need not be known.
void open_launch(const Engine *engine, Threshold *threshold);

// A number that a loop doubles until it reaches a size is a choice among the powers of two.
void spell_out_powers(const Engine *engine, Threshold *threshold);

// Where a choice has a side that can be computed, assumes that the caller takes that one.
void take_known_sides(const Engine *engine, Threshold *threshold);
