// Whatever nvcc accepts must parse, and whatever does not must get a reason that names the cause.
#include "base/constant.h"
#include "base/text.h"
#include "cuda/parse/dialect.h"
#include "cuda/parse/hollow.h"
#include "project/words.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

typedef struct {
    const char *text, *expected;
} Example;

static const Example respellings[] = {
    {"k << <1, 2 >> > (x);", "k <<< 1, 2  >>> (x);"},
    {"k< < <n >> 1, 2> > >(x);", "k<<<  n >> 1, 2  >>>(x);"},
    {"k<A<B<C> > > << <1, 2>>>();", "k<A<B<C> > > <<< 1, 2>>>();"},
    {"asm(\"mov.u32 %0, %laneid;\" : \"=r\"(x));", "asm(\"mov.u32 %0,%%laneid;\" : \"=r\"(x));"},
    {"asm(\"\" :: \"r\"(a) \"l\"(b));", "asm(\"\" :: \"r\"(a),\"l\"(b));"},
    {"__device__ __shared__ int s;", "           __shared__ int s;"},
    // These stay as they are.
    {"asm(\"add\" WIDTH(32) \" %0;\" : \"+r\"(x));", NULL},
    {"friend S &operator<< <V<W<T> > >(S &, T);", NULL},
    {"// k << <1, 2 >> > (x);", NULL},
    {"puts(\"k << <1, 2 >> > (x)\");", NULL},
    {"R\"x( \" k << <1, 2 >> > () )x\"", NULL},
    {"asm(\"mov.u32 %r1, %%laneid;\");", NULL},
    {"k << <1, \"\\", NULL},
};

START_TEST(respelling_keeps_every_offset) {
    const Example *example = &respellings[_i];
    Arena *arena = arena_create();
    Bytes text = {arena_string(arena, example->text), strlen(example->text)};
    ck_assert_int_eq(dialect_respell(text), example->expected != NULL);
    ck_assert_str_eq(text.data, example->expected ? example->expected : example->text);
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *text;
    int64_t value;
    bool fails;
} constants[] = {
    {"1 || 0 && 0", 1, false},
    {"12 * 1000 + 0x28 /* , */ >= 12040u", 1, false},
    {"10 - 3 - 2 + -(7 % 4)", 2, false},
    {"1 << 4 | 3 & ~1 ^ 1", 19, false},
    {"2 <= 1 ? 5 : 3 != 4 ? 64 >> 1 : 7, 8", 32, false},
    {"!UNKNOWN + 1 / 0", 1, false},
    {"(1", 1, true},
    {"1 +", 1, true},
};

START_TEST(constant_text_is_evaluated) {
    ConstantText text = {.at = constants[_i].text};
    ck_assert_int_eq(constant_read(&text), constants[_i].value);
    ck_assert_int_eq(text.failed, constants[_i].fails);
}
END_TEST

