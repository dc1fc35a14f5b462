#include "input/release_input.h"

#include <fnmatch.h>
#include <unistd.h>

#include "headers/words.h"
#include "input/pkg_config.h"
#include "util/file.h"
#include "util/parallel.h"
#include "util/path.h"
#include "util/process.h"
#include "util/progress.h"

// Finding an order in which hundreds of headers compile can take minutes.
enum { MOST_HEADERS_UNASKED = 300 };

void release_input_deinit(struct release_input *side)
{
    release_deinit(&side->release);
    free(side->headers.items);
    free(side->include_dirs.items);
    free(side->defines.items);
    free(side->debug_dirs.items);
    free(side->header_roots.items);
    name_map_deinit(&side->header_words);
}

static const char *existing(struct arena *arena, const char *folder, const char *name)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

static void add_once(string_list *list, const char *text)
{
    FOR_EACH (item, *list)
        if (same_text(*item, text))
            return;
    VEC_PUSH(*list, text);
}

static const char *relative_to_roots(struct release_input *sides, size_t count, const char *path)
{
    struct arena *arena = &sides->release.arena;
    const char *resolved = path_resolve(arena, path);
    for (size_t i = 0; resolved && i < count; i++) {
        const char *root = path_resolve(arena, sides[i].release.root);
        const char *rest = root ? path_within(resolved, root) : NULL;
        if (rest)
            return *rest ? rest : ".";
    }
    return path;
}

static void add_header_root(struct release_input *side, const char *prefix)
{
    const char *path = path_join(&side->release.arena, prefix, "include");
    if (is_folder(path))
        add_once(&side->header_roots, path);
}

// Besides the usual ones, that of each prefix in which a library lies, such as opt/x or x-1.0.
static void find_header_roots(struct release_input *side)
{
    struct arena *arena = &side->release.arena;
    const char *root = side->release.root;
    add_header_root(side, root);
    add_header_root(side, path_join(arena, root, "usr"));
    add_header_root(side, path_join(arena, root, "usr/local"));
    FOR_EACH (library, side->release.libraries)
        for (const char *above = path_folder(arena, library->place); !same_text(above, ".");
             above = path_folder(arena, above))
            if (starts_with(path_name(above), "lib"))
                add_header_root(side, path_folder(arena, path_join(arena, root, above)));
}

static const char *compiler_triplet(struct arena *arena)
{
    const char *words[] = {"sh", "-fc", "${CC:-cc} $CFLAGS -print-multiarch"};
    CLEANUP(process_output_deinit) struct process_output output = {0};
    struct error reported_on_compiling;
    process_run(&(string_list){words, COUNT_OF(words), 0}, &output, &reported_on_compiling);
    return arena_substring(arena, output.out.items, strcspn(output.out.items, "\n"));
}

// Otherwise the compiler would find this machine's usr/include/TRIPLET for both sides.
static void add_multiarch_folder(struct release_input *side, const char *header_root)
{
    struct arena *arena = &side->release.arena;
    AUTO_VEC string_list triplets = {0};
    FOR_EACH (file, side->release.files) {
        const char *rest = path_within(*file, header_root);
        if (rest && fnmatch("*-linux-*", rest, FNM_PATHNAME | FNM_LEADING_DIR) == 0 &&
            strchr(rest, '/'))
            add_once(&triplets, arena_substring(arena, rest, strcspn(rest, "/")));
    }
    const char *wanted = triplets.count > 1 ? compiler_triplet(arena) : NULL;
    FOR_EACH (triplet, triplets)
        if (!wanted || same_text(*triplet, wanted))
            VEC_PUSH(side->include_dirs, path_join(arena, header_root, *triplet));
}

static bool is_under_header_root(const struct release_input *side, const char *path)
{
    FOR_EACH (root, side->header_roots)
        if (path_within(path, *root))
            return true;
    return false;
}

