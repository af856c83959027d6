// A CUB block collective is given storage that each thread has its own copy of.
#include "models/device/primitives.h"
#include "rules/support/rule.h"

#include <string.h>

// A variable with an initialiser is a copy of other storage.
static void offer_sharing(Check *check, Finding *finding, const IrVariable *variable) {
    Location name = variable->location;
    const char *source = ir_file_text(check->engine->unit, name);
    if (!source || !*variable->name)
        return;
    const char *after = source + name.offset + name.length;
    after += strspn(after, " \t");
    bool is_copy = *after == '=';
    if (!is_copy && *after != ';')
        return;
    add_fix(check, finding, false, is_copy ? "Make it a reference" : "Put it in shared memory");
    add_edit(check, finding, name, "%s%s", is_copy ? "&" : "__shared__ ", variable->name);
}

static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (!engine->launch || !collective_takes_storage(call))
        return;
    const Region *region = pointer_region(engine, call->arguments[0].term, NULL);
    if (!region || region->space != SPACE_LOCAL)
        return;
    Finding *finding = report(check, call->site.location,
                              "%s works through %s, of which each thread has its own copy",
                              call->function->owner->name, describe_region(engine, region));
    note_region(check, finding, region);
    note_callers(check, finding, call->site);
    add_help(check, finding, "declare the TempStorage __shared__, and pass it on by reference");
    if (region->variable)
        offer_sharing(check, finding, region->variable);
}

const Rule rule_cub_storage_not_shared = {.on_call = on_call};
