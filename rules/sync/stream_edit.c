// The IR has the launch's default settings filled in, so the written ones are counted in its text.
#include "rules/sync/stream_edit.h"

#include "base/scan.h"
#include "base/text.h"

#include <string.h>

void offer_stream(Check *check, Finding *finding, Location launch, const char *stream) {
    const char *text = ir_source_text(check->engine->unit, launch);
    const char *at = text ? memmem(text, launch.length, "<<<", strlen("<<<")) : NULL;
    if (!at)
        return;
    const char *end = text + launch.length;
    size_t settings = 1;
    for (at += strlen("<<<"); at < end && !text_starts_with(at, ">>>"); at = scan_next(at)) {
        if (*at == '<') // a template's arguments have commas of their own
            return;
        settings += *at == ',';
    }
    if (at >= end || settings > 3)
        return;
    launch.offset += (uint32_t)(at - text);
    launch.length = 0;
    add_fix(check, finding, false, "Launch it on that stream");
    add_edit(check, finding, launch, "%s, %s", settings == 2 ? ", 0" : "", stream);
}
