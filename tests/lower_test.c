// Tests the lowering of CUDA C++: the IR of small programs, and the values that the engine computes
// from the programs in tests/lower.
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "cuda/frontend.h"
#include "ir/print.h"
#include "project/analyze.h"
#include "project/toolkit.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static IrUnit *load_file(Arena *arena, const char *path) {
    Job *job = NEW(arena, Job);
    *job = (Job){.path = path,
                 .language = text_ends_with(path, ".c") ? LANGUAGE_C : LANGUAGE_CUDA,
                 .build = {.standard = text_ends_with(path, ".c") ? NULL : "c++20"},
                 .toolkit = toolkit_find(arena),
                 .cache_folder =
                     arena_format(arena, "%s/tests/lower-cache", getenv("CUDALINT_BUILD"))};
    ck_assert(folder_create(arena, job->cache_folder));
    return cuda_load(arena, job);
}

// A program, loaded and printed.
typedef struct {
    Scratch scratch;
    IrUnit *unit;
    const char *text;
} Program;

static Program load_named(const char *name, const char *source) {
    Program program = {.scratch = scratch_create()};
    program.unit = load_file(program.scratch.arena, scratch_write(&program.scratch, name, source));
    program.text = ir_print(program.unit);
    return program;
}

static Program load(const char *source) {
    Program program = load_named("a.cu", source);
    ck_assert_msg(program.unit->status == STATUS_ANALYZED, "%s", program.unit->reason);
    return program;
}

static void unload(Program *program) {
    program->unit->close(program->unit);
    scratch_destroy(&program->scratch);
}

static const char *const VALUE_PROGRAMS[] = {"scalars", "classes", "lifetimes", "templates"};

