// Collects what rules report, and writes the notes that many of them share.
#include "rules/support/rule.h"

#include "base/text.h"
#include "models/torch/tensors.h"

#include <string.h>

enum {
    MAX_JOURNEY_NOTES = 4,
    MAX_CALLER_NOTES = 6,
};

typedef struct Reported {
    Finding *finding;
    uint64_t event;
    size_t serial;
} Reported;

// The keys of the causes that a rule has reported at one place; NULL stands for no cause.
typedef struct {
    const char *keys[MAX_CAUSES_AT_PLACE];
    size_t count;
} ReportedPlace;

static Arena *arena_of(const Check *check) {
    return check->engine->unit->arena;
}

static bool is_discarded(const Check *check, const Finding *finding) {
    return finding == &check->reports->discarded;
}

static const char *key_of(const Check *check, Cause cause) {
    if (!cause.subject)
        return NULL;
    Map *keys = engine_attachment(check->engine, check->reports, sizeof *keys);
    uintptr_t parts[] = {cause.aspect, (uintptr_t)cause.subject, (uintptr_t)cause.detail,
                         cause.offset};
    const char *key = map_get(keys, parts, sizeof parts);
    if (!key) {
        key = arena_format(arena_of(check), "%zu", ++check->reports->cause_count);
        map_put(check->engine->arena, keys, parts, sizeof parts, key);
    }
    return key;
}

static ReportedPlace *place_of(const Check *check, Location location, bool makes) {
    uintptr_t key[] = {(uintptr_t)check->info, (uintptr_t)location.file, location.line,
                       location.column};
    ReportedPlace *place = map_get(&check->reports->places, key, sizeof key);
    if (!place && makes) {
        place = NEW(arena_of(check), ReportedPlace);
        map_put(arena_of(check), &check->reports->places, key, sizeof key, place);
    }
    return place;
}

bool has_reported_from(Check *check, Cause cause, Location location) {
    const ReportedPlace *place = place_of(check, location, false);
    for (size_t index = 0; place && index < place->count; index++)
        if (place->keys[index] == key_of(check, cause))
            return true;
    return place && place->count == MAX_CAUSES_AT_PLACE;
}

void add_cause(Check *check, Finding *finding, Cause cause) {
    if (cause.subject && !is_discarded(check, finding))
        PUSH(arena_of(check), &finding->causes, key_of(check, cause));
}

void explain(Check *check, Finding *finding, Cause cause) {
    if (cause.subject && !is_discarded(check, finding))
        PUSH(arena_of(check), &finding->explains, key_of(check, cause));
}

static int compare_reported(const void *left_item, const void *right_item) {
    const Reported *left = left_item, *right = right_item;
    const Finding *first = left->finding, *second = right->finding;
    if (left->event != right->event)
        return left->event < right->event ? -1 : 1;
    if (first->explains.count != second->explains.count)
        return first->explains.count > second->explains.count ? -1 : 1;
    int order = strcmp(first->rule, second->rule);
    return order ? order : left->serial < right->serial ? -1 : 1;
}

Findings reports_findings(Arena *arena, Reports *reports) {
    Findings findings = {0};
    SORT(&reports->found, compare_reported);
    EACH(reported, &reports->found)
        PUSH(arena, &findings, reported->finding);
    return findings;
}

// Sets `text` from the format and the arguments after it.
#define FORMAT_INTO(text, check, format)                                                           \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (text) = arena_format_list(arena_of(check), format, arguments);                            \
        va_end(arguments);                                                                         \
    } while (0)

Finding *report_from(Check *check, Cause cause, Location location, const char *format, ...) {
    if (!location.file || has_reported_from(check, cause, location))
        return &check->reports->discarded;
    Finding *finding = NEW(arena_of(check), Finding);
    *finding = (Finding){.rule = check->info->name,
                         .severity = check->info->severity,
                         .location = location,
                         .other_files = check->engine->other_files};
    FORMAT_INTO(finding->message, check, format);
    add_cause(check, finding, cause);
    ReportedPlace *place = place_of(check, location, true);
    place->keys[place->count++] = key_of(check, cause);
    PUSH(arena_of(check), &check->reports->found,
         {finding, check->event, check->reports->found.count});
    return finding;
}

void add_note(Check *check, Finding *finding, Location location, const char *format, ...) {
    if (!location.file || is_discarded(check, finding))
        return;
    Note note = {.location = location};
    FORMAT_INTO(note.message, check, format);
    EACH(other, &finding->notes)
        if (other->location.file == location.file && other->location.offset == location.offset &&
            text_equal(other->message, note.message))
            return;
    PUSH(arena_of(check), &finding->notes, note);
}

