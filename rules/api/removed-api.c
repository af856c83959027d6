// The code uses something that the toolkit no longer declares. The front end declares it, so that
// the rest is still analysed, and leaves a remark.
#include "rules/support/remarks.h"

#include "base/text.h"

#include <string.h>

static void report_remark(Check *check, const IrRemark *remark) {
    const char *colon = remark->detail ? strchr(remark->detail, ':') : NULL;
    if (!colon)
        return;
    const char *replacement = colon + 1;
    bool name_stays = text_starts_with(replacement, "the form ");
    Finding *finding =
        report(check, remark->location, "%s'%s' was removed in CUDA %.*s, so this does not compile",
               name_stays ? "this form of " : "", remark->subject, (int)(colon - remark->detail),
               remark->detail);
    if (*replacement)
        add_help(check, finding, "use %s", replacement);
    else
        add_help(check, finding, "remove it; nothing replaces it");
    // Only the cudaThread functions were renamed and nothing else.
    const char *text = ir_source_text(check->engine->unit, remark->location);
    if (!text || !text_starts_with(remark->subject, "cudaThread") ||
        !text_starts_with(text, remark->subject))
        return;
    Location name = remark->location;
    name.length = strlen(remark->subject);
    add_fix(check, finding, true, arena_format(check->engine->arena, "Use %s", replacement));
    add_edit(check, finding, name, "%s", replacement);
}

REMARK_RULE(rule_removed_api, report_remark);
