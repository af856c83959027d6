// The happens-before relation of a play: which steps a thread knows to have happened, and which
// asynchronous operations it knows to be over.
#include "analysis/play/play.h"

#include <string.h>
#include <sys/param.h>

enum {
    WARPGROUP_SIZE = 4 * WARP_SIZE
};

uint32_t *knowledge_create(Play *play) {
    play->work += (int64_t)play->width;
    return NEW_ARRAY(play->arena, uint32_t, play->width);
}

void knowledge_add(Play *play, uint32_t *target, Knowledge source) {
    size_t width = 2 * (size_t)play->threads + play->gates.count;
    play->work += (int64_t)width / 4;
    for (size_t index = 0; index < width; index++)
        target[index] = MAX(target[index], source[index]);
}

static bool includes(const Play *play, Knowledge whole, Knowledge part) {
    for (size_t index = 0; index < 2 * (size_t)play->threads + play->gates.count; index++)
        if (part[index] > whole[index])
            return false;
    return true;
}

Knowledge knowledge_join(Play *play, Knowledge left, Knowledge right) {
    const Knowledge key[] = {left, right};
    if (left == right)
        return left;
    Knowledge known = map_get(&play->joins, key, sizeof key);
    if (known)
        return known;
    if (includes(play, right, left)) {
        known = right;
    } else if (includes(play, left, right)) {
        known = left;
    } else {
        uint32_t *both = knowledge_create(play);
        memcpy(both, left, play->width * sizeof *both);
        knowledge_add(play, both, right);
        known = both;
    }
    map_put(play->arena, &play->joins, key, sizeof key, known);
    return known;
}

void commit_group(Play *play, int thread, AsyncQueue queue) {
    Actor *actor = &play->actors[thread];
    PUSH(play->arena, &actor->queues[queue].commits, actor->position);
}

void wait_for_groups(Play *play, int thread, AsyncQueue queue, int64_t left) {
    Actor *actor = &play->actors[thread];
    Groups *groups = &actor->queues[queue];
    if (queue != QUEUE_FENCES) {
        actor->last_wait = step_at(play, actor->position);
        actor->gate = NULL;
    }
    if (left < 0 || (size_t)left >= groups->commits.count)
        return;
    uint32_t covered = groups->commits.items[groups->commits.count - 1 - (size_t)left];
    if (!groups->waits.count || groups->waits.items[groups->waits.count - 1].covered < covered)
        PUSH(play->arena, &groups->waits, (GroupWait){actor->position, covered});
}

bool knows_step(const Play *play, int knower, int thread, uint32_t position) {
    const Actor *actor = &play->actors[knower];
    if (knower == thread || actor->seen[thread] > position)
        return true;
    int lane = knower % play->block_threads % WARP_SIZE;
    return actor->warp_position > position && thread >= knower - lane &&
           thread < knower - lane + WARP_SIZE &&
           thread / play->block_threads == knower / play->block_threads;
}

const GroupWait *covering_wait(const Play *play, int thread, AsyncQueue queue, uint32_t position) {
    const Groups *groups = &play->actors[thread].queues[queue];
    size_t first = groups->waits.count;
    while (first && groups->waits.items[first - 1].covered > position)
        first--;
    return first < groups->waits.count ? &groups->waits.items[first] : NULL;
}

static bool knows_awaited(const Play *play, int knower, int thread, AsyncQueue queue,
                          uint32_t position) {
    const GroupWait *wait = covering_wait(play, thread, queue, position);
    return wait && knows_step(play, knower, thread, wait->position);
}

bool knows_over(const Play *play, int knower, Touch touch) {
    const Step *step = step_at(play, touch.position);
    Knowledge seen = play->actors[knower].seen;
    if (step->kind == STEP_ACCESS && step->barrier)
        return seen[(2 * play->threads) + touch.gate] > touch.phase;
    if (!step->queue)
        return knows_step(play, knower, touch.thread, touch.position);
    if (step->queue != QUEUE_PRODUCTS)
        return (step->queue != QUEUE_BULK && seen[play->threads + touch.thread] > touch.position) ||
               knows_awaited(play, knower, touch.thread, step->queue, touch.position);
    // A product belongs to its warpgroup, so any of those threads may tell of its end.
    int first = touch.thread - (touch.thread % play->block_threads % WARPGROUP_SIZE);
    for (int thread = first; thread < MIN(first + WARPGROUP_SIZE, play->threads); thread++)
        if (knows_awaited(play, knower, thread, QUEUE_PRODUCTS, touch.position))
            return true;
    return false;
}
