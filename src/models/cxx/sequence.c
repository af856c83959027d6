// Allocates, grows and releases a container's storage. Old storage is released only when growth
// surely moves the elements; when it merely may, the old region lives on with nothing known of it.
#include "models/cxx/sequence.h"

#include "base/text.h"
#include "models/cxx/objects.h"

#include <string.h>

enum {
    DATA_SLOT = 0,
    COUNT_SLOT = 8,
    CAPACITY_SLOT = 16,
};

bool is_sequence(const IrType *type) {
    const IrType *element = template_type(type, 0);
    return is_named(type, SEQUENCES) && element && element->size > 0 &&
           !(element->kind == TYPE_BOOL && is_named(type, "std::vector"));
}

Space allocator_space(const Use *use, const IrType *allocator) {
    if (is_named(allocator, "std::allocator"))
        return find_replacement(use, "operator new") ? SPACE_UNKNOWN : SPACE_HEAP;
    if (is_named(allocator, "thrust::device_allocator thrust::device_malloc_allocator "
                            "amrex::@(|Device|Async)ArenaAllocator"))
        return SPACE_DEVICE;
    if (is_named(allocator, "amrex::@(Managed|Pinned)ArenaAllocator"))
        return strstr(allocator->name, "Managed") ? SPACE_MANAGED : SPACE_PINNED;
    if (!allocator->is_library)
        return SPACE_UNKNOWN;
    if (strstr(allocator->spelling, "cudaMallocManaged"))
        return SPACE_MANAGED;
    if (strstr(allocator->spelling, "cudaMallocHost") ||
        text_ends_with(allocator->name, "pinned_allocator"))
        return SPACE_PINNED;
    return SPACE_UNKNOWN;
}

// All that a container's type says.
static Sequence describe(const Use *use, Operand object) {
    const IrType *type = object.type;
    Sequence sequence = {.object = object, .is_string = is_named(type, "std::basic_string")};
    IrType *allocator = template_type(type, sequence.is_string ? 2 : 1);
    sequence.space = allocator ? allocator_space(use, allocator) : SPACE_UNKNOWN;
    sequence.allocator = allocator && !allocator->is_library ? allocator : NULL;
    Side side = SIDE_HOST;
    if (sequence.is_string) {
        sequence.name = "std::string";
    } else if (is_named(type, "amrex::*")) {
        sequence.name = type->name;
        side = sequence.space == SPACE_DEVICE ? SIDE_DEVICE : SIDE_HOST;
    } else if (!text_starts_with(type->name, "thrust::")) {
        sequence.name = "std::vector";
    } else if (allocator && is_named(allocator, "std::allocator")) {
        sequence.name = "thrust::host_vector";
    } else {
        side = sequence.space == SPACE_DEVICE ? SIDE_DEVICE : SIDE_EITHER;
        sequence.name =
            sequence.space == SPACE_DEVICE ? "thrust::device_vector" : "thrust::universal_vector";
    }
    sequence.elements.first =
        (Cursor){.kind = CURSOR_MEMORY, .element = template_type(type, 0), .side = side};
    return sequence;
}

static IrType *element_of(const Sequence *sequence) {
    return sequence->elements.first.element;
}

static Term data(const Sequence *sequence) {
    return sequence->elements.first.position.term;
}

static void save(const Use *use, const Sequence *sequence) {
    IrUnit *unit = use->engine->unit;
    slot_write(use, sequence->object, DATA_SLOT, ir_pointer_to(unit, element_of(sequence)),
               sequence->elements.first.position);
    slot_write(use, sequence->object, COUNT_SLOT, unit->size_type, sequence->elements.count);
    slot_write(use, sequence->object, CAPACITY_SLOT, unit->size_type, value_of(sequence->capacity));
}

// `count * sizeof(element)`, with that origin, as if the source had written it.
static Value storage_size(const Use *use, const Sequence *sequence, Value count) {
    IrUnit *unit = use->engine->unit;
    IrNode *size = ir_node(unit, IR_SIZEOF, unit->size_type, (Location){0});
    size->measured = element_of(sequence);
    size->integer = size->measured->size;
    IrNode *product =
        ir_binary(unit, OP_MULTIPLY, unit->size_type,
                  ir_node(unit, IR_OPAQUE, unit->size_type, (Location){0}), size, (Location){0});
    count.term = term_offset(use->terms, count.term, sequence->is_string);
    return value_from(
        use->engine, term_scale(use->terms, count.term, size->integer), product, count,
        value_from(use->engine, size_of(use, size->measured), size, (Value){0}, (Value){0}));
}

const char *source_name(const Use *use, Operand object) {
    const IrNode *node = object.node ? ir_without_conversions(object.node) : NULL;
    if (node && node->kind == IR_FIELD && *node->field->name)
        return node->field->name;
    Region *region =
        region_edit(use->engine, pointer_region(use->engine, object.address.term, NULL));
    bool is_whole = region && (!region->size.term || term_is(region->size.term, object.type->size));
    return is_whole ? region->name : NULL;
}

