// Finds the files that hold a binary's debug information. Never reaches the network.
#pragma once

#include "elf/elf_file.h"

bool elf_has_dwarf(const struct elf_file *file);

// By build-id, then by .gnu_debuglink; a file that does not match is passed over. On failure
// `missing` says what was looked for and how to get it. `dirs` may be NULL.
bool open_separate_debug_file(const struct elf_file *file, const string_list *dirs,
                              struct arena *arena, struct elf_file *found, struct error *missing);

// The file that dwz moved shared entries to. Succeeds with `found->elf` NULL if none is named.
bool open_supplementary_file(const struct elf_file *file, const string_list *dirs,
                             struct arena *arena, struct elf_file *found, struct error *missing);
