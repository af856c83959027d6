// What the host-side rules know of streams, libraries, users' models and files with no `main`. Each
// function of a sample is an entry point, and a comment names the rule that must report its line.
#include "base/text.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <cjson/cJSON.h>

static const char common[] =
    "#include <cublas_v2.h>\n"
    "#include <cstdlib>\n"
    "static __global__ void fill(float *p) { p[threadIdx.x] = 1; }\n"
    "static float *device() { float *p; cudaMalloc(&p, 64 * sizeof *p); return p; }\n"
    "static float *pinned() { float *p; cudaMallocHost(&p, 64 * sizeof *p); return p; }\n"
    "static cudaStream_t stream(unsigned flags = 0) {\n"
    "    cudaStream_t s; cudaStreamCreateWithFlags(&s, flags); return s; }\n";

typedef struct {
    const char *flag; // for nvcc
    const char *config;
    const char *source;
} Sample;

static const Sample samples[] = {
    {"-O2", NULL,
     "static __global__ void plane(float *p, int nx, int ny, int layer) {\n"
     "    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y;\n"
     "    if (x < nx && y < ny) p[(layer * ny + y) * nx + x] = 0; }\n"
     "static __global__ void layer(float *p, int nx, int ny) {\n"
     "    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y;\n"
     "    if (x < nx && y < ny) p[(2 * ny + y) * nx + x] = 0; } // out-of-bounds\n"
     "struct Grid { int nx, ny, cells, layers, used; float *data; Grid(int, int); };\n"
     "Grid::Grid(int w, int h) : nx(w), ny(h), cells(w * h), layers(2), used(2) {}\n"
     "void reserve(Grid &g) { cudaMalloc(&g.data, g.layers * g.cells * sizeof(float)); }\n"
     "void use_more(Grid &g) { g.used++; }\n"
     "void second(Grid &g) { plane<<<dim3((g.nx + 31) / 32, g.ny), 32>>>(g.data, g.nx, g.ny, 1); "
     "}\n"
     "void third(Grid &g) { layer<<<dim3((g.nx + 31) / 32, g.ny), 32>>>(g.data, g.nx, g.ny); }\n"
     "void clear(Grid &g) { cudaMemset(g.data, 0, 8 * g.nx * g.ny); }\n"
     "void clear_used(Grid &g) { cudaMemset(g.data, 0, 6 * g.used * g.cells); }\n"
     "struct Scene { double time; Grid grid; };\n"
     "void clear(Scene &s) { cudaMemset(s.grid.data, 0, 12 * s.grid.nx * s.grid.ny); } // "
     "copy-overrun\n"},
    {"-O2", NULL,
     "static __global__ void windows(float *p, int width) { for (unsigned x = 0; x < width; x++) "
     "{\n"
     "    int at = ((x - threadIdx.x) & ~31u) + threadIdx.x;\n"
     "    if (0 <= at) p[at] = 0; } }\n"
     "void masked_below_zero() { windows<<<1, 32>>>(device(), 64); }\n"
     "void optional(float *h, bool wanted, bool used) { float *d = nullptr; if (wanted) d = "
     "device();\n"
     "    if (used) cudaMemset(d, 0, 256);\n"
     "    if (used) cudaMemset(d, 0, 512); } // copy-overrun\n"
     "void optional_target(float *h, bool wanted, bool used) { float *d = wanted ? device() : "
     "nullptr;\n"
     "    if (used) cudaMemcpy(d, h, 4, cudaMemcpyDeviceToHost); } // wrong-copy-direction\n"
     "static int next(int count, char **words, int at) { return at < count ? *words[at] : 0; }\n"
     "int no_words(int at) { char *words[] = {nullptr}; return next(0, words, at); }\n"
     "static __global__ void column(float *p, int rows, int width) { int x = blockIdx.x * 32 + "
     "threadIdx.x;\n"
     "    for (int y = 0; x < width && y < rows; y++) p[y * width + x] = 0; } // out-of-bounds\n"
     "void from_options(int count, char **words) { int rows = 8, width = 64; float *d;\n"
     "    for (int i = 0; i < count; i++)\n"
     "        if (*words[i] == 'r') rows = atoi(words[++i]); else width = atoi(words[++i]);\n"
     "    cudaMalloc(&d, 2 * rows * width); column<<<(width + 31) / 32, 32>>>(d, rows, width); }\n"
     "void within_capacity(int n, int most) { float *d; cudaMalloc(&d, most * sizeof *d);\n"
     "    if (n > most) abort();\n"
     "    cudaMemset(d, 0, 4 * n);\n"
     "    cudaMemset(d, 0, 8 * n); } // copy-overrun\n"
     "void from_real(float scale) { int n = (int)(1000 * scale) & ~255; char *d;\n"
     "    cudaMalloc(&d, n / 2); cudaMemset(d, 0, n / 2);\n"
     "    cudaMemset(d, 0, n); } // copy-overrun\n"
     "void chosen(bool wide, int n, int m) { float *a, *b; cudaMalloc(&a, 4 * n); cudaMalloc(&b, 4 "
     "* m);\n"
     "    cudaMemset(wide ? a : b, 0, wide ? 4 * n : 4 * m);\n"
     "    cudaMemset(wide ? a : b, 0, wide ? 8 * n : 4 * m); } // copy-overrun\n"
     "void rotated(float *h, int n) { float *a = device(), *b = device(), *c = device();\n"
     "    for (int i = 0; i < n; i++) { float *t = a; a = b; b = c; c = t; }\n"
     "    cudaMemcpy(a, h, 4, cudaMemcpyDeviceToHost); } // wrong-copy-direction\n"
     "void mixed(float *h, int n) { float *a = device(), *b = device(), *c = pinned();\n"
     "    for (int i = 0; i < n; i++) { float *t = a; a = b; b = c; c = t; }\n"
     "    cudaMemcpy(a, h, 4, cudaMemcpyDeviceToHost); }\n"},
    {"-O2", NULL,
     "void elsewhere();\n"
     "static __global__ void rows(float *out, const float *in, const int *starts, int n) { const "
     "float *row;\n"
     "    for (int k = 0; k < n; k++) { row = in + starts[k];\n"
     "        out[threadIdx.x] = row[threadIdx.x]; } } // uninitialized-device-memory\n"
     "void unseen_code_has_no_way(int *starts, int n) { float *in = device(); elsewhere();\n"
     "    rows<<<1, 32>>>(device(), in, starts, n); }\n"
     "static __global__ void descend(float *at, const float *keys, int n) { for (int k = 0; k < n; "
     "k++) {\n"
     "    if (keys[k] > 0) at[blockIdx.x] = at[blockIdx.x] * 2; // uninitialized-device-memory\n"
     "    __syncthreads(); } }\n"
     "void stored_only_after_a_read(float *keys, int n) { descend<<<4, 1>>>(device(), keys, n); }\n"
     "static float *lazy, *lazy_filled;\n"
     "static __global__ void peek(float *out, const float *in) { *out = *in; } // "
     "uninitialized-device-memory\n"
     "static __global__ void copy(float *out, const float *in) { *out = *in; }\n"
     "void allocates_on_first_use(float *out, bool is_first) {\n"
     "    if (is_first) { cudaMalloc(&lazy, 4); cudaMalloc(&lazy_filled, 4); fill<<<1, "
     "1>>>(lazy_filled); }\n"
     "    elsewhere(); peek<<<1, 1>>>(out, lazy); copy<<<1, 1>>>(out, lazy_filled); }\n"
     "static float *table;\n"
     "static void release(float **p) { cudaFree(*p); *p = nullptr; }\n"
     "static __global__ void look(float *out, const float *in) { *out = *in; } // "
     "uninitialized-device-memory\n"
     "void open_table() { cudaMalloc(&table, 4); }\n"
     "void use_table(float *out) { look<<<1, 1>>>(out, table); }\n"
     "void close_table() { release(&table); }\n"},
    {"-O2", NULL,
     "static float *early, *earlier, *exported, *never;\n"
     "static struct Setup { Setup() { early = device(); } } setup; // cuda-outside-main\n"
     "__attribute__((constructor)) static void prepare() { earlier = device(); }\n"
     "void give(float *p) { exported = p; }\n"
     "void elsewhere();\n"
     "int main() { cudaMemset(early, 0, 4); cudaMemset(earlier, 0, 4);\n"
     "    elsewhere(); cudaMemset(exported, 0, 4);\n"
     "    cudaMemset(never, 0, 4); } // unset-pointer\n"},
    {"-O2", NULL,
     "void asks_before_waiting() { auto s = stream(); cudaStreamCaptureStatus status;\n"
     "    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);\n"
     "    cudaStreamIsCapturing(s, &status); if (!status) cudaStreamSynchronize(s); }\n"
     "void resets_another_device() { cudaSetDevice(0); float *d = device(); cudaSetDevice(1);\n"
     "    cudaDeviceReset(); cudaSetDevice(0); cudaFree(d); }\n"
     "void asks_attribute() { int can; float h[64];\n"
     "    cudaDeviceGetAttribute(&can, cudaDevAttrPageableMemoryAccess, 0);\n"
     "    if (can) fill<<<1, 64>>>(h); }\n"
     "void asks_property(const cudaDeviceProp &gpu) { float h[64];\n"
     "    if (gpu.pageableMemoryAccess) fill<<<1, 64>>>(h);\n"
     "    else fill<<<1, 64>>>(h); } // host-pointer-on-device\n"
     "__global__ void fill_grid(float *p) { p[blockIdx.x * 32 + threadIdx.x] = 1; }\n"
     "void pads_in_a_loop(int n) { while (n % 32) n++; float *d; cudaMalloc(&d, n * sizeof *d);\n"
     "    fill_grid<<<(n + 31) / 32, 32>>>(d); }\n"
     "__global__ void own_heap(int *out) { int *own = new int; *own = threadIdx.x;\n"
     "    out[threadIdx.x] = ++*own; delete own; }\n"
     "static float table[64];\n"
     "void registers() { cudaHostRegister(table, sizeof table, 0); }\n"
     "void uses_registered() { fill<<<1, 64>>>(table); }\n"
     "void polls_a_flag() { float *h = pinned(); fill<<<1, 1>>>(h);\n"
     "    while (!*(volatile float *)h) {} }\n"
     "void within_limits(const cudaDeviceProp &gpu) { float *d = device();\n"
     "    if (gpu.maxThreadsPerBlock >= 2048) fill<<<1, 2048>>>(d + gpu.major);\n"
     "    if (65536 <= gpu.sharedMemPerBlock) fill<<<1, 64, 65536>>>(d);\n"
     "    if (gpu.major >= 9) fill<<<1, 2048>>>(d + gpu.major); } // invalid-launch-shape\n"},
    {"-O2", NULL,
     "void wrong_stream_waited() { float *h = pinned(); auto a = stream(), b = stream();\n"
     "    fill<<<1, 64, 0, a>>>(h); cudaStreamSynchronize(b);\n"
     "    h[9] = 0; } // host-access-before-sync\n"
     "void default_waits_for_others() { float *h = pinned(); auto a = stream();\n"
     "    fill<<<1, 64, 0, a>>>(h); cudaStreamSynchronize(0); h[9] = 0; }\n"
     "void polled() { float *h = pinned(); auto a = stream();\n"
     "    fill<<<1, 64, 0, a>>>(h); while (cudaStreamQuery(a)) {} h[9] = 0; }\n"
     "void elsewhere();\n"
     "void unseen_call() { float *h = pinned(); fill<<<1, 64>>>(h); elsewhere(); h[9] = 0; }\n"
     "void same_flag(bool on) { float *h = pinned();\n"
     "    if (on) fill<<<1, 64>>>(h); if (on) cudaDeviceSynchronize(); h[9] = 0; }\n"
     "void other_half() { float *h = pinned(); fill<<<1, 32>>>(h); h[32] = 0; }\n"
     "void double_buffer(int n) { float *h[2] = {pinned(), pinned()};\n"
     "    cudaStream_t s[2] = {stream(), stream()};\n"
     "    for (int i = 0; i < n; i++) {\n"
     "        h[i & 1][0] = i; // host-access-before-sync\n"
     "        fill<<<1, 64, 0, s[i & 1]>>>(h[i & 1]); } }\n"},
    {"-O2", NULL,
     "void waited_too_early() { float *d = device(); auto a = stream(), b = stream();\n"
     "    cudaEvent_t e; cudaEventCreate(&e); fill<<<1, 64, 0, a>>>(d);\n"
     "    cudaStreamWaitEvent(b, e); cudaEventRecord(e, a);\n"
     "    fill<<<1, 64, 0, b>>>(d); } // stream-race\n"
     "void ordered_by_default_stream() { float *d = device(), *other = device();\n"
     "    auto a = stream(), b = stream();\n"
     "    fill<<<1, 64, 0, a>>>(d); fill<<<1, 64>>>(other); fill<<<1, 64, 0, b>>>(d); }\n"
     "void streams_may_be_one(cudaStream_t a, cudaStream_t b) { float *d = device();\n"
     "    fill<<<1, 64, 0, a>>>(d); fill<<<1, 64, 0, b>>>(d); }\n"
     "void same_values(float *h) { float *d = device();\n"
     "    for (int i = 0; i < 3; i++) cudaMemcpyAsync(d, h, 4, cudaMemcpyDefault, stream()); }\n"
     "void released_on_another() { float *d = device(); auto a = stream(), b = stream();\n"
     "    fill<<<1, 64, 0, a>>>(d);\n"
     "    cudaFreeAsync(d, b); } // stream-race\n"
     "void library(bool set) { float *d = device(), sum; cublasHandle_t told, untold;\n"
     "    auto a = stream(cudaStreamNonBlocking);\n"
     "    cublasCreate(&told); cublasCreate(&untold); cublasSetStream(told, a);\n"
     "    fill<<<1, 64, 0, a>>>(d); cublasSasum(told, 64, d, 1, &sum); fill<<<1, 64, 0, a>>>(d);\n"
     "    cublasSasum(untold, 64, d, 1, &sum); } // stream-race\n"},
    {"--default-stream=per-thread", NULL,
     "void no_implicit_order() { float *d = device(); auto a = stream();\n"
     "    fill<<<1, 64, 0, a>>>(d);\n"
     "    fill<<<1, 64>>>(d); } // stream-race\n"},
    {"-O2", NULL,
     "void by_array() { float *h = pinned(); void *arguments[] = {&h};\n"
     "    cudaLaunchKernel((void *)fill, 1, 64, arguments, 0, 0);\n"
     "    h[9] = 0; } // host-access-before-sync\n"
     "void by_pack() { float *h = pinned(); cudaLaunchConfig_t config = {1, 64};\n"
     "    cudaLaunchKernelEx(&config, fill, h);\n"
     "    h[9] = 0; } // host-access-before-sync\n"
     "void no_stream() { float *d = device(); cudaStream_t s;\n"
     "    cudaMemsetAsync(d, 0, sizeof *d, s); } // unset-pointer\n"
     "void legacy_capture() {\n"
     "    cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal); } // sync-during-capture\n"
     "void untimed(float *time) { cudaEvent_t e; cudaEventCreate(&e, cudaEventDisableTiming);\n"
     "    cudaEventRecord(e); cudaEventSynchronize(e);\n"
     "    cudaEventElapsedTime(time, e, e); } // unavailable-elapsed-time\n"
     "void short_rows(cublasHandle_t h, float *one, float *a, float *c) {\n"
     "    auto no = CUBLAS_OP_N; cublasSgemm( // invalid-library-argument\n"
     "        h, no, no, 8, 4, 4, one, a, 8, a, 4, one, c, 4); }\n"},
    {"-O2", NULL,
     "struct Grid { float *cells, *staging, *either; Grid(); ~Grid(); void use(float *); };\n"
     "Grid::Grid() { cudaMalloc(&cells, 256); cudaMallocHost(&staging, 256);\n"
     "    cudaMalloc(&either, 256); }\n"
     "void Grid::use(float *given) { either = given; }\n"
     "Grid::~Grid() { cudaFree(cells); free(either);\n"
     "    free(staging); } // wrong-release\n"
     "void back(float *host, float *gpu) { cudaMemcpy(gpu, host, 256, cudaMemcpyHostToDevice);\n"
     "    cudaMemcpy(gpu, host, 256, cudaMemcpyDeviceToHost); } // wrong-copy-direction\n"
     "void tested(float *p, float *to, bool gpu) {\n"
     "    if (gpu) cudaMemcpy(to, p, 256, cudaMemcpyDeviceToDevice);\n"
     "    else cudaMemcpy(to, p, 256, cudaMemcpyHostToDevice); }\n"},
    {"-O2",
     "{\"version\": 1, \"models\": {\"pool::take\": \"(n) allocate(result, n * 4, device, "
     "'give')\","
     " \"pool::give\": \"(p) release(p, 'give')\", \"note\": \"\"}}",
     "namespace pool { float *take(int n); void give(float *p); }\n"
     "void note();\n"
     "void late() { float *d = pool::take(64); pool::give(d);\n"
     "    cudaMemset(d, 0, 64 * sizeof *d); } // use-after-free\n"
     "void foreign() { cudaFree(pool::take(64)); } // wrong-release\n"
     "void still_pending() { float *h = pinned(); fill<<<1, 64>>>(h); note();\n"
     "    h[9] = 0; } // host-access-before-sync\n"},
};

