#include "cli/app_upgrade.h"

#include "cli/output.h"
#include "util/path.h"

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

// Of two libraries with one soname, the loader is given the one in lib before that in lib/compat.
static int compare_depths(const void *left, const void *right)
{
    const struct release_library *a = left, *b = right;
    int order = ORDER(depth_of(a->place), depth_of(b->place));
    return order ? order : strcmp(a->place, b->place);
}

// Appends the files of the operands, and then the libraries of those that are releases.
static bool list_libraries(struct upgrade *upgrade, const string_list *operands,
                           bool with_baselines, string_list *paths, size_t *named_count,
                           struct error *error)
{
    struct arena *arena = &upgrade->result.arena;
    FOR_EACH (operand, *operands)
        if (!is_release(*operand))
            VEC_PUSH(*paths, *operand);
    *named_count = paths->count;
    FOR_EACH (operand, *operands) {
        if (!is_release(*operand))
            continue;
        struct release_input *side = arena_allocate(arena, 1, sizeof *side);
        const struct input given = input_from_options(upgrade->options, NULL);
        side->name = *operand;
        VEC_PUSH(upgrade->releases, side);
        if (!release_inputs_open(side, 1, &given, error))
            return false;
        FOR_EACH (folder, side->release.debug_dirs)
            VEC_PUSH(upgrade->debug_dirs, *folder);
        VEC_SORT(side->release.libraries, compare_depths);
        FOR_EACH (library, side->release.libraries)
            if (library->is_baseline ? with_baselines
                                     : input_kind_of(library->path) != INPUT_STATIC_ARCHIVE)
                VEC_PUSH(*paths, library->path);
    }
    return true;
}

static bool add_new_libraries(struct upgrade *upgrade, const string_list *operands,
                              struct error *error)
{
    AUTO_VEC string_list paths = {0};
    if (!list_libraries(upgrade, operands, false, &paths, &upgrade->named_count, error))
        return false;
    if (!paths.count)
        return FAIL(error, "%s: holds no shared library", operands->items[0]);
    upgrade->loader.has_whole_release = paths.count > upgrade->named_count;
    FOR_EACH (path, paths) {
        enum input_kind kind = input_kind_of(*path);
        if (kind == INPUT_FOREIGN ? !refuse_input(*path, error)
                                  : !loader_give(&upgrade->loader, *path, error))
            return false;
    }
    return true;
}

static struct release_input *release_of(const struct upgrade *upgrade, const char *path)
{
    FOR_EACH (side, upgrade->releases)
        FOR_EACH (library, (*side)->release.library_paths)
            if (same_text(*library, path))
                return *side;
    return NULL;
}

// As in `diff`, packages on both sides bring their own headers.
static void use_shipped_headers(struct upgrade *upgrade)
{
    const struct options *options = upgrade->options;
    if (upgrade->releases.count != 2 || !option_given(options, OPTION_OLD) ||
        option_given(options, OPTION_HEADER) || option_given(options, OPTION_NO_HEADERS) ||
        option_given(options, OPTION_SYMBOLS_ONLY))
        return;
    struct error too_many;
    upgrade->uses_shipped_headers = true;
    FOR_EACH (side, upgrade->releases)
        upgrade->uses_shipped_headers &= (*side)->release.is_unpacked &&
                                         (*side)->header_roots.count &&
                                         release_input_use_all_headers(*side, &too_many);
    if (!upgrade->uses_shipped_headers)
        FOR_EACH (side, upgrade->releases)
            release_input_use_no_headers(*side);
}

static const struct model *load_model(struct upgrade *upgrade, const char *path, bool with_types,
                                      struct error *error)
{
    const struct release_input *side = release_of(upgrade, path);
    struct input input = side ? side->input : input_from_options(upgrade->options, NULL);
    input.path = path;
    input.patterns = &upgrade->config.patterns;
    input.debug_dirs = upgrade->debug_dirs;
    input.symbols_only |= !with_types;
    if (!with_types || !is_binary(path))
        input.headers.count = 0; // a baseline has its own
    struct model *model = result_add_model(&upgrade->result);
    if (input_load(&input, model, error))
        return model;
    if (!upgrade->uses_shipped_headers || !input.headers.count)
        return NULL;
    // Nobody asked for them, and the report will say that constants were not compared.
    input.headers.count = 0;
    model = result_add_model(&upgrade->result);
    return input_load(&input, model, error) ? model : NULL;
}

