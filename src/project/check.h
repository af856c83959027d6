// The one place where a job becomes a result: front end, then engine. It runs in a worker process
// and leaves its memory for that process's end to release.
#pragma once

#include "project/analyze.h"
#include "project/result.h"
#include "project/settings.h"

Result check_job(Arena *arena, const Settings *settings, const Job *job,
                 const AnalysisOptions *analysis);

// Checks a compiled file of a program. The status says only whether that could be done.
Result check_part(Arena *arena, const Settings *settings, const Program *program,
                  const ProgramPart *part, const AnalysisOptions *analysis);
