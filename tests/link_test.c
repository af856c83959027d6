// A run of several files must see what it would see if they were one, and no more.
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define CHECKED "if (cudaGetLastError()) abort();"
#define FILL_ON_DEVICE                                                                             \
    "__global__ void fill(float *cells) { cells[0] = 1; }\n"                                       \
    "void start(float *cells) { fill<<<1, 1>>>(cells); " CHECKED " }\n"
#define FILL_ON_HOST "void start(float *cells) { cells[0] = 1; }\n"
#define GIVES_HOST_MEMORY "void start(float *);\nint main() { float cells[1]; start(cells); }\n"
#define AT_THE_LAUNCH ":2:43 error " BUG_RULE "\n"

static cJSON *report_of(const Scratch *scratch, const char *arguments) {
    const char *command = arena_format(scratch->arena, "cudalint --format json %s", arguments);
    return cJSON_Parse(project_shell(scratch, command).output.data);
}

START_TEST(a_host_file_without_cuda_leads_to_a_kernel) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "fill.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "main.cpp", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "unrelated.cpp", "#error this is never parsed\n");
    Lint lint = LINT(&scratch, ".");
    ck_assert_str_eq(lint.findings, "fill.cu" AT_THE_LAUNCH);
    ck_assert_str_eq(lint.files, "fill.cu analyzed\n");
    ck_assert_str_eq(LINT(&scratch, "fill.cu").findings, "");

    cJSON *report = report_of(&scratch, "");
    ck_assert_str_eq(json_at(report, "findings 0 units 0")->valuestring, "main.cpp");
    ck_assert_str_eq(json_at(report, "findings 0 units 1")->valuestring, "fill.cu");
    ck_assert_str_eq(json_at(report, "findings 0 notes 1 file")->valuestring, "main.cpp");
    ck_assert_int_eq(json_at(report, "coverage kernels")->valueint, 1);
    ck_assert_int_eq(json_at(report, "coverage checked")->valueint, 1);
    cJSON_Delete(report);
    scratch_destroy(&scratch);
}
END_TEST

#define ON_DEVICE "float *cells; if (cudaMalloc((void **)&cells, 4)) abort(); "

// In each, main.cu has one finding, and only with the other file.
static const struct {
    const char *header, *name, *other, *main, *rule;
} pairs[] = {
    {"extern \"C\" float *make(void);", "make.c",
     "#include <cuda_runtime.h>\n#include <stdlib.h>\n"
     "float *make(void) { " ON_DEVICE "return cells; }",
     "int main() { return *make(); }", "device-pointer-on-host"},
    {"extern float *grid; void make();", "make.cu",
     "#include \"shared.h\"\nfloat *grid; void make() { " ON_DEVICE "grid = cells; }",
     "int main() { make(); return *grid; }", "device-pointer-on-host"},
    {"extern const int width;", "width.cu", "#include \"shared.h\"\nconst int width = 2048;",
     "__global__ void idle() {}\nint main() { idle<<<1, width>>>(); " CHECKED " }",
     "invalid-launch-shape"},
    {"struct Base { virtual float *get() = 0; }; Base *make();", "make.cu",
     "#include \"shared.h\"\n"
     "namespace { struct Own : Base { float *get() { " ON_DEVICE "return cells; } }; }\n"
     "Base *make() { return new Own; }",
     "int main() { return *make()->get(); }", "device-pointer-on-host"},
    {"struct Grid { Grid(); float *data; };", "grid.cu",
     "#include \"shared.h\"\nGrid::Grid() { " ON_DEVICE "data = cells; }",
     "#include <memory>\nint main() { return *std::make_unique<Grid>()->data; }",
     "device-pointer-on-host"},
    {"template <class T> T *make();", "make.cu",
     "template <class T> T *make() { " ON_DEVICE "return cells; }\ntemplate float *make<float>();",
     "int main() { return *make<float>(); }", "device-pointer-on-host"},
    {"float *make(); struct Grid { template <class T> Grid(T) : data(make()) {} float *data; };",
     "make.cu", "float *make() { " ON_DEVICE "return cells; }",
     "#include <memory>\nint main() { return *std::make_shared<Grid>(1)->data; }",
     "device-pointer-on-host"},
    {"inline float *&slot() { static float one, *kept = &one; return kept; } void make();",
     "make.cu", "#include \"shared.h\"\nvoid make() { " ON_DEVICE "slot() = cells; }",
     "int main() { make(); return *slot(); }", "device-pointer-on-host"},
    {"__device__ int place();", "place.cu", "__device__ int place() { return threadIdx.x + 1; }",
     "__global__ void fill(float *cells) { cells[place()] = 1; }\n"
     "int main() { " ON_DEVICE "fill<<<1, 1>>>(cells); " CHECKED " }",
     "out-of-bounds"},
};

