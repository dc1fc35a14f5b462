// The C++ and Fortran types that are wanted although no symbol of those languages reaches them.
#pragma once

#include "dwarf/convert.h"

// Those that the request asks for, in the converter's language; and with `owns_file` the constants.
void take_in_roots(struct converter *converter, struct scope *scope, struct part *part);

// Those that the C units of `scopes` declare and do not define.
void define_c_tags(struct converter *converter, const struct scope *scopes, size_t scope_count);
