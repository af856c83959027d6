// Reads and writes through pointers. A pointer has one or more targets, each under a condition: a
// read chooses among their values, and a write changes each one only where its condition holds.
// While a kernel runs, other threads run too, so its writes to anything but its own variables are
// only collected, and what it has written reads as unknown.
#include "engine/memory/contents.h"

#include <sys/param.h>

const Contents *contents_in(const Engine *engine, const State *state, const Region *region) {
    const Contents *contents = slots_get(state->memory, region->id);
    if (contents)
        return contents;
    if (!region->upkeep->initial) {
        Contents *unknown = contents_create(
            engine, term_symbol(engine->terms, (Symbol){.depends = DEPENDS_OPAQUE | DEPENDS_LOADED,
                                                        .range = ANY_INTEGER}));
        unknown->epoch = 0;
        region->upkeep->initial = unknown;
    }
    return region->upkeep->initial;
}

Contents *contents_to_change(Engine *engine, const Region *region) {
    const Contents *contents = contents_in(engine, &engine->state, region);
    if (contents->epoch == engine->world->epoch)
        return (Contents *)contents;
    engine->run->steps_left -= 2 + (int64_t)contents->cells.count / 2;
    Contents *copy = contents_copy(engine, contents);
    slots_set(engine->arena, &engine->state.memory, engine->world->epoch, region->id, copy);
    return copy;
}

bool is_contended(const Engine *engine, const Region *region) {
    return engine->launch && region->space != SPACE_LOCAL;
}

static void collect_device_write(Engine *engine, Change change) {
    const Region *region = change.region;
    if (region->upkeep->written_in != engine->run->device->number) {
        region->upkeep->written_in = engine->run->device->number;
        region->upkeep->device_writes = NEW(engine->arena, Changes);
        PUSH(engine->arena, &engine->run->device->written, region);
    }
    region->upkeep->device_version = NULL;
    Changes *writes = region->upkeep->device_writes;
    EACH(known, &writes->list) {
        Footprint *footprint = &known->footprint;
        bool is_last = known == &writes->list.items[MAX_FOOTPRINTS - 1];
        bool is_alike = footprint->stride == change.footprint.stride &&
                        footprint->residue == change.footprint.residue &&
                        footprint->size == change.footprint.size &&
                        footprints_meet(*footprint, change.footprint);
        if (is_alike || is_last) {
            footprint->bytes = (Range){MIN(footprint->bytes.low, change.footprint.bytes.low),
                                       MAX(footprint->bytes.high, change.footprint.bytes.high)};
            footprint->stride *= is_alike;
            return;
        }
    }
    PUSH(engine->arena, &writes->list, (Change){region, change.footprint, NULL, false});
}

static void note_own_write(Upkeep *upkeep, Range bytes) {
    Range before = upkeep->has_own_writes ? upkeep->own_writes : bytes;
    upkeep->own_writes = (Range){MIN(before.low, bytes.low), MAX(before.high, bytes.high)};
    upkeep->has_own_writes = true;
}

Contents *begin_change(Engine *engine, Change change) {
    if (!change.is_release)
        EACH(alias, &change.region->upkeep->aliases)
            forget_region(engine, *alias);
    if (is_contended(engine, change.region)) {
        if (!change.is_release)
            collect_device_write(engine, change);
        return NULL;
    }
    if (engine->launch && !engine->muted)
        note_own_write(change.region->upkeep, change.footprint.bytes);
    if (engine->run->changes)
        PUSH(engine->arena, &engine->run->changes->list, change);
    return contents_to_change(engine, change.region);
}

void memory_apply(Engine *engine, Change change) {
    engine->run->steps_left -= 2;
    Contents *contents = begin_change(engine, change);
    if (contents && change.is_release)
        contents->released = term_truth(engine->terms, term_unknown(engine, (Range){0, 1}, NULL));
    else if (contents)
        contents_forget(engine, contents, change.footprint);
}