START_TEST(programs_compute_what_they_expect) {
    Arena *arena = arena_create();
    const char *path = arena_format(arena, "tests/lower/%s.cu", VALUE_PROGRAMS[_i]);
    IrUnit *unit = load_file(arena, path_resolve(arena, ".", path));
    ck_assert_msg(unit->status == STATUS_ANALYZED, "%s", unit->reason);
    Findings findings = analyze(unit, &(AnalysisOptions){0});
    int finishes = 0;
    EACH(finding, &findings) {
        if (!text_equal((*finding)->rule, "wrong-release"))
            continue;
        const char *text = ir_source_text(unit, (*finding)->location);
        ck_assert_msg(text_equal(text, "FINISH()"), "%s:%u: %s", path, (*finding)->location.line,
                      text);
        finishes++;
    }
    ck_assert_int_eq(finishes, 1);
    unit->close(unit);
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *source, *wanted, *unwanted;
} FACTS[] = {
    {"__global__ void k(int *p) { p[threadIdx.y] = warpSize; dim3 b = blockIdx; }",
     "p[threadIdx.y] = 32", "opaque"},
    {"__global__ void k(int); void f(cudaStream_t s) { k<<<1, 2, 3, s>>>(4); }",
     "(unsigned long)3, (void *)s>>>(4)", NULL},
    {"__global__ void k(int n) { if (n) k<<<1, 2>>>(n - 1); }", ">>>((n - 1))", "opaque"},
    {"void f(void (*kernel)(int)) { kernel<<<1, 2>>>(4); }", "kernel<<<", "opaque"},
    {"template <int N> __global__ void k(int *p) { if (*p && N > 1) *p = 7; else *p = 8; }\n"
     "template __global__ void k<1>(int *);",
     "*p = 8", "*p = 7"},
    {"template <bool B> __global__ void k(int *p) { if (*p) goto in; if (B) { in: *p = 7; } }\n"
     "template __global__ void k<false>(int *);",
     "*p = 7", NULL},
    {"void g(int, int);\n#define G() g(__LINE__, 3)\nvoid f() { G(); }", "g(__LINE__, 3)", NULL},
    {"const size_t bytes = 4 * sizeof(float); size_t f() { return bytes; }",
     "return ((unsigned long)4 * sizeof(float))", NULL},
    {"constexpr size_t bytes(int n) { return n * sizeof(int); } size_t f() { return bytes(2); }",
     "return bytes(2)", NULL},
    {"constexpr int twice(int n) { return 2 * n; } int f() { return twice(2) / 3; }",
     "return (4 / 3)", NULL},
    {"int f(int a, int b) { return a < b ? a : b; }", "((a < b) ? a : b)", "&a"},
    {"#include <assert.h>\nvoid f(int n) { assert(n > 0); }", "assert (bool)(n > 0)",
     "__assert_fail"},
    {"int f(int n) { return n ? n : throw 1; }", "stop", "opaque"},
    {"void f(int n) { double rows[n][2]; }", "sizeof(double))) bytes", NULL},
    {"__device__ int f(int x) { asm(\"neg %0, %1;\" : \"=r\"(x) : \"r\"(x)); return x; }",
     "x = opaque\"neg $0, $1;\"(x)", NULL},
    {"__device__ void f() { asm volatile(\"bar.sync 0;\" ::: \"memory\"); }", "__syncthreads()",
     "opaque"},
    {"__device__ void f(int b) { asm(\"{ .reg .b32 r; mapa.shared::cluster.u32 r, %0, 1; \"\n"
     "\"mbarrier.arrive.shared::cluster.b64 _, [r + 8]; }\" :: \"r\"(b)); }",
     "cuda::ptx::mbarrier_arrive((", "opaque"},
    {"struct S { int a : 3; }; int f(S *s) { return s->a; }", "opaque()", NULL},
    {"void f() { char text[8] = \"a\\n\"; }", "copy<char[3]>(\"a\\x0a\" to &text)", NULL},
    {"#include <vector>\nint f() { std::vector<int> v(2); for (int x : v) return x; return 0; }",
     "x = *std::vector::operator[](", "begin"},
    {"#include <vector>\nvoid f() { std::vector<int> v; }", "defer std::vector::~vector(&v)", NULL},
    {"#include <vector>\nstruct S { std::vector<int> v; }; void f() { S s{{1, 2}}; }", ".count = 2",
     "opaque"},
    {"void f(float4 *a, dim3 b) { a[0] = a[1]; dim3 c = b; }", "copy<float4>(&a[1] to &a[0])",
     "dim3::dim3"},
    {"template <class T> __global__ void k(T *p) { *p = 1; }\n"
     "template __global__ void k<short>(short *);",
     "kernel k<short>(", NULL},
    {"__global__ void k() { extern __shared__ float s[]; s[0] = 0; }", "extern shared s: float[]",
     NULL},
    {"__managed__ int m; __constant__ int c[2] = {1}; int f() { return m + c[0]; }",
     "managed m: int", NULL},
    {"#ifdef DEBUG\n#define LAST() cudaGetLastError()\n#else\n#define LAST()\n#endif\n"
     "#define AFTER() LAST()\nvoid g(); void f() { AFTER(); g(); }",
     "(void)cudaGetLastError()\n  g()", NULL},
    {"void g(); void f() { { g();\n#ifdef DEBUG\ncudaPeekAtLastError();\n#endif\n} }",
     "g()\n    (void)cudaGetLastError()", NULL},
    {"void f() {\n#if 0\ncudaGetLastError();\n#endif\n}", "host f()", "cudaGetLastError"},
    {"__host__ __device__ int f() {\n#ifdef __CUDA_ARCH__\nreturn 1;\n#endif\nreturn 2; }",
     "as the device compiler sees it: host device f() -> int {\n  return 1", NULL},
    {"template <class F> __global__ void k(F f) { f(); }\n"
     "void g(int *p) { k<<<1, 1>>>([p] __device__ {\n#ifdef __CUDA_ARCH__\n*p = 7;\n#endif\n}); }",
     "*this->p = 7", "remark"},
    {"struct S {\n#ifdef __CUDA_ARCH__\nint extra;\n#endif\nint n; };\n"
     "__global__ void k(S) {} void f() { k<<<1, 1>>>(S{}); }",
     "remark at line 6: arch-dependent-layout S 4:8", NULL},
    {"template <int N> __global__ void k() {}\nvoid f() {\n#ifndef __CUDA_ARCH__\n"
     "k<1><<<1, 1>>>();\n#endif\n}",
     "remark at line 4: arch-dependent-launch", NULL},
};

START_TEST(the_ir_shows) {
    Program program = load(FACTS[_i].source);
    ASSERT_CONTAINS(program.text, FACTS[_i].wanted);
    if (FACTS[_i].unwanted)
        ASSERT_LACKS(program.text, FACTS[_i].unwanted);
    unload(&program);
}
END_TEST

static const struct {
    const char *statement, *span;
    IrKind kind;
    bool in_macro;
} SPANS[] = {
    {"g(n * /* , */ 2);", "n * /* , */ 2", IR_BINARY, false},
    {"g(N * sizeof(int));", "N * sizeof(int)", IR_BINARY, false},
    {"g(N * sizeof(int));", "sizeof(int)", IR_SIZEOF, false},
    {"SAME(g(n * sizeof(int)));", "n * sizeof(int)", IR_BINARY, false},
    {"SAME(g(n * sizeof(int)));", "sizeof(int)", IR_SIZEOF, false},
    {"SAME(g(n + N));", "n + N", IR_BINARY, false},
    {"SAME(g(n));", "g(n)", IR_CALL, false},
    {"SAME(n) = 1;", "SAME(n) = 1", IR_STORE, false},
    {"g(TIMES(n, 2));", "TIMES(n, 2)", IR_BINARY, true},
    {"g(TIMES(n, 2) + 1);", "TIMES(n, 2) + 1", IR_BINARY, false},
    {"g(1 + SAME(n));", "1 + SAME(n)", IR_BINARY, false},
    {"CALL(n);", "CALL(n)", IR_CALL, true},
    {"k<<<1, N>>>(\n);", "k<<<1, N>>>(\n)", IR_LAUNCH, false},
};

