// Where code and variables are. What cannot be read is left out, and the name decides instead.
#pragma once

#include "dwarf/die.h"

struct address_range {
    uint64_t start, end;
};

typedef VEC(struct address_range) range_list;

// Appends the code of a function or unit, in the producer's order: a function's entry comes first.
void die_ranges(const struct die *die, range_list *ranges);

// For a thread-local variable this is its offset, as in the symbol table.
bool variable_address(const struct die *die, uint64_t *address, bool *thread_local);
