// The values of a config file: lists, quotes, escapes, and the brackets of C++ names.
#pragma once

#include "util/error.h"
#include "util/text.h"

// Names and phrases are not split inside <...> or (...).
enum ini_separator {
    INI_SINGLE,    // one item
    INI_NAMES,     // spaces or commas
    INI_ARGUMENTS, // spaces, so that an item may have commas inside it
    INI_PHRASES,   // commas, so that an item may have spaces inside it
};

// Appends a value's items. Names and phrases are globs, in which what was escaped, and the star of
// a pointer type, has a backslash for fnmatch.
bool ini_decode(const char *text, enum ini_separator separator, struct arena *arena,
                string_list *items, struct error *error);

// Appends "key = items" in printable ASCII, on as many lines as it takes. With the same separator,
// ini_decode gives the items back, or for names and phrases globs that match nothing else.
void ini_write(text_buffer *out, const char *key, const char *const *items, size_t count,
               enum ini_separator separator);

// The glob that matches the name alone, and the name that such a glob matches.
const char *glob_of_name(struct arena *arena, const char *name);
const char *name_of_glob(struct arena *arena, const char *glob);
