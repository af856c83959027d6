// The API table against the installed headers, and the parser of its language.
#include "base/path.h"
#include "base/text.h"
#include "models/table/api.h"
#include "project/toolkit.h"
#include "project/words.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static const char *const libraries[] = {
    "cuda_runtime.h", "cublasLt.h", "cublas_v2.h",  "cufftXt.h", "cufft.h", "curand.h",
    "cusparse.h",     "nccl.h",     "cusolverDn.h", "cudnn.h",   "cuda.h",
};

// Where scripts/dependencies.sh puts those that the toolkit lacks, under the home folder.
static const char own_headers[] = ".local/share/cudalint/cuda/include";

// C++'s operators and templates, what the front end declares, and what needs another package.
static const char undeclared[] =
    "operator* cub::* cudaThread* cuda@(B|Unb)indTexture* MPI_* fortran::*";

// Each of these functions that takes a data pointer or a stream has a row or is an exception.
static const char in_full[] = "cuda[A-Z]* cublas[A-Z]* nccl[A-Z]* cudnn[A-Z]*";

static const char *const exceptions[] = {
    // They take only settings or answers, in the host's memory.
    "cublasXerbla",
    "cudaFunc[GS]et* cudaOccupancy* cudaDevice[GS]et* cudaGet* cudaLibrary* cudaLogs*",
    "cuda*GetVersion cudaChooseDevice cudaSetValidDevices cudaArrayGetInfo cudaGraph*NodeGet*",
    "cublas*Get* cublas*Emulation* cublas*Logger* cublasLt*Init_internal cublasLtHeuristicsCache*",
    "cudnnGet* cudnnSet*Descriptor* cudnnSetCallback cudnnRNNGetClip* cudnnInitTransformDest",
    "ncclGet* ncclRedOpCreatePreMulSum ncclComm@(Deregister|InitAll|CuDevice|Shrink)",
    "ncclParam* ncclCommMemStats ncclWinGetUserPtr",
    // What a signal orders is not followed, so they count as waiting for every stream.
    "nccl*Signal",
    // They are given a function that may run at any time, which is what having no row means.
    "cudaDeviceRegisterAsyncNotification cudaUserObjectCreate",
    // Their buffers are hidden in packs of attributes, so they count as waiting for every stream.
    "cudnnBackend@(GetAttribute|*CudaGraph|Initialize) cudnn*FusedOps*",
};

typedef struct {
    const char *name;
    Strings parameters;
    const char *list; // the parameters as they are written
} Declaration;

typedef struct {
    Arena *arena;
    VECTOR(Declaration) declarations;
} Headers;

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// The name that ends at `end`, or just before spaces there.
static const char *name_before(Arena *arena, const char *text, const char *end) {
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > text && is_name_character(start[-1]))
        start--;
    return arena_substring(arena, start, (size_t)(end - start));
}

static Strings parameters_at(Arena *arena, const char *open) {
    Strings names = {0};
    const char *name = NULL;
    int depth = 0;
    for (const char *next = open; *next && (depth || next == open); next++) {
        if (!name && (strchr(",=[)", *next) && (depth == 1 || *next == ')')))
            name = name_before(arena, open, next);
        depth += (*next == '(') - (*next == ')');
        if (name && (!depth || (depth == 1 && *next == ','))) {
            PUSH(arena, &names, name + strspn(name, "_"));
            name = NULL;
        }
    }
    return names;
}

