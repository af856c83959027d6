// The models of library functions, seen through the product.
#include "base/arena.h"
#include "tests/support/cases.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <string.h>

#define STANDARD_HEADERS                                                                           \
    "#include <algorithm>\n#include <array>\n#include <cmath>\n#include <cstring>\n#include "      \
    "<functional>\n"                                                                               \
    "#include <iostream>\n#include <limits>\n#include <map>\n#include <mutex>\n#include "          \
    "<memory>\n#include "                                                                          \
    "<numeric>\n"                                                                                  \
    "#include <optional>\n#include <string>\n#include <tuple>\n#include <vector>\n"

static const char standard_header[] = STANDARD_HEADERS PRELUDE
    "struct Counted { int *count; Counted(int *c) : count(c) { ++*count; }\n"
    "  Counted(const Counted &o) : count(o.count) { ++*count; } ~Counted() { --*count; } };\n"
    "struct Managed { int x; void *operator new(size_t n) { void *p; cudaMallocManaged(&p, n); "
    "return p; }\n  void operator delete(void *p) { cudaFree(p); } };\n"
    "template <class T> struct Unified { using value_type = T;\n"
    "  T *allocate(size_t n) { T *p; cudaMallocManaged(&p, n * sizeof(T)); return p; }\n"
    "  void deallocate(T *p, size_t) { cudaFree(p); } };\n"
    "struct Generic { int *values = nullptr; Generic(bool) {}\n"
    "  template <class T> Generic(T n) { cudaMalloc(&values, n * sizeof(int)); } };\n"
    "struct Free { void operator()(void *p) const { cudaFree(p); } };\n";