static bool add_old_libraries(struct upgrade *upgrade, struct error *error)
{
    AUTO_VEC string_list paths = {0};
    size_t named_count;
    if (!list_libraries(upgrade, &upgrade->options->values[OPTION_OLD], true, &paths, &named_count,
                        error))
        return false;
    FOR_EACH (path, paths) {
        const struct model *model = load_model(upgrade, *path, false, error);
        if (!model)
            return false;
        bool is_baseline = !is_binary(*path);
        const char *name = model->exports.soname ? model->exports.soname : path_name(*path);
        old_release_add(&upgrade->older, name, &model->exports);
        VEC_PUSH(upgrade->typed,
                 (struct typed_library){*path, .model = is_baseline ? model : NULL});
        loader_replace(&upgrade->loader, name, is_baseline ? NULL : *path);
    }
    // A folder with the C library is a whole system, most of which will stay.
    FOR_EACH (removed, upgrade->loader.removed)
        upgrade->loader.has_whole_release &= !starts_with(removed->name, "libc.so.");
    return true;
}

bool upgrade_init(struct upgrade *upgrade, const string_list *new_operands, struct error *error)
{
    const struct options *options = upgrade->options;
    const char *config = option_value(options, OPTION_CONFIG);
    FOR_EACH (folder, options->values[OPTION_DEBUG_DIR])
        VEC_PUSH(upgrade->debug_dirs, *folder);
    if (!output_validate(options, error) ||
        (config && !config_read(config, &upgrade->config, error)) ||
        !add_new_libraries(upgrade, new_operands, error))
        return false;
    FOR_EACH (given, upgrade->loader.given)
        VEC_PUSH(upgrade->check.newer, &given->file->linkage);
    upgrade->check.older = &upgrade->older;
    upgrade->check.misses_nothing |= upgrade->loader.has_whole_release;
    if (!add_old_libraries(upgrade, error))
        return false;
    use_shipped_headers(upgrade);
    return true;
}

void upgrade_deinit(struct upgrade *upgrade)
{
    FOR_EACH (set, upgrade->change_sets)
        change_set_deinit(*set);
    FOR_EACH (side, upgrade->releases)
        release_input_deinit(*side);
    free(upgrade->releases.items);
    result_deinit(&upgrade->result);
    config_deinit(&upgrade->config);
    loader_deinit(&upgrade->loader);
    old_release_deinit(&upgrade->older);
    map_deinit(&upgrade->typed_numbers);
    map_deinit(&upgrade->change_set_numbers);
    free(upgrade->debug_dirs.items);
    free(upgrade->check.newer.items);
    free(upgrade->check.undecided.items);
    free(upgrade->typed.items);
    free(upgrade->change_sets.items);
    binder_deinit(&upgrade->binder);
}

static const struct model *typed_model(struct upgrade *upgrade, size_t index,
                                       struct comparison *comparison)
{
    struct typed_library *library = &upgrade->typed.items[index];
    struct error error;
    if (!library->model && !library->failure &&
        !(library->model = load_model(upgrade, library->path, true, &error)))
        library->failure = arena_string(&upgrade->result.arena, error.message);
    if (library->failure)
        VEC_PUSH(comparison->unchecked, library->failure);
    return library->model;
}

// NULL if either library cannot be read.
static struct change_set *changes_between(struct upgrade *upgrade, uint32_t old_index,
                                          const struct dependency *provider,
                                          struct comparison *comparison)
{
    uint32_t *typed = map_slot(&upgrade->typed_numbers, (uintptr_t)provider->library);
    if (!*typed) {
        VEC_PUSH(upgrade->typed, (struct typed_library){.path = provider->path});
        *typed = (uint32_t)upgrade->typed.count;
    }
    const struct model *older = typed_model(upgrade, old_index, comparison);
    const struct model *newer = typed_model(upgrade, *typed - 1, comparison);
    if (!older || !newer)
        return NULL;
    uint32_t *number = map_slot(&upgrade->change_set_numbers, key_of_pair(old_index, *typed));
    if (!*number) {
        struct change_set *set = arena_allocate(&upgrade->result.arena, 1, sizeof *set);
        *set = (struct change_set){
            .older = older,
            .newer = newer,
            .options = {.patterns = &upgrade->config.patterns,
                        .symbols_only = option_given(upgrade->options, OPTION_SYMBOLS_ONLY)},
            .is_shared = upgrade->loader.takes_any_program,
        };
        change_set_init(set);
        VEC_PUSH(upgrade->change_sets, set);
        *number = (uint32_t)upgrade->change_sets.count;
    }
    return upgrade->change_sets.items[*number - 1];
}

// The imports that were linked to one old library, and that one file now defines.
struct replacement {
    const struct old_library *older;
    const struct dependency *provider;
    VEC(const struct dynamic_symbol *) imports;
};

typedef VEC(struct replacement) replacement_list;

// A given library is new, and was not built against the old ones. Among many programs, some have
// libraries of their own that only happen to define the same names.
static const struct dependency *new_provider(const struct upgrade *upgrade,
                                             const struct process_image *image,
                                             const struct binding *binding)
{
    const struct dependency *importer = image_origin(image, binding->importer);
    const struct dependency *provider =
        binding->provider ? image_origin(image, binding->provider) : NULL;
    if (!provider || (importer && is_given(importer)))
        return NULL;
    bool is_new = is_given(provider) || provider->serves_given;
    return is_new || !upgrade->loader.takes_any_program ? provider : NULL;
}

