#include "cli/scan_files.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/parallel.h"
#include "util/path.h"

enum {
    BATCH_SIZE = 128,
    // The room for libraries that nothing has needed yet. Past it they are read again if needed.
    SPARE_SYMBOLS = 1500000,
};

struct found_path {
    const char *path;
    dev_t device;
    ino_t inode;
    off_t size;
    int failure; // an errno, or 0
};

typedef VEC(struct found_path) path_list;

struct walk {
    struct arena *arena;
    path_list files;
    string_list folders, links; // still to be looked at
    string_list roots;          // without links
    struct map seen;
};

static void add_failure(struct walk *walk, const char *path, int failure)
{
    VEC_PUSH(walk->files, (struct found_path){.path = path, .failure = failure});
}

// Each hard link counts, since each is a program that someone starts, with its own $ORIGIN.
static void add_entry(struct walk *walk, const char *path, const struct stat *status, bool by_link)
{
    bool was_seen = (*map_slot(&walk->seen, file_identity(status)))++;
    if (S_ISDIR(status->st_mode) && !was_seen)
        VEC_PUSH(walk->folders, path);
    else if (S_ISREG(status->st_mode) && status->st_size >= SELFMAG &&
             (!was_seen || (!by_link && status->st_nlink > 1)))
        VEC_PUSH(walk->files,
                 (struct found_path){path, status->st_dev, status->st_ino, status->st_size, 0});
}

// Reading one of the kernel's files can block, or change something.
static bool belongs_to_kernel(int descriptor)
{
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 &&
           (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

static void list_folder(struct walk *walk, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        add_failure(walk, path, errno);
        return;
    }
    bool is_wanted = !belongs_to_kernel(dirfd(folder));
    for (const struct dirent *entry; is_wanted && (errno = 0, entry = readdir(folder));) {
        if (same_text(entry->d_name, ".") || same_text(entry->d_name, ".."))
            continue;
        const char *child = arena_printf(walk->arena, "%s%s%s", path,
                                         ends_with(path, "/") ? "" : "/", entry->d_name);
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            if (errno != ENOENT)
                add_failure(walk, child, errno);
        } else if (S_ISLNK(status.st_mode)) {
            VEC_PUSH(walk->links, child);
        } else {
            add_entry(walk, child, &status, false);
        }
    }
    if (is_wanted && errno)
        add_failure(walk, path, errno);
    closedir(folder);
}

// A link to a folder above a root would bring in all that lies beside the root.
static bool leads_above_root(const struct walk *walk, const char *link)
{
    AUTO_FREE char *target = realpath(link, NULL);
    FOR_EACH (root, walk->roots)
        if (!target || same_text(target, "/") || path_within(*root, target))
            return true;
    return false;
}

// A link that dangles or loops leads to no program.
static void follow_link(struct walk *walk, const char *link)
{
    struct stat status;
    if (stat(link, &status) != 0) {
        if (errno == EACCES)
            add_failure(walk, link, errno);
    } else if (!S_ISDIR(status.st_mode) || !leads_above_root(walk, link)) {
        add_entry(walk, link, &status, true);
    }
}

// Links come last, and in order, so that a file is known by its own name or always by the same.
static void walk_folders(struct walk *walk)
{
    while (walk->folders.count || walk->links.count) {
        while (walk->folders.count)
            list_folder(walk, VEC_POP(walk->folders));
        AUTO_VEC string_list links = walk->links;
        walk->links = (string_list){0};
        VEC_SORT(links, compare_text_pointers);
        FOR_EACH (link, links)
            follow_link(walk, *link);
    }
}

static int compare_paths(const void *left, const void *right)
{
    const struct found_path *a = left, *b = right;
    return strcmp(a->path, b->path);
}

