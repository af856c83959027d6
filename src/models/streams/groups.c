// Holds back the work of a group of calls, such as NCCL's, until the outermost group ends. The work
// is then one operation on all its streams: it follows each of them, and each follows it.
#include "models/streams/queueing.h"

typedef struct {
    int depth;
    const Captured *latest;
} Group;

static const Captured *prepend(const Engine *engine, Work work, const Captured *older) {
    return arena_copy(engine->arena, &(Captured){.work = work, .older = older}, sizeof(Captured));
}

// The work of either path. Each access has its guard.
static const Captured *merge_held(const Engine *engine, const Captured *left,
                                  const Captured *right) {
    if (!left || !right || left == right)
        return left ? left : right;
    uint32_t left_time = left->work.time, right_time = right->work.time;
    const Captured *later = left_time > right_time ? left : right;
    const Captured *older = merge_held(engine, left_time >= right_time ? left->older : left,
                                       right_time >= left_time ? right->older : right);
    return older == later->older ? later : prepend(engine, later->work, older);
}

// If only one path is in a group, it is not known when the work is queued, and it is left out.
static const void *merge_groups(Engine *engine, Term selector, const void *first,
                                const void *second) {
    (void)selector;
    const Group *left = first, *right = second;
    if (!left || !right || left->depth != right->depth)
        return NULL;
    Group merged = {left->depth, merge_held(engine, left->latest, right->latest)};
    return arena_copy(engine->arena, &merged, sizeof merged);
}

static const Track group_track = {merge_groups};

static Group current_group(const Engine *engine) {
    const Group *group = track_get(engine, &group_track, NULL);
    return group ? *group : (Group){0};
}

static void set_group(Engine *engine, Group group) {
    track_set(engine, &group_track, NULL,
              group.depth > 0 ? arena_copy(engine->arena, &group, sizeof group) : NULL);
}

const Captured *streams_held(const Engine *engine) {
    return current_group(engine).latest;
}

void streams_begin_group(Engine *engine) {
    Group group = current_group(engine);
    set_group(engine, (Group){group.depth + 1, group.latest});
}

void streams_enqueue_grouped(Engine *engine, Work work) {
    // The default stream is that of the communicator's device, which need not be the current one.
    if (streams_span_devices(engine) && lanes_are_legacy(streams_lanes(engine, work.stream)))
        work.stream = NULL;
    Group group = current_group(engine);
    work = streams_stamp(engine, work, streams_lanes(engine, work.stream));
    if (group.depth)
        set_group(engine, (Group){group.depth, prepend(engine, work, group.latest)});
    else
        streams_enqueue(engine, work);
}

static void follow(Engine *engine, Term stream, Term other) {
    if (stream != other)
        streams_wait_for_event(engine, stream, other);
}

void streams_end_group(Engine *engine) {
    Group group = current_group(engine);
    set_group(engine, (Group){group.depth - 1, group.latest});
    if (group.depth != 1 || !group.latest)
        return;
    Term hub = group.latest->work.stream;
    VECTOR(const Work *) works = {0};
    for (const Captured *held = group.latest; held; held = held->older) {
        follow(engine, hub, held->work.stream);
        PUSH(engine->arena, &works, &held->work);
    }
    for (size_t index = works.count; index--;) {
        const Work *work = works.items[index];
        follow(engine, work->stream, hub);
        streams_enqueue(engine, *work);
        follow(engine, hub, work->stream);
    }
    EACH(work, &works)
        follow(engine, (*work)->stream, hub);
}
