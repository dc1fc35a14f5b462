// What the names of C++ and Fortran symbols say about one that is gone.
#pragma once

#include "compare/differ.h"

// Zeroed but for `differ`, which is that of the exports.
struct mangled_index {
    struct differ *differ;
    bool built;
    struct name_map by_name, by_signature, by_target; // 1 + the index of a symbol that is new
    struct name_map moves;                            // 1 + the index of a finding
    size_t dropped_instances;
};

// Adds to the limits, if instances of templates went unreported.
void mangled_index_finish(struct mangled_index *index);

// Whether programs have the symbol themselves, so that the library's may come and go.
bool is_dispensable(const struct side *side, const struct symbol *symbol);
// That, or whether another finding has the cause of its going.
bool goes_unreported(struct mangled_index *index, const struct symbol *older);

// The new symbol that looks like it with another signature, scope or ABI tag; or NULL.
const struct symbol *find_lookalike(struct mangled_index *index, const struct symbol *older);
// One finding for all that moves from one Fortran module to another.
void report_module_move(struct mangled_index *index, const struct symbol *older,
                        const struct symbol *newer);

// Whether the new library still has a template's variable, but no longer the programs' one.
bool stops_being_shared(const struct differ *differ, const struct symbol *older);

// The cause of a removal, given what find_lookalike found.
const char *describe_lookalike(struct arena *arena, const struct symbol *older,
                               const struct symbol *newer);

// Whether a new export is the operator new or delete of a class that old programs know.
bool changes_allocation(const struct differ *differ, const struct symbol *added);