static const char *const dialect[] = {
    "\xEF\xBB\xBF// caf\xE9\r\n__global__ void k() {}\r\nvoid f() { k << <1, 1 >> > (); }\r\n",
    "#if !__CUDACC__ || !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11\n#error\n#endif\n",
    "int f(int a, unsigned b) { return min(a, b) + max(1.0, 2.0f) + isfinite(1.0) + clock(); }",
    "template <class T> T max(T a, T) { return a; }\nlong f(long a) { return max(a, a); }",
    "__global__ void k(float4 *p) { __stcs(p, __ldcs(p + 1)); atomicAdd(p, p[1]); }",
    "void f(int n) { register int a = 0; dim3 grid{n, 1, 1}; int zeros[n] = {0}; }",
    "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }",
    "struct S { int x; __device__ S() : x(1) {} };\n__global__ void k() { __shared__ S s; }",
    "#include <omp.h>\nint f() { return omp_get_thread_num(); }",
    ("texture<uchar4, 2, cudaReadModeNormalizedFloat> t;\n"
     "__global__ void k(float4 *p) { *p = tex2D(t, 1, 1); }\n"
     "int f(cudaArray *a) { return cudaBindTextureToArray(t, a); }"),
    "int f(cudaDeviceProp p) { return cudaThreadSynchronize() + p.clockRate + p.totalConstMem; }",
    "typedef int &Reference;\nint g(int n) { char a[n]; return sizeof(Reference) + sizeof(a); }",
    "#include <cuda.h>\nstatic_assert(PROJECTS_OWN + N == 5);",
    ("struct P { static constexpr int S = 4; };\n"
     "struct M { const P &p; __device__ float f() const { constexpr float k = 1.f / p.S; return k; "
     "} };"),
    ("struct P { enum { S = 4 }; };\n"
     "template <int> struct A {};\n"
     "__device__ void f(P *p) { A<p->S> a; __shared__ int s[p->S]; }"),
    "struct M { static const int S = 4; int f() { constexpr int k = this->S; return k; } };",
    ("template <class T> __host__ __device__ T f(T v);\n"
     "template <class T> inline T f(T v) { return v; }\n"
     "__global__ void k(int *p) { *p = f(1); }"),
    ("template <class T> struct S { __device__ S(); int g(); };\n"
     "template <class T> S<T>::S() {}\n"
     "template <class T> __device__ int S<T>::g() { return 1; }\n"
     "__global__ void k() { S<int>().g(); }"),
    ("template <class T> __device__ T f(T);\n"
     "template <> int f<int>(int v) { return v; }"),
    ("template <class T, class = void> struct D {};\n"
     "template <class T> struct D<T, "
     "std::enable_if_t<__nv_is_extended_device_lambda_closure_type(T)>> {};"),
    ("template <class F> void f(F) { "
     "static_assert(__nv_is_extended_device_lambda_closure_type(F)); }\n"
     "void g() { f([] __device__ {}); }"),
    ("template <class T> struct P { template <int M> void run(); };\n"
     "template <class T> template <int M> void P<T>::run<M>() {}"),
    ("#include <cuda_fp16.h>\n"
     "extern \"C\"__global__ void k(half2 *p) { *p = {}; }"),
    ("__global__ void k(int *p) {\n"
     "#pragma unroll\n"
     "*p = umin(1, 2); }\n"
     "int f() { return umax(1, 2); }"),
    ("#define DEFINE(T) template <> inline T same<T>(T v) { return v; }\n"
     "template <class T> __host__ __device__ T same(T);\nDEFINE(int) DEFINE(float)"),
    ("struct P { static const int S = 4; };\n#define SAME(x) x\n"
     "int f(P *p) { constexpr int k = SAME(p[0].S); return k; }"),
    ("struct F { __device__ int operator()(); };\n"
     "template <class G> void f(G g) { decltype(g()) x; }\nvoid h() { f(F()); }"),
    "namespace n { struct S { __device__ int g(); }; }\nint n::S::g() { return 1; }",
    "__global__ void k() {}\nvoid f(unsigned n) { k<<<{n, 2}, {8}>>>(); }",
    "__global__ void k(float *p) { if (p > 0 && p >= NULL) *p = 1; }",
    ("extern const dim3 blockDim;\nextern const uint3 threadIdx;\n"
     "__global__ void k(int *p) { p[threadIdx.x] = blockDim.x; }"),
    ("#ifdef __CUDA_ARCH__\n__device__ int flip(int x) { return __brev(x); }\n"
     "#else\n#define flip(x) (x)\n#endif\n"
     "__global__ void k(int *p) { *p = flip(1); }\nint f() { return flip(2); }"),
    ("template <int M> struct S { template <int K> int go(int x) { return x; }\n"
     "template <int K, class T> int by(T x) { return x; } };\n"
     "template <int M> int f(S<M> s, S<M> *p) { return s.go<M>(1) + p->by<2>(3); }\n"
     "int g() { return f<1>({}, nullptr); }"),
    "#define ENDLESS ENDLESS + ENDLESS\n#if ENDLESS || defined(N)\n#include <map>\n#endif\n",
    "#include <library.h>\n__global__ void k(int *p) { *p = same(1); }",
    "#define HEADER \"launch.h\"\n#include HEADER\n",
};

