// Vtables, slot by slot. What a class inherits from a base that it keeps is that base's finding.
#pragma once

#include "compare/differ.h"

// For a pair of classes that both have one.
void compare_vtables(struct differ *differ, uint32_t pair);

// Differs if the known parts of two classes give their groups of vtables different lengths.
uint64_t vtable_shape(const struct type_table *table, const struct type *record);
