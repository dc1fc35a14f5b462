// Where the debug information says that a function's parameters are at its entry.
#pragma once

#include "dwarf/definitions.h"
#include "dwarf/switches.h"
#include "psabi/call.h"

enum whereabouts {
    SEEN_NOWHERE,
    SEEN_IN_REGISTERS,
    SEEN_IN_CALLERS_FRAME,
    SEEN_IN_OWN_FRAME,
    SEEN_IN_MEMORY
};

struct sighting {
    enum whereabouts where;
    int64_t stack_offset; // in the caller's frame
    size_t count;
    struct {
        uint64_t offset, number;
    } registers[PIECE_LIMIT];
};

struct sightings {
    struct sighting parameters[PLACED_PARAMETER_LIMIT];
    size_t count;
    bool any_register;
};

// Finds none unless the function has its code at `address`, and `parameter_count` parameters.
void find_sightings(const struct definition *function, uint64_t address, size_t parameter_count,
                    const struct switches *switches, uint16_t machine, struct sightings *found);

// Whether the parameters can be where they were seen, if the call is made so.
bool agrees_with(const struct sightings *sightings, const struct abi *abi,
                 const struct type *function, struct supposition supposition);
