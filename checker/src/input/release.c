#include "input/release.h"

#include <fnmatch.h>
#include <sys/param.h>
#include <unistd.h>

#include "baseline/baseline.h"
#include "elf/elf_file.h"
#include "elf/imports.h"
#include "input/listing.h"
#include "input/package.h"
#include "util/file.h"
#include "util/path.h"
#include "util/used_files.h"

enum { EARLIER_SONAME_LIMIT = 100 };

void release_deinit(struct release *release)
{
    free(release->libraries.items);
    free(release->files.items);
    free(release->library_paths.items);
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
static bool describe_elf(struct arena *arena, struct release_library *library,
                         struct name_map *needed)
{
    CLEANUP(linkage_deinit) struct linkage linkage;
    struct error error;
    if (!linkage_read(library->path, &linkage, &error)) {
        library->damage = arena_string(arena, error.message);
        return is_named_like_a_library(library->path);
    }
    FOR_EACH (name, linkage.needed)
        name_map_entry(needed, arena_string(arena, *name))->value = 1;
    library->soname = arena_string(arena, linkage.soname);
    library->architecture = linkage.architecture;
    return linkage.is_dynamic && !linkage.is_program;
}

bool is_linked_as(const struct release_library *library, const char *name)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    struct stat own, named;
    return stat(path_join(&arena, path_folder(&arena, library->path), name), &named) == 0 &&
           stat(library->path, &own) == 0 && file_identity(&own) == file_identity(&named);
}

void list_earlier_sonames(const struct release_library *library, struct arena *arena,
                          string_list *names)
{
    const char *suffix = strstr(library->soname, ".so.");
    char *end = NULL;
    unsigned long major = suffix ? strtoul(suffix + strlen(".so."), &end, 10) : 0;
    for (unsigned long back = 1; end && !*end && back <= MIN(major, EARLIER_SONAME_LIMIT); back++) {
        const char *name = arena_printf(arena, "%.*s.so.%lu", (int)(suffix - library->soname),
                                        library->soname, major - back);
        if (is_linked_as(library, name))
            VEC_PUSH(*names, name);
    }
}

// Installing over an earlier release leaves its file behind, but moves the soname's link.
static bool is_superseded(struct arena *arena, const struct release_library *library)
{
    if (!library->soname || library->is_baseline ||
        !starts_with(path_name(library->path), library->soname))
        return false;
    int folder_length = (int)(path_name(library->path) - library->path);
    struct stat status, current;
    return stat(arena_printf(arena, "%.*s%s", folder_length, library->path, library->soname),
                &current) == 0 &&
           stat(library->path, &status) == 0 && file_identity(&current) != file_identity(&status);
}

static void note_dangling_soname(struct release *release, const struct release_library *library)
{
    struct arena *arena = &release->arena;
    if (!library->soname || library->is_baseline || release->limit)
        return;
    const char *link = path_join(arena, path_folder(arena, library->path), library->soname);
    struct stat status;
    if (lstat(link, &status) == 0 && stat(link, &status) != 0)
        release->limit = arena_printf(arena, "the link %s leads nowhere; %s was taken in its place",
                                      link, path_name(library->path));
}

// A text file named libx.so is a linker script, or else like one.
static bool describe_other(struct arena *arena, struct release_library *library)
{
    struct stat status;
    if (!is_named_like_a_library(library->path) || is_linker_script_file(library->path) ||
        (ends_with(library->path, ".so") && input_kind_of(library->path) == INPUT_BASELINE &&
         access(library->path, R_OK) == 0 && stat(library->path, &status) == 0 && status.st_size))
        return false;
    struct error error;
    refuse_input(library->path, &error);
    library->damage = arena_string(arena, error.message);
    return true;
}

static bool is_library_folder(const char *name)
{
    return same_text(name, "lib") || same_text(name, "lib64") || same_text(name, "lib32") ||
           same_text(name, "libx32") || strstr(name, "-linux-");
}

// The linker wants libNAME.so, so one of another name is a plug-in. One of that name is only if it
// lies below a library folder, as in lib/gstreamer-1.0, or in a folder that is named for plug-ins.
static bool looks_like_a_plugin(struct arena *arena, const struct release_library *library)
{
    const char *name = path_name(library_name(library));
    if (!ends_with(name, ".so"))
        return false;
    const char *folder = path_folder(arena, library->place);
    if (!starts_with(name, "lib"))
        return true;
    if (is_library_folder(path_name(folder)))
        return false;
    for (; !same_text(folder, "."); folder = path_folder(arena, folder))
        if (is_library_folder(path_name(folder)) || ends_with(folder, "plugins"))
            return true;
    return false;
}

static struct release_library library_at(const struct release *release, const char *path)
{
    return (struct release_library){.path = path, .place = path + strlen(release->root) + 1};
}

