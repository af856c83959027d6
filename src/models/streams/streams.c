// Applies CUDA's ordering rules to queued work. Each stream and event has a clock (clock.h), and so
// has the host. Queueing work advances its stream's clock. Where two paths meet their clocks are
// joined, so a wait on either path counts for both. Each device has a legacy default stream of its
// own; whatever is on a device that is not known counts as being on every one.
#include "models/streams/captures.h"
#include "models/streams/pending.h"
#include "models/streams/queueing.h"

enum {
    LEGACY_HANDLE = 1,     // cudaStreamLegacy
    PER_THREAD_HANDLE = 2, // cudaStreamPerThread
    NON_BLOCKING_FLAG = 1,
};

// What depends on the path, other than the clock of each lane.
typedef struct {
    Clock queued;   // everything
    Clock ended;    // the host's
    Clock common;   // what every lane comes after, besides its own clock
    Slots blocking; // by legacy lane: what any blocking stream of its device comes after
    Slots clocks;   // by lane
} Queue;

// What does not depend on the path.
typedef struct {
    bool is_per_thread, has_messages;
    int last_device; // the highest that has been chosen
} Streams;

static Streams *streams_of(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Streams));
}

static const Queue empty_queue;

static const void *merge_queues(Engine *engine, Term selector, const void *first,
                                const void *second) {
    (void)selector;
    const Queue *left = first ? first : &empty_queue;
    const Queue *right = second ? second : &empty_queue;
    Queue merged = {.queued = clock_join(engine, left->queued, right->queued),
                    .ended = clock_join(engine, left->ended, right->ended),
                    .common = clock_join(engine, left->common, right->common),
                    .blocking = clocks_join(engine, left->blocking, right->blocking),
                    .clocks = clocks_join(engine, left->clocks, right->clocks)};
    return arena_copy(engine->arena, &merged, sizeof merged);
}

static const Track queue_track = {merge_queues};

static const Queue *queue_of(const Engine *engine) {
    const Queue *queue = track_get(engine, &queue_track, NULL);
    return queue ? queue : &empty_queue;
}

// Installs a copy of the queue for the caller to change.
static Queue *edit_queue(Engine *engine) {
    Queue *queue = arena_copy(engine->arena, queue_of(engine), sizeof(Queue));
    track_set(engine, &queue_track, NULL, queue);
    return queue;
}

// It holds the device's number plus 1, because a track takes 0 for nothing.
static const Track device_track = {track_merge_terms};

int streams_device(const Engine *engine) {
    Term stored = track_get(engine, &device_track, NULL);
    if (!stored)
        return engine->entry->is_main ? 0 : UNKNOWN_DEVICE;
    stored = state_simplify(engine, stored);
    return term_is_constant(stored) && stored->value > 0 ? (int)stored->value - 1 : UNKNOWN_DEVICE;
}

bool streams_sets_device(const Engine *engine) {
    return track_get(engine, &device_track, NULL);
}

void streams_set_device(Engine *engine, Term device) {
    bool is_known = term_is_constant(device) && (uint64_t)device->value < MAX_DEVICES;
    if (is_known && device->value > streams_of(engine)->last_device)
        streams_of(engine)->last_device = (int)device->value;
    track_set(engine, &device_track, NULL,
              term_constant(engine->terms, is_known ? device->value + 1 : -1));
}

bool streams_span_devices(const Engine *engine) {
    return streams_of(engine)->last_device > 0;
}

static uint32_t legacy_lane(int device) {
    return (uint32_t)(FIRST_DEVICE_LANE + device);
}

static Lanes lane_alone(uint32_t lane) {
    return (Lanes){{lane}, 1};
}

static const Region *region_of_lane(const Engine *engine, uint32_t lane) {
    return lane >= FIRST_HANDLE_LANE ? engine->regions->items[lane - FIRST_HANDLE_LANE] : NULL;
}

int lane_device(const Engine *engine, uint32_t lane) {
    const Region *region = region_of_lane(engine, lane);
    if (region)
        return handle_device(engine, region);
    return lane >= FIRST_DEVICE_LANE ? (int)lane - FIRST_DEVICE_LANE : UNKNOWN_DEVICE;
}

