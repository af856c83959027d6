// What one region holds. Scalars at constant offsets are kept as sorted cells. The bytes between
// them are described only by a fill, which says that they are zero, unset, or unknown data of some
// version; reading the same version at the same offset twice gives the same term. A write at a
// symbolic offset makes all that it may touch unknown, and is remembered as a pattern until the
// next.
#include "engine/memory/contents.h"

#include "base/integer.h"

#include <string.h>
#include <sys/param.h>

// Offsets are kept within this, so that sums of them cannot overflow.
static const int64_t far = (int64_t)1 << 60;

static int64_t clamp(int64_t value) {
    return MAX(-far, MIN(far, value));
}

Footprint footprint_of(Engine *engine, Term offset, Term bytes) {
    Range start = state_range(engine, offset);
    int64_t size = bytes && bytes->range.low >= 0 ? clamp(bytes->range.high) : far;
    if (term_is_constant(bytes) && bytes->value == 0)
        return (Footprint){.bytes = {1, 0}};
    Footprint footprint = {.bytes = {clamp(start.low), clamp(clamp(start.high) + size - 1)}};
    int64_t constant = clamp(term_constant_part(offset));
    int64_t stride = term_multiple_of(term_offset(engine->terms, offset, -constant));
    if (stride > size && stride < far)
        return (Footprint){footprint.bytes, stride, floor_remainder(constant, stride), size};
    return footprint;
}

static Footprint footprint_of_cell(const Cell *cell) {
    return (Footprint){.bytes = {cell->offset, cell->offset + cell->size - 1}};
}

bool footprints_meet(Footprint left, Footprint right) {
    if (MAX(left.bytes.low, right.bytes.low) > MIN(left.bytes.high, right.bytes.high))
        return false;
    if (!left.stride)
        return !right.stride || footprints_meet(right, left);
    if (!right.stride) {
        right.residue = right.bytes.low;
        right.size = right.bytes.high - right.bytes.low + 1;
    } else if (right.stride != left.stride) {
        return true;
    }
    int64_t gap = floor_remainder(right.residue - left.residue, left.stride);
    return gap < left.size || gap + right.size > left.stride;
}

Term fill_unknown(Engine *engine) {
    unsigned depends = DEPENDS_OPAQUE | DEPENDS_LOADED | (engine->launch ? DEPENDS_PER_THREAD : 0);
    return term_symbol(engine->terms, (Symbol){.depends = depends, .range = ANY_INTEGER});
}

Value fill_read(Engine *engine, Term fill, Term offset, const IrType *type) {
    if (fill->kind == TERM_CHOICE)
        return value_choice(engine, fill->operands[0],
                            fill_read(engine, fill->operands[1], offset, type),
                            fill_read(engine, fill->operands[2], offset, type));
    if (fill == engine->zero)
        return value_of(type->kind == TYPE_FLOAT ? term_real(engine->terms, 0) : fill);
    if (fill == engine->unset)
        return type->kind == TYPE_POINTER ? value_of(fill) : value_unknown(engine, type, NULL);
    Term loaded = term_pure(engine, "", type_range(type), (Term[]){fill, offset}, 2);
    return value_of(type->kind == TYPE_POINTER ? pointer_unknown(engine, loaded, type, NULL)
                                               : loaded);
}

Term memory_loaded_beside(const Engine *engine, Term loaded, int64_t distance, const IrType *type) {
    if (loaded->kind != TERM_APPLY || loaded->count != 2 || *loaded->symbol->name)
        return NULL;
    Engine copy = *engine;
    return fill_read(&copy, loaded->operands[0],
                     term_offset(engine->terms, loaded->operands[1], distance), type)
        .term;
}

Contents *contents_create(const Engine *engine, Term background) {
    Contents *contents = NEW(engine->arena, Contents);
    *contents = (Contents){.epoch = engine->world->epoch,
                           .background = background,
                           .written = background == engine->unset ? (Range){1, 0} : ANY_INTEGER,
                           .released = engine->zero};
    return contents;
}

