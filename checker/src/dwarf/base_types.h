// Base types under the names that C gives them, whichever compiler wrote the entry.
#pragma once

#include "dwarf/die.h"

struct type describe_base_type(const struct die *die);