static bool find_files(struct walk *walk, const string_list *roots, struct error *error)
{
    FOR_EACH (root, *roots) {
        struct stat status, own;
        const char *resolved = path_resolve(walk->arena, *root);
        if (stat(*root, &status) != 0 || lstat(*root, &own) != 0 || !resolved)
            return FAIL(error, "%s: %s", *root, strerror(errno));
        VEC_PUSH(walk->roots, resolved);
        add_entry(walk, *root, &status, S_ISLNK(own.st_mode));
    }
    walk_folders(walk);
    VEC_SORT(walk->files, compare_paths);
    size_t kept = 0;
    FOR_EACH (file, walk->files)
        if (!kept || !same_text(walk->files.items[kept - 1].path, file->path))
            walk->files.items[kept++] = *file;
    walk->files.count = kept;
    return true;
}

static void walk_deinit(struct walk *walk)
{
    free(walk->files.items);
    free(walk->folders.items);
    free(walk->links.items);
    free(walk->roots.items);
    map_deinit(&walk->seen);
}

struct batch {
    struct file_cache *cache;
    const struct found_path *paths;
    size_t count;
    struct known_file *files[BATCH_SIZE];
    size_t spare_symbols;
};

static bool read_path(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker, (void)error;
    struct batch *batch = context;
    const struct found_path *found = &batch->paths[item];
    const struct stat status = {.st_dev = found->device,
                                .st_ino = found->inode,
                                .st_size = found->size,
                                .st_mode = S_IFREG};
    struct known_file *file = found->failure
                                  ? known_file_failed(found->failure)
                                  : file_cache_find(batch->cache, file_identity(&status));
    batch->files[item] = file ? file : known_file_read(found->path, &status);
    return true;
}

// Before the first visit, which may need them. No program needs a plug-in without a soname.
static void keep_libraries(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct known_file *file = batch->files[i];
        const struct linkage *linkage = &file->linkage;
        size_t symbols = linkage->definitions.count + linkage->imports.count;
        if (file->kind != FILE_DYNAMIC || linkage->is_program || symbols > batch->spare_symbols ||
            (!linkage->soname && !starts_with(path_name(linkage->path), "lib")) ||
            file_cache_find(batch->cache, file->identity))
            continue;
        batch->spare_symbols -= symbols;
        file_cache_add(batch->cache, file);
    }
}

static size_t visit_batch(struct batch *batch, file_visitor *visit, void *context)
{
    size_t visited = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct known_file *file = batch->files[i];
        if (file->kind != FILE_NOT_ELF && file->kind != FILE_INERT && file->kind != FILE_ABSENT) {
            visit(context, batch->paths[i].path, file);
            visited++;
        }
        if (file_cache_find(batch->cache, file->identity) != file)
            known_file_free(file);
    }
    return visited;
}

bool scan_files(const string_list *roots, unsigned jobs, struct file_cache *cache,
                struct arena *arena, file_visitor *visit, void *context, struct error *error)
{
    CLEANUP(walk_deinit) struct walk walk = {.arena = arena};
    bool shows_progress = isatty(STDERR_FILENO);
    if (shows_progress)
        fputs("abigate: listing files", stderr);
    bool found = find_files(&walk, roots, error);
    struct batch batch = {.cache = cache, .spare_symbols = SPARE_SYMBOLS};
    size_t visited = 0;
    for (size_t done = 0; found && done < walk.files.count; done += batch.count) {
        if (shows_progress)
            fprintf(stderr, "\rabigate: scanning, %zu of %zu files\033[K", done, walk.files.count);
        batch.paths = walk.files.items + done;
        batch.count = MIN(walk.files.count - done, BATCH_SIZE);
        parallel_for(batch.count, jobs, read_path, &batch, error);
        keep_libraries(&batch);
        visited += visit_batch(&batch, visit, context);
    }
    if (shows_progress)
        fputs("\r\033[K", stderr);
    return found && (visited || FAIL(error, "%s%s: holds no program and no shared library",
                                     roots->items[0], roots->count > 1 ? " and the rest" : ""));
}
