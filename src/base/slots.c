// A radix tree with shared nodes.
#include "base/slots.h"

#include <stdbool.h>

enum {
    BITS = 3,
    WIDTH = 1 << BITS,
};

typedef struct SlotNode {
    uint32_t epoch;
    const void *children[WIDTH];
} SlotNode;

static bool fits(uint32_t height, uint32_t index) {
    return height && (uint64_t)index >> (BITS * height) == 0;
}

static uint32_t digit(uint32_t index, uint32_t height) {
    return (index >> (BITS * (height - 1))) % WIDTH;
}

const void *slots_get(Slots slots, uint32_t index) {
    if (!fits(slots.height, index))
        return NULL;
    const void *node = slots.root;
    for (uint32_t shift = BITS * (slots.height - 1); node; shift -= BITS) {
        node = ((const SlotNode *)node)->children[(index >> shift) % WIDTH];
        if (!shift)
            break;
    }
    return node;
}

static SlotNode *writable(Arena *arena, const SlotNode *node, uint32_t epoch) {
    if (node && node->epoch == epoch)
        return (SlotNode *)node;
    SlotNode *copy = node ? arena_copy(arena, node, sizeof *node) : NEW(arena, SlotNode);
    copy->epoch = epoch;
    return copy;
}

// Drops the nodes that become empty, so that what has been cleared costs nothing to compare.
static SlotNode *without(Arena *arena, const SlotNode *node, uint32_t height, uint32_t epoch,
                         uint32_t index) {
    const void *child =
        height > 1 ? without(arena, node->children[digit(index, height)], height - 1, epoch, index)
                   : NULL;
    bool is_empty = !child;
    for (uint32_t position = 0; is_empty && position < WIDTH; position++)
        is_empty = position == digit(index, height) || !node->children[position];
    if (is_empty)
        return NULL;
    SlotNode *copy = writable(arena, node, epoch);
    copy->children[digit(index, height)] = child;
    return copy;
}

void slots_set(Arena *arena, Slots *slots, uint32_t epoch, uint32_t index, const void *value) {
    if (!value) {
        if (slots_get(*slots, index))
            slots->root = without(arena, slots->root, slots->height, epoch, index);
        return;
    }
    while (!fits(slots->height, index)) {
        SlotNode *taller = writable(arena, NULL, epoch);
        taller->children[0] = slots->root;
        *slots = (Slots){taller, slots->height + 1};
    }
    SlotNode *node = slots->root = writable(arena, slots->root, epoch);
    for (uint32_t height = slots->height; height > 1; height--) {
        const void **child = &node->children[digit(index, height)];
        *child = node = writable(arena, *child, epoch);
    }
    node->children[digit(index, 1)] = value;
}

// A tree that is shorter than `height` is the first child of a node that does not exist.
static Slots child_of(Slots tree, uint32_t height, uint32_t position) {
    if (tree.height < height)
        return position ? (Slots){0} : tree;
    return (Slots){tree.root ? (SlotNode *)tree.root->children[position] : NULL, height - 1};
}

static void compare(Slots left, Slots right, uint32_t height, uint32_t first, SlotVisitor *visit,
                    void *context) {
    if (left.root == right.root)
        return;
    if (!height) {
        visit(first, left.root, right.root, context);
        return;
    }
    for (uint32_t position = 0; position < WIDTH; position++)
        compare(child_of(left, height, position), child_of(right, height, position), height - 1,
                (first * WIDTH) + position, visit, context);
}

void slots_compare(Slots left, Slots right, SlotVisitor *visit, void *context) {
    compare(left, right, left.height > right.height ? left.height : right.height, 0, visit,
            context);
}
