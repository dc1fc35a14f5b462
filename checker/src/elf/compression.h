// Compressed sections. libelf undoes zlib; zstd is beyond the versions before 0.189.
#pragma once

#include "elf/elf_file.h"

// Afterwards elf_getdata gives the plain bytes. Not for two threads at once on one file.
bool elf_unpack_section(const struct elf_section *section, struct error *error);

bool elf_has_zstd_sections(const struct elf_file *file);
// For libdw, which would pass them over.
bool elf_unpack_zstd_sections(const struct elf_file *file, struct error *error);
