// A handle's flags, device, shape and memory are fixed when it is made. Its stream and its pointer
// mode can change, as can what a texture reference is bound to, and so are tracks.
#include "models/streams/queueing.h"

#include "base/text.h"

typedef struct {
    Term flags;
    Shape shape;
    Value memory;
    Space space;
    int device;
} Facts;

// `engine->unset` stands for a setting that is not known.
static const void *merge_settings(Engine *engine, Term selector, const void *left,
                                  const void *right) {
    (void)selector;
    return left == right ? left : engine->unset;
}

static const Track stream_track = {merge_settings}, mode_track = {merge_settings},
                   binding_track = {merge_settings};

static Facts *facts_of(const Engine *engine, const Region *region) {
    return engine_attachment(engine, region, sizeof(Facts));
}

Region *handle_create(Engine *engine, Site site, const char *creator, const char *family,
                      Term flags) {
    Region *region = region_create(
        engine,
        (Region){.kind = REGION_HANDLE, .allocator = creator, .family = family, .site = site});
    facts_of(engine, region)->flags = flags;
    facts_of(engine, region)->device = streams_device(engine);
    return region;
}

bool handle_is_stream(const Region *region) {
    return region->kind == REGION_HANDLE && text_equal(region->family, "cudaStreamDestroy");
}

bool handle_is_node(const Engine *engine, Term stream) {
    const Region *region = pointer_region(engine, stream, NULL);
    return region && region->kind == REGION_HANDLE &&
           text_equal(region->family, "cudaGraphDestroyNode");
}

bool region_is_stream_ordered(const Region *region) {
    return region->allocator && text_ends_with(region->allocator, "Async");
}

bool handle_has_flag(const Engine *engine, const Region *region, int64_t flag) {
    Term flags = facts_of(engine, region)->flags;
    return term_is_constant(flags) && flags->value & flag;
}

// Both settings are 0 in a new handle.
static Term setting(const Engine *engine, const Track *track, Term handle) {
    const Region *region = pointer_region(engine, handle, NULL);
    if (!region || region->is_escaped)
        return NULL;
    Term value = track_get(engine, track, region);
    if (!value)
        return region->kind == REGION_HANDLE ? engine->zero : NULL;
    return value == engine->unset ? NULL : value;
}

static void change_setting(Engine *engine, const Track *track, Term handle, Term value) {
    if (!handle)
        return;
    Targets targets;
    pointer_targets(engine, handle, &targets);
    for (size_t index = 0; index < targets.count; index++)
        if (targets.items[index].kind == TARGET_REGION)
            track_set(engine, track, targets.items[index].region,
                      value && targets.count == 1 ? value : engine->unset);
}

Term handle_stream(const Engine *engine, Term handle) {
    return setting(engine, &stream_track, handle);
}

void handle_set_stream(Engine *engine, Term handle, Term stream) {
    change_setting(engine, &stream_track, handle, stream);
}

Side handle_mode(const Engine *engine, Term handle) {
    Term mode = setting(engine, &mode_track, handle);
    return term_is(mode, 0) ? SIDE_HOST : term_is(mode, 1) ? SIDE_DEVICE : SIDE_EITHER;
}

void handle_set_mode(Engine *engine, Term handle, Term mode) {
    change_setting(engine, &mode_track, handle, mode);
}

static const Facts *facts_at(const Engine *engine, Term handle) {
    static const Facts none;
    const Region *region = pointer_region(engine, handle, NULL);
    return region && region->kind == REGION_HANDLE ? facts_of(engine, region) : &none;
}

Shape handle_shape(const Engine *engine, Term handle) {
    return facts_at(engine, handle)->shape;
}

void handle_set_shape(Engine *engine, Term handle, Shape shape) {
    const Region *region = pointer_region(engine, handle, NULL);
    if (region)
        facts_of(engine, region)->shape = shape;
}

Value handle_memory(const Engine *engine, Term handle) {
    const Region *region = pointer_region(engine, handle, NULL);
    Term bound = region ? track_get(engine, &binding_track, region) : NULL;
    return bound && bound != engine->unset ? value_of(bound) : facts_at(engine, handle)->memory;
}

void handle_bind(Engine *engine, Term reference, Term pointer) {
    change_setting(engine, &binding_track, reference, pointer);
}

void handle_set_memory(Engine *engine, const Region *region, Value pointer) {
    facts_of(engine, region)->memory = pointer;
}

int handle_device(const Engine *engine, const Region *region) {
    return facts_of(engine, region)->device;
}

Space handle_space(const Engine *engine, Term pool) {
    return facts_at(engine, pool)->space;
}

void handle_set_space(Engine *engine, const Region *pool, Space space) {
    facts_of(engine, pool)->space = space;
}
