// Only the folders that lead to a source, a changed file or the working folder are real ones, so
// that a relative #include or -I from any of those stays in the copy.
#include "confirm/shadow.h"

#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Makes `folder` and those above it real folders of links.
static bool open_folder(Arena *arena, const char *root, const char *folder) {
    if (!text_equal(folder, "/") && !open_folder(arena, root, path_folder(arena, folder)))
        return false;
    const char *copy = arena_format(arena, "%s%s", root, folder);
    struct stat status;
    if (lstat(copy, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    unlink(copy);
    DIR *entries = mkdir(copy, 0700) == 0 ? opendir(folder) : NULL;
    if (!entries)
        return errno == EACCES; // the way down may lead through a folder that cannot be listed
    bool linked = true;
    for (const struct dirent *entry; linked && (entry = readdir(entries));)
        linked = text_among(entry->d_name, ". ..") ||
                 symlink(path_join(arena, folder, entry->d_name),
                         path_join(arena, copy, entry->d_name)) == 0;
    closedir(entries);
    return linked;
}

typedef struct {
    size_t start, end, order;
    const char *text;
} Splice;

static int compare_splices(const void *left, const void *right) {
    const Splice *first = left;
    const Splice *second = right;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static bool write_changed(Arena *arena, const char *root, const char *file,
                          const Changes *changes) {
    Bytes text;
    if (!file_read(arena, file, &text) || !open_folder(arena, root, path_folder(arena, file)))
        return false;
    Source source = source_of_text(arena, text);
    VECTOR(Splice) splices = {0};
    EACH(change, changes)
        if (text_equal(change->file, file))
            PUSH(arena, &splices,
                 {source_offset(&source, change->span.start),
                  source_offset(&source, change->span.end), splices.count, change->text});
    SORT(&splices, compare_splices);
    Builder changed = {0};
    size_t done = 0;
    EACH(splice, &splices) {
        if (splice->start < done || splice->end < splice->start) {
            errno = EINVAL;
            return false;
        }
        builder_append(arena, &changed, text.data + done, splice->start - done);
        builder_append(arena, &changed, splice->text, strlen(splice->text));
        done = splice->end;
    }
    builder_append(arena, &changed, text.data + done, text.size - done);
    // Writing through the link would change the user's file.
    const char *copy = arena_format(arena, "%s%s", root, file);
    return (unlink(copy) == 0 || errno == ENOENT) &&
           file_replace(copy, changed.items, changed.count);
}

bool shadow_create(Arena *arena, const char *root, const Program *program) {
    bool made = open_folder(arena, root, path_working_folder(arena));
    EACH(source, &program->sources)
        made = made && open_folder(arena, root, path_folder(arena, *source));
    EACH(source, &program->spare)
        made = made && open_folder(arena, root, path_folder(arena, *source));
    EACH(change, &program->changes)
        made = made && write_changed(arena, root, change->file, &program->changes);
    return made;
}

Strings shadow_flags(Arena *arena, const char *root, const Strings *flags) {
    Strings moved = {0};
    const char *before = "";
    EACH(flag, flags) {
        if (text_starts_with(*flag, "-I/"))
            PUSH(arena, &moved, arena_format(arena, "-I%s%s", root, *flag + strlen("-I")));
        else if (**flag == '/' && text_among(before, "-I --include-path"))
            PUSH(arena, &moved, arena_format(arena, "%s%s", root, *flag));
        else
            PUSH(arena, &moved, *flag);
        before = *flag;
    }
    return moved;
}
