// Kernels that contradict their own test of an index, whatever grid they are given.
#pragma once

#include "analysis/bounds/limits.h"

typedef struct {
    const Access *access;
    const Limit *test;
} BrokenTest;

// Finds `in[i]` outside the test `i < n` that all of the kernel's results are behind.
bool find_read_before_test(const Engine *engine, const Launch *launch, BrokenTest *found);

// Finds `cells[row * n + i]` behind the test `i <= n`.
bool find_column_past_row(const Engine *engine, const Launch *launch, BrokenTest *found);
