// Indexes the names that objects share, and chooses among several definitions of one. A wrong
// choice would make up bugs, so where the evidence does not decide, the name stays undefined.
#include "link/program.h"

#include "base/path.h"

#include <string.h>

uint64_t stamp_hash(Bytes text) {
    return digest_bytes(0, text.data, text.size);
}

static void index_symbols(Arena *arena, Program *program, const ProgramPart *part) {
    EACH(symbol, &part->object.symbols) {
        if (symbol->kind == SYMBOL_IMPORT)
            continue;
        Map *index = symbol->kind == SYMBOL_MENTION ? &program->mentions : &program->definitions;
        Answers *answers = map_get(index, &symbol->name, sizeof symbol->name);
        if (!answers) {
            answers = NEW(arena, Answers);
            map_put(arena, index, &symbol->name, sizeof symbol->name, answers);
        }
        PUSH(arena, answers, {part, symbol});
    }
    if (part->object.head->startup)
        PUSH(arena, &program->startups, {part, NULL});
}

static const char *home_of(const Map *homes, const char *path) {
    const char *home = NULL;
    for (size_t length = strlen(path); !home && length--;)
        if (path[length] == '/')
            home = map_get(homes, path, length);
    return home;
}

static bool has_read(const ProgramPart *part, const char *path) {
    EACH(source, &part->sources)
        if (text_equal(source->path, path))
            return true;
    return false;
}

// A test lies beside a `main` of its own, and uses the sources that lie beside the program's. The
// sign of that is a header of both, which declares what only one file defines.
static void note_borrowings(Arena *arena, Program *program, const ProgramPart *part) {
    EACH(symbol, &part->object.symbols) {
        const Answers *all = map_get(&program->definitions, &symbol->name, sizeof symbol->name);
        if (symbol->kind != SYMBOL_IMPORT || !all || all->count != 1)
            continue;
        const ProgramPart *lender = all->items->part;
        const char *homes[] = {part->home, lender->home};
        if (part->home != lender->home && !lender->object.head->has_main &&
            !map_get(&program->borrowings, homes, sizeof homes) &&
            has_read(lender, part->object.texts + symbol->declared_in))
            map_add(arena, &program->borrowings, homes, sizeof homes);
    }
}

Program *program_create(Arena *arena, ProgramParts parts) {
    Program *program = NEW(arena, Program);
    program->parts = parts;
    Map homes = {0}, executables = {0};
    EACH(each, &parts) {
        const ProgramPart *part = *each;
        map_put_string(arena, &program->by_path, part->path, part);
        index_symbols(arena, program, part);
        if (!part->object.head->has_main)
            continue;
        map_put(arena, &homes, part->path, (size_t)(path_name(part->path) - part->path) - 1,
                part->path);
        EACH(target, &part->targets)
            map_add_string(arena, &executables, *target);
    }
    EACH(part, &parts) {
        (*part)->home = home_of(&homes, (*part)->path);
        (*part)->is_executable = (*part)->targets.count;
        EACH(target, &(*part)->targets)
            (*part)->is_executable &= map_get_string(&executables, *target) != NULL;
    }
    EACH(part, &parts)
        note_borrowings(arena, program, *part);
    return program;
}

static bool share_target(const ProgramPart *one, const ProgramPart *other) {
    EACH(left, &one->targets)
        EACH(right, &other->targets)
            if (text_equal(*left, *right))
                return true;
    return false;
}

// Whether a file is no part of another's program. Where the build's targets do not say, files that
// lie with different `main`s are taken for different programs. A file in its form for a build
// without CUDA has no other in its program.
static bool are_apart(const Program *program, const ProgramPart *one, const ProgramPart *other) {
    if (one == other)
        return false;
    if (one->object.head->lacks_cuda ||
        (one->object.head->has_main && other->object.head->has_main))
        return true;
    if (one->targets.count && other->targets.count)
        return one->is_executable && other->is_executable && !share_target(one, other);
    const char *homes[] = {one->home, other->home};
    return one->home && other->home && one->home != other->home &&
           (other->object.head->has_main || !map_get(&program->borrowings, homes, sizeof homes));
}

static int shared_folders(const char *left, const char *right) {
    int count = 0;
    for (; *left && *left == *right; left++, right++)
        count += *left == '/';
    return count;
}

// The earlier signs weigh more.
typedef struct {
    int signs[5];
} Nearness;

static Nearness nearness(const ProgramPart *root, const ProgramPart *asker, Answer answer) {
    const ProgramPart *part = answer.part;
    return (Nearness){{part == root, share_target(root, part), share_target(asker, part),
                       shared_folders(root->path, part->path),
                       shared_folders(asker->path, part->path)}};
}

static int compare_nearness(Nearness left, Nearness right) {
    for (size_t index = 0; index < COUNT_OF(left.signs); index++)
        if (left.signs[index] != right.signs[index])
            return left.signs[index] - right.signs[index];
    return 0;
}

