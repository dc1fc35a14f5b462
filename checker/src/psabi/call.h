// Where each parameter of a function is at its entry.
#pragma once

#include "psabi/route.h"

// Later parameters tell nothing that these do not.
enum { PLACED_PARAMETER_LIMIT = 16 };

enum { NO_STACK_OFFSET = -1 };

struct place {
    struct route route;             // WAY_UNKNOWN if it could not be worked out
    uint8_t registers[PIECE_LIMIT]; // DWARF's numbers, for each piece
    // From the caller's stack pointer, where that is known. Under ms_abi, a parameter in a
    // register has one too.
    int32_t stack_offset;
};

struct call {
    struct place result_pointer; // zeroed if there is none
    struct place parameters[PLACED_PARAMETER_LIMIT];
    size_t count;
};

// Tries other unnamed bit-fields in one struct or union than its flags say.
struct supposition {
    const struct type *record;
    uint32_t unnamed_bits;
};

void place_parameters(const struct abi *abi, const struct type *function,
                      struct supposition supposition, struct call *call);

// Whether the parameters and the result travel alike under the two conventions.
bool travels_alike(const struct abi *abi, const struct type *function, uint32_t other_convention);
