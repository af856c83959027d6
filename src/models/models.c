// Hands each call to the model that knows it.
#include "models/models.h"

#include "base/text.h"
#include "models/cxx/calls.h"
#include "models/device/calls.h"
#include "models/streams/queueing.h"
#include "models/table/api.h"
#include "models/table/calls.h"
#include "models/table/mappings.h"
#include "models/torch/tensors.h"

// Whether a function that has a model is CUDA's, Fortran's or the user's, and not the C library's.
static bool is_notable(const IrFunction *function) {
    return type_is_status(function->return_type) || function->row || !function->is_library;
}

// A status that a model leaves unset is success.
static bool perform(Engine *engine, Call *call) {
    const IrFunction *function = call->function;
    if (function->is_model)
        return library_call(engine, call);
    // It bears the array's name, which may be like that of any function.
    if (engine->launch && subscripts_call(engine, call))
        return true;
    if (table_call(engine, call)) {
        if (is_notable(function))
            effect_notable(engine);
        library_runs_functors(engine, call);
    } else if (!function->is_library) {
        return false;
    } else if (!device_call(engine, call) && !tensor_map_call(engine, call) &&
               !library_call(engine, call)) {
        library_runs_functors(engine, call);
        engine_call_unknown(engine, call);
    }
    if (!call->result.term && function->is_library && type_is_status(function->return_type))
        call->result = value_of(engine->zero);
    return true;
}

// A CUDA function with no model may have waited for work, and the user's code may have done
// anything. Another library's function may wrap a wait for a message, or a grant of access.
static void unfollowed(Engine *engine, const IrFunction *function) {
    if (!function ||
        (!type_is_status(function->return_type) && !text_starts_with(function->name, "MPI_"))) {
        streams_complete_messages(engine);
        mappings_forget(engine);
    }
    if (!function)
        streams_forget(engine);
    else if ((type_is_status(function->return_type) ||
              name_matches(function->name, "thrust::* Kokkos::* RAJA::* camp::* amrex::*")) &&
             !name_matches(function->name, "cu*Get* cu*Set* cu*Occupancy* amrex::*Print*"))
        streams_wait(engine, NULL);
}

const Models library_models = {.call = perform,
                               .launched = streams_launched,
                               .unseen_kernel = library_runs_functors,
                               .unfollowed = unfollowed,
                               .unseen_on_device = device_call_unseen,
                               .opaque_on_device = device_opaque_node,
                               .exported = bound_functions,
                               .is_concurrent = streams_are_concurrent};