// A call in an inline function reads as one more declaration, which does no harm.
static Headers read_headers(const Scratch *scratch) {
    Arena *arena = scratch->arena;
    const char *toolkit = toolkit_find(arena);
    ck_assert_msg(toolkit, "the tests need the CUDA toolkit's headers");
    Headers headers = {.arena = arena};
    Builder source = {0};
    builder_format(arena, &source,
                   "#include <malloc.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                   "#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n");
    for (size_t index = 0; index < COUNT_OF(libraries); index++)
        builder_format(arena, &source, "#include <%s>\n", libraries[index]);
    scratch_write(scratch, "all.cpp", builder_text(&source));
    Outcome outcome =
        RUN(scratch, "g++", "-E", "-P", "-isystem", path_join(arena, toolkit, "include"),
            "-idirafter", path_join(arena, getenv("HOME"), own_headers), "all.cpp");
    ck_assert_msg(outcome.status == 0, "`make test` installs missing headers: %.2000s",
                  outcome.errors.data);
    const char *text = outcome.output.data;
    for (const char *open = strchr(text, '('); open; open = strchr(open + 1, '(')) {
        const char *name = api_plain_name(arena, name_before(arena, text, open));
        if (name_matches(name, in_full) || api_row(name))
            PUSH(arena, &headers.declarations,
                 (Declaration){name, parameters_at(arena, open),
                               arena_substring(arena, open, strcspn(open, ")") + 1)});
    }
    return headers;
}

// A row may name one last parameter that only some of its functions have.
static bool agrees(const Model *model, const Declaration *declaration) {
    if (model->parameters.count > declaration->parameters.count + 1)
        return false;
    for (size_t index = 0; index < model->parameters.count && index < declaration->parameters.count;
         index++) {
        const char *name = model->parameters.items[index];
        if (!text_equal(name, "_") && strcasecmp(name, declaration->parameters.items[index]) != 0)
            return false;
    }
    return true;
}

static bool some_overload_agrees(const Headers *headers, const char *name, const Model *model) {
    EACH(declaration, &headers->declarations)
        if (text_equal(declaration->name, name) && agrees(model, declaration))
            return true;
    return false;
}

static void check_pattern(const Headers *headers, const ApiRow *row, const char *pattern,
                          Builder *faults) {
    const Model *model = model_parse(headers->arena, row->effects, (Strings){0});
    bool is_used = false;
    EACH(declaration, &headers->declarations) {
        if (!name_matches(declaration->name, pattern) || api_row(declaration->name) != row)
            continue;
        is_used = true;
        if (!some_overload_agrees(headers, declaration->name, model))
            builder_format(headers->arena, faults, "%s has other parameters\n", declaration->name);
    }
    if (!is_used)
        builder_format(headers->arena, faults, "no function gets the row of %s\n", pattern);
}

START_TEST(rows_agree_with_the_headers) {
    Scratch scratch = scratch_create();
    Headers headers = read_headers(&scratch);
    Builder faults = {0};
    for (const ApiRow *row = api_rows; row < api_rows + api_row_count; row++) {
        Strings patterns = words_of_list(scratch.arena, row->names, " ");
        EACH(pattern, &patterns)
            if (!name_matches(*pattern, undeclared))
                check_pattern(&headers, row, *pattern, &faults);
    }
    ck_assert_msg(!faults.count, "%.3000s", builder_text(&faults));
    scratch_destroy(&scratch);
}

// A data pointer is one to void or to numbers. Handles are hidden in typedefs.
static bool takes_data_or_stream(const Declaration *declaration) {
    return name_matches(declaration->list,
                        "*cudaStream_t* *@(void|float|double|Complex|__half|char|int)*([!,])\\**");
}

static bool is_exception(const char *name) {
    for (size_t index = 0; index < COUNT_OF(exceptions); index++)
        if (name_matches(name, exceptions[index]))
            return true;
    return false;
}

START_TEST(whatever_takes_data_or_a_stream_has_a_row) {
    Scratch scratch = scratch_create();
    Headers headers = read_headers(&scratch);
    Builder missing = {0};
    EACH(declaration, &headers.declarations)
        if (!api_row(declaration->name) && !is_exception(declaration->name) &&
            takes_data_or_stream(declaration))
            builder_format(scratch.arena, &missing, "%s ", declaration->name);
    ck_assert_msg(!missing.count, "no row: %.3900s", builder_text(&missing));
    scratch_destroy(&scratch);
}

START_TEST(every_row_parses) {
    Arena *arena = arena_create();
    for (const ApiRow *row = api_rows; row < api_rows + api_row_count; row++) {
        const char *error = model_error(arena, row->effects);
        ck_assert_msg(!error, "%s: %s", row->names, error);
    }
    arena_destroy(arena);
}

START_TEST(a_faulty_model_says_what_is_wrong) {
    static const char *const cases[][2] = {
        {"(p) relase(p, 'free')", "no effect named 'relase'"},
        {"(p) release(q, 'free')", "'q' is not in the parameter list"},
        {"(p) release(p)", "'release' needs more operands"},
        {"(p) release(p, 'free)", "at the end"},
        {"(n) allocate(result, n, gpu)", "'gpu' is not one of: host pinned managed device"},
        {"(s) wait(s) wait(s)", "expected ';' at 'wait(s)'"},
        {"(s) wait(s ? 1)", "expected ':'"},
        {"(s) if (s wait(s)", "expected ')'"},
        {"(..., n) even(m)", "'m' is not in the parameter list"},
        {"(s", "expected ')'"},
    };
    Arena *arena = arena_create();
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *error = model_error(arena, cases[index][0]);
        ck_assert_ptr_nonnull(error);
        ASSERT_CONTAINS(error, cases[index][1]);
    }
    Builder deep = {0};
    builder_format(arena, &deep, "return(");
    for (int depth = 0; depth < 100000; depth++)
        builder_format(arena, &deep, "(");
    ASSERT_CONTAINS(model_error(arena, builder_text(&deep)), "too long");
    arena_destroy(arena);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, rows_agree_with_the_headers);
    tcase_add_test(tests, whatever_takes_data_or_a_stream_has_a_row);
    tcase_add_test(tests, every_row_parses);
    tcase_add_test(tests, a_faulty_model_says_what_is_wrong);
}
