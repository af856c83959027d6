// What surrounds the tensors: the current device and stream, and the checks of arguments.
#include "models/torch/model.h"

#include "base/text.h"
#include "models/streams/queueing.h"

#define DEVICE_GUARDS "c10::*DeviceGuard c10::cuda::*CUDAGuard torch::stable::*::DeviceGuard"
#define DEVICE_SETTERS "@(set_device|?(Maybe)@(Set|Exchange)Device)"
#define STREAM_GUARDS "c10::*StreamGuard"

// Each counts the guards that are alive, and the choices that are never taken back.
static const Track choices[CHOICE_COUNT] = {{track_merge_terms}, {track_merge_terms}};

bool torch_has_chosen(const Engine *engine, TorchChoice choice) {
    Term count = track_get(engine, &choices[choice], NULL);
    return count && !term_is(state_simplify(engine, count), 0);
}

static void choose(const Use *use, TorchChoice choice, int64_t change) {
    Term count = track_get(use->engine, &choices[choice], NULL);
    track_set(use->engine, &choices[choice], NULL,
              term_offset(use->terms, count ? count : use->engine->zero, change));
}

TorchCare torch_care_of(const IrFunction *library_function) {
    const char *name = library_function->name;
    if (library_function->role == ROLE_CONSTRUCTOR
            ? is_named(library_function->owner, DEVICE_GUARDS " " STREAM_GUARDS)
            : name_matches(name, "c10::cuda::" DEVICE_SETTERS))
        return CARE_DEVICE;
    return name_matches(name, "@(at|torch)::*[cC]ontiguous") ? CARE_CONTIGUITY : CARE_NONE;
}

typedef struct {
    Location parameter;
    VECTOR(Arrangement *) arguments; // of the TensorArgs so far
} Minded;

static Minded *minded(const Engine *engine) {
    static const char key;
    return engine_attachment(engine, &key, sizeof(Minded));
}

Location torch_parameter_minded(const Engine *engine) {
    return minded(engine)->parameter;
}

void note_minded(const Use *use, const Arrangement *arrangement) {
    if (arrangement->is_given && !minded(use->engine)->parameter.file)
        minded(use->engine)->parameter = use->call->site.location;
}

// ATen's checks take tensors that are wrapped and listed. A check of contiguity is taken to cover
// all that have been wrapped.
static void wrap_argument(const Use *use) {
    if (is_member(use, "constructor") && is_tensor(operand(use, 1).type))
        PUSH(use->engine->arena, &minded(use->engine)->arguments,
             tensor_of(use, operand(use, 1))->arrangement);
    give_opaque(use);
}

static void check_contiguous(const Use *use) {
    EACH(arrangement, &minded(use->engine)->arguments)
        (*arrangement)->is_examined = true;
}

// A stream's guard also makes the stream's device the current one.
static void guard(const Use *use) {
    int64_t change = is_member(use, "constructor") - is_member(use, "destructor");
    choose(use, CHOSEN_DEVICE, change);
    if (is_named(operand(use, 0).type, STREAM_GUARDS))
        choose(use, CHOSEN_STREAM, change);
    give_opaque(use);
}

static void set_for_good(const Use *use) {
    choose(use, is_member(use, "setCurrentCUDAStream") ? CHOSEN_STREAM : CHOSEN_DEVICE, 1);
    give_opaque(use);
}

// A stream object holds the runtime's handle in its first bytes.
static void give_current_stream(const Use *use) {
    static const char key;
    Value *current = engine_attachment(use->engine, &key, sizeof(Value));
    if (!current->term || torch_has_chosen(use->engine, CHOSEN_STREAM))
        *current = value_unknown(use->engine, address_type(use), "the current stream");
    give(use, *current, address_type(use));
}

static void give_handle(const Use *use) {
    if (return_type(use)->kind == TYPE_POINTER)
        give(use, slot_read(use, operand(use, 0), 0, address_type(use)), address_type(use));
    else
        give_opaque(use);
}

static void synchronize(const Use *use) {
    streams_wait(use->engine, NULL);
}

const Model torch_context_models[] = {
    IN(DEVICE_GUARDS " " STREAM_GUARDS),
    {"*", guard, NULL},
    IN("c10::cuda"),
    {DEVICE_SETTERS " current_device setCurrentCUDAStream", set_for_good, NULL},
    {"getCurrentCUDAStream", give_current_stream, NULL},
    IN("c10::cuda::CUDAStream"),
    {"conversion stream", give_handle, NULL},
    IN("c10::cuda c10::cuda::CUDAStream c10::Stream at::cuda::CUDAEvent c10::cuda::CUDAEvent "
       "c10::Event torch::cuda"),
    {"synchronize device_synchronize stream_synchronize query", synchronize, NULL},
    IN("at::TensorArg"),
    {"constructor", wrap_argument, NULL},
    IN("at::TensorGeometryArg c10::Scalar"),
    {"*", give_opaque, NULL},
    IN("at"),
    {"checkContiguous checkAllContiguous", check_contiguous, NULL},
    {"check?(All)Same@(GPU|Type) checkScalarType?(s) checkDeviceType check?(All)Defined",
     give_opaque, NULL},
    {0},
};
