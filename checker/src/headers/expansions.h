// What macros expand to, and what such tokens could be.
#pragma once

#include "headers/source.h"

typedef VEC(const struct name *) name_list;

// Gives each macro a range of `tokens`, which hold until the compiler runs again.
bool expand_macros(struct header_source *source, const name_list *macros, token_list *tokens,
                   struct token_range *ranges, struct error *error);

// The compiler has the last word. A good guess spares it a second run.
struct shape {
    bool is_code; // not a type or attribute, and not about the place, the time or the compiler
    bool may_be_integer, may_be_data;
    bool is_string; // only literals
    bool is_name;   // only a name, perhaps with scopes
};

struct shape shape_of(const token_list *tokens, struct token_range range, bool is_cxx);