static const Case standard_cases[] = {
    {"dim3 d(3, 4); uint3 u = d;", .holds = "u.x == 3 && u.y == 4 && u.z == 1"},
    {"int2 v = make_int2(n, 7);", .holds = "v.x == n && v.y == 7"},
    {"", .holds = "std::min(3, 9) == 3 && max(3, 9) == 9 && std::clamp(12, 0, 5) == 5"},
    {"", .holds = "min(-1, 5u) == 5 && max(-1, 5u) > 5 && min(-1L, 5UL) == 5 && min(-1, 5L) < 0"},
    {"", .holds = "abs(-4) == 4 && std::numeric_limits<short>::max() == 32767"},
    {"", .holds = "(int)ceil(1000 / 256.0) == 4 && (int)pow(2, 10) == 1024"},
    {"", .holds = "std::min({9, 3, 5}) == 3 && std::max({9L, 3L, 12L}) == 12"},
    {"", .holds = "std::gcd(12, 18) == 6 && std::lcm(12, 18) == 36"},
    {"", .holds = "std::lround(std::ceil(n / 256.0)) == (n + 255) / 256"},
    {"std::integral_constant<int, 7> c; std::true_type t;", .holds = "c + 1 == 8 && c() == 7 && t"},
    {"", .holds = "(int)ceilf(n / 256.0f) == (n + 255) / 256"},
    {"int a = 1, b = 2; std::swap(a, b); int c = std::exchange(a, 5);",
     .holds = "a == 5 && b == 1 && c == 2"},
    {"int a, b; std::tie(a, b) = std::make_pair(1, 2);", .holds = "a == 1 && b == 2"},
    {"auto t = std::make_tuple('a', n, 3L);", .holds = "std::get<1>(t) == n"},
    {"auto t = std::make_tuple(n, 2L); long s = std::apply([](auto &...x) { return (x + ...); }, "
     "t);",
     .holds = "s == n + 2L"},
    {"std::optional<int> o, p = 4;", .holds = "!o && p && *p == 4 && o.value_or(2) == 2"},
    {"std::function<int(int)> f = [n](int x) { return x + n; };", .holds = "f(2) == n + 2"},
    {"std::function<void()> f, g = [] {}, h = g; g = nullptr;", .holds = "!f && !g && h"},
    {"int c = 0; std::optional<Counted> o; o.emplace(&c); o.emplace(&c); int held = c; o.reset();",
     .holds = "held == 1 && c == 0 && !o"},
    {"std::optional<std::shared_ptr<int>> o = std::make_shared<int>(3); o = *o;",
     .holds = "**o == 3"},
    {"std::optional<int> o; if (n > 3) o = 7;", .holds = "o.has_value() == (n > 3)"},
    {"std::string s = \"abcd\"; std::string_view v = s, w(\"ab\"), x(s.data() + 1, 3);",
     .holds = "v.size() == 4 && w.size() == 2 && x.data() == v.data() + 1 && x.size() == 3"},
    {"std::array<int, 3> a{4, 5, 6};", .holds = "a.size() == 3 && a.back() == 6"},

    {"std::vector<int> v{4, 5, 6};", .holds = "v.size() == 3 && v[1] == 5 && *v.begin() == 4"},
    {"std::vector<int> v{2, 9, 4}; v.reserve(8);",
     .holds = "*std::max_element(v.begin(), v.end()) == 9 && v.capacity() == 8"},
    {"int a[] = {4, 2, 7};", .holds = "std::min_element(a, a + 3) == a + 1"},
    {"int a[] = {n, 2};", .open = "std::min_element(a, a + 2) == a + 1"},
    {"int a[] = {2, 3};",
     .holds = "std::accumulate(a, a + 2, 1, [](int x, int y) { return x * y; }) == 6"},
    {"std::vector<int> v(100);", .holds = "v.end() - v.begin() == 100 && v[50] == 0"},
    {"std::vector<int> v; v.push_back(n); v.emplace_back(2); v.resize(5);",
     .holds = "v[0] == n && v[1] == 2 && v.size() == 5"},
    {"std::vector<int> v(4), w = std::move(v), x = w;",
     .holds = "v.empty() && x.size() == 4 && x.data() != w.data()"},
    {"std::vector<std::vector<int>> v(2, std::vector<int>(7));", .holds = "v[1].size() == 7"},
    {"std::vector<int> v{2, 3, 4};",
     .holds = "std::accumulate(v.begin(), v.end(), 1, std::multiplies<int>()) == 24"},
    {"std::string s = \"abc\";", .holds = "s.size() == 3 && strlen(\"ab\") == 2"},
    {"std::vector<int> v; for (int i = 0; i < 100; i++) v.push_back(i);",
     .holds = "v.size() == 100"},
    {"auto t = std::make_tuple(n, 1);",
     .holds = "std::apply([](int a, int b) { return a + b; }, t) == n + 1"},
    {"int c = 0; { std::vector<Counted> v; v.emplace_back(&c); v.push_back(Counted(&c)); }",
     .holds = "c == 0"},
    {"int c = 0; auto p = std::make_shared<Counted>(&c); auto q = p; p.reset();",
     .holds = "c == 1 && !p && q"},
    {"int c = 0; std::shared_ptr<Counted> p = std::make_unique<Counted>(&c); "
     "auto q = std::const_pointer_cast<const Counted>(p); p = nullptr; int held = c; q.reset();",
     .holds = "held == 1 && c == 0"},
    {"int c = 0; { auto p = std::make_unique<Counted>(&c); auto q = std::move(p); }",
     .holds = "c == 0"},

    {"std::vector<int> v(n); USE(v.data())", ON_DEVICE},
    {"USE(given.data())", ON_DEVICE},
    {"std::string s(\"abc\"); std::string_view v = s; USE((char *)v.data())", ON_DEVICE},
    {"std::vector<int *> v(n); std::generate(v.begin(), v.end(), [] { return new int; }); "
     "USE(v[1])",
     ON_DEVICE},
    {"std::map<int, int> m; USE(&m[n])", ON_DEVICE},
    {"int a; std::map<int, int *> m; m[3] = &a; m[4];", .holds = "m.at(3) == &a && !m[4]"},
    {"int a; std::map<int, int *> m; m[n] = &a; auto i = m.find(n);",
     .holds = "i != m.end() && i->second == &a"},
    {"int a; std::map<int, int *> m; m[1] = m[2] = &a; m.erase(1);",
     .holds = "!m.count(1) && m.count(2) && m.find(1) == m.end()"},
    {"std::vector<int *> v; for (int i = 0; i < n; i++) v.push_back(new int); USE(v[1])",
     ON_DEVICE},
    {"struct Cell { int *p = new int; }; std::vector<Cell> v(100); USE(v[1].p)", ON_DEVICE},
    {"std::vector<int> v(1); v.insert(v.begin(), 3); USE(&v[0])", ON_DEVICE},
    {"std::string s(\"abc\"); USE(s.data())", ON_DEVICE},
    {"auto p = std::make_unique<int[]>(n); USE(p.get())", ON_DEVICE},
    {"auto p = std::make_shared<Managed>(); USE(&p->x)", ON_DEVICE},
    {.code = "auto p = std::make_unique<Managed>(); USE(&p->x)"},
    {.code = "std::vector<int, Unified<int>> v(n); USE(v.data())"},

    {"DEVICE(p); std::fill(p, p + 100, 1); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::string s; s.append((char *)p, 4); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::max_element(p, p + 1); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::nth_element(p, p + 5, p + 9); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::vector<int> v(p, p + 100); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::cout.write((char *)p, 4); cudaFree(p);", ON_HOST},
    {"DEVICE(p); std::for_each(given.begin(), given.end(), [=](int i) { p[i] = 0; }); cudaFree(p);",
     ON_HOST},
    {.code = "DEVICE(p); std::cout << p << std::endl; std::fill(p, p, 0); cudaFree(p);"},

    {"DEVICE(p); { std::unique_ptr<int, Free> u(p); } USE(p)", AFTER_FREE},
    {"DEVICE(p); { std::shared_ptr<int> s(p, cudaFree); } USE(p)", AFTER_FREE},
    {"DEVICE(p); { std::vector<std::unique_ptr<void, Free>> v; v.emplace_back(p); } USE(p)",
     AFTER_FREE},
    {"DEVICE(p); struct Owner { int *p; ~Owner() { cudaFree(p); } } a{p}, b{}; std::swap(a, b); "
     "USE(p) b.p = 0;",
     AFTER_FREE},
    {"std::vector<int, Unified<int>> v(4); int *p = v.data(); v.resize(9); USE(p)", AFTER_FREE},
    {.code = "std::vector<int, Unified<int>> v(4); v.reserve(9); int *p = v.data(); v.resize(9); "
             "USE(p)"},
    {"DEVICE(p); using U = std::unique_ptr<void, cudaError_t (*)(void *)>; "
     "{ U u(p, cudaFree), v = std::move(u); } USE(p)",
     AFTER_FREE},
    {"DEVICE(p); { std::shared_ptr<int> s = std::unique_ptr<int, Free>(p); } USE(p)", AFTER_FREE},
    {.code = "DEVICE(p); { std::unique_ptr<int, Free> u(p); u.release(); } USE(p) cudaFree(p);"},
    {.code = "DEVICE(p); std::shared_ptr<int> s(p, Free()); { auto t = s; } USE(p)"},
    {.code =
         "struct Maybe { bool owns = true; void operator()(int *p) { if (owns) cudaFree(p); } }; "
         "DEVICE(p); "
         "{ std::unique_ptr<int, Maybe> u(p); u.get_deleter().owns = false; } USE(p) cudaFree(p);"},
    {.code = "auto p = std::make_unique<Generic>(n); USE(p->values)"},
    {.code = "int *p; std::map<int, std::function<void()>> m; m[0] = [&] { cudaMalloc(&p, 4); }; "
             "p = 0; m[0](); USE(p) cudaFree(p);"},
    {.code = "static int *p; p = 0; static std::once_flag once; "
             "std::call_once(once, [] { cudaMalloc(&p, 4); }); USE(p)"},
    {.code =
         "struct S { int *p; void operator=(S &&o) { std::swap(p, o.p); } ~S() { cudaFree(p); } } "
         "kept{}; DEVICE(p); "
         "{ S given{p}; std::tie(kept) = std::forward_as_tuple(std::move(given)); } USE(kept.p)"},
    {.code =
         "struct S : std::enable_shared_from_this<S> { int *p; ~S() { cudaFree(p); } }; DEVICE(p); "
         "auto s = std::make_shared<S>(); s->p = p; auto t = s->shared_from_this(); s.reset(); "
         "USE(p)"},
    {.code = "DEVICE(p); std::map<int, std::shared_ptr<int>> m; "
             "m.emplace(1, std::shared_ptr<int>(p, Free())); USE(p)"},
    {.code =
         "DEVICE(p); std::vector<int> v; std::copy(given.begin(), given.end(), "
         "std::back_inserter(v)); cudaMemcpy(p, v.data(), 400, cudaMemcpyDefault); cudaFree(p);"},
};

