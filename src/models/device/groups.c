// A model of cooperative groups. A group's type says which threads it holds; where the type is the
// plain `thread_group`, or a tile that has forgotten its parent, the sizes that the model stored in
// the object do.
#include "base/text.h"
#include "models/device/calls.h"

#include <string.h>

typedef enum {
    GROUP_UNKNOWN,
    GROUP_COALESCED, // some lanes of a warp
    GROUP_TILE,
    GROUP_BLOCK,
    GROUP_GRID,
} GroupKind;

typedef struct {
    GroupKind kind;
    Term size;   // of a tile or a block
    Term parent; // the size of the group that a tile was cut from, or NULL
} Group;

static const char prefix[] = "cooperative_groups::";

static const char *last_name(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static GroupKind kind_of(const IrType *type) {
    if (!type || !text_starts_with(type->name, prefix))
        return GROUP_UNKNOWN;
    const char *name = last_name(type->name);
    if (strstr(name, "tile") && type->template_arguments.count)
        return GROUP_TILE;
    if (text_equal(name, "thread_block"))
        return GROUP_BLOCK;
    if (text_equal(name, "grid_group"))
        return GROUP_GRID;
    return text_equal(name, "coalesced_group") ? GROUP_COALESCED : GROUP_UNKNOWN;
}

// The group that a method belongs to, or that a function is given first.
static const IrType *subject_of(const IrFunction *function) {
    if (function->owner || !function->parameters.count)
        return function->owner;
    return function->parameters.items[0]->type->element;
}

// A group's first word is its size, and the second its parent's. NULL if the model did not store
// it.
static Term stored_size(Engine *engine, Term address, int index) {
    const IrType *type = engine->unit->unsigned_type;
    Term size =
        memory_read(engine, term_offset(engine->terms, address, index * type->size), type).term;
    return size == thread_count(engine, engine->launch) ||
                   (term_is_constant(size) && size->value > 0)
               ? size
               : NULL;
}

static bool has_two_words(const Engine *engine, const IrType *type) {
    return type->size >= 2 * engine->unit->unsigned_type->size;
}

static Group group_of(Engine *engine, const IrType *type, Term address) {
    Group group = {kind_of(type), NULL, NULL};
    Term threads = thread_count(engine, engine->launch);
    if (group.kind == GROUP_TILE)
        group.size = term_constant(engine->terms, type->template_arguments.items[0].value);
    if (group.kind == GROUP_TILE && type->template_arguments.count > 1)
        group.parent = group_of(engine, type->template_arguments.items[1].type, NULL).size;
    if (group.kind == GROUP_TILE && !group.parent && address && has_two_words(engine, type))
        group.parent = stored_size(engine, address, 1);
    if (group.kind == GROUP_BLOCK)
        group.size = threads;
    if (!address || !type || !text_equal(last_name(type->name), "thread_group"))
        return group;
    Term size = stored_size(engine, address, 0);
    if (size)
        group = (Group){size == threads ? GROUP_BLOCK : GROUP_TILE, size, NULL};
    return group;
}

bool is_block_group_sync(const Call *call) {
    return call && call->function && text_equal(last_name(call->function->name), "sync") &&
           kind_of(subject_of(call->function)) == GROUP_BLOCK;
}

static void synchronize(Engine *engine, const Call *call, Group group) {
    if (group.kind == GROUP_GRID || group.kind == GROUP_BLOCK)
        engine_barrier(engine, group.kind == GROUP_GRID ? SCOPE_GRID : SCOPE_BLOCK, call);
    else if (group.kind == GROUP_COALESCED || (group.size && group.size->value <= WARP_SIZE))
        join_tile(engine, call, group.size ? group.size->value : WARP_SIZE);
    else
        synchronize_opaquely(engine, call);
}

static Term block_rank(Engine *engine, Term *count) {
    const Launch *launch = engine->launch;
    Term rank = engine->zero;
    *count = engine->one;
    for (int axis = 0; axis < 3; axis++) {
        rank = term_add(engine->terms, rank,
                        term_multiply(engine->terms, *count, launch->block_index[axis]));
        *count = term_multiply(engine->terms, *count, launch->grid[axis].term);
    }
    return rank;
}

static Term grid_property(Engine *engine, const char *name) {
    Terms *terms = engine->terms;
    Term blocks;
    Term block = block_rank(engine, &blocks);
    Term threads = thread_count(engine, engine->launch);
    if (text_among(name, "size num_threads group_size"))
        return term_multiply(terms, blocks, threads);
    if (text_equal(name, "thread_rank"))
        return term_add(terms, term_multiply(terms, block, threads),
                        thread_rank(engine, engine->launch));
    if (text_equal(name, "num_blocks"))
        return blocks;
    return text_equal(name, "block_rank") ? block : NULL;
}

// A number that describes a group, or NULL if `name` is not one or it is not known.
static Term property(Engine *engine, Group group, const char *name) {
    Terms *terms = engine->terms;
    if (group.kind == GROUP_GRID)
        return grid_property(engine, name);
    if (!group.size)
        return NULL;
    Term rank = thread_rank(engine, engine->launch);
    if (text_among(name, "size num_threads group_size"))
        return group.size;
    if (text_equal(name, "thread_rank"))
        return group.kind == GROUP_BLOCK ? rank : term_remainder(terms, rank, group.size);
    Term parent = group.parent;
    if (!text_starts_with(name, "meta_group_") || !parent)
        return NULL;
    if (text_equal(name, "meta_group_size"))
        return term_divide(terms, term_offset(terms, term_add(terms, parent, group.size), -1),
                           group.size);
    return term_divide(terms, term_is_constant(parent) ? term_remainder(terms, rank, parent) : rank,
                       group.size);
}

static Term coordinate(const Launch *launch, GroupKind kind, const char *name, int axis) {
    if (kind == GROUP_BLOCK && text_equal(name, "thread_index"))
        return launch->thread[axis];
    if (kind == GROUP_BLOCK && text_among(name, "group_dim dim_threads"))
        return launch->block[axis].term;
    if (kind == GROUP_GRID && text_among(name, "group_dim dim_blocks"))
        return launch->grid[axis].term;
    return kind >= GROUP_BLOCK && text_among(name, "group_index block_index")
               ? launch->block_index[axis]
               : NULL;
}

static void store_unsigned(Engine *engine, Term address, int index, Term value) {
    const IrType *type = engine->unit->unsigned_type;
    memory_write(engine, term_offset(engine->terms, address, index * type->size), type,
                 value_of(value));
}

// Builds the group or the dim3 that a call returns.
static void build_result(Engine *engine, const Call *call, Group group, const char *name) {
    const IrFunction *function = call->function;
    bool constructs = function->role == ROLE_CONSTRUCTOR;
    Term address = constructs ? call->self.term : call->result_address.term;
    const IrType *type = constructs && function->owner ? function->owner : function->return_type;
    memory_forget(engine, address, term_constant(engine->terms, type->size));
    if (!text_starts_with(type->name, prefix)) {
        for (int axis = 0; axis < 3 && coordinate(engine->launch, group.kind, name, axis); axis++)
            store_unsigned(engine, address, axis,
                           coordinate(engine->launch, group.kind, name, axis));
        return;
    }
    Group built = group_of(engine, type, NULL);
    if (constructs && call->count && function->parameters.count)
        group =
            group_of(engine, function->parameters.items[0]->type->element, call->arguments[0].term);
    Term parent = text_equal(name, "tiled_partition") ? group.size : group.parent;
    if (built.kind == GROUP_TILE && parent && has_two_words(engine, type))
        store_unsigned(engine, address, 1, parent);
    Term size = built.size;
    if (!size && group.size && text_equal(name, "tiled_partition"))
        size = call_argument(call, 1).value.term;
    if (size && type->size >= engine->unit->unsigned_type->size)
        store_unsigned(engine, address, 0, size);
}

bool group_call(Engine *engine, Call *call) {
    const IrFunction *function = call->function;
    if (!text_starts_with(function->name, prefix) || function->role == ROLE_CALL_OPERATOR)
        return false;
    const char *name = last_name(function->name);
    Term address = function->owner ? call->self.term : call_argument(call, 0).value.term;
    Group group = group_of(engine, subject_of(function), address);
    bool is_collective = text_starts_with(name, "shfl") ||
                         text_among(name, "sync any all ballot match_any match_all "
                                          "reduce inclusive_scan exclusive_scan");
    if (is_collective) {
        synchronize(engine, call, group);
    } else if (strstr(name, "async") || strstr(name, "barrier") || strstr(name, "invoke") ||
               strstr(name, "update") || strstr(name, "shared")) {
        synchronize_opaquely(engine, call);
        engine_call_unknown(engine, call);
    }
    if (call->result_address.term || (function->role == ROLE_CONSTRUCTOR && call->self.term))
        build_result(engine, call, group, name);
    else
        call->result = value_of(property(engine, group, name));
    return true;
}
