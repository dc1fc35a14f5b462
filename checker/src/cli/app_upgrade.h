// New libraries, and perhaps the old ones, against which `app` and `scan` check programs.
#pragma once

#include "cli/input.h"
#include "compare/program_changes.h"
#include "elf/load_order.h"
#include "input/release_input.h"
#include "policy/config.h"
#include "policy/result.h"

// A library or baseline whose types are read when a program first needs them.
struct typed_library {
    const char *path;
    const struct model *model;
    const char *failure; // why it could not be read, or NULL
};

struct upgrade {
    const struct options *options;
    struct config config;
    struct result result;
    struct loader loader;
    size_t named_count; // the first of the given libraries; the others come from releases
    VEC(struct release_input *) releases; // old and new
    bool uses_shipped_headers;
    string_list debug_dirs;
    struct old_release older;
    struct loading_check check;

    VEC(struct typed_library) typed; // the old libraries in their order, then the new ones
    struct map typed_numbers;        // by linkage: 1 + an index in `typed`
    VEC(struct change_set *) change_sets;
    struct map change_set_numbers; // by old and new library
    struct binder binder;
};

// Follows setting `options`, the result's command, and the loader's and the check's switches. The
// upgrade needs upgrade_deinit on failure too.
bool upgrade_init(struct upgrade *upgrade, const string_list *new_operands, struct error *error);
void upgrade_deinit(struct upgrade *upgrade);

// Adds what goes wrong with the program, but for the symbols that `upgrade->check` then lists as
// undecided. Returns the first library whose types were compared, or NULL.
const char *upgrade_check(struct upgrade *upgrade, const struct process_image *image,
                          struct comparison *comparison);

bool loads_given_library(const struct process_image *image);
// "a", or "a and 2 more".
const char *name_operands(struct arena *arena, const string_list *operands);
