// A list is an application of one opaque function to its items.
#include "models/cxx/lists.h"

#include "base/text.h"
#include "models/cxx/model.h"

static const char list_function[] = "a list";

Term list_make(Engine *engine, const Term *items, size_t count) {
    return count ? term_pure(engine, list_function, ANY_INTEGER, items, count) : engine->zero;
}

int64_t list_length(Term list) {
    if (list->kind == TERM_CHOICE) {
        int64_t length = list_length(list->operands[1]);
        return length == list_length(list->operands[2]) ? length : -1;
    }
    if (list->kind == TERM_APPLY && text_equal(list->symbol->name, list_function))
        return list->count;
    return term_is(list, 0) ? 0 : -1;
}

Term list_item(Engine *engine, Term list, int64_t index) {
    if (list->kind == TERM_CHOICE)
        return term_choice(engine->terms, list->operands[0],
                           list_item(engine, list->operands[1], index),
                           list_item(engine, list->operands[2], index));
    if (index >= 0 && index < list_length(list))
        return list->operands[index];
    Term operands[] = {list, term_constant(engine->terms, index)};
    return term_pure(engine, "the extent", (Range){0, INT32_MAX}, operands, COUNT_OF(operands));
}

Axis shape_axis(Engine *engine, Term shape, int64_t index) {
    index *= ITEMS_PER_AXIS;
    return (Axis){list_item(engine, shape, index), list_item(engine, shape, index + 1),
                  list_item(engine, shape, index + 2)};
}

static void join(const Use *use) {
    Engine *engine = use->engine;
    size_t first = is_member(use, "join");
    Term list = first ? integer_operand(use, 0) : engine->zero;
    TermList items = {0};
    for (int64_t index = 0; index < list_length(list); index++)
        PUSH(engine->arena, &items, list_item(engine, list, index));
    for (size_t index = first; index < use->count; index++)
        PUSH(engine->arena, &items, integer_operand(use, index));
    if (list_length(list) < 0)
        give_opaque(use);
    else
        give_term(use, list_make(engine, items.items, items.count));
}

static void give_item(const Use *use) {
    Term index = integer_operand(use, 1);
    if (term_is_constant(index))
        give_term(use, list_item(use->engine, integer_operand(use, 0), index->value));
    else
        give_opaque(use);
}

static void give_length(const Use *use) {
    give_number(use, list_length(integer_operand(use, 0)));
}

const Model list_models[] = {
    IN("__cudalint"),
    {"join integers", join, NULL},
    {"item", give_item, NULL},
    {"length", give_length, NULL},
    {"unknown", give_opaque, NULL},
    {0},
};
