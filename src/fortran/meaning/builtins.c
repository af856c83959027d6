// The types and constants that `cudafor` and the intrinsic modules provide, written in Fortran.
// They are visible wherever the program does not declare the same name.
#include "fortran/meaning/program.h"

#include <string.h>

static const char declarations[] =
    "module builtins\n"
    "type dim3\n"
    "  integer(4) :: x, y, z\n"
    "end type\n"
    "type cudaDeviceProp\n" // only the members that are the same on every GPU
    "  integer(4) :: warpSize, maxThreadsPerBlock\n"
    "end type\n"
    "integer, parameter :: warpSize = 32, cudaSuccess = 0, &\n"
    "  cuda_stream_kind = 8, cuda_count_kind = 8, cuda_event_kind = 8, &\n"
    "  cudaMemcpyHostToHost = 0, cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2, &\n"
    "  cudaMemcpyDeviceToDevice = 3, cudaMemcpyDefault = 4, &\n"
    "  cudaStreamDefault = 0, cudaStreamNonBlocking = 1, &\n"
    "  cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2, &\n"
    "  cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2, &\n"
    "  cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4, &\n"
    "  cudaFuncAttributeMaxDynamicSharedMemorySize = 8, &\n"
    "  cublas_status_success = 0, cufft_success = 0, curand_status_success = 0, &\n"
    "  cusparse_status_success = 0, cusolver_status_success = 0\n"
    "integer(8), parameter :: cudaStreamLegacy = 1, cudaStreamPerThread = 2\n"
    "integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8, real32 = 4, real64 = 8, &\n"
    "  c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8, c_bool = 1, c_char = 1, &\n"
    "  c_short = 2, c_int = 4, c_long = 8, c_long_long = 8, c_size_t = 8, c_intptr_t = 8, &\n"
    "  c_float = 4, c_double = 8, c_float_complex = 4, c_double_complex = 8\n"
    "end module\n";

Scope *fortran_builtins(IrUnit *unit) {
    Bytes text = {arena_string(unit->arena, declarations), strlen(declarations)};
    Dialect dialect = {.real_size = 4, .integer_size = 4};
    return fortran_parse(unit, (IrSource){NULL, text}, dialect)->scope->children.items[0];
}
