#include "headers/header_set.h"

#include <errno.h>
#include <fts.h>

#include "headers/ownership.h"
#include "util/file.h"
#include "util/path.h"

// Each header that fails costs up to three runs of the compiler.
enum { FOLDER_HEADER_LIMIT = 5000, LEFT_OUT_LIMIT = 100 };

static bool has_cxx_suffix(const char *path)
{
    return ends_with(path, ".hpp") || ends_with(path, ".hh") || ends_with(path, ".hxx") ||
           ends_with(path, ".H") || ends_with(path, ".h++");
}

static void include(struct header_set *set, size_t index)
{
    set->headers.items[index].state = HEADER_INCLUDED;
    VEC_PUSH(set->included, index);
}

// A folder's own headers come before those of its subfolders, which tend to be details.
static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    int order = ORDER((*a)->fts_info == FTS_D, (*b)->fts_info == FTS_D);
    return order ? order : strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool list_folder(struct header_set *set, const char *folder, struct error *error)
{
    struct arena *arena = &set->arena;
    CLEANUP(name_map_deinit) struct name_map seen = {0};
    char *roots[] = {arena_string(arena, folder), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    bool ok = walk || FAIL(error, "%s: %s", folder, strerror(errno));
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok = FAIL(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_level && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F &&
                 (ends_with(entry->fts_name, ".h") || has_cxx_suffix(entry->fts_name))) {
            struct header header = {.path = arena_string(arena, entry->fts_path),
                                    .resolved = path_resolve(arena, entry->fts_path)};
            header.name = header.path + strlen(folder);
            header.name += strspn(header.name, "/");
            if (header.resolved && !name_map_entry(&seen, header.resolved)->value++)
                VEC_PUSH(set->headers, header);
        }
        if (seen.entries.count > FOLDER_HEADER_LIMIT)
            ok = FAIL(error, "%s has more than %d headers; name the library's own folder", folder,
                      FOLDER_HEADER_LIMIT);
    }
    if (walk)
        fts_close(walk);
    return ok && (seen.entries.count ||
                  FAIL(error, "%s has no headers (.h, .hpp, .hh, .hxx or .H)", folder));
}

