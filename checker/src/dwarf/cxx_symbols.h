// Which of a C++ library's exports programs depend on. Most weak ones are copies of inline
// functions and template instances, which come and go with the optimiser.
#pragma once

#include "dwarf/definitions.h"
#include "dwarf/scopes.h"
#include "dwarf/source_files.h"

// Sets `is_copy`, `is_explicit` and `is_internal`, and gives each vtable and typeinfo its class as
// its definition. Appends the indexes of the symbols whose class only a source file defines.
void classify_cxx_symbols(struct part *part, struct definitions *definitions,
                          struct scope_index *index, struct source_files *files,
                          type_list *of_source_classes);

// `all_symbols` is .symtab. It alone tells a variable that became hidden from one that is no longer
// instantiated.
void find_hidden_state(struct part *part, const elf_symbol_list *all_symbols);
