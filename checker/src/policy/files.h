// Reads the project's files as they are on disk, or as they were in a git commit.
#pragma once

#include "util/error.h"
#include "util/path.h"

struct commit {
    const char *ref; // as the user wrote it
    const char *id;
    const char *folder; // in the work tree; paths are relative to it
};

bool commit_open(const char *ref, const char *folder, struct arena *arena, struct commit *commit,
                 struct error *error);

// Each of these reads the disk if `commit` is NULL.

// As read_text_file, into an empty buffer.
bool files_read(const struct commit *commit, const char *path, size_t limit, text_buffer *text,
                struct error *error);
// Appends the names of the folder's NAME.abi files, sorted. A missing folder has none.
bool files_list_baselines(const struct commit *commit, const char *folder, struct arena *arena,
                          string_list *names, struct error *error);
// "path" or "REF:path".
const char *files_label(const struct commit *commit, struct arena *arena, const char *path);

const char *baseline_path(struct arena *arena, const char *folder, const char *name);
bool same_folder(const char *a, const char *b);
