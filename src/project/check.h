// The one place where a job becomes a result: front end, then engine. It runs in a worker
// process, and leaves no memory in use but the arena's.
#pragma once

#include "project/analyze.h"
#include "project/result.h"
#include "project/settings.h"

Result check_job(Arena *arena, const Settings *settings, const Job *job,
                 const AnalysisOptions *analysis);

// Checks a compiled file of a program. The status says only whether that could be done. The sources
// that the result's trace names are kept in the store, if that has a folder.
Result check_part(Arena *arena, const Program *program, const ProgramPart *part,
                  const AnalysisOptions *analysis, const Store *store);

// Whether check_part would give an earlier result again, which is then brought up to date.
bool check_stands(Arena *arena, const Program *program, const ProgramPart *part, const Store *store,
                  Result *earlier);

// Resolves the paths of a result from either, and gives a place to what has none.
void check_place_result(Arena *arena, const Settings *settings, const Job *job, Result *result);
