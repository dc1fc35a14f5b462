#include "input/package.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>
#include <zlib.h>

#include "input/libarchive.h"
#include "input/unpacked.h"
#include "util/file.h"
#include "util/path.h"
#include "util/used_files.h"

enum { BLOCK_SIZE = 128 * 1024 };

struct unpacking {
    struct unpacked files;
    uint64_t bytes, entries; // of the current package
    bool has_payload;
    string_list objects;
    struct error *error;
};

struct nested {
    struct archive *outer;
    char block[BLOCK_SIZE];
};

typedef bool entry_handler(struct unpacking *unpacking, struct archive *reader,
                           struct archive_entry *entry);

static void unpacking_deinit(struct unpacking *unpacking)
{
    unpacked_deinit(&unpacking->files);
    free(unpacking->objects.items);
}

static bool has_room(struct unpacking *unpacking, uint64_t more)
{
    return more <= ((uint64_t)PACKAGE_LIMIT_GIB << 30) - unpacking->bytes ||
           FAIL(unpacking->error, "unpacked, it is larger than the limit of %d GiB",
                PACKAGE_LIMIT_GIB);
}

// Zeros become holes, so that a small package of them cannot fill the disk.
static bool write_block(int descriptor, const char *block, size_t length)
{
    if (*block || memcmp(block, block + 1, length - 1) != 0)
        return write_all(descriptor, block, length);
    return ftruncate(descriptor, lseek(descriptor, (off_t)length, SEEK_CUR)) == 0;
}

static bool copy_data(struct unpacking *unpacking, struct archive *reader, int descriptor,
                      uint32_t *checksum)
{
    char block[BLOCK_SIZE];
    for (ssize_t length; (length = libarchive.archive_read_data(reader, block, sizeof block));) {
        if (length < 0)
            return reader_failed(reader, unpacking->error);
        if (!has_room(unpacking, (uint64_t)length))
            return false;
        unpacking->bytes += (uint64_t)length;
        *checksum = (uint32_t)crc32_z(*checksum, (const Bytef *)block, (size_t)length);
        if (!write_block(descriptor, block, (size_t)length))
            return FAIL(unpacking->error, "cannot be unpacked under $TMPDIR: %s", strerror(errno));
    }
    return true;
}

static bool write_file(struct unpacking *unpacking, struct archive *reader, const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return FAIL(unpacking->error, "cannot create %s: %s", path, strerror(errno));
    uint32_t checksum = 0;
    bool copied = copy_data(unpacking, reader, descriptor, &checksum);
    close(descriptor);
    return copied && unpacked_record(&unpacking->files, path, NULL, checksum, unpacking->error);
}

static bool add_hard_link(struct unpacking *unpacking, const char *original, const char *path)
{
    struct unpacked *files = &unpacking->files;
    const char *source = unpacked_place(files, original, unpacking->error);
    if (!source)
        return false;
    uint32_t number = name_map_get(&files->by_path, source);
    if (!number)
        return FAIL(unpacking->error, "it has a hard link to %s, which is not in it", original);
    struct unpacked_entry same = files->entries.items[number - 1];
    if (!same.link_target && !same_text(source, path) && (unlink(path), link(source, path)) != 0)
        return FAIL(unpacking->error, "cannot create %s: %s", path, strerror(errno));
    return unpacked_record(files, path, same.link_target, same.checksum, unpacking->error);
}

// Devices, pipes, owners and modes are left out.
static bool install_entry(struct unpacking *unpacking, struct archive *reader,
                          struct archive_entry *entry)
{
    const char *original = libarchive.archive_entry_hardlink(entry),
               *target = libarchive.archive_entry_symlink(entry);
    unpacking->has_payload = true;
    if (!original && !target && libarchive.archive_entry_filetype(entry) != AE_IFREG)
        return true;
    const char *path = unpacked_place(&unpacking->files, libarchive.archive_entry_pathname(entry),
                                      unpacking->error);
    if (!path)
        return false;
    // In cpio, and so in an .rpm, the data comes with the last of a file's names.
    if (original)
        return add_hard_link(unpacking, original, path) &&
               (!libarchive.archive_entry_size(entry) || write_file(unpacking, reader, path));
    if (target)
        return unpacked_record(&unpacking->files, path, target, 0, unpacking->error);
    unlink(path);
    return write_file(unpacking, reader, path);
}

