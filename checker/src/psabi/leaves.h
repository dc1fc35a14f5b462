// A value as the psABIs see it: the scalars that it is made of. The part need not be finished.
#pragma once

#include "psabi/convention.h"

// No psABI passes more than this in registers that depend on the members: eight POWER vectors.
enum { REGISTER_BYTES_LIMIT = 128 };

struct abi {
    const struct architecture *architecture;
    const struct type_table *table;
    uint32_t convention;
    bool standard_classes_are_floats; // their members are not known, so a caller may try both
    // May be NULL.
    bool (*ignores_member)(const void *context, const struct type *record, const char *name);
    const void *context;
};

enum leaf_kind {
    LEAF_INTEGER,
    LEAF_ADDRESS, // and whatever else is neither an integer nor a float
    LEAF_FLOAT,   // a complex number is two
    LEAF_VECTOR,
};

struct leaf {
    enum leaf_kind kind;
    enum float_format format;
    uint32_t start, bits;
    uint32_t alignment; // in bits, that it would have on its own
};

struct leaves {
    VEC(struct leaf) all; // in the order of declaration, as far as REGISTER_BYTES_LIMIT
    const struct type *type;
    uint64_t size;
    bool has_union, has_float, has_standard_class;
    bool has_empty_array; // compilers disagree on these
};

void leaves_init(struct leaves *leaves, const struct abi *abi, type_id id);
void leaves_deinit(struct leaves *leaves);

// Whether some bit from `start` up to `end` belongs to no leaf.
bool has_gap(const struct leaves *leaves, uint32_t start, uint32_t end);

uint64_t value_size(const struct abi *abi, type_id id);

static inline bool is_floating_leaf(const struct leaf *leaf)
{
    return leaf->kind == LEAF_FLOAT || leaf->kind == LEAF_VECTOR;
}