static bool list_includes(struct arena *arena, const char *path, string_list *names,
                          struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    if (!read_text_file(path, HEADER_SIZE_LIMIT, &text, error))
        return false;
    for (const char *at = text.items; at && (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (!starts_with(at, "include"))
            continue;
        at += strcspn(at, "<\"\n");
        if (*at && *at != '\n')
            VEC_PUSH(*names, arena_substring(arena, at + 1, strcspn(at + 1, ">\"\n")));
    }
    return true;
}

// Also finds out which include folders they need. A time.h of their own must not hide the system's.
static bool link_headers(struct header_set *set, const char *folder, size_t first,
                         struct error *error)
{
    struct arena *arena = &set->arena;
    const char *resolved = path_resolve(arena, folder);
    bool hides_platform = false, needs_parent = false;
    CLEANUP(name_map_deinit) struct name_map by_file_name = {0};
    for (size_t i = first; i < set->headers.count; i++) {
        const char *name = set->headers.items[i].name;
        name_map_entry(&by_file_name, path_name(name))->value = (uint32_t)i + 1;
        hides_platform |= !strchr(name, '/') && has_platform_name(arena, name);
    }
    for (size_t i = first; i < set->headers.count; i++) {
        AUTO_VEC string_list names = {0};
        if (!list_includes(arena, set->headers.items[i].path, &names, error))
            return false;
        FOR_EACH (name, names) {
            size_t number = name_map_get(&by_file_name, path_name(*name));
            needs_parent |= path_within(*name, path_name(resolved)) != NULL;
            if (number && number != i + 1)
                VEC_PUSH(set->headers.items[i].includes, number - 1);
        }
    }
    if (needs_parent)
        VEC_PUSH(set->include_dirs, path_folder(arena, resolved));
    if (!hides_platform)
        VEC_PUSH(set->include_dirs, folder);
    return true;
}

static bool is_waiting(const struct header *header)
{
    return header->state == HEADER_WAITING && !header->reached;
}

// A header that another includes may refuse to be included directly, or have no guard.
static bool include_outermost(struct header_set *set)
{
    AUTO_FREE bool *is_inner = allocate(set->headers.count + 1, sizeof *is_inner);
    FOR_EACH (header, set->headers)
        if (is_waiting(header))
            FOR_EACH (index, header->includes)
                is_inner[*index] = true;
    size_t before = set->included.count;
    for (size_t i = 0; i < set->headers.count; i++)
        if (is_waiting(&set->headers.items[i]) && !is_inner[i])
            include(set, i);
    // Those that are left include each other. The likeliest way in is the one that includes most.
    const struct header *widest = NULL;
    FOR_EACH (header, set->headers)
        if (is_waiting(header) && (!widest || header->includes.count > widest->includes.count))
            widest = header;
    if (widest && set->included.count == before)
        include(set, (size_t)(widest - set->headers.items));
    return set->included.count > before;
}

bool header_set_init(struct header_set *set, const struct header_request *request,
                     struct error *error)
{
    *set = (struct header_set){.request = request, .is_cxx = request->language == LANGUAGE_CXX};
    FOR_EACH (path, *request->headers) {
        size_t first = set->headers.count;
        if (!is_folder(*path)) {
            VEC_PUSH(set->headers, (struct header){.path = *path});
            include(set, first);
        } else if (!list_folder(set, *path, error) || !link_headers(set, *path, first, error)) {
            return false;
        }
    }
    FOR_EACH (header, set->headers)
        set->is_cxx |= has_cxx_suffix(header->path);
    // What the user names comes first, and may reach all of a folder.
    if (!set->included.count)
        include_outermost(set);
    return true;
}

void header_set_deinit(struct header_set *set)
{
    FOR_EACH (header, set->headers)
        free(header->includes.items);
    free(set->headers.items);
    free(set->included.items);
    free(set->include_dirs.items);
    arena_deinit(&set->arena);
}

bool header_set_include_rest(struct header_set *set, const struct name_map *reached)
{
    FOR_EACH (header, set->headers)
        header->reached = header->resolved && name_map_get(reached, header->resolved);
    return include_outermost(set);
}

static bool mentions(const char *messages, size_t length, const char *path)
{
    const char *end = messages + length;
    for (const char *at = messages; (at = memmem(at, (size_t)(end - at), path, strlen(path)));
         at++) {
        const char *start = at;
        while (start - messages >= 2 && starts_with(start - 2, "./"))
            start -= 2;
        if (at[strlen(path)] == ':' && (start == messages || strchr(" \n", start[-1])))
            return true;
    }
    return false;
}

// The first error names its file and those that include it. Returns a place in `included`.
static size_t find_culprit(const struct header_set *set, const char *messages, size_t length)
{
    size_t place = 0;
    for (; place < set->included.count; place++) {
        const char *path = set->headers.items[set->included.items[place]].path;
        while (starts_with(path, "./"))
            path += 2;
        if (mentions(messages, length, path))
            break;
    }
    return place;
}

bool header_set_rearrange(struct header_set *set, const char *messages)
{
    const char *end = messages;
    while (*end && !is_error_message(end, strcspn(end, "\n"))) {
        end += strcspn(end, "\n");
        end += strspn(end, "\n");
    }
    size_t line_length = strcspn(end, "\n");
    bool lacks_file = memmem(end, line_length, "fatal error", strlen("fatal error"));
    size_t place = find_culprit(set, messages, (size_t)(end - messages) + line_length);
    if (place == set->included.count || !set->headers.items[set->included.items[place]].name)
        return false;
    if (!lacks_file && !set->needs_basics) {
        set->needs_basics = true;
        return true;
    }

    size_t index = set->included.items[place], later = --set->included.count - place;
    memmove(&set->included.items[place], &set->included.items[place + 1], later * sizeof index);
    struct header *header = &set->headers.items[index];
    header->state = HEADER_LEFT_OUT;
    // It may need one of the later ones, unless it has failed after as many before.
    if (!lacks_file && later && place >= header->failed_at)
        include(set, index);
    header->failed_at = place + 1;

    size_t left_out = 0;
    FOR_EACH (other, set->headers) {
        left_out += other->state == HEADER_LEFT_OUT;
        other->reached = false;
    }
    return left_out <= LEFT_OUT_LIMIT && (set->included.count || include_outermost(set));
}
