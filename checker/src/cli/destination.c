#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "input/kind.h"
#include "util/file.h"
#include "util/path.h"
#include "util/used_files.h"

static bool is_standard_output(const char *path)
{
    return !path || same_text(path, "-");
}

static bool is_open_as(int descriptor, const char *path)
{
    struct stat named, open;
    return stat(path, &named) == 0 && fstat(descriptor, &open) == 0 &&
           file_identity(&named) == file_identity(&open) &&
           (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

// The descriptor that the caller opened for the path, or -1. Opening it again would lose the
// position in a log.
static int open_descriptor(const char *path)
{
    if (is_standard_output(path) || is_open_as(STDOUT_FILENO, path))
        return STDOUT_FILENO;
    if (is_open_as(STDERR_FILENO, path))
        return STDERR_FILENO;
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *target = follow_links(&arena, path);
    int number = is_descriptor_link(target) ? (int)strtol(path_name(target), NULL, 10) : -1;
    return is_open_as(number, path) ? number : -1;
}

bool is_stream(const char *path)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    struct stat status;
    return open_descriptor(path) >= 0 || is_descriptor_link(follow_links(&arena, path)) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool same_destination(const char *a, const char *b)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    return same_text(a, b) || (!is_stream(a) && !is_stream(b) &&
                               same_text(follow_links(&arena, a), follow_links(&arena, b)));
}

bool destination_check(const char *path, struct error *error)
{
    if (is_standard_output(path))
        return true;
    if (was_used(path))
        return FAIL(error,
                    "%s is an input or a record of this run, and would be lost; write to "
                    "another file",
                    path);
    // As after `dump -o libx.so --header x.h`, where the output's name was forgotten.
    if (!is_stream(path) && (is_binary(path) || input_kind_of(path) == INPUT_PACKAGE))
        return FAIL(error, "%s is a binary or a package, and would be lost; write to another file",
                    path);
    return true;
}

static bool write_stream(const char *path, const text_buffer *text)
{
    int descriptor = open_descriptor(path);
    if (descriptor >= 0)
        return write_all(descriptor, text->items, text->count);
    descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, text->items, text->count);
    return close(descriptor) == 0 && written;
}

bool destination_write(const char *path, const text_buffer *text, struct error *error)
{
    errno = 0;
    if (!destination_check(path, error))
        return false;
    if (!is_stream(path))
        return replace_file(path, text->items, text->count, error);
    if (write_stream(path, text))
        return true;
    return is_standard_output(path) ? FAIL(error, "standard output: %s", strerror(errno))
                                    : FAIL(error, "cannot write %s: %s", path, strerror(errno));
}
