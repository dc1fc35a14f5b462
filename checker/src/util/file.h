// Whole files, read and replaced.
#pragma once

#include "util/error.h"
#include "util/text.h"

// Takes the UTF-8 byte order mark off the file that starts at `offset`. Refuses UTF-16 and NUL.
bool clean_text(text_buffer *text, size_t offset, struct error *error);
// Appends a text file of at most `limit` bytes, cleaned.
bool read_text_file(const char *path, size_t limit, text_buffer *text, struct error *error);

// Leaves the old file whole unless all of the new one reached the disk. Follows a symbolic link
// and keeps permissions.
bool replace_file(const char *path, const char *bytes, size_t length, struct error *error);

// Sets errno on failure.
bool write_all(int descriptor, const void *bytes, size_t length);

// Where a file of that name is, or would be created. Stops at a descriptor's link.
const char *follow_links(struct arena *arena, const char *path);
// Such as /proc/7/fd/1, to which /dev/stdout leads.
bool is_descriptor_link(const char *path);

// Like mkdir -p.
bool make_folders(const char *path, struct error *error);
bool is_folder(const char *path);
