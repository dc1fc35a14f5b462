// An open shared library, executable or relocatable object, or the objects of a static archive.
#pragma once

#include "model/model.h"

struct elf_file {
    const char *path; // borrowed
    struct Elf *elf;
    struct elf_file *next;  // the archive's next object
    struct Dwfl *relocator; // owns `elf` where `relocated`, in this file and those after it
    struct arena *unpacked; // sections that were compressed with zstd
    bool relocatable, relocated;
    struct architecture architecture;
};

// Whether the file starts like an ELF file. False if it cannot be read.
bool is_elf_file(const char *path);

// Refuses a file whose headers or sections are cut short. Every error names the file.
bool elf_file_open(struct elf_file *file, const char *path, struct error *error);
// Opens objects as if they were linked into one. There is at least one path.
bool elf_objects_open(struct elf_file *first, const string_list *paths, struct error *error);
// Also takes a zeroed file, or one that failed to open.
void elf_file_close(struct elf_file *file);

struct elf_section {
    struct Elf_Scn *handle;
    const char *name;
    uint32_t type, link;
    uint64_t flags;
    struct arena *unpacked;
    size_t packed_header_size;
};

// Steps to the next section; a zeroed one steps to the first.
bool elf_next_section(const struct elf_file *file, struct elf_section *section);

// Starts the exports part: soname, versions and symbols, all with COVERAGE_LOST. For an object,
// or an executable that exports nothing, these are its global symbols.
bool elf_read_exports(const struct elf_file *file, struct part *exports, struct error *error);
