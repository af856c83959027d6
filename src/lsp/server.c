// One loop waits on the editor and on the one review that is running. Messages are always read
// before a review starts, so a burst of edits costs one review. A document is first reviewed
// alone, and when nothing more urgent waits, with the whole program.
#include "lsp/server.h"

#include "cache/inputs.h"
#include "lsp/channel.h"
#include "lsp/document.h"
#include "lsp/review.h"
#include "project/child.h"
#include "project/json_file.h"
#include "report/json.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    WATCH_MILLISECONDS = 1000, // how often files that are not open are looked at
    SYNC_FULL = 1,
    LINKING_NICENESS = 10, // the first review with the whole program parses all of it
};

typedef struct {
    const Settings *settings;
    const char *baseline; // or NULL
    Channel channel;
    TextUnit unit;
    bool wants_markdown, wants_coverage, wants_linking;
    bool initialized, shut_down, exiting;
    Document *documents; // the one edited last comes first

    Document *reviewed; // NULL while no review runs
    bool is_linking;    // that review is with the whole program
    Child reviewer;
    Arena *review_arena;
} Server;

// Reviews

static bool review_in_child(int descriptor, const void *context) {
    const Server *server = context;
    Arena *arena = server->review_arena;
    Settings settings = *server->settings;
    settings.progress = false;
    settings.whole_program = server->is_linking;
    if (server->is_linking)
        setpriority(PRIO_PROCESS, 0, LINKING_NICENESS);
    settings.paths = (Strings){0};
    PUSH(arena, &settings.paths, server->reviewed->path);
    for (const Document *document = server->documents; document; document = document->next)
        PUSH(arena, &settings.overlays, {document->resolved, document->text});
    ReviewRequest request = {&settings, server->baseline, server->reviewed->uri, server->unit};
    const char *text = json_finish(arena, review_document(arena, &request), false);
    return write_all(descriptor, text, strlen(text));
}

static void end_review(Server *server) {
    child_abandon(&server->reviewer);
    arena_destroy(server->review_arena);
    server->reviewed = NULL;
}

static void publish(Server *server, const Document *document) {
    channel_notify(&server->channel, "textDocument/publishDiagnostics",
                   document_diagnostics(document));
    if (server->wants_coverage)
        channel_notify(&server->channel, "cudalint/coverage", document_coverage(document));
}

static void finish_review(Server *server) {
    Document *document = server->reviewed;
    if (server->is_linking) {
        document->needs_linking = false;
        if (document_accept_linked(document, cJSON_Parse(builder_text(&server->reviewer.output))))
            publish(server, document);
    } else if (!document->needs_review) {
        cJSON *review = cJSON_Parse(builder_text(&server->reviewer.output));
        if (!review)
            review = OBJECT(MEMBER(
                "problem", review_problem(server->review_arena, "the check was cut short", 1)));
        document_accept(document, review);
        document->needs_linking = true;
        publish(server, document);
    }
    end_review(server);
}

// Half-typed code gets no review with the whole program.
static Document *next_document(const Server *server, bool for_linking) {
    for (Document *document = server->documents; document; document = document->next)
        if (for_linking ? document->needs_linking && server->wants_linking &&
                              !json_member(document->review, "problem")
                        : document->needs_review)
            return document;
    return NULL;
}

static void start_review(Server *server) {
    children_reap(false);
    server->is_linking = !next_document(server, false);
    Document *document = next_document(server, server->is_linking);
    if (!document || server->shut_down)
        return;
    document->needs_review = false;
    document->review_started = inputs_now();
    server->reviewed = document;
    server->review_arena = arena_create();
    server->reviewer = (Child){0};
    if (!child_start(&server->reviewer, review_in_child, server))
        finish_review(server);
}

// A document's first review is left to finish, since it fills the cache that later ones need.
static void invalidate(Server *server, const Document *changed) {
    for (Document *document = server->documents; document; document = document->next)
        document->needs_review |= document_reads(document, changed->resolved) ||
                                  (document == server->reviewed && !document->review);
    if (server->reviewed &&
        (server->is_linking || (server->reviewed->needs_review && server->reviewed->review)))
        end_review(server);
}

