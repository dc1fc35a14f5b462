// Paths as text. Only path_resolve looks at the disk.
#pragma once

#include "util/text.h"

// What follows the last slash.
const char *path_name(const char *path);
// As dirname(1): "." for a bare name.
const char *path_folder(struct arena *arena, const char *path);
// An absolute `path` stays as it is.
const char *path_join(struct arena *arena, const char *folder, const char *path);
// `path` as seen from `folder`, with a leading slash and without "." and "..". The root is "".
char *path_clean(struct arena *arena, const char *folder, const char *path);
// What follows `folder` and its slash: "" for the folder itself, NULL for a path outside it.
const char *path_within(const char *path, const char *folder);
// Absolute and without links, or NULL if there is no such file.
const char *path_resolve(struct arena *arena, const char *path);
