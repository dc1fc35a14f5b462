// The syntax of config files: sections, keys, comments, continued lines, quotes and escapes.
#pragma once

#include "util/error.h"
#include "util/text.h"

// What fits the line buffer of inih.
enum { INI_SIZE_LIMIT = 4 * 1024 * 1024 };

// A section's heading, or a key with its value.
struct ini_entry {
    unsigned line;
    const char *key;  // in lower case with hyphens; NULL for a heading
    const char *text; // between the brackets, or the value with its quotes and escapes
};

typedef VEC(struct ini_entry) ini_entries;

// Errors start with `file_name` and the line.
bool ini_split(const char *text, const char *file_name, struct arena *arena, ini_entries *entries,
               struct error *error);

enum ini_separator {
    INI_SINGLE,    // one item
    INI_NAMES,     // spaces or commas
    INI_ARGUMENTS, // spaces, so that an item may have commas inside it
    INI_PHRASES,   // commas, so that an item may have spaces inside it
};

// Appends a value's items. In globs, what was escaped keeps a backslash for fnmatch.
bool ini_decode(const char *text, enum ini_separator separator, bool globs, struct arena *arena,
                string_list *items, struct error *error);

// Appends "key = items" in printable ASCII, on as many lines as it takes. With the same separator,
// ini_decode gives the items back; INI_PHRASES gives globs that match nothing else.
void ini_write(text_buffer *out, const char *key, const char *const *items, size_t count,
               enum ini_separator separator);
