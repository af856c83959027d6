// What is known about each rule without running it. The build reads this from the rules' pages
// (scripts/catalog.awk), so it needs nothing else and cudalint-confirm links it too.
#pragma once

#include "base/finding.h"

typedef struct RuleInfo {
    const char *name;
    const char *category; // the page's folder
    const char *summary;  // its first paragraph
    Severity severity;    // the usual one; a finding may be milder
    bool on_by_default;
    bool shows_at_notes;  // a symptom at a note's line counts too
    const char *symptoms; // what a run may show, space-separated
    const char *page;     // all of it, in Markdown
} RuleInfo;

// In order of category, then name.
extern const RuleInfo catalog[];
extern const size_t catalog_count;

const RuleInfo *catalog_find(const char *name); // or NULL
