// The values of macros and of `static const` integers.
#pragma once

#include "headers/probe.h"

typedef VEC(const struct name *) name_list;

// Adds an ASK_CONSTANT for each of the macros that could be an integer constant.
bool ask_macro_values(struct probe *probe, struct header_source *source, const name_list *macros,
                      struct error *error);
// Likewise for one name that has a `value`.
void ask_static_value(struct probe *probe, const struct header_source *source,
                      const struct name *name);

// Adds to the part those that were.
void take_constants(const struct probe *probe, struct part *part);
