// Which library of a new release takes the place of which in an old one.
#pragma once

#include "input/release.h"

// Fills `partners`, by old library, and `taken`, by new library. Both must be zeroed.
void pair_libraries(const struct release *older, const struct release *newer,
                    const struct release_library **partners, bool *taken);

// Whether it has another soname, and a link of the old one beside it.
bool stands_in_for(const struct release_library *newer, const struct release_library *older);
