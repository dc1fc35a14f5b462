// How this machine's dynamic loader is set up.
#pragma once

#include "model/model.h"

struct system_loader {
    struct arena arena;
    struct architecture architecture; // the one that the next four hold for
    const char *lib, *platform;       // what $LIB and $PLATFORM stand for, or NULL
    string_list tuned_folders;        // such as "glibc-hwcaps/x86-64-v3", best first
    string_list folders;              // searched last
    struct name_map cache;            // from a soname to 1 + an index in `cached_paths`
    VEC(string_list) cached_paths;
};

// Asks the loader and ldconfig. What they do not say stays empty.
void system_loader_init(struct system_loader *system);
void system_loader_deinit(struct system_loader *system);
