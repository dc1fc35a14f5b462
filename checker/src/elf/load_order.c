#include "elf/load_order.h"

#include "elf/given_libraries.h"

struct loading {
    struct loader *loader;
    struct process_image *image;
    const char *program_path; // without links, if it is started rather than opened
    const char *library_path;
    struct name_map sonames; // of what is loaded: 1 + an index in `dependencies`
    struct map loaded;       // by linkage: the same
    struct map expanded;     // by linkage: its needs are in the scope
};

void loader_deinit(struct loader *loader)
{
    library_search_deinit(&loader->search);
    FOR_EACH (list, loader->candidate_lists)
        free(list->items);
    free(loader->candidate_lists.items);
    free(loader->given.items);
    free(loader->given_folders.items);
    free(loader->removed.items);
    free(loader->replaced.items);
    name_map_deinit(&loader->candidates);
    map_deinit(&loader->is_given);
    map_deinit(&loader->is_old);
}

struct known_file *loader_read(struct loader *loader, const char *path, struct error *error)
{
    struct known_file *file = file_cache_get(&loader->search.files, path);
    if (file->kind == FILE_DYNAMIC)
        return file;
    if (file->kind == FILE_INERT || file->kind == FILE_STATIC)
        error_set(error, "%s: not a dynamically linked program or a shared library", path);
    else
        error_set(error, "%s: %s", path, file->problem);
    return NULL;
}

// `number` is 1 + the index of a dependency, or 0 for the program.
static const char *path_of(const struct loading *loading, uint32_t number)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a number has its item
    return number ? loading->image->dependencies.items[number - 1].path : loading->program_path;
}

// DT_RPATH also serves for the dependencies of dependencies; DT_RUNPATH does not.
static struct search_result search_rpaths(const struct loading *loading,
                                          const struct library_query *query, uint32_t number)
{
    for (;;) {
        const struct dependency *owner =
            number ? &loading->image->dependencies.items[number - 1] : NULL;
        const struct linkage *file = owner ? owner->library : loading->image->program;
        struct search_result found =
            search_list(&loading->loader->search, query, file->runpath ? NULL : file->rpath, ":",
                        path_of(loading, number));
        if (found.file || !owner)
            return found;
        number = owner->loaded_by;
    }
}

// The given libraries' folders count as the start of LD_LIBRARY_PATH.
static struct search_result search_after_rpaths(const struct loading *loading,
                                                const struct library_query *query,
                                                const struct dependency *dependency)
{
    struct library_search *search = &loading->loader->search;
    const struct linkage *owner = dependency->needed_by;
    struct search_result found = {0};
    FOR_EACH (folder, loading->loader->given_folders)
        if ((found = search_folder(search, query, *folder)).file)
            return found;
    found = search_list(search, query, loading->library_path, ":;", loading->program_path);
    if (!found.file)
        found = search_list(search, query, owner->runpath, ":",
                            path_of(loading, dependency->loaded_by));
    return found.file ? found : search_system(search, query, owner->skips_system_search);
}

static void find_library(const struct loading *loading, struct dependency *dependency)
{
    const struct library_query query = {dependency->name, loading->image->program->architecture};
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): each has a name
    bool is_path = strchr(query.name, '/');
    struct search_result first = {0};
    if (is_path)
        first = search_by_path(&loading->loader->search, &query,
                               path_of(loading, dependency->loaded_by));
    else if (!dependency->needed_by->runpath)
        first = search_rpaths(loading, &query, dependency->loaded_by);
    choose_library(loading->loader, loading->image,
                   first.file || is_path ? first : search_after_rpaths(loading, &query, dependency),
                   dependency);
    if (!is_path && first.file && is_given(dependency) &&
        dependency->library != &first.file->linkage &&
        !map_get(&loading->loader->is_old, first.file->identity))
        dependency->set_aside = first.path;
}

// A name is looked for once, and not at all if a loaded file has it for its soname. Returns the
// dependency's number, or 0 for an optional library that cannot be loaded.
static uint32_t request(struct loading *loading, struct loaded_file owner, const char *name,
                        bool optional)
{
    struct process_image *image = loading->image;
    uint32_t number = name_map_get(&image->by_name, name);
    if (number)
        return number;
    struct dependency dependency = {
        .name = name, .needed_by = owner.linkage, .loaded_by = owner.dependency};
    if (same_text(name, image->program->soname)) {
        dependency.library = image->program;
        dependency.source = SOURCE_SEARCH;
    } else if ((number = name_map_get(&loading->sonames, name))) {
        dependency = image->dependencies.items[number - 1];
        dependency.name = name;
    } else {
        find_library(loading, &dependency);
    }
    if (optional && !dependency.library && dependency.source != SOURCE_DAMAGED)
        return 0;
    VEC_PUSH(image->dependencies, dependency);
    return name_map_entry(&image->by_name, name)->value = (uint32_t)image->dependencies.count;
}

