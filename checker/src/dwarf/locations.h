// Finds where symbols and types are declared. Models hold no file names or lines.
#pragma once

#include "util/text.h"

struct source_location {
    const char *name; // of a symbol, typedef, tag or enumerator; may be NULL, and may repeat
    const char *file; // NULL if it was not found
    unsigned line;
};

typedef VEC(struct source_location) location_list;

// Fills in each location whose name the library's debug information declares. Paths are relative:
// to the current folder if the file is in it, and otherwise to the deepest folder that holds both
// the file and its build folder. What cannot be read is left out.
void find_locations(const char *library, const string_list *debug_dirs, struct arena *arena,
                    location_list *locations);
