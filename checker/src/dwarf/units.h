// All the units that describe one binary: its own, its .dwo files' and its dwz file's.
// Nothing changes once they are open, so threads share them without locks.
#pragma once

#include "dwarf/abbreviations.h"
#include "elf/elf_file.h"

enum section_id {
    DEBUG_ABBREV,
    DEBUG_STR,
    DEBUG_LINE_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_ADDR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_LINE,
    DEBUG_INFO, // the one that references count from; an object can have more
    DEBUG_SECTION_COUNT,
};

// A large section that many runs never read, and so is unpacked on first use.
struct late_section {
    struct elf_section section;
    struct bytes bytes;
    _Atomic bool loaded;
};

struct debug_file {
    const char *path;
    struct elf_file owned; // zeroed if the caller opened it
    bool big_endian;
    struct bytes sections[DEBUG_SECTION_COUNT];
    struct late_section *loc, *loclists; // NULL if there is none
    size_t first_unit, unit_count;       // those of sections[DEBUG_INFO]
};

enum unit_role {
    UNIT_COMPILE,
    UNIT_PARTIAL, // part of each unit that imports it
    UNIT_TYPE,
    UNIT_SKELETON, // stands for a unit in a .dwo file
};

struct unit {
    const struct debug_info *info;
    const struct debug_file *file;
    const struct debug_file *address_file; // the skeleton's, for a split unit
    const struct abbreviation_table *abbreviations;
    const uint8_t *start, *root, *end;
    const uint8_t *type; // the entry that a type unit is for
    size_t index;
    struct unit_format format;
    enum unit_role role;
    enum language language;
    const char *name, *producer; // never NULL
    uint64_t signature;          // of a type unit, or what pairs a skeleton with its .dwo
    uint64_t low_pc, str_offsets_base, addr_base, ranges_base, loclists_base;
    struct bytes lines; // from the start of the line table that names its files; may be empty
    const char *folder; // where it was compiled; may be NULL
    bool is_from_clang;
};

struct debug_info {
    struct arena arena;
    VEC(struct debug_file *) files;
    VEC(struct unit *) units;
    VEC(struct abbreviation_table *) tables;
    const struct debug_file *supplementary;
    struct map by_signature;  // 1 + the index of a type unit
    struct elf_file separate; // the debug file, if the binary is stripped
    const char *missing;      // what could not be found or read, and how to get it
};

// Finding nothing is no error: there are no units then, and `missing` says why.
bool debug_info_open(struct debug_info *info, const struct elf_file *binary,
                     const string_list *debug_dirs, unsigned jobs, struct error *error);
void debug_info_close(struct debug_info *info);
