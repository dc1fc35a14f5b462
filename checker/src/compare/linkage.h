// How an export is bound and stored, whatever its type.
#pragma once

#include "compare/exports.h"

// In a version such as GLIBC_PRIVATE, or among the config's `private-symbols`.
bool is_private_symbol(const struct public_patterns *patterns, const struct symbol *symbol);
bool is_private_version(const char *version);

// Such as a vtable, which nothing writes to, in whichever section a compiler puts it.
bool is_compiler_made_constant(const char *name);
// Also of an array of constants.
bool is_const(const struct type_table *table, type_id id);

void compare_linkage(struct differ *differ, struct symbol_pair pair, bool version_is_gone);
// For a pair with types.
void compare_object_alignment(struct differ *differ, struct symbol_pair pair);
// Reports the objects that had two names and now are two, or the reverse. `compared` says which
// of the old exports count.
void compare_storage(const struct model_pair *models, const bool *compared, struct comparison *out);

// Adds limits on the exports that were left out as private, and that came or went.
void note_private_changes(const struct model_pair *models, struct comparison *out);
