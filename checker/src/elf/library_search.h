// Looks for a library in the places where glibc's loader does, and passes over the same files.
#pragma once

#include "elf/file_cache.h"
#include "elf/system_loader.h"

// Where a search ended. `file` is NULL if it found nothing, and may be one that cannot be loaded.
struct search_result {
    struct known_file *file;
    const char *path;
    bool by_origin; // through $ORIGIN
};

// A zeroed one is ready for use. It remembers every answer.
struct library_search {
    struct arena arena;
    struct file_cache files;
    struct system_loader system;
    bool knows_system;
    struct map answered; // 1 + an index in `answers`
    VEC(struct search_result) answers;
};

struct library_query {
    const char *name;
    struct architecture architecture;
};

void library_search_deinit(struct library_search *search);

// For a name with a slash. `owner` is the path of the file whose folder $ORIGIN stands for.
struct search_result search_by_path(struct library_search *search,
                                    const struct library_query *query, const char *owner);
// `list` is a run path or LD_LIBRARY_PATH, whose folders end at any of `separators`. It may be
// NULL.
struct search_result search_list(struct library_search *search, const struct library_query *query,
                                 const char *list, const char *separators, const char *owner);
struct search_result search_folder(struct library_search *search, const struct library_query *query,
                                   const char *folder);
// The loader's cache, then its own folders.
struct search_result search_system(struct library_search *search, const struct library_query *query,
                                   bool skips_own_folders);

// Whether it is one of the loader's own folders.
bool is_system_folder(struct library_search *search, const char *folder);
