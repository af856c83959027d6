// What a run has to say: each finding once, in order, without those that the user has silenced or
// that lie in someone else's code; and what became of each file.
#pragma once

#include "report/source.h"
#include "report/tally.h"

typedef struct {
    Arena *arena;
    Plan *plan;
    Sources sources;
    Findings findings; // in order of file, line, column and rule; every place in them has a file
    Targets files;     // those asked for
    size_t suppressed; // by comments
    size_t baselined;
    Map finders; // a finding -> the target whose check made it
    Map units;   // a finding -> Strings: the names of the files whose code its run used, if several
    Tally tally;
} Report;

// Plans, runs and reports.
Report *report_run(Arena *arena, const Settings *settings);
Report *report_run_plan(Plan *plan);

bool report_is_complete(const Report *report); // every file was fully analysed

const char *status_name(FileStatus status);

// The cause and the cure, for a file that was not fully analysed.
const char *report_reason(Report *report, const Target *file);

const char *report_place(Report *report, Location location); // "a.cu:3:14"
const char *report_message_with_help(Report *report, const Finding *finding);

// CI services want paths from the root of the repository; without one, it is the working folder.
const char *report_root(Report *report);
const char *report_repository_path(Report *report, const char *path);