static const char thrust_header[] =
    "#include <thrust/device_vector.h>\n#include <thrust/host_vector.h>\n#include <thrust/sort.h>\n"
    "#include <cuda/std/span>\n#include <vector>\n" PRELUDE;

static const Case thrust_cases[] = {
    {"int a[8]; cuda::std::span<int> s(a), t = s.subspan(2), u = t.first(3), v = s.last(1);",
     .holds =
         "s.size() == 8 && t.size() == 6 && &u[1] == a + 3 && u.size() == 3 && &v[0] == a + 7"},
    {"cuda::std::span<int> s(given.data(), n); USE(s.subspan(1, 2).data())", ON_DEVICE},
    {"thrust::device_vector<int> d(9); d[2] = 5; thrust::host_vector<int> h = d;",
     .holds = "h.size() == 9 && h[2] == 5 && d[2] == 5"},
    {"thrust::host_vector<int> h(n); USE(thrust::raw_pointer_cast(h.data()))", ON_DEVICE},
    {"thrust::sort(thrust::device, given.begin(), given.end());", ON_DEVICE},
    {"thrust::fill_n(thrust::device_pointer_cast(given.data()), n, 0);", ON_DEVICE},
    {"int *p = given.data(); thrust::for_each_n(thrust::make_counting_iterator(0), n, "
     "[=] __device__(int i) { p[i] = 0; });",
     ON_DEVICE},
    {"int *p = given.data(); auto i = "
     "thrust::make_transform_iterator(thrust::make_counting_iterator(0), "
     "[=] __host__ __device__(int i) { return p[i]; }); thrust::reduce(i, i + 9);",
     ON_DEVICE},
    {"DEVICE(p); auto i = thrust::make_permutation_iterator(p, given.begin()); "
     "thrust::reduce(thrust::device, i, i + 9); cudaFree(p);",
     ON_DEVICE},
    {"DEVICE(p); auto i = thrust::make_zip_iterator(p, p + 50); thrust::sort(i, i + 50); "
     "cudaFree(p);",
     ON_HOST},
    {"DEVICE(p); thrust::sort(p, p + 100); cudaFree(p);", ON_HOST},
    {.code = "DEVICE(p); auto i = thrust::make_zip_iterator(p, p + 1); "
             "thrust::for_each(thrust::device, i, i + 100, [] __device__(thrust::tuple<int &, int "
             "&>) {}); cudaFree(p);"},
    {"thrust::device_vector<int> d(n); d.data().get()[0] = 1;", ON_HOST},
    {"int *p = thrust::device_vector<int>(9).data().get(); USE(p)", AFTER_FREE},
    {.code = "DEVICE(p); thrust::sort(thrust::device, p, p + 100); "
             "thrust::copy_n(thrust::device_ptr<int>(p), 100, given.begin()); cudaFree(p);"},
    {.code = "thrust::device_vector<int> d = given; std::copy(d.begin(), d.end(), given.begin());"},
};

