// Counts each public symbol as checked by type, checked by name, or not checked, and says why.
#pragma once

#include "compare/compare.h"
#include "compare/differ.h"

struct loss {
    size_t count;
    const struct symbol *first;
};

// Zeroed but for the first two. The differ is that of the exports.
struct coverage_count {
    struct differ *differ;
    const struct compare_options *options;
    struct loss older, newer; // should have a type and have none
    struct loss untyped;      // had one, and now have nothing to take one from
    size_t before_their_language[LANGUAGE_OTHER + 1]; // the old side was made before we read it
};

// `newer` is NULL if the symbol is gone.
void count_symbol(struct coverage_count *count, const struct symbol *older,
                  const struct symbol *newer);
// Adds what was not checked, and the limits.
void coverage_finish(struct coverage_count *count);
