#include "input/unresolved.h"

#include "elf/sonames.h"
#include "input/kind.h"
#include "model/spelling.h"

static bool load(struct located_library library, struct process_image *image)
{
    if (input_kind_of(library.path) != INPUT_ELF)
        return false;
    struct loader *loader = library.loader;
    if (!loader->given.count)
        return image_load_library(loader, library.path, library.neighbours, image);
    struct error not_a_library;
    const struct known_file *file = loader_read(loader, library.path, &not_a_library);
    if (file)
        image_load(loader, &file->linkage, library.path, image);
    return file;
}

static const struct loaded_file *find_provider(const struct process_image *image,
                                               const struct dynamic_symbol *import)
{
    FOR_EACH (file, image->scope)
        if (linkage_resolve(file->linkage, import))
            return file;
    return NULL;
}

static void list_missing_libraries(const struct process_image *image, string_list *names)
{
    FOR_EACH (dependency, image->dependencies)
        if (!dependency->library)
            VEC_PUSH(*names, dependency->name);
}

typedef VEC(const struct dynamic_symbol *) import_list;

static void list_unresolved(const struct process_image *image, import_list *imports)
{
    FOR_EACH (import, image->program->imports)
        if (!import->weak && !find_provider(image, import))
            VEC_PUSH(*imports, import);
}

// Every program has the C library, whether this one asks for it or not.
static const char *dropped_provider(const struct process_image *older,
                                    const struct process_image *newer,
                                    const struct dynamic_symbol *import)
{
    const struct loaded_file *file = find_provider(older, import);
    const struct dependency *provider = file ? image_origin(older, file) : NULL;
    if (!provider || starts_with(provider->name, "libc.so") || starts_with(provider->name, "ld"))
        return NULL;
    FOR_EACH (dependency, newer->dependencies)
        if (same_library_stem(dependency->name, provider->name))
            return NULL;
    return provider->name;
}

static void report_imports(const struct process_image *older, const struct process_image *newer,
                           const import_list *unresolved, struct comparison *out)
{
    struct arena *arena = &out->arena;
    CLEANUP(name_map_deinit) struct name_map dropped = {0}, imported = {0};
    FOR_EACH (import, older->program->imports)
        name_map_entry(&imported, import->name)->value = 1;
    AUTO_VEC string_list fresh = {0};
    FOR_EACH (import, *unresolved) {
        const char *provider = dropped_provider(older, newer, *import);
        const char *name = source_name_of(arena, arena_string(arena, (*import)->name));
        if (provider && !name_map_entry(&dropped, provider)->value++) {
            provider = arena_string(arena, provider);
            finding_add(out, RULE_DEPENDENCY_DROPPED, provider, provider, NULL)->cause =
                arena_printf(arena, "the library still uses %s", name);
        } else if (!provider && !name_map_get(&imported, (*import)->name) && !(*import)->version &&
                   newer->dependencies.count) {
            VEC_PUSH(fresh, name);
        }
    }
    if (fresh.count)
        VEC_PUSH(out->limits,
                 arena_printf(arena, "the new library uses what none of its libraries defines: %s",
                              summarise_list(arena, &fresh)));
}

void note_unresolved_imports(struct located_library older, struct located_library newer,
                             struct comparison *out)
{
    CLEANUP(image_deinit) struct process_image before = {0}, after = {0};
    if (!load(newer, &after))
        return;
    AUTO_VEC string_list missing = {0}, newly_missing = {0};
    AUTO_VEC import_list unresolved = {0};
    list_missing_libraries(&after, &missing);
    if (!missing.count)
        list_unresolved(&after, &unresolved);
    if ((!missing.count && !unresolved.count) || !load(older, &before))
        return;
    report_imports(&before, &after, &unresolved, out);
    FOR_EACH (name, missing)
        if (!image_dependency(&before, *name))
            VEC_PUSH(newly_missing, arena_string(&out->arena, *name));
    if (newly_missing.count)
        VEC_PUSH(out->limits,
                 arena_printf(&out->arena, "the new library also needs %s, which is not here",
                              summarise_list(&out->arena, &newly_missing)));
}
