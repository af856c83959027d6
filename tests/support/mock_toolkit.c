// Each test is a process of its own, so it may change its environment.
#include "tests/support/mock_toolkit.h"

#include "base/folder.h"
#include "base/path.h"

#include <check.h>
#include <stdlib.h>
#include <sys/stat.h>

Scratch mock_toolkit_start(void) {
    Scratch scratch = scratch_create();
    Arena *arena = scratch.arena;
    setenv("CUDA_PATH", path_join(arena, path_working_folder(arena), "tests/mock-toolkit"), 1);
    mkdir(scratch_path(&scratch, "temporary"), 0700);
    setenv("TMPDIR", scratch_path(&scratch, "temporary"), 1);
    return scratch;
}

void mock_toolkit_finish(Scratch *scratch) {
    Strings left = {0};
    folder_list(scratch->arena, scratch_path(scratch, "temporary"), &left);
    ck_assert_uint_eq(left.count, 0);
    scratch_destroy(scratch);
}
