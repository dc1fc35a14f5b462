// Finds the entry that defines each symbol.
#pragma once

#include "dwarf/addresses.h"
#include "elf/symbol_table.h"

struct definition {
    struct die_ref entry; // has the type; `at` is NULL if the symbol has no entry
    struct die_ref code;  // of a function: the entry with its address and its parameters' locations
    const struct unit *scope;    // the compile unit whose tags that type means
    uint32_t declared_alignment; // of a variable
    bool by_address;
    bool is_alias; // the entry has another name
    bool bare;     // no type, parameter or prototype: either void f() or a build with -g1
    bool external, never_returns;
    bool lacks_members; // gfortran lists none for a common block that a module declares
    bool has_no_code;   // nor parameters: clang drops them with a body that is unreachable
};

struct definitions {
    struct definition *by_symbol;
    bool *unit_has_types; // by unit index
    bool *unit_lost_code; // the linker discarded one of its functions
};

// `all_symbols` is .symtab, which knows the other names of an address.
bool definitions_find(struct definitions *found, const struct debug_info *info,
                      const struct part *part, const elf_symbol_list *all_symbols, unsigned jobs,
                      struct error *error);
void definitions_deinit(struct definitions *found);