START_TEST(standard_library) {
    check_cases(standard_header, standard_cases, COUNT_OF(standard_cases));
}
END_TEST

START_TEST(replaced_allocation_functions) {
    static const Case cases[] = {
        {.code = "std::vector<int> v(n); USE(v.data())"},
        {.code = "auto p = std::make_unique<int[]>(n); USE(p.get())"},
        {"int *p = (int *)malloc(4); USE(p) free(p);", ON_DEVICE},
    };
    check_cases(STANDARD_HEADERS PRELUDE
                "void *operator new(size_t n) { void *p; cudaMallocManaged(&p, n); return p; }\n"
                "void operator delete(void *p) noexcept { cudaFree(p); }\n",
                cases, COUNT_OF(cases));
}
END_TEST

START_TEST(a_device_lambda_that_no_model_runs_is_a_gap) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "loops.h",
                  "#pragma GCC system_header\ntemplate <class F> void loop(int n, F body);\n");
    scratch_write(&scratch, "main.cu",
                  "#include \"loops.h\"\n"
                  "struct Clear { int *p; __device__ void operator()(int i) { p[i] = 0; } };\n"
                  "void on_host(int *p) { loop(4, [=](int i) { p[i] = 0; }); }\n"
                  "void lambda(int *p) { loop(4, [=] __device__(int i) { p[i] = 0; }); }\n"
                  "void functor(int *p) { loop(4, Clear{p}); }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--coverage", "main.cu", "--", "--extended-lambda");
    const char *report = outcome.output.data;
    ck_assert_msg(strstr(report, "main.cu:4:23: no model says how 'loop' calls the function") &&
                      strstr(report, "main.cu:5:24: no model says") &&
                      !strstr(report, "main.cu:3:"),
                  "%s%s", report, outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_library_with_no_model_runs_what_it_is_given) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "loops.h",
                  "#pragma GCC system_header\ntemplate <class F> void loop(int n, F body);\n"
                  "template <class F> __global__ void run(F body) { body(0); }\n");
    scratch_write(
        &scratch, "main.cu",
        "#include \"loops.h\"\n"
        "void a() { int x, *p = &x; loop(4, [=] __device__(int i) { p[i] = 0; }); }\n"
        "void b() { int x, *p = &x; run<<<1, 1>>>([=] __host__ __device__(int) { *p = 0; }); }\n"
        "void c() { int x, *p = &x; loop(4, [=] __host__ __device__(int) { *p = 0; }); }\n"
        "void d(int *p) { loop(4, [=] __device__(int) { *p += 1; }); }\n"
        "void e(int *p) { auto unused = [=] __host__ __device__ { *p = 0; }; }\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--format", "concise", "main.cu");
    const char *report = outcome.output.data;
    ASSERT_CONTAINS(report, "main.cu:2:60: error: device code writes through a pointer to host");
    ASSERT_CONTAINS(report, "main.cu:3:73: error: device code writes through a pointer to host");
    ASSERT_LACKS(report, "main.cu:4:");
    ASSERT_LACKS(report, "main.cu:5:");
    ASSERT_CONTAINS(report, "'e::lambda' is not checked");
    scratch_destroy(&scratch);
}
END_TEST

