// What the rules about host code share: how they name who touches memory, and when they take an
// access to be sure to happen.
#pragma once

#include "analysis/members/numbers.h"
#include "models/streams/streams.h"
#include "rules/support/rule.h"

// "'cudaMemcpy'", without a version suffix.
const char *describe_call(const Engine *engine, const Call *call);

// "device code", "host code" or "'cudaMemcpy'".
const char *describe_actor(const Engine *engine, const Access *access);

// "the kernel 'scale'" or "'cudaMemcpyAsync'".
const char *describe_work(const Engine *engine, const Work *work);

// The position of the launch's argument that points straight into a region, or its count.
size_t argument_into(const Engine *engine, const Launch *launch, const Region *region);

// What a region is called at a launch; and at the launch or the call that an access belongs to.
const char *describe_passed(const Engine *engine, const Launch *launch, const Region *region);
const char *describe_operand(const Engine *engine, const Access *access);

// Whether a region's life is sure to have ended wherever `guard` holds, and where it did.
bool region_has_ended(const Engine *engine, const Region *region, Term guard, Site *end);

// Whether an access is to a buffer that is allocated on first use, and that it is sure to get then.
// At other times its pointer is what a member or a global had before.
bool is_first_use(const Engine *engine, const Access *access);

// Whether a region is an allocation, and the current path rests on no test that was made after it.
// A pointer that may lead there is then sure to, on the paths that made it.
bool follows_allocation(const Engine *engine, const Region *region);

// The allocation that a pointer points into on every path where it points anywhere, or NULL.
const Region *only_allocation(const Engine *engine, Term pointer);

// Whether nothing has been written to a region, which may be NULL, on any path.
bool region_is_blank(const Engine *engine, const Region *region);

// Whether the runtime or one of its libraries made a region. Faults that involve only ordinary host
// memory and host code are for a C++ linter to report.
bool region_is_cuda(const Region *region);
bool family_is_cuda(const char *family);

// Whether a function of CUDA or its libraries needs the driver to be running.
bool is_cuda_work(const Engine *engine, const IrFunction *function);

// Whether nothing points to a region, now that `call` has returned.
bool region_is_abandoned(const Engine *engine, const Region *region, const Call *call);

// It is abandoned, and no path has released it.
bool region_is_lost(const Engine *engine, const Region *region, const Call *call);

// The by-value parameter that a region is, or NULL. The region may be NULL.
const IrVariable *region_parameter(const Region *region);

// Some findings are that a step is missing: a pointer never set, a buffer never written, released
// or fetched. That cannot be said of a file where compile errors hid some of the code.
bool is_partly_seen(const Engine *engine);

// The finding rests on what members are set to, unless `restated` is NULL.
void note_restated(Check *check, Finding *finding, const Restated *restated);

// The finding is about a copy that was meant to fill or to fetch a region, which may be NULL.
void explain_failed_copy(Check *check, Finding *finding, const Region *region);

// The finding is that a region ended at `end`, before a use (ASPECT_LIFE) or before its release
// (ASPECT_RELEASE). That explains the same of all that ended there, as in a reset of the device.
void explain_end(Check *check, Finding *finding, Aspect aspect, const Region *region, Site end);

// The finding explains an aspect of a region, which may be NULL, and of all that it points to;
// its space, only of those that are on the same side.
void explain_reached(Check *check, Finding *finding, Aspect aspect, const Region *region);

// Whether an argument of a copy is `&pointer` where `pointer` was meant; MAYBE if it only looks so.
Verdict is_address_of_pointer(const Engine *engine, const Transfer *transfer,
                              const Argument *argument);

// Where a file first launches or defines a kernel; no place if it does neither.
Location first_kernel_location(IrUnit *unit);
