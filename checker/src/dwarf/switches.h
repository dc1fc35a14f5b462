// What the compiler's switches, as DW_AT_producer lists them, say about how values are passed.
#pragma once

#include "psabi/convention.h"

struct switches {
    uint32_t convention; // for the functions that ask for none; see psabi/convention.h
    bool recorded;       // gcc lists them unless told not to, and clang only if told to
    bool optimised;
    bool tracks_variables;  // so a register that a parameter is said to be in is where it arrives
    bool copies_parameters; // to its own frame, even those that arrive on the stack
};

struct switches read_switches(const char *producer, uint16_t machine);
