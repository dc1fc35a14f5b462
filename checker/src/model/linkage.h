// What the dynamic loader sees of a program or library.
#pragma once

#include "model/model.h"

// A scan holds those of every library on a machine, and most of their room would go to names. So
// a definition has none, and names are equal if their 64-bit hashes are.
struct dynamic_symbol {
    const char *name, *version;
    uint64_t hash; // hash_string of the name
    uint64_t size;
    uint32_t next_definition; // 1 + the index of the next in its bucket, or 0
    uint16_t version_need;    // of an import: 1 + an index in `version_needs`, or 0
    enum symbol_kind kind : 3;
    bool weak : 1, protected : 1, read_only : 1;
    bool old_version : 1;
    bool in_first_version : 1; // the one that programs from before there were versions get
    bool copied : 1;           // the loader copies it into the program, which defines it too
    bool looked_up : 1;        // the file itself reaches it through the loader, under any name
    bool self_bound : 1;       // or else directly; known once the linkage `knows_binding`
};

typedef VEC(struct dynamic_symbol) dynamic_symbol_list;

struct version_need {
    const char *file, *version;
    bool weak;
};

// A library whose definitions come before those of the file that names it.
struct filtee {
    const char *name;
    bool optional; // DT_AUXILIARY
};

struct linkage {
    char *path, *strings; // all the other names are in `strings`
    const char *soname, *rpath, *runpath;
    struct architecture architecture;
    bool is_dynamic, is_program, has_code, has_version_table;
    bool is_symbolic;         // its lookups start with itself
    bool skips_system_search; // -z nodefaultlib
    bool knows_binding;
    string_list needed, versions;
    VEC(struct filtee) filtees;
    VEC(struct version_need) version_needs;
    dynamic_symbol_list imports, definitions;
    uint32_t *buckets; // 1 + an index in `definitions`
    uint16_t *sieve;   // two bits for each definition, which rule out most other names
    size_t bucket_mask;
};

// Comes after the last definition is added.
void linkage_index(struct linkage *linkage);
// The definition that the loader takes for the import, or NULL.
const struct dynamic_symbol *linkage_resolve(const struct linkage *library,
                                             const struct dynamic_symbol *import);
// In any version.
bool linkage_defines(const struct linkage *linkage, const char *name);
void linkage_deinit(struct linkage *linkage);

enum library_source {
    SOURCE_NONE,    // it was not found
    SOURCE_REMOVED, // the old release had it, and the new one does not
    SOURCE_REFUSED, // the search ends at a file that the loader cannot load
    SOURCE_DAMAGED, // or at one that abigate cannot read
    SOURCE_SEARCH,  // where the loader looks
    SOURCE_BUNDLED, // through $ORIGIN in a run path
    SOURCE_GIVEN,   // by the user
    SOURCE_RENAMED, // by the user, under a soname that the loader would not take
};

// A needed library, and what stands for it.
struct dependency {
    const char *name;
    const struct linkage *needed_by;
    const struct linkage *library; // NULL unless the source is SOURCE_SEARCH or later
    enum library_source source;
    const char *path;      // where the search ended, or NULL
    const char *problem;   // why that file is refused or damaged
    const char *set_aside; // a copy that DT_RPATH would prefer to the given one, or NULL
    uint32_t loaded_by;    // 1 + the index of the dependency that `needed_by` is, or 0
    bool serves_given;     // a given library needs it, at any depth
};

static inline bool is_given(const struct dependency *dependency)
{
    return dependency->source == SOURCE_GIVEN || dependency->source == SOURCE_RENAMED;
}

struct loaded_file {
    const struct linkage *linkage;
    uint32_t dependency; // 1 + an index in `dependencies`; 0 for the program
};

// A program and its libraries. It borrows them.
struct process_image {
    const struct linkage *program;
    VEC(struct dependency) dependencies; // one for each name
    VEC(struct loaded_file) scope;       // each once, in the order in which symbols are looked up
    struct name_map by_name;             // 1 + an index in `dependencies`
};

// NULL if nothing needs that name.
const struct dependency *image_dependency(const struct process_image *image, const char *name);
// NULL for the program.
const struct dependency *image_origin(const struct process_image *image,
                                      const struct loaded_file *file);
void image_deinit(struct process_image *image);
