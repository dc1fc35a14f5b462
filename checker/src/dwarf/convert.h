// Turns entries into shallow types: ones that refer to a struct, union or enum by its tag alone.
// Those have no cycles, so a hash finds the copy that an earlier unit already gave us.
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

void converter_init(struct converter *converter, const struct dwarf_request *request);
void converter_deinit(struct converter *converter);

// A unit is begun, which takes in its file-scope types; then come its symbols; then it is finished.
void converter_begin(struct converter *converter, const struct unit *unit, struct scope *scope);
// C++ has one definition of each name, so its units are read as one, and only as far as they are
// reached. So are Fortran's. It may be called again, after converter_finish, for the other
// language.
void converter_begin_language(struct converter *converter, enum language language,
                              struct scope_index *index);
// Adds the type to the roots if the request wants it.
void converter_take_in(struct converter *converter, const struct die *die, struct scope *scope);
// A function or common block itself, a variable's type, or a class.
type_id convert_symbol(struct converter *converter, struct die_ref entry);
bool converter_finish(struct converter *converter, struct scope *scope, struct error *error);
