// The oracle's report.
#pragma once

#include "batch.h"

// Prints the tables, and lists each false pass of abigate's, or with `verbose` every pair. Returns
// the number of false passes with headers.
unsigned print_tally(const struct batch *batches, size_t count, bool has_abidiff, bool verbose);
