// The members that change a vector or a string. Each reads its arguments as a filling (a repeated
// value, or a range to copy), has sequence.c make room, and writes the new elements on the side
// that holds them. The members that only look are in views.c, and any other leaves the container
// unknown.
#include "base/text.h"
#include "models/cxx/maps.h"
#include "models/cxx/objects.h"
#include "models/cxx/sequence.h"

// What a constructor or an assignment puts in a container.
typedef struct {
    enum {
        FILL_UNKNOWN,
        FILL_REPEAT, // `value` if there is one, else value-initialised elements
        FILL_COPY,
    } kind;
    Span span; // a repetition has only a count
    Operand value;
} Filling;

static bool is_allocator(const Sequence *sequence, const IrType *type) {
    const IrType *allocator = template_type(sequence->object.type, sequence->is_string ? 2 : 1);
    return allocator && ir_same_type(allocator, type);
}

static Span c_string(const Use *use, Operand text, Operand length) {
    Span span = {.first = cursor_of(use, text)};

    if (length.type->kind == TYPE_INTEGER)
        span.count = operand_value(use, length);
    else if (span.first.kind == CURSOR_MEMORY)
        span.count = value_of(text_length(use, span.first));
    return span;
}

// Reads the operands from `index` on.
static Filling read_filling(const Use *use, const Sequence *sequence, size_t index) {
    size_t count = use->count - index;
    count -= count > 0 && is_allocator(sequence, operand(use, use->count - 1).type);
    Operand first = operand(use, index);
    Operand second = operand(use, count > 1 ? index + 1 : use->count);
    if (count == 0)
        return (Filling){FILL_REPEAT, {.count = value_of(use->engine->zero)}, second};
    if (first.type->kind == TYPE_INTEGER && count <= 2 && !(sequence->is_string && count == 1))
        return (Filling){FILL_REPEAT, {.count = operand_value(use, first)}, second};
    Span span = {0};
    if (count == 2 && ir_same_type(first.type, second.type))
        span = span_between(use, first, second);
    else if (sequence->is_string && first.type->kind != TYPE_RECORD && count <= 2)
        span = c_string(use, first, second);
    else if (count == 1)
        span = span_of(use, first);
    if (span.first.kind != CURSOR_OTHER && !is_adaptor(span.first))
        return (Filling){FILL_COPY, span, second};
    for (; index < use->count; index++) {
        Operand unread = operand(use, index);
        unread.is_const = true;
        abandon(use, unread);
    }
    return (Filling){FILL_UNKNOWN, span, second};
}

static bool is_zero(const Use *use, const Filling *filling, const IrType *element) {
    if (!ir_is_scalar(element) || filling->kind != FILL_REPEAT)
        return false;
    if (filling->value.type->kind == TYPE_VOID)
        return true;
    double real = 1;
    Term term = operand_as(use, filling->value, element).term;
    return term_is(term, 0) || (term_real_value(term, &real) && real == 0);
}

typedef struct {
    Cursor target;
    const Filling *filling;
} Construction;

static void construct_one(const Use *use, Term index, void *context) {
    const Construction *construction = context;
    const Filling *filling = construction->filling;
    Operand source = filling->kind == FILL_COPY ? cursor_element(use, filling->span.first, index)
                                                : filling->value;
    source.is_const = true;
    source.is_movable = false;
    construct(use, cursor_element(use, construction->target, index), &source,
              source.type->kind != TYPE_VOID);
}

static void fill(const Use *use, Span target, const Filling *filling) {
    IrType *element = target.first.element;
    // An allocator that gives device memory has its own way to construct elements, or none.
    if (target.first.side == SIDE_HOST &&
        space_is_device_only(pointer_space(use->engine, target.first.position.term)))
        target.first.side = SIDE_EITHER;
    bool is_copy = filling->kind == FILL_COPY;
    Side source_side = is_copy ? filling->span.first.side : SIDE_HOST;
    bool on_host = target.first.side == SIDE_HOST && source_side == SIDE_HOST;
    if (!on_host)
        wait_for_device(use, use->engine->zero);
    if (is_copy && !has_destructor(use, element)) {
        Span source = filling->span;
        // Only Thrust's and AMReX's own containers know how to fetch from the device.
        if (!is_named(operand(use, 0).type, "thrust::* amrex::PODVector") &&
            source_side != SIDE_HOST)
            source.first.side = SIDE_EITHER;
        copy_span(use, target.first, source);
    } else if (on_host && filling->kind != FILL_UNKNOWN &&
               (is_few(target.count.term) ||
                (element->kind == TYPE_RECORD && !element->is_library))) {
        repeat(use, target.count.term, construct_one, &(Construction){target.first, filling});
    } else {
        touch_span(use, target, ACCESS_WRITE, target.first.side);
        if (is_zero(use, filling, element))
            memory_zero(use->engine, target.first.position.term, span_bytes(use, target));
        else if (is_copy && filling->span.first.kind == CURSOR_MEMORY)
            memory_expose(use->engine, filling->span.first.position.term);
        else if (filling->value.type->kind != TYPE_VOID)
            abandon(use, filling->value);
    }
    if (!on_host)
        wait_for_device(use, use->engine->zero);
}

