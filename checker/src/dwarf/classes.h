// What a C++ class's entry says beyond a C struct's: bases, virtual methods, constants, and what
// its constructors and destructor mean for passing it and deriving from it.
#pragma once

#include "dwarf/describe.h"

// Pushes the members and then the features. A virtual method is named by its mangled symbol.
void describe_class(const struct die *die, struct describing how, struct type *type,
                    struct member_stack *stack);

// The value of a variable or static member of an integer or enum type, without its name.
bool integer_value(const struct die *die, struct constant *value);
