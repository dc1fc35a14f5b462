// What follows from a C++ class's bases and members, by the Itanium C++ ABI.
#pragma once

#include "model/types.h"

enum { VTABLE_SLOT_LIMIT = 65536 };

// Sets the flags that members pass on, the data size, the number of slots and the destructor's
// slot. The types of its members and bases must have been measured.
void derive_class(struct type_table *table, struct type *record);

// Leaves each standard class only the library's own types that it reaches. False if there is none.
bool hide_standard_members(struct type_table *table, const type_list *reachable);

// The base whose vtable the class extends, or NULL.
const struct type *primary_base(const struct type_table *table, const struct type *record);
// False if a base that is only declared has slots that we do not see.
bool knows_all_slots(const struct type_table *table, const struct type *record);

// Adds each base at any depth by name, and appends the virtual ones in the order of their places.
void list_ancestors(const struct type_table *table, const struct type *record, struct name_map *all,
                    type_list *virtual_bases);

// Whether C has no such struct, so that baseline format 1 could not hold it.
bool is_cxx_class(const struct type *record);

static inline bool is_base(const struct member *member)
{
    return member->role == ROLE_BASE || member->role == ROLE_VIRTUAL_BASE;
}

static inline bool is_destructor(const struct member *method)
{
    return method->name[0] == '~';
}

// A destructor has one that deletes the object too.
static inline uint32_t slots_taken(const struct member *method)
{
    return is_destructor(method) ? 2 : 1;
}

static inline bool is_empty_class(const struct type *record)
{
    return is_complete_record(record) && !record->data_size && !(record->flags & FLAG_PARTLY_KNOWN);
}

// A base goes by the name of its class. NULL for an anonymous member.
static inline const char *member_name(const struct type_table *table, const struct member *member)
{
    return is_base(member) ? type_resolved(table, member->type)->name : member->name;
}
