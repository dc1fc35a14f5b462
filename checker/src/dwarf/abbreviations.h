// Abbreviation tables, compiled so that one pass over an entry picks out all that we use.
#pragma once

#include "dwarf/cursor.h"
#include "util/vec.h"

enum attribute {
    ATTR_IGNORED,
    ATTR_SIBLING,
    ATTR_NAME,
    ATTR_LINKAGE_NAME,
    ATTR_TYPE,
    ATTR_BYTE_SIZE,
    ATTR_BIT_SIZE,
    ATTR_BIT_OFFSET,
    ATTR_DATA_BIT_OFFSET,
    ATTR_LOCATION, // of a variable or a member
    ATTR_ALIGNMENT,
    ATTR_ENCODING,
    ATTR_ENDIANITY,
    ATTR_VALUE,
    ATTR_COUNT,
    ATTR_UPPER_BOUND,
    ATTR_VECTOR,
    ATTR_PROTOTYPED,
    ATTR_CONVENTION,
    ATTR_DECLARATION,
    ATTR_EXTERNAL,
    ATTR_ORIGIN,
    ATTR_SPECIFICATION,
    ATTR_SIGNATURE,
    ATTR_IMPORT,
    ATTR_LOW_PC,
    ATTR_HIGH_PC,
    ATTR_RANGES,
    ATTR_LANGUAGE,
    ATTR_PRODUCER,
    ATTR_COMP_DIR,
    ATTR_DWO_NAME,
    ATTR_DWO_ID,
    ATTR_STR_OFFSETS_BASE,
    ATTR_ADDR_BASE,
    ATTR_RANGES_BASE,
    ATTR_DECL_FILE,
    ATTR_ARTIFICIAL,
    ATTR_VIRTUALITY,
    ATTR_VTABLE_SLOT,
    ATTR_CONTAINING_TYPE,
    ATTR_DEFAULTED,
    ATTR_DELETED,
    ATTR_ACCESSIBILITY,
    ATTR_ENUM_CLASS,
    ATTR_LOWER_BOUND,
    ATTR_DATA_LOCATION,
    ATTR_RANK,
    ATTR_ALLOCATED,
    ATTR_ASSOCIATED,
    ATTR_FRAME_BASE,
    ATTR_STMT_LIST,
    ATTR_LOCLISTS_BASE,
    ATTR_NORETURN,
    ATTR_LIMIT,
};

enum operation {
    READ_FIXED, // `size` bytes, or with none `constant`
    READ_WIDE,  // 16 bytes, which we never use
    READ_ULEB,
    READ_SLEB,
    READ_STRING,
    READ_BLOCK,    // with a length of `size` bytes, or a ULEB if that is 0
    READ_IMPLICIT, // nothing: the value is at offset `constant` of .debug_abbrev
    READ_INDIRECT,
    READ_UNKNOWN,
};

struct step {
    uint8_t operation, attribute, size;
    uint8_t skip; // bytes of ignored attributes that come first
    uint16_t form;
    uint32_t constant;
};

#define VARIABLE_SIZE UINT32_MAX

struct abbreviation {
    uint64_t code;
    uint64_t attributes; // 1 << ATTR_*
    uint32_t first_step, step_count;
    uint32_t fixed_size; // of all its attributes, or VARIABLE_SIZE
    uint16_t tag;
    bool has_children;
    uint8_t last_skip;
};

// The sizes of forms depend on these.
struct unit_format {
    uint8_t version, address_size, offset_size;
};

struct abbreviation_table {
    struct bytes section;
    uint64_t offset;
    struct unit_format format;
    VEC(struct abbreviation) entries; // by code
    VEC(struct step) steps;
};

// Reads the table that `section`, `offset` and `format` describe. False if it is cut short.
bool abbreviations_compile(struct abbreviation_table *table);
void abbreviations_deinit(struct abbreviation_table *table);
const struct abbreviation *abbreviations_search(const struct abbreviation_table *table,
                                                uint64_t code);
struct step step_for_form(uint64_t form, struct unit_format format);

// Compilers number them from 1 without gaps.
static inline const struct abbreviation *abbreviations_find(const struct abbreviation_table *table,
                                                            uint64_t code)
{
    if (code - 1 < table->entries.count && table->entries.items[code - 1].code == code)
        return &table->entries.items[code - 1];
    return abbreviations_search(table, code);
}
