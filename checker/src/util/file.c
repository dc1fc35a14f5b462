#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/path.h"
#include "util/used_files.h"

enum { READ_SIZE = 256 * 1024, MOST_LINKS = 40 };

static bool read_all(int descriptor, size_t limit, text_buffer *text, struct error *error)
{
    struct stat status;
    bool too_large = fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit;
    for (size_t start = text->count; !too_large; too_large = text->count - start > limit) {
        VEC_RESERVE(*text, READ_SIZE + 1);
        ssize_t length = read(descriptor, text->items + text->count, READ_SIZE);
        if (length < 0)
            return FAIL(error, "%s", strerror(errno));
        text->count += (size_t)length;
        text->items[text->count] = '\0';
        if (length == 0)
            return true;
    }
    return FAIL(error, "larger than the limit of %zu bytes", limit);
}

bool clean_text(text_buffer *text, size_t offset, struct error *error)
{
    char *start = text->items + offset;
    if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
        return FAIL(error, "saved as UTF-16; save it as UTF-8");
    if (offset + strlen(start) < text->count)
        return FAIL(error, "byte %zu is NUL, so this is not UTF-8 text", strlen(start));
    if (starts_with(start, "\xef\xbb\xbf")) {
        text->count -= 3;
        memmove(start, start + 3, text->count - offset + 1);
    }
    return true;
}

bool read_text_file(const char *path, size_t limit, text_buffer *text, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    note_used_descriptor(descriptor);
    size_t offset = text->count;
    bool was_read = read_all(descriptor, limit, text, error);
    close(descriptor);
    return (was_read && clean_text(text, offset, error)) || FAIL_IN(error, "%s", path);
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

bool is_descriptor_link(const char *path)
{
    return fnmatch("/proc/*/fd/*", path, 0) == 0;
}

const char *follow_links(struct arena *arena, const char *path)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        const char *folder = path_resolve(arena, path_folder(arena, path));
        if (!folder)
            break;
        path = path_join(arena, folder, path_name(path));
        char target[PATH_MAX];
        ssize_t length = is_descriptor_link(path) ? -1 : readlink(path, target, sizeof target);
        if (length < 0)
            break;
        path = path_join(arena, folder, arena_substring(arena, target, (size_t)length));
    }
    return path;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool write_and_rename(char *temporary, const char *destination, const char *bytes,
                             size_t length)
{
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    fchmod(descriptor, stat(destination, &status) == 0 ? status.st_mode & 0777 : new_file_mode());
    bool written = write_all(descriptor, bytes, length) && fsync(descriptor) == 0;
    if (close(descriptor) == 0 && written && rename(temporary, destination) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool replace_file(const char *path, const char *bytes, size_t length, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, "cannot write %s: not a regular file", path);
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *destination = follow_links(&arena, path);
    // Ctrl-C waits, so that it leaves no temporary file.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool written = write_and_rename(arena_printf(&arena, "%s.XXXXXX", destination), destination,
                                    bytes, length) ||
                   FAIL(error, "cannot write %s: %s", path, strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    note_used_file(destination);
    return written;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folders(const char *path, struct error *error)
{
    AUTO_VEC text_buffer folder = {0};
    for (const char *rest = path; *rest;) {
        size_t length = 1 + strcspn(rest + 1, "/");
        text_append_bytes(&folder, rest, length);
        rest += length;
        if (!is_folder(folder.items) && mkdir(folder.items, 0777) != 0 && errno != EEXIST)
            return FAIL(error, "cannot create %s: %s", folder.items, strerror(errno));
    }
    return true;
}
