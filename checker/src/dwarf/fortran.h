// The entries that mean something else in Fortran, or that only it has.
#pragma once

#include "dwarf/describe.h"

// False for any other entry. A common block is described as a struct, without its size.
bool describe_fortran(const struct die *die, struct description *description,
                      struct member_stack *stack);
