// Keeps an open document's text and review, and answers questions from them.
#include "lsp/document.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "project/json_file.h"
#include "report/json.h"
#include "rules/catalog.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <xxhash.h>

#define NANOSECONDS INT64_C(1000000000)

Document *document_open(const char *uri) {
    if (!text_starts_with(uri, "file:"))
        return NULL;
    const char *path = uri + strlen("file:");
    if (text_starts_with(path, "//")) // and a host, which is empty or this one
        path = strchrnul(path + 2, '/');
    Arena *arena = arena_create();
    Document *document = NEW(arena, Document);
    *document = (Document){.arena = arena,
                           .uri = arena_string(arena, uri),
                           .path = path_join(arena, "/", uri_decode(arena, path)),
                           .text_arena = arena_create()};
    document->resolved = path_resolve(arena, "/", document->path);
    return document;
}

void document_close(Document *document) {
    cJSON_Delete(document->review);
    cJSON_Delete(document->trusted);
    arena_destroy(document->text_arena);
    arena_destroy(document->arena);
}

void document_edit(Document *document, const char *text, int version) {
    arena_destroy(document->text_arena);
    document->text_arena = arena_create();
    document->text = (Bytes){arena_string(document->text_arena, text), strlen(text)};
    document->version = version;
    document->edited = document->needs_review = true;
}

// Reviews

// Files that changed since `read_after` hash as absent, since what was read of them is not known.
static uint64_t hash_of_inputs(const Document *document, int64_t read_after) {
    uint64_t hash = 0;
    JSON_EACH(input, json_member(document->review, "inputs")) {
        struct stat status = {0};
        (void)stat(input->valuestring, &status); // one that is absent stays zero
        if (status.st_ctim.tv_sec * NANOSECONDS + status.st_ctim.tv_nsec > read_after &&
            status.st_ctim.tv_sec <= time(NULL))
            status = (struct stat){0};
        int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec};
        hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
    }
    return hash;
}

static size_t *count_of_kind(Arena *arena, Map *counts, const cJSON *finding) {
    const char *message = json_string(json_member(finding, "diagnostic"), "message");
    return MAP_VALUE(arena, counts, message, size_t);
}

static void keep_trusted(const cJSON *trusted, cJSON *findings) {
    Arena *arena = arena_create();
    Map counts = {0};
    JSON_EACH(finding, trusted)
        ++*count_of_kind(arena, &counts, finding);
    for (cJSON *finding = findings->child, *next; finding; finding = next) {
        next = finding->next;
        size_t *left = count_of_kind(arena, &counts, finding);
        if (*left)
            --*left;
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(findings, finding));
    }
    arena_destroy(arena);
}

void document_accept(Document *document, cJSON *review) {
    cJSON *findings = cJSON_GetObjectItem(review, "findings");
    if (!json_member(review, "problem")) {
        cJSON_Delete(document->trusted);
        document->trusted = cJSON_Duplicate(findings, true);
    } else if (document->trusted && findings) {
        keep_trusted(document->trusted, findings);
    }
    cJSON_Delete(document->review);
    document->review = review;
    document->edited = false;
    document->inputs = hash_of_inputs(document, document->review_started);
}

bool document_accept_linked(Document *document, cJSON *review) {
    static const char *const keys[] = {"findings", "coverage"};
    bool differs = false;
    for (size_t index = 0; index < COUNT_OF(keys) && !json_member(review, "problem"); index++) {
        cJSON *linked = cJSON_GetObjectItem(review, keys[index]);
        const cJSON *own = json_member(document->review, keys[index]);
        if (!linked || !own || cJSON_Compare(linked, own, true))
            continue;
        cJSON_ReplaceItemInObject(document->review, keys[index],
                                  cJSON_DetachItemViaPointer(review, linked));
        differs = true;
    }
    cJSON_Delete(review);
    return differs;
}

bool document_reads(const Document *document, const char *path) {
    JSON_EACH(input, json_member(document->review, "inputs"))
        if (text_equal(input->valuestring, path))
            return true;
    return false;
}

bool document_inputs_changed(const Document *document) {
    return hash_of_inputs(document, INT64_MAX) != document->inputs;
}

// Answers

static cJSON *copy_of(const cJSON *object, const char *key) {
    return cJSON_Duplicate(json_member(object, key), true);
}