START_TEST(nvcc_dialect_parses) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", dialect[_i]);
    scratch_write(&scratch, "launch.h", "__global__ void k();\nvoid f() { k << <1, 1 >> > (); }");
    scratch_write(&scratch, "include/cuda.h", "#define PROJECTS_OWN 1\n");
    scratch_write(&scratch, "system/library.h",
                  "template <class T> __host__ __device__ T same(T);\n"
                  "template <class T> T same(T value) { return value; }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--fail-on=never", "a.cu", "--", "-Iinclude",
                          "-isystem", "system", "-DN=4");
    ck_assert_msg(outcome.status == 0, "%s", outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

static const Example faults[] = {
    {"\n#include \"gone.h\"\n", "a.cu:2: cannot find the header 'gone.h'; add its folder"},
    {"int a;\nint f() { return 1 }\nint g() { x; }", "a.cu:2: expected ';'"},
    {"__device__ void f() {\n#ifdef __CUDA_ARCH__\nx;\n#endif\n}", "a.cu:3: use of undeclared"},
    {"#include <type_traits>\nstd::enable_if_t<false> *p;", "a.cu:2: no type named 'type'"},
    {"struct P { int n; };\nvoid f(P &p) { constexpr int k = p.n; }", "a.cu:2: "},
};

START_TEST(an_error_is_named_with_its_place) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", faults[_i].text);
    Outcome outcome = RUN(&scratch, "cudalint", "--format=json", "a.cu");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.output.data, "\"partial\"");
    ASSERT_CONTAINS(outcome.errors.data, faults[_i].expected);
    scratch_destroy(&scratch);
}
END_TEST

static const Example toolkits[] = {
    {"#define CUDART_VERSION 9020\n", "install CUDA 12 or 13"},
    {"#define CUDART_VERSION 13000\n", "cannot read the headers of CUDA 13.0"},
};

START_TEST(an_unusable_toolkit_is_refused) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", "");
    scratch_write(&scratch, "toolkit/include/cuda_runtime.h", "");
    scratch_write(&scratch, "toolkit/include/cuda_runtime_api.h", toolkits[_i].text);
    Outcome outcome =
        RUN(&scratch, "cudalint", "--no-cache", "--cuda-path=toolkit", "--format=json", "a.cu");
    ASSERT_CONTAINS(outcome.output.data, "\"failed\"");
    ASSERT_CONTAINS(outcome.errors.data, toolkits[_i].expected);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_device_pass_has_the_newest_architecture_and_assertions_stay_on) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "__global__ void k(int *p) {\n"
                  "#if __CUDA_ARCH__ == 860\n"
                  "  assert(*p != 12345);\n"
                  "#endif\n"
                  "}\n");
    Outcome outcome =
        RUN(&scratch, "cudalint", "--dump-ir", "a.cu", "--", "-DNDEBUG",
            "-gencode=arch=compute_86,code=sm_86", "-gencode=arch=compute_75,code=sm_75");
    ASSERT_CONTAINS(outcome.output.data, "12345");
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *text, *hollowed; // NULL if it stays as it is
} kernels[] = {
    {"__global__ void k(int = T{}) { if (a) { b; } } c;",
     "__global__ void k(int = T{}) {               } c;"},
    {"__global__ void k() {\n#define A b\n#if A\n#pragma unroll\nc\n#endif\n}",
     "__global__ void k() {\n#define A b\n#if A\n#pragma       \n \n#endif\n}"},
    {"__global__ void k(); void f() { a; }", NULL},
    {"__global__ T<U{1}> k() { a; }", NULL},
    {"__global__ void k() {\n#if A\n{\n#else\n{\n#endif\n}}", NULL},
    {"#if A\n__global__ void k() {\n#else\n__global__ void k(int) {\n#endif\na; }", NULL},
    {"__global__ void k() {\n#include \"body.h\"\n}", NULL},
};

