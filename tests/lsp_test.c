// The language server, driven message by message and by a real client, Neovim.
#include "base/path.h"
#include "lsp/channel.h"
#include "project/child.h"
#include "project/json_file.h"
#include "report/json.h"
#include "tests/support/project.h"
#include "tests/support/suite.h"

#include <unistd.h>

typedef struct {
    Scratch scratch;
    Child server;
    int server_input;
    const char *option; // for the server, or NULL
    Channel channel;
    cJSON *received; // the last message
    int version;
} Client;

static bool serve(int descriptor, const void *context) {
    const Client *client = context;
    dup2(client->server_input, STDIN_FILENO);
    dup2(descriptor, STDOUT_FILENO);
    return chdir(client->scratch.folder) == 0 &&
           execlp("cudalint", "cudalint", "--lsp", client->option, (char *)NULL) == 0;
}

static void send_raw(Client *client, const char *bytes) {
    ck_assert(write_all(client->channel.output, bytes, strlen(bytes)));
}

static void send_body(Client *client, const char *body) {
    send_raw(client, arena_format(client->scratch.arena, "Content-Length: %zu\r\n\r\n%s",
                                  strlen(body), body));
}

static const cJSON *receive(Client *client) {
    cJSON_Delete(client->received);
    while (!(client->received = channel_take(&client->channel)))
        ck_assert_msg(channel_receive(&client->channel), "the server has ended");
    return client->received;
}

static const cJSON *ask(Client *client, const char *method, const char *parameters) {
    send_body(client, arena_format(client->scratch.arena,
                                   "{\"id\": 7, \"method\": \"%s\", \"params\": {%s}}", method,
                                   parameters));
    while (!json_member(receive(client), "id"))
        continue;
    ck_assert_int_eq(json_at(client->received, "id")->valueint, 7);
    return client->received;
}

static Client client_start_with(const char *option, const char *capabilities) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    Client client = {.scratch = project_create(), .server_input = ends[0], .option = option};
    ck_assert(child_start(&client.server, serve, &client));
    close(ends[0]);
    client.channel = (Channel){.input = client.server.descriptor, .output = ends[1]};
    ck_assert(cJSON_IsTrue(
        json_at(ask(&client, "initialize", capabilities), "result capabilities hoverProvider")));
    return client;
}

static Client client_start(const char *capabilities) {
    return client_start_with(NULL, capabilities);
}

static void client_stop(Client *client) {
    ck_assert(cJSON_IsNull(json_at(ask(client, "shutdown", ""), "result")));
    send_body(client, "{\"method\": \"exit\"}");
    while (child_collect(client->scratch.arena, &client->server))
        continue;
    ck_assert(child_succeeded(&client->server));
    cJSON_Delete(client->received);
    channel_close(&client->channel);
    scratch_destroy(&client->scratch);
}

static const char *uri_of(Client *client, const char *name) {
    Arena *arena = client->scratch.arena;
    return arena_format(arena, "file://%s",
                        uri_encode(arena, scratch_path(&client->scratch, name)));
}

static void tell(Client *client, const char *what, const char *name, const char *text) {
    cJSON *parameters = cJSON_CreateObject();
    cJSON *document = cJSON_AddObjectToObject(parameters, "textDocument");
    cJSON_AddStringToObject(document, "uri", uri_of(client, name));
    cJSON_AddNumberToObject(document, "version", ++client->version);
    if (text_equal(what, "didOpen"))
        cJSON_AddStringToObject(document, "text", text);
    else
        EXTENDED(parameters, MEMBER("contentChanges", json_list_of(OBJECT(TEXT("text", text)))));
    channel_notify(&client->channel, arena_format(client->scratch.arena, "textDocument/%s", what),
                   parameters);
}

static const cJSON *diagnostics_of(Client *client, const char *name) {
    while (!text_equal(json_at(receive(client), "params uri")->valuestring, uri_of(client, name)))
        continue;
    return json_at(client->received, "params diagnostics");
}

static const struct {
    const char *capabilities;
    int character;
} encodings[] = {
    {"", 51},
    {"\"capabilities\": {\"general\": {\"positionEncodings\": [\"utf-8\"]}}", 54},
    {"\"capabilities\": {\"general\": {\"positionEncodings\": [\"utf-32\"]}}", 50},
};

