#include "input/libarchive.h"

enum { BLOCK_SIZE = 64 * 1024 };

struct libarchive libarchive;

struct archive *reader_new(struct error *error)
{
    static const char *const names[] = {LIBARCHIVE_FUNCTIONS(LAZY_NAME) NULL};
    // Not all that there are: for some others, libarchive runs a program.
    static const int filters[] = {
        ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_COMPRESS,
        ARCHIVE_FILTER_LZMA, ARCHIVE_FILTER_XZ,    ARCHIVE_FILTER_LZIP,
        ARCHIVE_FILTER_LZ4,  ARCHIVE_FILTER_ZSTD,  ARCHIVE_FILTER_RPM};
    static const int formats[] = {ARCHIVE_FORMAT_AR, ARCHIVE_FORMAT_CPIO, ARCHIVE_FORMAT_TAR,
                                  ARCHIVE_FORMAT_ZIP};
    if (!load_library("libarchive.so.13", names, &libarchive, error))
        return NULL;
    struct archive *reader = libarchive.archive_read_new();
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        libarchive.archive_read_support_filter_by_code(reader, filters[i]);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        libarchive.archive_read_support_format_by_code(reader, formats[i]);
    return reader;
}

void reader_free(struct archive **reader)
{
    if (*reader)
        libarchive.archive_read_free(*reader);
}

bool reader_failed(struct archive *reader, struct error *error)
{
    const char *cause = libarchive.archive_error_string(reader);
    return FAIL(error, "cannot be unpacked: %s", cause ? cause : "it is cut short or corrupt");
}

bool reader_open(struct archive *reader, const char *path, struct error *error)
{
    return libarchive.archive_read_open_filename(reader, path, BLOCK_SIZE) == ARCHIVE_OK ||
           reader_failed(reader, error);
}
