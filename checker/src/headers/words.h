// The words of a header that is not compiled, or not with the macros that it needs.
#pragma once

#include "model/model.h"

// Adds those that `words` lacks, as copies in the arena. A file that is no text has none.
void collect_words(const char *path, struct arena *arena, struct name_map *words);

// Makes public each export that the words name. A C++ one needs a word for each of its scopes.
void mark_named_exports(const struct name_map *words, bool with_cxx, struct part *exports);
