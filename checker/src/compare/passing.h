// Whether an argument or result still travels in the same way.
#pragma once

#include "compare/differ.h"

void compare_passing(struct differ *differ, struct site site, type_id older, type_id newer);
