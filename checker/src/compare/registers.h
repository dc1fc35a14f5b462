// How a small struct or union travels when it is passed by value.
#pragma once

#include "compare/differ.h"

// Such as "SSE, INTEGER". Two types of one size are passed alike if these are equal.
const char *register_classes(struct arena *arena, const struct architecture *architecture,
                             const struct type_table *table, type_id record);

// Whether an integer lies where a float was, or the reverse, which is a finding of its own.
bool member_changed_class(const struct differ *differ, type_id older, type_id newer);
