// A tensor's elements are asked for as a type that they do not have.
#include "rules/support/tensors.h"

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const TypeMismatch *mismatch = tensor_type_mismatch(engine, call);
    if (!mismatch)
        return;
    const char *name = describe_tensor(engine, mismatch->tensor_name);
    Finding *finding =
        report(check, call->site.location, "%s is read as '%s', but its dtype is %s%s", name,
               mismatch->wanted->spelling, mismatch->actual ? mismatch->actual : "another",
               mismatch->is_fixed ? "" : " on this path");
    // A dispatch often has cases for types that never come.
    if (!mismatch->is_fixed || !term_is(engine->state.guard, 1))
        finding->severity = SEVERITY_WARNING;
    add_note(check, finding, mismatch->made, "it is made here");
    note_callers(check, finding, call->site);
    add_help(check, finding,
             "PyTorch throws here: name the tensor's own type, or convert it with 'to'");
}

const Rule rule_wrong_tensor_type = {.on_return = on_return};
