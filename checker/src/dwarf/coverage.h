// Decides which symbols have a type, which never had one, and which have lost theirs.
#pragma once

#include "dwarf/definitions.h"

// Sets each symbol's coverage, and the part's `unknown` and `lost_cause`.
void decide_coverage(struct part *part, const struct debug_info *info,
                     const struct definitions *definitions, const elf_symbol_list *all_symbols);
