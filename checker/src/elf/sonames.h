// The parts of a library's name.
#pragma once

#include "util/text.h"

// Whether two names differ only in their numbers, as libx.so.1, libx.so.2 and libx-2.1.so do.
bool same_library_stem(const char *a, const char *b);
// Whether `name` is that of a companion of `library`, as libx_cxx.so.1 is of libx.so.1.
bool extends_library_stem(const char *name, const char *library);
