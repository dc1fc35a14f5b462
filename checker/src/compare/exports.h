// The exports parts: what the loader sees, and the types behind it.
#pragma once

#include "compare/compare.h"
#include "compare/differ.h"

struct model_pair {
    const struct model *older, *newer;
    const struct compare_options *options;
    struct name_map resized_types;
};

// The symbol that the loader binds a program's reference to `older` to, or NULL.
const struct symbol *find_successor(const struct part *exports, const struct symbol *older);

void compare_exports(struct model_pair *models, struct comparison *out);

// What findings about its type call it. The variants of a constructor share theirs, and so do a
// method and its thunks.
const char *symbol_subject(struct differ *differ, const struct symbol *symbol);

struct symbol_pair {
    const struct symbol *older, *newer;
};

// Compares the types of `typed` under the start pair `start`, but for what the findings on
// `exported` say already. Those are NULL if they are not known.
void compare_symbol_types(struct differ *differ, uint32_t start, struct symbol_pair typed,
                          struct symbol_pair exported);
