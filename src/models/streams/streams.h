// The order of the work that the host queues on streams: what may still be running, and what each
// stream and event comes after. A handle that could be several stands for all of them, and one that
// is not known for every one, so doubt always reads as "ordered".
#pragma once

#include "engine/view.h"

// Every stream and event has a number, its lane.
enum {
    PER_THREAD_LANE,
    EVERY_LANE,        // a handle that is not known
    MESSAGE_LANE,      // no stream: what MPI does between a call and the wait for its request
    LEGACY_LANE,       // the legacy default stream of a device that is not known
    FIRST_DEVICE_LANE, // those of the others
    FIRST_HANDLE_LANE = FIRST_DEVICE_LANE + MAX_DEVICES,
};

enum {
    UNKNOWN_DEVICE = -1
};

// The current device. A program starts on device 0; any other entry point starts on its caller's.
int streams_device(const Engine *engine);
bool streams_sets_device(const Engine *engine); // the code has chosen one, on some path to here
int lane_device(const Engine *engine, uint32_t lane);

static inline bool devices_differ(int left, int right) {
    return left != right && left != UNKNOWN_DEVICE && right != UNKNOWN_DEVICE;
}

static inline bool lane_is_legacy(uint32_t lane) {
    return lane >= LEGACY_LANE && lane < FIRST_HANDLE_LANE;
}

// What a handle may be: at least one lane, and EVERY_LANE only on its own.
typedef struct {
    uint32_t items[MAX_TARGETS];
    size_t count;
} Lanes;

Lanes streams_lanes(const Engine *engine, Term handle);

static inline bool lanes_are(Lanes lanes, uint32_t lane) {
    return lanes.count == 1 && lanes.items[0] == lane;
}

static inline bool lanes_are_legacy(Lanes lanes) {
    return lanes.count == 1 && lane_is_legacy(lanes.items[0]);
}

// Whether one of the lanes waits for a device's legacy default stream, and that for it.
bool streams_block(const Engine *engine, Lanes lanes, int device);

// What one piece of work does to one region: its different accesses, and the bytes they may reach.
typedef struct {
    const Region *region;
    VECTOR(const Access *) accesses;
    Range touched, written;
} Footprint;

typedef VECTOR(Footprint *) Footprints;

// A kernel, a copy, a library's routine or the recording of an event.
typedef struct Work {
    Site site;
    Term stream; // NULL if it is not known
    const Access *accesses;
    size_t access_count;
    const Launch *launch; // if it is a kernel
    const Call *call;     // otherwise
    bool lingers;         // its call seems to wait for it, which CUDA does not promise
    // Set when it is queued
    Footprints footprints; // on memory that outlives it
    Lanes lanes;
    Term guard;
    uint32_t time;
} Work;

static inline bool work_is_message(const Work *work) {
    return lanes_are(work->lanes, MESSAGE_LANE);
}

typedef Slots Clock; // by lane, its last Work

// Work in a graph, or in a group of calls.
typedef struct Captured {
    Work work;
    Clock past;       // what it depends on
    bool follows_all; // which is all the older work
    const struct Captured *older;
} Captured;

// A search among the work that may still be running on the current path.
typedef struct PendingSearch {
    // The work that uses this memory, or that records this event; with NULL, all work.
    const Region *region;
    const Access *access;   // if set, only work that may write its bytes, or read what it writes
    const Lanes *unordered; // if set, only work that these lanes do not wait for
    const Captured *beside; // if set, the older work of its graph that this does not depend on
    // If set, only work for which this holds. There is a footprint only on memory.
    bool (*matches)(struct PendingSearch *search, const Work *work, const Footprint *footprint);
} PendingSearch;

// The latest such work, or NULL. The last call of `matches` that held was about it.
const Work *streams_find(const Engine *engine, PendingSearch *search);

// The latest work that an open group of calls holds back, or NULL.
const Captured *streams_held(const Engine *engine);

// Whether work is pending on more than one known stream.
bool streams_are_concurrent(const Engine *engine);

// A graph, or the capture that is making one. Work on a capture's lanes goes into it, and does not
// run.
typedef struct Capture {
    bool is_relaxed;   // other calls, such as cudaMalloc, are allowed meanwhile
    bool is_uncertain; // its work may be ordered in ways that its clocks do not show
    bool has_events;   // it records or waits for events outside itself
    bool signals_host; // a host function in it may say how far it has got
    int edits;         // the dependencies that were added between its nodes
    Term stream;       // on which it began
    Term graph;        // that it adds to, or NULL for a new one
    Site site;
    Term guard;   // where it began
    Slots clocks; // of the lanes that are part of it
    Clock all;
    const Captured *captured; // the latest
    size_t access_count;
    const Access *accesses;      // once it has been instantiated
    const struct Capture *older; // another that is going on
} Capture;

// The latest capture that is going on, or NULL.
const Capture *streams_capture(const Engine *engine);

// The capture that a stream or an event is or may be part of, or NULL.
const Capture *streams_capture_of(const Engine *engine, Term handle);
Verdict capture_holds(const Engine *engine, const Capture *capture, Term handle);

// Whether a capture forbids this thread the calls that are unsafe meanwhile, such as cudaMalloc.
bool capture_is_strict(const Engine *engine, const Capture *capture);

// Work that the capture's first stream is sure not to have waited for, or NULL.
const Work *capture_unjoined(const Engine *engine, const Capture *capture);
