// Calling conventions, which gcc leaves out of its debug information.
#pragma once

#include "headers/probe.h"

// Gives the declared functions, and the function pointers in typedefs, objects and members, their
// conventions. The part must have its symbols and roots, and not be finished.
bool learn_conventions(struct header_source *source, struct part *part,
                       const struct architecture *architecture, struct error *error);