START_TEST(definitions_of_every_kind_are_followed) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "shared.h", pairs[_i].header);
    scratch_write(&scratch, pairs[_i].name, pairs[_i].other);
    scratch_write(&scratch, "main.cu",
                  arena_format(scratch.arena, "#include \"shared.h\"\n%s\n", pairs[_i].main));
    const char *found = LINT(&scratch, ".").findings;
    ASSERT_CONTAINS(found, "main.cu:");
    ASSERT_CONTAINS(found, pairs[_i].rule);
    ck_assert_ptr_eq(strchr(found, '\n'), strrchr(found, '\n'));
    ck_assert_str_eq(LINT(&scratch, "main.cu").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

// In each, a file that the run does not read may set `width` before `main`.
static const struct {
    const char *other, *before, *after;
} shared_globals[] = {
    {"int width;", "extern int width;", ""},
    {"", "extern int width;\nint width;", ""},
    {"void finish() {}", "int width;\nvoid finish();", "finish();"},
    {"", "int width;\nvoid finish();", "finish();"},
    {"", "int width;", ""},
};

static const char *launch_with_width(Scratch *scratch, const char *before, const char *after) {
    scratch_write(scratch, "main.cu",
                  arena_format(scratch->arena,
                               "%s\n__global__ void idle() {}\n"
                               "int main() { idle<<<1, width>>>(); " CHECKED " %s }\n",
                               before, after));
    return LINT(scratch, ".").findings;
}

START_TEST(a_global_that_another_file_may_set_before_main_is_unknown) {
    Scratch scratch = project_create();
    const char *after = shared_globals[_i].after;
    scratch_write(&scratch, "other.cu", shared_globals[_i].other);
    ck_assert_str_eq(launch_with_width(&scratch, shared_globals[_i].before, after), "");
    ASSERT_CONTAINS(launch_with_width(&scratch, "static int width;\nvoid finish();", after),
                    "invalid-launch-shape");
    ASSERT_CONTAINS(launch_with_width(&scratch, "int width = 2048;", ""), "invalid-launch-shape");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_record_from_a_factory_may_have_another_for_the_device) {
    Scratch scratch = project_create();
    const char *uses = "__global__ void fill(float *cells) { cells[0] = 1; }\n"
                       "void start(Matrix &m) { fill<<<1, 1>>>(m.cells); " CHECKED " }\n";
    const char *makers[] = {
        "struct Matrix { float *cells; Matrix(); };\n"
        "Matrix::Matrix() { cells = (float *)malloc(4); }\n",
        "#include \"matrix.h\"\n"
        "Matrix on_host() { Matrix m; m.cells = (float *)malloc(4); return m; }\n",
        "struct Matrix { float *cells; };\n"
        "Matrix on_host() { Matrix m; m.cells = (float *)malloc(4); return m; }\n"};
    scratch_write(&scratch, "matrix.h", "struct Matrix { float *cells; };\n");
    scratch_write(&scratch, "matrix.cu", arena_format(scratch.arena, "%s%s", makers[_i], uses));
    ck_assert_str_eq(LINT(&scratch, ".").findings,
                     _i == 1 ? "" : "matrix.cu:4:40 warning " BUG_RULE "\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_grid_that_another_file_folds_into_rows_is_still_rounded_up) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "grid.cu",
                  "dim3 grid_for(size_t n) {\n"
                  "size_t x = (n - 1) / 256 + 1, y = 1;\n"
                  "if (x > 65535) { x = ceil(sqrt((double)x)); y = (n - 1) / (x * 256) + 1; }\n"
                  "return dim3(x, y); }\n");
    scratch_write(
        &scratch, "fill.cu",
        arena_format(scratch.arena,
                     "dim3 grid_for(size_t n);\n"
                     "__global__ void fill(int *out, int n) {\n"
                     "int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;\n"
                     "%s\nout[i] = 1; }\n"
                     "void start(int *out, int n) { fill<<<grid_for(n), 256>>>(out, n); " CHECKED
                     " }\n",
                     _i ? "if (i < n)" : ""));
    ck_assert_str_eq(LINT(&scratch, ".").findings,
                     _i ? "" : "fill.cu:5:1 warning unguarded-surplus-threads\n");
    scratch_destroy(&scratch);
}
END_TEST

// The deepest call that is followed makes one more, into its own file or into another.
START_TEST(a_call_into_another_file_leaves_no_function_unfinished) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "other.cu", "void far() {}\n");
    const char *text = arena_format(scratch.arena,
                                    "void far();\nstatic void near() {}\n"
                                    "static void step1() { %s(); }\n",
                                    _i ? "far" : "near");
    for (int depth = 2; depth < MAX_CALL_DEPTH; depth++)
        text = arena_format(scratch.arena, "%sstatic void step%d() { step%d(); }\n", text, depth,
                            depth - 1);
    scratch_write(
        &scratch, "main.cu",
        arena_format(scratch.arena, "%sint main() { step%d(); }\n", text, MAX_CALL_DEPTH - 1));
    ck_assert_int_eq(strstr(LINT(&scratch, ".").findings, "unfinished-analysis") != NULL, !_i);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_caller_in_another_file_settles_an_unchecked_launch) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "idle.cu",
                  "__global__ void idle() {}\nvoid start(float *) { idle<<<1, 1>>>(); }\n");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:23 note unchecked-launch\n");
    scratch_write(&scratch, "main.cu", GIVES_HOST_MEMORY);
    ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:23 warning unchecked-launch\n");
    scratch_write(&scratch, "main.cu",
                  "void start(float *), unseen();\nint main() { start(0); unseen(); }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:23 note unchecked-launch\n");
    scratch_write(&scratch, "main.cu",
                  "void start(float *);\nint main() { start(0); " CHECKED " }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_caller_that_checks_does_not_excuse_one_that_does_not) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "idle.cu",
                  "__global__ void idle() {}\nvoid start() { idle<<<1, 1>>>(); }\n");
    scratch_write(&scratch, "callers.cu",
                  "void start();\nvoid careful() { start(); " CHECKED " }\n"
                  "void careless() { start(); }\n");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:16 note unchecked-launch\n");
    scratch_write(&scratch, "main.cu",
                  "void careful(), careless();\nint main() { careful(); careless(); }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:16 warning unchecked-launch\n");
    scratch_write(&scratch, "main.cu",
                  "void careful(), careless();\nint main() { careless(); careful(); }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_caller_that_checks_does_not_excuse_its_namesake) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "idle.cu",
                  "__global__ void idle() {}\nvoid start() { idle<<<1, 1>>>(); }\n");
    scratch_write(&scratch, "careful.cu",
                  "void start();\nstatic void step() { start(); " CHECKED " }\n"
                  "void run(int) { step(); }\n");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    const char *const namesakes[] = {"void run(float) { start(); }",
                                     "static void step() { start(); }\nauto hook = step;"};
    for (size_t index = 0; index < COUNT_OF(namesakes); index++) {
        scratch_write(&scratch, "careless.cu",
                      arena_format(scratch.arena, "void start();\n%s", namesakes[index]));
        ck_assert_str_eq(LINT(&scratch, ".").findings, "idle.cu:2:16 note unchecked-launch\n");
    }
    scratch_destroy(&scratch);
}
END_TEST

