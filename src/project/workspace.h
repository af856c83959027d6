// What surrounds a source file: its repository, configuration and compilation databases. Each is
// found by looking upwards, and each folder is looked at once.
#pragma once

#include "project/config.h"
#include "project/database.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    Map folders;
    Map database_by_path;
    VECTOR(Database *) databases; // those read so far
    Strings consulted;            // the files and folders that the answers depend on
    Strings walked;               // the folders that were listed
} Workspace;

// Every path is absolute and resolved.

const char *workspace_repository(Workspace *workspace, const char *folder); // its root, or NULL
// A folder and those above it in its project: up to the repository's root, or else the working
// folder.
Strings workspace_project_folders(Workspace *workspace, const char *folder);
const Config *workspace_config(Workspace *workspace, const char *folder);

// The databases that may know the files in a folder, best first.
const Strings *workspace_databases(Workspace *workspace, const char *folder);
const Database *workspace_database(Workspace *workspace, const char *path);

// Whether --exclude or the configuration excludes a file or a folder.
bool workspace_excludes(Workspace *workspace, const char *path);

// Whether a file is someone else's code, as seen from one of the user's folders: it is in a folder
// such as third_party, in another repository, or installed on the system.
bool workspace_is_foreign(Workspace *workspace, const char *folder, const char *path);

// Whether everyone may write to a folder, as to /tmp, so that what it holds is no one's project.
bool folder_is_public(const char *path);
