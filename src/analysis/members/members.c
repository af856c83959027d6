// Combines the sources of a pointer member or global, from every function that sets it. If one is
// not understood, or two differ in their space, nothing is known. The size is known if all have the
// same, and the numbers that it is made from still hold what they held then.
#include "analysis/members/members.h"

#include "analysis/members/numbers.h"
#include "analysis/members/sources.h"
#include "analysis/members/writes.h"
#include "base/text.h"
#include "models/table/api.h"

typedef struct {
    const Engine *engine;
    const char *subject;
    IrFunction *function;           // the one being read
    Map visited;                    // subjects
    VECTOR(const IrNode *) holders; // of those
    Source agreed;                  // it has no space until a source is found
    bool is_unknown, has_no_size, is_written, was_in_variable;
} Agreement;

static void add_holder(Agreement *agreement, const IrNode *holder);

static void add_source(Agreement *agreement, const Source *source) {
    Source *agreed = &agreement->agreed;
    if (source->is_null)
        return;
    agreement->has_no_size |= !source->size || (agreed->space && agreed->size != source->size);
    agreement->is_written |= !source->is_blank;
    if (source->copied)
        add_holder(agreement, source->copied);
    else if (!source->space || (agreed->space && agreed->space != source->space))
        agreement->is_unknown = true;
    else if (!agreed->space)
        *agreed = *source;
    else if (!text_equal(agreed->family, source->family))
        agreed->family = NULL;
}

// A record that a function fills and returns, such as a matrix in host memory, often has a second
// such function for the device, which may be out of view.
static bool is_factory(const IrUnit *unit, const IrFunction *function, const IrNode *holder) {
    const IrType *made = function->return_type;
    made = made->kind == TYPE_POINTER ? made->element : made;
    return holder->kind == IR_FIELD && !function->self && !mention_is_own_member(unit, holder) &&
           ir_same_type(made, holder->operands.items[0]->type->element);
}

static void add_use(HolderUse use, void *context) {
    Agreement *agreement = context;
    if (agreement->is_unknown || !mention_sets(agreement->engine->arena, use, agreement->subject) ||
        mention_stores_constant(use))
        return;
    // A pointer that was in a variable first may live on there.
    const IrNode *value =
        use.user->kind == IR_STORE ? ir_without_conversions(use.user->operands.items[0]) : NULL;
    agreement->was_in_variable |= value && value->kind != IR_CALL;
    // So it may if a library is given its address for anything but to allocate, as in a copy to a
    // symbol.
    const IrFunction *callee = use.user->kind == IR_CALL ? ir_callee(use.user) : NULL;
    agreement->is_written |=
        callee && callee->is_library && !api_has(agreement->engine, callee, VERB_ALLOCATE);
    const Sources *sources = sources_at(agreement->engine, agreement->function, use);
    agreement->is_unknown |= !sources;
    // A call that is given the holder and leaves it alone may write through it.
    agreement->is_written |= sources && !sources->count;
    if (sources)
        EACH(source, sources) {
            agreement->is_unknown |=
                space_is_pageable(source->space) &&
                is_factory(agreement->engine->unit, agreement->function, use.holder);
            add_source(agreement, source);
        }
}

static void find_address(const IrNode *node, void *is_found) {
    *(bool *)is_found |= node->kind == IR_CALL || node->kind == IR_STRING ||
                         node->kind == IR_LOAD ||
                         (node->kind == IR_VARIABLE && !mention_holder(node));
}

static void add_holder(Agreement *agreement, const IrNode *holder) {
    const Engine *engine = agreement->engine;
    Agreement outer = *agreement;
    const char *subject = mention_subject(engine->arena, holder);
    if (!map_add_string(engine->arena, &agreement->visited, subject))
        return;
    PUSH(engine->arena, &agreement->holders, holder);
    if (holder->kind == IR_VARIABLE)
        ir_walk(holder->variable->initializer, find_address, &agreement->is_unknown);
    IrFunctions setters = mentions_find(engine, MENTION_SETS, subject);
    agreement->is_unknown |= !setters.count || setters.count > MAX_SETTERS;
    agreement->subject = subject;
    EACH(setter, &setters) {
        agreement->function = *setter;
        agreement->is_unknown |= (*setter)->is_weak;
        if (!agreement->is_unknown)
            mention_walk(ir_body(engine->unit, *setter), add_use, agreement);
    }
    agreement->subject = outer.subject;
    agreement->function = outer.function;
}

