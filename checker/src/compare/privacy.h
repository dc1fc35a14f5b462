// What programs do not look into: private members and types, and the insides of a system's types.
#pragma once

#include "compare/differ.h"

bool is_private_member(const struct differ *differ, const struct type *record, const char *member);

// For a pair of records. Only size, alignment and passing count for these.
bool has_private_members(const struct differ *differ, uint32_t pair);
// Whether it may grow at its end: the config says so, and nothing holds it by value.
bool is_extensible(struct differ *differ, uint32_t pair);

// Marks the old types that only private members lead to.
void mark_private_types(const struct differ *differ, bool *is_private);

// Whether the library only ever meets the struct as an arm of one union, whose size stays.
bool grows_within_union(struct differ *differ, uint32_t pair);
