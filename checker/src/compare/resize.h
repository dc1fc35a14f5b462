// Says why a type has another size.
#pragma once

#include "compare/differ.h"

// Such as "member padding, char[40] -> char[552]". NULL if it cannot tell.
const char *explain_resize(struct differ *differ, type_id old_id, type_id new_id);
