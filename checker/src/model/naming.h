// Gives every typedef, tag and base type a name that a baseline can refer to it by.
#pragma once

#include "model/model.h"

// Breadth first from the sorted symbols and the roots, so the order does not depend on ids.
void list_reachable_types(struct part *part, type_list *reachable);

// Names anonymous types, numbers variants, fills `named` and sorts `roots`.
void name_types(struct part *part, const type_list *reachable);

// Types share a name only within one of these, as in C: typedefs and base types have 0.
static inline unsigned name_space(enum type_kind kind, unsigned flags)
{
    return kind < TYPE_STRUCT ? 0 : 2 * (kind - TYPE_STRUCT) + 1 + !!(flags & FLAG_ANONYMOUS);
}

enum { NAME_SPACE_COUNT = 7 };
