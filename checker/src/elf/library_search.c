#include "elf/library_search.h"

#include <ctype.h>

#include "util/file.h"
#include "util/path.h"

// For a loader that does not name its own.
static const char *const usual_folders[] = {"/lib64", "/usr/lib64", "/lib", "/usr/lib"};

void library_search_deinit(struct library_search *search)
{
    file_cache_deinit(&search->files);
    system_loader_deinit(&search->system);
    map_deinit(&search->answered);
    free(search->answers.items);
    arena_deinit(&search->arena);
}

static const struct system_loader *system_of(struct library_search *search)
{
    if (!search->knows_system)
        system_loader_init(&search->system);
    search->knows_system = true;
    return &search->system;
}

static bool same_machine(struct architecture a, struct architecture b)
{
    a.abi_flags = b.abi_flags;
    return same_architecture(&a, &b);
}

static bool is_native(struct library_search *search, const struct library_query *query)
{
    return same_machine(system_of(search)->architecture, query->architecture);
}

// Whatever else the loader can open ends the search, whether or not it is a library.
static bool is_passed_over(const struct known_file *file, const struct architecture *wanted)
{
    if (file->kind == FILE_ABSENT || file->kind == FILE_DENIED || file->kind == FILE_UNREACHABLE)
        return true;
    if (file->kind == FILE_DYNAMIC)
        return !same_architecture(&file->architecture, wanted);
    return file->architecture.bits && !same_machine(file->architecture, *wanted);
}

static struct search_result try_file(struct library_search *search,
                                     const struct library_query *query, const char *path)
{
    struct known_file *file = file_cache_get(&search->files, path);
    if (is_passed_over(file, &query->architecture))
        return (struct search_result){0};
    return (struct search_result){.file = file, .path = path};
}

// The length of $NAME or ${NAME} at the start of the text, or 0.
static size_t token_length(const char *text, const char *name)
{
    bool braced = text[1] == '{';
    if (!starts_with(text + 1 + braced, name))
        return 0;
    size_t end = 1 + braced + strlen(name);
    if (braced)
        return text[end] == '}' ? end + 1 : 0;
    return isalnum((unsigned char)text[end]) || text[end] == '_' ? 0 : end;
}

// NULL if a token has no known value, for which the loader drops the folder.
static const char *expand(struct library_search *search, const struct library_query *query,
                          const char *text, const char *owner, bool *by_origin)
{
    if (!strchr(text, '$'))
        return text;
    bool native = is_native(search, query);
    AUTO_VEC text_buffer expanded = {0};
    for (size_t length; *text; text += length) {
        const char *value;
        if (*text == '$' && (length = token_length(text, "ORIGIN"))) {
            value = path_folder(&search->arena, owner);
            *by_origin = true;
        } else if (*text == '$' && (length = token_length(text, "LIB"))) {
            value = native ? search->system.lib : NULL;
        } else if (*text == '$' && (length = token_length(text, "PLATFORM"))) {
            value = native ? search->system.platform : NULL;
        } else {
            text_append_bytes(&expanded, text, length = 1);
            continue;
        }
        if (!value)
            return NULL;
        text_append(&expanded, value);
    }
    return text_take(&expanded, &search->arena);
}

struct search_result search_by_path(struct library_search *search,
                                    const struct library_query *query, const char *owner)
{
    bool by_origin = false;
    const char *name = arena_string(&search->arena, query->name);
    const char *path = expand(search, query, name, owner, &by_origin);
    struct search_result found = path ? try_file(search, query, path) : (struct search_result){0};
    found.by_origin = by_origin;
    return found;
}

static struct search_result try_folder(struct library_search *search,
                                       const struct library_query *query, const char *folder)
{
    struct search_result found = {0};
    struct arena *arena = &search->arena;
    if (file_cache_get(&search->files, arena_printf(arena, "%s/glibc-hwcaps", folder))->kind !=
            FILE_ABSENT &&
        is_native(search, query))
        FOR_EACH (tuned, search->system.tuned_folders)
            if (!found.file)
                found = try_file(search, query,
                                 arena_printf(arena, "%s/%s/%s", folder, *tuned, query->name));
    return found.file ? found
                      : try_file(search, query, arena_printf(arena, "%s/%s", folder, query->name));
}