START_TEST(a_kernel_is_hollowed_only_if_its_end_is_plain) {
    Arena *arena = arena_create();
    Bytes text = {arena_string(arena, kernels[_i].text), strlen(kernels[_i].text)};
    ck_assert_int_eq(hollow_kernels(text), kernels[_i].hollowed != NULL);
    ck_assert_str_eq(text.data, kernels[_i].hollowed ? kernels[_i].hollowed : kernels[_i].text);
    arena_destroy(arena);
}
END_TEST

// In each, the host's parse needs the body of the kernel after all.
static const char *const needed_kernels[] = {
    "#ifndef __CUDA_ARCH__\n__global__ void k(int *p) { p[threadIdx.x] = 1; }\n#endif\n"
    "typedef int Cell;",
    "#define OPEN {\n__global__ void k(int *p) { OPEN } p[threadIdx.x] = 1; }\ntypedef int Cell;",
    "template <class T> struct Box { T value; };\ntypedef Box<int> Cell;\n"
    "__global__ void k(Cell *p) { p[threadIdx.x].value = 1; }",
};

START_TEST(a_file_with_two_parses_loses_no_kernel) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  arena_format(scratch.arena,
                               "%s\n#ifndef __CUDA_ARCH__\nvoid f() { Cell *p; cudaMalloc(&p, 8); "
                               "k<<<1, 3>>>(p); }\n#endif\n",
                               needed_kernels[_i]));
    Outcome outcome = RUN(&scratch, "cudalint", "a.cu");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.output.data, "[out-of-bounds]");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_error_in_a_kernel_that_the_device_skips_is_seen) {
    static const char *const heads[] = {"", "template <class T>"};
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  arena_format(scratch.arena,
                               "#ifndef __CUDA_ARCH__\n"
                               "%s __global__ void k(int *p) { *p = missing; }\n#endif\n",
                               heads[_i]));
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "a.cu").errors.data, "only partly analysed");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_definition_without_its_specifiers_is_the_body) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "__device__ int f();\nint f() { return 12345; }\n"
                  "__global__ void k(int *p) { *p = f(); }");
    ASSERT_CONTAINS(RUN(&scratch, "cudalint", "--dump-ir", "a.cu").output.data,
                    "host device f() -> int {\n  return 12345");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(ndebug_selects_branches_and_keeps_the_assertions_that_compile) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "#include <assert.h>\n#include <cuda/std/cstdint>\n#define REQUIRE(x) assert(x)\n"
                  "int f(int n) {\n#ifndef NDEBUG\nint old = 111;\n#endif\n"
                  "assert(n != 222); assert(n > old); REQUIRE(old); return n; }");
    Outcome outcome = RUN(&scratch, "cudalint", "--dump-ir", "a.cu", "--", "-DNDEBUG");
    ck_assert_msg(outcome.status == 0, "%s", outcome.errors.data);
    ASSERT_CONTAINS(outcome.output.data, "assert (bool)(n != 222)");
    ASSERT_LACKS(outcome.output.data, "111");
    scratch_destroy(&scratch);
}
END_TEST

// The function returns what each macro expands to, which is its own name if it is not defined.
static const char MACRO_PROBE[] =
    "#define QUOTE(...) #__VA_ARGS__\n#define TEXT(...) QUOTE(__VA_ARGS__)\n"
    "__host__ __device__ const char *f() { return TEXT(BEGIN __CUDACC__ __NVCC__ __CUDA_ARCH__ "
    "__CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FAMILY_SPECIFIC__ "
    "__CUDA_ARCH_FEAT_SM90_ALL __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDA_API_VER_MAJOR__ "
    "__CUDA_API_VER_MINOR__ __CUDACC_RDC__ __CLANG_RDC__ __CUDACC_EWP__ __CUDACC_DEBUG__ "
    "__CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__ __CUDACC_DEVICE_ATOMIC_BUILTINS__ "
    "__NVCC_DIAG_PRAGMA_SUPPORT__ CUDA_DOUBLE_MATH_FUNCTIONS CUDA_API_PER_THREAD_DEFAULT_STREAM "
    "CUDART_VERSION __cplusplus NDEBUG _OPENMP _REENTRANT __OPTIMIZE__ __FAST_MATH__ linux STOP); "
    "}";