Lanes streams_lanes(const Engine *engine, Term handle) {
    if (!handle)
        return lane_alone(EVERY_LANE);
    if (term_is(handle, LEGACY_HANDLE) || term_is(handle, PER_THREAD_HANDLE))
        return lane_alone(term_is(handle, LEGACY_HANDLE) ? legacy_lane(streams_device(engine))
                                                         : PER_THREAD_LANE);
    bool is_per_thread =
        streams_of(engine)->is_per_thread || running_job(engine)->build.per_thread_stream;
    Targets targets;
    pointer_targets(engine, handle, &targets);
    Lanes lanes = {.count = targets.count};
    for (size_t index = 0; index < targets.count; index++) {
        const Region *region = targets.items[index].region;
        if (targets.items[index].kind == TARGET_NULL)
            lanes.items[index] =
                is_per_thread ? PER_THREAD_LANE : legacy_lane(streams_device(engine));
        else if (region && region->kind == REGION_HANDLE && !region->is_many)
            lanes.items[index] = FIRST_HANDLE_LANE + region->id;
        else
            return lane_alone(EVERY_LANE);
    }
    return lanes;
}

static bool is_blocking(const Engine *engine, uint32_t lane) {
    const Region *region = region_of_lane(engine, lane);
    return !region ||
           (handle_is_stream(region) && !handle_has_flag(engine, region, NON_BLOCKING_FLAG));
}

bool streams_block(const Engine *engine, Lanes lanes, int device) {
    for (size_t index = 0; index < lanes.count; index++)
        if (is_blocking(engine, lanes.items[index]) &&
            !devices_differ(lane_device(engine, lanes.items[index]), device))
            return true;
    return false;
}

void streams_use_per_thread(Engine *engine) {
    streams_of(engine)->is_per_thread = true;
}

// The join of the clocks that are kept under the legacy lanes that may be a device's.
static Clock device_clock(const Engine *engine, Slots clocks, int device) {
    Clock clock = {0};
    int last = streams_of(engine)->last_device;
    for (int other = UNKNOWN_DEVICE; other <= last; other++)
        if (!devices_differ(device, other))
            clock = clock_join(engine, clock, clock_at(clocks, legacy_lane(other)));
    return clock;
}

static Clock past_of(const Engine *engine, Lanes lanes) {
    const Queue *queue = queue_of(engine);
    Clock past = {0};
    for (size_t index = 0; index < lanes.count; index++) {
        uint32_t lane = lanes.items[index];
        past = clock_join(engine, past,
                          lane == EVERY_LANE ? queue->queued
                          : lane_is_legacy(lane)
                              ? device_clock(engine, queue->blocking, lane_device(engine, lane))
                              : clock_at(queue->clocks, lane));
    }
    return past;
}

// What anything newly put on the lanes comes after.
static Clock past_of_next(const Engine *engine, Lanes lanes) {
    Clock past = past_of(engine, lanes);
    for (size_t index = 0; index < lanes.count; index++)
        if (is_blocking(engine, lanes.items[index]))
            past = clock_join(engine, past,
                              device_clock(engine, queue_of(engine)->clocks,
                                           lane_device(engine, lanes.items[index])));
    return past;
}

static void follow(Engine *engine, Lanes lanes, Clock past) {
    Queue *queue = edit_queue(engine);
    if (lanes_are(lanes, EVERY_LANE)) {
        queue->common = clock_join(engine, queue->common, past);
        return;
    }
    for (size_t index = 0; index < lanes.count; index++) {
        uint32_t lane = lanes.items[index];
        clocks_advance(engine, &queue->clocks, lane, past);
        if (is_blocking(engine, lane))
            clocks_advance(engine, &queue->blocking, legacy_lane(lane_device(engine, lane)), past);
    }
}

bool streams_are_past(const Engine *engine, const Lanes *lanes, const Work *work) {
    const Queue *queue = queue_of(engine);
    for (size_t index = 0; lanes && index < lanes->count; index++)
        if (lanes->items[index] == EVERY_LANE || clock_includes(queue->common, work) ||
            clock_includes(clock_at(queue->clocks, lanes->items[index]), work))
            return true;
    return clock_includes(queue->ended, work);
}

static void count_pending(uint32_t lane, const void *queued, const void *ended, void *context) {
    *(size_t *)context +=
        lane != EVERY_LANE && work_is_later(queued, ended) && !((const Work *)queued)->lingers;
}

bool streams_are_concurrent(const Engine *engine) {
    size_t count = 0;
    slots_compare(queue_of(engine)->queued, queue_of(engine)->ended, count_pending, &count);
    return count > 1;
}

Work streams_stamp(const Engine *engine, Work work, Lanes lanes) {
    work.lanes = lanes;
    work.guard = engine->state.guard;
    work.time = streams_tick(engine);
    work.footprints = footprints_of(engine, &work);
    return work;
}

static void add_uses(Engine *engine, const Work *work) {
    EACH(footprint, &work->footprints)
        pending_add(engine, (*footprint)->region, work, *footprint);
}

