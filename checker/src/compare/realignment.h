// Whether a type's alignment has changed, as far as the debug information can prove it.
#pragma once

#include "compare/differ.h"

struct realignment {
    uint32_t older, newer; // both 0 if there is none
};

// For two typedefs, or two structs or unions. A typedef answers only for what it declares itself.
struct realignment find_realignment(const struct differ *differ, type_id old_id, type_id new_id);

void report_realignment(struct differ *differ, uint32_t pair);

bool knows_typedef_alignments(const struct part *part);
