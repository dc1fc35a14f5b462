// The parts of a library's name.
#pragma once

#include "util/text.h"

// Whether two names differ only in their numbers, as libx.so.1, libx.so.2 and libx-2.1.so do.
bool same_library_stem(const char *a, const char *b);
