// A kernel indexes a tensor that may not be contiguous, in code that minds contiguity.
#include "rules/support/tensors.h"

static void on_access(Check *check, const Access *access) {
    check_contiguity(check, access, true);
}

const Rule rule_non_contiguous_tensor = {.on_access = on_access};
