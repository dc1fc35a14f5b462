#include "elf/debug_files.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <unistd.h>
#include <zlib.h>

#include "elf/debuginfod.h"
#include "util/file.h"
#include "util/path.h"

static const char system_debug_dir[] = "/usr/lib/debug";

struct build_id {
    const uint8_t *bytes;
    size_t length;
};

struct search {
    struct arena *arena;
    const char *folder; // of the file that needs another
    string_list dirs, candidates;
    struct build_id build_id;
    bool has_checksum, needs_dwarf;
    uint32_t checksum;
    struct error rejection;
};

bool elf_has_dwarf(const struct elf_file *file)
{
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (section.type != SHT_NOBITS &&
            (same_text(section.name, ".debug_info") || same_text(section.name, ".zdebug_info")))
            return true;
    return false;
}

static Elf_Data *section_data(const struct elf_file *file, const char *name)
{
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (section.type != SHT_NOBITS && same_text(section.name, name))
            return elf_getdata(section.handle, NULL);
    return NULL;
}

// .debug_sup (DWARF 5, section 7.3.6) is a version, a flag, a name and a counted checksum.
static bool has_standard_link(const struct elf_file *file, const char **link, struct build_id *id)
{
    const Elf_Data *data = section_data(file, ".debug_sup");
    if (!data || data->d_size < 5)
        return false;
    const char *name = (const char *)data->d_buf + 3;
    size_t checksum_offset = 3 + strnlen(name, data->d_size - 3) + 2;
    if (checksum_offset > data->d_size)
        return false;
    *link = name;
    *id = (struct build_id){(const uint8_t *)data->d_buf + checksum_offset,
                            data->d_size - checksum_offset};
    return true;
}

static struct build_id build_id_of(const struct elf_file *file)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(file->elf, &bytes);
    struct build_id id = {bytes, length > 0 ? (size_t)length : 0};
    // A standard supplementary file is known by its checksum instead.
    const char *link = NULL;
    struct build_id checksum;
    return !id.length && has_standard_link(file, &link, &checksum) && !*link ? checksum : id;
}

static void add_if_folder(string_list *dirs, const char *path)
{
    if (is_folder(path))
        VEC_PUSH(*dirs, path);
}

// A folder that is given, or that holds the file, may be the root of an install or of unpacked
// packages.
static void search_init(struct search *search, const struct elf_file *file, const string_list *dirs,
                        struct arena *arena, struct build_id build_id)
{
    const char *resolved = path_resolve(arena, file->path);
    *search = (struct search){.arena = arena,
                              .folder = path_folder(arena, resolved ? resolved : file->path),
                              .build_id = build_id};
    if (dirs)
        FOR_EACH (dir, *dirs) {
            VEC_PUSH(search->dirs, *dir);
            add_if_folder(&search->dirs, path_join(arena, *dir, system_debug_dir + 1));
        }
    for (const char *above = search->folder; resolved && above[1];
         above = path_folder(arena, above)) {
        add_if_folder(&search->dirs, path_join(arena, above, system_debug_dir + 1));
        add_if_folder(&search->dirs, path_join(arena, above, "lib/debug"));
    }
    VEC_PUSH(search->dirs, system_debug_dir);

    AUTO_VEC text_buffer digits = {0};
    for (size_t i = 0; i < build_id.length; i++)
        text_printf(&digits, i ? "%02x" : "%02x/", build_id.bytes[i]);
    if (!digits.count)
        return;
    FOR_EACH (dir, search->dirs)
        VEC_PUSH(search->candidates,
                 arena_printf(arena, "%s/.build-id/%s.debug", *dir, digits.items));
}

static void search_deinit(struct search *search)
{
    free(search->dirs.items);
    free(search->candidates.items);
}

static void add_candidate(struct search *search, const char *dir, const char *middle,
                          const char *name)
{
    VEC_PUSH(search->candidates, arena_printf(search->arena, "%s%s/%s", dir, middle, name));
}

// A debug folder repeats the path at which the file is installed, which is a tail of its path here.
static void add_named_candidates(struct search *search, const char *name)
{
    add_candidate(search, search->folder, "", name);
    add_candidate(search, search->folder, "/.debug", name);
    FOR_EACH (dir, search->dirs) {
        for (const char *tail = search->folder; tail && *tail; tail = strchr(tail + 1, '/'))
            add_candidate(search, *dir, tail, name);
        add_candidate(search, *dir, "", name);
    }
}

static bool is_match(const struct search *search, const struct elf_file *candidate)
{
    struct build_id id = build_id_of(candidate);
    if (search->build_id.length)
        return id.length == search->build_id.length &&
               memcmp(id.bytes, search->build_id.bytes, id.length) == 0;
    size_t size = 0;
    const char *bytes = elf_rawfile(candidate->elf, &size);
    return search->has_checksum && crc32_z(0, (const Bytef *)bytes, size) == search->checksum;
}

static bool open_if_match(struct search *search, const char *path, struct elf_file *found)
{
    if (access(path, F_OK) != 0 || !elf_file_open(found, path, &search->rejection))
        return false;
    if (!is_match(search, found))
        error_set(&search->rejection, "%s does not match it: it is from another build", path);
    else if (!search->needs_dwarf || elf_has_dwarf(found))
        return true;
    elf_file_close(found);
    return false;
}

