// gfortran folds procedures that have the same code, and then gives all but one no locations for
// their arguments, which are all that shows `value`.
#pragma once

#include "dwarf/definitions.h"

// Gives each such procedure the entry of one in its unit that has code and the same signature.
void borrow_folded_entries(const struct part *part, struct definitions *definitions);
