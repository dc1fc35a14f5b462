// Finds the line of [public] that would settle a break.
#pragma once

#include "compare/compare.h"
#include "policy/result.h"

// Fills the `suggestion` of the breaks that need a waiver. It compares the section's models again
// with each kind of line added, so a line that it suggests is one that works.
void suggest_keys(struct section *section, const struct compare_options *options);
