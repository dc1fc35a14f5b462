// Finds the units in one file.
#pragma once

#include "dwarf/units.h"

struct unit_section {
    struct bytes bytes;
    bool holds_types; // .debug_types, which DWARF 5 folded into .debug_info
};

typedef VEC(struct unit_section) unit_section_list;

// Loads the file's DWARF sections, or with `split` its .dwo sections.
bool read_sections(struct debug_info *info, struct debug_file *file, const struct elf_file *elf,
                   bool split, unit_section_list *unit_sections, struct error *error);
bool load_section(const struct elf_section *section, struct bytes *bytes, struct error *error);

// Appends the units. They cannot be read until their abbreviation tables are compiled.
bool read_unit_headers(struct debug_info *info, struct debug_file *file,
                       const unit_section_list *unit_sections, struct error *error);

// Empty for NULL, or if it cannot be unpacked. Any thread may ask.
struct bytes late_section_bytes(struct late_section *late);
