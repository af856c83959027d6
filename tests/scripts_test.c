// Tests how far the scripts of asynchronous kernels reach. Each program is correct, and has one
// fault without its ORDER. None is meant to be run.
#include "base/text.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

static const char head[] =
    "#include <cuda.h>\n#include <cuda/barrier>\n#include <cuda/ptx>\n#include <cuda_pipeline.h>\n"
    "#include <cuda/std/bit>\n#include <mma.h>\nusing namespace nvcuda::wmma; using namespace "
    "cuda::ptx;\n"
    "__device__ void fetch(int *to, const int *from) {\n"
    "  __pipeline_memcpy_async(to, from, 4); __pipeline_commit(); __pipeline_wait_prior(0); }\n"
    "__device__ unsigned at(void *p) { return __cvta_generic_to_shared(p); }\n"
    "__device__ void multiply(float *d, float *s) { long a = (at(s) & 0x3FFFF) >> 4;\n"
    "  asm(\"wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0,%1,%2,%3}, %4, %4, 1, 1, 1;\"\n"
    "      : \"+f\"(d[0]), \"+f\"(d[1]), \"+f\"(d[2]), \"+f\"(d[3]) : \"l\"(a));\n"
    "  asm(\"wgmma.commit_group.sync.aligned;\"); }\n"
    "#define WAIT(n) asm(\"wgmma.wait_group.sync.aligned %0;\" :: \"n\"(n))\n"
    "#define LOAD(bytes) __shared__ int s[65]; \\\n"
    "  __shared__ cuda::barrier<cuda::thread_scope_block> b; init(&b, 1); \\\n"
    "  asm(\"cp.async.bulk.tensor.2d.shared::cluster.global.cta_group::%3\" \\\n"
    "      \".mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];\" \\\n"
    "      :: \"r\"(at(s)), \"l\"(&m), \"r\"(at(&b)), \"n\"(1)); \\\n"
    "  (void)cuda::device::barrier_arrive_tx(b, 1, bytes)\n"
    "static CUtensorMap map_of(int *p) { CUtensorMap m; cuuint64_t sizes[] = {64, 64}, row = 256;\n"
    "  cuuint32_t box[] = {16, 4}, steps[] = {1, 1};\n"
    "  cuTensorMapEncodeTiled(&m, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, p, sizes, &row, box, steps,\n"
    "                         {}, {}, {}, {}); return m; }\n";