// The header through which a file knows a name that it does not define, or NULL.
static const char *header_of(const ProgramPart *part, LinkName name) {
    EACH(symbol, &part->object.symbols)
        if (symbol->kind == SYMBOL_IMPORT && symbol->name == name)
            return part->object.texts + symbol->declared_in;
    return NULL;
}

// Two files that implement one header are back ends, such as for the CPU and for CUDA. The build
// chooses between them, and their folders say nothing.
static bool has_rival(const Program *program, const ProgramPart *root, const ProgramPart *asker,
                      const Answers *all, const Answer *best) {
    const ProgramPart *chosen = best->part;
    const char *header = all->count > 1 && best->symbol->kind != SYMBOL_INLINE && chosen != root
                             ? header_of(asker, best->symbol->name)
                             : NULL;
    EACH(answer, all) {
        const ProgramPart *other = answer->part;
        if (header && other != chosen && has_read(other, header) &&
            !are_apart(program, root, other) &&
            share_target(root, other) == share_target(root, chosen) &&
            share_target(asker, other) == share_target(asker, chosen))
            return true;
    }
    return false;
}

// A definition that may not be used still keeps a farther one from being taken for it.
static const Answer *choose_definition(const Program *program, const ProgramPart *root,
                                       const Question *question) {
    const Answers *all = map_get(&program->definitions, &question->name, sizeof question->name);
    const ProgramPart *asker = map_get_string(&program->by_path, question->asker);
    if (!all || !asker)
        return NULL;
    const Answer *best = NULL;
    Nearness nearest = {0};
    bool is_tied = false;
    EACH(answer, all) {
        if (are_apart(program, root, answer->part))
            continue;
        Nearness near = nearness(root, asker, *answer);
        int order = best ? compare_nearness(near, nearest) : 1;
        if (order < 0)
            continue;
        is_tied = !order && answer->symbol->kind != SYMBOL_INLINE;
        best = order ? answer : best;
        nearest = near;
    }
    if (!best || is_tied || has_rival(program, root, asker, all, best))
        return NULL;
    return best->part->exports || best->part == root ? best : NULL;
}

static void add_visible(Arena *arena, const Program *program, const ProgramPart *root,
                        const Answers *all, size_t most, Answers *answers) {
    EACH(answer, all)
        if (answer->part == root)
            PUSH(arena, answers, *answer);
    size_t own = answers->count;
    for (size_t index = 0; index < all->count && answers->count - own < most; index++)
        if (all->items[index].part != root && !are_apart(program, root, all->items[index].part))
            PUSH(arena, answers, all->items[index]);
}

Answers program_ask(Arena *arena, const Program *program, const ProgramPart *root,
                    Question *question) {
    Answers answers = {0};
    if (question->kind == ASK_DEFINITION) {
        const Answer *answer = choose_definition(program, root, question);
        if (answer)
            PUSH(arena, &answers, *answer);
    } else {
        const Answers *all = question->kind == ASK_STARTUPS
                                 ? &program->startups
                                 : map_get(&program->mentions, &question->name, sizeof(LinkName));
        if (all)
            add_visible(arena, program, root, all,
                        question->kind == ASK_MENTIONS ? question->most : SIZE_MAX, &answers);
    }
    question->answered = 0;
    EACH(answer, &answers)
        question->answered =
            digest_bytes(question->answered, &answer->part->digest, sizeof(Digest));
    return answers;
}

bool program_agrees(const Program *program, const ProgramPart *root, const Questions *questions) {
    Arena *scratch = arena_create();
    bool agrees = true;
    for (size_t index = 0; agrees && index < questions->count; index++) {
        Question again = questions->items[index];
        program_ask(scratch, program, root, &again);
        agrees = again.answered == questions->items[index].answered;
    }
    arena_destroy(scratch);
    return agrees;
}

void program_add_callers(Arena *arena, const Program *program, Map *parts) {
    Map importers = {0}; // ProgramParts, by name
    ProgramParts pending = {0};
    EACH(part, &program->parts) {
        if (map_get_pointer(parts, *part))
            PUSH(arena, &pending, *part);
        EACH(symbol, &(*part)->object.symbols) {
            if (symbol->kind != SYMBOL_IMPORT)
                continue;
            ProgramParts *list = map_get(&importers, &symbol->name, sizeof symbol->name);
            list = list ? list : NEW(arena, ProgramParts);
            map_put(arena, &importers, &symbol->name, sizeof symbol->name, list);
            PUSH(arena, list, *part);
        }
    }
    for (size_t index = 0; index < pending.count; index++)
        EACH(symbol, &pending.items[index]->object.symbols) {
            ProgramParts *list = map_get(&importers, &symbol->name, sizeof symbol->name);
            while (list && list->count && symbol->kind != SYMBOL_IMPORT) {
                ProgramPart *caller = list->items[--list->count];
                if (!map_get_pointer(parts, caller))
                    PUSH(arena, &pending, caller);
                map_put_pointer(arena, parts, caller, caller);
            }
        }
}
