// The private constants and enums of C++ classes, which reach a program only through code that
// mentions them.
#pragma once

#include "headers/source.h"

// Takes those that nothing mentions out of the part's constants and roots.
void drop_unmentioned_private_values(const struct header_source *source, struct part *part);
