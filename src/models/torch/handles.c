// Tensor handles: what they stand for, how they are copied, and when their memory ends. The number
// of handles to a storage is kept in memory, so that it follows branches and loops. Once it is not
// known, the storage never ends.
#include "models/torch/model.h"

#include "base/text.h"

#include <string.h>

#define FAMILY "at::Tensor"

// What a handle points to. The two pointers let unseen code reach the elements and the count.
enum {
    KEY_SLOT = 0,
    ELEMENTS_SLOT = 8,
    OWNERS_SLOT = 16,
    DEVICE_ALIGNMENT = 256,
    HOST_ALIGNMENT = 64,
    LONGEST_NAME = 32, // of an expression that stands for a tensor in messages
};

typedef struct {
    Map tensors;  // by key
    Map storages; // by region
} Known;

static Known *known(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Known));
}

bool is_tensor(const IrType *type) {
    return is_named(type, TENSORS);
}

bool region_is_tensor(const Region *region) {
    return region && text_equal(region->family, FAMILY);
}

const Storage *tensor_storage(const Engine *engine, const Region *region) {
    return region_is_tensor(region) ? map_get_pointer(&known(engine)->storages, region) : NULL;
}

// A variable that its function returns has no name in the IR, so names are read from the source.
const char *tensor_name(const Use *use, Operand handle) {
    const IrNode *node = handle.node;
    while (node && (node->kind == IR_CONVERT || (node->kind == IR_FIELD && node->field->is_base)))
        node = ir_operand(node, 0);
    bool is_plain = node && !node->location.in_macro && node->location.length <= LONGEST_NAME;
    const char *text = is_plain ? ir_source_text(use->engine->unit, node->location) : NULL;
    if (text && *text && !text[strcspn(text, "{\r\n")])
        return text;
    const Region *region = pointer_region(use->engine, handle.address.term, NULL);
    bool is_whole = region && region->element && is_tensor(region->element);
    return is_whole && region->name && *region->name ? region->name : NULL;
}

static Storage *storage_create(const Use *use, const Tensor *tensor, Region model) {
    Engine *engine = use->engine;
    model.family = FAMILY;
    model.is_owned = true;
    model.site = use->call->site;
    Storage *storage = NEW(engine->arena, Storage);
    storage->region = region_create(engine, model);
    storage->address = value_of(storage->region->base);
    storage->may_be_pinned = term_is(tensor->options.is_pinned, 1);
    storage->device = tensor->options.device;
    storage->device_index = tensor->options.device_index;
    storage->shape = tensor->shape;
    map_put_pointer(engine->arena, &known(engine)->storages, storage->region, storage);
    return storage;
}

Tensor tensor_unknown(const Use *use, Options options, const char *name) {
    Tensor tensor = {options, shape_unknown(use, name), arrangement_create(use, false),
                     .offset = use->engine->zero};
    tensor.storage = storage_create(
        use, &tensor, (Region){.kind = REGION_UNKNOWN, .name = name, .allocator = FAMILY});
    return tensor;
}

static const Region *private_region(const Use *use) {
    return region_create(use->engine, (Region){.kind = REGION_ALLOCATION,
                                               .space = SPACE_HEAP,
                                               .site = use->call->site,
                                               .is_owned = true});
}

void tensor_allocate(const Use *use, Tensor *tensor, RegionKind kind) {
    Engine *engine = use->engine;
    Space space = options_space(use, tensor->options);
    Region model = {.kind = kind, .space = space, .allocator = use->call->function->name};
    if (kind == REGION_ALLOCATION)
        model.alignment = space == SPACE_HEAP ? HOST_ALIGNMENT : DEVICE_ALIGNMENT;
    else
        model.evidence = use->call->site;
    tensor->offset = engine->zero;
    tensor->is_view = false;
    tensor->storage = storage_create(use, tensor, model);
    tensor->storage->may_be_original = kind == REGION_UNKNOWN;
    tensor->storage->owners = private_region(use);
    memory_write(engine, tensor->storage->owners->base, engine->unit->long_type,
                 value_of(engine->zero));
}

void storage_lose(const Use *use, const Storage *storage) {
    memory_escape(use->engine, storage->address.term);
    memory_forget(use->engine, storage->address.term, NULL);
    if (storage->owners)
        memory_escape(use->engine, storage->owners->base);
}

static Term pointer_in(const Use *use, Operand handle) {
    return memory_read(use->engine, handle.address.term, address_type(use)).term;
}

// A handle that may be one of several tensors is taken for an unknown one, which may be any of
// them.
static void lose_alternatives(const Use *use, Term key) {
    const Tensor *tensor = map_get_pointer(&known(use->engine)->tensors, key);
    if (tensor)
        storage_lose(use, tensor->storage);
    for (size_t side = 1; key->kind == TERM_CHOICE && side <= 2; side++)
        lose_alternatives(use, key->operands[side]);
}

static bool is_parameter(const Engine *engine, Term address) {
    const Region *region = pointer_region(engine, address, NULL);
    if (region && region->kind == REGION_UNKNOWN && !region->is_escaped && engine->entry)
        EACH(parameter, &engine->entry->parameters)
            if (text_equal((*parameter)->name, region->name))
                return true;
    return false;
}

