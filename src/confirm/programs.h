// Divides the source files of a report into programs. With one `main` or none they are all one
// program. Otherwise each `main` is a program, and the other files go with the nearest.
#pragma once

#include "confirm/options.h"
#include "confirm/trial.h"

// Its paths are as the report gives them.
typedef struct {
    Strings mains, others;
    Strings includes; // the folders that cudalint added to find headers
} Tree;

void tree_add(Arena *arena, Tree *tree, const char *path);

// The number of the program for a finding that involves these files, its own first.
size_t tree_program_for(const Tree *tree, const Strings *involved);

Program *tree_program(Arena *arena, const Tree *tree, const ConfirmOptions *options, size_t number);
