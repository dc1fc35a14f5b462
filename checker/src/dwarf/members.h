// The members of a type while it is being read.
#pragma once

#include "dwarf/die.h"

// Grows and shrinks like a stack, as descriptions nest. The two lists are in step.
struct member_stack {
    VEC(struct member) members;
    VEC(struct die_ref) types; // no entry stands for void, or for an enumerator's lack of a type
};

// The commonest kinds are filled in where they lie: to copy a struct just after its fields were
// written stalls the processor.
static inline struct member *push_blank_member(struct member_stack *stack, struct die_ref type)
{
    VEC_PUSH(stack->members, (struct member){0});
    VEC_PUSH(stack->types, type);
    return &VEC_LAST(stack->members);
}

static inline void push_member(struct member_stack *stack, struct member member,
                               struct die_ref type)
{
    *push_blank_member(stack, type) = member;
}

// Pushes a data member or a base that has a fixed place, unless it is only padding.
void describe_member(const struct die *die, struct member_stack *stack);

// The type that a variable, parameter or function has, from whichever entry states it.
struct die_ref inherited_type(const struct die *die);

// What the source asks for, or 0.
uint32_t alignment_of(const struct die *die);

// Of a member's, parameter's or function's type, as far as the first name in it.
uint64_t hash_type_of(const struct die *die);
// Of the data members' names and places, and the names of their types.
uint64_t hash_members(const struct die *record);
