// Visits the programs, libraries and plug-ins under some paths.
#pragma once

#include "elf/file_cache.h"
#include "util/text.h"

// Called in the order of the paths, on one thread. The file is dynamic or static, or else has a
// `problem`, as a folder that cannot be listed does. It may be freed after the call.
typedef void file_visitor(void *context, const char *path, const struct known_file *file);

// Fails if one of `roots` is not there, or if they hold nothing to visit. Libraries go into the
// cache, so that no program has to read them again. The paths belong to `arena`.
bool scan_files(const string_list *roots, unsigned jobs, struct file_cache *cache,
                struct arena *arena, file_visitor *visit, void *context, struct error *error);
