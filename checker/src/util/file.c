#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 256 * 1024 };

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
    size_t offset = text->count;
    bool was_read = read_all(descriptor, limit, text, error);
    close(descriptor);
    return (was_read && clean_text(text, offset, error)) || FAIL_IN(error, "%s", path);
}

static bool write_and_close(FILE *file, const char *bytes, size_t length, bool sync)
{
    if (!file)
        return false;
    bool written = (!length || fwrite(bytes, 1, length, file) == length) && fflush(file) == 0 &&
                   (!sync || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && written;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool replace_file(const char *path, const char *bytes, size_t length, struct error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "we"), bytes, length, false) ||
               FAIL(error, "cannot write %s: %s", path, strerror(errno));

    AUTO_FREE char *resolved = realpath(path, NULL);
    const char *destination = resolved ? resolved : path;
    AUTO_VEC text_buffer temporary = {0};
    text_printf(&temporary, "%s.XXXXXX", destination);
    int descriptor = mkostemp(temporary.items, O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, "cannot write %s: %s", path, strerror(errno));
    fchmod(descriptor, exists ? status.st_mode & 0777 : new_file_mode());
    if (write_and_close(fdopen(descriptor, "w"), bytes, length, true) &&
        rename(temporary.items, destination) == 0)
        return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    unlink(temporary.items);
    return false;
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
