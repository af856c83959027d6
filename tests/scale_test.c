// Choosing the category `scale`, stating the largest sizes, the checks that it obeys, and sizes
// that only an unseen caller knows.
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <string.h>

#define SOURCE                                                                                     \
    "__global__ void mark(float *cells, int columns) { cells[(int)blockIdx.y * columns] = 1; }\n"  \
    "void run(float *cells, int rows, int columns) {\n"                                            \
    "    mark<<<dim3(1, rows), 1>>>(cells, columns);\n"                                            \
    "}\n"
#define ON(more) "{\"extend-select\": [\"scale\"]" more "}"

static const struct {
    const char *config, *option;
    bool has_offset, has_launch;
} choices[] = {
    {"{}", "-q", false, false},
    {"{}", "--extend-select=scale", true, true},
    {"{}", "--extend-select=launch-limit", false, true},
    {"{}", "--select=scale", true, true},
    {"{}", "--select=all", true, true},
    {"{\"rules\": {\"scale\": \"on\"}}", "-q", true, true},
    {ON(""), "-q", true, true},
    {ON(""), "--select=bounds", false, false},
    {ON(""), "--ignore=offset-limit", false, true},
    {ON(", \"rules\": {\"launch-limit\": \"off\"}"), "-q", true, false},
    {ON(", \"largest\": {\"memory-gib\": 7}"), "-q", false, true},
    {ON(", \"largest\": {\"memory-gib\": 9}"), "-q", true, true},
    {ON(", \"largest\": {\"elements\": 2000000000}"), "-q", false, true},
    {ON(", \"largest\": {\"sizes\": {\"rows\": 65535}}"), "-q", true, false},
    {ON(", \"largest\": {\"sizes\": {\"rows\": 65536, \"columns\": 4096}}"), "-q", false, true},
};

START_TEST(reports_what_is_chosen_and_supported) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", SOURCE);
    scratch_write(&scratch, ".cudalint.json", choices[_i].config);
    const char *findings = LINT(&scratch, choices[_i].option, "a.cu").findings;
    ck_assert_int_eq(strstr(findings, "warning offset-limit") != NULL, choices[_i].has_offset);
    ck_assert_int_eq(strstr(findings, "warning launch-limit") != NULL, choices[_i].has_launch);
    scratch_destroy(&scratch);
}
END_TEST

// A library's check ends the path, and its objects give the same size each time that they are
// asked.
START_TEST(obeys_the_checks_of_a_library) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "system/tensor.h",
                  "#define END [[noreturn]]\n"
                  "END void fail();\n"
                  "struct Tensor { long size(long axis) const; };\n");
    scratch_write(&scratch, "a.cu",
                  "#include <tensor.h>\n"
                  "__global__ void mark(float *cells) { cells[blockIdx.y] = 1; }\n"
                  "void checked(float *cells, const Tensor &t) {\n"
                  "    if (t.size(0) > 65535 || t.size(0) == 0) fail();\n"
                  "    mark<<<dim3(1, t.size(0)), 1>>>(cells);\n"
                  "}\n"
                  "void unchecked(float *cells, const Tensor &t) {\n"
                  "    if (t.size(1) > 65535) fail();\n"
                  "    mark<<<dim3(1, t.size(0)), 1>>>(cells);\n"
                  "}\n");
    ck_assert_str_eq(LINT(&scratch, "--select=scale", "a.cu", "--", "-isystem", "system").findings,
                     "a.cu:9:5 warning empty-grid\na.cu:9:20 warning launch-limit\n");
    scratch_destroy(&scratch);
}
END_TEST

// Each has one finding of the size rules, or none.
static const struct {
    const char *source, *findings;
} sizes[] = {
    {"__global__ void twice(float *out, const float *in, int n) {\n"
     "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
     "    float value = in[i];\n"
     "    if (i < n) out[i] = 2 * value;\n"
     "}\n",
     "a.cu:3:19 warning unguarded-surplus-threads\n"},
    {"__global__ void split(float *some, float *all, const float *in, int n) {\n"
     "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
     "    all[i] = in[i];\n"
     "    if (i < n) some[i] = in[i];\n"
     "}\n",
     ""},
    {"__global__ void clear(float *cells, int width) {\n"
     "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;\n"
     "    if (x <= width) cells[y * width + x] = 0;\n"
     "}\n",
     "a.cu:3:21 warning unguarded-surplus-threads\n"},
    {"__global__ void clear(float *faces, int width) {\n"
     "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;\n"
     "    if (x <= width) faces[y * (width + 1) + x] = 0;\n"
     "}\n",
     ""},
    // Pitched memory has room after a row, and none after the last one.
    {"struct Shape { int width, height; };\n"
     "__global__ void clear(float *cells, unsigned pitch, Shape shape) {\n"
     "    int columns = (shape.width + 15) / 16;\n"
     "    int x = blockIdx.x % columns * 16 + threadIdx.x;\n"
     "    int y = blockIdx.x / columns * 16 + threadIdx.y;\n"
     "    if (x < shape.width) cells[(size_t)y * pitch + x] = 0;\n"
     "}\n"
     "void run(cudaPitchedPtr cells, Shape shape) {\n"
     "    int tiles = (shape.width + 15) / 16 * ((shape.height + 15) / 16);\n"
     "    clear<<<tiles, dim3(16, 16)>>>((float *)cells.ptr, cells.pitch / 4, shape);\n"
     "}\n",
     "a.cu:6:26 warning unguarded-surplus-threads\n"},
    {"__global__ void clear(float *cells, int n) { if (threadIdx.x < n) cells[threadIdx.x] = 0; }\n"
     "void run(float *cells, int n) {\n"
     "    int blocks, threads;\n"
     "    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, clear, 0, n);\n"
     "    clear<<<(n + threads - 1) / threads, threads>>>(cells, n);\n"
     "}\n",
     ""},
    // The device made the count, and knows how many there can be.
    {"__device__ int found[64];\n"
     "void fetch(int *all, const int *counter) {\n"
     "    int count;\n"
     "    cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost);\n"
     "    cudaMemcpyFromSymbol(all, found, count * sizeof(int));\n"
     "}\n",
     ""},
};

START_TEST(weighs_sizes_from_unseen_callers) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu", sizes[_i].source);
    ck_assert_str_eq(LINT(&scratch, "--select=bounds,buffer-limit,launch-limit", "a.cu").findings,
                     sizes[_i].findings);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(states_the_limit_of_the_type_that_multiplies) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "a.cu",
                  "__global__ void mark(int *last, int count) {\n"
                  "    if (blockIdx.x < count) *last = 1;\n"
                  "}\n"
                  "void run(int *last, int rows, int columns) {\n"
                  "    mark<<<8, 1>>>(last, rows * columns);\n"
                  "}\n");
    scratch_write(&scratch, ".cudalint.json",
                  "{\"largest\": {\"sizes\": {\"rows\": 50000, \"columns\": 50000}}}");
    ck_assert_str_eq(LINT(&scratch, "--select=size-limit", "a.cu").findings,
                     "a.cu:5:26 warning size-limit\n");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reports_what_is_chosen_and_supported, 0, COUNT_OF(choices));
    tcase_add_test(tests, obeys_the_checks_of_a_library);
    tcase_add_loop_test(tests, weighs_sizes_from_unseen_callers, 0, COUNT_OF(sizes));
    tcase_add_test(tests, states_the_limit_of_the_type_that_multiplies);
}
