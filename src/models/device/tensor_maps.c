// A model of tensor maps. The real object is opaque, so this one holds what a kernel's script needs
// to know, the bytes of a box, and that follows the object through copies and launches.
#include "base/text.h"
#include "models/device/calls.h"

enum {
    MAP_BYTES = 128,
    MOST_DIMENSIONS = 5,
    MARK = 0x746D61, // above the size, to tell it from what else a map's first word may hold
    MARK_SHIFT = 32,
};

// The parameters of cuTensorMapEncodeTiled.
enum {
    MAP,
    DATA_TYPE,
    RANK,
    ADDRESS,
    BOX = 6,
    ELEMENT_STRIDES,
    INTERLEAVE,
    PARAMETERS = 12,
};

static int64_t constant_or(Engine *engine, Term term, int64_t otherwise) {
    term = term ? state_simplify(engine, term) : NULL;
    return term_is_constant(term) ? term->value : otherwise;
}

static int64_t entry_of(Engine *engine, Value array, int64_t index) {
    const IrType *type = engine->unit->unsigned_type;
    Term address = array.term ? term_offset(engine->terms, array.term, index * type->size) : NULL;
    return address ? constant_or(engine, memory_read(engine, address, type).term, 0) : 0;
}

// 0 unless the box is dense, has whole elements and is known.
static int64_t bytes_of_box(Engine *engine, const Value *arguments) {
    static const int64_t sizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4}; // CUtensorMapDataType
    int64_t type = constant_or(engine, arguments[DATA_TYPE].term, -1);
    int64_t rank = constant_or(engine, arguments[RANK].term, 0);
    if (type < 0 || type >= (int64_t)COUNT_OF(sizes) || rank < 1 || rank > MOST_DIMENSIONS ||
        constant_or(engine, arguments[INTERLEAVE].term, -1))
        return 0;
    int64_t bytes = sizes[type];
    for (int64_t axis = 0; axis < rank && bytes <= MAX_SHARED_BYTES; axis++)
        bytes *= entry_of(engine, arguments[ELEMENT_STRIDES], axis) == 1
                     ? entry_of(engine, arguments[BOX], axis)
                     : 0;
    return bytes <= MAX_SHARED_BYTES ? bytes : 0;
}

bool tensor_map_call(Engine *engine, const Call *call) {
    if (call->count != PARAMETERS || !text_equal(call->function->name, "cuTensorMapEncodeTiled") ||
        !call->arguments[MAP].term || !call->arguments[ADDRESS].term)
        return false;
    Term map = call->arguments[MAP].term;
    int64_t bytes = bytes_of_box(engine, call->arguments);
    memory_expose(engine, call->arguments[ADDRESS].term);
    memory_forget(engine, map, term_constant(engine->terms, MAP_BYTES));
    if (bytes)
        memory_write(engine, map, engine->unit->size_type,
                     value_constant(engine, ((int64_t)MARK << MARK_SHIFT) + bytes));
    return true;
}

Term tensor_box_bytes(Engine *engine, Term map) {
    int64_t word =
        map ? constant_or(engine, memory_read(engine, map, engine->unit->size_type).term, 0) : 0;
    return word >> MARK_SHIFT == MARK ? term_constant(engine->terms, word & UINT32_MAX) : NULL;
}