static bool was_written_by_kernel(Engine *engine, const Region *region, Term offset,
                                  const IrType *type) {
    if (region->upkeep->written_in != engine->run->device->number)
        return false;
    Footprint footprint = footprint_of(engine, offset, term_constant(engine->terms, type->size));
    EACH(write, &region->upkeep->device_writes->list)
        if (footprints_meet(write->footprint, footprint))
            return true;
    return false;
}

static void note_sighting(Engine *engine, const Region *region, const Contents *contents) {
    Sightings *sightings = &engine->run->device->sightings;
    for (size_t index = sightings->count; index--;)
        if (sightings->items[index].contents == contents)
            return;
    PUSH(engine->arena, sightings, (Sighting){region, contents});
}

// Device code trusts pointers, constants and single numbers that the host left, but not bulk data.
static Value read_contended(Engine *engine, const Region *region, Term offset, const IrType *type) {
    const Contents *contents = contents_in(engine, &engine->state, region);
    const Cell *cell = term_is_constant(offset) ? contents_cell(contents, offset->value) : NULL;
    bool is_trusted = type->kind == TYPE_POINTER || (cell && cell->type) ||
                      (region->variable && region->variable->is_const);
    if (is_trusted && region->space != SPACE_SHARED &&
        !was_written_by_kernel(engine, region, offset, type)) {
        note_sighting(engine, region, contents);
        return contents_read(engine, contents, offset, type);
    }
    uint64_t moment =
        ((uint64_t)engine->run->device->number << 32) +
        (region->upkeep->written_in == engine->run->device->number || region->space == SPACE_SHARED
             ? engine->run->device->barriers[SCOPE_WARP]
             : 0);
    if (!region->upkeep->device_version || region->upkeep->version_moment != moment) {
        unsigned depends = DEPENDS_OPAQUE | DEPENDS_LOADED |
                           (region->space == SPACE_SHARED ? DEPENDS_PER_BLOCK : 0);
        region->upkeep->device_version =
            term_symbol(engine->terms,
                        (Symbol){.depends = depends, .range = ANY_INTEGER, .version_of = region});
        region->upkeep->version_moment = moment;
    }
    return fill_read(engine, region->upkeep->device_version, offset, type);
}

// A pointer that is picked from a table in a way that is not followed may be any of them, and
// whatever is written through it is missed.
static void expose_table(Engine *engine, const Region *table) {
    const Contents *contents = contents_copy(engine, contents_in(engine, &engine->state, table));
    EACH(cell, &contents->cells)
        if (cell->type && cell->value.term->depends & DEPENDS_ADDRESS)
            memory_expose(engine, cell->value.term);
}

static Value peek_target(Engine *engine, const Target *target, const IrType *type) {
    const Region *region = target->region;
    if (target->kind != TARGET_REGION || !type->size)
        return value_unknown(engine, type, NULL);
    if (is_contended(engine, region))
        return read_contended(engine, region, target->offset, type);
    return contents_read(engine, contents_in(engine, &engine->state, region), target->offset, type);
}

static Value read_target(Engine *engine, const Target *target, const IrType *type) {
    Value value = peek_target(engine, target, type);
    if (target->kind != TARGET_REGION || !type->size)
        return value;
    target->region->upkeep->is_read = true;
    if (type->kind == TYPE_POINTER && !term_is_constant(target->offset)) {
        const Region *picked = pointer_region(engine, value.term, NULL);
        if (picked && picked->kind == REGION_UNKNOWN)
            expose_table(engine, target->region);
    }
    return value;
}

// Reading through a null or unset pointer ends the program, so those targets add no value.
static Value read_with(Engine *engine, Term address, const IrType *type,
                       Value (*read)(Engine *, const Target *, const IrType *)) {
    Targets targets;
    pointer_targets(engine, address, &targets);
    Value value = {0};
    for (size_t index = targets.count; index--;) {
        const Target *target = &targets.items[index];
        if ((target->kind == TARGET_NULL || target->kind == TARGET_UNSET) && (value.term || index))
            continue;
        Value own = read(engine, target, type);
        value = value.term ? value_choice(engine, target->when, own, value) : own;
    }
    if (value.term)
        value.term = term_limited(engine, state_simplify(engine, value.term));
    return value;
}

