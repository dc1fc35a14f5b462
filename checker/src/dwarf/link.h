// Builds the model's types from shallow ones, by replacing each tag with the variant that it means.
// Only what is reachable is built.
#pragma once

#include "dwarf/variants.h"

struct linker {
    struct variants *variants;
    struct type_table *out;
    bool lists_candidates;              // for a tag that stays ambiguous
    const struct map *arguments_by_tag; // see struct converter
    struct map linked;                  // by context and shallow id
    type_id *by_variant;
    VEC(uint32_t) undefined; // variants that have an id and no content yet
    type_list unsettled;     // tags that have an id and no candidates yet
    type_list stack;
    VEC(struct member) members;
};

void linker_init(struct linker *linker, struct variants *variants, struct type_table *out,
                 bool lists_candidates);
void linker_deinit(struct linker *linker);

// The type, and all that it reaches, as the unit with that index means it.
type_id link_type(struct linker *linker, uint32_t scope, type_id shallow);
// Comes last: gives the tags that no unit settled the definitions that they may mean, or
// their template arguments.
void link_candidates(struct linker *linker);
