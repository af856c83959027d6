// A kernel uses a tensor with no guard for its device, in a file that has no such guards.
#include "rules/support/tensors.h"

static void on_work(Check *check, const Work *work) {
    check_device_guard(check, work, false);
}

const Rule rule_assumed_current_device = {.on_work = on_work};