START_TEST(places_findings_in_unsaved_text) {
    Client client = client_start(encodings[_i].capabilities);
    tell(&client, "didOpen", "d\xc3\xa9j\xc3\xa0 vu.cu",
         KERNEL "\n/*\xc3\xa9\xf0\x9f\x90\x9b*/" LAUNCH);
    const cJSON *diagnostic = json_at(diagnostics_of(&client, "d\xc3\xa9j\xc3\xa0 vu.cu"), "0");
    ck_assert_str_eq(json_string(diagnostic, "code"), BUG_RULE);
    ck_assert_int_eq(json_at(diagnostic, "range start character")->valueint,
                     encodings[_i].character);
    ck_assert_int_eq(
        json_at(diagnostic, "relatedInformation 0 location range start line")->valueint, 0);
    client_stop(&client);
}
END_TEST

START_TEST(drops_stale_work) {
    enum {
        EDITS = 100
    };
    Client client = client_start("");
    tell(&client, "didOpen", "a.cu", BUG);
    for (int edit = 1; edit <= EDITS; edit++)
        tell(&client, "didChange", "a.cu", edit < EDITS ? BUG : KERNEL);
    int reports = 0;
    const cJSON *diagnostics;
    do {
        diagnostics = diagnostics_of(&client, "a.cu");
        reports++;
    } while (json_at(client.received, "params version")->valueint != client.version);
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics), 0);
    ck_assert_int_lt(reports, EDITS / 2);
    client_stop(&client);
}
END_TEST

START_TEST(finds_nothing_new_in_half_typed_code) {
    Client client = client_start("");
    tell(&client, "didOpen", "a.cu", BUG);
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 1);
    tell(&client, "didChange", "a.cu", BUG "void choose() { cudaSetDevice(0); }\nint half = ;\n");
    const cJSON *diagnostics = diagnostics_of(&client, "a.cu");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics), 2);
    ck_assert_str_eq(json_at(diagnostics, "0 code")->valuestring, BUG_RULE);
    ASSERT_CONTAINS(json_at(diagnostics, "1 message")->valuestring, "not fully analysed");
    ck_assert_int_eq(json_at(diagnostics, "1 range start line")->valueint, 3);
    tell(&client, "didClose", "a.cu", "");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 0);
    client_stop(&client);
}
END_TEST

START_TEST(warns_of_what_it_did_not_check) {
    Client client = client_start("");
    tell(&client, "didOpen", "a.CUF", "#ifdef GPU\n!$cuf kernel do\n#endif\nend\n");
    const cJSON *diagnostic = json_at(diagnostics_of(&client, "a.CUF"), "0");
    ck_assert_str_eq(json_string(diagnostic, "code"), "preprocessed-kernel");
    ck_assert_int_eq(json_at(diagnostic, "severity")->valueint, 2);
    ck_assert_int_eq(json_at(diagnostic, "range start line")->valueint, 1);
    client_stop(&client);
}
END_TEST

#define WANTS_COVERAGE "\"initializationOptions\": {\"coverage\": true}"

// Opens a file, and returns the notification that follows its diagnostics.
static const cJSON *coverage_of(Client *client, const char *name, const char *text) {
    tell(client, "didOpen", name, text);
    diagnostics_of(client, name);
    ck_assert_str_eq(json_string(receive(client), "method"), "cudalint/coverage");
    ck_assert_str_eq(json_at(client->received, "params uri")->valuestring, uri_of(client, name));
    return json_at(client->received, "params");
}

START_TEST(sends_the_coverage_of_the_open_file_alone) {
    Client client = client_start(WANTS_COVERAGE);
    scratch_write(&client.scratch, "other.cuh", "template <int> __global__ void other() {}");
    const cJSON *sent = coverage_of(
        &client, "a.cu", BUG "template <int> __global__ void idle() {}\n#include \"other.cuh\"\n");
    ck_assert_ptr_null(json_member(sent, "problem"));
    ck_assert_int_eq(json_at(sent, "coverage kernels")->valueint, 2);
    ck_assert_int_eq(json_at(sent, "coverage checked")->valueint, 1);
    ck_assert(cJSON_IsFalse(json_at(sent, "coverage toolkitMissing")));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(sent, "coverage gaps")), 1);
    ck_assert_str_eq(json_at(sent, "coverage gaps 0 subject")->valuestring, "idle");
    ck_assert_str_eq(json_at(sent, "coverage gaps 0 kind")->valuestring, "template");
    ck_assert_int_eq(json_at(sent, "coverage gaps 0 location range start line")->valueint, 2);
    client_stop(&client);
}
END_TEST