// One "line rule" row for each comment, in order.
static const char *expected_in(Arena *arena, const char *source) {
    Builder rows = {0};
    for (int line = 1; *source; line++) {
        const char *end = strchr(source, '\n');
        const char *comment = strstr(source, "// ");
        if (comment && comment < end)
            builder_format(arena, &rows, "%d %.*s\n", line, (int)(end - comment - 3), comment + 3);
        source = end + 1;
    }
    return builder_text(&rows);
}

static const char *found_in(Arena *arena, const char *report) {
    Builder rows = {0};
    cJSON *tree = cJSON_Parse(report);
    const cJSON *finding;
    cJSON_ArrayForEach(finding, cJSON_GetObjectItem(tree, "findings"))
        builder_format(arena, &rows, "%d %s\n", cJSON_GetObjectItem(finding, "line")->valueint,
                       cJSON_GetStringValue(cJSON_GetObjectItem(finding, "rule")));
    cJSON_Delete(tree);
    return builder_text(&rows);
}

START_TEST(a_sample_gives_its_findings_and_no_others) {
    const Sample *sample = &samples[_i];
    Scratch scratch = scratch_create();
    const char *source = arena_format(scratch.arena, "%s%s", common, sample->source);
    scratch_write(&scratch, "a.cu", source);
    if (sample->config)
        scratch_write(&scratch, ".cudalint.json", sample->config);
    Outcome outcome = RUN(&scratch, "cudalint", "--format", "json", "--ignore",
                          "error-check,repeated-leak", "a.cu", "--", sample->flag);
    ck_assert_msg(outcome.status == 1, "%s", outcome.errors.data);
    ck_assert_str_eq(found_in(scratch.arena, outcome.output.data),
                     expected_in(scratch.arena, source));
    scratch_destroy(&scratch);
}

