// Kernels that give each row a block, and each of its elements a thread.
#pragma once

#include "analysis/threads/sample.h"

typedef struct {
    const Access *access; // one that takes the thread's element
    Sample *sample;
    int64_t threads, elements; // of a block and of a row, in the sample
} RowMismatch;

// The block has a cap, as in `min(width, 1024)`, and no thread takes a second element.
bool find_row_past_cap(const Engine *engine, const Launch *launch, RowMismatch *found);

// The block is rounded up from the width, and the first thread past the row makes the access.
bool find_thread_past_row(const Engine *engine, const Launch *launch, RowMismatch *found);
