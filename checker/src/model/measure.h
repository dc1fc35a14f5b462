// Derives sizes and alignments, and refuses graphs that no program has.
#pragma once

#include "model/model.h"

enum {
    // Pointers, arrays and functions within one declaration. This bounds all recursion over types.
    DECLARATION_DEPTH_LIMIT = 1000,
    DECLARATION_SIZE_LIMIT = 65536,
    // Keeps every offset in bits, and the sum of two, within 64 bits.
    TYPE_SIZE_LIMIT_LOG2 = 59,
};

bool measure_types(struct type_table *table, const type_list *reachable,
                   const struct architecture *architecture, struct error *error);