START_TEST(a_device_lambda_needs_its_flag_only_if_all_flags_are_known) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "template <class F> __global__ void run(F f) { f(); }\n"
                  "void go() { run<<<1, 1>>>([] __device__() {}); }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--select", "build", "a.cu");
    ck_assert_int_eq(outcome.status, 0);
    for (int has_flag = 0; has_flag <= 1; has_flag++) {
        scratch_write(
            &scratch, "compile_commands.json",
            arena_format(
                scratch.arena,
                "[{\"directory\": \"%s\", \"file\": \"a.cu\", \"command\": \"nvcc %s -c a.cu\"}]",
                scratch.folder, has_flag ? "--extended-lambda" : ""));
        outcome = RUN(&scratch, "cudalint", "--select", "build", "a.cu");
        ck_assert_int_eq(strstr(outcome.output.data, "[missing-extended-lambda]") == NULL,
                         has_flag);
    }
    scratch_destroy(&scratch);
}

START_TEST(certain_fixes_are_applied_and_an_exchange_is_left_alone) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  "int main() {\n"
                  "    int values[4] = {1}, results[4], *in, *out, *spare;\n"
                  "    cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values);\n"
                  "    cudaMemcpy(in, values, sizeof values, cudaMemcpyDeviceToHost);\n"
                  "    cudaMemset(out, 0, sizeof values);\n"
                  "    cudaMemcpy(out, results, sizeof results, cudaMemcpyDeviceToHost);\n"
                  "    cudaThreadSynchronize();\n"
                  "    cudaMalloc(&spare, sizeof values), free(spare);\n"
                  "}\n");
    RUN(&scratch, "cudalint", "--fix", "--ignore", "error-check", "a.cu");
    const char *fixed = scratch_read(&scratch, "a.cu");
    ASSERT_CONTAINS(fixed, "(in, values, sizeof values, cudaMemcpyHostToDevice)");
    ASSERT_CONTAINS(fixed, "(out, results, sizeof results, cudaMemcpyDeviceToHost)");
    ASSERT_CONTAINS(fixed, "cudaDeviceSynchronize();");
    ASSERT_CONTAINS(fixed, "cudaFree(spare)");
    scratch_destroy(&scratch);
}

