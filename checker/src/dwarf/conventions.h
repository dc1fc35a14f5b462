// What types do not say about calls: conventions, switches and unnamed bit-fields.
#pragma once

#include "dwarf/definitions.h"

// Once the symbols have their types, and before part_finish. See psabi/convention.h.
void deduce_conventions(struct part *part, const struct architecture *architecture,
                        const struct definitions *definitions, unsigned jobs);
