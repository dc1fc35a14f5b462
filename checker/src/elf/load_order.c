#include "elf/load_order.h"

#include "elf/elf_file.h"
#include "elf/sonames.h"
#include "util/process.h"

struct loader {
    struct process_image *image;
    const string_list *given; // they follow the program in image->files
    struct arena arena;
    struct name_map requested;
    struct map first_needed_by; // from a library to 1 + its place among the dependencies
    struct process_output cache;
};

static const char *folder_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_substring(arena, path, (size_t)(slash - path)) : ".";
}

static bool read_dynamic_file(struct process_image *image, const char *path, struct error *error)
{
    VEC_PUSH(image->files, allocate(1, sizeof(struct linkage)));
    return linkage_read(path, VEC_LAST(image->files), error) &&
           (VEC_LAST(image->files)->is_dynamic ||
            FAIL(error, "%s: not a dynamically linked program or a shared library", path));
}

// Like the loader, passes over a file for another machine.
static const struct linkage *try_file(struct loader *loader, const char *path)
{
    struct process_image *image = loader->image;
    struct error unusable;
    if (!is_elf_file(path) || !read_dynamic_file(image, path, &unusable))
        return NULL;
    const struct linkage *library = VEC_LAST(image->files);
    return same_architecture(&library->architecture, &image->program->architecture) ? library
                                                                                    : NULL;
}

static const char *expand_origin(struct loader *loader, const char *path,
                                 const struct linkage *owner)
{
    const char *rest = starts_with(path, "$ORIGIN")     ? path + strlen("$ORIGIN")
                       : starts_with(path, "${ORIGIN}") ? path + strlen("${ORIGIN}")
                                                        : NULL;
    if (!rest)
        return path;
    AUTO_FREE char *resolved = owner->is_program ? realpath(owner->path, NULL) : NULL;
    return arena_printf(&loader->arena, "%s%s",
                        folder_of(&loader->arena, resolved ? resolved : owner->path), rest);
}

static const struct linkage *try_folders(struct loader *loader, const char *folders,
                                         const struct linkage *owner, const char *name)
{
    const struct linkage *found = NULL;
    for (const char *at = folders; at && *at && !found; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        const char *path =
            arena_printf(&loader->arena, "%.*s%s/%s", length, at, length ? "" : ".", name);
        found = try_file(loader, expand_origin(loader, path, owner));
        at += length;
    }
    return found;
}

// `ldconfig -p` prints lines of "\tNAME (KIND) => PATH".
static const struct linkage *try_cache(struct loader *loader, const char *name)
{
    if (!loader->cache.out.items) {
        struct error no_cache;
        const char *command[] = {"/sbin/ldconfig", "-p"};
        process_run(&(string_list){.items = command, .count = COUNT_OF(command)}, &loader->cache,
                    &no_cache);
    }
    const char *start = arena_printf(&loader->arena, "\t%s (", name);
    const struct linkage *found = NULL;
    for (const char *at = loader->cache.out.items;
         !found && (at = strstr(at, start)) && (at = strstr(at, "=> "));) {
        at += strlen("=> ");
        found = try_file(loader, arena_substring(&loader->arena, at, strcspn(at, "\n")));
    }
    return found;
}

// DT_RPATH also serves for the dependencies of dependencies; DT_RUNPATH does not.
static const struct linkage *try_rpaths(struct loader *loader, const struct linkage *owner,
                                        const char *name)
{
    const struct linkage *found = NULL;
    while (owner && !found) {
        found = owner->runpath ? NULL : try_folders(loader, owner->rpath, owner, name);
        uint32_t place = map_get(&loader->first_needed_by, (uintptr_t)owner);
        owner = place ? loader->image->dependencies.items[place - 1].needed_by : NULL;
    }
    return found;
}

static const struct linkage *search(struct loader *loader, const struct linkage *owner,
                                    const char *name)
{
    const struct process_image *image = loader->image;
    if (strchr(name, '/'))
        return try_file(loader, expand_origin(loader, name, owner));
    const struct linkage *found = NULL;
    for (size_t i = 0; i < loader->given->count && !found; i++) {
        const char *folder = folder_of(&loader->arena, loader->given->items[i]);
        found = try_file(loader, arena_printf(&loader->arena, "%s/%s", folder, name));
    }
    if (!found && !owner->runpath)
        found = try_rpaths(loader, owner, name);
    found = found ? found : try_folders(loader, getenv("LD_LIBRARY_PATH"), image->program, name);
    found = found ? found : try_folders(loader, owner->runpath, owner, name);
    found = found ? found : try_cache(loader, name);
    return found ? found : try_folders(loader, "/lib64:/usr/lib64:/lib:/usr/lib", owner, name);
}

