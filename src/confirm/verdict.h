// Decides whether what was seen is what was predicted. It runs nothing.
#pragma once

#include "confirm/observation.h"

const char *verdict_name(Verdict verdict);

// The first of `stack` that is one of `places`, or NULL.
const Place *place_among(const Places *stack, const Places *places);

// Describes an observation of a predicted kind at a predicted place, or returns NULL.
const char *located_evidence(Arena *arena, const Prediction *prediction, const Behaviour *buggy);

// Likewise, at any place.
const char *unlocated_evidence(Arena *arena, const Prediction *prediction, const Behaviour *buggy);

// A twin may provoke a CUDA error and handle it, unless that is one of the `symptoms` in question.
Result judge_twin(Arena *arena, const Behaviour *twin, const char *symptoms);

// `twin` is NULL if there is none. `pageable` says that the GPU can reach ordinary host memory.
Result judge_prediction(Arena *arena, const Prediction *prediction, const Behaviour *buggy,
                        const Behaviour *twin, bool pageable);

// One result for a whole trial: its worst, or else its best evidence.
Result judge_trial(const Trial *trial);
