// Gives every typedef, tag and base type a name that a baseline can refer to it by.
#pragma once

#include "model/model.h"

// Breadth first from the sorted symbols and the roots, so the order does not depend on ids.
void list_reachable_types(struct part *part, type_list *reachable);

// Names anonymous types, numbers variants, fills `named` and sorts `roots`.
void name_types(struct part *part, const type_list *reachable);

// The labels of anonymous tags have name spaces of their own.
static inline unsigned name_space(enum type_kind kind, unsigned flags)
{
    return kind_traits[kind].name_space + (kind_traits[kind].is_tag && flags & FLAG_ANONYMOUS);
}

enum { NAME_SPACE_COUNT = 7 };
