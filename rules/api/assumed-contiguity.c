// A kernel indexes a tensor that may not be contiguous, in code that never minds contiguity.
#include "rules/support/tensors.h"

static void on_access(Check *check, const Access *access) {
    check_contiguity(check, access, false);
}

const Rule rule_assumed_contiguity = {.on_access = on_access};