// Returns NULL if the work is captured instead.
static const Work *enqueue(Engine *engine, Work work) {
    work = streams_stamp(engine, work, streams_lanes(engine, work.stream));
    if (captures_take(engine, work))
        return NULL;
    const Work *kept = arena_copy(engine->arena, &work, sizeof work);
    Clock past = past_of_next(engine, work.lanes);
    follow(engine, work.lanes, past);
    effect_work(engine, kept);
    clock_add(engine, &past, kept);
    clock_add(engine, &edit_queue(engine)->queued, kept);
    follow(engine, work.lanes, past);
    pending_add(engine, NULL, kept, NULL);
    add_uses(engine, kept);
    return kept;
}

static const Work *message_from(const Engine *engine, Work work) {
    work.stream = NULL;
    work = streams_stamp(engine, work, lane_alone(MESSAGE_LANE));
    return arena_copy(engine->arena, &work, sizeof work);
}

// It is in no stream's clock, so that only the host's can come to include it.
void streams_post_message(Engine *engine, Work work) {
    streams_of(engine)->has_messages = true;
    add_uses(engine, message_from(engine, work));
}

void streams_complete_messages(Engine *engine) {
    if (streams_of(engine)->has_messages)
        clock_add(engine, &edit_queue(engine)->ended, message_from(engine, (Work){0}));
}

void streams_enqueue(Engine *engine, Work work) {
    enqueue(engine, work);
}

void streams_record(Engine *engine, Work work, Term event) {
    Lanes lanes = streams_lanes(engine, event);
    if (captures_record(engine, work.stream, lanes))
        return;
    const Work *queued = enqueue(engine, work);
    const Region *region = lanes.count == 1 ? region_of_lane(engine, lanes.items[0]) : NULL;
    follow(engine, lanes, past_of(engine, queued->lanes));
    if (region)
        pending_add(engine, region, queued, NULL);
}

void streams_wait_for_event(Engine *engine, Term stream, Term event) {
    Lanes waiting = streams_lanes(engine, stream), awaited = streams_lanes(engine, event);
    follow(engine, waiting,
           clock_join(engine, past_of(engine, awaited), past_of_next(engine, waiting)));
    captures_wait_for_event(engine, stream, event);
}

void streams_serialize(Engine *engine) {
    captures_doubt(engine);
    if (queue_of(engine)->common.root != queue_of(engine)->queued.root)
        follow(engine, lane_alone(EVERY_LANE), queue_of(engine)->queued);
}

static void end_work(Engine *engine, Clock past) {
    Queue *queue = edit_queue(engine);
    queue->ended = clock_join(engine, clock_join(engine, queue->ended, queue->common), past);
}

void streams_wait(Engine *engine, Term handle) {
    if (!handle)
        captures_doubt(engine);
    if (queue_of(engine)->ended.root != queue_of(engine)->queued.root)
        end_work(engine, past_of(engine, streams_lanes(engine, handle)));
}

typedef struct {
    const Engine *engine;
    int device;
    Clock past;
} DeviceWait;

static void add_lane(uint32_t lane, const void *clock, const void *nothing, void *context) {
    (void)nothing;
    DeviceWait *wait = context;
    if (!devices_differ(lane_device(wait->engine, lane), wait->device))
        wait->past = clock_join(wait->engine, wait->past, *(const Clock *)clock);
}

static Clock past_of_device(const Engine *engine) {
    if (!streams_span_devices(engine))
        return queue_of(engine)->queued;
    DeviceWait wait = {.engine = engine, .device = streams_device(engine)};
    slots_compare(queue_of(engine)->clocks, (Slots){0}, add_lane, &wait);
    return wait.past;
}

void streams_wait_for_device(Engine *engine) {
    if (queue_of(engine)->ended.root != queue_of(engine)->queued.root)
        end_work(engine, past_of_device(engine));
}

void streams_serialize_device(Engine *engine) {
    Clock past = past_of_device(engine);
    if (queue_of(engine)->common.root != past.root)
        follow(engine, lane_alone(EVERY_LANE), past);
}

void streams_forget(Engine *engine) {
    captures_forget(engine);
    streams_wait(engine, NULL);
    if (streams_device(engine) != UNKNOWN_DEVICE)
        streams_set_device(engine, NULL);
}

void streams_launched(Engine *engine, const Launch *launch) {
    if (launch->is_supposed)
        return;
    if (is_hidden_launch(launch) && !launch->is_queued) {
        streams_wait(engine, NULL);
        return;
    }
    Work work = {.site = launch->site,
                 .stream = launch->stream.term,
                 .launch = arena_copy(engine->arena, launch, sizeof *launch)};
    if (launch->run) {
        work.accesses = launch->run->accesses.items;
        work.access_count = launch->run->accesses.count;
    }
    streams_enqueue(engine, work);
}
