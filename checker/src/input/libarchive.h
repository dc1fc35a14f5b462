// libarchive, loaded on first use, and set up for the formats that packages come in.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "util/lazy_library.h"

// clang-format off
#define LIBARCHIVE_FUNCTIONS(X) \
    X(archive_entry_filetype) X(archive_entry_hardlink) X(archive_entry_pathname) \
    X(archive_entry_size) X(archive_entry_symlink) X(archive_error_string) X(archive_format) \
    X(archive_read_data) X(archive_read_free) X(archive_read_new) X(archive_read_next_header) \
    X(archive_read_open) X(archive_read_open_filename) X(archive_read_support_filter_by_code) \
    X(archive_read_support_format_by_code) X(archive_set_error)
// clang-format on

extern struct libarchive {
    LIBARCHIVE_FUNCTIONS(LAZY_POINTER)
} libarchive;

// NULL if libarchive is not installed.
struct archive *reader_new(struct error *error);
void reader_free(struct archive **reader);
// Opens a file, and sets the error if it is no archive.
bool reader_open(struct archive *reader, const char *path, struct error *error);
// Sets the error to the reader's. Always false.
bool reader_failed(struct archive *reader, struct error *error);
