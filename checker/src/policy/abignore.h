// Imports a libabigail suppression file.
#pragma once

#include "util/error.h"
#include "util/text.h"

struct imported {
    text_buffer config; // a [public] section, with each suppression that is left out as a comment
    size_t carried, left_out;
};

// `imported` must be zeroed, and the caller frees its text.
bool abignore_import(const char *path, struct imported *imported, struct error *error);
