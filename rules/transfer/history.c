// Follows results from the kernel that writes them to the host. A copy between a host and a device
// buffer pairs the two, so that the first is taken to mirror the second. A launch starts a new
// result in each buffer that it writes. Then every read, download and overwrite leaves its place in
// the buffer's record, and the rule judges those records when the entry point ends.
#include "rules/transfer/history.h"

#include "models/torch/tensors.h"

static Buffer *buffer_of(Check *check, const Region *region) {
    History *history = check->state;
    Buffer *buffer = map_get_pointer(&history->by_region, region);
    if (!buffer) {
        buffer = NEW(check->engine->arena, Buffer);
        buffer->region = region;
        map_put_pointer(check->engine->arena, &history->by_region, region, buffer);
        PUSH(check->engine->arena, &history->buffers, buffer);
    }
    return buffer;
}

bool history_follows(const Engine *engine, const Region *region) {
    // PyTorch's own copies and operations are not published.
    if (!region || region->space != SPACE_DEVICE || region->is_many || region_is_tensor(region))
        return false;
    if (region->kind == REGION_VARIABLE)
        return engine->entry->is_main && !region->is_exposed;
    return region->kind == REGION_ALLOCATION && !region->is_escaped;
}

static void pair(Check *check, const Transfer *transfer, Buffer *device, const Region *host) {
    if (!host || space_is_device_only(host->space))
        return;
    buffer_of(check, host)->mirror = device;
    device->host = host;
    device->paired = transfer->call->site.location;
}

static void upload(Check *check, const Transfer *transfer, Buffer *device, const Region *source) {
    if (device->result && !device->result->is_used &&
        transfer->bytes.value.term == device->region->size.term &&
        device->result->guard == check->engine->state.guard)
        device->overwritten = transfer->call->site.location;
    pair(check, transfer, device, source);
}

static void download(Check *check, const Transfer *transfer, Buffer *device, const Region *target) {
    Location location = transfer->call->site.location;
    if (device->overwritten.file && device->result->guard == check->engine->state.guard)
        device->fetched_in_vain = location;
    if (target && (buffer_of(check, target)->is_copy || region_parameter(target)))
        buffer_of(check, target)->unread_download = location;
    Buffer *mirror = target ? buffer_of(check, target)->mirror : NULL;
    if (mirror && mirror != device && mirror->result && device->last_copy &&
        device->last_copy == device->host && device->last_copy != target)
        mirror->fetched_twice = location;
    if (!device->result && device->host && device->reader && target &&
        !space_is_device_only(target->space))
        device->reader->input_fetched = location;
    else if (!device->result && !mirror) // fetched too early
        pair(check, transfer, device, target);
    else if (device->result && mirror == device) // it holds a result, if not the last one
        buffer_of(check, target)->mirror = NULL;
    device->last_copy = transfer->bytes.value.term == device->region->size.term ? target : NULL;
}

void history_transfer(Check *check, const Transfer *transfer) {
    const Engine *engine = check->engine;
    const Region *source = pointer_region(engine, transfer->source.value.term, NULL);
    const Region *target = pointer_region(engine, transfer->target.value.term, NULL);
    if (history_follows(engine, source))
        download(check, transfer, buffer_of(check, source), target);
    if (history_follows(engine, target))
        upload(check, transfer, buffer_of(check, target), source);
}

// Host memory that is read with nothing in it was meant to mirror a result of its own size.
static Buffer *intended_mirror(Check *check, const Buffer *host) {
    const Engine *engine = check->engine;
    const Region *region = host->region;
    if (host->is_filled || region->kind != REGION_ALLOCATION || region->is_escaped ||
        !region->size.term || !heuristic(engine, "blank-buffer-mirrors-a-result"))
        return NULL;
    EACH(device, &((History *)check->state)->latest)
        if ((*device)->region->size.term == region->size.term && !(*device)->result->is_used &&
            !(*device)->host)
            return *device;
    return NULL;
}

static void host_access(Check *check, const Access *access, Buffer *host) {
    History *history = check->state;
    const IrNode *constructor = access->call && access->call->function->role == ROLE_CONSTRUCTOR
                                    ? access->call->node
                                    : NULL;
    if (access->kind & ACCESS_READ) {
        host->unread_download = (Location){0};
        history->copying = constructor;
    }
    if (access->kind & ACCESS_WRITE) {
        host->is_copy |= constructor && constructor == history->copying;
        host->is_filled |= !constructor || host->is_copy;
        host->mirror = access->side == SIDE_HOST ? NULL : host->mirror;
        return;
    }
    Buffer *device = host->mirror ? host->mirror : intended_mirror(check, host);
    if (device && device->result && access->side == SIDE_HOST && !device->stale_read.file) {
        device->stale_read = access->site.location;
        device->stale_name = access->node;
        device->host = host->region;
    }
}

void history_access(Check *check, const Access *access) {
    const Region *region = access->target.region;
    if (!region || (region->kind != REGION_ALLOCATION &&
                    !map_get_pointer(&((History *)check->state)->by_region, region)))
        return;
    Buffer *buffer = buffer_of(check, region);
    if (region->space != SPACE_DEVICE) {
        host_access(check, access, buffer);
        return;
    }
    if (access->kind & ACCESS_READ) {
        buffer->was_read |= !access->is_atomic;
        buffer->is_fetched |= !access->launch;
        if (buffer->result)
            buffer->result->is_used = true;
    }
    if (access->side == SIDE_DEVICE && (access->launch || access->kind & ACCESS_READ) &&
        !buffer->fetched_in_vain.file)
        buffer->overwritten = (Location){0};
}

static void record_write(Check *check, const Region *region, Result *result) {
    Buffer *buffer = buffer_of(check, region);
    if (buffer->result == result || buffer->fetched_in_vain.file)
        return;
    *buffer = (Buffer){region, buffer->host, buffer->paired, buffer->was_read, .result = result};
    PUSH(check->engine->arena, &((History *)check->state)->latest, buffer);
}

void history_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    History *history = check->state;
    history->latest.count = 0;
    if (!launch->run || !launch->run->is_complete) {
        EACH(buffer, &history->buffers)
            **buffer = (Buffer){(*buffer)->region, .was_read = true, .is_filled = true};
        return;
    }
    Result *result = NEW(engine->arena, Result);
    *result = (Result){.launch = arena_copy(engine->arena, launch, sizeof *launch),
                       .guard = engine->state.guard};
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        bool is_followed = history_follows(engine, region);
        if (is_followed && access->kind & ACCESS_WRITE)
            record_write(check, region, result);
        else if (is_followed)
            buffer_of(check, region)->reader = result;
        if (access->kind & ACCESS_WRITE &&
            !(region && (region->space == SPACE_LOCAL || region->space == SPACE_SHARED)))
            result->is_used |= !is_followed || !access->is_only_target;
    }
}
