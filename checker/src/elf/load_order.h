// Finds the libraries that a program would load, without running it or the loader.
#pragma once

#include "elf/library_search.h"

struct given_library {
    const char *path;
    struct known_file *file;
};

// A library of the old release that the new one lacks.
struct removed_library {
    const char *name;
    const struct known_file *file; // NULL for a baseline
};

// A zeroed one has no given libraries. It serves any number of programs, and owns their libraries.
struct loader {
    struct library_search search;
    // Set if the programs were not chosen for the given libraries, as in a scan. Those then replace
    // neither a program's bundled copy nor a library for another machine.
    bool takes_any_program;
    bool has_whole_release; // so what is not among the given libraries is not in the release

    VEC(struct given_library) given;
    string_list given_folders;
    struct map is_given, is_old; // by identity
    VEC(struct removed_library) removed;
    string_list replaced;           // the names of the old release's other libraries
    struct name_map candidates;     // from a needed name to 1 + an index in `candidate_lists`
    VEC(type_list) candidate_lists; // indexes in `given`
};

void loader_deinit(struct loader *loader);

// NULL, with an error, unless the file is dynamically linked.
struct known_file *loader_read(struct loader *loader, const char *path, struct error *error);

// The library takes the place of those of its name. Others are also looked for beside it.
bool loader_give(struct loader *loader, const char *path, struct error *error);
// Follows the last loader_give. Says that programs had this library under `name`. The strings must
// outlive the loader; `path` is NULL for a baseline.
void loader_replace(struct loader *loader, const char *name, const char *path);

// `path` is the one by which `program` is started. `image` must be zeroed.
void image_load(struct loader *loader, const struct linkage *program, const char *path,
                struct process_image *image);
// The same for a library by itself, with the other libraries of its release, or NULL. False if it
// is none. A neighbour that cannot be read is passed over.
bool image_load_library(struct loader *loader, const char *path, const string_list *neighbours,
                        struct process_image *image);
