// Whether an argument or result still travels in the same way.
#pragma once

#include "compare/differ.h"

// `convention` is what compare_conventions returned for the function.
void compare_passing(struct differ *differ, struct site site, uint32_t convention, type_id old_id,
                     type_id new_id);
