#include "headers/ownership.h"

#include <sys/param.h>
#include <unistd.h>

#include "util/path.h"

// The headers and folders of ISO C, POSIX, glibc and Linux, which share a folder with those of
// installed libraries.
static const char platform_names[] =
    " aio aliases alloca ar argp argz arpa asm asm-generic assert bits byteswap complex cpio crypt"
    " ctype dirent dlfcn elf endian envz err errno error execinfo fcntl features fenv float fmtmsg"
    " fnmatch fpu_control fstab fts ftw gconv getopt glob gnu gnu-versions grp gshadow iconv"
    " ieee754 ifaddrs inttypes iso646 langinfo lastlog libgen libintl limits link linux locale"
    " malloc math mcheck memory mntent monetary mqueue net netdb netinet netpacket nl_types nss"
    " obstack paths poll printf pthread pty pwd re_comp regex resolv sched search semaphore setjmp"
    " sgtty shadow signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint"
    " stdio stdio_ext stdlib stdnoreturn string strings sys syscall sysexits syslog tar termio"
    " termios tgmath thread_db threads time ttyent uchar ucontext ulimit unistd utime utmp utmpx"
    " values wait wchar wctype wordexp ";

enum { SHORTEST_FAMILY = 3 };

static bool has_file(struct arena *arena, const char *folder, const char *name)
{
    return access(arena_printf(arena, "%s/%s", folder, name), F_OK) == 0;
}

static bool contains(const string_list *list, const char *text)
{
    FOR_EACH (item, *list)
        if (same_text(*item, text))
            return true;
    return false;
}

static void list_searched_folders(struct arena *arena, const char *messages, string_list *folders)
{
    const char *line = strstr(messages, "search starts here:");
    while (line && (line = strchr(line, '\n')) && !starts_with(++line, "End of search list")) {
        const char *folder = NULL;
        if (*line == ' ')
            folder = path_resolve(arena, arena_substring(arena, line + 1, strcspn(line + 1, "\n")));
        if (folder)
            VEC_PUSH(*folders, folder);
    }
}

static const char *find_header(struct arena *arena, const string_list *folders, const char *header)
{
    const char *path = path_resolve(arena, header);
    for (size_t i = 0; !path && i < folders->count; i++)
        path = path_resolve(arena, arena_printf(arena, "%s/%s", folders->items[i], header));
    return path;
}

void ownership_init(struct ownership *ownership, const struct compiler *compiler)
{
    *ownership = (struct ownership){0};
    struct arena *arena = &ownership->arena;
    AUTO_VEC string_list searched = {0}, given = {0};
    list_searched_folders(arena, compiler->output.err.items, &searched);
    FOR_EACH (word, compiler->command)
        if (starts_with(*word, "-I") && word != &VEC_LAST(compiler->command))
            VEC_PUSH(given, path_resolve(arena, (*word)[2] ? *word + 2 : word[1]));

    // Compilers ignore -I for a folder that is already theirs.
    FOR_EACH (folder, searched)
        if (!contains(&given, *folder) || has_file(arena, *folder, "stdio.h"))
            VEC_PUSH(ownership->system_folders, *folder);
    FOR_EACH (header, compiler->set->headers) {
        const char *path = find_header(arena, &searched, header->path);
        if (path)
            name_map_entry(&ownership->named, path)->value = 1;
    }
}

void ownership_deinit(struct ownership *ownership)
{
    free(ownership->system_folders.items);
    name_map_deinit(&ownership->named);
    arena_deinit(&ownership->arena);
}

// Of "hwloc" in both hwloc.h and hwloc/bitmap.h.
static size_t family_length(const char *installed_name)
{
    return strcspn(installed_name, strchr(installed_name, '/') ? "/" : ".");
}

bool has_platform_name(struct arena *arena, const char *name)
{
    return strstr(platform_names, arena_printf(arena, " %.*s ", (int)family_length(name), name));
}

// libstdc++ and libc++ both live under a folder called c++.
static bool is_platform_header(struct arena *arena, const struct header_file *file)
{
    return file->installed_name &&
           (has_platform_name(arena, file->installed_name) || strstr(file->system_folder, "/c++/"));
}

static bool installed_together(const struct header_file *a, const struct header_file *b)
{
    // One folder may be the other's part for an architecture, such as x86_64-linux-gnu.
    if (!a->system_folder || !b->system_folder ||
        !(path_within(a->system_folder, b->system_folder) ||
          path_within(b->system_folder, a->system_folder)))
        return false;
    if (!strchr(a->installed_name, '/') && !strchr(b->installed_name, '/'))
        return true;
    size_t a_length = family_length(a->installed_name), b_length = family_length(b->installed_name);
    size_t shared = MIN(a_length, b_length);
    return (shared >= SHORTEST_FAMILY || a_length == b_length) &&
           strncmp(a->installed_name, b->installed_name, shared) == 0;
}

// The folder to give with -I, if the includer's own tree has a header of the installed one's name.
static const char *folder_of_own_copy(struct arena *arena, const struct header_file *includer,
                                      const char *installed_name)
{
    const char *folder = path_folder(arena, includer->path);
    if (has_file(arena, folder, installed_name))
        return folder;
    const char *parent = path_folder(arena, folder);
    const char *copy = arena_printf(arena, "%s/%s", parent, installed_name);
    return path_within(copy, folder) && has_file(arena, parent, installed_name) ? parent : NULL;
}

bool ownership_judge(struct ownership *ownership, const char *path, bool flagged_as_system,
                     const struct header_file *includer, struct header_file *file,
                     struct error *error)
{
    struct arena *arena = &ownership->arena;
    *file = (struct header_file){.path = path_resolve(arena, path)};
    if (!file->path)
        return true;
    FOR_EACH (folder, ownership->system_folders) {
        if (path_within(file->path, *folder) &&
            (!file->system_folder || path_within(*folder, file->system_folder))) {
            file->system_folder = *folder;
            file->installed_name = file->path + strlen(*folder) + 1;
        }
    }

    file->is_public = name_map_get(&ownership->named, file->path);
    if (file->is_public || !includer->path)
        return true;
    if (is_platform_header(arena, file)) {
        // For whoever checks the C library itself.
        file->is_public = includer->is_public && is_platform_header(arena, includer) &&
                          starts_with(file->installed_name, "bits/");
    } else if (!flagged_as_system || !file->system_folder) {
        // Outside the system's folders, the flag only follows from `#pragma GCC system_header`.
        file->is_public = !flagged_as_system || includer->is_public;
    } else if (includer->is_public && includer->system_folder) {
        file->is_public = installed_together(includer, file);
    } else if (includer->is_public) {
        const char *folder = folder_of_own_copy(arena, includer, file->installed_name);
        // With #include_next, a header wraps the installed one of its name on purpose.
        if (folder && !ends_with(includer->path, file->installed_name))
            return FAIL(error, "%s includes the installed %s, not its own copy; add -I %s",
                        includer->path, file->path, folder);
    }
    return true;
}