static bool open_first_match(struct search *search, struct elf_file *found)
{
    FOR_EACH (path, search->candidates)
        if (open_if_match(search, *path, found))
            return true;
    if (!fetching_is_enabled() || !search->build_id.length)
        return false;
    const char *fetched = fetch_debug_file(search->build_id.bytes, search->build_id.length,
                                           search->arena, &search->rejection);
    return fetched && open_if_match(search, fetched, found);
}

static const char *other_debug_format(const struct elf_file *file)
{
    static const struct {
        const char *section, *format;
    } others[] = {{".BTF", "BTF"}, {".ctf", "CTF"}, {".SUNW_ctf", "CTF"}, {".stab", "STABS"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (section_data(file, others[i].section))
            return others[i].format;
    return NULL;
}

bool open_separate_debug_file(const struct elf_file *file, const string_list *dirs,
                              struct arena *arena, struct elf_file *found, struct error *missing)
{
    CLEANUP(search_deinit) struct search search;
    search_init(&search, file, dirs, arena, build_id_of(file));
    search.needs_dwarf = true;
    const char *link = dwelf_elf_gnu_debuglink(file->elf, &search.checksum);
    search.has_checksum = link;
    if (link)
        add_named_candidates(&search, link);
    if (open_first_match(&search, found))
        return true;
    const char *other = other_debug_format(file);
    if (other)
        return FAIL(missing,
                    "its types are in %s only, and abigate reads DWARF; build it with -g, or "
                    "install its debug package",
                    other);
    if (*search.rejection.message)
        return FAIL(missing,
                    "it has no debug information, and %s; give the right debug file's "
                    "folder with --debug-dir",
                    search.rejection.message);
    if (link)
        return FAIL(missing,
                    "its debug file %s was not found; install the debug package, or give "
                    "that or the file's folder with --debug-dir",
                    link);
    return FAIL(missing, "it has no debug information; build it with -g and do not strip it, or "
                         "install its debug package");
}

// .gnu_debugaltlink is a name and a build-id.
static bool has_gnu_link(const struct elf_file *file, const char **link, struct build_id *id)
{
    const Elf_Data *data = section_data(file, ".gnu_debugaltlink");
    size_t id_offset = data && data->d_size ? strnlen(data->d_buf, data->d_size) + 1 : 0;
    if (!id_offset || id_offset > data->d_size)
        return false;
    *link = data->d_buf;
    *id = (struct build_id){(const uint8_t *)data->d_buf + id_offset, data->d_size - id_offset};
    return true;
}

bool open_supplementary_file(const struct elf_file *file, const string_list *dirs,
                             struct arena *arena, struct elf_file *found, struct error *missing)
{
    const char *link = NULL;
    struct build_id id;
    if (!has_gnu_link(file, &link, &id) && !has_standard_link(file, &link, &id))
        return true;
    CLEANUP(search_deinit) struct search search;
    search_init(&search, file, dirs, arena, id);
    const char *folder = search.folder, *name = path_name(link);
    add_candidate(&search, *link == '/' ? "" : folder, "", link + (*link == '/'));
    add_candidate(&search, folder, "", name);
    FOR_EACH (dir, search.dirs) {
        add_candidate(&search, *dir, "", name);
        add_candidate(&search, *dir, "/.dwz", name);
        add_candidate(&search, *dir, "", link);
        if (starts_with(link, system_debug_dir))
            add_candidate(&search, *dir, "", link + strlen(system_debug_dir));
    }
    if (open_first_match(&search, found))
        return true;
    return FAIL(missing,
                "its dwz file %s was not found%s%s; install the debug package, or give the "
                "file's folder with --debug-dir",
                link, *search.rejection.message ? ", and " : "", search.rejection.message);
}

static const char *first_existing(const struct search *search)
{
    FOR_EACH (path, search->candidates)
        if (access(*path, F_OK) == 0)
            return *path;
    return NULL;
}

const char *find_dwo_file(const struct elf_file *binary, const char *build_folder, const char *name,
                          const string_list *dirs, struct arena *arena)
{
    CLEANUP(search_deinit) struct search search = {.arena = arena};
    VEC_PUSH(search.dirs, *name == '/' ? "" : build_folder ? build_folder : ".");
    VEC_PUSH(search.dirs, path_folder(arena, binary->path));
    if (dirs)
        FOR_EACH (dir, *dirs)
            VEC_PUSH(search.dirs, *dir);
    FOR_EACH (dir, search.dirs)
        add_candidate(&search, *dir, "", name);
    FOR_EACH (dir, search.dirs)
        add_candidate(&search, *dir, "", path_name(name));
    return first_existing(&search);
}

const char *find_dwp_file(const struct elf_file *binary, const struct elf_file *separate,
                          const string_list *dirs, struct arena *arena)
{
    CLEANUP(search_deinit) struct search search;
    search_init(&search, binary, dirs, arena, (struct build_id){0});
    VEC_PUSH(search.candidates, arena_printf(arena, "%s.dwp", binary->path));
    const char *resolved = path_resolve(arena, binary->path);
    add_named_candidates(
        &search, arena_printf(arena, "%s.dwp", path_name(resolved ? resolved : binary->path)));
    if (separate->elf)
        VEC_PUSH(search.candidates, arena_printf(arena, "%s.dwp", separate->path));
    return first_existing(&search);
}