enum likeness { UNLIKE, NAMELESS, SAME_STEM, SAME_FILE_NAME, SAME_SONAME };

static enum likeness likeness(const struct linkage *library, const char *needed)
{
    const char *name = basename(needed), *file_name = basename(library->path);
    if (same_text(library->soname, needed))
        return SAME_SONAME;
    if (same_text(file_name, name))
        return SAME_FILE_NAME;
    if (library->soname)
        return same_library_stem(library->soname, name) ? SAME_STEM : UNLIKE;
    // Without a soname a library can be installed under any name.
    return same_library_stem(file_name, name) ? SAME_FILE_NAME
           : ends_with(name, ".so")           ? NAMELESS
                                              : UNLIKE;
}

// Whether the library is, or will be, what another name stands for.
static bool is_taken(const struct loader *loader, const struct linkage *library,
                     const struct linkage *owner)
{
    FOR_EACH (needed, owner->needed)
        if (likeness(library, *needed) >= SAME_FILE_NAME)
            return true;
    return map_get(&loader->first_needed_by, (uintptr_t)library);
}

// Such as new.so for old.so, where there is no other way to pair them.
static bool is_only_nameless_pair(const struct loader *loader, const struct linkage *owner)
{
    size_t count = 0;
    FOR_EACH (needed, owner->needed)
        count += ends_with(*needed, ".so");
    return count == 1 && loader->given->count == 1;
}

static void choose_given(const struct loader *loader, struct dependency *dependency)
{
    const struct process_image *image = loader->image;
    unsigned best = 0;
    for (size_t i = 1; i <= loader->given->count; i++) {
        const struct linkage *library = image->files.items[i];
        enum likeness like = likeness(library, dependency->name);
        if (like == UNLIKE ||
            (like == NAMELESS && !is_only_nameless_pair(loader, dependency->needed_by)) ||
            (like < SAME_FILE_NAME && is_taken(loader, library, dependency->needed_by)))
            continue;
        unsigned rank =
            2 * like + same_architecture(&library->architecture, &image->program->architecture);
        if (rank > best) {
            best = rank;
            dependency->library = library;
            dependency->given = true;
            dependency->renamed = like == SAME_STEM;
        }
    }
}

static void add_dependencies(struct loader *loader, const struct linkage *owner)
{
    struct process_image *image = loader->image;
    FOR_EACH (name, owner->needed) {
        if (name_map_entry(&loader->requested, *name)->value++)
            continue;
        struct dependency dependency = {.name = *name, .needed_by = owner};
        if (image->program->soname && strcmp(*name, image->program->soname) == 0)
            dependency.library = image->program;
        else
            choose_given(loader, &dependency);
        if (!dependency.library)
            dependency.library = search(loader, owner, *name);
        VEC_PUSH(image->dependencies, dependency);
        if (dependency.library && dependency.library != image->program &&
            !map_get(&loader->first_needed_by, (uintptr_t)dependency.library))
            *map_slot(&loader->first_needed_by, (uintptr_t)dependency.library) =
                (uint32_t)image->dependencies.count;
    }
}

bool image_load(struct process_image *image, const char *program, const string_list *given,
                struct error *error)
{
    if (!read_dynamic_file(image, program, error))
        return false;
    image->program = image->files.items[0];
    FOR_EACH (path, *given) {
        if (!read_dynamic_file(image, *path, error))
            return false;
        if (VEC_LAST(image->files)->is_program)
            return FAIL(error, "%s: is a program; the program goes first, then its libraries",
                        *path);
    }

    struct loader loader = {.image = image, .given = given};
    add_dependencies(&loader, image->program);
    for (size_t i = 0; i < image->dependencies.count; i++)
        if (image->dependencies.items[i].library)
            add_dependencies(&loader, image->dependencies.items[i].library);
    arena_deinit(&loader.arena);
    name_map_deinit(&loader.requested);
    map_deinit(&loader.first_needed_by);
    process_output_deinit(&loader.cache);
    return true;
}

void image_deinit(struct process_image *image)
{
    FOR_EACH (file, image->files) {
        linkage_deinit(*file);
        free(*file);
    }
    free(image->files.items);
    free(image->dependencies.items);
}
