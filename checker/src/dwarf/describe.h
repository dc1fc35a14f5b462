// What one entry says about a type, before the types that it refers to are known.
#pragma once

#include "dwarf/die.h"

// Grows and shrinks like a stack, as descriptions nest. The two lists are in step.
struct member_stack {
    VEC(struct member) members;
    VEC(struct die_ref) types; // no entry stands for void, or for an enumerator's lack of a type
};

struct description {
    // Has no target and no members yet. TYPE_NONE is a qualifier that does not matter to us.
    // The members of an array are its dimensions, and a negative one has no bound.
    struct type type;
    struct die_ref target;
    bool unprototyped; // a C function in the old style, whose float arguments arrive as double
};

// TYPE_NONE unless the entry is a struct, class, union, enum or typedef.
enum type_kind named_kind_of(const struct die *die);

// A subprogram is described as its function type. Names of tags and typedefs are left to the
// caller.
struct description describe_entry(const struct die *die, enum language language,
                                  struct member_stack *stack);

// The type that a variable, parameter or function has, from whichever entry states it.
struct die_ref inherited_type(const struct die *die);

// What the source asks for, or 0.
uint32_t alignment_of(const struct die *die);