const Tensor *tensor_of(const Use *use, Operand handle) {
    Engine *engine = use->engine;
    Term pointer = pointer_in(use, handle);
    Term key = memory_read(engine, pointer, engine->unit->long_type).term;
    Tensor *tensor = map_get_pointer(&known(engine)->tensors, key);
    if (!tensor) {
        lose_alternatives(use, key);
        tensor = NEW(engine->arena, Tensor);
        *tensor = tensor_unknown(use, options_unknown(use), tensor_name(use, handle));
        const Region *target = pointer_region(engine, pointer, NULL);
        tensor->arrangement->is_given = target && target->kind == REGION_UNKNOWN &&
                                        !target->is_escaped &&
                                        is_parameter(engine, handle.address.term);
        map_put_pointer(engine->arena, &known(engine)->tensors, key, tensor);
    }
    if (!tensor->shape->name)
        tensor->shape->name = tensor_name(use, handle);
    return tensor;
}

static void count_owner(const Use *use, const Storage *storage, int64_t change) {
    Engine *engine = use->engine;
    const Region *owners = storage->owners;
    if (!owners || owners->is_escaped)
        return;
    const IrType *type = engine->unit->long_type;
    Term count = term_offset(use->terms, memory_read(engine, owners->base, type).term, change);
    memory_write(engine, owners->base, type, value_of(count));
    if (term_is(count, 0))
        memory_release(engine, storage->region, engine->one, use->call->site);
}

static void count_handle(const Use *use, Operand handle, int64_t change) {
    Term pointer = pointer_in(use, handle);
    if (term_is(pointer, 0) || pointer == use->engine->unset)
        return;
    const Storage *storage = tensor_of(use, handle)->storage;
    if (pointer_region(use->engine, pointer, NULL))
        count_owner(use, storage, change);
    else if (storage->owners)
        memory_escape(use->engine, storage->owners->base);
}

static void describe_at(const Use *use, Term pointer, const Tensor *tensor) {
    Engine *engine = use->engine;
    const Storage *storage = tensor->storage;
    Term key = term_unknown(engine, ANY_INTEGER, NULL);
    map_put_pointer(engine->arena, &known(engine)->tensors, key,
                    arena_copy(engine->arena, tensor, sizeof *tensor));
    memory_write(engine, term_offset(use->terms, pointer, KEY_SLOT), engine->unit->long_type,
                 value_of(key));
    memory_write(engine, term_offset(use->terms, pointer, ELEMENTS_SLOT), address_type(use),
                 storage->address);
    memory_write(engine, term_offset(use->terms, pointer, OWNERS_SLOT), address_type(use),
                 value_of(storage->owners ? storage->owners->base : engine->zero));
}

// A variable that the entry point returns is built in its caller's memory. What is stored there
// counts as escaped, although nothing can look at it before the function returns.
static void set_result(const Use *use, Term pointer) {
    Engine *engine = use->engine;
    Term result = result_object(use).address.term;
    const Region *holder = pointer_region(engine, result, NULL);
    Regions unseen = {0};
    if (holder && holder->kind == REGION_UNKNOWN) {
        Regions reached = memory_reach(engine, pointer);
        EACH(region, &reached)
            if (!(*region)->is_escaped)
                PUSH(engine->arena, &unseen, *region);
    }
    memory_write(engine, result, address_type(use), value_of(pointer));
    EACH(region, &unseen)
        region_edit(engine, *region)->is_escaped = false;
}

void give_tensor(const Use *use, Tensor tensor) {
    Term pointer = private_region(use)->base;
    describe_at(use, pointer, &tensor);
    count_owner(use, tensor.storage, 1);
    set_result(use, pointer);
}

void give_same_tensor(const Use *use, Operand handle) {
    count_handle(use, handle, 1);
    set_result(use, pointer_in(use, handle));
}

void tensor_replace(const Use *use, Operand handle, const Tensor *tensor) {
    storage_lose(use, tensor_of(use, handle)->storage);
    if (tensor) {
        storage_lose(use, tensor->storage);
        describe_at(use, pointer_in(use, handle), tensor);
    } else {
        memory_forget(use->engine, pointer_in(use, handle), NULL);
    }
}

static void set_handle(const Use *use, Operand handle, Term pointer) {
    memory_write(use->engine, handle.address.term, address_type(use), value_of(pointer));
}

// The pointer for a new handle to the same tensor; or, with no source, to none.
static Term take(const Use *use, Operand source) {
    if (!is_tensor(source.type))
        return use->engine->zero;
    Term pointer = pointer_in(use, source);
    count_handle(use, source, source.is_movable ? 0 : 1);
    if (source.is_movable)
        set_handle(use, source, use->engine->zero);
    return pointer;
}

static void construct_handle(const Use *use) {
    if (use->count > 1 && !is_tensor(operand(use, 1).type))
        let_go(use);
    else
        set_handle(use, operand(use, 0), take(use, operand(use, 1)));
}

// Assigning to a temporary, as in `rows[0] = row`, copies the elements.
static void assign_handle(const Use *use) {
    Operand self = operand(use, 0);
    if (!is_tensor(operand(use, 1).type) || (self.node && self.node->kind == IR_SEQUENCE)) {
        operate(use);
        return;
    }
    Term pointer = take(use, operand(use, 1));
    count_handle(use, self, -1);
    set_handle(use, self, pointer);
    give_first(use);
}

static void destroy_handle(const Use *use) {
    count_handle(use, operand(use, 0), -1);
    set_handle(use, operand(use, 0), use->engine->zero);
}

static void test_defined(const Use *use) {
    give_term(use, term_truth(use->terms, pointer_in(use, operand(use, 0))));
}

const Model tensor_handle_models[] = {
    IN(TENSORS),
    {"constructor", construct_handle, NULL},
    {"operator=", assign_handle, NULL},
    {"destructor reset", destroy_handle, NULL},
    {"defined", test_defined, NULL},
    {0},
};
