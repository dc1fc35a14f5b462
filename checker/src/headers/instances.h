// The instances of the library's class templates. A compiler makes none that is only pointed at.
#pragma once

#include "headers/constants.h"

// Asks about those, and their constants, that `headers`, or the methods among `exports`, use and
// `asked` lacks. Returns whether there were any. `exports` may be NULL.
bool ask_instances(struct constant_search *constants, const struct part *headers,
                   const struct part *exports, struct name_map *asked);

// The name by which the outline knows it: "List::Node" for "List<int>::Node".
const char *without_arguments(struct arena *arena, const char *name);