static void label(const Use *use, const Sequence *sequence, Region *region) {
    region->element = element_of(sequence);
    region->name = source_name(use, sequence->object);
    region->is_owned = true;
    const IrType *allocator = template_type(sequence->object.type, 1);
    if (allocator && is_named(allocator, "amrex::@(|Async)ArenaAllocator"))
        region->presumption = MAY_BE_MANAGED;
    if (!region->allocator)
        region->allocator = sequence->name;
}

static Region *create_storage(const Use *use, const Sequence *sequence, Value count) {
    Region *region = region_create(use->engine, (Region){.kind = REGION_ALLOCATION,
                                                         .space = sequence->space,
                                                         .size = storage_size(use, sequence, count),
                                                         .family = sequence->name,
                                                         .site = use->call->site});
    label(use, sequence, region);
    // Only the container's own operations may leave elements unset, and none does.
    memory_forget(use->engine, region->base, NULL);
    return region;
}

// An empty vector has a region already, for a loop to stretch.
Sequence sequence_create(const Use *use, Operand object) {
    Sequence sequence = describe(use, object);
    sequence.elements.first.position = sequence.elements.count = value_of(use->engine->zero);
    sequence.capacity = use->engine->zero;
    if (!sequence.allocator && !sequence.is_string)
        sequence.elements.first.position.term =
            create_storage(use, &sequence, sequence.elements.count)->base;
    save(use, &sequence);
    return sequence;
}

bool sequence_is_unallocated(const Sequence *sequence) {
    return term_is(data(sequence), 0) || (!sequence->is_string && term_is(sequence->capacity, 0) &&
                                          term_is(sequence->elements.count.term, 0));
}

// The number of elements that surely fit.
static Term room_of(const Use *use, const Sequence *sequence) {
    return term_is(sequence->capacity, 0)
               ? sequence->elements.count.term
               : term_maximum(use->terms, sequence->capacity, sequence->elements.count.term);
}

static Map *stretched_regions(const Use *use) {
    return engine_attachment(use->engine, sequence_models, sizeof(Map));
}

bool sequence_stretch(const Use *use, const Sequence *sequence) {
    Engine *engine = use->engine;
    Region *region = region_edit(use->engine, pointer_region(engine, data(sequence), NULL));
    bool is_exact = !engine->muted && term_is_constant(sequence->elements.count.term);
    if (!region || !engine->loop_depth || is_exact)
        return false;
    region->size = (Value){0};
    map_put_pointer(engine->arena, stretched_regions(use), region, region);
    return true;
}

Sequence sequence_open(const Use *use, Operand object) {
    Engine *engine = use->engine;
    Sequence sequence = describe(use, object);
    const IrType *pointer = ir_pointer_to(engine->unit, element_of(&sequence));
    const IrType *size = engine->unit->size_type;
    Term address = object.address.term;
    sequence.elements.first.position = slot_read(use, object, DATA_SLOT, pointer);
    if (data(&sequence) == engine->unset)
        sequence.elements.first.position = value_unknown(engine, pointer, sequence.name);
    sequence.elements.count =
        memory_read(engine, term_offset(use->terms, address, COUNT_SLOT), size);
    sequence.capacity =
        memory_read(engine, term_offset(use->terms, address, CAPACITY_SLOT), size).term;
    Region *region = region_edit(use->engine, pointer_region(engine, data(&sequence), NULL));
    if (region && region->kind == REGION_UNKNOWN && !region->is_owned) {
        label(use, &sequence, region);
        region->space = sequence.space;
        region->allocator = sequence.name;
        region->evidence = (Site){0};
        region->site = use->call->site;
        region->size = storage_size(use, &sequence, sequence.elements.count);
    } else if (region && map_get_pointer(stretched_regions(use), region)) {
        region->size = engine->loop_depth
                           ? (Value){0}
                           : storage_size(use, &sequence, value_of(room_of(use, &sequence)));
    }
    return sequence;
}

static Value allocate(const Use *use, const Sequence *sequence, Value count) {
    Engine *engine = use->engine;
    IrFunction *method =
        sequence->allocator ? find_method(use, sequence->allocator, "allocate", 1) : NULL;
    if (method) {
        Operand argument = operand_of(count, engine->unit->size_type);
        Operand result = call_function(
            use, method, operand_unknown(use, sequence->allocator).address, &argument, 1);
        Value pointer = cursor_of(use, result).position;
        Targets targets = {0};
        if (pointer.term)
            pointer_targets(engine, pointer.term, &targets);
        for (size_t index = 0; index < targets.count; index++)
            if (targets.items[index].kind == TARGET_REGION)
                label(use, sequence, region_edit(use->engine, targets.items[index].region));
        if (pointer.term)
            return pointer;
    }
    return value_of(create_storage(use, sequence, count)->base);
}