static void watch_inputs(Server *server) {
    for (Document *document = server->documents; document; document = document->next)
        document->needs_review |= document_inputs_changed(document);
    if (server->reviewed && server->is_linking && next_document(server, false))
        end_review(server);
}

// Any file may be part of the program of any other.
static void note_saved_files(Server *server) {
    if (server->reviewed && server->is_linking)
        end_review(server);
    for (Document *document = server->documents; document; document = document->next)
        document->needs_linking = true;
    watch_inputs(server);
}

// Documents

static Document **find_link(Server *server, const cJSON *parameters) {
    const char *uri = json_string(json_member(parameters, "textDocument"), "uri");
    Document **link = &server->documents;
    while (*link && !text_equal((*link)->uri, uri))
        link = &(*link)->next;
    return link;
}

static void set_text(Server *server, Document **link, const cJSON *parameters, const char *text) {
    const cJSON *version = json_member(json_member(parameters, "textDocument"), "version");
    Document *document = *link;
    *link = document->next;
    document->next = server->documents;
    server->documents = document;
    document_edit(document, text, version ? version->valueint : 0);
    invalidate(server, document);
}

static void did_open(Server *server, const cJSON *parameters) {
    const cJSON *item = json_member(parameters, "textDocument");
    const char *uri = json_string(item, "uri");
    const char *text = json_string(item, "text");
    Document **link = find_link(server, parameters);
    if (uri && text && !*link)
        *link = document_open(uri);
    if (text && *link)
        set_text(server, link, parameters, text);
}

static void did_change(Server *server, const cJSON *parameters) {
    const char *text = NULL;
    JSON_EACH(change, json_member(parameters, "contentChanges"))
        text = json_member(change, "range") ? NULL : json_string(change, "text");
    Document **link = find_link(server, parameters);
    if (text && *link)
        set_text(server, link, parameters, text);
}

static void did_close(Server *server, const cJSON *parameters) {
    Document **link = find_link(server, parameters);
    Document *document = *link;
    if (!document)
        return;
    if (server->reviewed == document)
        end_review(server);
    *link = document->next;
    invalidate(server, document);
    document_accept(document, cJSON_CreateObject());
    publish(server, document);
    document_close(document);
}

// Requests

// A client lists the formats that it can show, the best first. Every client can show plain text.
static bool prefers_markdown(const cJSON *capabilities) {
    const cJSON *hover = json_member(json_member(capabilities, "textDocument"), "hover");
    JSON_EACH(format, json_member(hover, "contentFormat"))
        if (cJSON_IsString(format) && text_among(format->valuestring, "markdown plaintext"))
            return text_equal(format->valuestring, "markdown");
    return false;
}

static cJSON *initialize(Server *server, const cJSON *parameters) {
    const char *encoding = "utf-16";
    const cJSON *general = json_member(json_member(parameters, "capabilities"), "general");
    const char *preferred =
        cJSON_GetStringValue(cJSON_GetArrayItem(json_member(general, "positionEncodings"), 0));
    if (preferred && text_among(preferred, "utf-8 utf-32")) {
        encoding = preferred;
        server->unit = text_equal(preferred, "utf-8") ? UNIT_BYTES : UNIT_CHARACTERS;
    }
    server->wants_markdown = prefers_markdown(json_member(parameters, "capabilities"));
    const cJSON *options = json_member(parameters, "initializationOptions");
    server->wants_coverage = cJSON_IsTrue(json_member(options, "coverage"));
    server->wants_linking = !cJSON_IsFalse(json_member(options, "wholeProgram"));
    server->initialized = true;

    cJSON *sync =
        OBJECT(BOOLEAN("openClose", true), BOOLEAN("save", true), NUMBER("change", SYNC_FULL));
    cJSON *capabilities =
        OBJECT(TEXT("positionEncoding", encoding), MEMBER("textDocumentSync", sync),
               BOOLEAN("hoverProvider", true), BOOLEAN("codeActionProvider", true));
    return OBJECT(MEMBER("capabilities", capabilities),
                  MEMBER("serverInfo", OBJECT(TEXT("name", "cudalint"), TEXT("version", VERSION))));
}

