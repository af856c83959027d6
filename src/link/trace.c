// Notes what a check reads, and reads it again after an edit.
#include "link/trace.h"

#include "link/shift.h"

#include <stdlib.h>
#include <string.h>

#define SOURCE "source"

static void see(Tracer *tracer, uint64_t value) {
    tracer->seen = codec_mix(tracer->seen, value);
}

static const char *move_names(const Tracer *tracer, const char *text, EditSide from) {
    const char *path = tracer->shifts.count ? strstr(text, NAMED_BY_PLACE) : NULL;
    if (!path)
        return text;
    path = strchr(path, '/');
    size_t length = strcspn(path, ":");
    const Shift *shift = path[length] ? map_get(&tracer->shifts, path, length) : NULL;
    char *rest = (char *)path;
    uint32_t line = shift ? (uint32_t)strtoul(path + length + 1, &rest, 10) : 0;
    const char *moved = shift ? arena_format(tracer->arena, "%.*s:%u", (int)length, path,
                                             shift_line(shift, from, line))
                              : "";
    return arena_format(tracer->arena, "%.*s%s%s", (int)(path - text), text, moved,
                        move_names(tracer, rest, from));
}

void tracer_see_text(Tracer *tracer, const char *text) {
    tracer->seen = digest_text(tracer->seen, text);
}

void tracer_see_spelling(Tracer *tracer, const char *spelling) {
    tracer_see_text(tracer, move_names(tracer, spelling, AFTER_EDIT));
}

// A place on a changed line is like none that was seen before.
void tracer_see_place(Tracer *tracer, Location place) {
    if (place.file && place.file != tracer->last_file) {
        tracer->last_file = place.file;
        tracer->last_shift = map_get_string(&tracer->shifts, place.file);
        tracer_see_text(tracer, place.file);
    }
    if (place.file && tracer->last_shift && !shift_move(tracer->last_shift, AFTER_EDIT, &place))
        place.offset = UINT32_MAX;
    see(tracer, (uint64_t)place.offset << 32 | (uint32_t)place.length << 1 | place.in_macro);
    see(tracer, (uint64_t)place.line << 32 | place.column << 1 | !place.file);
}

static void see_point(Tracer *tracer, const char *file, uint32_t offset) {
    tracer_see_place(tracer, (Location){.file = file, .offset = offset});
}

// A branch is only compared with other places, so what it encloses may change.
void tracer_see_wording(Tracer *tracer, Location span, const IrWording *wording) {
    Location branch = wording->branch;
    see(tracer, wording->words_digest);
    tracer_see_place(tracer, wording->macro);
    see_point(tracer, branch.file, branch.offset);
    see_point(tracer, branch.file, branch.offset + branch.length);
    see_point(tracer, wording->next_directive == UINT32_MAX ? NULL : span.file,
              wording->next_directive);
    bool facts[] = {wording->uses_varying_macro, wording->has_bare_comma, wording->has_percent,
                    wording->may_decide_unseen};
    tracer->seen = digest_bytes(tracer->seen, facts, sizeof facts);
}

uint32_t tracer_number(Tracer *tracer, void *entity) {
    uint32_t *number = map_get_pointer(&tracer->numbers, entity);
    if (!number) {
        PUSH(tracer->arena, &tracer->entities, entity);
        number = NEW(tracer->arena, uint32_t);
        *number = (uint32_t)tracer->entities.count;
        map_put_pointer(tracer->arena, &tracer->numbers, entity, number);
    }
    return *number;
}

// If the earlier text has left the store, no line is known to be the same.
void tracer_add_source(Tracer *tracer, Stamp stamp, Bytes text) {
    PUSH(tracer->arena, &tracer->trace.sources, stamp);
    if (!tracer->earlier)
        return;
    EACH(earlier, &tracer->earlier->sources) {
        if (earlier->hash == stamp.hash || !text_equal(earlier->path, stamp.path))
            continue;
        Shift *shift = MAP_VALUE(tracer->arena, &tracer->shifts, stamp.path, Shift);
        Bytes before;
        if (store_read(&tracer->store, earlier->hash, SOURCE, &before))
            *shift = shift_between(tracer->arena, before, text);
    }
}

void tracer_add_text(Tracer *tracer, Location span) {
    uintptr_t key[] = {(uintptr_t)span.file, span.offset, span.length};
    if (span.file && map_add(tracer->arena, &tracer->noted_texts, key, sizeof key))
        PUSH(tracer->arena, &tracer->trace.texts, span);
}

void tracer_add_reading(Tracer *tracer, Reading reading) {
    if (reading.kind == READ_UNIT) // it stands for whatever opening the unit has asked
        tracer->trace.readings.count = 0;
    reading.seen = tracer->seen;
    reading.name = reading.name ? arena_string(tracer->arena, reading.name) : NULL;
    reading.member = reading.member ? arena_string(tracer->arena, reading.member) : NULL;
    PUSH(tracer->arena, &tracer->trace.readings, reading);
}

void trace_save_sources(const Trace *trace, const IrUnit *unit, const Store *store) {
    for (size_t index = 0; index < trace->sources.count; index++) {
        Digest hash = trace->sources.items[index].hash;
        Bytes text = unit->sources.items[index].text;
        if (!store_touch(store_path(store, hash, SOURCE)))
            store_write(store, hash, SOURCE, text.data, text.size);
    }
}

bool trace_move(const Tracer *tracer, Location *place) {
    const Shift *shift = place->file ? map_get_string(&tracer->shifts, place->file) : NULL;
    return !shift || shift_move(shift, BEFORE_EDIT, place);
}

// In the sources that have been opened so far.
static bool texts_stand(const Tracer *tracer) {
    EACH(text, &tracer->earlier->texts)
        if (!trace_move(
                tracer,
                &(Location){.file = text->file, .offset = text->offset, .length = text->length}))
            return false;
    return true;
}

static bool repeat_wording(const Tracer *tracer, IrUnit *unit, Location span) {
    EACH(source, &unit->sources)
        if (text_equal(source->path, span.file))
            span.file = source->path;
    if (!trace_move(tracer, &span) || !ir_file_text(unit, span))
        return false;
    unit->read_wording(unit, span);
    return true;
}

static bool repeat_reading(const Tracer *tracer, IrUnit *unit, const Reading *reading) {
    void *const *entities = tracer->entities.items;
    switch (reading->kind) {
    case READ_UNIT:
        break;
    case READ_BODY:
        ir_body(unit, entities[reading->number - 1]);
        break;
    case READ_METHODS:
        ir_methods(unit, entities[reading->number - 1]);
        break;
    case READ_DEFINITION:
        unit->find_definition(unit, entities[reading->number - 1]);
        break;
    case READ_MENTIONS:
        unit->find_mentions(unit, move_names(tracer, reading->name, BEFORE_EDIT), reading->number);
        break;
    case READ_MODEL:
        unit->find_model(unit, move_names(tracer, reading->name, BEFORE_EDIT), reading->member);
        break;
    case READ_WORDING:
        if (!repeat_wording(tracer, unit, reading->span))
            return false;
        break;
    }
    return tracer->seen == reading->seen;
}

// Most edits that matter are to the checked file's own bodies, which the first test finds at once.
bool trace_repeat(Tracer *tracer, IrUnit *unit) {
    if (!texts_stand(tracer))
        return false;
    EACH(reading, &tracer->earlier->readings)
        if (!repeat_reading(tracer, unit, reading))
            return false;
    return texts_stand(tracer);
}
