// Finds the units in one file.
#pragma once

#include "dwarf/units.h"

// Appends the units of the file's DWARF sections, or with `split` of its .dwo sections. They
// cannot be read until their abbreviation tables are compiled.
bool read_unit_headers(struct debug_info *info, struct debug_file *file, const struct elf_file *elf,
                       bool split, struct error *error);

// Whether a DWARF section is compressed in a way that the linked libelf cannot undo.
bool has_unreadable_compression(const struct elf_file *elf);

// Empty for NULL, or if it cannot be unpacked. Any thread may ask.
struct bytes late_section_bytes(struct late_section *late);
