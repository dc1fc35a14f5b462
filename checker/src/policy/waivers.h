// Matches findings with the config's waivers.
#pragma once

#include "policy/config.h"

// Marks the findings whose every subject a current waiver covers, with the same rule and values.
void waivers_apply(struct config *config, struct comparison *comparison);
