// The libraries of an install folder.
#pragma once

#include "input/kind.h"
#include "model/model.h"

struct release_library {
    const char *path;
    const char *place; // within the folder, without ".abi"
    const char *soname;
    struct architecture architecture;
    bool is_baseline;
    const char *damage; // why it could not be read, or NULL
};

struct release {
    struct arena arena;
    const char *root;                      // the folder, or where the packages are unpacked
    string_list debug_dirs;                // its own
    VEC(struct release_library) libraries; // by place
};

// Lists shared libraries, plug-ins and baselines at any depth, each once however many links lead
// to it. `release` must be zeroed, and needs release_deinit on failure too.
bool release_read(const char *folder, struct release *release, struct error *error);
void release_deinit(struct release *release);

// The soname, or else the place.
const char *library_name(const struct release_library *library);
