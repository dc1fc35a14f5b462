// Writes the names and types of a baseline's lines. line.h reads them.
#pragma once

#include "baseline/syntax.h"

struct writer {
    text_buffer *out;
    const struct part *part;
    int format;
};

void write_flags(const struct writer *writer, unsigned flags, const struct flag_word *words,
                 size_t count);
void write_name(const struct writer *writer, const char *name);
// With its variant, and without its keyword.
void write_type_name(const struct writer *writer, const struct type *type);
void write_type(const struct writer *writer, type_id id);
