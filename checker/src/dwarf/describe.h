// What one entry says about a type, before the types that it refers to are known.
#pragma once

#include "dwarf/members.h"

struct description {
    // Has no target and no members yet. TYPE_NONE is a qualifier that does not matter to us.
    // The members of an array are its dimensions, and a negative one has no bound.
    struct type type;
    struct die_ref target;
    bool unprototyped; // a C function in the old style, whose float arguments arrive as double
    bool is_string;    // Fortran's, whose characters have no entry
};

// TYPE_NONE unless the entry is a struct, class, union, enum or typedef.
enum type_kind named_kind_of(const struct die *die);

struct describing {
    enum language language;
    bool layout_only; // a class needs neither its methods' types nor its constants
    bool is_standard; // a class needs its template arguments, and not its methods' types
};

// A subprogram is described as its function type. Names of tags and typedefs are left to the
// caller. `description` must be zeroed.
void describe_entry(const struct die *die, struct describing how, struct member_stack *stack,
                    struct description *description);