// An error other than a missing file or permission, in a folder that the loader takes to exist,
// makes it give up the rest of that list. It takes every relative folder to exist.
static bool ends_list(struct library_search *search, const char *folder, const char *name)
{
    const char *path = arena_printf(&search->arena, "%s/%s", folder, name);
    return file_cache_get(&search->files, path)->kind == FILE_UNREACHABLE &&
           (*folder != '/' || is_folder(folder));
}

static struct search_result try_list(struct library_search *search,
                                     const struct library_query *query, const char *list,
                                     const char *separators, const char *owner)
{
    char *rest = arena_string(&search->arena, list);
    for (const char *item; (item = strsep(&rest, separators));) {
        bool by_origin = false;
        const char *folder = expand(search, query, *item ? item : ".", owner, &by_origin);
        if (!folder)
            continue;
        struct search_result found = try_folder(search, query, folder);
        found.by_origin = by_origin;
        if (found.file || ends_list(search, folder, query->name))
            return found;
    }
    return (struct search_result){0};
}

static uint64_t key_of(const struct library_query *query, uint64_t place)
{
    const struct architecture *wanted = &query->architecture;
    uint64_t key = hash_mix(hash_string(query->name), place);
    key = hash_mix(key, key_of_pair(wanted->machine, wanted->abi_flags));
    return hash_mix(key, key_of_pair(wanted->bits, wanted->big_endian));
}

static const struct search_result *recall(const struct library_search *search, uint64_t key)
{
    uint32_t number = map_get(&search->answered, key);
    return number ? &search->answers.items[number - 1] : NULL;
}

static struct search_result remember(struct library_search *search, uint64_t key,
                                     struct search_result answer)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): capacity comes with items
    VEC_PUSH(search->answers, answer);
    *map_slot(&search->answered, key) = (uint32_t)search->answers.count;
    return answer;
}

struct search_result search_list(struct library_search *search, const struct library_query *query,
                                 const char *list, const char *separators, const char *owner)
{
    if (!list || !*list)
        return (struct search_result){0};
    uint64_t place = hash_mix(hash_string(list), strlen(separators));
    if (strchr(list, '$'))
        place = hash_mix(place, hash_bytes(owner, (size_t)(path_name(owner) - owner)));
    uint64_t key = key_of(query, place);
    const struct search_result *known = recall(search, key);
    return known ? *known : remember(search, key, try_list(search, query, list, separators, owner));
}

struct search_result search_folder(struct library_search *search, const struct library_query *query,
                                   const char *folder)
{
    uint64_t key = key_of(query, hash_string(folder));
    const struct search_result *known = recall(search, key);
    return known ? *known : remember(search, key, try_folder(search, query, folder));
}

static bool is_below_own_folder(const struct system_loader *system, const char *path)
{
    FOR_EACH (folder, system->folders)
        if (path_within(path, *folder))
            return true;
    return false;
}

static struct search_result try_system(struct library_search *search,
                                       const struct library_query *query, bool skips_own_folders)
{
    const struct system_loader *system = system_of(search);
    struct search_result found = {0};
    uint32_t number = name_map_get(&system->cache, query->name);
    if (number)
        FOR_EACH (path, system->cached_paths.items[number - 1])
            if (!found.file && !(skips_own_folders && is_below_own_folder(system, *path)))
                found = try_file(search, query, *path);
    if (skips_own_folders)
        return found;
    bool knows_folders = is_native(search, query) && system->folders.count;
    const char *const *folders = knows_folders ? system->folders.items : usual_folders;
    size_t count = knows_folders ? system->folders.count : COUNT_OF(usual_folders);
    for (size_t i = 0; i < count && !found.file; i++)
        found = try_folder(search, query, folders[i]);
    return found;
}

struct search_result search_system(struct library_search *search, const struct library_query *query,
                                   bool skips_own_folders)
{
    uint64_t key = key_of(query, skips_own_folders);
    const struct search_result *known = recall(search, key);
    return known ? *known : remember(search, key, try_system(search, query, skips_own_folders));
}

bool is_system_folder(struct library_search *search, const char *folder)
{
    const struct known_file *file = file_cache_get(&search->files, folder);
    FOR_EACH (own, system_of(search)->folders)
        if (file_cache_get(&search->files, *own) == file)
            return true;
    return false;
}
