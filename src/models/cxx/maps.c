// A map from numbers or pointers to pointers, which is how programs cache buffers and handles. The
// object points to a list of its entries. It is followed while that list is known and each key is
// known to equal or to differ from those in it; any other member leaves it to unseen code for good.
#include "models/cxx/maps.h"

typedef struct {
    Term list; // the number of entries, and then their addresses
    int64_t count;
    IrType *key, *mapped;
} Entries;

static Map *known_lists(const Use *use) {
    return engine_attachment(use->engine, map_models, sizeof(Map));
}

static Term list_slot(const Use *use, const Entries *entries, int64_t index) {
    return term_offset(use->terms, entries->list, address_type(use)->size * (1 + index));
}

static Term entry_at(const Use *use, const Entries *entries, int64_t index) {
    return memory_read(use->engine, list_slot(use, entries, index), address_type(use)).term;
}

static void set_count(const Use *use, const Entries *entries, int64_t count) {
    memory_write(use->engine, entries->list, use->engine->unit->long_type,
                 value_constant(use->engine, count));
}

static Term allocate(const Use *use) {
    return region_create(use->engine, (Region){.kind = REGION_ALLOCATION,
                                               .space = SPACE_HEAP,
                                               .allocator = operand(use, 0).type->name,
                                               .site = use->call->site,
                                               .is_owned = true})
        ->base;
}

bool map_create(const Use *use) {
    const IrType *type = operand(use, 0).type, *key = template_type(type, 0);
    if (use->count > 1 || use->engine->launch || !is_named(type, "std::map std::unordered_map") ||
        (key->kind != TYPE_INTEGER && key->kind != TYPE_POINTER) ||
        template_type(type, 1)->kind != TYPE_POINTER)
        return false;
    // With the library's own order, hash and allocator
    for (size_t index = 2; index < type->template_arguments.count; index++)
        if (!is_named(template_type(type, index),
                      "std::less std::hash std::equal_to std::allocator"))
            return false;
    Entries entries = {.list = allocate(use)};
    map_put_pointer(use->engine->arena, known_lists(use), entries.list, entries.list);
    set_count(use, &entries, 0);
    slot_write(use, operand(use, 0), 0, address_type(use), value_of(entries.list));
    return true;
}

static bool open_entries(const Use *use, Entries *entries) {
    Operand object = operand(use, 0);
    if (!known_lists(use)->count || use->engine->launch || !object.address.term)
        return false;
    Term list = memory_peek(use->engine, object.address.term, address_type(use)).term;
    Term count = map_get_pointer(known_lists(use), list)
                     ? memory_read(use->engine, list, use->engine->unit->long_type).term
                     : NULL;
    if (!term_is_constant(count))
        return false;
    *entries =
        (Entries){list, count->value, template_type(object.type, 0), template_type(object.type, 1)};
    return true;
}

// The position of the entry that operand 1 names, by its key or by an iterator; the count if there
// is none; or -1 if that is not known.
static int64_t position_of(const Use *use, const Entries *entries) {
    Operand wanted = operand(use, 1);
    bool is_key = ir_is_scalar(wanted.type);
    Term term = is_key ? operand_as(use, wanted, entries->key).term
                       : slot_read(use, wanted, 0, address_type(use)).term;
    for (int64_t index = 0; index < entries->count; index++) {
        Term entry = entry_at(use, entries, index);
        Term own = is_key ? memory_read(use->engine, entry, entries->key).term : entry;
        Verdict is_equal = state_decide(use->engine, term_equal(use->terms, own, term));
        if (is_equal != NEVER)
            return is_equal == ALWAYS ? index : -1;
    }
    return is_key ? entries->count : -1;
}

static Term mapped_in(const Use *use, const Entries *entries, Term entry) {
    return term_offset(use->terms, entry, aligned_for(entries->mapped, entries->key->size));
}

static void add_entry(const Use *use, const Entries *entries) {
    Engine *engine = use->engine;
    Term entry = allocate(use);
    memory_write(engine, entry, entries->key, operand_as(use, operand(use, 1), entries->key));
    memory_write(engine, mapped_in(use, entries, entry), entries->mapped, value_of(engine->zero));
    memory_write(engine, list_slot(use, entries, entries->count), address_type(use),
                 value_of(entry));
    set_count(use, entries, entries->count + 1);
}

bool map_give_element(const Use *use) {
    Entries entries;
    int64_t position =
        use->count == 2 && open_entries(use, &entries) ? position_of(use, &entries) : -1;
    if (position < 0 || position >= FEW_ELEMENTS ||
        (position == entries.count && !is_member(use, "operator[]")))
        return false;
    if (position == entries.count)
        add_entry(use, &entries);
    give_object(use, operand_at(mapped_in(use, &entries, entry_at(use, &entries, position)),
                                entries.mapped));
    return true;
}

// An iterator is the address of its entry, and null at the end.
static void look_up(const Use *use) {
    Entries entries;
    int64_t position =
        use->count == 2 && open_entries(use, &entries) ? position_of(use, &entries) : -1;
    if (position < 0) {
        let_go(use);
        return;
    }
    bool is_found = position < entries.count;
    if (is_member(use, "find")) {
        give(use, value_of(is_found ? entry_at(use, &entries, position) : use->engine->zero),
             address_type(use));
        return;
    }
    if (is_found && is_member(use, "erase")) {
        memory_write(use->engine, list_slot(use, &entries, position), address_type(use),
                     value_of(entry_at(use, &entries, entries.count - 1)));
        set_count(use, &entries, entries.count - 1);
    }
    if (ir_is_scalar(return_type(use)))
        give_number(use, is_found);
    else if (entries.count > 1) // the next entry, through which any of them may be changed
        let_go(use);
    else
        give(use, value_of(use->engine->zero), address_type(use));
}

static void give_end(const Use *use) {
    Entries entries;
    if (use->count == 1 && open_entries(use, &entries))
        give(use, value_of(use->engine->zero), address_type(use));
    else
        let_go(use);
}

static Value position(const Use *use, size_t index) {
    return slot_read(use, operand(use, index), 0, address_type(use));
}

static void give_entry(const Use *use) {
    give(use, position(use, 0), address_type(use));
}

static void compare(const Use *use) {
    Term equal = term_equal(use->terms, position(use, 0).term, position(use, 1).term);
    give_term(use, is_member(use, "operator==") ? equal : term_not(use->terms, equal));
}

const Model map_models[] = {
    IN("std::map std::unordered_map"),
    {"find count contains erase", look_up, NULL},
    {"end cend", give_end, NULL},
    IN("std::_Rb_tree_*iterator std::__detail::_Node_*iterator*"),
    {"operator\\* operator->", give_entry, NULL},
    {"operator== operator!=", compare, NULL},
    {0},
};
