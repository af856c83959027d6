// What is left of Kokkos, RAJA and AMReX after their models in C++. Their small objects, such as
// reducers and generators, are captured beside the user's pointers. A call that is simply unknown
// would make all of that closure unknown, so these calls only lose what they are given.
#include "base/text.h"
#include "models/cxx/calls.h"
#include "models/cxx/cursor.h"
#include "models/cxx/objects.h"

static bool stays_within_operands(const Use *use) {
    return use->engine->launch || use->answer != use->call || is_member(use, "destructor") ||
           (is_member(use, "constructor") && use->count == 2 &&
            ir_same_type(operand(use, 0).type, operand(use, 1).type));
}

static void call_other(const Use *use) {
    for (size_t index = 0; index < use->count; index++)
        if (use->operands[index].is_const && ir_is_scalar(use->operands[index].type))
            operand_value(use, use->operands[index]); // which reads it
    if (!stays_within_operands(use)) {
        library_runs_functors(use->engine, use->call);
        engine_call_unknown(use->engine, use->answer);
        return;
    }
    if (is_member(use, "destructor") && !name_matches(use->call->function->name, "amrex::*Print*"))
        wait_for_device(use, NULL);
    let_go(use);
}

const Model framework_models[] = {
    IN("Kokkos Kokkos::* RAJA RAJA::* amrex amrex::*"),
    {"*", call_other, NULL},
    {0},
};
