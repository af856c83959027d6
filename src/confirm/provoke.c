// Two variations disagree if one repeats a part of its result in every run, and the other never
// gives the same. A program whose result varies by itself therefore shows nothing.
#include "confirm/provoke.h"

#include "base/map.h"
#include "base/text.h"
#include "confirm/probe/trace.h"
#include "confirm/sanitizer.h"
#include "confirm/variation.h"
#include "confirm/verdict.h"

#include <signal.h>

enum {
    REPEATS = 3
};

// The runs of one variation.
typedef struct {
    const Variation *variation;
    Subject subject;
    Strings environment;
    const char *parts[REPEATS][PART_COUNT];
    bool usable; // every run came to its end, with no crash and no CUDA error
    bool fails;  // a run's exit status was not 0
} Series;

// The probe's request: the action, and the addresses of the calls at the variation's lines.
static const char *request_for(Subject *buggy, const Variation *variation) {
    Arena *arena = buggy->arena;
    Builder request = {0};
    builder_format(arena, &request, VARY_VARIABLE "=%s", variation->action);
    if (!variation->calls.count)
        return builder_text(&request);
    Trace trace = subject_run(buggy, STRINGS(TRACE_FAIL_VARIABLE "=0")).trace;
    Map chosen = {0};
    EACH(event, &trace) {
        const Place *frame = place_among(&event->stack, &variation->calls);
        const char *address = frame ? event->addresses.items[frame - event->stack.items] : NULL;
        if (address && map_add_string(arena, &chosen, address))
            builder_format(arena, &request, " %s", address);
    }
    return chosen.count ? builder_text(&request) : NULL;
}

static void run_once(Series *series, const char **parts) {
    Subject *subject = &series->subject;
    TracedRun run = subject_observe(subject, series->environment);
    parts[PART_STATUS] = arena_format(subject->arena, "%d", run.outcome.status);
    parts[PART_OUTPUT] = subject->executable.reads_clock ? "" : subject->behaviour.output;
    EACH(event, &run.trace)
        if (text_equal(event->kind, "downloads"))
            parts[PART_DOWNLOADS] = event->name;
    series->fails |= run.outcome.status != 0;
    // A failed assertion is one way for a program to say that its result is wrong.
    series->usable = !subject->behaviour.seen.count && !subject->behaviour.not_run &&
                     !run.outcome.timed_out &&
                     (!run.outcome.signal || run.outcome.signal == SIGABRT);
}

// `earlier` is the series before it, whose executable it may share, or NULL.
static Series run_series(Subject *buggy, const Variation *variation, const Series *earlier) {
    Arena *arena = buggy->arena;
    Series series = {.variation = variation};
    const char *request = request_for(buggy, variation);
    if (!request)
        return series;
    Subject *subject = &series.subject;
    bool shares = earlier && earlier->usable && earlier->variation->program == variation->program;
    *subject = shares ? earlier->subject : *buggy;
    subject->behaviour = (Behaviour){.file = buggy->behaviour.file};
    if (subject->recipe.program != variation->program) {
        subject->recipe.program = variation->program;
        subject->recipe.stem = arena_format(arena, "%s-v%d", buggy->recipe.stem, buggy->variants++);
        subject->executable = build_program(arena, &subject->recipe, &subject->behaviour);
    }
    PUSH(arena, &series.environment, request);
    if (variation->variable)
        PUSH(arena, &series.environment, variation->variable);
    series.usable = !subject->behaviour.not_run;
    for (int run = 0; run < REPEATS && series.usable; run++)
        run_once(&series, series.parts[run]);
    return series;
}

static bool disagree_in(const Series *steady, const Series *other, Part part) {
    const char *result = steady->parts[0][part];
    for (int run = 0; run < REPEATS; run++)
        if (!text_equal(steady->parts[run][part], result) || !other->parts[run][part] ||
            text_equal(other->parts[run][part], result))
            return false;
    return true;
}

// Atomic operations in another order change a correct program's downloads, so those count for
// most variations only if the program says itself that something is wrong.
static const char *difference(Arena *arena, const Series *before, const Series *varied) {
    Part last = varied->variation->last_part;
    if (last == PART_OUTPUT && (before->fails || varied->fails))
        last = PART_DOWNLOADS;
    const char *how = varied->variation->how;
    for (Part part = 0; before->usable && part <= last; part++) {
        if (!disagree_in(before, varied, part) && !disagree_in(varied, before, part))
            continue;
        if (part == PART_STATUS)
            return arena_format(arena, "wrong-result: it exits with status %s %s, and with %s %s",
                                before->parts[0][part], before->variation->how,
                                varied->parts[0][part], how);
        return arena_format(arena, "wrong-result: it %s one thing %s, and another %s",
                            part == PART_OUTPUT ? "prints" : "downloads", before->variation->how,
                            how);
    }
    return NULL;
}

static bool is_clean(Series *series, const Prediction *prediction) {
    Subject *subject = &series->subject;
    if (series->fails)
        return false;
    Strings tools = sanitizer_tools(subject->arena, prediction->symptoms);
    EACH(tool, &tools)
        subject_sanitize(subject, *tool, prediction->symptoms, series->environment);
    return judge_twin(subject->arena, &subject->behaviour, prediction->symptoms).verdict ==
           VERDICT_CLEAN;
}

// A symptom at another line counts too, if it goes with the cure.
static const char *cured_symptom(const Subject *buggy, const Prediction *prediction,
                                 const Variation *cure) {
    const char *symptom = unlocated_evidence(buggy->arena, prediction, &buggy->behaviour);
    return symptom ? arena_format(buggy->arena, "%s; this is gone %s", symptom, cure->how) : NULL;
}

static const char *run_experiment(Subject *buggy, const Prediction *prediction,
                                  const Experiment *experiment) {
    Arena *arena = buggy->arena;
    VECTOR(Series) done = {0};
    EACH(variation, experiment) {
        Series series =
            run_series(buggy, variation, done.count ? &done.items[done.count - 1] : NULL);
        const char *evidence = NULL;
        if (series.usable && variation->cures)
            evidence = cured_symptom(buggy, prediction, variation);
        EACH(before, &done)
            if (!evidence && series.usable && !before->variation->cures &&
                text_among("wrong-result", prediction->symptoms))
                evidence = difference(arena, before, &series);
        if (evidence && (!variation->cures || is_clean(&series, prediction)))
            return evidence;
        if (series.subject.behaviour.timed_out || series.subject.behaviour.not_run)
            break;
        PUSH(arena, &done, series);
    }
    return NULL;
}

void provoke(Subject *buggy, Prediction *prediction) {
    if (!buggy->executable.probed || buggy->behaviour.timed_out)
        return;
    Experiments experiments =
        variations_for(buggy->arena, buggy->recipe.machine, buggy->recipe.program, prediction);
    EACH(experiment, &experiments) {
        const char *evidence = run_experiment(buggy, prediction, experiment);
        if (evidence) {
            prediction->result = (Result){VERDICT_CONFIRMED, evidence};
            return;
        }
    }
}
