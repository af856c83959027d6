// Evidence must be of a predicted kind, at the finding's line or one of its notes. Evidence that
// has no line (a wrong result, an assembler's refusal) counts only against a clean twin.
#include "confirm/verdict.h"

#include "base/path.h"
#include "base/text.h"
#include "rules/catalog.h"

#include <sys/stat.h>

enum {
    FIRST_SIGNAL_STATUS = 128
};

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {
        [VERDICT_NOT_RUN] = "not run",
        [VERDICT_CONFIRMED] = "confirmed",
        [VERDICT_NOT_REPRODUCED] = "not reproduced",
        [VERDICT_COMPILED] = "compiled",
        [VERDICT_CLEAN] = "clean",
        [VERDICT_UNCLEAN] = "unclean",
    };
    return names[verdict];
}

// A binary may have been built in another folder, so the name decides unless both files are here.
static bool same_file(const char *left, const char *right) {
    struct stat first;
    struct stat second;
    if (!text_equal(path_name(left), path_name(right)))
        return false;
    return stat(left, &first) != 0 || stat(right, &second) != 0 ||
           (first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

const Place *place_among(const Places *stack, const Places *places) {
    EACH(frame, stack)
        EACH(place, places)
            if (frame->line == place->line && same_file(frame->file, place->file))
                return frame;
    return NULL;
}

static const char *describe(Arena *arena, const Observation *observation, const Place *place) {
    if (!place)
        return arena_format(arena, "%s: %s", observation->symptom, observation->text);
    return arena_format(arena, "%s at %s:%d: %s", observation->symptom, path_name(place->file),
                        place->line, observation->text);
}

// Places it in `file` if it can, since the innermost frames are often a library's.
static const char *describe_in(Arena *arena, const Observation *observation, const char *file) {
    EACH(frame, &observation->stack)
        if (same_file(frame->file, file))
            return describe(arena, observation, frame);
    return describe(arena, observation, observation->stack.items);
}

Result judge_twin(Arena *arena, const Behaviour *twin, const char *symptoms) {
    if (twin->not_run)
        return (Result){VERDICT_NOT_RUN, twin->not_run};
    if (twin->timed_out)
        return (Result){VERDICT_UNCLEAN, "it ran out of time"};
    EACH(observation, &twin->seen)
        if (!text_equal(observation->symptom, "cuda-error") || text_among("cuda-error", symptoms) ||
            twin->status)
            return (Result){VERDICT_UNCLEAN, describe_in(arena, observation, twin->file)};
    if (twin->status || twin->checked_status)
        return (Result){VERDICT_UNCLEAN,
                        arena_format(arena, "it exits with status %d%s",
                                     twin->status ? twin->status : twin->checked_status,
                                     twin->status ? "" : " under compute-sanitizer")};
    return (Result){VERDICT_CLEAN,
                    twin->seen.count ? "it exits with status 0, after a CUDA error that it provokes"
                                     : "it exits with status 0, and compute-sanitizer is silent"};
}

const char *located_evidence(Arena *arena, const Prediction *prediction, const Behaviour *buggy) {
    EACH(observation, &buggy->seen) {
        const Place *place = place_among(&observation->stack, &prediction->places);
        if (place && text_among(observation->symptom, prediction->symptoms))
            return describe(arena, observation, place);
    }
    return NULL;
}

static bool has_seen(const Behaviour *behaviour, const char *text) {
    EACH(observation, &behaviour->seen)
        if (text_equal(observation->text, text))
            return true;
    return false;
}

// A crash, or a CUDA error that the twin lacks, is another symptom and has a line of its own.
static bool ends_in_order(const Behaviour *buggy, const Behaviour *twin) {
    EACH(observation, &buggy->seen)
        if (text_among(observation->symptom,
                       "invalid-access misaligned-access cuda-error kernel-fault") &&
            !has_seen(twin, observation->text))
            return false;
    return !buggy->not_run && !buggy->timed_out && buggy->status < FIRST_SIGNAL_STATUS;
}

static const char *evidence_against_twin(Arena *arena, const Prediction *prediction,
                                         const Behaviour *buggy, const Behaviour *twin) {
    EACH(observation, &buggy->seen)
        if (!observation->stack.count && text_equal(observation->symptom, "compile-error") &&
            text_among("compile-error", prediction->symptoms))
            return describe(arena, observation, NULL);
    if (!text_among("wrong-result", prediction->symptoms) || !ends_in_order(buggy, twin))
        return NULL;
    if (buggy->status)
        return arena_format(arena, "wrong-result: it exits with status %d, and its twin with 0",
                            buggy->status);
    if (!twin->output_varies && !text_equal(buggy->output, twin->output))
        return "wrong-result: it prints something other than its twin does";
    return NULL;
}

const char *unlocated_evidence(Arena *arena, const Prediction *prediction, const Behaviour *buggy) {
    EACH(observation, &buggy->seen)
        if (text_among(observation->symptom, prediction->symptoms) &&
            !text_equal(observation->symptom, "ignored-failure"))
            return describe_in(arena, observation, prediction->places.items[0].file);
    return NULL;
}

static const char *what_happened(Arena *arena, const Prediction *prediction,
                                 const Behaviour *buggy) {
    const char *nearest = unlocated_evidence(arena, prediction, buggy);
    EACH(observation, &buggy->seen)
        if (!nearest && !text_among(observation->symptom, "ignored-failure kernel-fault"))
            nearest = describe_in(arena, observation, prediction->places.items[0].file);
    if (nearest)
        return arena_format(arena, "saw %s", nearest);
    if (buggy->timed_out)
        return "it ran out of time";
    if (text_equal(prediction->symptoms, "ignored-failure"))
        return "no call at this line ran, or the program noticed its failure";
    return arena_format(arena, "it exits with status %d", buggy->status);
}

static const char *remark(const Prediction *prediction, bool has_twin, bool pageable) {
    const RuleInfo *rule = catalog_find(prediction->rule);
    if (pageable && rule && text_equal(rule->category, "memory-space") &&
        text_among("invalid-access", prediction->symptoms))
        return "; this GPU can reach pageable host memory (HMM or ATS), which is why a host "
               "pointer works here";
    if (!has_twin && text_among("wrong-result", prediction->symptoms))
        return "; a wrong result may show against a fixed program (--twin)";
    return "";
}

Result judge_prediction(Arena *arena, const Prediction *prediction, const Behaviour *buggy,
                        const Behaviour *twin, bool pageable) {
    if (text_equal(prediction->symptoms, "none"))
        return (Result){VERDICT_NOT_RUN, "no run can show what this rule reports"};
    Result fixed = twin ? judge_twin(arena, twin, prediction->symptoms) : (Result){0};
    const char *evidence = located_evidence(arena, prediction, buggy);
    if (!evidence && twin && fixed.verdict == VERDICT_CLEAN)
        evidence = evidence_against_twin(arena, prediction, buggy, twin);
    if (!evidence && buggy->not_run)
        return (Result){VERDICT_NOT_RUN, buggy->not_run};
    if (fixed.verdict == VERDICT_UNCLEAN)
        return (Result){VERDICT_NOT_REPRODUCED, "its twin fails too"};
    if (evidence)
        return (Result){VERDICT_CONFIRMED, evidence};
    return (Result){VERDICT_NOT_REPRODUCED,
                    arena_format(arena, "wanted one of [%s]; %s%s", prediction->symptoms,
                                 what_happened(arena, prediction, buggy),
                                 remark(prediction, twin != NULL, pageable))};
}

Result judge_trial(const Trial *trial) {
    if (trial->twin_result.verdict == VERDICT_UNCLEAN || !trial->predictions.count)
        return trial->twin_result;
    Result result = trial->predictions.items[0].result;
    EACH(prediction, &trial->predictions) {
        if (prediction->result.verdict == VERDICT_NOT_REPRODUCED)
            return prediction->result;
        if (result.verdict == VERDICT_NOT_RUN && prediction->result.verdict == VERDICT_CONFIRMED)
            result = prediction->result;
    }
    return result;
}