// Returns the library that the name leads to, or NULL. It ends the scope, unless it is there.
static const struct linkage *add_library(struct loading *loading, struct loaded_file owner,
                                         const char *name, bool optional)
{
    struct process_image *image = loading->image;
    uint32_t number = request(loading, owner, name, optional);
    if (!number)
        return NULL;
    struct dependency *dependency = &image->dependencies.items[number - 1];
    const struct dependency *user = image_origin(image, &owner);
    dependency->serves_given |= user && (is_given(user) || user->serves_given);
    const struct linkage *library = dependency->library;
    if (!library || library == image->program ||
        !same_architecture(&library->architecture, &image->program->architecture))
        return NULL;
    uint32_t *loaded = map_slot(&loading->loaded, (uintptr_t)library);
    if (!*loaded) {
        *loaded = number;
        VEC_PUSH(image->scope, (struct loaded_file){library, number});
        if (library->soname && dependency->source != SOURCE_RENAMED &&
            !name_map_get(&loading->sonames, library->soname))
            name_map_entry(&loading->sonames, library->soname)->value = number;
    }
    return library;
}

// Returns whether the library moved, which it does only towards the start.
static bool move_before(struct process_image *image, const struct linkage *library, size_t place)
{
    struct loaded_file *scope = image->scope.items;
    for (size_t at = place + 1; at < image->scope.count; at++) {
        if (scope[at].linkage != library)
            continue;
        struct loaded_file moved = scope[at];
        memmove(scope + place + 1, scope + place, (at - place) * sizeof *scope);
        scope[place] = moved;
        return true;
    }
    return false;
}

// Breadth first. A filtee goes just before its filter, and its own needs come next.
static void build_scope(struct loading *loading)
{
    struct process_image *image = loading->image;
    VEC_PUSH(image->scope, (struct loaded_file){.linkage = image->program});
    for (size_t at = 0; at < image->scope.count;) {
        struct loaded_file file = image->scope.items[at];
        if ((*map_slot(&loading->expanded, (uintptr_t)file.linkage))++) {
            at++;
            continue;
        }
        FOR_EACH (name, file.linkage->needed)
            add_library(loading, file, *name, false);
        size_t place = at;
        FOR_EACH (filtee, file.linkage->filtees)
            place += move_before(image, add_library(loading, file, filtee->name, filtee->optional),
                                 place);
    }
}

// Reading a library's code takes time, and matters only for an object that the program copies.
static void read_binding_of_copies(struct loader *loader, const struct process_image *image)
{
    FOR_EACH (import, image->program->imports) {
        if (!import->copied)
            continue;
        FOR_EACH (dependency, image->dependencies) {
            const struct linkage *library = is_given(dependency) ? dependency->library : NULL;
            const struct dynamic_symbol *object =
                library && !library->knows_binding ? linkage_resolve(library, import) : NULL;
            if (object && !object->read_only &&
                (!object->looked_up || object->protected || library->is_symbolic))
                linkage_read_binding(
                    &file_cache_get(&loader->search.files, dependency->path)->linkage);
        }
    }
}

void image_load(struct loader *loader, const struct linkage *program, const char *path,
                struct process_image *image)
{
    struct loading loading = {.loader = loader,
                              .image = image,
                              .program_path = path,
                              .library_path = getenv("LD_LIBRARY_PATH")};
    const char *lists[] = {program->rpath, program->runpath, loading.library_path};
    bool has_token = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        has_token |= lists[i] && strchr(lists[i], '$');
    FOR_EACH (name, program->needed)
        has_token |= strchr(*name, '$') != NULL;
    AUTO_FREE char *resolved = has_token && program->is_program ? realpath(path, NULL) : NULL;
    if (resolved)
        loading.program_path = resolved;
    image->program = program;
    build_scope(&loading);
    read_binding_of_copies(loader, image);
    name_map_deinit(&loading.sonames);
    map_deinit(&loading.loaded);
    map_deinit(&loading.expanded);
}

bool image_load_library(struct loader *loader, const char *path, const string_list *neighbours,
                        struct process_image *image)
{
    struct error not_a_library;
    if (!loader_give(loader, path, &not_a_library))
        return false;
    const struct linkage *library = &loader->given.items[0].file->linkage;
    loader->takes_any_program = true;
    if (neighbours)
        FOR_EACH (neighbour, *neighbours)
            loader_give(loader, *neighbour, &not_a_library);
    image_load(loader, library, path, image);
    return true;
}
