// One source file and how it is compiled, in terms that no compiler owns. The project reader fills
// it from a command line or a database; a front end turns it into IR.
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "base/vector.h"

typedef enum {
    LANGUAGE_CUDA,
    LANGUAGE_CXX, // host code that a host compiler builds
    LANGUAGE_C,
    LANGUAGE_FORTRAN,
} Language;

// Code that the build makes for one compute capability, such as 90 for sm_90.
typedef struct {
    int capability;
    bool machine_code, ptx;
    bool specific; // sm_90a: runs on that capability alone
    bool family;   // sm_100f: runs on later minor versions, and on no later major one
} Architecture;

typedef VECTOR(Architecture) Architectures;

typedef struct {
    bool complete;               // from a database, so a flag that is absent is known to be absent
    Strings flags;               // every flag as written, with response files expanded
    Strings includes;            // -I, made absolute
    Strings system_includes;     // -isystem, made absolute
    Strings forced_includes;     // -include
    Strings macros;              // "-DNAME=VALUE" and "-UNAME", in order
    const char *standard;        // "c++17", or NULL for the compiler's default
    int optimization;            // -O, or -1 if none was given
    Architectures architectures; // the code that it keeps; none if that is not known
    Architectures virtual_architectures; // what the device compiler is run for
    bool extended_lambda;
    bool relaxed_constexpr;
    bool relocatable, whole_program_extensible; // -rdc and -ewp
    bool device_debug, device_optimization;     // -G and -dopt
    bool openmp, fast_host_math, threads;       // the host compiler's
    bool per_thread_stream;                     // --default-stream per-thread
} Build;

// An editor's unsaved text, which stands in for the file at `path`.
typedef struct {
    const char *path;
    Bytes text;
} Overlay;

typedef VECTOR(Overlay) Overlays;

typedef struct {
    const char *path; // absolute
    Language language;
    Build build;
    const char *toolkit;      // the CUDA toolkit's root; Fortran needs none
    const char *cache_folder; // NULL to use no cache
    bool library_bodies;      // precompile them too, though it is slower: see IrUnit.lacks_body
    bool is_linked;           // it is checked together with the other files of its program
    Strings model_files;      // the project's own models in C++, by absolute paths
    Overlays overlays;
    const Map *modules; // the Fortran files that define each module (fortran/frontend.h), or NULL
} Job;
