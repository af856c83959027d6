// What the user asked for. The command line and the language server both start from this.
#pragma once

#include "base/job.h"

// Past these a file is refused or its worker stopped; docs/projects.md states them.
enum {
    LARGEST_SOURCE_MEGABYTES = 32,
    LARGEST_DATABASE_MEGABYTES = 1024,
    DEFAULT_SECONDS_PER_FILE = 300,
    DEFAULT_MEGABYTES_PER_FILE = 4096,
};

typedef struct {
    const char *folder; // the working folder, resolved
    Strings paths;      // files and folders as typed
    Strings flags;      // after "--"
    Overlays overlays;
    bool whole_program; // read the rest of the program too, and report what involves `paths`
    Strings program;    // its files and folders, as typed; if none, the database or the repository

    // Each of these is NULL to have it found.
    const char *database;
    const char *config;
    const char *toolkit;

    const char *cache_folder; // NULL for no cache

    // These override the configuration.
    Strings select, extend_select, ignore; // rules and categories
    Strings excludes;
    int gpu;
    bool hmm;
    const char *without_heuristic;

    int jobs;
    int shard, shard_count; // from 1; a count of 0 for no sharding
    int seconds_per_file, megabytes_per_file;
    bool dump_ir;
    bool progress;
} Settings;