cJSON *document_diagnostics(const Document *document) {
    cJSON *diagnostics = cJSON_CreateArray();
    JSON_EACH(finding, json_member(document->review, "findings"))
        cJSON_AddItemToArray(diagnostics, copy_of(finding, "diagnostic"));
    cJSON_AddItemToArray(diagnostics, copy_of(document->review, "problem"));
    return OBJECT(TEXT("uri", document->uri), NUMBER("version", document->version),
                  MEMBER("diagnostics", diagnostics));
}

cJSON *document_coverage(const Document *document) {
    const char *problem = json_string(json_member(document->review, "problem"), "message");
    return OBJECT(TEXT("uri", document->uri), NUMBER("version", document->version),
                  MEMBER("coverage", copy_of(document->review, "coverage")),
                  TEXT("problem", problem));
}

static double coordinate(const cJSON *range, const char *end, const char *axis) {
    return cJSON_GetNumberValue(json_member(json_member(range, end), axis));
}

// A position as one number, which orders as positions do.
static double place(const cJSON *owner, const char *key) {
    const double longest_line = 1e9;
    return coordinate(owner, key, "line") * longest_line + coordinate(owner, key, "character");
}

static bool contains(const cJSON *range, const cJSON *parameters) {
    double cursor = place(parameters, "position");
    return place(range, "start") <= cursor && cursor <= place(range, "end");
}

// A rule's page without its markup: code is indented, and prose loses its heading marks and has
// quotes for backticks.
static cJSON *plain_page(const char *page) {
    Arena *arena = arena_create();
    Builder text = {0};
    bool in_code = false;
    for (const char *line = page, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        if (text_starts_with(line, "```")) {
            in_code = !in_code;
        } else if (in_code) {
            builder_format(arena, &text, "    %.*s\n", (int)(end - line), line);
        } else {
            for (const char *at = line + (*line == '#' ? strspn(line, "# ") : 0); at < end; at++)
                builder_append(arena, &text, *at == '`' ? "'" : at, 1);
            builder_append(arena, &text, "\n", 1);
        }
    }
    cJSON *contents = OBJECT(TEXT("kind", "plaintext"), TEXT("value", builder_text(&text)));
    arena_destroy(arena);
    return contents;
}

cJSON *document_hover(const Document *document, const cJSON *parameters, bool as_markdown) {
    const cJSON *gravest = NULL;
    JSON_EACH(finding, json_member(document->review, "findings")) {
        const cJSON *diagnostic = json_member(finding, "diagnostic");
        if (contains(json_member(diagnostic, "range"), parameters) &&
            (!gravest || json_member(diagnostic, "severity")->valueint <
                             json_member(gravest, "severity")->valueint))
            gravest = diagnostic;
    }
    if (!gravest)
        return NULL;
    const char *page = catalog_find(json_string(gravest, "code"))->page;
    cJSON *contents =
        as_markdown ? OBJECT(TEXT("kind", "markdown"), TEXT("value", page)) : plain_page(page);
    return OBJECT(MEMBER("contents", contents), MEMBER("range", copy_of(gravest, "range")));
}

// Every action is a quick fix. Kinds form a tree, whose root is the empty kind.
static bool asks_for_quick_fixes(const cJSON *parameters) {
    const cJSON *only = json_member(json_member(parameters, "context"), "only");
    JSON_EACH(kind, only)
        if (cJSON_IsString(kind) &&
            (!*kind->valuestring || text_equal(kind->valuestring, "quickfix")))
            return true;
    return !cJSON_GetArraySize(only);
}

// Whole lines count, so the cursor need not be on the finding itself.
cJSON *document_actions(const Document *document, const cJSON *parameters) {
    cJSON *actions = cJSON_CreateArray();
    if (document->edited || !asks_for_quick_fixes(parameters))
        return actions;
    const cJSON *asked = json_member(parameters, "range");
    JSON_EACH(finding, json_member(document->review, "findings")) {
        const cJSON *range = json_member(json_member(finding, "diagnostic"), "range");
        if (!(coordinate(range, "start", "line") <= coordinate(asked, "end", "line") &&
              coordinate(asked, "start", "line") <= coordinate(range, "end", "line")))
            continue;
        JSON_EACH(offer, json_member(finding, "actions")) {
            JsonMember cause = MEMBER("diagnostics", json_list_of(copy_of(finding, "diagnostic")));
            cJSON_AddItemToArray(actions, EXTENDED(cJSON_Duplicate(offer, true), cause));
        }
    }
    return actions;
}