// A fixture could not hold this, since today's nvcc has no texture references.
START_TEST(a_kernel_reads_what_another_file_gave_a_texture_reference) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "fetch.cu",
                  "texture<float> table;\n"
                  "__global__ void fetch(float *cells) { *cells = tex1Dfetch(table, 0); }\n"
                  "void start(float *cells) { cudaBindTexture(0, table, cells); fetch<<<1, "
                  "1>>>(cells + 1); }\n");
    const char *const fills[] = {"", "cudaMemset(cells, 0, 4);"};
    const char *const findings[] = {"fetch.cu:2:48 warning uninitialized-device-memory\n", ""};
    for (size_t index = 0; index < COUNT_OF(fills); index++) {
        scratch_write(&scratch, "main.cu",
                      arena_format(scratch.arena,
                                   "void start(float *);\nint main() { float *cells; "
                                   "cudaMalloc(&cells, 8); %s start(cells); }",
                                   fills[index]));
        ck_assert_str_eq(LINT(&scratch, "--select", "uninitialized-device-memory", ".").findings,
                         findings[index]);
    }
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_broken_file_costs_only_its_own_definitions) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "fill.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "broken.cu", "void prepare() { nonsense; }\n");
    scratch_write(&scratch, "main.cu",
                  "void start(float *), prepare();\n"
                  "int main() { float cells[1]; prepare(); start(cells); }\n");
    Lint lint = LINT(&scratch, ".");
    ck_assert_str_eq(lint.findings, "fill.cu" AT_THE_LAUNCH);
    ck_assert_str_eq(lint.files, "broken.cu partial\nfill.cu analyzed\nmain.cu analyzed\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(programs_in_one_tree_are_kept_apart) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "device/main.cu", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "device/parts/start.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "host/main.cu", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "host/start.cu", FILL_ON_HOST);
    cJSON *report = report_of(&scratch, "");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(report, "findings")), 1);
    ck_assert_str_eq(json_at(report, "findings 0 units 0")->valuestring, "device/main.cu");
    cJSON_Delete(report);

    // The only definition is another program's.
    scratch_write(&scratch, "device/main.cu", "int main() {}\n");
    scratch_write(&scratch, "host/start.cu", "");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