static void add_search_folders(struct release_input *sides, size_t count,
                               struct release_input *side)
{
    struct release *release = &side->release;
    FOR_EACH (folder, side->input.include_dirs) {
        const char *relative = relative_to_roots(sides, count, *folder);
        const char *path = *relative == '/' && !release->is_unpacked
                               ? NULL
                               : existing(&release->arena, release->root, relative);
        if (path || relative == *folder)
            VEC_PUSH(side->include_dirs, path ? path : *folder);
    }
    find_header_roots(side);
    FOR_EACH (root, side->header_roots) {
        add_multiarch_folder(side, *root);
        VEC_PUSH(side->include_dirs, *root);
    }
    size_t first_from_pkg_config = side->include_dirs.count;
    FOR_EACH (file, release->files)
        if (ends_with(*file, ".pc") && ends_with(path_folder(&release->arena, *file), "/pkgconfig"))
            read_pkg_config_flags(*file, release->root, &release->arena, &side->include_dirs,
                                  &side->defines);
    FOR_EACH (define, side->input.defines)
        VEC_PUSH(side->defines, *define);
    for (size_t i = first_from_pkg_config; i < side->include_dirs.count; i++)
        if (!is_under_header_root(side, side->include_dirs.items[i]))
            VEC_PUSH(side->header_roots, side->include_dirs.items[i]);
    FOR_EACH (folder, side->input.debug_dirs)
        VEC_PUSH(side->debug_dirs, *folder);
    FOR_EACH (folder, release->debug_dirs)
        VEC_PUSH(side->debug_dirs, *folder);
    side->input.include_dirs = side->include_dirs;
    side->input.defines = side->defines;
    side->input.debug_dirs = side->debug_dirs;
}

static const char *find_own_header(struct release_input *side, const char *header)
{
    struct arena *arena = &side->release.arena;
    const char *path = existing(arena, side->release.root, header + strspn(header, "/"));
    FOR_EACH (folder, side->include_dirs)
        path = path ? path : existing(arena, *folder, header);
    return path;
}

// Each side has its own copy of a header, unless the header is in neither.
static void find_headers(struct release_input *sides, size_t count, const string_list *headers)
{
    FOR_EACH (header, *headers) {
        const char *name = relative_to_roots(sides, count, *header), *paths[2] = {0};
        for (size_t i = 0; i < count; i++)
            paths[i] = find_own_header(&sides[i], name);
        for (size_t i = 0; i < count; i++)
            if (paths[i] || !paths[!i])
                VEC_PUSH(sides[i].headers, paths[i] ? paths[i] : *header);
    }
    for (size_t i = 0; i < count; i++)
        sides[i].input.headers = sides[i].headers;
}

static bool read_side(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker;
    struct release_input *side = (struct release_input *)context + item;
    return release_read(side->name, &side->release, error);
}

bool release_inputs_open(struct release_input *sides, size_t count, const struct input *given,
                         struct error *error)
{
    progress_begin();
    bool was_read = parallel_for(count, given->jobs, read_side, sides, error);
    progress_end();
    if (!was_read)
        return false;
    for (size_t i = 0; i < count; i++) {
        sides[i].input = *given;
        add_search_folders(sides, count, &sides[i]);
    }
    find_headers(sides, count, &given->headers);
    return true;
}

bool release_input_use_all_headers(struct release_input *side, struct error *error)
{
    AUTO_VEC string_list headers = {0};
    FOR_EACH (file, side->release.files)
        if (is_under_header_root(side, *file))
            VEC_PUSH(headers, *file);
    if (headers.count > MOST_HEADERS_UNASKED)
        return FAIL(error, "%s has more than %d", side->name, MOST_HEADERS_UNASKED);
    FOR_EACH (header, headers)
        collect_words(*header, &side->release.arena, &side->header_words);
    side->input.headers = side->header_roots;
    side->input.public_names = &side->header_words;
    return true;
}

void release_input_use_no_headers(struct release_input *side)
{
    side->input.headers = (string_list){0};
    side->input.public_names = NULL;
}