static const char *const MACRO_FLAGS[] = {
    "",
    "-gencode arch=compute_90a,code=sm_90a -std=c++20 -rdc=true -G --extended-lambda",
    "-gencode arch=compute_80,code=sm_90 -O2 -DNDEBUG --expt-relaxed-constexpr -Xcompiler -fopenmp",
    "-arch=compute_86 -code=sm_89 -std=c++14 -ewp -G -dopt=on --default-stream per-thread",
    "-rdc=true -rdc=false --use_fast_math -Xcompiler -pthread,-ffast-math",
};

static const char *probed(const Scratch *scratch, const char *text) {
    const char *start = strstr(text, "\"BEGIN"), *end = start ? strstr(start, "STOP") : NULL;
    ck_assert_msg(end, "no macros in:\n%.2000s", text);
    char *joined = arena_substring(scratch->arena, start, (size_t)(end - start));
    for (char *seam; (seam = strstr(joined, "\" \""));) // nvcc splits long literals
        memmove(seam, seam + 3, strlen(seam + 3) + 1);
    return joined;
}

static Outcome run_words(const Scratch *scratch, const char *command, const char *flags) {
    const char *words = arena_format(scratch->arena, "%s %s", command, flags);
    return scratch_run(scratch, (Command){.arguments = words_of_command(scratch->arena, words)});
}

// `nvcc -E` shows the device's pass, and `nvcc -cuda` the host's.
START_TEST(predefined_macros_are_those_of_nvcc) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", MACRO_PROBE);
    const char *flags = MACRO_FLAGS[_i];
    scratch_write(
        &scratch, "compile_commands.json",
        arena_format(
            scratch.arena,
            "[{\"directory\": \".\", \"file\": \"a.cu\", \"command\": \"nvcc -c a.cu %s\"}]",
            flags));
    const char *ours = RUN(&scratch, "cudalint", "--dump-ir", "a.cu").output.data;
    const char *device = run_words(&scratch, "nvcc -E a.cu", flags).output.data;
    ck_assert_int_eq(run_words(&scratch, "nvcc -cuda a.cu -o host.ii", flags).status, 0);
    ck_assert_str_eq(probed(&scratch, ours), probed(&scratch, scratch_read(&scratch, "host.ii")));
    ck_assert_str_eq(probed(&scratch, strstr(ours, "STOP")), probed(&scratch, device));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_header_that_hides_the_systems_is_named) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", "__global__ void k() {}");
    scratch_write(&scratch, "inc/features.h", "struct Feature {};");
    Outcome outcome = RUN(&scratch, "cudalint", "a.cu", "--", "-Iinc");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.errors.data, "inc/features.h hides the system's header");
    ASSERT_LACKS(outcome.errors.data, "g++");
    scratch_destroy(&scratch);
}
END_TEST

static size_t count_precompiled(const Scratch *scratch) {
    RUN(scratch, "cudalint", "--cache-dir=cache", "a.cu", "--", "-isystem", "sys");
    return strlen(RUN(scratch, "find", "cache", "-name", "*pch", "-printf", "x").output.data);
}

START_TEST(a_library_is_precompiled_once_its_missing_header_appears) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", "#include <library.h>\n");
    scratch_write(&scratch, "sys/library.h", "#include <dependency.h>\n");
    size_t before = count_precompiled(&scratch);
    scratch_write(&scratch, "sys/dependency.h", "");
    RUN(&scratch, "touch", "-d", "1 hour ago", "sys/dependency.h");
    ck_assert_uint_eq(count_precompiled(&scratch), before + 1);
    scratch_destroy(&scratch);
}
END_TEST

