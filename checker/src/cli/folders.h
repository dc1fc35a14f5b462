// Compares two releases, each a folder or a package, library by library.
#pragma once

#include "cli/options.h"
#include "compare/compare.h"
#include "policy/result.h"

// The releases are the two operands. Adds sections to `result`; the caller applies the policy.
bool diff_folders(const struct options *options, const struct compare_options *compare,
                  struct result *result, struct error *error);
