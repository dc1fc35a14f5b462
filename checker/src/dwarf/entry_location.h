// Where a parameter is when its function is entered.
#pragma once

#include "dwarf/die.h"

// The parameter's one expression, or the first of its location list. False if it has neither, or
// if that is empty or cannot be read.
bool entry_location(const struct die *parameter, struct cursor *expression);

// Likewise, but false for a list that starts elsewhere than at `address`.
bool location_from(const struct die *parameter, uint64_t address, struct cursor *expression);