// The rules of the findings that a body of `main` gives, in the order of their lines.
static const char *rules_for(const Scratch *scratch, const char *body, const char *ignored) {
    scratch_write(scratch, "a.cu",
                  arena_format(scratch->arena,
                               "%sstatic __global__ void bump(float *p) { p[threadIdx.x]++; }\nint "
                               "main(int count, char **words) {\n%s}\n",
                               common, body));
    Outcome outcome = RUN(scratch, "cudalint", "--format", "json", "--ignore",
                          "error-check,repeated-leak", "--ignore", ignored, "a.cu");
    cJSON *document = cJSON_Parse(outcome.output.data);
    Builder rules = {0};
    const cJSON *finding = NULL;
    cJSON_ArrayForEach(finding, cJSON_GetObjectItem(document, "findings"))
        builder_format(scratch->arena, &rules, "%s%s", rules.count ? " " : "",
                       cJSON_GetObjectItem(finding, "rule")->valuestring);
    cJSON_Delete(document);
    return builder_text(&rules);
}

// Bugs on one buffer, a line each. Each must be reported whether or not the first is silenced.
static const struct {
    const char *first, *rule, *rest, *rules;
} independent[] = {
    {"cudaMemset(d, 0, 260);", "copy-overrun", "cudaFree(d);\n cudaMemset(d, 0, 4);",
     "use-after-free"},
    {"d[0] = 1;", "device-pointer-on-host", "cudaMemset(d, 0, 260);\n cudaFree(d);\n cudaFree(d);",
     "copy-overrun double-free"},
    {"cudaFree(d); cudaFree(d);", "double-free", "cudaMemset(d, 0, 4);", "use-after-free"},
    {"cudaMemcpy(d, h, 256, cudaMemcpyDeviceToHost);", "wrong-copy-direction",
     "d[1] = 0;\n float *blank = device(); cublasHandle_t b; cublasCreate(&b); cublasSasum(b, 64, "
     "blank, 1, h);",
     "device-pointer-on-host uninitialized-device-memory"},
    {"float *p = pinned(); fill<<<1, 64>>>(p); p[0] = 0;", "host-access-before-sync",
     "cudaDeviceSynchronize(); fill<<<1, 64>>>(p);\n p[1] = 0;\n free(p);",
     "host-access-before-sync wrong-release"},
    {"cudaMemcpy(d, h, 64, cudaMemcpyHostToDevice);", "missing-sizeof", "cudaMemset(d, 0, 260);",
     "copy-overrun"},
    {"cudaMemset(d, 0, 260);", "copy-overrun", "cudaMemset(d + 60, 0, 80);", "copy-overrun"},
    {"float *e = device(); auto s = stream(); fill<<<1, 64, 0, stream()>>>(d); cudaMemcpyAsync(e, "
     "d, 256, cudaMemcpyDefault, s);",
     "stream-race", "fill<<<1, 64, 0, stream()>>>(e);", "stream-race"},
    {"float *never; cudaMemset(never, 0, 4);", "unset-pointer",
     "float *nor; cudaMemset(nor, 0, 4);", "unset-pointer"},
};

