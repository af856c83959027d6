// A .cudalint.json, with the command line's overrides applied; see docs/configuration.md.
#pragma once

#include "project/analyze.h"
#include "project/settings.h"
#include "rules/catalog.h"

#define CONFIG_NAME ".cudalint.json"

typedef struct {
    const char *folder;  // where its relative paths start
    const char *problem; // what is wrong with it, naming the file and the key, or NULL
    Strings flags;
    Strings excludes;
    Strings model_files; // made absolute
    AnalysisOptions analysis;
    const Severity **severities; // by position in the catalog; NULL where none is set
} Config;

// With a NULL path, the defaults.
Config *config_read(Arena *arena, const Settings *settings, const char *path);

bool config_enables(const Config *config, const RuleInfo *rule);

// The severity to report for one of a rule's findings.
Severity config_severity(const Config *config, const RuleInfo *rule, Severity found);

// Whether a pattern, read as in .gitignore from `folder`, matches the path or a folder above it.
bool patterns_match(const Strings *patterns, const char *folder, const char *path);

// Names that users write, on the command line too.

bool name_covers_rule(const char *name, const RuleInfo *rule); // its own, its category, or "all"

// NULL if the name covers some rule; otherwise a message that offers the closest one.
const char *rule_name_problem(Arena *arena, const char *name);

const char *severity_name(Severity severity);
bool severity_parse(const char *name, Severity *severity);

int capability_parse(const char *name); // 90 from "90", "9.0", "sm_90" or "cc90"; 0 if it is none
