// Programs that are larger than some limit of the executor. Each must still be checked, or say that
// it was not.
#include "base/text.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

// A program in three parts, the second repeated with its number in place of `%1$d`.
typedef struct {
    const char *start, *repeated;
    int count;
    const char *end;
    const char *wanted, *unwanted; // in the JSON report
} Program;

#define SUM_KERNEL                                                                                 \
    "#define FOUR(x) x x x x\n"                                                                    \
    "__global__ void sum(float *p, int j) { float s = 0; FOUR(FOUR(FOUR(s += p[threadIdx.x] * "    \
    "j;))) p[threadIdx.x] = s; }\n"
#define TAIL_KERNEL                                                                                \
    "#include <cassert>\nint get();\n"                                                             \
    "__global__ void k(float *o, int n) { o[n - 1 - (blockIdx.x * 256 + threadIdx.x)] = 1; }\n"
#define TAIL_LAUNCH "float *d; cudaMalloc(&d, n * sizeof(float)); k<<<64, 256>>>(d, n); }"
#define HEAVY_HOST_CODE                                                                            \
    "#define FOUR(x) x x x x\n"                                                                    \
    "int mix(int a) { FOUR(FOUR(FOUR(FOUR(a = a % 7 + 1;)))) return a; }\n"
#define FREED "void work(); int main(int c, char **) { float *d; cudaMalloc(&d, 4); cudaFree(d);\n"
#define FREE_TWICE "float *d; cudaMalloc(&d, 4); cudaFree(d); cudaFree(d);"
#define NO_FINDING "\"severity\""