START_TEST(a_finding_hides_no_other_bug) {
    Scratch scratch = scratch_create();
    for (int is_silenced = 0; is_silenced <= 1; is_silenced++) {
        const char *rule = independent[_i].rule;
        const char *body =
            arena_format(scratch.arena, "float *d = device(), h[64] = {};\n%s // %s %s\n%s\n",
                         independent[_i].first, is_silenced ? "cudalint: ignore" : "", rule,
                         independent[_i].rest);
        ck_assert_str_eq(rules_for(&scratch, body, "build"),
                         arena_format(scratch.arena, "%s%s%s", is_silenced ? "" : rule,
                                      is_silenced ? "" : " ", independent[_i].rules));
    }
    scratch_destroy(&scratch);
}

// A mistake, its consequences, and what is reported with and without the first rule.
static const struct {
    const char *body, *rules, *ignored, *without;
} consequences[] = {
    {"float *d = device(); cudaFree(d);\n fill<<<1, 64>>>(d);\n cudaMemset(d, 0, 4);\n "
     "cudaFree(d);",
     "use-after-free", "use-after-free", "double-free"},
    {"float *d = (float *)malloc(256), h[64] = {};\n cudaMemcpy(d, h, 256, "
     "cudaMemcpyHostToDevice);\n fill<<<1, 64>>>(d);\n cudaFree(d);",
     "wrong-copy-direction", "wrong-copy-direction", "host-pointer-on-device"},
    {"float *d, h[64] = {}; cudaMalloc(&d, 64 * sizeof(short));\n cudaMemset(d, 0, 256);\n "
     "cudaMemcpy(h, d, 256, cudaMemcpyDeviceToHost);",
     "wrong-sizeof copy-overrun", "wrong-sizeof", "copy-overrun"},
    {"float *d = device(), *p = pinned(); auto s = stream(); cudaDeviceReset();\n cudaFree(d);\n "
     "cudaFreeHost(p);\n cudaStreamDestroy(s);",
     "double-free", "double-free", ""},
    {"float *d;\n cudaMemset(d, 0, 4);\n cudaMemset(d, 1, 1);\n fill<<<1, 64>>>(d);\n cudaFree(d);",
     "unset-pointer", "unset-pointer", ""},
};