static void add_use(replacement_list *replacements, const struct old_library *older,
                    const struct dependency *provider, const struct dynamic_symbol *import)
{
    if (!find_linked_symbol(older->names, import))
        return;
    size_t at = 0;
    while (at < replacements->count &&
           (replacements->items[at].older != older || replacements->items[at].provider != provider))
        at++;
    if (at == replacements->count)
        VEC_PUSH(*replacements, (struct replacement){.older = older, .provider = provider});
    VEC_PUSH(replacements->items[at].imports, import);
}

static void list_replacements(const struct upgrade *upgrade, const struct process_image *image,
                              replacement_list *replacements)
{
    FOR_EACH (binding, upgrade->binder.bindings) {
        const struct dependency *provider = new_provider(upgrade, image, binding);
        const struct old_library *older =
            provider ? old_release_find(&upgrade->older, binding->import->name, provider->name)
                     : NULL;
        if (older)
            add_use(replacements, older, provider, binding->import);
    }
}

// The library calls a function that the program defines in its place, so that is a use too.
static void list_overrides(const struct upgrade *upgrade, const struct process_image *image,
                           struct arena *arena, replacement_list *replacements)
{
    FOR_EACH (definition, image->program->definitions) {
        const char *name = definition->kind == SYMBOL_FUNCTION
                               ? old_release_symbol_with(&upgrade->older, definition->hash)
                               : NULL;
        const struct old_library *older =
            name ? old_release_find(&upgrade->older, name, NULL) : NULL;
        const struct dependency *provider = older ? image_dependency(image, older->name) : NULL;
        if (!provider || !is_given(provider) || !linkage_defines(provider->library, name))
            continue;
        struct dynamic_symbol *use = arena_allocate(arena, 1, sizeof *use);
        use->name = name;
        add_use(replacements, older, provider, use);
    }
}

static void compare_replacement(struct upgrade *upgrade, const struct replacement *replacement,
                                struct comparison *comparison)
{
    uint32_t old_index = (uint32_t)(replacement->older - upgrade->older.libraries.items);
    struct change_set *set = changes_between(upgrade, old_index, replacement->provider, comparison);
    if (!set)
        return;
    AUTO_VEC use_list uses = {0};
    FOR_EACH (import, replacement->imports) {
        const struct symbol *symbol = find_linked_symbol(&set->older->exports, *import);
        if (symbol)
            VEC_PUSH(uses, (struct symbol_use){symbol, (*import)->copied});
    }
    add_felt_changes(set, &uses, comparison);
}

static void note_libraries_without_past(const struct upgrade *upgrade,
                                        const struct process_image *image,
                                        const replacement_list *replacements,
                                        struct comparison *comparison)
{
    FOR_EACH (name, image->program->needed) {
        const struct dependency *needed = image_dependency(image, *name);
        bool has_past = !needed || !is_given(needed);
        FOR_EACH (replacement, *replacements)
            has_past |= replacement->provider == needed;
        FOR_EACH (older, upgrade->older.libraries)
            has_past |= same_text(older->name, *name);
        if (!has_past)
            VEC_PUSH(comparison->limits,
                     arena_printf(&comparison->arena,
                                  "the types of %s were not compared: --old does not have it",
                                  *name));
    }
}

const char *upgrade_check(struct upgrade *upgrade, const struct process_image *image,
                          struct comparison *comparison)
{
    bind_imports(&upgrade->binder, image);
    check_loading(image, &upgrade->binder.bindings, &upgrade->check, comparison);
    FOR_EACH (side, upgrade->releases)
        if ((*side)->release.limit)
            VEC_PUSH(comparison->limits, (*side)->release.limit);
    if (!upgrade->older.libraries.count) {
        VEC_PUSH(comparison->limits,
                 upgrade->check.is_anonymous
                     ? "types were not compared; give the old libraries with --old"
                     : "types were not compared; give the library that it was built against with "
                       "--old");
        return NULL;
    }
    AUTO_VEC replacement_list replacements = {0};
    list_replacements(upgrade, image, &replacements);
    list_overrides(upgrade, image, &comparison->arena, &replacements);
    FOR_EACH (replacement, replacements) {
        compare_replacement(upgrade, replacement, comparison);
        free(replacement->imports.items);
    }
    note_libraries_without_past(upgrade, image, &replacements, comparison);
    return replacements.count ? replacements.items[0].provider->path : NULL;
}

bool loads_given_library(const struct process_image *image)
{
    FOR_EACH (dependency, image->dependencies)
        if (is_given(dependency) || dependency->source == SOURCE_REMOVED)
            return true;
    return false;
}

const char *name_operands(struct arena *arena, const string_list *operands)
{
    return operands->count == 1
               ? operands->items[0]
               : arena_printf(arena, "%s and %zu more", operands->items[0], operands->count - 1);
}