static const char *entry(const Scratch *scratch, const char *target, const char *file) {
    return arena_format(scratch->arena,
                        "{\"directory\": \"%s\", \"file\": \"%s\", "
                        "\"command\": \"nvcc -c %s -o CMakeFiles/%s.dir/%s.o\"}",
                        scratch->folder, file, file, target, file);
}

START_TEST(the_builds_targets_choose_between_equals) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "main.cu", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "device.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "host.cu", FILL_ON_HOST);
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_write(&scratch, "compile_commands.json",
                  arena_format(scratch.arena, "[%s, %s, %s]",
                               entry(&scratch, _i ? "fast" : "slow", "main.cu"),
                               entry(&scratch, "fast", "device.cu"),
                               entry(&scratch, "slow", "host.cu")));
    ck_assert_str_eq(LINT(&scratch, ".").findings, _i ? "device.cu" AT_THE_LAUNCH : "");
    scratch_destroy(&scratch);
}
END_TEST

#define MAKE_ON_HOST "float *make() { return new float; }\n"
#define MAKE_ON_DEVICE "float *make() { " ON_DEVICE "return cells; }\n"

// In each, the build would not use the definition that gives host memory.
static const struct {
    const char *own, *near, *far;
} replaced[] = {
    {"__attribute__((weak)) " MAKE_ON_HOST, "", MAKE_ON_DEVICE},
    {"", "#define WEAK __attribute__((weak))\nWEAK " MAKE_ON_HOST, ""},
    {"", MAKE_ON_HOST, MAKE_ON_DEVICE},
    {"", "#ifndef WITH_GPU\n" MAKE_ON_HOST "#endif\n", ""},
    {"",
     "float *make() {\n#ifdef WITH_GPU\n" ON_DEVICE "return cells;\n#else\nreturn new float;\n"
     "#endif\n}\n",
     ""},
};

