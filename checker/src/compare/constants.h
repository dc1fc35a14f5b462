// Macros, constants and inline functions, which programs have compiled in.
#pragma once

#include "compare/differ.h"

void compare_constants(struct differ *differ);

// Whether the symbol is public or declared on one side alone only because the old headers were
// read without their macros and pragmas.
bool was_unseen(const struct model *older, const struct model *newer, const char *symbol);

// A header that only the new side had to leave out, or NULL. What seems gone may be in it.
const char *newly_unread_header(const struct differ *differ);