Contents *contents_copy(Engine *engine, const Contents *contents) {
    Contents *copy = arena_copy(engine->arena, contents, sizeof *contents);
    copy->epoch = engine->world->epoch;
    copy->cells.items =
        arena_copy(engine->arena, copy->cells.items, copy->cells.count * sizeof(Cell));
    copy->cells.capacity = copy->cells.count;
    copy->patterns.items =
        arena_copy(engine->arena, copy->patterns.items, copy->patterns.count * sizeof(Pattern));
    copy->patterns.capacity = copy->patterns.count;
    return copy;
}

// The position of the first cell that ends after `offset`.
static size_t position_of(const Contents *contents, int64_t offset) {
    size_t low = 0;
    size_t high = contents->cells.count;
    while (low < high) {
        const Cell *cell = &contents->cells.items[(low + high) / 2];
        if (cell->offset + cell->size <= offset)
            low = ((low + high) / 2) + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

static bool is_elsewhere(Engine *engine, Term pointer, Space space) {
    Space own = pointer->depends & DEPENDS_ADDRESS ? pointer_space(engine, pointer) : SPACE_UNKNOWN;
    return own != SPACE_UNKNOWN && own != space;
}

// A loop may fill only a part of a table, and leave pointers to another space in the rest.
static bool held_other_space(Engine *engine, const Contents *before, Footprint footprint,
                             Space space) {
    EACH(pattern, &before->patterns)
        if (footprints_meet(pattern->footprint, footprint) &&
            is_elsewhere(engine, pattern->value.term, space))
            return true;
    EACH(cell, &before->cells)
        if (footprints_meet(footprint_of_cell(cell), footprint) &&
            is_elsewhere(engine, cell->value.term, space))
            return true;
    return false;
}

void memory_keep_typical(Engine *engine, const Region *region, const State *entry,
                         const State *trial, size_t first_region) {
    const Contents *seen = contents_in(engine, trial, region);
    EACH(pattern, &seen->patterns) {
        const Region *target = pointer_region(engine, pattern->value.term, NULL);
        if (!target || target->space == SPACE_UNKNOWN ||
            held_other_space(engine, contents_in(engine, entry, region), pattern->footprint,
                             target->space))
            continue;
        Contents *contents = contents_to_change(engine, region);
        if (contents_knows(contents, pattern->footprint))
            continue;
        region_edit(engine, target)->is_many |= target->id >= first_region;
        contents_add_pattern(engine, contents, (Pattern){NULL, pattern->footprint, pattern->value});
    }
}

static size_t count_changes(const Changes *changes, const Region *region, Footprint footprint) {
    size_t count = 0;
    EACH(change, &changes->list)
        count += change->region == region && footprints_meet(change->footprint, footprint);
    return count;
}

void memory_keep_filling(Engine *engine, const Region *region, const State *entry,
                         const State *trial, const Changes *changes, uint32_t first_term) {
    const Contents *before = contents_in(engine, entry, region);
    if (before->background != engine->unset || before->written.low <= before->written.high ||
        region->is_escaped)
        return;
    EACH(pattern, &contents_in(engine, trial, region)->patterns) {
        Term number = pattern->value.term;
        if (number->id < first_term && !(number->depends & DEPENDS_ADDRESS) &&
            !term_is_constant(number) && count_changes(changes, region, pattern->footprint) == 1 &&
            !contents_knows(contents_in(engine, &engine->state, region), pattern->footprint))
            contents_add_pattern(engine, contents_to_change(engine, region),
                                 (Pattern){NULL, pattern->footprint, pattern->value});
    }
}

const Cell *contents_cell(const Contents *contents, int64_t offset) {
    size_t position = position_of(contents, offset);
    bool found =
        position < contents->cells.count && contents->cells.items[position].offset <= offset;
    return found ? &contents->cells.items[position] : NULL;
}

// The one fill that covers a range of bytes; or a cell with no term.
static Cell fill_over(const Contents *contents, Range bytes) {
    size_t position = position_of(contents, bytes.low);
    if (position == contents->cells.count || contents->cells.items[position].offset > bytes.high)
        return (Cell){.value = value_of(contents->background)};
    Cell cell = contents->cells.items[position];
    bool covers = !cell.type && cell.offset <= bytes.low && bytes.high < cell.offset + cell.size;
    return covers ? cell : (Cell){0};
}

static bool holds(const Cell *cell, const IrType *type) {
    return cell->type && cell->size == type->size &&
           (cell->type->kind == TYPE_FLOAT) == (type->kind == TYPE_FLOAT);
}

static Value read_cell(Engine *engine, const Cell *cell, const IrType *type) {
    if (cell->type->kind == type->kind && cell->type->is_signed == type->is_signed)
        return cell->value;
    return arithmetic_convert(engine, NULL, cell->value, cell->type, type);
}

// Reads a small table at a symbolic index, if every entry that it could reach is known.
static Value read_alternatives(Engine *engine, const Contents *contents, Term offset,
                               const IrType *type, Footprint footprint) {
    Value value = {0};
    size_t count = 0;
    for (size_t position = position_of(contents, footprint.bytes.low);
         position < contents->cells.count; position++) {
        const Cell *cell = &contents->cells.items[position];
        if (!footprints_meet(footprint, footprint_of_cell(cell)))
            continue;
        if (!holds(cell, type) ||
            count++ == (type->kind == TYPE_POINTER ? MAX_TARGETS : MAX_ALTERNATIVES))
            return (Value){0};
        Term here = term_equal(engine->terms, offset, term_constant(engine->terms, cell->offset));
        Value own = read_cell(engine, cell, type);
        value = value.term ? value_choice(engine, here, own, value) : own;
    }
    int64_t step = footprint.stride ? footprint.stride : type->size;
    bool is_full = (int64_t)count > (footprint.bytes.high - footprint.bytes.low) / step;
    // An index that reaches an entry that was never set is a bug of its own.
    return is_full || contents->background == engine->unset ? value : (Value){0};
}

static Value read_pattern(const Contents *contents, Term offset, const IrType *type,
                          Footprint footprint) {
    EACH(pattern, &contents->patterns) {
        if (pattern->offset == offset && pattern->footprint.size == type->size)
            return pattern->value;
        bool is_like = pattern->value.term->depends & DEPENDS_ADDRESS
                           ? type->kind == TYPE_POINTER
                           : type->kind == TYPE_INTEGER && pattern->footprint.size == type->size &&
                                 footprint.residue == pattern->footprint.residue;
        if (!pattern->offset && is_like && footprints_meet(pattern->footprint, footprint))
            return pattern->value;
    }
    return (Value){0};
}

Value contents_read(Engine *engine, const Contents *contents, Term offset, const IrType *type) {
    if (term_is_constant(offset)) {
        const Cell *cell = contents_cell(contents, offset->value);
        if (cell && cell->offset == offset->value && holds(cell, type))
            return read_cell(engine, cell, type);
    }
    Footprint footprint = footprint_of(engine, offset, term_constant(engine->terms, type->size));
    Value value = read_pattern(contents, offset, type, footprint);
    if (value.term)
        return value;
    Cell fill = fill_over(contents, footprint.bytes);
    // What lies before an object is none of its unwritten parts.
    if (fill.value.term && (fill.value.term != engine->unset || footprint.bytes.high >= 0))
        return fill_read(engine, fill.value.term, term_offset(engine->terms, offset, -fill.shift),
                         type);
    if (!term_is_constant(offset) && type->kind != TYPE_FLOAT)
        value = read_alternatives(engine, contents, offset, type, footprint);
    if (value.term)
        return value;
    if (!contents->version)
        ((Contents *)contents)->version = fill_unknown(engine);
    return fill_read(engine, contents->version, offset, type);
}

static void note_change(Engine *engine, Contents *contents, Footprint footprint) {
    contents->version = NULL;
    Range *written = &contents->written;
    *written = written->low > written->high ? footprint.bytes
                                            : (Range){MIN(written->low, footprint.bytes.low),
                                                      MAX(written->high, footprint.bytes.high)};
    size_t kept = 0;
    EACH(pattern, &contents->patterns) {
        if (footprints_meet(pattern->footprint, footprint))
            memory_escape(engine, pattern->value.term);
        else
            contents->patterns.items[kept++] = *pattern;
    }
    contents->patterns.count = kept;
}

// What is left of a cell between two offsets. Part of a scalar is unknown.
static Cell part_of(Engine *engine, Cell cell, int64_t first, int64_t end) {
    if (cell.type && (first > cell.offset || end < cell.offset + cell.size))
        cell = (Cell){.value = value_of(fill_unknown(engine))};
    cell.offset = first;
    cell.size = end - first;
    return cell;
}

static void replace_cells(Engine *engine, Contents *contents, Cell cell) {
    int64_t end = cell.offset + cell.size;
    size_t first = position_of(contents, cell.offset);
    size_t last = first;
    while (last < contents->cells.count && contents->cells.items[last].offset < end)
        last++;
    Cell pieces[3];
    size_t count = 0;
    if (first < last && contents->cells.items[first].offset < cell.offset)
        pieces[count++] = part_of(engine, contents->cells.items[first],
                                  contents->cells.items[first].offset, cell.offset);
    pieces[count++] = cell;
    if (first < last) {
        Cell tail = contents->cells.items[last - 1];
        if (tail.offset + tail.size > end)
            pieces[count++] = part_of(engine, tail, end, tail.offset + tail.size);
    }
    size_t after = contents->cells.count - last;
    while (!contents->cells.items || contents->cells.count < first + count + after)
        PUSH(engine->arena, &contents->cells, cell);
    Cell *items = contents->cells.items;
    memmove(items + first + count, items + last, after * sizeof *items);
    memcpy(items + first, pieces, count * sizeof *items);
    contents->cells.count = first + count + after;
}

// There is no room for a value. That matters if it is a pointer.
static void drop_value(Engine *engine, Term value) {
    memory_escape(engine, value);
    if (value->depends & DEPENDS_ADDRESS)
        lose_precision(engine, "this object holds more pointers than are followed");
}

void contents_put(Engine *engine, Contents *contents, Cell cell) {
    if (cell.size <= 0 || cell.offset != clamp(cell.offset) || cell.size > 2 * far)
        return;
    note_change(engine, contents, footprint_of_cell(&cell));
    if (contents->cells.count < MAX_CELLS || contents_cell(contents, cell.offset)) {
        replace_cells(engine, contents, cell);
        return;
    }
    if (cell.type)
        drop_value(engine, cell.value.term);
    contents_forget(engine, contents, (Footprint){.bytes = {cell.offset, far}});
}

// A range that also covers the fills on either side of it, so that forgetting it adds no cell.
static Range with_neighbouring_fills(const Contents *contents, Range bytes) {
    const Cell *cells = contents->cells.items;
    size_t first = position_of(contents, bytes.low), end = position_of(contents, bytes.high);
    if (first > 0 && !cells[first - 1].type)
        bytes.low = cells[first - 1].offset;
    if (end < contents->cells.count && !cells[end].type)
        bytes.high = cells[end].offset + cells[end].size - 1;
    return bytes;
}

void contents_forget(Engine *engine, Contents *contents, Footprint footprint) {
    if (footprint.bytes.low > footprint.bytes.high)
        return;
    note_change(engine, contents, footprint);
    if (contents->cells.count >= MAX_CELLS)
        footprint.bytes = with_neighbouring_fills(contents, footprint.bytes);
    VECTOR(Cell) spared = {0};
    for (size_t position = position_of(contents, footprint.bytes.low);
         position < contents->cells.count; position++) {
        Cell cell = contents->cells.items[position];
        if (!cell.type || cell.offset > footprint.bytes.high)
            continue;
        if (footprints_meet(footprint, footprint_of_cell(&cell)))
            memory_escape(engine, cell.value.term);
        else
            PUSH(engine->arena, &spared, cell);
    }
    int64_t first = MAX(footprint.bytes.low, -far);
    replace_cells(engine, contents,
                  (Cell){.offset = first,
                         .size = footprint.bytes.high - first + 1,
                         .value = value_of(fill_unknown(engine))});
    EACH(cell, &spared)
        replace_cells(engine, contents, *cell);
}

void contents_add_pattern(Engine *engine, Contents *contents, Pattern pattern) {
    if (contents->patterns.count < MAX_PATTERNS)
        PUSH(engine->arena, &contents->patterns, pattern);
    else
        drop_value(engine, pattern.value.term);
}

static bool is_version(Term fill) {
    return fill->kind == TERM_SYMBOL && (fill->depends & DEPENDS_LOADED);
}

bool contents_is_unknown(const Contents *contents) {
    Term fill = fill_over(contents, (Range){0, far - 1}).value.term;
    return fill && is_version(fill) && !contents->patterns.count;
}

bool contents_knows(const Contents *contents, Footprint footprint) {
    EACH(pattern, &contents->patterns)
        if (footprints_meet(pattern->footprint, footprint))
            return true;
    EACH(cell, &contents->cells)
        if ((cell->type || !is_version(cell->value.term)) &&
            footprints_meet(footprint, footprint_of_cell(cell)))
            return true;
    return term_is(contents->background, 0) && !fill_over(contents, footprint.bytes).size;
}

void contents_transfer(Engine *engine, Contents *target, const Contents *source, int64_t first,
                       int64_t count, int64_t distance, const IrNode *cause) {
    int64_t end = first + count;
    contents_put(engine, target,
                 (Cell){first + distance, count, NULL, value_of(source->background), distance});
    for (size_t position = position_of(source, first);
         position < source->cells.count && source->cells.items[position].offset < end; position++) {
        Cell cell = source->cells.items[position];
        cell = part_of(engine, cell, MAX(cell.offset, first), MIN(cell.offset + cell.size, end));
        cell.offset += distance;
        cell.shift += distance;
        if (cause && cell.type && cell.type->kind == TYPE_POINTER)
            cell.value = value_from(engine, cell.value.term, cause, cell.value, (Value){0});
        contents_put(engine, target, cell);
    }
    EACH(pattern, &source->patterns)
        if (!pattern->offset && !first && !distance)
            contents_add_pattern(engine, target, *pattern);
}

static Term merge_fills(Engine *engine, Term selector, Term left, Term right) {
    if (left != right && is_version(left) && is_version(right))
        return fill_unknown(engine);
    Term fill = term_choice(engine->terms, selector, left, right);
    return fill->weight > MAX_FILL_WEIGHT ? fill_unknown(engine) : fill;
}

// Merges the fills of one side. A fill that the other side has cut up is unknown at first, and its
// pieces then say what they can.
static void merge_fill_cells(Engine *engine, Contents *result, Term selector,
                             const Contents *sides[2], int side, bool is_whole) {
    EACH(cell, &sides[side]->cells) {
        if (cell->type)
            continue;
        Cell other = fill_over(sides[!side], footprint_of_cell(cell).bytes);
        if (!!other.value.term != is_whole)
            continue;
        Cell merged = *cell;
        Term fills[2];
        fills[side] = cell->value.term;
        fills[!side] = other.value.term;
        merged.value.term =
            is_whole && (other.shift == cell->shift || !is_version(other.value.term))
                ? merge_fills(engine, selector, fills[0], fills[1])
                : fill_unknown(engine);
        replace_cells(engine, result, merged);
    }
}

static void merge_scalar_cells(Engine *engine, Contents *result, Term selector,
                               const Contents *sides[2], int side) {
    EACH(cell, &sides[side]->cells) {
        const Cell *done = contents_cell(result, cell->offset);
        if (!cell->type || (done && done->offset == cell->offset && holds(done, cell->type)))
            continue;
        Value values[2];
        values[side] = cell->value;
        values[!side] = contents_read(engine, sides[!side],
                                      term_constant(engine->terms, cell->offset), cell->type);
        Cell merged = *cell;
        merged.value = value_choice(engine, selector, values[0], values[1]);
        replace_cells(engine, result, merged);
    }
}

const Contents *contents_merge(Engine *engine, Term selector, const Contents *left,
                               const Contents *right) {
    engine->run->steps_left -= 2 + (int64_t)(left->cells.count + right->cells.count);
    const Contents *sides[] = {left, right};
    Contents *result =
        contents_create(engine, merge_fills(engine, selector, left->background, right->background));
    for (int pass = 0; pass < 4; pass++)
        merge_fill_cells(engine, result, selector, sides, pass % 2, pass >= 2);
    merge_scalar_cells(engine, result, selector, sides, 0);
    merge_scalar_cells(engine, result, selector, sides, 1);

    result->written = left->written;
    if (right->written.low <= right->written.high)
        note_change(engine, result, (Footprint){.bytes = right->written});
    EACH(one, &left->patterns)
        EACH(other, &right->patterns)
            if (one->offset == other->offset && one->value.term == other->value.term &&
                one->footprint.residue == other->footprint.residue)
                contents_add_pattern(engine, result, *one);
    result->released =
        term_limited(engine, term_choice(engine->terms, selector, left->released, right->released));
    result->release = left->release ? left->release : right->release;
    return result;
}
