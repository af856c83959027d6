// Writes a term out as words, with its symbols numbered as they are met, and hashes those.
#include "solver/shape.h"

#include "base/limits.h"

#include <xxhash.h>

enum {
    MOST_SYMBOLS = 64,
    MOST_WORDS_PER_NODE = 6, // with its coefficient
};

typedef struct {
    const Symbol *symbols[MOST_SYMBOLS];
    size_t symbol_count;
    int64_t *next;
} Writer;

static bool write_symbol(Writer *writer, const Symbol *symbol) {
    size_t number = 0;
    while (number < writer->symbol_count && writer->symbols[number] != symbol)
        number++;
    *writer->next++ = ((int64_t)symbol->depends << 32) | (int64_t)number;
    if (number < writer->symbol_count)
        return true;
    if (number == MOST_SYMBOLS)
        return false;
    writer->symbols[writer->symbol_count++] = symbol;
    *writer->next++ = symbol->multiple_of;
    *writer->next++ = symbol->range.low;
    *writer->next++ = symbol->range.high;
    return true;
}

static bool write_term(Writer *writer, Term term) {
    *writer->next++ = ((int64_t)term->count << 8) | term->kind;
    if (term->symbol && !write_symbol(writer, term->symbol))
        return false;
    if (!term->symbol) {
        *writer->next++ = term->value;
        *writer->next++ = term->range.low;
        *writer->next++ = term->range.high;
    }
    for (size_t index = 0; index < term->count; index++) {
        if (term->coefficients)
            *writer->next++ = term->coefficients[index];
        if (!write_term(writer, term->operands[index]))
            return false;
    }
    return true;
}

bool shape_of(Term condition, Shape *shape) {
    if (condition->weight > MAX_Z3_WEIGHT)
        return false;
    int64_t words[condition->weight * MOST_WORDS_PER_NODE];
    Writer writer = {.next = words};
    if (!write_term(&writer, condition))
        return false;
    XXH128_hash_t hash = XXH3_128bits(words, (size_t)(writer.next - words) * sizeof *words);
    *shape = (Shape){{hash.low64, hash.high64}};
    return true;
}