START_TEST(one_cause_gives_one_finding) {
    Scratch scratch = scratch_create();
    ck_assert_str_eq(rules_for(&scratch, consequences[_i].body, "build"), consequences[_i].rules);
    ck_assert_str_eq(rules_for(&scratch, consequences[_i].body, consequences[_i].ignored),
                     consequences[_i].without);
    scratch_destroy(&scratch);
}

// Lines that are repeated between a mistake's two halves, with # for their number.
static const struct {
    const char *before, *line, *after, *rule;
} crowds[] = {
    {"fill<<<1, 64>>>(p);", "fill<<<1, 64>>>(d);", "p[0] = 0;", "host-access-before-sync"},
    {"fill<<<1, 64>>>(p);", "if (words[1][#]) fill<<<1, 64>>>(d);", "p[0] = 0;",
     "host-access-before-sync"},
    {"fill<<<1, 64, 0, stream(1)>>>(d);", "fill<<<1, 64, 0, stream(1)>>>(many + 64 * #);",
     "bump<<<1, 64, 0, stream(1)>>>(d);", "stream-race"},
    {"auto s = stream(); cudaGraph_t g; cudaGraphExec_t x; cudaStreamBeginCapture(s, "
     "cudaStreamCaptureModeGlobal);",
     "bump<<<1, 64, 0, s>>>(many); bump<<<1, 64, 0, s>>>(many); bump<<<1, 64, 0, s>>>(many); "
     "bump<<<1, 64, 0, s>>>(many);",
     "fill<<<1, 64, 0, s>>>(d); cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&x, g, 0); "
     "cudaFree(d); cudaGraphLaunch(x, s);",
     "expired-graph-buffer"},
};

