// A kernel uses a tensor with no guard for its device, in a file that has such guards.
#include "rules/support/tensors.h"

static void on_work(Check *check, const Work *work) {
    check_device_guard(check, work, true);
}

const Rule rule_missing_device_guard = {.on_work = on_work};