// Each is repeated between the start of a statement and "c;".
static const struct {
    const char *part;
    bool nests;
} REPEATED[] = {
    {"if (c == 1) c = 2; else ", true},
    {"if (c) { c = 1; c = 2; } else ", true},
    {"(int)", true},
    {"c + ", true},
    {"if (c) ", true},
    {"{ ; } ", false},
};

START_TEST(deep_nesting_is_refused) {
    Scratch scratch = scratch_create();
    Builder text = {0};
    for (int count = 0; count < 30000; count++)
        builder_format(scratch.arena, &text, "%s", REPEATED[_i].part);
    scratch_write(&scratch, "a.cu",
                  arena_format(scratch.arena, "void f(int c) {\n%s c; }", builder_text(&text)));
    Outcome outcome = RUN(&scratch, "cudalint", "a.cu");
    ck_assert_int_eq(outcome.status, REPEATED[_i].nests ? 2 : 0);
    if (REPEATED[_i].nests)
        ASSERT_CONTAINS(outcome.errors.data, "a.cu:2: the code nests too deeply");
    scratch_destroy(&scratch);
}
END_TEST

#define KERNEL "\n__global__ void __launch_bounds__(32) k() {}\n"

static const struct {
    const char *text, *flags, *expected;
} REMOVALS[] = {
    {"#ifdef USE_CUDA" KERNEL "#endif", "", "'k' is not checked: a test of USE_CUDA"},
    {"#ifndef GPU\n#else" KERNEL "#endif", "", "GPU"},
    {"#ifndef GPU\n#define GPU 0\n#endif\n#if defined(A) && GPU" KERNEL "#endif", "-DA", "of GPU"},
    {"#if 0\n#elif 1\n#if _GPU\nvoid f() { k<<<1, 1>>>(); }\n#endif\n#endif", "", "_GPU"},
    {"#if __CUDA_ARCH__ >= 800" KERNEL "#endif", "", "-arch="},
    {"#define K __global__\n#define L K void\n#if GPU\nL k() {}\n#endif", "", "'k' is not"},
    {"#define RUN(k) k<<<1, 1>>>()\nvoid f() {\n#if GPU\nRUN(k);\n#endif\n}", "", "'RUN' is not"},
    {"void f() {\n#ifdef GPU\ncudaFree(0);\n#endif\n}", "", "GPU removes all of this file's CUDA"},
    {"#ifdef GPU\n#include \"k.cuh\"\n#endif", "", "'k.cuh' is not checked"},
    // These stay silent.
    {"void f() {\n#ifdef DEBUG\ncudaDeviceSynchronize();\n#endif\n}", "", NULL},
    {"void f() { cudaFree(0);\n#ifdef PINNED\ncudaFreeHost(0);\n#endif\n}", "", NULL},
    {"#ifdef EXTRA\n#include \"k.cuh\"\n#endif\nvoid f() {}", "", NULL},
    {"#if !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__)\n"
     "#error a flag is missing\n#endif",
     "-DOTHER", NULL},
    {"#if __CUDA_ARCH__ >= 800" KERNEL "#endif", "-arch=sm_75", NULL},
    {"#if __CUDA_ARCH__ >= 800" KERNEL "#endif", "-arch=sm_80", NULL},
    {"#if 0" KERNEL "#endif", "", NULL},
    {"#ifdef GPU\n#if 0" KERNEL "#endif\n#endif", "", NULL},
    {"#ifdef USE_HIP" KERNEL "#else" KERNEL "#endif", "", NULL},
    {"#ifdef __HIPCC__" KERNEL "#endif", "", NULL},
    {"#ifdef USE_CUDA" KERNEL "#endif", "-UUSE_CUDA", NULL},
    {"#ifndef CPU_ONLY" KERNEL "#endif", "-DCPU_ONLY", NULL},
    {"#define GPU 0\n#if GPU" KERNEL "#endif", "", NULL},
    {"#ifdef GPU\n__global__ void declared();\n#endif", "", NULL},
};

