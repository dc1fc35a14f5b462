// Whether a function is still called in the same way, whatever its parameters are.
#pragma once

#include "compare/differ.h"

// Reports a change. Returns what both sides' values are then judged by.
uint32_t compare_conventions(struct differ *differ, uint32_t pair, const struct type *old_function,
                             const struct type *new_function);

// Whether both sides were read with what psabi/convention.h describes.
static inline bool both_measured_passing(const struct differ *differ)
{
    return differ->older.part->measured & differ->newer.part->measured & MEASURED_PASSING;
}

// Adds a limit that is not there yet. Borrows the text.
void note_limit_once(struct differ *differ, const char *limit);
