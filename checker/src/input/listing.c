#include "input/listing.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "util/map.h"
#include "util/path.h"
#include "util/used_files.h"

struct walk {
    struct arena *arena;
    const char *folder, *resolved_folder;
    string_list pending, links; // paths
    struct map seen;
};

static bool add_folder(struct walk *walk, const char *path, struct error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    while (count--) {
        const char *name = entries[count]->d_name;
        const char *entry = arena_printf(walk->arena, "%s/%s", path, name);
        struct stat status;
        bool is_link = lstat(entry, &status) == 0 && S_ISLNK(status.st_mode);
        string_list *list = is_link ? &walk->links : &walk->pending;
        if (!same_text(name, ".") && !same_text(name, ".."))
            VEC_PUSH(*list, entry);
        free(entries[count]);
    }
    free(entries);
    return true;
}

// A link may lead out of the folder, as in a tree of links. It may not lead to what holds the
// folder, nor, in a staged install, to this machine's own copy of a file that is staged.
static bool leads_astray(struct walk *walk, const char *link)
{
    struct arena *arena = walk->arena;
    AUTO_FREE char *target = realpath(link, NULL);
    if (!target || same_text(target, "/") ||
        starts_with(walk->resolved_folder, arena_printf(arena, "%s/", target)))
        return true;
    char text[PATH_MAX] = "";
    struct stat status;
    return readlink(link, text, sizeof text - 1) > 0 && text[0] == '/' &&
           lstat(arena_printf(arena, "%s%s", walk->folder, text), &status) == 0;
}

// Links come last, so that a file is known by its own name.
static bool walk_folder(struct walk *walk, string_list *files, struct error *error)
{
    VEC_PUSH(walk->pending, walk->folder);
    while (walk->pending.count || walk->links.count) {
        bool is_link = !walk->pending.count;
        const char *path = is_link ? VEC_POP(walk->links) : VEC_POP(walk->pending);
        struct stat status;
        if (is_link && leads_astray(walk, path))
            continue;
        if (stat(path, &status) != 0)
            return FAIL(error, "%s: %s", path, strerror(errno));
        if ((*map_slot(&walk->seen, file_identity(&status)))++)
            continue;
        if (S_ISREG(status.st_mode))
            VEC_PUSH(*files, path);
        else if (S_ISDIR(status.st_mode) && !add_folder(walk, path, error))
            return false;
    }
    return true;
}

bool list_files(const char *folder, struct arena *arena, string_list *files, struct error *error)
{
    const char *resolved = path_resolve(arena, folder);
    struct walk walk = {
        .arena = arena, .folder = folder, .resolved_folder = resolved ? resolved : folder};
    bool listed = walk_folder(&walk, files, error);
    free(walk.pending.items);
    free(walk.links.items);
    map_deinit(&walk.seen);
    return listed;
}
