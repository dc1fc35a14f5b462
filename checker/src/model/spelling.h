// Types, symbols and values as people read them.
#pragma once

#include "model/model.h"

// C syntax, such as "int (*name)(void *)". `name` may be NULL, for the type alone.
const char *spell_declaration(struct arena *arena, const struct type_table *table, type_id id,
                              const char *name);
const char *spell_type(struct arena *arena, const struct type_table *table, type_id id);

// "*", "&" or "&&".
const char *pointer_mark(const struct type *pointer);
// As kind_keyword, but for a struct that says "class".
const char *tag_keyword(const struct type *type);

// "name", "name@VERSION" or "name@@VERSION".
const char *spell_symbol(struct arena *arena, const struct symbol *symbol);

const char *spell_integer(struct arena *arena, uint64_t value, bool negative);
