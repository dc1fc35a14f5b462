// Macros and inline functions as text that does not depend on spacing, comments or local names.
#pragma once

#include "headers/source.h"

// Spells tokens that stand for no value, such as an initialiser.
const char *spell_code(struct arena *arena, const struct token *first, const struct token *end);

// "($1, $2) $1+$2" for a function-like macro. NULL if it only gives an attribute, a pragma or
// nothing. Notes the names that it mentions.
const char *spell_macro(struct arena *arena, struct name_table *names, const struct name *macro);

// Adds the public inline functions to the part. Notes the symbols that C's use.
void take_inline_functions(struct header_source *source, struct part *part);

// Text that is long ends in a digest of the whole.
void add_constant(struct part *part, struct constant constant);
