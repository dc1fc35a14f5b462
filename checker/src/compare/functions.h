// Function types: parameters, the result, and how they are passed.
#pragma once

#include "compare/differ.h"

void compare_functions(struct differ *differ, uint32_t pair, type_id old_id, type_id new_id);
