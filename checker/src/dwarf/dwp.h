// A .dwp file, which holds the sections of many .dwo files end to end (DWARF 5, section 7.3.5).
#pragma once

#include "dwarf/unit_headers.h"

struct dwp_index {
    unsigned version;
    uint64_t columns, rows;
    struct bytes table; // the columns' ids, then each row's offsets, then each row's sizes
};

struct dwp {
    struct debug_file *whole; // NULL if there is none
    unit_section_list unit_sections;
    struct dwp_index compile_units, type_units;
    struct map row_by_signature;
    // A type unit has the abbreviations of the compile unit that it came with.
    struct map type_row_by_abbreviations;
    uint32_t *next_type_row;
};

// `file->owned` is open. `dwp` must be zeroed, and needs dwp_deinit on failure too.
bool dwp_open(struct dwp *dwp, struct debug_info *info, struct debug_file *file,
              struct error *error);
void dwp_deinit(struct dwp *dwp);

bool dwp_has_unit(const struct dwp *dwp, uint64_t signature);
// Makes `file` what the unit's .dwo file was.
bool dwp_extract(const struct dwp *dwp, uint64_t signature, struct arena *arena,
                 struct debug_file *file, unit_section_list *units, struct error *error);
