// The probe that cudalint-confirm puts inside the program under test. The files in this folder are
// embedded in cudalint-confirm as text, and compiled on the machine that has the GPU.
//
// If TRACE_FILE_VARIABLE names a file, a line goes there for a fatal signal and for each CUDA call
// that fails: its kind, a name, a status, that status's name, and the stack as addresses in the
// executable. If TRACE_FAIL_VARIABLE is set, calls that succeed are logged too, and the one with
// that number (from 1) is made to report a failure.
//
//     call cudaMemcpy 1 cudaErrorInvalidValue 19f0
//     injected cudaMalloc 0 cudaSuccess 1a10
//     signal fatal 11 - 1a2b 1c40
#pragma once

#include "vary.h"

#define TRACE_FILE_VARIABLE "CUDALINT_TRACE"
#define TRACE_FAIL_VARIABLE "CUDALINT_FAIL_CALL"

enum {
    TRACE_MOST_CALLS = 20000,
    TRACE_ARGUMENT_BYTES = 256, // more than any CUDA function takes on the stack
};

// Logs a call, and returns whether it is the one to fail.
int trace_call(const char *name, int status, const char *status_name);

// Logs a line of the same form, with no stack.
void trace_line(const char *event);

// The address in the executable's file of one in this process, or 0 if it lies in a library.
unsigned long trace_address(const void *address);

// The runtime's own functions, past any wrappers.
int real_set_device(int device) __asm__("__real_cudaSetDevice");
const char *real_error_name(int status) __asm__("cudaGetErrorName");

// The runtime's failure is a real one, so that cudaGetLastError returns it too. For the driver and
// the libraries, 1 is an error.
#define WRAP_RUNTIME(name, target) WRAP(name, target, real_error_name(status), real_set_device(-1))
#define WRAP_LIBRARY(name, target) WRAP(name, target, "-", 1)

// Stands between the program and `name`, given the linker's --wrap, and passes any arguments on to
// `target`. A call that is made to fail still does its work, so only a program that looks at the
// status behaves differently.
#define WRAP(name, target, status_name, failure)                                                   \
    void target(void);                                                                             \
    int __wrap_##name(void) {                                                                      \
        void *result =                                                                             \
            __builtin_apply((void (*)())(target), __builtin_apply_args(), TRACE_ARGUMENT_BYTES);   \
        int status = *(int *)result;                                                               \
        vary_after(#name);                                                                         \
        if (trace_call(#name, status, (status_name)))                                              \
            return (failure);                                                                      \
        __builtin_return(result);                                                                  \
    }
