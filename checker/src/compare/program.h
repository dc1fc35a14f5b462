// Whether one program loads and runs on its libraries, by the rules of glibc's dynamic loader.
#pragma once

#include "compare/compare.h"
#include "model/linkage.h"

// An import, and where the loader would find it.
struct binding {
    const struct loaded_file *importer;
    const struct dynamic_symbol *import;
    const struct loaded_file *provider; // NULL if nothing defines it
    const struct dynamic_symbol *definition;
};

typedef VEC(struct binding) binding_list;

struct import_match {
    uint32_t import, definition; // indexes
};

// Remembers what each library finds in each other, since most programs share most of them. A zeroed
// one is ready for use. The libraries must outlive it; the programs need not.
struct binder {
    struct map first_matches;         // by importer and provider: 1 + an index in `matches`
    VEC(struct import_match) matches; // runs, each with an end mark
    binding_list bindings;            // of the last image
};

void bind_imports(struct binder *binder, const struct process_image *image);
void binder_deinit(struct binder *binder);

// A library that programs were built against.
struct old_library {
    const char *name;         // that programs ask for
    const struct part *names; // its exports, perhaps without types
};

struct old_release {
    VEC(struct old_library) libraries;
    struct name_map by_name, by_symbol; // 1 + the index of the first library that has it
    struct map by_hash;                 // 1 + an index in the entries of `by_symbol`
};

void old_release_add(struct old_release *release, const char *name, const struct part *names);
void old_release_deinit(struct old_release *release);
// The name of the export with that hash, or NULL.
const char *old_release_symbol_with(const struct old_release *release, uint64_t hash);
// The old library that had the symbol, preferably the one called `name`, which may be NULL.
const struct old_library *old_release_find(const struct old_release *release, const char *symbol,
                                           const char *name);

struct loading_check {
    const struct old_release *older;   // which tells where a missing symbol came from
    VEC(const struct linkage *) newer; // the given libraries, loaded or not
    bool misses_nothing;               // so a library that is not found is a break
    // For findings that many programs share: they do not name the program, and their `path` is the
    // library that is affected, if that is not the program itself.
    bool is_anonymous;

    // Results: the symbols that nothing defines, and what else might.
    string_list undecided;
    const char *unknown_provider;
};

// Adds what the loader would refuse or get wrong. The strings of the findings are the comparison's.
void check_loading(const struct process_image *image, const binding_list *bindings,
                   struct loading_check *check, struct comparison *comparison);
// A sentence on the symbols that the check left undecided.
const char *describe_undecided(struct arena *arena, const struct loading_check *check);
