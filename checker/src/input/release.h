// The libraries of an install folder, a package or a folder of packages.
#pragma once

#include "input/kind.h"
#include "model/model.h"

struct release_library {
    const char *path;
    const char *place; // within the root, without ".abi"
    const char *soname;
    struct architecture architecture;
    bool is_baseline, is_static;
    bool is_plugin;     // opened by name, as far as its name, its place and the other files tell
    const char *damage; // why it could not be read, or NULL
};

struct release {
    struct arena arena;
    const char *root;          // the folder, or where the packages are unpacked
    bool is_unpacked;          // then its paths last until the program ends; see unpacked_label
    string_list files;         // all of them
    string_list library_paths; // also of those that release_keep drops
    string_list debug_dirs;    // its own
    const char *limit;         // what was passed over that the user may have meant, or NULL
    VEC(struct release_library) libraries; // by place
};

// Lists shared libraries, plug-ins and baselines at any depth. A folder that has none stands for
// its packages, and one without those for its static archives. `release` must be zeroed, and needs
// release_deinit on failure too.
bool release_read(const char *path, struct release *release, struct error *error);
void release_deinit(struct release *release);

// By its soname, file name or place.
bool library_matches(const struct release_library *library, const string_list *globs);
// Keeps the libraries that match.
void release_keep(struct release *release, const string_list *globs);

// The soname, or else the place.
const char *library_name(const struct release_library *library);

// Whether that name in its folder leads to it.
bool is_linked_as(const struct release_library *library, const char *name);
// Appends the links such as libx.so.1 by which libx.so.2 serves the programs of an earlier release.
void list_earlier_sonames(const struct release_library *library, struct arena *arena,
                          string_list *names);
