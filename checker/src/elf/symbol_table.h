// The entries of .symtab or .dynsym.
#pragma once

#include "elf/elf_file.h"

struct elf_symbol {
    const char *name;
    uint64_t address; // of the first instruction or byte; an offset for thread-local storage
    uint64_t size;
    uint8_t type, binding, visibility; // STT_*, STB_*, STV_*
    bool defined, absolute, read_only;
    bool relocated, relocated_in_place; // see elf_mark_relocated
    bool looked_up, reached_directly;   // see self_binding.h
};

// In the table's order, so that an index is the symbol's own.
typedef VEC(struct elf_symbol) elf_symbol_list;

// `table_type` is SHT_SYMTAB or SHT_DYNSYM. A file without that table gives no symbols.
bool elf_read_symbol_table(const struct elf_file *file, uint32_t table_type,
                           elf_symbol_list *symbols, struct error *error);

// Marks the entries of .dynsym that a dynamic relocation names, which the loader looks up. In a
// program, one that is relocated in place is the copy of a library's object, on any machine.
bool elf_mark_relocated(const struct elf_file *file, elf_symbol_list *symbols, struct error *error);
