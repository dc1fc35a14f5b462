// How a library reaches the objects that it exports. A program that uses one has its own copy, and
// the library sees that copy only if it asks the loader for the address.
#pragma once

#include <elf.h>

#include "elf/symbol_table.h"

static inline bool is_writable_object(const struct elf_symbol *symbol)
{
    return symbol->defined && !symbol->absolute && !symbol->read_only && symbol->size &&
           (symbol->type == STT_OBJECT || symbol->type == STT_COMMON);
}

// Follows elf_mark_relocated. Sets `looked_up` for every name of a writable object that is
// relocated under one of them.
void elf_mark_looked_up(elf_symbol_list *symbols);

// Follows elf_mark_looked_up. Sets `reached_directly` for the other writable objects whose address
// is in the file's data or code. Returns false if it cannot read this machine's code, so that some
// may be missed.
bool elf_mark_reached_directly(const struct elf_file *file, elf_symbol_list *symbols);
