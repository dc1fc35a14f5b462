// The namespaces, classes and enums of the C++ units: what is inside what, and where each class is
// defined. DWARF has neither qualified names nor a way from a declaration to its definition.
#pragma once

#include "dwarf/die.h"

struct container {
    const uint8_t *at, *end;
    uint32_t parent; // 1 + an index in the same unit, or 0

    // Hashes, of a definition alone.
    uint32_t own_name, stem;
    uint64_t path; // equal only if the qualified names and sizes are
};

typedef VEC(struct container) container_list;

struct listed_definition {
    struct die_ref entry;
    uint32_t next_of_name, next_of_stem;
};

// Zeroed is empty. Once it is built, one thread uses it.
struct scope_index {
    const struct debug_info *info;
    container_list *by_unit;
    VEC(struct listed_definition) definitions; // the first of each path, in the order of the units
    struct map first_of_name, first_of_stem;   // 1 + an index into `definitions`

    struct arena arena;
    struct map name_numbers; // by entry
    string_list names;
    struct name_map by_canonical_name; // filled a stem at a time
};

// Leaves it empty if no unit is in C++.
bool scope_index_init(struct scope_index *index, const struct debug_info *info, unsigned jobs,
                      struct error *error);
void scope_index_deinit(struct scope_index *index);

// Whether its file-scope entries may be C++'s. A partial unit need not say.
bool may_be_cxx(const struct scope_index *index, const struct unit *unit);

// The namespace or class that holds the entry. False at file scope.
bool read_enclosing(const struct scope_index *index, const struct die *die, struct die *owner);

// The canonical, qualified name, which lives as long as the index. NULL if the entry has none.
const char *qualified_name(struct scope_index *index, const struct die *die);
// The same for what holds the entry, or "".
const char *enclosing_name(struct scope_index *index, const struct die *die);

// The definition of a class that some unit declares. `at` is NULL if no unit has one.
struct die_ref find_definition(struct scope_index *index, const struct die *declaration);
// The same by its canonical name.
struct die_ref find_definition_by_name(struct scope_index *index, const char *name);
