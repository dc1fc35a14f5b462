#include "elf/given_libraries.h"

#include "elf/sonames.h"
#include "util/path.h"

enum likeness { UNLIKE, NAMELESS, SAME_STEM, SAME_FILE_NAME, SAME_SONAME };

static enum likeness likeness(const struct given_library *given, const char *needed)
{
    const char *name = path_name(needed), *file_name = path_name(given->path);
    const char *soname = given->file->linkage.soname;
    if (same_text(soname, needed))
        return SAME_SONAME;
    if (same_text(file_name, name))
        return SAME_FILE_NAME;
    if (soname)
        return same_library_stem(soname, name) ? SAME_STEM : UNLIKE;
    // Without a soname a library can be installed under any name.
    return same_library_stem(file_name, name) ? SAME_FILE_NAME
           : ends_with(name, ".so")           ? NAMELESS
                                              : UNLIKE;
}

static const type_list *candidates_for(struct loader *loader, const char *name)
{
    uint32_t number = name_map_get(&loader->candidates, name);
    if (!number) {
        type_list list = {0};
        for (uint32_t i = 0; i < loader->given.count; i++)
            if (likeness(&loader->given.items[i], name) >
                (loader->given.count == 1 ? UNLIKE : NAMELESS))
                VEC_PUSH(list, i);
        VEC_PUSH(loader->candidate_lists, list);
        number = (uint32_t)loader->candidate_lists.count;
        name_map_entry(&loader->candidates, arena_string(&loader->search.arena, name))->value =
            number;
    }
    return &loader->candidate_lists.items[number - 1];
}

static bool is_on_library_path(struct loader *loader, const char *folder)
{
    struct library_search *search = &loader->search;
    char *rest = arena_string(&search->arena, getenv("LD_LIBRARY_PATH"));
    for (const char *item; (item = strsep(&rest, ":;"));)
        if (file_cache_get(&search->files, item) == file_cache_get(&search->files, folder))
            return true;
    return false;
}

// A folder that the loader searches anyway keeps its place in the order.
static void add_given_folder(struct loader *loader, const char *folder)
{
    FOR_EACH (known, loader->given_folders)
        if (same_text(*known, folder))
            return;
    if (!is_on_library_path(loader, folder) && !is_system_folder(&loader->search, folder))
        VEC_PUSH(loader->given_folders, folder);
}

bool loader_give(struct loader *loader, const char *path, struct error *error)
{
    struct known_file *file = loader_read(loader, path, error);
    if (!file)
        return false;
    if (file->linkage.is_program)
        return FAIL(error, "%s: is a program; the program goes first, then its libraries", path);
    struct arena *arena = &loader->search.arena;
    VEC_PUSH(loader->given, (struct given_library){arena_string(arena, path), file});
    *map_slot(&loader->is_given, file->identity) = 1;
    add_given_folder(loader, path_folder(arena, path));
    return true;
}

void loader_replace(struct loader *loader, const char *name, const char *path)
{
    const struct known_file *file = path ? file_cache_get(&loader->search.files, path) : NULL;
    if (file)
        *map_slot(&loader->is_old, file->identity) = 1;
    if (!candidates_for(loader, name)->count)
        VEC_PUSH(loader->removed, (struct removed_library){name, file});
    else
        VEC_PUSH(loader->replaced, name);
}

// Whether the library is, or will be, what another name stands for.
static bool is_taken(const struct process_image *image, const struct given_library *given,
                     const struct linkage *owner)
{
    FOR_EACH (needed, owner->needed)
        if (likeness(given, *needed) >= SAME_FILE_NAME)
            return true;
    FOR_EACH (file, image->scope)
        if (file->linkage == &given->file->linkage)
            return true;
    return false;
}

// Such as new.so for old.so, where there is no other way to pair them.
static bool is_only_nameless_name(const struct linkage *owner)
{
    size_t count = 0;
    FOR_EACH (needed, owner->needed)
        count += ends_with(*needed, ".so");
    return count == 1;
}

// Of two that are equally alike, the one that the loader finds is meant.
static bool choose_given(struct loader *loader, const struct process_image *image,
                         const struct known_file *found, struct dependency *dependency)
{
    unsigned best = 0;
    FOR_EACH (index, *candidates_for(loader, dependency->name)) {
        const struct given_library *given = &loader->given.items[*index];
        enum likeness like = likeness(given, dependency->name);
        if (like == SAME_STEM && given->file == found)
            like = SAME_FILE_NAME; // through a link of the old name
        bool fits = same_architecture(&given->file->architecture, &image->program->architecture);
        if ((loader->takes_any_program && (!fits || like == NAMELESS)) ||
            (like == NAMELESS && !is_only_nameless_name(dependency->needed_by)) ||
            (like < SAME_FILE_NAME && is_taken(image, given, dependency->needed_by)))
            continue;
        unsigned rank = 4 * like + 2 * fits + (given->file == found);
        if (rank > best) {
            best = rank;
            dependency->library = &given->file->linkage;
            dependency->path = given->path;
            dependency->source = like == SAME_STEM ? SOURCE_RENAMED : SOURCE_GIVEN;
        }
    }
    return best;
}

// The system's folders hold much else, so they prove nothing.
static bool is_in_old_install(struct loader *loader, const char *path)
{
    struct library_search *search = &loader->search;
    const char *folder = path_folder(&search->arena, path);
    if (is_system_folder(search, folder))
        return false;
    FOR_EACH (name, loader->replaced)
        if (file_cache_get(&search->files, path_join(&search->arena, folder, *name))->kind ==
            FILE_DYNAMIC)
            return true;
    return false;
}

// A library that is still where the old release put it will go with that release. An unpacked
// package and its installed twin are told by their size, or by their neighbours.
static bool was_removed(struct loader *loader, const char *name, struct search_result found)
{
    FOR_EACH (old, loader->removed)
        if (same_text(old->name, path_name(name)) &&
            (!found.file ||
             (loader->has_whole_release && ((old->file && old->file->size == found.file->size) ||
                                            is_in_old_install(loader, found.path)))))
            return true;
    return false;
}

// As libx_cxx.so.1 is to libx.so.1.
static bool is_kin_of_given(const struct loader *loader, const char *name)
{
    FOR_EACH (given, loader->given) {
        const char *soname = given->file->linkage.soname;
        if (soname && extends_library_stem(path_name(name), soname))
            return true;
    }
    return false;
}

void choose_library(struct loader *loader, const struct process_image *image,
                    struct search_result found, struct dependency *dependency)
{
    const struct known_file *file = found.file;
    bool is_new = file && map_get(&loader->is_given, file->identity);
    bool is_bundled =
        file && found.by_origin && !is_new && !map_get(&loader->is_old, file->identity);
    bool is_settled = loader->takes_any_program && (is_bundled || is_new);
    if (!is_settled && choose_given(loader, image, file, dependency))
        return;
    dependency->path = found.path;
    if (!is_bundled && !is_new && was_removed(loader, dependency->name, found)) {
        dependency->source = SOURCE_REMOVED;
    } else if (!file) {
        dependency->source =
            is_kin_of_given(loader, dependency->name) ? SOURCE_REMOVED : SOURCE_NONE;
    } else if (file->problem) {
        dependency->source = file->kind == FILE_DAMAGED ? SOURCE_DAMAGED : SOURCE_REFUSED;
        dependency->problem = file->problem;
    } else {
        dependency->source = is_new ? SOURCE_GIVEN : is_bundled ? SOURCE_BUNDLED : SOURCE_SEARCH;
        dependency->library = &file->linkage;
    }
}
