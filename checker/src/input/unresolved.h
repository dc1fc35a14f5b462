// What a new library itself needs and can no longer find.
#pragma once

#include "compare/findings.h"
#include "elf/load_order.h"

struct located_library {
    const char *path;
    const string_list *neighbours; // the other libraries of its release, or NULL
    struct loader *loader;         // zeroed at first; a release's libraries share one
};

// Adds a break for each library that is still used but no longer asked for. Whatever else is newly
// missing may be missing only from this machine, and becomes a limit. Does nothing unless both are
// shared libraries.
void note_unresolved_imports(struct located_library older, struct located_library newer,
                             struct comparison *out);
