// What structs, unions and enums have in common: a name that can change, and maybe no definition.
#pragma once

#include "compare/differ.h"

// The definition that the headers give of one of the library's structs or unions, or NULL.
const struct type *declared_record(const struct side *side, const struct type *type);

// Whether programs cannot know the members, because the old headers do not give them.
bool is_opaque(const struct differ *differ, uint32_t from_pair, const struct type *older);

// What the old side shows of a class: a derived one, or an export.
enum class_fact {
    CLASS_HAS_HEIR = 1,
    CLASS_HAS_TYPEINFO = 2,
    CLASS_HAS_VTABLE = 4,
    CLASS_HAS_CONSTRUCTOR = 8
};

bool class_has(struct differ *differ, const struct type *older, enum class_fact fact);

// Whether programs may have classes that derive from it.
bool is_derivable(struct differ *differ, const struct type *older);

// Whether the names are equal, or may be two compilers' spellings of one instance of a template.
bool may_be_same_name(const char *a, const char *b);

// It has each compiler's own spelling of a C++ name, and not every scope.
bool is_misspelled_by_format_1(const struct differ *differ, const struct type *older,
                               const struct type *newer);

// Whether two tags of different names are two types, rather than one that was renamed.
bool are_distinct_tags(const struct differ *differ, uint32_t from_pair, const struct type *older,
                       const struct type *newer);

// The candidate that is most like `type`: how many members agree in name, then its size.
type_id most_similar(const struct type *type, const struct type_table *table,
                     const type_id *candidates, size_t count);

// For a pair of which one side or both are only declared.
void compare_incomplete(struct differ *differ, uint32_t number);

// gcc lists no members for a typedef's transparent union, and those of max_align_t are each
// compiler's own. Only the size of such a type can be compared.
bool has_unknown_members(const struct type *record);

bool same_member_names(struct member_range a, struct member_range b);
