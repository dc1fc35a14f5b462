// Temporary folders, which go when the program ends, even if a signal ends it.
#pragma once

#include "util/error.h"

// A new, empty folder under $TMPDIR. Its path is absolute and has no links. NULL on failure.
const char *scratch_folder(struct arena *arena, struct error *error);
// Removes one early.
void scratch_remove(const char *folder);
