// The exports parts: what the loader sees, and the types behind it.
#pragma once

#include "compare/differ.h"

struct model_pair {
    const struct model *old, *new;
    const struct compare_options *options;
    struct name_map resized_types;
};

// The symbol that the loader binds a program's reference to `old` to, or NULL.
const struct symbol *find_successor(const struct part *exports, const struct symbol *old);

void compare_exports(struct model_pair *models, struct comparison *out);

// For symbols that both have a type, under the start pair `start`.
void compare_symbol_types(struct differ *differ, uint32_t start, const struct symbol *old,
                          const struct symbol *new, bool resized);
