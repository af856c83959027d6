// Makes terms unique, and works out what each one inherits from its operands. A term is filed under
// its youngest operand. That holds the first such term itself, and most have no second. The others
// go by its age into one of many small hash tables. Execution mostly combines recent terms, so the
// tables that it needs stay in the processor's cache.
#include "term/table.h"

#include <string.h>
#include <sys/param.h>

enum {
    FIRST_CAPACITY = 128,
    IDS_PER_TABLE = 256,
    HEAVIEST = 1 << 24,
};

Terms *terms_create(Arena *arena) {
    Terms *terms = NEW(arena, Terms);
    terms->arena = arena;
    return terms;
}

static uint32_t hash_of(Term term) {
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t hash = term->kind + (uintptr_t)term->symbol + ((uint64_t)term->value * odd);
    for (size_t index = 0; index < term->count; index++) {
        uint64_t coefficient = term->coefficients ? (uint64_t)term->coefficients[index] : 0;
        hash = (hash * odd) + term->operands[index]->id + (coefficient << 24);
    }
    return (uint32_t)((hash ^ (hash >> 32)) * odd >> 32);
}

static bool same(Term left, Term right) {
    if (left->hash != right->hash || left->kind != right->kind || left->value != right->value ||
        left->symbol != right->symbol || left->count != right->count)
        return false;
    for (size_t index = 0; index < left->count; index++)
        if (left->operands[index] != right->operands[index] ||
            (left->coefficients && right->coefficients &&
             left->coefficients[index] != right->coefficients[index]))
            return false;
    return left->kind != TERM_WRAP ||
           (left->range.low == right->range.low && left->range.high == right->range.high);
}

static TermEntry *find_entry(const TermTable *table, Term term) {
    for (uint32_t index = term->hash;; index++) {
        TermEntry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->term || (entry->hash == term->hash && same(entry->term, term)))
            return entry;
    }
}

static void grow(Arena *arena, TermTable *table) {
    TermTable old = *table;
    table->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    table->entries = NEW_ARRAY(arena, TermEntry, table->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (!old.entries[index].term)
            continue;
        uint32_t place = old.entries[index].hash;
        while (table->entries[place & (table->capacity - 1)].term)
            place++;
        table->entries[place & (table->capacity - 1)] = old.entries[index];
    }
}

// The table for the terms whose youngest operand has an id, with room for one more.
static TermTable *table_for(Terms *terms, uint32_t id) {
    while (terms->tables.count <= id / IDS_PER_TABLE)
        PUSH(terms->arena, &terms->tables, (TermTable){0});
    TermTable *table = &terms->tables.items[id / IDS_PER_TABLE];
    if (4 * table->filled >= 3 * table->capacity)
        grow(terms->arena, table);
    return table;
}

static Node *youngest_operand(Term term) {
    Term youngest = term->count ? term->operands[0] : NULL;
    for (size_t index = 1; index < term->count; index++)
        youngest = term->operands[index]->id > youngest->id ? term->operands[index] : youngest;
    return node_of(youngest);
}

static void inherit(Node *node) {
    struct TermNode *term = &node->term;
    Range ranges[term->count + 1];
    uint64_t weight = 1;
    node->topics = term->kind >= TERM_ALL ? 0 : UINT64_MAX; // until it is given a subject
    node->has_branches = term->kind == TERM_CHOICE || is_condition(term);
    for (size_t index = 0; index < term->count; index++) {
        Term operand = term->operands[index];
        ranges[index] = operand->range;
        weight += operand->weight;
        term->depends |= operand->depends;
        node->has_branches |= node_of(operand)->has_branches;
        if (term->kind >= TERM_ALL)
            node->topics |= node_of(operand)->topics;
    }
    if (is_condition(term) || term->kind == TERM_APPLY || term->kind == TERM_REMAINDER)
        term->depends &= ~(uint32_t)DEPENDS_ADDRESS;
    if (term->symbol)
        term->depends |= term->symbol->depends;
    term->weight = weight < HEAVIEST ? (uint32_t)weight : HEAVIEST;
    term->range = range_of(term, ranges);
}

static Term create(Terms *terms, Term model) {
    size_t count = model->count;
    Node *node = arena_allocate(terms->arena, sizeof *node + (count * sizeof(Term)));
    node->term = *model;
    node->term.id = terms->count++;
    Term *operands = (Term *)(node + 1);
    for (size_t index = 0; index < count; index++)
        operands[index] = model->operands[index];
    node->term.operands = count ? operands : NULL;
    if (model->coefficients)
        node->term.coefficients =
            arena_copy(terms->arena, model->coefficients, count * sizeof(int64_t));
    inherit(node);
    return &node->term;
}

Term term_intern(Terms *terms, struct TermNode *model) {
    model->hash = hash_of(model);
    Node *youngest = youngest_operand(model);
    if (youngest && !youngest->first_use)
        return youngest->first_use = create(terms, model);
    if (youngest && same(youngest->first_use, model))
        return youngest->first_use;
    TermTable *table = table_for(terms, youngest ? youngest->term.id : 0);
    TermEntry *entry = find_entry(table, model);
    if (!entry->term) {
        *entry = (TermEntry){create(terms, model), model->hash};
        table->filled++;
    }
    return entry->term;
}

Term term_pair(Terms *terms, TermKind kind, Term left, Term right) {
    Term operands[] = {left, right};
    return term_intern(terms, &(struct TermNode){.kind = kind, .count = 2, .operands = operands});
}

Term term_constant(Terms *terms, int64_t value) {
    Term *recent = &terms->constants[(uint64_t)value % COUNT_OF(terms->constants)];
    if (!*recent || (*recent)->value != value)
        *recent = term_intern(terms, &(struct TermNode){.kind = TERM_CONSTANT, .value = value});
    return *recent;
}

Term term_real(Terms *terms, double value) {
    struct TermNode model = {.kind = TERM_REAL};
    memcpy(&model.value, &value, sizeof value);
    return term_intern(terms, &model);
}

Term term_symbol(Terms *terms, Symbol symbol) {
    const Symbol *own = arena_copy(terms->arena, &symbol, sizeof symbol);
    return create(terms, &(struct TermNode){.kind = TERM_SYMBOL, .symbol = own});
}

Term term_apply(Terms *terms, Term function, const Term *operands, size_t count) {
    return term_intern(terms, &(struct TermNode){.kind = TERM_APPLY,
                                                 .symbol = function->symbol,
                                                 .count = (uint32_t)count,
                                                 .operands = operands});
}

bool term_real_value(Term term, double *value) {
    if (!term || term->kind != TERM_REAL)
        return false;
    memcpy(value, &term->value, sizeof *value);
    return true;
}

static Parts parts_of(const Term *term, TermKind kind, int64_t neutral) {
    static const int64_t one = 1;
    if ((*term)->kind == kind)
        return (Parts){(*term)->operands, (*term)->coefficients, (*term)->count};
    return (Parts){term, &one, !term_is(*term, neutral)};
}

Parts term_summands(const Term *term) {
    return parts_of(term, TERM_SUM, (*term)->value);
}

Parts term_factors(const Term *term) {
    return parts_of(term, TERM_PRODUCT, 1);
}

Parts term_conjuncts(const Term *term) {
    return parts_of(term, TERM_ALL, 1);
}