typedef struct {
    IrKind kind;
    const IrNode *found;
} NodeSearch;

static void find_first(const IrNode *node, void *context) {
    NodeSearch *search = context;
    if (!search->found && node->kind == search->kind)
        search->found = node;
}

START_TEST(a_span_covers_its_expression) {
    Arena *arena = arena_create();
    Program program = load(arena_format(arena,
                                        "\xEF\xBB\xBF#define N 4\n#define SAME(x) x\n"
                                        "#define TIMES(a, b) a * b\n#define CALL(x) g(x)\n"
                                        "void g(long); __global__ void k();\nvoid f(int n) { %s }",
                                        SPANS[_i].statement));
    NodeSearch search = {.kind = SPANS[_i].kind};
    ir_walk(ir_body(program.unit, program.unit->functions.items[0]), find_first, &search);
    ck_assert_ptr_nonnull(search.found);
    ck_assert_str_eq(ir_source_text(program.unit, search.found->location), SPANS[_i].span);
    ck_assert_int_eq(search.found->location.in_macro, SPANS[_i].in_macro);
    unload(&program);
    arena_destroy(arena);
}
END_TEST

START_TEST(functions_have_their_attributes) {
    Program program =
        load("\xEF\xBB\xBF[[noreturn]] void die() { throw 0; }\n"
             "constexpr int warps = 4;\n"
             "template <class T, int N> __global__ void __launch_bounds__(warps * (N + 2), 2)\n"
             "k(const T *__restrict__ in, volatile T *out) {}\n"
             "template __global__ void k<int, 30>(const int *, volatile int *);\n");
    ck_assert_int_eq(program.unit->functions.count, 2);
    const IrFunction *die = program.unit->functions.items[0];
    const IrFunction *kernel = program.unit->functions.items[1];
    ck_assert(die->is_noreturn && die->on_host && !die->on_device);
    ck_assert_int_eq(die->location.column, 19);
    ck_assert(kernel->is_kernel && !kernel->is_library);
    ck_assert_int_eq(kernel->max_threads, 128);
    IrVariable *const *parameters = kernel->parameters.items;
    ck_assert(parameters[0]->is_restrict && parameters[0]->type->const_target);
    ck_assert(parameters[1]->is_volatile && parameters[1]->type->volatile_target);
    unload(&program);
}
END_TEST

START_TEST(kernels_are_listed_where_their_functions_are) {
    Program program =
        load("template <class F> __global__ void run(F f);\n"
             "template <class F> __global__ void run(F f) { f(1); }\n"
             "namespace n { template <int N> __global__ void unused() {} }\n"
             "template <int N> __global__ void named() {}\n"
             "template __global__ void named<1>();\n"
             "__global__ void plain() { [] __device__ {}(); }\n"
             "void host() { run<<<1, 1>>>([] __device__(int) {}); [] __host__ __device__ {}(); }\n"
             "void generic() { run<<<1, 1>>>([] __device__(auto) {}); }\n"
             "template <class T> struct S {\n"
             "  void used() { run<<<1, 1>>>([] __device__(T) {}); }\n"
             "  void idle() { run<<<1, 1>>>([] __device__(T) {}); } };\n"
             "void use() { S<int>().used(); }\n"
             "#ifdef __CUDA_ARCH__\n__global__ void hidden() {}\n#endif\n");
    Builder text = {0};
    EACH(kernel, &program.unit->coverage.kernels) {
        Location place = kernel->subject.location;
        builder_format(program.scratch.arena, &text, "%s %u:%u%s, ", kernel->subject.name,
                       place.line, place.column, kernel->is_compiled ? "" : " unused");
    }
    ck_assert_str_eq(builder_text(&text),
                     "run 2:36, n::unused 3:48 unused, named 4:34, plain 6:17, host::lambda 7:29, "
                     "host::lambda 7:53, generic::lambda 8:32, S::used::lambda 10:31, "
                     "S::idle::lambda 11:31 unused, hidden 14:17, ");
    ASSERT_CONTAINS(program.text, "kernel named<1>(");
    ASSERT_CONTAINS(program.text, "kernel hidden(");
    unload(&program);
}
END_TEST

