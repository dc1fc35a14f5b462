// Finds the names that C declares at file scope. Their types are left to the compiler.
#pragma once

#include "headers/tokens.h"

// Gives each name its meaning. Text that is not C is passed over, for the compiler to refuse.
void scan_declarations(token_list *tokens, struct name_table *names);