static void answer(Server *server, const cJSON *id, const char *method, const cJSON *parameters) {
    Channel *channel = &server->channel;
    const Document *document = *find_link(server, parameters);
    if (server->shut_down) {
        channel_refuse(channel, id, ERROR_INVALID_REQUEST, "the server has been shut down");
    } else if (text_equal(method, "initialize")) {
        channel_reply(channel, id, initialize(server, parameters));
    } else if (!server->initialized) {
        channel_refuse(channel, id, ERROR_NOT_INITIALIZED, "'initialize' must come first");
    } else if (text_equal(method, "shutdown")) {
        server->shut_down = true;
        channel_reply(channel, id, NULL);
    } else if (text_equal(method, "textDocument/hover")) {
        channel_reply(channel, id,
                      document ? document_hover(document, parameters, server->wants_markdown)
                               : NULL);
    } else if (text_equal(method, "textDocument/codeAction")) {
        channel_reply(channel, id, document ? document_actions(document, parameters) : NULL);
    } else {
        channel_refuse(channel, id, ERROR_METHOD_NOT_FOUND, "cudalint has no such method");
    }
}

static void heed(Server *server, const char *method, const cJSON *parameters) {
    if (text_equal(method, "exit"))
        server->exiting = true;
    else if (!server->initialized)
        return;
    else if (text_equal(method, "textDocument/didOpen"))
        did_open(server, parameters);
    else if (text_equal(method, "textDocument/didChange"))
        did_change(server, parameters);
    else if (text_equal(method, "textDocument/didClose"))
        did_close(server, parameters);
    else if (text_among(method, "textDocument/didSave workspace/didChangeWatchedFiles"))
        note_saved_files(server);
}

static void read_messages(Server *server) {
    bool open = channel_receive(&server->channel);
    for (cJSON *message; !server->exiting && (message = channel_take(&server->channel));) {
        const cJSON *id = json_member(message, "id");
        const char *method = json_string(message, "method");
        if (!method)
            channel_refuse(&server->channel, id, ERROR_INVALID_REQUEST,
                           "the message has no method");
        else if (id)
            answer(server, id, method, json_member(message, "params"));
        else
            heed(server, method, json_member(message, "params"));
        cJSON_Delete(message);
    }
    server->exiting |= !open;
}

static void wait_for_news(Server *server) {
    struct pollfd watched[] = {{.fd = server->channel.input, .events = POLLIN},
                               {.fd = -1, .events = POLLIN}};
    if (!server->reviewed && poll(watched, 1, 0) == 0)
        start_review(server);
    if (server->reviewed)
        watched[1].fd = server->reviewer.descriptor;
    poll(watched, COUNT_OF(watched), WATCH_MILLISECONDS);
    if (watched[0].revents)
        read_messages(server);
    else if (!server->reviewed || (server->is_linking && !watched[1].revents))
        watch_inputs(server);
    else if (watched[1].revents && !child_collect(server->review_arena, &server->reviewer))
        finish_review(server);
}

bool server_run(const Settings *settings, const char *baseline) {
    signal(SIGPIPE, SIG_IGN);
    Server server = {.settings = settings,
                     .baseline = baseline,
                     .channel = {.input = STDIN_FILENO, .output = STDOUT_FILENO},
                     .unit = UNIT_UTF16};
    while (!server.exiting)
        wait_for_news(&server);
    if (server.reviewed)
        end_review(&server);
    children_reap(true);
    for (Document *next; server.documents; server.documents = next) {
        next = server.documents->next;
        document_close(server.documents);
    }
    channel_close(&server.channel);
    return server.shut_down;
}
