// Compares two models. Only the parts that both have are compared; the rest become limits.
#pragma once

#include "compare/findings.h"
#include "compare/patterns.h"

struct compare_options {
    const struct public_patterns *patterns; // may be NULL
    bool symbols_only;                      // look at no types, and miss none
    bool tracked_layouts;                   // also report changes in the layouts part

    // If set, only the symbols that it accepts count, and only the types that they reach.
    bool (*uses_symbol)(const void *context, const struct symbol *old_symbol);
    const void *context;
    // If set, the other exports are passed over as if they had not changed, and findings
    // get no paths.
    const struct name_map *only_exports;
};

// Adds to `comparison`, and sorts it. The models must outlive it.
void compare_models(const struct model *older, const struct model *newer,
                    const struct compare_options *options, struct comparison *comparison);

// Adds a finding for each tracked type or pad macro that differs.
void compare_layouts(const struct part *older, const struct part *newer,
                     struct comparison *comparison);
// The same, but only for the types that both have.
void compare_shared_layouts(const struct part *older, const struct part *newer,
                            struct comparison *comparison);

// Which public symbols have no type, why, and what to do about it. NULL if nothing is lost.
const char *describe_lost_types(struct arena *arena, const struct model *model);
