// A program runs once plainly, once for each call whose failure it is said to ignore, and then
// under each sanitizer tool that its symptoms need. The driver starts programs one at a time, about
// three a second, so the runs stop as soon as every prediction has its evidence. One that
// still lacks it is then provoked.
#include "confirm/execute.h"

#include "base/text.h"
#include "confirm/probe/trace.h"
#include "confirm/provoke.h"
#include "confirm/sanitizer.h"
#include "confirm/verdict.h"

// The last call under a line is the outermost one in that line's last execution. 0 if none ran.
static size_t last_call_at(const Trace *trace, const Places *line) {
    for (size_t number = trace->count; number; number--) {
        const TraceEvent *event = &trace->items[number - 1];
        if (text_equal(event->kind, "call") && place_among(&event->stack, line))
            return number;
    }
    return 0;
}

// A program that ignores a failure does exactly what it does without one.
static void inject_failure(Subject *subject, const TracedRun *usual, const Prediction *prediction) {
    Arena *arena = subject->arena;
    Places line = {.items = prediction->places.items, .count = 1};
    size_t number = last_call_at(&usual->trace, &line);
    if (!number)
        return;
    TracedRun run =
        subject_run(subject, STRINGS(arena_format(arena, TRACE_FAIL_VARIABLE "=%zu", number)));
    if (run.outcome.timed_out || run.outcome.status != usual->outcome.status ||
        run.trace.count != usual->trace.count ||
        !text_equal(run.outcome.errors.data, usual->outcome.errors.data))
        return;
    const TraceEvent *call = &run.trace.items[number - 1];
    if (text_equal(call->kind, "injected") && place_among(&call->stack, &line))
        PUSH(arena, &subject->behaviour.seen,
             {"ignored-failure",
              arena_format(arena, "%s reported a failure, and the program carried on to status %d",
                           name_of_call(call), run.outcome.status),
              line});
}

static bool has_all_evidence(const Subject *subject, const Predictions *predictions) {
    EACH(prediction, predictions)
        if (!text_among(prediction->symptoms, "none ignored-failure") &&
            !located_evidence(subject->arena, prediction, &subject->behaviour))
            return false;
    return predictions->count > 0;
}

// A twin has no predictions, and so goes through every tool.
static void observe(Subject *subject, const char *symptoms, const Predictions *predictions) {
    Behaviour *behaviour = &subject->behaviour;
    behaviour->file = subject->recipe.program->sources.items[0];
    subject->executable = build_program(subject->arena, &subject->recipe, behaviour);
    if (behaviour->not_run || subject->recipe.compile_only)
        return;
    bool every_call = predictions->count && text_among("ignored-failure", symptoms);
    TracedRun usual =
        subject_observe(subject, every_call ? STRINGS(TRACE_FAIL_VARIABLE "=0") : (Strings){0});
    EACH(prediction, predictions)
        if (!behaviour->timed_out && text_among("ignored-failure", prediction->symptoms))
            inject_failure(subject, &usual, prediction);
    Strings tools = sanitizer_tools(subject->arena, symptoms);
    EACH(tool, &tools)
        if (!behaviour->not_run && !behaviour->timed_out && !has_all_evidence(subject, predictions))
            subject_sanitize(subject, *tool, symptoms, (Strings){0});
}

static void judge_buggy(Subject *buggy, const Behaviour *twin, Trial *trial) {
    Behaviour *behaviour = &buggy->behaviour;
    observe(buggy, trial->symptoms, &trial->predictions);
    bool excused = false;
    EACH(prediction, &trial->predictions) {
        prediction->result = judge_prediction(buggy->arena, prediction, behaviour, twin,
                                              buggy->recipe.machine->pageable);
        if (text_equal(prediction->symptoms, "ignored-failure") && !buggy->executable.probed &&
            prediction->result.verdict == VERDICT_NOT_REPRODUCED)
            prediction->result =
                (Result){VERDICT_NOT_RUN, "a call can be made to fail only in CUDA C++ built here"};
        if (prediction->result.verdict == VERDICT_NOT_REPRODUCED &&
            trial->twin_result.verdict != VERDICT_UNCLEAN)
            provoke(buggy, prediction);
        excused |= text_among("compile-error", prediction->symptoms) &&
                   prediction->result.verdict == VERDICT_CONFIRMED;
    }
    trial->broken |= behaviour->broken && !excused;
    trial->pinned |= buggy->executable.pinned && !behaviour->not_run;
}

void execute_trial(Arena *arena, const ConfirmOptions *options, const Machine *machine,
                   size_t number, Trial *trial) {
    bool compile_only = options->action == ACTION_COMPILE_TWINS;
    Recipe recipe = {.machine = machine, .pinned = options->pinned, .compile_only = compile_only};
    Subject twin = {.arena = arena, .options = options, .recipe = recipe};
    Subject buggy = twin;
    twin.recipe.program = trial->twin;
    twin.recipe.stem = arena_format(arena, "%s/%zu-good", machine->folder, number);
    buggy.recipe.program = trial->buggy;
    buggy.recipe.stem = arena_format(arena, "%s/%zu-bad", machine->folder, number);
    if (trial->twin) {
        observe(&twin, trial->symptoms, &(Predictions){0});
        trial->twin_result = compile_only && !twin.behaviour.not_run
                                 ? (Result){VERDICT_COMPILED, "nvcc accepts it"}
                                 : judge_twin(arena, &twin.behaviour, trial->symptoms);
        trial->broken = twin.behaviour.broken;
        trial->pinned = twin.executable.pinned && !twin.behaviour.not_run;
    }
    if (compile_only)
        trial->predictions.count = 0;
    else if (trial->buggy)
        judge_buggy(&buggy, trial->twin ? &twin.behaviour : NULL, trial);
}
