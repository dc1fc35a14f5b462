// How a small struct or union travels when it is passed by value.
#pragma once

#include "model/model.h"

// Such as "SSE, INTEGER". Two types of one size are passed alike if these are equal.
const char *register_classes(struct arena *arena, const struct architecture *architecture,
                             const struct type_table *table, type_id record);