static void write_loop_model(const Scratch *scratch, const char *statement) {
    scratch_write(scratch, "my models.h",
                  arena_format(scratch->arena,
                               "namespace __cudalint {\nstruct MODEL(\"mesh\") mesh {\n"
                               "    static constexpr void loop(long n, any &body) { %s; }\n};\n}\n",
                               statement));
}

START_TEST(a_project_adds_its_own_models) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, ".cudalint.json", "{\"model-files\": [\"my models.h\"]}");
    scratch_write(&scratch, "mesh.h",
                  "#pragma GCC system_header\n"
                  "namespace mesh { template <class F> void loop(int n, F body); }\n");
    scratch_write(
        &scratch, "main.cu",
        "#include \"mesh.h\"\n#define MODEL 1\n"
        "void add(int *p) { mesh::loop(4, [=] __host__ __device__(int i) { *p += i; }); }\n");
    scratch_write(&scratch, "other.cu", "void other() {}\n");
    Outcome outcome = RUN(&scratch, "cudalint", "main.cu");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.errors.data, "the model file 'my models.h' does not exist");

    static const struct {
        const char *statement, *report;
        int status;
    } edits[] = {
        {"loops::run(range_between(0, n), false, body, nothing())", "", 0},
        {"launch_loop(range_between(0, n), -1, false, body, nothing())", "global-memory-race", 1},
        {"loop(n, body)", "unfinished-analysis", 1},
        {"misspelt(n)", "my models.h:3", 2},
    };
    for (size_t index = 0; index < 2 * COUNT_OF(edits); index++) {
        if (index % 2 == 0)
            write_loop_model(&scratch, edits[index / 2].statement);
        outcome = RUN(&scratch, "cudalint", "--format", "json", index % 2 ? "." : "main.cu");
        ASSERT_CONTAINS(outcome.output.data, edits[index / 2].report);
        ck_assert_int_eq(outcome.status, edits[index / 2].status);
    }
    scratch_destroy(&scratch);
}
END_TEST

// The models in C++ lie in a precompiled layer of their own, and must need no newer standard.
START_TEST(what_a_model_does_is_shown_at_the_users_line) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "main.cu",
                  "#include <memory>\n"
                  "struct Free { void operator()(int *p) const { cudaFree(p); } };\n"
                  "void twice(int *cells) {\n"
                  "    cudaMalloc(&cells, 4);\n"
                  "    std::shared_ptr<int> owner(cells, Free());\n"
                  "    cudaFree(cells);\n"
                  "    owner.reset();\n"
                  "}\n");
    Outcome outcome = RUN(&scratch, "cudalint", "--select", "double-free", "--format", "json",
                          _i ? "--no-cache" : "-j1", "main.cu", "--", "-std=c++11");
    const char *report = outcome.output.data;
    ck_assert_msg(outcome.status == 1 && strstr(report, "'cells'") &&
                      !strstr(report, "__cudalint") && !strstr(report, "models.h"),
                  "%s%s", report, outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(thrust) {
    check_cases(thrust_header, thrust_cases, COUNT_OF(thrust_cases));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, standard_library);
    tcase_add_test(tests, replaced_allocation_functions);
    tcase_add_test(tests, a_device_lambda_that_no_model_runs_is_a_gap);
    tcase_add_loop_test(tests, what_a_model_does_is_shown_at_the_users_line, 0, 2);
    tcase_add_test(tests, a_library_with_no_model_runs_what_it_is_given);
    tcase_add_test(tests, a_project_adds_its_own_models);
    tcase_add_test(tests, thrust);
}
