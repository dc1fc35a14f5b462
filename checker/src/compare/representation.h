// Scalars of one size and place whose bits mean something else.
#pragma once

#include "compare/differ.h"

// For two base types of one size and encoding, such as x87 against IEEE floats.
bool formats_differ(const struct differ *differ, const struct type *older,
                    const struct type *newer);

// A whole integer keeps its bits when its sign changes, but a bit-field is widened as it is read.
bool bit_field_changes_sign(const struct differ *differ, type_id older, type_id newer,
                            uint64_t width);
