// How models change the streams and handles that streams.h and handles.h describe.
#pragma once

#include "engine/model.h"
#include "models/streams/handles.h"

// Stream 0 is the per-thread default stream from here on.
void streams_use_per_thread(Engine *engine);

// NULL is a device that is not known.
void streams_set_device(Engine *engine, Term device);

// Whether any device but the first has been chosen, on any path.
bool streams_span_devices(const Engine *engine);

// The work with the fields that are set when it is queued.
Work streams_stamp(const Engine *engine, Work work, Lanes lanes);

void streams_enqueue(Engine *engine, Work work);
void streams_record(Engine *engine, Work work, Term event);
void streams_wait_for_event(Engine *engine, Term stream, Term event);

// A message is in flight until the host waits for any request, since requests are not told apart.
void streams_post_message(Engine *engine, Work work);
void streams_complete_messages(Engine *engine);

// Inside a group, work is queued only when the outermost one ends.
void streams_begin_group(Engine *engine);
void streams_enqueue_grouped(Engine *engine, Work work);
void streams_end_group(Engine *engine);

// Later work on any stream follows all earlier work; the host does not wait.
void streams_serialize(Engine *engine);
void streams_serialize_device(Engine *engine); // the earlier work of the current one

// The host waits for a stream or an event; with NULL, for all of them.
void streams_wait(Engine *engine, Term handle);
void streams_wait_for_device(Engine *engine); // the current one

// Code that the engine does not see has run, and may have waited for anything.
void streams_forget(Engine *engine);

// `graph` is NULL if the capture makes a new one.
void streams_begin_capture(Engine *engine, Term stream, Site site, Term mode, Term graph);
Capture streams_end_capture(Engine *engine, Term stream);
Term streams_exchange_mode(Engine *engine, Term mode); // gives the thread's mode until now

// A copy of the capture that a stream is part of, for the caller to change; or NULL.
Capture *streams_edit_capture(Engine *engine, Term stream);

// Work on `node` is captured beside that of a graph, after the dependencies that are added next.
void streams_begin_node(Engine *engine, Term node, Term graph);
void streams_add_dependency(Engine *engine, Term node);

// The host has launched a kernel.
void streams_launched(Engine *engine, const Launch *launch);

// `family` is the function that destroys it.
Region *handle_create(Engine *engine, Site site, const char *creator, const char *family,
                      Term flags);

void handle_set_stream(Engine *engine, Term handle, Term stream);
void handle_set_mode(Engine *engine, Term handle, Term mode);
void handle_set_shape(Engine *engine, Term handle, Shape shape);
void handle_set_memory(Engine *engine, const Region *region, Value pointer);
void handle_bind(Engine *engine, Term reference, Term pointer); // NULL if it is not known
void handle_set_graph(Engine *engine, const Region *region, const Capture *graph);
void handle_add_edge(Engine *engine, Term graph, Term from, Term to); // NULL nodes are not known
void handle_instantiate(Engine *engine, const Region *executable, Term graph);
void handle_set_space(Engine *engine, const Region *pool, Space space);
