// The lines of a config file: sections, keys, comments and continued lines.
#pragma once

#include "util/error.h"
#include "util/text.h"

#define INI_BLANKS " \t\f\v"

enum { INI_SIZE_LIMIT = 64 * 1024 * 1024 };

// A section's heading, or a key with its value.
struct ini_entry {
    unsigned line;
    const char *key;  // in lower case with hyphens; NULL for a heading
    const char *text; // between the brackets, or the value with its quotes and escapes
};

typedef VEC(struct ini_entry) ini_entries;

// Errors start with `file_name` and the line. A backslash may not swallow a line that starts with a
// word for which `is_known` holds, as a key or as a heading.
bool ini_split(const char *text, const char *file_name, bool (*is_known)(const char *word),
               struct arena *arena, ini_entries *entries, struct error *error);

// Whether the line starts with a word and "=" or ":".
bool ini_looks_like_key(const char *line);
