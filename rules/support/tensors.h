// What the rules about PyTorch's tensors share. Two of them come in pairs: one rule reports an
// omission where the code shows that it minds such things, and its twin, which is off by default,
// reports the rest.
#pragma once

#include "models/streams/streams.h"
#include "models/torch/tensors.h"
#include "rules/support/rule.h"

// The first storage that some work uses and that `matches`, which may be NULL; or NULL.
const Storage *storage_used_by(const Engine *engine, const Work *work,
                               bool (*matches)(const Storage *storage));

const char *describe_tensor(const Engine *engine, const char *name); // "'x'" or "a tensor"

// Report work on a tensor whose device may not be the current one; and a kernel that indexes a
// tensor that may not be contiguous. Each reports only where the code's care is as `is_minded`
// says.
void check_device_guard(Check *check, const Work *work, bool is_minded);
void check_contiguity(Check *check, const Access *access, bool is_minded);

// Reports a tensor on a device that is not known, whose memory both the host and a kernel use.
void check_both_sides(Check *check, const Access *access);
extern const char tensor_host_help[];