static bool size_lasts(const Engine *engine, const IrNode *holder, Term size) {
    IrFunctions setters =
        mentions_find(engine, MENTION_SETS, mention_subject(engine->arena, holder));
    TermList symbols = {0};
    term_symbols(engine->arena, size, &symbols);
    EACH(symbol, &symbols)
        if (!number_is_set_with(engine, sibling_of(engine, *symbol)->holder, &setters))
            return false;
    return true;
}

static bool may_be_pinned(const Agreement *agreement) {
    const Engine *engine = agreement->engine;
    if (agreement->was_in_variable)
        return mentions_find(engine, MENTION_PINS, "").count;
    EACH(holder, &agreement->holders)
        if (holder_may_be_pinned(engine, *holder))
            return true;
    return false;
}

static Source agree(const Engine *engine, const IrNode *holder) {
    Agreement agreement = {.engine = engine};
    add_holder(&agreement, holder);
    Source source = agreement.agreed;
    if (agreement.is_unknown || (space_is_pageable(source.space) && may_be_pinned(&agreement)))
        return (Source){0};
    if (agreement.has_no_size || (source.size && !size_lasts(engine, holder, source.size)))
        source.size = NULL;
    source.is_blank = !agreement.is_written && !agreement.was_in_variable;
    return source;
}

// The rewriting of a size for one object.
typedef struct {
    const Engine *engine;
    Term address; // of the pointer's holder
    bool has_failed;
} Import;

static bool has_part(const IrType *whole, int64_t offset, const IrType *part) {
    EACH(field, &whole->fields)
        if ((*field)->offset <= offset && has_part((*field)->type, offset - (*field)->offset, part))
            return true;
    return !offset && ir_same_type(whole, part);
}

static Term sibling_address(const Import *import, const Sibling *sibling) {
    const Engine *engine = import->engine;
    Term place;
    const Region *region = pointer_region(engine, import->address, &place);
    if (sibling->object &&
        !(region && region->element && term_is_constant(place) &&
          has_part(region->element, place->value - sibling->place, sibling->object)))
        return NULL;
    return term_offset(engine->terms,
                       sibling->global ? global_address(engine, sibling->global) : import->address,
                       sibling->offset);
}

// A number that this run has assigned is not the one that the buffer was made with.
static Term import_part(Term term, void *context) {
    Import *import = context;
    const Engine *engine = import->engine;
    if (term->count || term_is_constant(term))
        return term->count ? NULL : term_constant(engine->terms, term->value);
    const Sibling *sibling = sibling_of(engine, term);
    const IrNode *holder = sibling->holder;
    Term address = sibling_address(import, sibling);
    Term value = address ? memory_peek(engine, address, holder->type->element).term : NULL;
    if (value && value->kind == TERM_APPLY && (value->depends & DEPENDS_LOADED)) {
        number_note(engine, holder, address, value);
        return value;
    }
    import->has_failed = true;
    return engine->one;
}

// What is known of one holder.
typedef struct {
    const IrNode *holder;
    Source source;
    bool are_writes_known; // so `source.is_blank` is about the whole program
} Facts;

static Map *facts_by_region(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Map));
}

bool member_is_never_written(const Engine *engine, const Region *region) {
    Facts *facts = map_get_pointer(facts_by_region(engine), region);
    if (!facts)
        return false;
    if (facts->source.is_blank && !facts->are_writes_known)
        facts->source.is_blank = holder_is_never_written(engine, facts->holder);
    facts->are_writes_known = true;
    return facts->source.is_blank;
}

void member_describe(const Engine *engine, const IrNode *node, Term address, Region *region) {
    static const char key;
    const IrNode *holder = mention_holder(node);
    // Code out of view could set the member too, but a class seldom mixes kinds of memory in one
    // member.
    if (!holder || !heuristic(engine, "member-is-set-as-in-this-file"))
        return;
    Map *known = unit_attachment(engine, &key, sizeof(Map));
    const void *identity = holder->kind == IR_FIELD ? (void *)holder->field : holder->variable;
    Facts *facts = map_get_pointer(known, identity);
    if (!facts) {
        facts = NEW(engine->unit->arena, Facts);
        *facts = (Facts){.holder = holder, .source = agree(engine, holder)};
        map_put_pointer(engine->unit->arena, known, identity, facts);
    }
    const Source *source = &facts->source;
    if (!source->space)
        return;
    map_put_pointer(engine->arena, facts_by_region(engine), region, facts);
    region->space = source->space;
    region->allocator = source->allocator;
    region->family = source->family;
    region->evidence = (Site){.location = source->location};
    if (!source->size || engine->launch)
        return;
    Import import = {engine, address, false};
    Term size = term_rewrite(engine->terms, source->size, import_part, &import);
    if (!import.has_failed)
        region->size = value_of(size);
}