START_TEST(claims_no_coverage_of_what_it_did_not_check) {
    Client client = client_start_with("--exclude=old.cu", WANTS_COVERAGE);
    ck_assert_ptr_null(json_member(coverage_of(&client, "old.cu", BUG), "coverage"));
    ck_assert_ptr_null(json_member(coverage_of(&client, "plain.cpp", "int x;"), "coverage"));
    const cJSON *sent = coverage_of(&client, "a.cu", KERNEL "\nint half = ;\n");
    ASSERT_CONTAINS(json_at(sent, "problem")->valuestring, "not fully analysed");
    ck_assert_int_eq(json_at(sent, "coverage checked")->valueint, 0);
    client_stop(&client);
}
END_TEST

START_TEST(sends_no_coverage_unasked) {
    Client client = client_start("");
    tell(&client, "didOpen", "a.cu", BUG);
    diagnostics_of(&client, "a.cu");
    send_body(&client, "{\"id\": 1, \"method\": \"textDocument/hover\"}");
    ck_assert_ptr_null(json_member(receive(&client), "method"));
    client_stop(&client);
}
END_TEST

START_TEST(says_that_the_toolkit_is_missing) {
    Client client = client_start_with("--cuda-path=.", WANTS_COVERAGE);
    const cJSON *sent = coverage_of(&client, "a.cu", BUG);
    ASSERT_CONTAINS(json_at(sent, "problem")->valuestring, "no CUDA toolkit");
    ck_assert(cJSON_IsTrue(json_at(sent, "coverage toolkitMissing")));
    ck_assert(
        cJSON_IsTrue(json_at(coverage_of(&client, "a.cuh", KERNEL), "coverage toolkitMissing")));
    sent = coverage_of(&client, "a.cuf", "end\n");
    ck_assert(cJSON_IsFalse(json_at(sent, "coverage toolkitMissing")));
    client_stop(&client);
}
END_TEST

START_TEST(follows_a_baseline) {
    Client client = client_start_with("--baseline=known.json", "");
    scratch_write(&client.scratch, "a.cu", BUG);
    tell(&client, "didOpen", "a.cu", "\n" BUG);
    ASSERT_CONTAINS(json_at(diagnostics_of(&client, "a.cu"), "1 message")->valuestring,
                    "--write-baseline");
    project_shell(&client.scratch, "cudalint --write-baseline known.json");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 0);
    client_stop(&client);
}
END_TEST

// Opens the bug, and asks about the place of its finding.
static const cJSON *ask_at_bug(Client *client, const char *method, const char *context) {
    const char *place = "{\"line\": 1, \"character\": 45}";
    tell(client, "didOpen", "a.cu", BUG);
    diagnostics_of(client, "a.cu");
    const char *parameters =
        arena_format(client->scratch.arena,
                     "\"textDocument\": {\"uri\": \"%s\"}, \"position\": %s, "
                     "\"range\": {\"start\": %s, \"end\": %s}, \"context\": {%s}",
                     uri_of(client, "a.cu"), place, place, place, context);
    return json_at(ask(client, method, parameters), "result");
}

#define HOVER_FORMATS(list)                                                                        \
    "\"capabilities\": {\"textDocument\": {\"hover\": {\"contentFormat\": " list "}}}"

static const struct {
    const char *capabilities, *kind, *heading;
} hovers[] = {
    {HOVER_FORMATS("[\"markdown\", \"plaintext\"]"), "markdown", "\n## Example\n\n```cuda\n"},
    {HOVER_FORMATS("[3, \"html\", \"markdown\"]"), "markdown", "\n## Example\n\n```cuda\n"},
    {HOVER_FORMATS("[\"plaintext\", \"markdown\"]"), "plaintext", "\nExample\n\n    "},
    {"", "plaintext", "\nExample\n\n    "},
};

START_TEST(hovers_in_the_format_that_the_client_prefers) {
    Client client = client_start(hovers[_i].capabilities);
    const cJSON *contents = json_at(ask_at_bug(&client, "textDocument/hover", ""), "contents");
    const char *page = json_string(contents, "value");
    ck_assert_str_eq(json_string(contents, "kind"), hovers[_i].kind);
    ASSERT_CONTAINS(page, hovers[_i].heading);
    ck_assert_int_eq(strchr(page, '`') != NULL, text_equal(hovers[_i].kind, "markdown"));
    client_stop(&client);
}
END_TEST

