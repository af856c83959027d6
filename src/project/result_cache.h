// Remembers each file's result, for as long as its flags, its configuration, this program and the
// content of everything that it read stay the same.
#pragma once

#include "cache/inputs.h"
#include "project/analyze.h"
#include "project/result.h"
#include "project/settings.h"

typedef struct {
    Inputs inputs;
    Overlays overlays;
    Digest run; // what all the run's results depend on; 0 if none may be kept
} ResultCache;

// It looks at each file once, so open it afresh for each run.
ResultCache result_cache_open(Arena *arena, const Settings *settings);

Digest result_cache_job_digest(const Job *job); // of how it is compiled

// 0 for a result that may not be kept; the next two do nothing with that key.
Digest result_cache_key(const ResultCache *cache, const Job *job, const AnalysisOptions *analysis);

// For the check of a compiled file, which also stands only while the program agrees with its needs.
Digest result_cache_part_key(const ResultCache *cache, Digest part,
                             const AnalysisOptions *analysis);

bool result_cache_find(ResultCache *cache, Digest key, Arena *arena, Result *result);

// `started` is inputs_now() from before any file was read.
void result_cache_save(Arena *arena, const Settings *settings, Digest key, const Result *result,
                       int64_t started);
