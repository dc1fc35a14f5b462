// The files that this run has read or written, so that no report replaces one of them.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

// The same for each name of a file.
uint64_t file_identity(const struct stat *status);

// Any thread may call these. Only regular files count, and those that are not there yet.
void note_used_descriptor(int descriptor);
void note_used_file(const char *path);
bool was_used(const char *path);