static bool read_entries(struct unpacking *unpacking, struct archive *reader, entry_handler *handle)
{
    struct archive_entry *entry;
    for (int status;
         (status = libarchive.archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        // A warning is about such things as a name's character set.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return reader_failed(reader, unpacking->error);
        if (++unpacking->entries > PACKAGE_LIMIT_ENTRIES)
            return FAIL(unpacking->error, "has more than the limit of %d entries",
                        PACKAGE_LIMIT_ENTRIES);
        if (!libarchive.archive_entry_pathname(entry))
            return reader_failed(reader, unpacking->error);
        if (!has_room(unpacking, (uint64_t)libarchive.archive_entry_size(entry)) ||
            !handle(unpacking, reader, entry))
            return false;
    }
    return true;
}

static la_ssize_t read_nested(struct archive *inner, void *context, const void **bytes)
{
    struct nested *nested = context;
    *bytes = nested->block;
    la_ssize_t length = libarchive.archive_read_data(nested->outer, nested->block, BLOCK_SIZE);
    if (length < 0)
        libarchive.archive_set_error(inner, EIO, "it is cut short or corrupt");
    return length;
}

static bool install_nested(struct unpacking *unpacking, struct archive *outer)
{
    AUTO_FREE struct nested *nested = allocate(1, sizeof *nested);
    nested->outer = outer;
    CLEANUP(reader_free) struct archive *inner = reader_new(unpacking->error);
    if (!inner)
        return false;
    if (libarchive.archive_read_open(inner, nested, NULL, read_nested, NULL) != ARCHIVE_OK)
        return reader_failed(inner, unpacking->error);
    return read_entries(unpacking, inner, install_entry);
}

// A .deb is an ar file and a .conda a zip file, each with a tar of its files and one about them.
static bool install_outer_entry(struct unpacking *unpacking, struct archive *reader,
                                struct archive_entry *entry)
{
    const char *name = libarchive.archive_entry_pathname(entry);
    int format = libarchive.archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK;
    if (format == ARCHIVE_FORMAT_AR)
        return !starts_with(name, "data.tar") || install_nested(unpacking, reader);
    if (format == ARCHIVE_FORMAT_ZIP && fnmatch("pkg-*.tar.zst", name, FNM_PATHNAME) == 0)
        return install_nested(unpacking, reader);
    return install_entry(unpacking, reader, entry);
}

static bool unpack(struct unpacking *unpacking, const char *path, entry_handler *handle)
{
    note_used_file(path);
    unpacking->files.package = path;
    unpacking->bytes = unpacking->entries = 0;
    unpacking->has_payload = false;
    CLEANUP(reader_free) struct archive *reader = reader_new(unpacking->error);
    if (!reader || !reader_open(reader, path, unpacking->error) ||
        !read_entries(unpacking, reader, handle))
        return FAIL_IN(unpacking->error, "%s", path);
    bool is_deb =
        (libarchive.archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_AR;
    return unpacking->has_payload || !is_deb || handle != install_outer_entry ||
           FAIL(unpacking->error, "%s: cut short: it has no data.tar", path);
}

const char *unpack_packages(const string_list *packages, const char *label, struct error *error)
{
    CLEANUP(unpacking_deinit) struct unpacking unpacking = {.error = error};
    if (!unpacked_init(&unpacking.files, label, error))
        return NULL;
    FOR_EACH (package, *packages)
        if (!unpack(&unpacking, *package, install_outer_entry))
            return NULL;
    return unpacked_make_links(&unpacking.files, error) ? unpacking.files.root : NULL;
}

static bool add_object(struct unpacking *unpacking, struct archive *reader,
                       struct archive_entry *entry)
{
    struct unpacked *files = &unpacking->files;
    const char *name = libarchive.archive_entry_pathname(entry);
    // The archive's own tables.
    if (*name == '/' || starts_with(name, "__.SYMDEF"))
        return true;
    const char *path = path_join(&files->arena, files->root, path_name(name));
    if (access(path, F_OK) == 0)
        path = arena_printf(&files->arena, "%s#%zu", path, unpacking->objects.count + 1);
    VEC_PUSH(unpacking->objects, path);
    return write_file(unpacking, reader, path);
}

bool unpack_objects(const char *archive, struct arena *arena, string_list *objects,
                    struct error *error)
{
    CLEANUP(unpacking_deinit) struct unpacking unpacking = {.error = error};
    if (!unpacked_init(&unpacking.files, archive, error) ||
        !unpack(&unpacking, archive, add_object))
        return false;
    FOR_EACH (path, unpacking.objects)
        VEC_PUSH(*objects, arena_string(arena, *path));
    return objects->count || FAIL(error, "%s: a static archive with no object in it", archive);
}

bool holds_an_archive(const char *path)
{
    struct error ignored;
    struct archive_entry *entry;
    CLEANUP(reader_free) struct archive *reader = reader_new(&ignored);
    if (!reader || !reader_open(reader, path, &ignored))
        return !reader;
    int status = libarchive.archive_read_next_header(reader, &entry);
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}