static const struct {
    const char *context;
    bool is_offered;
} action_filters[] = {
    {"", true},
    {"\"only\": [\"refactor\", \"quickfix\"]", true},
    {"\"only\": [\"\"]", true},
    {"\"only\": [\"source.fixAll\"]", false},
    {"\"only\": [\"quickfix.other\", \"quick\", 3]", false},
};

START_TEST(offers_only_the_kinds_of_action_asked_for) {
    Client client = client_start("");
    const cJSON *actions =
        ask_at_bug(&client, "textDocument/codeAction", action_filters[_i].context);
    ck_assert_int_eq(cJSON_GetArraySize(actions) > 0, action_filters[_i].is_offered);
    client_stop(&client);
}
END_TEST

START_TEST(is_silent_on_code_without_cuda) {
    Client client = client_start("");
    tell(&client, "didOpen", "window.cpp", "#include <no_such_toolkit.h>\n");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "window.cpp")), 0);
    client_stop(&client);
}
END_TEST

START_TEST(follows_headers_and_their_includers) {
    Client client = client_start("");
    scratch_write(&client.scratch, "include/kernel.cuh", "__global__ void fill(float *) {}");
    scratch_write(&client.scratch, "a.cu", "#include \"include/kernel.cuh\"\n" LAUNCH);
    tell(&client, "didOpen", "a.cu", scratch_read(&client.scratch, "a.cu"));
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 0);
    tell(&client, "didOpen", "include/kernel.cuh", KERNEL);
    ck_assert_int_eq(
        json_at(diagnostics_of(&client, "include/kernel.cuh"), "0 range start character")->valueint,
        37);
    ck_assert_int_eq(json_at(diagnostics_of(&client, "a.cu"), "0 range start line")->valueint, 1);
    client_stop(&client);
}
END_TEST

START_TEST(reloads_the_database_and_the_configuration) {
    Client client = client_start("");
    tell(&client, "didOpen", "a.cu", KERNEL "\n#ifdef GPU\n" LAUNCH "\n#endif\n");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 0);
    scratch_write(&client.scratch, "build/compile_commands.json",
                  "[{\"directory\": \"..\", \"file\": \"a.cu\", \"command\": \"nvcc -DGPU\"}]");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 1);
    scratch_write(&client.scratch, ".cudalint.json", "{\"target\": {\"hmm\": true}}");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "a.cu")), 0);
    client_stop(&client);
}
END_TEST

// Each gets its one error when `header` is written with `text`.
static const struct {
    const char *name, *source, *header, *text;
} arrivals[] = {
    {"a.cu", "#include \"made.h\"\n" LAUNCH, "made.h", KERNEL},
    {"a.cu", "#include \"made.h\"\n" LAUNCH, "elsewhere/made.h", KERNEL},
    {"a.cu", "#if __has_include(\"deep/made.h\")\n" BUG "#endif\n", "deep/made.h", ""},
    {"a.cuf", "include 'deep/a.inc'\ndeallocate(a)\nend\n", "deep/a.inc",
     "real, device, allocatable :: a(:)\n"},
};

START_TEST(notices_a_header_that_appears) {
    Client client = client_start("");
    tell(&client, "didOpen", arrivals[_i].name, arrivals[_i].source);
    JSON_EACH(diagnostic, diagnostics_of(&client, arrivals[_i].name))
        ck_assert_int_ne(json_at(diagnostic, "severity")->valueint, 1);
    scratch_write(&client.scratch, arrivals[_i].header, arrivals[_i].text);
    for (bool has_error = false; !has_error;)
        JSON_EACH(diagnostic, diagnostics_of(&client, arrivals[_i].name))
            has_error |= json_at(diagnostic, "severity")->valueint == 1;
    client_stop(&client);
}
END_TEST

