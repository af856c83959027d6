// Turns the probe's log and the sanitizer's report into observations.
#include "confirm/subject.h"

#include "base/text.h"
#include "confirm/probe/trace.h"
#include "confirm/sanitizer.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

// A user's program runs here, where its data is; a fixture runs in the temporary folder.
static Outcome run_command(Subject *subject, Command command) {
    const ConfirmOptions *options = subject->options;
    PUSH(subject->arena, &command.arguments, subject->executable.path);
    strings_append(subject->arena, &command.arguments, options->arguments.items,
                   options->arguments.count);
    command.seconds = options->seconds;
    command.folder = options->findings ? NULL : subject->recipe.machine->folder;
    return process_run(subject->arena, &command);
}

TracedRun subject_run(Subject *subject, Strings environment) {
    Arena *arena = subject->arena;
    const char *log = arena_format(arena, "%s.trace", subject->recipe.stem);
    unlink(log); // the probe appends
    Command command = {0};
    PUSH(arena, &command.environment, arena_format(arena, TRACE_FILE_VARIABLE "=%s", log));
    strings_append(arena, &command.environment, environment.items, environment.count);
    if (!subject->executable.probed)
        PUSH(arena, &command.environment,
             arena_format(arena, "LD_PRELOAD=%s",
                          machine_path(arena, subject->recipe.machine, "trace.so")));
    Outcome outcome = run_command(subject, command);
    return (TracedRun){outcome, trace_read(arena, log, subject->executable.path)};
}

static const char *without(Arena *arena, const char *text, const char *part) {
    Builder rest = {0};
    for (const char *found; (found = strstr(text, part)); text = found + strlen(part))
        builder_append(arena, &rest, text, (size_t)(found - text));
    builder_append(arena, &rest, text, strlen(text));
    return builder_text(&rest);
}

const char *subject_output(const Subject *subject, const Outcome *outcome) {
    Arena *arena = subject->arena;
    const char *root = build_copy_root(arena, &subject->recipe);
    return without(arena, without(arena, outcome->output.data, root), subject->recipe.stem);
}

const char *name_of_call(const TraceEvent *event) {
    return text_starts_with(event->name, "__cudaLaunchKernel") ? "the launch" : event->name;
}

// An abort is a fault when the C library found its heap misused, not when the program gave up.
static bool is_memory_fault(const Outcome *outcome) {
    static const char *const complaints[] = {"free(): ",
                                             "malloc(): ",
                                             "realloc(): ",
                                             "munmap_chunk(): ",
                                             "double free or corruption",
                                             " detected ***"};
    for (size_t index = 0; outcome->signal == SIGABRT && index < COUNT_OF(complaints); index++)
        if (strstr(outcome->errors.data, complaints[index]))
            return true;
    return outcome->signal == SIGSEGV || outcome->signal == SIGBUS;
}

static void observe_event(Subject *subject, const Outcome *outcome, const TraceEvent *event) {
    Arena *arena = subject->arena;
    Observations *seen = &subject->behaviour.seen;
    const char *symptom = symptom_of_status(event->name, event->status);
    if (text_equal(event->kind, "signal") && is_memory_fault(outcome))
        PUSH(arena, seen, {"host-fault", strsignal(event->status), event->stack});
    if (text_equal(event->kind, "call") && symptom)
        PUSH(arena, seen,
             {symptom,
              arena_format(arena, "%s returned %s (%d)", name_of_call(event),
                           event->status_name ? event->status_name : "an error", event->status),
              event->stack});
}

TracedRun subject_observe(Subject *subject, Strings environment) {
    Behaviour *behaviour = &subject->behaviour;
    TracedRun run = subject_run(subject, environment);
    behaviour->status = run.outcome.status;
    behaviour->output = subject_output(subject, &run.outcome);
    behaviour->timed_out = run.outcome.timed_out;
    behaviour->broken = run.outcome.start_error != 0;
    if (behaviour->broken)
        behaviour->not_run =
            arena_format(subject->arena, "cannot run %s: %s", subject->executable.path,
                         strerror(run.outcome.start_error));
    EACH(event, &run.trace)
        observe_event(subject, &run.outcome, event);
    return run;
}

void subject_sanitize(Subject *subject, const char *tool, const char *symptoms,
                      Strings environment) {
    Arena *arena = subject->arena;
    Behaviour *behaviour = &subject->behaviour;
    const char *path = arena_format(arena, "%s-%s.xml", subject->recipe.stem, tool);
    unlink(path);
    Strings arguments = sanitizer_arguments(arena, tool, symptoms, path);
    Command command = {.environment = environment};
    PUSH(arena, &command.arguments, subject->recipe.machine->sanitizer);
    strings_append(arena, &command.arguments, arguments.items, arguments.count);
    Outcome outcome = run_command(subject, command);
    behaviour->timed_out |= outcome.timed_out;
    behaviour->output_varies |= !text_equal(behaviour->output, subject_output(subject, &outcome));
    if (!behaviour->checked_status)
        behaviour->checked_status = outcome.status;
    Bytes xml;
    if ((file_read(arena, path, &xml) && sanitizer_read(arena, xml, &behaviour->seen)) ||
        outcome.timed_out)
        return;
    Bytes log = outcome.output;
    file_read(arena, arena_format(arena, "%s.log", path), &log);
    if (strstr(log.data, "before first instrumented API call")) // it never used CUDA
        return;
    behaviour->broken = true;
    behaviour->not_run = arena_format(arena, "compute-sanitizer's %s left no report:\n%.500s%.500s",
                                      tool, log.data, outcome.errors.data);
}
