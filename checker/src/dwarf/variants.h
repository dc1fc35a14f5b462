// Works out which units mean the same type by a tag.
//
// Definitions that differ are different variants. Equal definitions are one variant, unless they
// refer to different variants of another tag. A unit that only declares that tag agrees with any.
#pragma once

#include "dwarf/convert.h"

// Variants are numbered from 1.
struct variant {
    type_id tag, definition;
    uint32_t next_of_tag, next_of_definition;
    size_t first_instance, instance_count;
};

struct instance {
    uint32_t scope, meaning;
    uint32_t key; // scratch, for sorting
};

struct variants {
    const struct type_table *table;
    struct scope *scopes;
    VEC(struct variant) list;
    struct instance *instances; // each variant's are together
    uint32_t *first_variant;    // by the id of a tag or definition
    bool *ambiguous;            // by id: what the type means depends on the unit
    struct map *scope_indexes;  // by scope, built on first use: tag -> 1 + its index in `meanings`
    size_t scope_count;
};

void variants_init(struct variants *variants, const struct type_table *table, struct scope *scopes,
                   size_t scope_count, bool stop_at_pointers);
void variants_deinit(struct variants *variants);

// What a tag means in a unit, or in the definition of a variant. 0 if that does not settle it.
uint32_t variant_in_scope(struct variants *variants, uint32_t scope, type_id tag);
uint32_t variant_in_variant(struct variants *variants, uint32_t owner, type_id tag);