START_TEST(outlives_malformed_messages) {
    static const char *const shapes[] = {
        "{\"method\": \"textDocument/didOpen\"}",
        ("{\"method\": \"textDocument/didOpen\", \"params\": {\"textDocument\": {\"uri\": "
         "\"untitled:1\", \"text\": \"\"}}}"),
        "{\"method\": \"textDocument/didChange\", \"params\": [1]}",
        "{\"method\": \"textDocument/didClose\", \"params\": {\"textDocument\": 3}}",
    };
    Client client = client_start("");
    send_body(&client, "{\"id\": ");
    ck_assert_int_eq(json_at(receive(&client), "error code")->valueint, ERROR_PARSE);
    send_raw(&client, "Content-Length: -5\r\n\r\nleft over");
    ck_assert_int_eq(json_at(receive(&client), "error code")->valueint, ERROR_PARSE);
    send_body(&client, "[]");
    ck_assert_int_eq(json_at(receive(&client), "error code")->valueint, ERROR_INVALID_REQUEST);
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        send_body(&client, shapes[index]);
    ck_assert_int_eq(json_at(ask(&client, "textDocument/rename", ""), "error code")->valueint,
                     ERROR_METHOD_NOT_FOUND);
    ck_assert(cJSON_IsNull(json_at(ask(&client, "textDocument/hover", ""), "result")));
    client_stop(&client);
}
END_TEST

START_TEST(outlives_a_crash_of_libclang) {
    Client client = client_start("");
    tell(&client, "didOpen", "a.cu", "#pragma clang __debug parser_crash\n");
    ASSERT_CONTAINS(json_at(diagnostics_of(&client, "a.cu"), "0 message")->valuestring,
                    "not fully analysed");
    tell(&client, "didChange", "a.cu", BUG);
    ck_assert_str_eq(json_at(diagnostics_of(&client, "a.cu"), "0 code")->valuestring, BUG_RULE);
    client_stop(&client);
}
END_TEST

START_TEST(serves_neovim) {
    Scratch scratch = project_create();
    scratch_write(&scratch, "my code/a.cu", "");
    const char *script = path_resolve(scratch.arena, ".", "tests/neovim.lua");
    Outcome outcome = scratch_run(
        &scratch,
        (Command){.arguments =
                      STRINGS("nvim", "--headless", "--clean", "-n", "my code/a.cu", "-S", script),
                  .environment = STRINGS(arena_format(scratch.arena, "HOME=%s", scratch.folder))});
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.errors.data);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(linked_findings_follow_the_files_own) {
    Client client = client_start("");
    const char *text =
        KERNEL "\nvoid start(float *cells) { fill<<<1, 1>>>(cells); (void)cudaGetLastError(); }\n";
    scratch_write(&client.scratch, "fill.cu", "void start(float *) {}\n");
    scratch_write(&client.scratch, "main.cpp",
                  "void start(float *);\nint main() { float cells[1]; start(cells); }\n");
    tell(&client, "didOpen", "fill.cu", text);
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "fill.cu")), 0);
    ck_assert_str_eq(json_at(diagnostics_of(&client, "fill.cu"), "0 code")->valuestring, BUG_RULE);

    scratch_write(&client.scratch, "main.cpp", "int main() {}\n");
    send_body(&client, "{\"method\": \"workspace/didChangeWatchedFiles\"}");
    ck_assert_int_eq(cJSON_GetArraySize(diagnostics_of(&client, "fill.cu")), 0);
    client_stop(&client);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, places_findings_in_unsaved_text, 0, COUNT_OF(encodings));
    tcase_add_test(tests, drops_stale_work);
    tcase_add_test(tests, finds_nothing_new_in_half_typed_code);
    tcase_add_test(tests, warns_of_what_it_did_not_check);
    tcase_add_test(tests, sends_the_coverage_of_the_open_file_alone);
    tcase_add_test(tests, claims_no_coverage_of_what_it_did_not_check);
    tcase_add_test(tests, sends_no_coverage_unasked);
    tcase_add_test(tests, says_that_the_toolkit_is_missing);
    tcase_add_test(tests, follows_a_baseline);
    tcase_add_loop_test(tests, hovers_in_the_format_that_the_client_prefers, 0, COUNT_OF(hovers));
    tcase_add_loop_test(tests, offers_only_the_kinds_of_action_asked_for, 0,
                        COUNT_OF(action_filters));
    tcase_add_test(tests, is_silent_on_code_without_cuda);
    tcase_add_test(tests, follows_headers_and_their_includers);
    tcase_add_test(tests, reloads_the_database_and_the_configuration);
    tcase_add_loop_test(tests, notices_a_header_that_appears, 0, COUNT_OF(arrivals));
    tcase_add_test(tests, outlives_malformed_messages);
    tcase_add_test(tests, outlives_a_crash_of_libclang);
    tcase_add_test(tests, serves_neovim);
    tcase_add_test(tests, linked_findings_follow_the_files_own);
}
