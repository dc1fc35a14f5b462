// The state of one thread's conversion. convert.h drives it.
#pragma once

#include "dwarf/describe.h"
#include "dwarf/reader.h"
#include "dwarf/scopes.h"
#include "dwarf/source_files.h"

// What a tag, which is an incomplete type, means in one unit.
struct tag_meaning {
    type_id tag, definition;
    uint32_t variant; // see variants.h
};

struct scope {
    VEC(struct tag_meaning) meanings;
    type_list roots;
    unsigned converter; // whose table the ids belong to
};

struct frame {
    struct description description;
    const uint8_t *entry; // NULL for a tag's definition, which nothing refers to directly
    size_t first_member, next_edge;
};

struct tag_use {
    type_id tag;
    struct die_ref entry;
    bool queued;
};

// One for each thread.
struct converter {
    struct type_table table;
    const struct dwarf_request *request;
    struct source_files files;
    struct member_stack stack;
    VEC(struct frame) frames;

    // Of the unit in hand.
    const struct unit *unit; // NULL while all the units of a language are read as one
    enum language language;
    struct fault fault;
    struct map by_entry, use_by_tag;
    VEC(struct tag_use) uses;
    VEC(uint32_t) queue; // indexes into `uses`

    // While units are read as one.
    struct scope_index *index;
    struct map tag_by_identity, tag_counts;
    struct map
        arguments_by_tag; // of an instance that no unit defines: a type that has them as features
    bool saw_own_header;
};
