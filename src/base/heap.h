// The heap of a worker: a process that allocates much for each file, and frees it all for the next.
#pragma once

// From now on malloc keeps what is freed, and takes huge pages where the system gives them.
void heap_prepare_for_work(void);
