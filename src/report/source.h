// The text of the files that findings point into.
#pragma once

#include "project/plan.h"
#include "report/source_text.h"

typedef struct {
    Plan *plan;
    Map by_path;
} Sources;

const Source *source_get(Sources *sources, const char *path);
