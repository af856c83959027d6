// Runs cudalint-confirm against the toolkit in tests/mock-toolkit.
#pragma once

#include "tests/support/run.h"

#define CONFIRM(scratch, ...) RUN(scratch, "cudalint-confirm", __VA_ARGS__)

#define ASSERT_RUN(run, wanted_status, stream, part)                                               \
    do {                                                                                           \
        Outcome outcome_ = run;                                                                    \
        ASSERT_CONTAINS(outcome_.stream.data, part);                                               \
        ck_assert_int_eq(outcome_.status, wanted_status);                                          \
    } while (0)

Scratch mock_toolkit_start(void);

// Asserts that no temporary file is left.
void mock_toolkit_finish(Scratch *scratch);
