// The headers parts: what programs were compiled against.
#pragma once

#include "compare/exports.h"

// Leaves to compare_exports what it reports too.
void compare_declarations(struct model_pair *models, struct comparison *out);
