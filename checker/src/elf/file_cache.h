// The files that the loader meets. Each is read once, by whatever path it is reached.
#pragma once

#include "elf/imports.h"
#include "util/used_files.h"

enum file_kind {
    FILE_ABSENT,
    FILE_DENIED,
    FILE_UNREACHABLE, // for another reason, such as a loop of links
    FILE_NOT_ELF,
    FILE_INERT, // an object, a core dump or a separate debug file
    FILE_DAMAGED,
    FILE_STATIC,
    FILE_DYNAMIC,
};

struct known_file {
    enum file_kind kind;
    struct architecture architecture; // of any ELF file
    char *problem;                    // why it cannot be read or loaded as a library, or NULL
    uint64_t identity, size;
    struct linkage linkage;
};

struct file_cache {
    struct arena arena;
    VEC(struct known_file *) files;
    struct name_map by_path; // 1 + an index in `files`
    struct map by_identity;  // the same
};

// Never NULL. Safe on several threads.
struct known_file *known_file_read(const char *path, const struct stat *status);
// For a path that leads to no file. `failure` is an errno.
struct known_file *known_file_failed(int failure);
void known_file_free(struct known_file *file);

// A zeroed cache is empty.
void file_cache_deinit(struct file_cache *cache);
// Reads the file unless it is known. Never NULL.
struct known_file *file_cache_get(struct file_cache *cache, const char *path);
// NULL unless it is known.
struct known_file *file_cache_find(const struct file_cache *cache, uint64_t identity);
// Takes over a file that is not known yet.
void file_cache_add(struct file_cache *cache, struct known_file *file);
