// Debug information leaves out unnamed bit-fields, yet they can change how a struct is passed.
#pragma once

#include "headers/source.h"

// Asks the compiler about each struct or union that is passed or returned and has room for one, and
// sets its FLAG_UNNAMED_BITS_*. For C, and before part_finish.
bool learn_unnamed_bits(struct header_source *source, struct part *part,
                        const struct architecture *architecture, struct error *error);
