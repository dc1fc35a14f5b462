// `diff --used-by`: the programs that each change reaches.
#pragma once

#include "cli/options.h"
#include "policy/result.h"

// Follows the policy's verdict on the findings. Does nothing without --used-by.
bool list_users(const struct options *options, struct result *result, struct error *error);
