// Qualified names for C++ types, since A::State and B::State are both just "State" in DWARF.
#pragma once

#include "dwarf/die.h"

// Zeroed is empty. The names live as long as it does.
struct cxx_names {
    struct map indexed_units;
    struct map owner_by_entry; // 1 + an index into `owners`
    string_list owners;
    struct arena arena;
};

void cxx_names_deinit(struct cxx_names *names);
const char *cxx_qualified_name(struct cxx_names *names, const struct die *die, const char *name);
