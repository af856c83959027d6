// Two files are as near as the number of leading folders that their paths share.
#include "confirm/programs.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "project/source_file.h"

#include <regex.h>

void tree_add(Arena *arena, Tree *tree, const char *path) {
    regex_t pattern;
    regcomp(&pattern, "^[ \t]*((int|auto)[[:space:]]+)?main[[:space:]]*\\(",
            REG_EXTENDED | REG_NEWLINE | REG_NOSUB);
    Arena *scratch = arena_create();
    Bytes text;
    bool has_main = file_read(scratch, path, &text) &&
                    regexec(&pattern, text.data + text_mark_size(text.data), 0, NULL, 0) == 0;
    arena_destroy(scratch);
    regfree(&pattern);
    Strings *list = has_main ? &tree->mains : &tree->others;
    PUSH(arena, list, path);
}

static size_t nearness(const char *left, const char *right) {
    size_t folders = 0;
    for (; *left && *left == *right; left++, right++)
        folders += *left == '/';
    return folders;
}

static size_t nearest_main(const Tree *tree, const char *path) {
    size_t best = 0;
    for (size_t index = 1; index < tree->mains.count; index++)
        if (nearness(tree->mains.items[index], path) > nearness(tree->mains.items[best], path))
            best = index;
    return best;
}

size_t tree_program_for(const Tree *tree, const Strings *involved) {
    EACH(path, involved)
        for (size_t index = 0; index < tree->mains.count; index++)
            if (text_equal(tree->mains.items[index], *path))
                return index;
    return nearest_main(tree, involved->items[0]);
}

static void add_sources(Arena *arena, const Tree *tree, size_t number, Program *program) {
    const char *here = path_working_folder(arena);
    const char *own = tree->mains.count ? tree->mains.items[number] : "";
    if (*own)
        PUSH(arena, &program->sources, path_join(arena, here, own));
    EACH(path, &tree->others) {
        const char *absolute = path_join(arena, here, *path);
        if (tree->mains.count <= 1)
            PUSH(arena, &program->sources, absolute);
        else if (nearness(own, *path) ==
                 nearness(tree->mains.items[nearest_main(tree, *path)], *path))
            PUSH(arena, &program->spare, absolute);
    }
}

static void add_flags(Arena *arena, const Tree *tree, Program *program) {
    PUSH(arena, &program->flags, "--extended-lambda");
    // A kernel may use a function or a variable of another file.
    size_t device_files = 0;
    EACH(path, &program->sources)
        device_files += text_ends_with(*path, ".cu");
    EACH(path, &program->spare)
        device_files += text_ends_with(*path, ".cu");
    if (device_files > 1)
        PUSH(arena, &program->flags, "-rdc=true");
    Map added = {0};
    EACH(folder, &tree->includes)
        if (map_add_string(arena, &added, *folder))
            PUSH(arena, &program->flags, arena_format(arena, "-I%s", *folder));
}

Program *tree_program(Arena *arena, const Tree *tree, const ConfirmOptions *options,
                      size_t number) {
    const char *here = path_working_folder(arena);
    const char *first = tree->mains.count ? tree->mains.items[number] : tree->others.items[0];
    Program *program = NEW(arena, Program);
    program->name = options->binary ? options->binary : first;
    program->binary = options->binary ? path_join(arena, here, options->binary) : NULL;
    program->fortran = source_kind(first) == KIND_FORTRAN;
    add_sources(arena, tree, number, program);
    if (!program->fortran)
        add_flags(arena, tree, program);
    EACH(path, &options->sources)
        PUSH(arena, &program->sources, path_join(arena, here, *path));
    strings_append(arena, &program->flags, options->flags.items, options->flags.count);
    return program;
}