static void find_libraries(struct release *release)
{
    struct arena *arena = &release->arena;
    CLEANUP(name_map_deinit) struct name_map needed = {0};
    FOR_EACH (path, release->files) {
        struct release_library library = library_at(release, *path);
        if (ends_with(*path, ".abi"))
            describe_baseline(arena, &library);
        else if (is_elf_file(*path) ? !describe_elf(arena, &library, &needed)
                                    : !describe_other(arena, &library))
            continue;
        if (!is_superseded(arena, &library))
            VEC_PUSH(release->libraries, library);
        note_dangling_soname(release, &library);
    }
    FOR_EACH (library, release->libraries)
        library->is_plugin = looks_like_a_plugin(arena, library) &&
                             !name_map_get(&needed, path_name(library_name(library)));
}

static void find_static_archives(struct release *release)
{
    FOR_EACH (path, release->files) {
        if (!ends_with(*path, ".a") || is_linker_script_file(*path))
            continue;
        VEC_PUSH(release->libraries, library_at(release, *path));
        VEC_LAST(release->libraries).is_static = true;
    }
}

// A package build leaves its sources beside the packages.
static void find_packages(const struct release *release, string_list *packages)
{
    const char *sources[] = {"*.orig.tar.*", "*.orig-*.tar.*", "*.debian.tar.*", "*src.rpm"};
    bool has_debian_source = false;
    FOR_EACH (path, release->files)
        has_debian_source |= ends_with(*path, ".dsc");
    FOR_EACH (path, release->files)
        if (is_named_like_a_package(*path) &&
            !matches_any(&(string_list){sources, COUNT_OF(sources), 0}, path_name(*path)) &&
            !(has_debian_source && strstr(path_name(*path), ".tar.")))
            VEC_PUSH(*packages, *path);
    VEC_SORT(*packages, compare_text_pointers);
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

// A tar file often wraps all in a folder such as x-1.0, which the other release names otherwise.
static const char *unwrapped_root(struct release *release)
{
    const char *first =
        release->files.count ? library_at(release, release->files.items[0]).place : "";
    const char *top = arena_substring(&release->arena, first, strcspn(first, "/"));
    const char *inner = path_join(&release->arena, release->root, top);
    if (!strchr(first, '/') || is_library_folder(top) || same_text(top, "usr") ||
        same_text(top, "opt"))
        return release->root;
    FOR_EACH (path, release->files)
        if (!path_within(*path, inner))
            return release->root;
    return inner;
}

static bool read_packages(struct release *release, const string_list *packages, const char *name,
                          struct error *error)
{
    release->is_unpacked = true;
    release->files.count = 0;
    release->root = unpack_packages(packages, name, error);
    if (!release->root || !list_files(release->root, &release->arena, &release->files, error))
        return false;
    release->root = unwrapped_root(release);
    find_libraries(release);
    return true;
}

static bool read_folder(struct release *release, const char *folder, struct error *error)
{
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    release->root = arena_substring(&release->arena, folder, length);
    if (!list_files(release->root, &release->arena, &release->files, error))
        return false;
    find_libraries(release);
    AUTO_VEC string_list packages = {0};
    find_packages(release, &packages);
    if (!release->libraries.count)
        return !packages.count || read_packages(release, &packages, release->root, error);
    FOR_EACH (package, packages)
        if (!release->limit && !strstr(*package + strlen(release->root), "/share/"))
            release->limit = arena_printf(&release->arena,
                                          "%s was not unpacked, since its folder holds libraries "
                                          "or baselines too",
                                          *package);
    return true;
}

static bool refuse_empty(const struct release *release, const char *name, struct error *error)
{
    FOR_EACH (path, release->files)
        if (ends_with(*path, ".dll") || ends_with(*path, ".dylib"))
            return refuse_input(*path, error);
    return FAIL(error, "%s: holds no shared library, static archive or .abi baseline", name);
}

bool release_read(const char *path, struct release *release, struct error *error)
{
    if (!(is_folder(path) ? read_folder(release, path, error)
                          : read_packages(release, &(string_list){&path, 1, 1}, path, error)))
        return false;
    if (!release->libraries.count)
        find_static_archives(release);
    find_debug_dirs(release);
    VEC_SORT(release->libraries, compare_places);
    FOR_EACH (library, release->libraries)
        VEC_PUSH(release->library_paths, library->path);
    return release->libraries.count || refuse_empty(release, path, error);
}

bool library_matches(const struct release_library *library, const string_list *globs)
{
    return matches_any(globs, library_name(library)) || matches_any(globs, library->place) ||
           matches_any(globs, path_name(library->place));
}

void release_keep(struct release *release, const string_list *globs)
{
    size_t kept = 0;
    FOR_EACH (library, release->libraries)
        if (library_matches(library, globs))
            release->libraries.items[kept++] = *library;
    release->libraries.count = kept;
}