static const struct {
    const char *text;
    IrEffects effects;
} ASSEMBLY[] = {
    {"rcp.approx.ftz.f32 %0, %0; // bar.sync", 0},
    {"{ .reg .pred p; setp.ne.b32 p, %0, 0; L%=: @!p bra L%=; cvta.to.shared.u64 %0, %0; }", 0},
    {"mov.u32 %0, %%laneid; ld.local.u32 %0, [%0];", 0},
    {"ld.global.nc.u32 %0, [%0];", EFFECT_READS | EFFECT_GLOBAL},
    {"{@%%p1 red.shared::cta.add.u32 [%0], 1;}", EFFECT_READS | EFFECT_WRITES | EFFECT_SHARED},
    {"ld.acquire.gpu.u32 %0, [%0];", EFFECT_READS | EFFECT_GENERIC | EFFECT_ORDERS},
    {"ldmatrix.sync.aligned.x1.m16n16.b8 {%0}, [%0];", EFFECT_READS | EFFECT_SHARED},
    {"@p cp.async.xx.shared.global [%0], [%0], 4;",
     EFFECT_READS | EFFECT_WRITES | EFFECT_SHARED | EFFECT_GLOBAL},
    {"fence.sc.cta;", EFFECT_ORDERS},
    {"membar.gl;", EFFECT_ORDERS},
    {"bar.red.popc.u32 %0, 0, 64, p;", EFFECT_BARRIER | EFFECT_ORDERS},
    {"add.u32 %0, %0, 1; frobnicate %0;", EFFECT_UNKNOWN},
};

START_TEST(assembly_is_read_by_instruction) {
    Arena *arena = arena_create();
    Program program = load(arena_format(
        arena, "__device__ void f(int x) { asm(\"%s\" : \"+r\"(x)); }", ASSEMBLY[_i].text));
    NodeSearch search = {.kind = IR_OPAQUE};
    ir_walk(ir_body(program.unit, program.unit->functions.items[0]), find_first, &search);
    ck_assert_uint_eq(search.found->effects, ASSEMBLY[_i].effects);
    unload(&program);
    arena_destroy(arena);
}
END_TEST

START_TEST(c_is_lowered_too) {
    Program program = load_named("a.c", "struct P { int x, y[2]; };\n"
                                        "int f(struct P *p) { *p = (struct P){.y[1] = 3}; "
                                        "for (; p->x;) p->x--; return !p; }");
    ck_assert_int_eq(program.unit->status, STATUS_ANALYZED);
    ASSERT_CONTAINS(program.text, ".y[1] = 3");
    ASSERT_CONTAINS(program.text, "loop ((bool)p->x; )");
    ASSERT_LACKS(program.text, "opaque");
    unload(&program);
}
END_TEST

START_TEST(code_with_errors_keeps_its_effects) {
    Program program = load_named("a.cu", "int g(); void f(int n) { missing(&n, g()); }");
    ck_assert_int_eq(program.unit->status, STATUS_PARTIAL);
    ASSERT_CONTAINS(program.text, "&n, g())");
    unload(&program);
}
END_TEST

START_TEST(a_type_with_errors_has_no_size) {
    Program program = load_named("a.cu", "typedef missing<float> T;\n"
                                         "void f(int n) { T *p = new T[n]; n = sizeof(T); }");
    ASSERT_CONTAINS(program.text, "host f(");
    ASSERT_LACKS(program.text, "sizeof");
    unload(&program);
}
END_TEST

START_TEST(nesting_past_the_limit_is_not_called_analysed) {
    Arena *arena = arena_create();
    Builder source = {0};
    builder_format(arena, &source, "int f(int n) { return n");
    for (int term = 0; term < 1500; term++)
        builder_format(arena, &source, " + n");
    builder_format(arena, &source, "; }");
    Program program = load_named("a.cu", builder_text(&source));
    ck_assert_int_eq(program.unit->status, STATUS_PARTIAL);
    ASSERT_CONTAINS(program.unit->reason, "nests");
    unload(&program);
    arena_destroy(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, programs_compute_what_they_expect, 0, COUNT_OF(VALUE_PROGRAMS));
    tcase_add_loop_test(tests, the_ir_shows, 0, COUNT_OF(FACTS));
    tcase_add_loop_test(tests, a_span_covers_its_expression, 0, COUNT_OF(SPANS));
    tcase_add_test(tests, functions_have_their_attributes);
    tcase_add_test(tests, kernels_are_listed_where_their_functions_are);
    tcase_add_loop_test(tests, assembly_is_read_by_instruction, 0, COUNT_OF(ASSEMBLY));
    tcase_add_test(tests, c_is_lowered_too);
    tcase_add_test(tests, code_with_errors_keeps_its_effects);
    tcase_add_test(tests, a_type_with_errors_has_no_size);
    tcase_add_test(tests, nesting_past_the_limit_is_not_called_analysed);
}
