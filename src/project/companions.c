// A project may have a hundred host files for each with CUDA in it, and parsing is most of the
// cost. So who calls whom is guessed from the text, the nearest files are taken first, and only a
// fraction of what the run had. A wrong guess costs a parse, or leaves a call unseen.
#include "project/companions.h"

#include "base/path.h"
#include "base/scan.h"

#include <string.h>
#include <sys/param.h>

enum {
    FEWEST_COMPANIONS = 8,   // so that a small program is always read whole
    FILES_PER_COMPANION = 4, // which keeps their cost to about a quarter of the run's
    MOST_DEFINERS = 8,       // of a name that more files define, only those beside the user count
};

typedef struct File File;
typedef VECTOR(File *) Files;

struct File {
    Target *target;
    Bytes text;
    Files users, used;
    const File *last_user;
    size_t ties; // the files of the round before its own that it uses or is used by
    bool is_taken, leads_to_cuda;
};

typedef struct {
    File *file;
    Token owner; // the class or namespace before the name, if one is written
} Definer;

typedef VECTOR(Definer) Definers;

typedef struct {
    Arena *arena;
    Files files;
    Map definers; // by a function's unqualified name
} Web;

static Token next_outside_directives(Lexer *lexer) {
    Token token = lexer_next(lexer);
    while (lexer->in_directive || token.kind == TOKEN_DIRECTIVE_END)
        token = lexer_next(lexer);
    return token;
}

static void skip_group(Lexer *lexer, const char *opening, const char *closing) {
    for (int depth = 1; depth;) {
        Token token = next_outside_directives(lexer);
        depth = token.kind == TOKEN_END
                    ? 0
                    : depth + token_is(token, opening) - token_is(token, closing);
    }
}

static void add_definer(Web *web, Token name, Definer definer) {
    Definers *definers = map_get(&web->definers, name.text, name.length);
    definers = definers ? definers : NEW(web->arena, Definers);
    map_put(web->arena, &web->definers, name.text, name.length, definers);
    PUSH(web->arena, definers, definer);
}

// A declaration at the top level, as far as it has been read.
typedef struct {
    Token word, owner;      // the last word, and the one that qualifies it
    Token name, name_owner; // those before its first parentheses
    bool is_static, opens_scope;
} Declaration;

static void find_definitions(Web *web, File *file) {
    Lexer lexer = lexer_over(file->text.data);
    Declaration read = {0};
    for (Token last = {0}, token; (token = next_outside_directives(&lexer)).kind != TOKEN_END;
         last = token) {
        if (token.kind == TOKEN_WORD) {
            read.owner = last.text && *last.text == ':' ? read.word : (Token){0};
            read.word = token;
            read.is_static |= token_is(token, "static") || token_is(token, "main");
            read.opens_scope |= token_is(token, "namespace");
        } else if (token_is(token, "(")) {
            // A macro's use may come before the function, and a member's initializer after it.
            if (!read.name_owner.text) {
                read.name = read.word;
                read.name_owner = read.owner;
            }
            skip_group(&lexer, "(", ")");
        } else if (token_is(token, "{") && !read.opens_scope && last.kind != TOKEN_LITERAL) {
            if (read.name.text && !read.is_static)
                add_definer(web, read.name, (Definer){file, read.name_owner});
            skip_group(&lexer, "{", "}");
        }
        if (token.kind == TOKEN_PUNCTUATION && strchr(";{}", *token.text))
            read = (Declaration){0};
    }
}

// A method's name is common, so its user must also name its class, or its file as a header.
static bool may_mean(Arena *scratch, const File *user, const Definers *all,
                     const Definer *definer) {
    const char *path = definer->file->target->path;
    size_t folder = (size_t)(path_name(path) - path);
    if (definer->file == user || definer->file->last_user == user ||
        (all->count > MOST_DEFINERS && strncmp(path, user->target->path, folder) != 0))
        return false;
    const char *stem = arena_substring(scratch, path + folder, strcspn(path + folder, ".") + 1);
    return !definer->owner.text || strstr(user->text.data, stem) ||
           strstr(user->text.data, token_text(scratch, definer->owner));
}

static void find_uses(Web *web, File *file) {
    Arena *scratch = arena_create();
    Map seen = {0};
    Lexer lexer = lexer_over(file->text.data);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        Definers *all =
            token.kind == TOKEN_WORD ? map_get(&web->definers, token.text, token.length) : NULL;
        if (!all || !map_add(scratch, &seen, token.text, token.length))
            continue;
        EACH(definer, all) {
            if (!may_mean(scratch, file, all, definer))
                continue;
            definer->file->last_user = file;
            PUSH(web->arena, &definer->file->users, file);
            PUSH(web->arena, &file->used, definer->file);
        }
    }
    arena_destroy(scratch);
}

static void add_files(Web *web, const Settings *settings, const Targets *targets, bool are_taken) {
    EACH(target, targets) {
        File file = {.target = *target, .is_taken = are_taken, .leads_to_cuda = are_taken};
        if (!(*target)->settled && (*target)->job.language != LANGUAGE_FORTRAN &&
            !source_file_read(web->arena, settings, (*target)->path, &file.text))
            PUSH(web->arena, &web->files, arena_copy(web->arena, &file, sizeof file));
    }
}

static void take(Arena *arena, Files *taken, const Files *files, bool lead_to_cuda) {
    EACH(each, files) {
        File *file = *each;
        file->leads_to_cuda |= lead_to_cuda;
        file->ties++;
        if (!file->is_taken)
            PUSH(arena, taken, file);
        file->is_taken = true;
    }
}

static int compare_files(const void *left, const void *right) {
    return strcmp((*(File *const *)left)->target->path, (*(File *const *)right)->target->path);
}

static int compare_ties(const void *left, const void *right) {
    size_t one = (*(File *const *)left)->ties, other = (*(File *const *)right)->ties;
    return one == other ? compare_files(left, right) : one < other ? 1 : -1;
}

// Adds the callers of the files from `start` on, and what those files call. What a mere helper
// calls is left out: it is mostly some library that has nothing to do with CUDA.
static void take_round(Arena *arena, Files *taken, size_t start) {
    Files leading = {0}, round = {0};
    for (size_t index = start; index < taken->count; index++)
        if (taken->items[index]->leads_to_cuda)
            PUSH(arena, &leading, taken->items[index]);
    EACH(file, &leading) {
        take(arena, &round, &(*file)->users, true);
        take(arena, &round, &(*file)->used, false);
    }
    SORT(&round, compare_ties);
    EACH(file, &round)
        PUSH(arena, taken, *file);
}

void companions_add(Plan *plan) {
    if (!plan->host_files.count)
        return;
    Web web = {.arena = arena_create()};
    add_files(&web, plan->settings, &plan->targets, true);
    Files taken = {0};
    EACH(file, &web.files)
        PUSH(web.arena, &taken, *file);
    size_t first = taken.count;
    size_t most = first + MAX(first / FILES_PER_COMPANION, FEWEST_COMPANIONS);
    if (first)
        add_files(&web, plan->settings, &plan->host_files, false);
    SORT(&taken, compare_files);
    SORT(&web.files, compare_files);
    EACH(file, &web.files)
        find_definitions(&web, *file);
    EACH(file, &web.files)
        find_uses(&web, *file);
    for (size_t start = 0, end = taken.count; start < end && end < most;
         start = end, end = taken.count)
        take_round(web.arena, &taken, start);
    for (size_t index = first; index < taken.count && index < most; index++)
        plan_add_companion(plan, taken.items[index]->target);
    arena_destroy(web.arena);
}