static Value filling_count(const Use *use, const Filling *filling) {
    return filling->span.count.term
               ? filling->span.count
               : value_of(term_unknown(use->engine, (Range){0, INT64_MAX}, "size"));
}

static void append(const Use *use, Sequence *sequence, const Filling *filling) {
    Value added = filling_count(use, filling);
    Term before = sequence->elements.count.term;
    Value after = term_is(before, 0) ? added : value_of(term_add(use->terms, before, added.term));
    sequence_reserve(use, sequence, after, term_is(before, 0));
    fill(use, (Span){cursor_advance(use, sequence->elements.first, before), added}, filling);
    sequence_set_count(use, sequence, after);
}

static void empty(const Use *use, Sequence *sequence) {
    sequence_truncate(use, sequence, use->engine->zero);
    sequence_set_count(use, sequence, value_of(use->engine->zero));
}

static bool can_steal(const Use *use) {
    Operand source = operand(use, 1);
    return use->count == 2 && source.is_movable && ir_same_type(source.type, operand(use, 0).type);
}

static void steal(const Use *use) {
    Operand source = operand(use, 1);
    sequence_open(use, source);
    memory_copy_object(use->engine, operand(use, 0).address.term, source.address.term, source.type,
                       NULL);
    sequence_create(use, source);
}

static void create(const Use *use, Sequence *sequence) {
    if (can_steal(use)) {
        steal(use);
        return;
    }
    Filling filling = read_filling(use, sequence, 1);
    append(use, sequence, &filling);
}

static void replace(const Use *use, Sequence *sequence) {
    if (can_steal(use)) {
        sequence_release(use, sequence);
        steal(use);
    } else {
        Filling filling = read_filling(use, sequence, 1);
        empty(use, sequence);
        append(use, sequence, &filling);
    }
    give_first(use);
}

static void resize(const Use *use, Sequence *sequence) {
    Value count = operand_value(use, operand(use, 1));
    Term before = sequence->elements.count.term;
    Term added = term_subtract(use->terms, count.term, before);
    Range change = state_range(use->engine, added);
    if (change.low >= 0 || term_is(before, 0)) {
        Filling filling = {
            FILL_REPEAT, {.count = term_is(before, 0) ? count : value_of(added)}, operand(use, 2)};
        append(use, sequence, &filling);
        return;
    }
    sequence_truncate(use, sequence, count.term);
    if (change.high > 0) {
        // It may grow or shrink, so which elements are kept is not known.
        memory_expose(use->engine, sequence->elements.first.position.term);
        sequence_set_count(use, sequence, value_of(use->engine->zero));
        sequence_reserve(use, sequence, count, true);
    }
    sequence_set_count(use, sequence, count);
}

static void reserve(const Use *use, Sequence *sequence) {
    sequence_reserve(use, sequence, operand_value(use, operand(use, 1)), true);
}

static void push(const Use *use, Sequence *sequence) {
    Term before = sequence->elements.count.term;
    Value after = value_of(term_offset(use->terms, before, 1));
    // Built first, as an argument may be one of the elements.
    Operand built = temporary(use, sequence->elements.first.element);
    bool is_plain = !has_destructor(use, built.type);
    if (is_plain)
        construct(use, built, use->operands + 1, use->count - 1);
    if (!sequence_stretch(use, sequence))
        sequence_reserve(use, sequence, after, false);
    Operand element = cursor_element(use, sequence->elements.first, before);
    if (is_plain)
        memory_copy_object(use->engine, element.address.term, built.address.term, built.type, NULL);
    else if (sequence->elements.first.side == SIDE_HOST)
        construct(use, element, use->operands + 1, use->count - 1);
    sequence_set_count(use, sequence, after);
    give_object(use, element);
}

