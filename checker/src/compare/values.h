// Enumerators, which programs hold by value.
#pragma once

#include "compare/constants.h"

// An enumerator or integer constant of the side's part or headers, or NULL.
const struct constant *find_value(struct side *side, const char *name);

void compare_enums(struct differ *differ, uint32_t pair);
// For an enum that may have no counterpart: either type may be NULL.
void compare_enumerators(struct differ *differ, uint32_t pair, const struct type *older,
                         const struct type *newer);

// The length of what all its enumerators' names start with, as X_COLOR_ in X_COLOR_RED.
size_t shared_prefix(const struct type *enumeration);
