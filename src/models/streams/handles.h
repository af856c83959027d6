// What the runtime and the libraries remember about a stream, an event, a graph or a library's
// handle. The handle itself is a REGION_HANDLE.
#pragma once

#include "models/streams/streams.h"

bool handle_is_stream(const Region *region);

// Whether the stream of some work is a graph's node, whose arguments may be replaced before it
// runs.
bool handle_is_node(const Engine *engine, Term stream);

// Whether memory came from cudaMallocAsync or its kin, and so may belong to a graph.
bool region_is_stream_ordered(const Region *region);

// Whether it is known to have been made with that flag.
bool handle_has_flag(const Engine *engine, const Region *region, int64_t flag);

// The stream that a library's handle queues work on; NULL if that is not known.
Term handle_stream(const Engine *engine, Term handle);

// Who reads a library's scalars: the host in mode 0, and the device in mode 1.
Side handle_mode(const Engine *engine, Term handle);

// What a cuFFT plan transforms; the terms are NULL if that is not known.
typedef struct {
    Term rows, length;
} Shape;

Shape handle_shape(const Engine *engine, Term handle);

// The pointer that a texture object was made over, or that the texture reference at an address is
// bound to; it has no term if there is none.
Value handle_memory(const Engine *engine, Term handle);

// The device that was current when it was made, or UNKNOWN_DEVICE.
int handle_device(const Engine *engine, const Region *region);

// The kind of memory that a pool hands out.
Space handle_space(const Engine *engine, Term pool);

// The work of a graph, or of an executable made from it; NULL if that is not known.
const Capture *handle_graph(const Engine *engine, Term handle);

// The same, unless a node may have been changed since it was added.
const Capture *handle_finished_graph(const Engine *engine, Term handle);