static const Program programs[] = {
    // Launches from many places, and from one.
    {SUM_KERNEL "int main() { float *d; cudaMalloc(&d, 128); cudaMemset(d, 0, 128);\n",
     "sum<<<1, 32>>>(d, %1$d);\n", 4000, "sum<<<1, 64>>>(d, 0); }", "out-of-bounds", "\"budget\""},
    {SUM_KERNEL "void go(float *p, int j) { sum<<<1, 32>>>(p, j); }\n"
                "int main() { float *d, h[32]; cudaMalloc(&d, 128);\n",
     "go(d, %1$d);\n", 8000, "go(h, 0); }", "host-pointer-on-device", NULL},
    {SUM_KERNEL "void go(float *p, int j) { sum<<<1, 32>>>(p, j); }\n"
                "int main() { float *d; cudaMalloc(&d, 128);\n",
     "go(d, %1$d);\n", 8000, "}", "unfinished-analysis", NULL},
    // A costly run stands for the same launch in later iterations, and not for one with other
    // inputs.
    {"__global__ void k(float *p, int j) { float t = 0;\n", "t += p[threadIdx.x] * %1$d;\n", 30000,
     "p[j] = t; } void f(int n, int m) { float *d; cudaMalloc(&d, 4); cudaMemset(d, 0, 4);\n"
     "for (int i = 0; i < 16; i++) if (n > i) k<<<n, 1>>>(d, i == 15); }",
     "out-of-bounds", "\"budget\""},
    // A run that read a constant stands for a later launch only while the constant is the same.
    {"__constant__ int at; __global__ void k(int *p) { p[at] = 1; }\n"
     "void go(int *p) { k<<<1, 1>>>(p); }\n"
     "int main() { int *d, v = 0; cudaMalloc(&d, 4); cudaMemcpyToSymbol(at, &v, 4);\n",
     "go(d);\n", 2, "v = 1; cudaMemcpyToSymbol(at, &v, 4); go(d); }", "out-of-bounds", NULL},
    // What holds on all of many paths still holds where they meet, and what holds on one does not.
    {"int g(int); void drop(float *d) { cudaFree(d);\n", "if (g(%1$d)) return;\n", 301,
     "} int main() { float *d; cudaMalloc(&d, 4); drop(d); cudaFree(d); }", "double-free", NULL},
    {"int g(int); int pick() {\n", "if (g(%1$d)) return 1;\n", 301,
     "return 0; } int main() { float *d; cudaMalloc(&d, 4); int picked = pick();\n"
     "if (picked) cudaFree(d); if (!picked) cudaFree(d); }",
     NULL, NO_FINDING},
    // A guard that is shortened keeps its tests of threads, and what it drops makes no finding.
    {"__global__ void k(int *p) { __shared__ int s; if (threadIdx.x) return;\n",
     "if (p[%1$d]) return;\n", 600, "s = threadIdx.x; *p = s; }", NULL, NO_FINDING},
    {"int g(int); void f(int n) { float *d; cudaMalloc(&d, 4); if (n == 77) cudaFree(d);\n",
     "if (n == %1$d) return;\n", 600, "cudaFree(d); }", NULL, "double-free"},
    // A return past many variables still runs the destructors among them, and ends them all.
    {"int g(int *); struct Owner { float *d; ~Owner() { cudaFree(d); } };\n"
     "void f(float *d) { int first; g(&first); Owner owner{d};\n",
     "int v%1$d; g(&v%1$d);\n", 300,
     "return; } int main() { float *d; cudaMalloc(&d, 4); f(d); cudaFree(d); }", "double-free",
     NULL},
    {"int g(int *); void f(int **out) { int first = 0; *out = &first;\n", "int v%1$d; g(&v%1$d);\n",
     300,
     "return; } int main() { int *p, *d; cudaMalloc(&d, 4); f(&p);\n"
     "cudaMemcpy(d, p, 4, cudaMemcpyHostToDevice); }",
     "use-after-", NULL},
    // An instantiation that is checked apart from its launch still has that launch's block.
    {SUM_KERNEL "template <int N> __global__ void fill(float *p) { __shared__ float s[64]; "
                "s[threadIdx.x] = 1; s[threadIdx.x + 32] = threadIdx.x; *p = N; }\n"
                "template <int N> void go(float *p) { fill<N><<<1, 32>>>(p); }\n"
                "int main() { float *d; cudaMalloc(&d, 128); cudaMemset(d, 0, 128); go<0>(d);\n",
     "sum<<<1, 32>>>(d, %1$d);\n", 4000, "go<1>(d); }", "unknown arguments", "shared-memory-race"},
    // Plain host code uses up the steps, and the calls that concern CUDA still run.
    {HEAVY_HOST_CODE
     "void release(float *p) { cudaFree(p); }\n"
     "int main() { float *d, *e; cudaMalloc(&d, 4); cudaMalloc(&e, 4); release(e);\n",
     "mix(%1$d);\n", 400, "release(d); release(d); }", "double-free", "\"budget\""},
    {HEAVY_HOST_CODE "__global__ void k(int *p) { *p = 1; }\n"
                     "int main() { int *m; cudaMallocManaged(&m, 4); k<<<1, 1>>>(m);\n",
     "mix(%1$d);\n", 400, "return *m; }", "host-access-before-sync", "\"budget\""},
    // A kernel with many accesses, and one with many calls.
    {"__global__ void k(float *p) { __shared__ float s[4]; float t = 0;\n",
     "t += p[threadIdx.x + %1$d];\n", 7000, "s[4] = t; }", "out-of-bounds", "\"budget\""},
    {"__device__ float at(const float *s, int i) { return s[i] * 2 + 1; }\n"
     "__global__ void k(float *p) { float t = 0, s[4] = {};\n",
     "t += at(p, %1$d);\n", 7000, "*p = at(s, 4); }", "out-of-bounds", "\"budget\""},
    // Facts that rule a fault out are kept, or their symbols are no longer trusted.
    {TAIL_KERNEL "void f() {\n", "assert(get() > %1$d);\n", 60,
     "int n = get(); assert(n >= 16384); assert(get() > 0);" TAIL_LAUNCH, NULL, "out-of-bounds"},
    {TAIL_KERNEL "void f() {\n", "int v%1$d = get(); assert(v%1$d > 0);\n", 60,
     "int n = get(); assert(n >= 16384); int m = get(); assert(m > 0);" TAIL_LAUNCH, NULL,
     "out-of-bounds"},
    {TAIL_KERNEL "void f(int n, int m) { assert(m >= 16384); assert(n > m);\n", "", 0, TAIL_LAUNCH,
     NULL, "out-of-bounds"},
    {TAIL_KERNEL
     "void f(int n, bool big) { if (big) assert(n >= 16384); get(); if (!big) return;\n",
     "", 0, TAIL_LAUNCH, NULL, "out-of-bounds"},
    // An instantiation on a path that is never taken, and a template with none.
    {"template <int N> __global__ void k() { __shared__ int s[N]; s[N] = 1; }\n", "", 0,
     "int main() { int on = 0; if (on) k<4><<<1, 1>>>(); }", "out-of-bounds", "not-entered"},
    {"template <int N> __global__ void k() {}\n", "", 0, "int main() {}", "\"template\"", NULL},
    {"void fill(float *);\n", "", 0, "int main() { float *d; cudaMalloc(&d, 4); fill(d); }",
     "'fill' is given CUDA memory", NULL},
    {"void fill(float *);\n", "", 0, "int main() { float h[4]; fill(h); }", NULL, "\"no-body\""},
    // Handlers see what their block leaves alone, and disturb nothing after them.
    {FREED, "", 0, "try { work(); } catch (...) { cudaFree(d); } }", "double-free", NULL},
    {FREED, "", 0, "try { throw 1; } catch (int) {} cudaFree(d); }", "double-free", NULL},
    {FREED, "", 0, "try { cudaMalloc(&d, 4); work(); cudaFree(d); } catch (...) { cudaFree(d); } }",
     NULL, NO_FINDING},
    {"struct Fault { int *code; }; struct Job { float *d; }; void work();\n", "", 0,
     "int main() { Job j; try { cudaMalloc(&j.d, 4); work(); } catch (const Fault &f) {\n"
     "cudaFree(j.d); return *f.code; } catch (int *code) { return *code; } cudaFree(j.d); }",
     NULL, NO_FINDING},
    {"__global__ void k(int *p) { *p += 1; } void work();\n", "", 0,
     "int main() { int *m; cudaMallocManaged(&m, 4); *m = 0; cudaStream_t s, t; "
     "cudaStreamCreate(&s);\n"
     "cudaStreamCreate(&t); try { k<<<1, 1, 0, s>>>(m); } catch (...) { k<<<1, 1, 0, t>>>(m); }\n"
     "cudaStreamSynchronize(s); return *m; }",
     NULL, NO_FINDING},
    // A loop made of a goto forgets only what it changes. A jump that is not followed says so.
    {FREED, "", 0, "again: if (c--) goto again; cudaFree(d); }", "double-free", NULL},
    {FREED, "", 0, "again: if (c-- < 2) cudaFree(d); cudaMalloc(&d, 4); if (c) goto again; }", NULL,
     NO_FINDING},
    {FREED, "", 0, "goto test; body: work(); test: if (c--) goto body; }", "unfinished-analysis",
     NULL},
    // The base case of a recursion, near and far, and the end of a long chain of calls.
    {"void r(float *d, int n) { if (n) r(d, n - 1); else cudaFree(d); }\n" FREED, "", 0,
     "r(d, 10); }", "double-free", NULL},
    {"void r(float *d, int n) { if (n) r(d, n - 1); else cudaFree(d); }\n" FREED, "", 0,
     "r(d, 1000); }", "double-free", NULL},
    {"template <int N> void f(float *d) { if constexpr (N) f<N - 1>(d); else cudaFree(d); "
     "}\n" FREED,
     "", 0, "f<200>(d); }", "unfinished-analysis", NULL},
    // Code that only another file calls, and a virtual call on one of two objects.
    {"void keep(void (*)());\n", "", 0, "int main() { keep([] {" FREE_TWICE "}); }", "double-free",
     NULL},
    {"template <class F> void keep(F);\n", "", 0, "int main() { keep([] {" FREE_TWICE "}); }",
     "double-free", NULL},
    {"void keep(void (*)()); template <class T> void f() {" FREE_TWICE "}\n", "", 0,
     "int main() { keep(f<int>); }", "double-free", NULL},
    {"#include <thread>\n", "", 0, "int main() { std::thread([] {" FREE_TWICE "}).join(); }",
     "double-free", NULL},
    {"template <class T> struct A { A() {" FREE_TWICE "} };\n", "", 0, "A<int> a; int main() {}",
     "double-free", NULL},
    {"struct A { virtual void f() = 0; }; void keep(A *);\n", "", 0,
     "template <class T> struct B : A { void f() {" FREE_TWICE "} };\n"
     "int main() { keep(new B<int>); }",
     "double-free", NULL},
    {"struct A { virtual void f(float *) {} };\n"
     "struct B : A { void f(float *d) { cudaFree(d); } };\n" FREED,
     "", 0, "A *a = c > 1 ? new A : new B; a->f(d); }", "double-free", NULL},
    // Constant objects that other code fills while they are built.
    {"__global__ void k() {}\nstruct Shape { int threads, blocks; Shape() { "
     "cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, k, 0, 0); } };\n",
     "", 0, "void f() { static const Shape s; k<<<s.blocks, s.threads>>>(); }", NULL,
     "invalid-launch-shape"},
    {"__global__ void k(int *p) { *p = 1; }\nstruct Buffer { int *data; Buffer(); };\n", "", 0,
     "int main() { const Buffer b; k<<<1, 1>>>(b.data); }", NULL, "unset-pointer"},
};

START_TEST(large_programs_are_checked_or_say_so) {
    const Program *program = &programs[_i];
    Scratch scratch = scratch_create();
    Builder source = {0};
    builder_format(scratch.arena, &source, "%s", program->start);
    for (int number = 0; number < program->count; number++)
        builder_format(scratch.arena, &source, program->repeated, number);
    builder_format(scratch.arena, &source, "%s\n", program->end);
    scratch_write(&scratch, "a.cu", builder_text(&source));
    Outcome outcome =
        RUN(&scratch, "cudalint", "--format", "json", "--ignore", "error-check", "a.cu");
    ck_assert_msg(outcome.status < 2, "%.2000s", outcome.errors.data);
    if (program->wanted)
        ASSERT_CONTAINS(outcome.output.data, program->wanted);
    if (program->unwanted)
        ASSERT_LACKS(outcome.output.data, program->unwanted);
    scratch_destroy(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, large_programs_are_checked_or_say_so, 0, COUNT_OF(programs));
}
