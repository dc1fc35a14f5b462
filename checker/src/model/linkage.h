// What the dynamic loader sees of a program or library.
#pragma once

#include "model/model.h"

struct dynamic_symbol {
    struct symbol symbol;
    const char *version_file; // the library that an import's version was in, or NULL
    bool defined;
    bool imported;            // the loader looks it up elsewhere
    bool copied;              // and copies it into the program, which defines it too
    bool in_first_version;    // the one that programs from before there were versions get
    uint32_t next_definition; // 1 + the index of another of that name, or 0
};

struct version_need {
    const char *file, *version;
    bool weak;
};

struct linkage {
    struct arena arena;
    const char *path, *soname, *rpath, *runpath;
    struct architecture architecture;
    bool is_dynamic, is_program, has_version_table;
    string_list needed, versions;
    VEC(struct version_need) version_needs;
    VEC(struct dynamic_symbol) symbols;
    struct name_map definitions; // 1 + an index in `symbols`
};

// A needed library, and what stands for it.
struct dependency {
    const char *name;
    const struct linkage *needed_by;
    const struct linkage *library; // NULL if it was not found
    bool given;                    // by the user
    bool renamed;                  // so that the loader would not take it
};

// A program and its libraries, in the order in which the loader searches them.
struct process_image {
    const struct linkage *program;
    VEC(struct dependency) dependencies;
    VEC(struct linkage *) files; // all that were read, whether or not they are loaded
};

static inline bool linkage_defines(const struct linkage *linkage, const char *name)
{
    return name_map_get(&linkage->definitions, name);
}
