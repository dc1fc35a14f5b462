// Whole files, read and replaced.
#pragma once

#include "util/error.h"
#include "util/text.h"

// Appends a text file without its UTF-8 byte order mark. Refuses UTF-16, NUL bytes, and more than
// `limit` bytes.
bool read_text_file(const char *path, size_t limit, text_buffer *text, struct error *error);

// Leaves the old file whole unless all of the new one reached the disk. Follows a symbolic link
// and keeps permissions. A device or pipe is written to directly.
bool replace_file(const char *path, const char *bytes, size_t length, struct error *error);

// Like mkdir -p.
bool make_folders(const char *path, struct error *error);
bool is_folder(const char *path);