static void pop(const Use *use, Sequence *sequence) {
    Term count = term_offset(use->terms, sequence->elements.count.term, -1);
    sequence_truncate(use, sequence, count);
    sequence_set_count(use, sequence, value_of(count));
}

static void lose(const Use *use, Sequence *sequence) {
    sequence_lose(use, sequence);
    let_go(use);
}

static void insert(const Use *use, Sequence *sequence) {
    Span span = span_of(use, sequence->object);
    Cursor end = cursor_advance(use, span.first, span.count.term);
    if (use->count != 4 || cursor_of(use, operand(use, 1)).position.term != end.position.term) {
        lose(use, sequence);
        return;
    }
    Filling filling = read_filling(use, sequence, 2);
    append(use, sequence, &filling);
    give_opaque(use);
}

static void extend(const Use *use, Sequence *sequence) {
    Filling filling = read_filling(use, sequence, 1);
    append(use, sequence, &filling);
    give_first(use);
}

static void capacity(const Use *use, Sequence *sequence) {
    bool is_exact =
        !sequence->is_string && term_is_constant(sequence->capacity) &&
        state_decide(use->engine, term_less_equal(use->terms, sequence->elements.count.term,
                                                  sequence->capacity)) == ALWAYS;
    if (is_exact)
        give_term(use, sequence->capacity);
    else
        give_opaque(use);
}

static void change(const Use *use) {
    static const struct {
        const char *names;
        void (*perform)(const Use *, Sequence *);
    } members[] = {
        {"constructor", create},
        {"destructor", sequence_release},
        {"operator= assign", replace},
        {"resize", resize},
        {"reserve", reserve},
        {"push_back emplace_back", push},
        {"pop_back", pop},
        {"clear", empty},
        {"insert", insert},
        {"append operator+=", extend},
        {"capacity", capacity},
    };
    if (compare_known_texts(use))
        return;
    Operand object = operand(use, 0);
    bool is_new = is_member(use, "constructor");
    if (is_member(use, "emplace_back"))
        require_complete(use, template_type(object.type, 0));
    if (!is_sequence(object.type)) {
        let_go(use);
        return;
    }
    Sequence sequence = is_new ? sequence_create(use, object) : sequence_open(use, object);
    for (size_t index = 0; index < COUNT_OF(members); index++)
        if (is_member(use, members[index].names)) {
            members[index].perform(use, &sequence);
            return;
        }
    if (is_member(use, "rbegin rend") && !object.is_const)
        memory_expose(use->engine, sequence.elements.first.position.term);
    if (object.is_const || is_member(use, "rbegin rend"))
        give_opaque(use);
    else
        lose(use, &sequence);
}

// Other containers are not followed, but they read the ranges that they are given, and their
// elements lie where their allocator puts them.

static void take_range(const Use *use) {
    if (is_member(use, "constructor") && map_create(use))
        return;
    size_t first = is_member(use, "insert") && use->count == 4 ? 2 : 1;
    if (ir_same_type(operand(use, first).type, operand(use, first + 1).type)) {
        Span span = span_between(use, operand(use, first), operand(use, first + 1));
        if (span.first.side == SIDE_HOST)
            touch_span(use, span, ACCESS_READ, SIDE_HOST);
    }
    let_go(use);
}

static void give_element(const Use *use) {
    if (map_give_element(use))
        return;
    const IrType *type = operand(use, 0).type;
    let_go(use);
    Region *region =
        region_edit(use->engine, pointer_region(use->engine, use->answer->result.term, NULL));
    const IrType *allocator = template_type(type, type->template_arguments.count - 1);
    if (!region || !allocator || use->engine->launch)
        return;
    region->space = allocator_space(use, allocator);
    region->allocator = type->name;
    region->is_owned = true;
    region->site = use->call->site;
}

const Model sequence_models[] = {
    IN(SEQUENCES),
    {"*", change, NULL},
    IN("std::deque std::list std::forward_list std::set std::multiset std::map std::multimap "
       "std::unordered_*"),
    {"constructor assign insert", take_range, NULL},
    {"operator[] at front back", give_element, NULL},
    {0},
};
