// Turns a POSIX extended regular expression into globs.
#pragma once

#include "util/text.h"

// Appends globs that together match just the texts in which the expression is found. False if there
// are no such globs, as for "[0-9]+", or too many.
bool regex_to_globs(struct arena *arena, const char *regex, string_list *globs);
