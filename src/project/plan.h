// Decides which files to check, and with which flags, toolkit and configuration.
#pragma once

#include "project/includers.h"
#include "project/result.h"
#include "project/workspace.h"

// A file to check, or an input (a folder, a database) that is at fault.
typedef struct Target {
    const char *path; // resolved
    const char *name; // as the user would write it
    Job job;
    const Config *config;
    bool asked_for;    // false for a file that is parsed only for the sake of one that was
    bool is_companion; // host code with no CUDA in it, which is read for the files that it works
                       // with
    bool is_elsewhere; // another shard reports it, and this one only reads it
    bool stands_alone; // it has its own compile command, so it never waits for an includer
    const char *hint;  // a likely cause, should it not compile
    Strings products;  // the build's targets that it is compiled for, where a database tells
    Strings guessed;   // the include folders that were added to its job

    bool settled; // the result is known
    Result result;
    const struct Target *through; // the includer that it was checked through, or NULL
} Target;

typedef VECTOR(Target *) Targets;

typedef struct {
    Arena *arena;
    const Settings *settings;
    Workspace workspace;
    Includers includers;
    Targets targets; // those asked for are in order of path
    Map by_path;
    Targets host_files; // met while walking and left out, since they have nothing to do with CUDA
    Map known_host_files;
    bool adds_context;   // the files that are being added were not asked for
    bool is_linked;      // its files in C and C++ are compiled first, and checked together
    Strings headers;     // met while walking; they may link a target to its includer
    Strings excluded;    // named, but excluded by the configuration
    Map toolkits;        // by compiler
    const char *toolkit; // for every other compiler
    Map torch_setups, ninja_files; // by folder, what torch.c and ninja.c have found
} Plan;

Plan *plan_create(Arena *arena, const Settings *settings);

// Records an input that is at fault, such as a baseline that cannot be read.
Target *plan_add_fault(Plan *plan, const char *path, const char *reason);

// Adds a file that was not asked for, or returns the target that it has already.
Target *plan_add_includer(Plan *plan, const char *path);

void plan_add_companion(Plan *plan, Target *host_file);

void target_fail(Target *target, FileStatus status, const char *reason);

// A path as the user would write it: as they did write it, or else from the working folder.
const char *plan_name(const Plan *plan, const char *path);

bool plan_was_asked_for(const Plan *plan, const char *path);

// False if the run reads the whole program for one shard, and another shard reports on this file.
bool plan_reports_on(const Plan *plan, const char *path);

// The repository; failing that the working folder, if `folder` is in it; or else `folder`.
const char *plan_project_root(Plan *plan, const char *folder);

// Whether what the parse of `target` says about the file at `path` is wanted.
bool plan_concerns_user(Plan *plan, const Target *target, const char *path);
