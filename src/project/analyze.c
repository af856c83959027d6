// Puts the layers together: gives the engine its models, and the rules that are switched on.
#include "project/analyze.h"

#include "analysis/ask.h"
#include "analysis/members/members.h"
#include "analysis/members/numbers.h"
#include "models/models.h"
#include "rules/support/rule.h"

#define CHECK(identifier, name) extern const Rule rule_##identifier;
#include "catalog.inc"
#undef CHECK

static const struct {
    const char *name;
    const Rule *rule;
} rules[] = {
#define CHECK(identifier, name) {name, &rule_##identifier},
#include "catalog.inc"
#undef CHECK
};

static void finish(Check *check) {
    solver_close(check->engine);
}

Findings analyze(IrUnit *unit, const AnalysisOptions *options) {
    static const Rule last = {.on_unit = finish};
    Reports reports = {0};
    Check checks[COUNT_OF(rules) + 2] = {0}, *check = checks;
    for (size_t index = 0; index < COUNT_OF(rules); index++) {
        const RuleInfo *info = catalog_find(rules[index].name);
        if (options->enabled ? options->enabled[info - catalog] : info->on_by_default)
            *check++ = (Check){.info = info, .rule = rules[index].rule, .reports = &reports};
    }
    *check = (Check){.rule = &last};
    Models models = library_models;
    models.describe_member = member_describe;
    models.note_number = number_note;
    engine_run(unit, options, &models, checks);
    return reports_findings(unit->arena, &reports);
}