START_TEST(kernels_that_want_a_flag_do_not_pass) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", REMOVALS[_i].text);
    Outcome outcome = run_words(&scratch, "cudalint --select coverage a.cu --", REMOVALS[_i].flags);
    ck_assert_msg(outcome.status == (REMOVALS[_i].expected ? 1 : 0), "%s", outcome.output.data);
    if (REMOVALS[_i].expected)
        ASSERT_CONTAINS(outcome.output.data, REMOVALS[_i].expected);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_database_decides_macros_and_clang_needs_no_flag_for_lambdas) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "#ifdef GPU" KERNEL "#endif\nvoid f() { auto g = [] __device__ {}; }");
    scratch_write(&scratch, "compile_commands.json",
                  "[{\"directory\": \".\", \"file\": \"a.cu\", \"command\": \"clang++ -c a.cu\"}]");
    Outcome outcome = RUN(&scratch, "cudalint", "--select", "build,preprocessed-kernel");
    ck_assert_msg(outcome.status == 0, "%s", outcome.output.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(host_code_that_cannot_be_decoded_does_not_pass) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu", "int x;");
    static const char wide[] = "\xFF\xFEi\0n\0t\0";
    ck_assert(file_replace(scratch_path(&scratch, "host.cpp"), wide, sizeof wide - 1));
    Outcome outcome = RUN(&scratch, "cudalint");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.errors.data, "host.cpp: it is saved as UTF-16");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_c_file_may_call_the_runtime) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.c",
                  "#include <cuda_runtime.h>\n"
                  "int main(void) { int class = sizeof(int); cudaThreadSynchronize(); return 0; }");
    Outcome outcome = RUN(&scratch, "cudalint", "a.c");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.output.data, "[unchecked-call]");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_kernel_is_hollowed_only_if_its_end_is_plain, 0, COUNT_OF(kernels));
    tcase_add_loop_test(tests, a_file_with_two_parses_loses_no_kernel, 0, COUNT_OF(needed_kernels));
    tcase_add_loop_test(tests, an_error_in_a_kernel_that_the_device_skips_is_seen, 0, 2);
    tcase_add_loop_test(tests, respelling_keeps_every_offset, 0, COUNT_OF(respellings));
    tcase_add_loop_test(tests, constant_text_is_evaluated, 0, COUNT_OF(constants));
    tcase_add_loop_test(tests, nvcc_dialect_parses, 0, COUNT_OF(dialect));
    tcase_add_loop_test(tests, an_error_is_named_with_its_place, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, an_unusable_toolkit_is_refused, 0, COUNT_OF(toolkits));
    tcase_add_test(tests, the_device_pass_has_the_newest_architecture_and_assertions_stay_on);
    tcase_add_test(tests, a_definition_without_its_specifiers_is_the_body);
    tcase_add_test(tests, ndebug_selects_branches_and_keeps_the_assertions_that_compile);
    tcase_add_loop_test(tests, predefined_macros_are_those_of_nvcc, 0, COUNT_OF(MACRO_FLAGS));
    tcase_add_test(tests, a_header_that_hides_the_systems_is_named);
    tcase_add_test(tests, a_library_is_precompiled_once_its_missing_header_appears);
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, COUNT_OF(REPEATED));
    tcase_add_loop_test(tests, kernels_that_want_a_flag_do_not_pass, 0, COUNT_OF(REMOVALS));
    tcase_add_test(tests, a_database_decides_macros_and_clang_needs_no_flag_for_lambdas);
    tcase_add_test(tests, host_code_that_cannot_be_decoded_does_not_pass);
    tcase_add_test(tests, a_c_file_may_call_the_runtime);
}
