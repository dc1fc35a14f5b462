// Symbols that a library leaves to one that it needs. The loader finds them there, so they are
// compared as if the library had them.
#pragma once

#include "input/input.h"

// Adds to `newer` the public symbols of `older` that have moved, with their types. `newer` was
// loaded from `input`; if that is no library, it can only have them from a dump. `neighbours` are
// the other libraries of its release, or NULL.
bool follow_moved_symbols(const struct input *input, const string_list *neighbours,
                          const struct model *older, struct model *newer, struct error *error);

// For a dump, which cannot know what the library once had: adds those that the headers declare or
// the config names. They count once an old side shows that they were the library's.
bool record_moved_symbols(const struct input *input, const string_list *neighbours,
                          struct model *model, struct error *error);
