// An object's DWARF is full of zeros until it is relocated. Each section also gets an address,
// which lets symbols be matched as in a linked file.
#pragma once

#include "elf/elf_file.h"

// Relocates an object and those that follow it, each to addresses of its own.
bool elf_relocate(struct elf_file *first, struct error *error);