Value memory_read(Engine *engine, Term address, const IrType *type) {
    return read_with(engine, address, type, read_target);
}

Value memory_peek(const Engine *engine, Term address, const IrType *type) {
    Engine copy = *engine;
    return read_with(&copy, address, type, peek_target);
}

// The address of an empty pointer is put out of sight for other code to fill that pointer in.
static void leave_to_fill(Engine *engine, Term address) {
    const Region *region = address->kind == TERM_SYMBOL ? address->symbol->region : NULL;
    if (!region || !region->variable || region->variable->type->kind != TYPE_POINTER)
        return;
    Term held = memory_read(engine, address, region->variable->type).term;
    if (held == engine->unset || term_is(held, 0))
        forget_region(engine, region);
}

static void write_target(Engine *engine, const Target *target, const IrType *type, Value value) {
    Footprint footprint =
        footprint_of(engine, target->offset, term_constant(engine->terms, type->size));
    bool is_exact = term_is_constant(target->offset);
    Contents *contents =
        begin_change(engine, (Change){target->region, footprint, is_exact ? type : NULL, false});
    if (!contents || target->region->is_preset || target->region->is_escaped)
        memory_escape(engine, value.term);
    if (contents && is_exact) {
        contents_put(engine, contents, (Cell){target->offset->value, type->size, type, value, 0});
    } else if (contents) {
        contents_forget(engine, contents, footprint);
        footprint.size = type->size;
        if (type->kind != TYPE_FLOAT)
            contents_add_pattern(engine, contents, (Pattern){target->offset, footprint, value});
    }
    if (contents && (target->region->is_preset || target->region->is_escaped))
        leave_to_fill(engine, value.term);
}

void memory_write(Engine *engine, Term address, const IrType *type, Value value) {
    Targets targets;
    pointer_targets(engine, address, &targets);
    if (!value.term)
        value = value_unknown(engine, type, NULL);
    for (size_t index = 0; index < targets.count; index++) {
        const Target *target = &targets.items[index];
        if (target->kind != TARGET_REGION)
            memory_escape(engine, value.term);
        else if (targets.count == 1)
            write_target(engine, target, type, value);
        else
            write_target(
                engine, target, type,
                value_choice(engine, target->when, value, read_target(engine, target, type)));
    }
}

void memory_forget(Engine *engine, Term address, Term bytes) {
    Targets targets;
    pointer_targets(engine, address, &targets);
    for (size_t index = 0; index < targets.count; index++) {
        const Target *target = &targets.items[index];
        if (target->kind == TARGET_REGION)
            memory_apply(engine,
                         (Change){.region = target->region,
                                  .footprint = footprint_of(engine, target->offset, bytes)});
    }
}

Range memory_written(const Engine *engine, const Region *region) {
    return region->is_many ? ANY_INTEGER : contents_in(engine, &engine->state, region)->written;
}

void memory_release(Engine *engine, const Region *region, Term when, Site site) {
    if (region->is_many)
        return;
    Contents *contents = begin_change(engine, (Change){.region = region, .is_release = true});
    if (!contents)
        return;
    contents->released = term_or(engine->terms, contents->released, when);
    contents->release = arena_copy(engine->arena, &site, sizeof site);
}

void memory_forget_release(Engine *engine, const Region *region) {
    memory_apply(engine, (Change){.region = region, .is_release = true});
}

Term memory_released(const Engine *engine, const Region *region, Site *site) {
    const Contents *contents = contents_in(engine, &engine->state, region);
    if (site)
        *site = contents->release ? *contents->release : region->site;
    // A variable that has ended has no contents. Rules see a kernel's accesses after its run, as if
    // its variables were still there.
    if (region->space == SPACE_LOCAL && !engine->launch)
        return region->upkeep->written_in < engine->world->oldest_run ? engine->one : engine->zero;
    if (region->kind == REGION_VARIABLE && !region->is_preset &&
        !slots_get(engine->state.memory, region->id))
        return engine->one;
    return state_simplify(engine, contents->released);
}