static void deallocate(const Use *use, const Sequence *sequence) {
    if (sequence_is_unallocated(sequence))
        return;
    Value pointer = sequence->elements.first.position;
    IrFunction *method = sequence->allocator && find_method(use, sequence->allocator, "allocate", 1)
                             ? find_method(use, sequence->allocator, "deallocate", 2)
                             : NULL;
    if (method) {
        IrUnit *unit = use->engine->unit;
        Operand arguments[] = {operand_of(pointer, ir_pointer_to(unit, element_of(sequence))),
                               operand_of(value_of(sequence->capacity), unit->size_type)};
        call_function(use, method, operand_unknown(use, sequence->allocator).address, arguments, 2);
        return;
    }
    if (sequence->space > SPACE_HEAP)
        wait_for_device(use, NULL);
    const Region *region = pointer_region(use->engine, pointer.term, NULL);
    effect_release(use->engine, use->call, (Argument){pointer, NULL},
                   region && region->family ? region->family : sequence->name);
}

// Pointers into storage that may or may not have been replaced stay usable.
static void disown(const Use *use, const Sequence *sequence) {
    Targets targets;
    pointer_targets(use->engine, data(sequence), &targets);
    for (size_t index = 0; index < targets.count; index++) {
        Region *region = region_edit(use->engine, targets.items[index].region);
        if (targets.items[index].kind != TARGET_REGION)
            continue;
        memory_forget(use->engine, region->base, NULL);
        region->size = (Value){0};
        region->is_escaped = true;
    }
}

// Moves elements to new storage. When that surely happens, the user's own class is moved or copied
// and then destroyed, which is where one with a destructor and a default copy goes wrong.
static void relocate(const Use *use, Sequence *old, Cursor target, bool is_certain) {
    Span elements = old->elements;
    IrType *type = element_of(old);
    if (term_is(elements.count.term, 0))
        return;
    if (is_certain && is_few(elements.count.term) && !type->is_library &&
        target.side == SIDE_HOST && has_destructor(use, type)) {
        for (int64_t index = 0; index < elements.count.term->value; index++) {
            Term position = term_constant(use->terms, index);
            Operand source = moved(cursor_element(use, elements.first, position));
            construct(use, cursor_element(use, target, position), &source, 1);
        }
        sequence_truncate(use, old, use->engine->zero);
    } else {
        memory_copy(use->engine, target.position.term, data(old), span_bytes(use, elements), NULL);
    }
}

void sequence_reserve(const Use *use, Sequence *sequence, Value count, bool is_exact) {
    Engine *engine = use->engine;
    Verdict fits =
        state_decide(engine, term_less_equal(use->terms, count.term, room_of(use, sequence)));
    bool is_empty = sequence_is_unallocated(sequence);
    if (fits == ALWAYS && !(is_empty && sequence->is_string))
        return;
    // A short string's characters lie in the object, where more of them fit.
    bool is_certain = fits == NEVER && !sequence->is_string;
    Sequence old = *sequence;
    Value room = count;
    if (!is_empty && !is_certain && is_exact)
        room = value_of(term_maximum(use->terms, count.term, sequence->elements.count.term));
    sequence->elements.first.position = allocate(use, sequence, room);
    relocate(use, &old, sequence->elements.first, is_certain);
    if (is_certain)
        deallocate(use, &old);
    else if (!is_empty)
        disown(use, &old);
    sequence->capacity = is_empty || (is_exact && is_certain)
                             ? count.term
                             : term_unknown(engine, (Range){0, INT64_MAX}, "capacity");
    save(use, sequence);
}

void sequence_set_count(const Use *use, Sequence *sequence, Value count) {
    // What has fitted once still does.
    if (state_decide(use->engine,
                     term_less(use->terms, sequence->elements.count.term, count.term)) != ALWAYS) {
        sequence->capacity = room_of(use, sequence);
        memory_write(use->engine,
                     term_offset(use->terms, sequence->object.address.term, CAPACITY_SLOT),
                     use->engine->unit->size_type, value_of(sequence->capacity));
    }
    sequence->elements.count = count;
    slot_write(use, sequence->object, COUNT_SLOT, use->engine->unit->size_type, count);
}

void sequence_truncate(const Use *use, Sequence *sequence, Term first) {
    Term excess = term_subtract(use->terms, sequence->elements.count.term, first);
    if (!has_destructor(use, element_of(sequence)) || state_range(use->engine, excess).high <= 0)
        return;
    if (!is_few(excess) || sequence->elements.first.side != SIDE_HOST) {
        memory_expose(use->engine, data(sequence));
        return;
    }
    for (int64_t index = 0; index < excess->value; index++)
        destroy(use, cursor_element(use, sequence->elements.first,
                                    term_offset(use->terms, first, index)));
}

void sequence_release(const Use *use, Sequence *sequence) {
    sequence_truncate(use, sequence, use->engine->zero);
    deallocate(use, sequence);
}

void sequence_lose(const Use *use, Sequence *sequence) {
    memory_expose(use->engine, data(sequence));
    disown(use, sequence);
    memory_forget(use->engine, sequence->object.address.term, size_of(use, sequence->object.type));
}