START_TEST(much_queued_work_hides_nothing) {
    Scratch scratch = scratch_create();
    Builder body = {0};
    builder_format(scratch.arena, &body,
                   "float *d = device(), *p = pinned(), *many; cudaMalloc(&many, 1 << 20);\n%s\n",
                   crowds[_i].before);
    for (int number = 0; number < 600; number++) {
        for (const char *at = crowds[_i].line; *at; at++)
            builder_format(scratch.arena, &body, *at == '#' ? "%d" : "%c",
                           *at == '#' ? number : *at);
        builder_format(scratch.arena, &body, "\n");
    }
    builder_format(scratch.arena, &body, "%s\n", crowds[_i].after);
    ck_assert_str_eq(rules_for(&scratch, builder_text(&body), "build"), crowds[_i].rule);
    scratch_destroy(&scratch);
}

START_TEST(too_many_pairs_of_queued_accesses_leave_a_gap) {
    Scratch scratch = scratch_create();
    Builder source = {0};
    builder_format(scratch.arena, &source, "%s__global__ void rows(float *p, long n) {\n", common);
    for (int row = 0; row < 200; row++)
        builder_format(scratch.arena, &source, "p[%d * n] = 0;\n", row);
    builder_format(scratch.arena, &source,
                   "}\nvoid go(float *p, long n, long half) { auto a = stream(), b = stream();\n"
                   "rows<<<1, 1, 0, a>>>(p, n); rows<<<1, 1, 0, b>>>(p + half, n); }\n");
    scratch_write(&scratch, "a.cu", builder_text(&source));
    Outcome outcome = RUN(&scratch, "cudalint", "--select", "sync,coverage", "a.cu");
    ASSERT_CONTAINS(outcome.output.data, "too much queued work");
    scratch_destroy(&scratch);
}