static const struct {
    const char *order, *rule, *text;
} programs[] = {
    // Only the last rows of the fragment come from the other warp.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(half *in) { __shared__ half s[16][16]; int t = threadIdx.x;\n"
     "  if (t >= 48) s[15][t - 48] = in[t];\n"
     "  ORDER; fragment<matrix_a, 16, 16, 16, half, row_major> a;\n"
     "  if (t < 32) load_matrix_sync(a, &s[0][0], 16); }\n"
     "void run(half *in) { k<<<1, 64>>>(in); }\n"},
    // A fragment by columns has eight lines, and the other warp's lie just after them.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(half *in) { __shared__ half s[16][16]; int t = threadIdx.x;\n"
     "  if (t >= 48) s[7][t - 48] = in[t];\n"
     "  ORDER; fragment<matrix_b, 32, 8, 16, half, col_major> b;\n"
     "  if (t >= 48) s[8][t - 48] = in[t];\n"
     "  if (t < 32) load_matrix_sync(b, &s[0][0], 16); }\n"
     "void run(half *in) { k<<<1, 64>>>(in); }\n"},
    // The fault comes after a loop that is too long to play.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(int *p) { __shared__ int s[64]; __shared__ float c[2][256];\n"
     "  int t = threadIdx.x, r = 0;\n"
     "  for (int i = 0; i < 4096; i++) {\n"
     "    fetch(s + t, p + i * 64 + t); __syncthreads(); r += s[63 - t]; __syncthreads(); }\n"
     "  fragment<accumulator, 16, 16, 16, float> sum; fill_fragment(sum, r);\n"
     "  store_matrix_sync(c[t / 32], sum, 16, mem_row_major); ORDER; p[t] = c[1][t]; }\n"
     "void run(int *p) { k<<<1, 64>>>(p); }\n"},
    // The block is an input.
    {"__syncthreads()", "uninitialized-barrier",
     "__global__ void k() { __shared__ cuda::barrier<cuda::thread_scope_block> b;\n"
     "  if (!threadIdx.x) init(&b, blockDim.x);\n"
     "  ORDER; b.arrive_and_wait(); }\n"
     "void run(int threads) { k<<<1, threads>>>(); }\n"},
    // Nothing says what the block is.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(half *in) { __shared__ half s[16][16];\n"
     "  if (threadIdx.x < 16) s[threadIdx.y][threadIdx.x] = in[threadIdx.x];\n"
     "  ORDER; fragment<matrix_a, 16, 16, 16, half, row_major> a;\n"
     "  load_matrix_sync(a, &s[0][0], 16); }\n"},
    // The count of the loop outgrows a term.
    {"__syncthreads()", "shared-memory-race",
     "#define MIX n = min(n, a) + max(n, b) / c;\n"
     "__global__ void k(half *in, int n, int a, int b, int c) { __shared__ half s[256];\n"
     "  MIX MIX MIX MIX MIX MIX\n"
     "  for (int i = 0; i < n; i += 128) { s[threadIdx.x] = in[i]; __syncthreads();\n"
     "    fragment<matrix_a, 16, 16, 16, half, row_major> f; load_matrix_sync(f, s, 16); ORDER; }\n"
     "}\n"
     "void run(half *in, int n, int a, int b, int c) { k<<<1, 256>>>(in, n, a, b, c); }\n"},
    // Only the last of many instantiations has the barrier.
    {"__syncthreads()", "shared-memory-race",
     "template <int N> __global__ void k(half *in) { __shared__ half s[256];\n"
     "  if (N == 9) { s[threadIdx.x] = in[0]; __syncthreads(); }\n"
     "  fragment<matrix_a, 16, 16, 16, half, row_major> f; load_matrix_sync(f, s, 16);\n"
     "  if (N == 9) { ORDER; s[threadIdx.x] = in[1]; } }\n"
     "template <int... N> void all(half *in) { ((k<N><<<1, 256>>>(in)), ...); }\n"
     "void run(half *in) { all<1, 2, 3, 4, 5, 6, 7, 8, 9>(in); }\n"},
    // A small size would send the second warp home.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(half *in, int n) { __shared__ half s[256]; if (threadIdx.x >= n) return;\n"
     "  s[threadIdx.x] = in[0]; ORDER;\n"
     "  fragment<matrix_a, 16, 16, 16, half, row_major> f; load_matrix_sync(f, s, 16); }\n"
     "void run(half *in, int n) { k<<<1, 256>>>(in, n); }\n"},
    // The first block makes one iteration.
    {"__syncthreads()", "shared-memory-race",
     "__global__ void k(half *in) { __shared__ half s[256];\n"
     "  for (int i = 0; i <= blockIdx.x; i++) { s[threadIdx.x] = in[i]; __syncthreads();\n"
     "    fragment<matrix_a, 16, 16, 16, half, row_major> f; load_matrix_sync(f, s, 16); ORDER; }\n"
     "}\n"
     "void run(half *in, int n) { k<<<n, 256>>>(in); }\n"},
    // Each lane of a warp initialises the barrier, which is enough for that warp alone.
    {"__syncthreads()", "uninitialized-barrier",
     "__global__ void k() { __shared__ cuda::barrier<cuda::thread_scope_block> b;\n"
     "  if (threadIdx.x < 32) { init(&b, 1); if (!threadIdx.x) (void)b.arrive(); }\n"
     "  ORDER; b.wait_parity(false); }\n"
     "void run() { k<<<1, 64>>>(); }\n"},
    // A descriptor is masked out of its address.
    {"fence_proxy_async(space_shared)", "missing-proxy-fence",
     "__global__ void k(float *p) { __shared__ float s[1024]; float d[4] = {};\n"
     "  s[threadIdx.x] = 1; ORDER; __syncthreads(); multiply(d, s); WAIT(0); p[0] = d[0]; }\n"
     "void run(float *p) { k<<<1, 128>>>(p); }\n"},
    // An opcode has an operand in it.
    {"b.wait_parity(false)", "shared-memory-race",
     "__global__ void k(const __grid_constant__ CUtensorMap m, int *p) { LOAD(256);\n"
     "  ORDER; p[0] = s[0]; }\n"
     "void run(CUtensorMap m, int *p) { k<<<1, 1>>>(m, p); }\n"},
    // The last element of a box is part of it.
    {"b.wait_parity(false)", "shared-memory-race",
     "__global__ void k(const __grid_constant__ CUtensorMap m, int *p) { LOAD(256);\n"
     "  p[1] = s[64]; ORDER; p[0] = s[63]; }\n"
     "void run(int *p) { k<<<1, 1>>>(map_of(p), p); }\n"},
    // The bytes that are expected must be those of the box.
    {"* 4", "endless-wait",
     "__global__ void k(const __grid_constant__ CUtensorMap m) { LOAD(64 ORDER);\n"
     "  b.wait_parity(false); }\n"
     "void run(int *p) { k<<<1, 1>>>(map_of(p)); }\n"},
    // Two stores of a constant lose no update, though the cell is read on the way.
    {"__syncthreads()", "shared-memory-race",
     "struct Small { short bits; }; __device__ Small nothing(Small) {\n"
     "  return cuda::std::bit_cast<Small>(short(0)); }\n"
     "__global__ void k(Small *p) { __shared__ Small s[32]; int t = threadIdx.x % 32;\n"
     "  s[t] = nothing(s[t]);\n"
     "  ORDER; p[threadIdx.x] = s[31 - t]; }\n"
     "void run(Small *p) { k<<<1, 64>>>(p); }\n"},
};

static const char *findings(Scratch *scratch, const char *order, const char *text) {
    scratch_write(scratch, "a.cu",
                  arena_format(scratch->arena, "#define ORDER %s\n%s%s", order, head, text));
    Outcome outcome = RUN(scratch, "cudalint", "-q", "--format", "concise", "--select",
                          "race,barrier,coverage", "a.cu", "--", "-std=c++17", "-arch=sm_90a");
    return outcome.output.data;
}

START_TEST(finds_the_missing_order_and_nothing_else) {
    Scratch scratch = scratch_create();
    ck_assert_str_eq(findings(&scratch, programs[_i].order, programs[_i].text), "");
    const char *found = findings(&scratch, "", programs[_i].text);
    ck_assert_msg(text_ends_with(found, arena_format(scratch.arena, "[%s]\n", programs[_i].rule)),
                  "found: %s", found);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, finds_the_missing_order_and_nothing_else, 0, COUNT_OF(programs));
}
