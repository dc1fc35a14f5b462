// The lines of a baseline that hold constants.
#pragma once

#include "baseline/line.h"

bool constants_need_format_2(const struct part *part);

// The word that starts the line. The name follows it, and then the rest, up to its newline.
const char *constant_word(const struct constant *constant);
void write_constant_rest(text_buffer *out, const struct constant *constant);

// False, with nothing taken, if the line is of another sort.
bool take_constant(struct line *line, struct constant *constant);
