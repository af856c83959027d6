// Words the threads, the places and the steps of a script's faults.
#include "rules/support/fault_report.h"

static const char *place_of(const Engine *engine, const Fault *fault) {
    const Region *region = fault->region;
    if (!region)
        return "this barrier";
    const IrVariable *variable = region->variable;
    bool is_typed = variable && variable->type->kind == TYPE_ARRAY && !variable->is_extern &&
                    region->name && region->element && region->element->size;
    if (!is_typed)
        return describe_region(engine, region);
    Access access = {.kind = ACCESS_READ, .target = {.region = region}, .type = region->element};
    return describe_element(engine, &access, fault->offset);
}

void tell_faults(Check *check, const Launch *launch, void (*tell)(const Telling *telling)) {
    const Engine *engine = check->engine;
    const Faults *faults = kernel_faults(engine, launch);
    EACH(fault, &faults->list)
        tell(&(Telling){check,
                        launch,
                        fault,
                        {describe_thread(engine, &fault->threads[0], faults->has_cluster),
                         describe_thread(engine, &fault->threads[1], faults->has_cluster)},
                        place_of(engine, fault)});
}

Finding *report_fault(const Telling *telling, const char *message) {
    Check *check = telling->check;
    const Launch *launch = telling->launch;
    Site site = telling->fault->steps[1]->site;
    Finding *finding =
        report(check, site.location, "%s%s", message,
               describe_sizes(check->engine, launch, kernel_faults(check->engine, launch)->sample,
                              (Value){0}));
    if (!telling->fault->is_certain)
        finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, site);
    return finding;
}

void note_step(const Telling *telling, Finding *finding, const Step *step, const char *text) {
    if (!step)
        return;
    add_note(telling->check, finding, step->site.location, "%s", text);
    note_callers(telling->check, finding, step->site);
}

const char *describe_step(const Step *step) {
    if (step->kind != STEP_ACCESS)
        return step->kind >= STEP_WAIT_TOKEN ? "waits at" : "arrives at";
    if (step->queue == QUEUE_PRODUCTS || step->queue == QUEUE_TENSOR)
        return "begins a matrix product that reads";
    if (step->queue || step->barrier)
        return step->access_kind == ACCESS_READ ? "begins a copy from" : "begins a copy to";
    return step->access_kind == ACCESS_UPDATE ? "updates" : describe_access(step->access_kind);
}
