// The objects of a run, and which of them a name means. A run may hold many programs, each with its
// own `main` and its own `init`, so the answer depends on who asks.
#pragma once

#include "cache/store.h"
#include "link/object.h"

// One of the user's files, as it was when it was read.
typedef struct {
    const char *path;
    uint64_t hash;
    size_t size;
} Stamp;

typedef VECTOR(Stamp) Stamps;

uint64_t stamp_hash(Bytes text);

// A compiled file.
typedef struct {
    const char *path; // resolved
    const Job *job;
    Object object;
    Stamps sources;  // the file itself, then the user's headers
    Digest build;    // of the job
    Digest digest;   // of all the above
    Strings targets; // those of the build that it is part of, if they are known
    bool exports;    // other files may use its definitions
    // Set by program_create
    const char *home;   // the nearest folder above it that holds a file with `main`, or NULL
    bool is_executable; // each of its targets has a `main`
} ProgramPart;

typedef VECTOR(ProgramPart *) ProgramParts;

typedef struct {
    const ProgramPart *part;
    const ObjectSymbol *symbol; // NULL for code that runs at the start
} Answer;

typedef VECTOR(Answer) Answers;

typedef struct {
    ProgramParts parts; // in order of path
    Map by_path;
    Map definitions, mentions; // Answers, by name
    Answers startups;
    Map borrowings; // pairs of homes: the first uses a definition that lies in the second
} Program;

typedef enum {
    ASK_DEFINITION, // of a function or a variable; there is one answer at most
    ASK_MENTIONS,   // the functions that are found under a key
    ASK_STARTUPS,   // the files that have code that runs before `main`
} QuestionKind;

typedef struct {
    QuestionKind kind;
    LinkName name;
    const char *asker; // the path of the part whose code names it
    uint32_t most;     // mentions in other files; they come after those of the checked file
    Digest answered;   // set by program_ask; equal if the same objects gave the answers
} Question;

typedef VECTOR(Question) Questions;

Program *program_create(Arena *arena, ProgramParts parts);

// `root` is the part that is being checked.
Answers program_ask(Arena *arena, const Program *program, const ProgramPart *root,
                    Question *question);

// Whether each question would be answered as it was.
bool program_agrees(const Program *program, const ProgramPart *root, const Questions *questions);

// Adds to a set of parts, by address, all those whose code may lead to the code of one in it.
void program_add_callers(Arena *arena, const Program *program, Map *parts);