START_TEST(a_definition_that_the_build_may_replace_is_not_followed) {
    Scratch scratch = project_create();
    Arena *arena = scratch.arena;
    const char *header = "#include \"../make.h\"\n";
    scratch_write(&scratch, "make.h", "float *make();\n");
    scratch_write(&scratch, "src/use.cu",
                  arena_format(arena, "%s%s" FILL_ON_DEVICE "void use() { start(make()); }\n",
                               header, replaced[_i].own));
    scratch_write(&scratch, "src/host.cpp", arena_format(arena, "%s%s", header, replaced[_i].near));
    scratch_write(&scratch, "gpu/make.cu", arena_format(arena, "%s%s", header, replaced[_i].far));
    Lint lint = LINT(&scratch, ".");
    ck_assert_ptr_null(strstr(lint.findings, BUG_RULE));
    ck_assert_int_le(lint.status, 1);

    scratch_write(&scratch, "src/host.cpp", arena_format(arena, "%s" MAKE_ON_HOST, header));
    scratch_write(&scratch, "gpu/make.cu", "");
    ASSERT_CONTAINS(LINT(&scratch, ".").findings, BUG_RULE);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_caller_that_has_lost_its_cuda_calls_is_not_linked) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "fill.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "main.cu",
                  "void start(float *);\nint main() {\n#ifdef WITH_GPU\n" ON_DEVICE
                  "\n#else\nfloat cells[1];\n#endif\nstart(cells); }\n");
    ck_assert_ptr_null(strstr(LINT(&scratch, ".").findings, BUG_RULE));
    ASSERT_CONTAINS(LINT(&scratch, ".", "--", "-UWITH_GPU").findings, BUG_RULE);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_test_borrows_what_a_shared_header_declares) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "src/start.h", "void start(float *);\n");
    scratch_write(&scratch, "src/fill.cu", "#include \"start.h\"\n" FILL_ON_DEVICE);
    scratch_write(&scratch, "src/main.cu", "int main() {}\n");
    scratch_write(&scratch, "tests/main.cu",
                  "#include \"../src/start.h\"\nint main() { float cells[1]; start(cells); }\n");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "src/fill.cu:3:43 error " BUG_RULE "\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_method_with_no_caller_knows_what_another_file_allocates) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "grid.h", "struct Grid { Grid(); float first(); float *data; };\n");
    scratch_write(&scratch, "make.cu",
                  "#include \"grid.h\"\nGrid::Grid() { " ON_DEVICE "data = cells; }");
    scratch_write(&scratch, "use.cu", "#include \"grid.h\"\nfloat Grid::first() { return *data; }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "use.cu:2:30 warning device-pointer-on-host\n");
    scratch_write(&scratch, "swap.cu",
                  "#include \"grid.h\"\nvoid swap(Grid &g) { g.data = new float; }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(what_only_shares_a_name_shares_no_facts) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "device.cu",
                  "namespace { struct Own { float *data; } own; }\n"
                  "namespace gpu { float *table; }\n"
                  "void make() { " ON_DEVICE "own.data = gpu::table = cells; }\n");
    scratch_write(&scratch, "host.cu",
                  "namespace { struct Own { float *data; }; }\n"
                  "namespace cpu { extern float *table; }\n"
                  "float sum(void *own) { return *cpu::table + *((Own *)own)->data; }\n");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_file_alone_minds_the_setters_in_its_headers) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "grid.cu",
                  "#include \"grid.h\"\nGrid::Grid() { " ON_DEVICE "data = cells; }\n"
                  "float Grid::first() { return *data; }\n");
    scratch_write(&scratch, "grid.h", "struct Grid { Grid(); float first(), *data; };\n");
    ASSERT_CONTAINS(LINT(&scratch, "grid.cu").findings, "device-pointer-on-host");
    scratch_write(
        &scratch, "grid.h",
        "struct Grid { Grid(); float first(), *data; void use(float *p) { data = p; } };");
    ck_assert_str_eq(LINT(&scratch, "grid.cu").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_struct_is_the_same_in_c_and_in_cuda) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "grid.h", "struct grid { float *data; };\n");
    scratch_write(&scratch, "make.c",
                  "#include \"grid.h\"\n#include <cuda_runtime.h>\n"
                  "int make(struct grid *g) { return cudaMalloc((void **)&g->data, 4); }\n");
    scratch_write(&scratch, "use.cu",
                  "#include \"grid.h\"\nfloat first(grid *g) { return *g->data; }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "use.cu:2:31 warning device-pointer-on-host\n");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_functor_keeps_its_device_side_when_a_host_file_makes_it) {
    Scratch scratch = project_create();
    scratch_write(
        &scratch, "shape.h",
        "#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n"
        "struct Shape { BOTH virtual float area() { return 1; } };\nvoid start();\n");
    scratch_write(&scratch, "area.cu",
                  "#include \"shape.h\"\n"
                  "__global__ void measure() { Shape shape, *any = &shape; any->area(); }\n"
                  "void start() { measure<<<1, 1>>>(); " CHECKED " }\n");
    scratch_write(&scratch, "main.cpp",
                  "#include \"shape.h\"\nint main() { Shape shape; start(); }");
    ck_assert_str_eq(LINT(&scratch, ".").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_file_keeps_its_configuration_when_another_calls_it) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "main.cu", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "old/fill.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "old/.cudalint.json",
                  "{\"version\": 1, \"rules\": {\"" BUG_RULE "\": \"off\"}}");
    Lint lint = LINT(&scratch, ".");
    ck_assert_int_eq(lint.status, 0);
    ck_assert_str_eq(lint.findings, "");
    scratch_destroy(&scratch);
}
END_TEST