START_TEST(a_call_that_a_macro_repeats_is_no_fallback) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.cu",
                  arena_format(scratch.arena,
                               "%s#define TRY(call) if (call) cudaGetErrorString(%s)\n"
                               "void go() { float *d; TRY(cudaMalloc(&d, 256));\n"
                               "fill<<<1, 64>>>(d); if (cudaGetLastError()) abort(); }\n",
                               common, _i ? "cudaMallocManaged(&d, 256)" : "call"));
    ck_assert_int_eq(RUN(&scratch, "cudalint", "--select", "stale-last-error", "a.cu").status, _i);
    scratch_destroy(&scratch);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_call_that_a_macro_repeats_is_no_fallback, 0, 2);
    tcase_add_test(tests, too_many_pairs_of_queued_accesses_leave_a_gap);
    tcase_add_loop_test(tests, a_finding_hides_no_other_bug, 0, COUNT_OF(independent));
    tcase_add_loop_test(tests, one_cause_gives_one_finding, 0, COUNT_OF(consequences));
    tcase_add_loop_test(tests, much_queued_work_hides_nothing, 0, COUNT_OF(crowds));
    tcase_add_loop_test(tests, a_sample_gives_its_findings_and_no_others, 0, COUNT_OF(samples));
    tcase_add_test(tests, a_device_lambda_needs_its_flag_only_if_all_flags_are_known);
    tcase_add_test(tests, certain_fixes_are_applied_and_an_exchange_is_left_alone);
}
