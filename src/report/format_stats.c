// --stats: where the run's processor time and memory went.
#include "base/process.h"
#include "report/format.h"

#include <sys/resource.h>

enum {
    SLOWEST_FILES = 5
};

static double total_of(Cost cost) {
    return cost.precompiling + cost.parsing + cost.analysis;
}

static int slowest_first(const void *left, const void *right) {
    double first = total_of((*(Target *const *)left)->result.cost);
    double second = total_of((*(Target *const *)right)->result.cost);
    return (first < second) - (first > second);
}

static void put_cost(Arena *arena, Builder *text, Cost cost, const char *name) {
    builder_format(arena, text, "%12.3f %9.3f %9.3f  %s\n", cost.precompiling, cost.parsing,
                   cost.analysis, unicode_printable(arena, name));
}

const char *format_stats(Report *report) {
    Arena *arena = report->arena;
    Targets checked = {0};
    size_t remembered = 0, stood = 0;
    Cost sum = {0};
    EACH(target, &report->plan->targets) {
        const Result *result = &(*target)->result;
        if (total_of(result->cost) > 0)
            PUSH(arena, &checked, *target);
        else
            remembered += result->sources.count > 0;
        stood += result->cost.has_stood;
        sum.precompiling += result->cost.precompiling;
        sum.parsing += result->cost.parsing;
        sum.analysis += result->cost.analysis;
    }
    SORT(&checked, slowest_first);

    Builder text = {0};
    builder_format(arena, &text, "files: %zu checked, %zu from the cache\n", checked.count,
                   remembered);
    if (stood)
        builder_format(arena, &text, "analyses that no edit had touched: %zu\n", stood);
    builder_format(arena, &text, "precompiling   parsing  analysis  (processor seconds)\n");
    put_cost(arena, &text, sum, "all files");
    for (size_t index = 0; index < checked.count && index < SLOWEST_FILES; index++)
        put_cost(arena, &text, checked.items[index]->result.cost, checked.items[index]->name);
    struct rusage workers;
    getrusage(RUSAGE_CHILDREN, &workers);
    builder_format(arena, &text, "whole run: %.3f s\nlargest worker: %ld MiB\n", cpu_seconds(),
                   workers.ru_maxrss >> 10);
    return builder_text(&text);
}