static Scratch project_with_two_bugs(void) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "src/fill.cu", FILL_ON_DEVICE);
    scratch_write(&scratch, "src/main.cpp", GIVES_HOST_MEMORY);
    scratch_write(&scratch, "src/other.cu", "static " KERNEL "\n" LAUNCH "\n");
    scratch_write(&scratch, "src/quiet.cu", "void quiet() {}\n");
    return scratch;
}

START_TEST(the_whole_program_is_context_for_a_named_file) {
    Scratch scratch = project_with_two_bugs();
    scratch_write(&scratch, "src/broken.cu", "nonsense\n");
    Lint lint = LINT(&scratch, "--whole-program", "src/fill.cu");
    ck_assert_str_eq(lint.findings, "src/fill.cu" AT_THE_LAUNCH);
    ck_assert_str_eq(lint.files, "src/fill.cu analyzed\n");
    ck_assert_str_eq(LINT(&scratch, "--whole-program", "src/main.cpp").findings, lint.findings);
    ck_assert_str_eq(LINT(&scratch, "--whole-program", "src/quiet.cu").findings, "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(shards_of_the_whole_program_add_up) {
    Scratch scratch = project_with_two_bugs();
    Lint whole = LINT(&scratch, ".");
    Builder findings = {0}, files = {0};
    int kernels = 0;
    for (int shard = 1; shard <= 3; shard++) {
        const char *option = arena_format(scratch.arena, "--shard=%d/3", shard);
        Lint part = LINT(&scratch, "--whole-program", option);
        builder_format(scratch.arena, &findings, "%s", part.findings);
        builder_format(scratch.arena, &files, "%s", part.files);
        cJSON *report =
            report_of(&scratch, arena_format(scratch.arena, "--whole-program %s", option));
        kernels += json_at(report, "coverage kernels")->valueint;
        cJSON_Delete(report);
    }
    ASSERT_CONTAINS(whole.findings, "src/fill.cu" AT_THE_LAUNCH "src/other.cu");
    ck_assert_str_eq(builder_text(&findings), whole.findings);
    ck_assert_str_eq(builder_text(&files), whole.files);
    ck_assert_int_eq(kernels, 2);
    scratch_destroy(&scratch);
}
END_TEST

// The functor's body needs a second parse, after which its caller is checked again.
START_TEST(a_file_that_is_checked_twice_is_still_cached) {
    Scratch scratch = project_create();
    scratch_write(
        &scratch, "src/work.cu",
        "#include <thrust/transform.h>\n#include <thrust/execution_policy.h>\n"
        "template <class T> struct Twice { __device__ T operator()(T x) { return 2 * x; } };\n"
        "void work(int *p) { thrust::transform(thrust::device, p, p + 8, p, Twice<int>()); }\n");
    scratch_write(
        &scratch, "src/main.cu",
        "void work(int *p);\nint main() { int *p; cudaMallocManaged(&p, 32); work(p); }\n");
    const char *command = "cudalint --stats --cache-dir cache";
    ASSERT_CONTAINS(project_shell(&scratch, command).errors.data, "2 checked, 0 from the cache");
    ASSERT_CONTAINS(project_shell(&scratch, command).errors.data, "0 checked, 2 from the cache");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_edit_repeats_only_the_checks_that_used_the_file) {
    Scratch scratch = project_with_two_bugs();
    const char *command = "cudalint --stats --cache-dir cache";
    ASSERT_CONTAINS(project_shell(&scratch, command).errors.data, "4 checked, 0 from the cache");
    ASSERT_CONTAINS(project_shell(&scratch, command).errors.data, "0 checked, 4 from the cache");
    scratch_write(&scratch, "src/fill.cu", FILL_ON_HOST);
    ASSERT_CONTAINS(project_shell(&scratch, command).errors.data, "2 checked, 2 from the cache");
    scratch_destroy(&scratch);
}
END_TEST

// Each file has several versions, which between them change bodies, lines, definitions and faults.
static const struct {
    const char *name, *versions[4];
} editable[] = {
    {"size.h", {"#define SIZE 4\n", "#define SIZE 2\n", "\n#define SIZE 4\n", "#define SIZE 8\n"}},
    {"fill.cu", {FILL_ON_DEVICE, FILL_ON_HOST, "\n\n" FILL_ON_DEVICE, "nonsense\n"}},
    {"spare.cu",
     {"", "", FILL_ON_HOST, "extern float *kept; void reset() { kept = new float; }\n"}},
    {"make.cu",
     {"float *kept; void make() { kept = new float[1]; }\n",
      "#include \"size.h\"\nfloat *kept; void make() { cudaMalloc(&kept, SIZE); }\n",
      "#include \"size.h\"\nfloat *kept; void make() { cudaMallocManaged(&kept, SIZE); }\n", ""}},
    {"main.cpp",
     {"extern float *kept; void make(), start(float *);\nint main() { make(); start(kept); }\n",
      "extern float *kept; void start(float *);\nvoid step() { start(kept); }\n", GIVES_HOST_MEMORY,
      "extern float *kept; void make();\nint main() { make(); return *kept; }\n"}},
};

START_TEST(the_report_is_the_same_with_any_cache_under_random_edits) {
    Scratch scratch = project_create();
    unsigned seed = (unsigned)_i + 1;
    for (size_t file = 0; file < COUNT_OF(editable); file++)
        scratch_write(&scratch, editable[file].name, editable[file].versions[0]);
    Map reports = {0};
    for (int edit = 0; edit < 12; edit++) {
        size_t file = (size_t)rand_r(&seed) % COUNT_OF(editable);
        scratch_write(&scratch, editable[file].name, editable[file].versions[rand_r(&seed) % 4]);
        const char *cached = project_shell(&scratch, "cudalint --format json -j3").output.data;
        ck_assert_str_eq(project_shell(&scratch, "cudalint --format json -j1").output.data, cached);
        // Another flag makes other keys, and still shares the precompiled headers.
        const char *fresh =
            edit % 6 ? arena_format(scratch.arena, "cudalint --format json -- -Xptxas -O%d", edit)
                     : "cudalint --format json --no-cache";
        ck_assert_str_eq(project_shell(&scratch, fresh).output.data, cached);
        map_add_string(scratch.arena, &reports, cached);
    }
    ck_assert_uint_gt(reports.count, 2);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_host_file_without_cuda_leads_to_a_kernel);
    tcase_add_loop_test(tests, definitions_of_every_kind_are_followed, 0, COUNT_OF(pairs));
    tcase_add_loop_test(tests, a_global_that_another_file_may_set_before_main_is_unknown, 0,
                        COUNT_OF(shared_globals));
    tcase_add_loop_test(tests, a_record_from_a_factory_may_have_another_for_the_device, 0, 3);
    tcase_add_loop_test(tests, a_grid_that_another_file_folds_into_rows_is_still_rounded_up, 0, 2);
    tcase_add_loop_test(tests, a_call_into_another_file_leaves_no_function_unfinished, 0, 2);
    tcase_add_test(tests, a_caller_in_another_file_settles_an_unchecked_launch);
    tcase_add_test(tests, a_caller_that_checks_does_not_excuse_one_that_does_not);
    tcase_add_test(tests, a_caller_that_checks_does_not_excuse_its_namesake);
    tcase_add_test(tests, a_kernel_reads_what_another_file_gave_a_texture_reference);
    tcase_add_test(tests, a_broken_file_costs_only_its_own_definitions);
    tcase_add_test(tests, programs_in_one_tree_are_kept_apart);
    tcase_add_loop_test(tests, the_builds_targets_choose_between_equals, 0, 2);
    tcase_add_loop_test(tests, a_definition_that_the_build_may_replace_is_not_followed, 0,
                        COUNT_OF(replaced));
    tcase_add_test(tests, a_caller_that_has_lost_its_cuda_calls_is_not_linked);
    tcase_add_test(tests, a_test_borrows_what_a_shared_header_declares);
    tcase_add_test(tests, a_method_with_no_caller_knows_what_another_file_allocates);
    tcase_add_test(tests, what_only_shares_a_name_shares_no_facts);
    tcase_add_test(tests, a_file_alone_minds_the_setters_in_its_headers);
    tcase_add_test(tests, a_struct_is_the_same_in_c_and_in_cuda);
    tcase_add_test(tests, a_functor_keeps_its_device_side_when_a_host_file_makes_it);
    tcase_add_test(tests, a_file_keeps_its_configuration_when_another_calls_it);
    tcase_add_test(tests, the_whole_program_is_context_for_a_named_file);
    tcase_add_test(tests, shards_of_the_whole_program_add_up);
    tcase_add_test(tests, a_file_that_is_checked_twice_is_still_cached);
    tcase_add_test(tests, an_edit_repeats_only_the_checks_that_used_the_file);
    tcase_add_loop_test(tests, the_report_is_the_same_with_any_cache_under_random_edits, 0, 2);
}
