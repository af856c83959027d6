// Compiles a PyTorch extension's file as torch.utils.cpp_extension would, with no set-up: it finds
// the headers of PyTorch, pybind11 and Python, and adds that module's flags. The user's own flags
// win.
#pragma once

#include "project/plan.h"

// Prepares a target that no database lists, unless its flags already find PyTorch.
void torch_prepare(Plan *plan, Target *target);

// The parse lacked a header. If that is one of those, adds it to the job and returns true; or else,
// if it is not installed, words the target's reason.
bool torch_supply(Plan *plan, Target *target);