void add_help(Check *check, Finding *finding, const char *format, ...) {
    if (!is_discarded(check, finding))
        FORMAT_INTO(finding->help, check, format);
}

void add_fix(Check *check, Finding *finding, bool certain, const char *title) {
    if (!is_discarded(check, finding))
        finding->fix = (Fix){.title = arena_string(arena_of(check), title), .certain = certain};
}

void add_edit(Check *check, Finding *finding, Location location, const char *format, ...) {
    if (!finding->fix.title || location.in_macro || !location.file) {
        finding->fix = (Fix){0};
        return;
    }
    Edit edit = {.location = location};
    FORMAT_INTO(edit.text, check, format);
    PUSH(arena_of(check), &finding->fix.edits, edit);
}

void note_region(Check *check, Finding *finding, const Region *region) {
    const Engine *engine = check->engine;
    const char *name = region->name ? describe_region(engine, region) : "it";
    const char *space = describe_space(region->space);
    Location location = region->site.location;
    // Code out of view may set a member otherwise.
    if (region_is_inferred(region) && finding->severity == SEVERITY_ERROR)
        finding->severity = SEVERITY_WARNING;
    if (region_is_tensor(region) &&
        (region->kind == REGION_UNKNOWN || region->space == SPACE_UNKNOWN))
        add_note(check, finding, location, "%s is %s here", name,
                 tensor_storage(engine, region)->owners ? "made" : "taken from a tensor");
    else if (region->kind == REGION_UNKNOWN && region->is_owned)
        add_note(check, finding, location, "this is the storage of a '%s', in %s",
                 region->allocator, space);
    else if (region_is_inferred(region))
        add_note(check, finding, region->evidence.location,
                 "the code in view sets %s only from '%s', in %s", name, region->allocator, space);
    else if (region->kind == REGION_UNKNOWN)
        add_note(check, finding, region->evidence.location, "%s is used as %s here", name, space);
    else if (region->kind == REGION_VARIABLE)
        add_note(check, finding, location, "%s is %s here, in %s", name,
                 region->name ? "declared" : "a temporary made", space);
    else if (region->kind == REGION_LITERAL)
        add_note(check, finding, location, "it is this literal, in %s", space);
    else if (region->kind == REGION_HANDLE)
        add_note(check, finding, location, "%s is created here", name);
    else if (!region->allocator || text_equal(region->allocator, "allocate"))
        add_note(check, finding, location, "%s is allocated here, in %s", name, space);
    else
        add_note(check, finding, location, "%s is allocated here by '%s', in %s", name,
                 region->allocator, space);
}

static void note_hops(Check *check, Finding *finding, const Origin *origin, int left) {
    if (!origin || !left || !origin->operands[0].term)
        return;
    note_hops(check, finding, origin->operands[0].origin, left - 1);
    const IrNode *node = origin->node;
    const IrNode *address =
        node->kind == IR_STORE || node->kind == IR_COPY ? node->operands.items[1] : NULL;
    if (node->kind == IR_CALL) {
        add_note(check, finding, node->location,
                 "the pointer is copied here, but not what it points to");
    } else if (address && address->kind == IR_FIELD && *address->field->name) {
        add_note(check, finding, node->location,
                 ir_is_capture(node) ? "the lambda captures '%s' here"
                                     : "the pointer is stored in '%s' here",
                 address->field->name);
    }
}

void note_journey(Check *check, Finding *finding, Value pointer) {
    note_hops(check, finding, pointer.origin, MAX_JOURNEY_NOTES);
}

void note_callers(Check *check, Finding *finding, Site site) {
    int count = 0;
    for (const Site *inner = &site; inner->caller && inner->function; inner = inner->caller) {
        const IrFunction *function = inner->function;
        if (function->is_kernel)
            add_note(check, finding, inner->caller->location, "%s is launched here",
                     describe_function(check->engine, function));
        else if (count++ >= MAX_CALLER_NOTES)
            continue;
        else if (function->owner && function->owner->is_closure)
            add_note(check, finding, inner->caller->location, "the lambda is %s here",
                     function->role == ROLE_DESTRUCTOR ? "destroyed, with its captures,"
                                                       : "called");
        else
            add_note(check, finding, inner->caller->location, "'%s' is called here",
                     function->name);
    }
}
