// Reads each file once, when it is first asked for.
#include "report/source.h"

const Source *source_get(Sources *sources, const char *path) {
    Plan *plan = sources->plan;
    Source *source = map_get_string(&sources->by_path, path);
    if (source)
        return source;
    Arena *scratch = arena_create();
    Bytes text;
    if (source_file_read(scratch, plan->settings, path, &text))
        text.size = 0;
    text.data = arena_substring(plan->arena, text.data, text.size);
    arena_destroy(scratch);
    source = NEW(plan->arena, Source);
    *source = source_of_text(plan->arena, text);
    source->path = path;
    source->name = plan_name(plan, path);
    map_put_string(plan->arena, &sources->by_path, path, source);
    return source;
}
