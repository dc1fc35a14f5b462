// Turns entries into shallow types: ones that refer to a struct, union or enum by its tag alone.
// Those have no cycles, so a hash finds the copy that an earlier unit already gave us.
#pragma once

#include "dwarf/cxx_names.h"
#include "dwarf/describe.h"
#include "dwarf/reader.h"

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
    struct cxx_names cxx_names;
    struct member_stack stack;
    VEC(struct frame) frames;

    // Of the unit in hand.
    const struct unit *unit;
    struct fault fault;
    struct map by_entry, use_by_tag;
    VEC(struct tag_use) uses;
    VEC(uint32_t) queue; // indexes into `uses`
};

void converter_init(struct converter *converter, const struct dwarf_request *request);
void converter_deinit(struct converter *converter);

// A unit is begun, which takes in its file-scope types; then come its symbols; then it is finished.
void converter_begin(struct converter *converter, const struct unit *unit, struct scope *scope);
type_id convert_symbol(struct converter *converter, struct die_ref entry);
bool converter_finish(struct converter *converter, struct scope *scope, struct error *error);
