#include "input/release.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "baseline/baseline.h"
#include "elf/elf_file.h"
#include "elf/imports.h"
#include "util/path.h"
#include "util/used_files.h"

struct walk {
    struct release *release;
    const char *folder, *resolved_folder;
    string_list pending, links; // paths
    struct map seen;
};

void release_deinit(struct release *release)
{
    free(release->libraries.items);
    free(release->debug_dirs.items);
    arena_deinit(&release->arena);
}

const char *library_name(const struct release_library *library)
{
    return library->soname ? library->soname : library->place;
}

static bool is_named_like_a_library(const char *path)
{
    return ends_with(path, ".so") ||
           (fnmatch("*.so.[0-9]*", path_name(path), 0) == 0 && fnmatch("*[0-9]", path, 0) == 0);
}

static void describe_baseline(struct arena *arena, struct release_library *library)
{
    CLEANUP(model_deinit) struct model model = {0};
    struct error error;
    if (!baseline_read(library->path, &model, &error))
        library->damage = arena_string(arena, error.message);
    library->is_baseline = true;
    library->place =
        arena_substring(arena, library->place, strlen(library->place) - strlen(".abi"));
    library->soname = arena_string(arena, model.exports.soname);
    library->architecture = model.architecture;
}

// False for programs, objects and separate debug files.
static bool describe_elf(struct arena *arena, struct release_library *library)
{
    CLEANUP(linkage_deinit) struct linkage linkage;
    struct error error;
    if (!linkage_read(library->path, &linkage, &error)) {
        library->damage = arena_string(arena, error.message);
        return is_named_like_a_library(library->path);
    }
    library->soname = arena_string(arena, linkage.soname);
    library->architecture = linkage.architecture;
    return linkage.is_dynamic && !linkage.is_program;
}

// Installing over an earlier release leaves its file behind, but moves the soname's link.
static bool is_superseded(struct arena *arena, const struct release_library *library,
                          const struct stat *status)
{
    if (!library->soname || library->is_baseline ||
        !starts_with(path_name(library->path), library->soname))
        return false;
    int folder_length = (int)(path_name(library->path) - library->path);
    struct stat current;
    return stat(arena_printf(arena, "%.*s%s", folder_length, library->path, library->soname),
                &current) == 0 &&
           file_identity(&current) != file_identity(status);
}

static void add_file(struct walk *walk, const char *path, const struct stat *status)
{
    struct arena *arena = &walk->release->arena;
    struct release_library library = {.path = path, .place = path + strlen(walk->folder) + 1};
    if (ends_with(path, ".abi"))
        describe_baseline(arena, &library);
    else if (is_elf_file(path) ? !describe_elf(arena, &library) : !is_named_like_a_library(path))
        return;
    else if (!library.architecture.bits && !library.damage) {
        // A text file named libx.so is a linker script.
        if (ends_with(path, ".so") && status->st_size)
            return;
        library.damage = arena_printf(arena, "%s: cannot be read as an ELF file", path);
    }
    if (!is_superseded(arena, &library, status))
        VEC_PUSH(walk->release->libraries, library);
}

static bool add_folder(struct walk *walk, const char *path, struct error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    while (count--) {
        const char *name = entries[count]->d_name;
        const char *entry = arena_printf(&walk->release->arena, "%s/%s", path, name);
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
    struct arena *arena = &walk->release->arena;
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
static bool walk_folder(struct walk *walk, struct error *error)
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
            add_file(walk, path, &status);
        else if (S_ISDIR(status.st_mode) && !add_folder(walk, path, error))
            return false;
    }
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const struct release_library *a = left, *b = right;
    int order = strcmp(a->place, b->place);
    return order ? order : strcmp(a->path, b->path);
}

static void find_debug_dirs(struct release *release)
{
    static const char *const places[] = {"lib/debug", "usr/lib/debug"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = path_join(&release->arena, release->root, places[i]);
        if (access(path, F_OK) == 0)
            VEC_PUSH(release->debug_dirs, path);
    }
}

bool release_read(const char *folder, struct release *release, struct error *error)
{
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    AUTO_FREE char *resolved = realpath(folder, NULL);
    struct walk walk = {.release = release,
                        .folder = arena_substring(&release->arena, folder, length),
                        .resolved_folder = resolved ? resolved : folder};
    release->root = walk.folder;
    find_debug_dirs(release);
    bool was_read = walk_folder(&walk, error);
    free(walk.pending.items);
    free(walk.links.items);
    map_deinit(&walk.seen);
    VEC_SORT(release->libraries, compare_places);
    return was_read && (release->libraries.count ||
                        FAIL(error, "%s: holds no shared library and no .abi baseline", folder));
}
