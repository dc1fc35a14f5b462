// Names the formats that users mistake for a library.
#pragma once

#include "util/text.h"

enum { FOREIGN_HEAD_SIZE = 1024 };

// What a file that starts so is, and what to give instead, or NULL if it is not known.
const char *describe_foreign(const char *head, size_t length);
// A linker script stands in for a library's development link.
bool is_linker_script(const char *head, size_t length);
