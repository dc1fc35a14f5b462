// A library as C. Each name starts with the pair's prefix, such as p7_, so that many pairs can
// share one file and still have no type in common.
#pragma once

#include "pair.h"

void write_header(text_buffer *out, const struct library *library, unsigned number);
void write_library(text_buffer *out, const struct library *library, unsigned number);
// Defines pN_run, which returns whether every value arrived as it was sent. See runner.h.
void write_program(text_buffer *out, const struct library *library, unsigned number);
