// Finds the files that hold a binary's debug information. Reaches the network only after
// fetching_enable.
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

// These go by name alone, and give NULL if there is no such file. `separate` may be zeroed.
const char *find_dwo_file(const struct elf_file *binary, const char *build_folder, const char *name,
                          const string_list *dirs, struct arena *arena);
const char *find_dwp_file(const struct elf_file *binary, const struct elf_file *separate,
                          const string_list *dirs, struct arena *arena);
