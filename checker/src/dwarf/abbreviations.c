#include "dwarf/abbreviations.h"

#include <dwarf.h>

static enum attribute attribute_for(uint64_t name)
{
    static const uint8_t standard[] = {
        [DW_AT_sibling] = ATTR_SIBLING,
        [DW_AT_name] = ATTR_NAME,
        [DW_AT_linkage_name] = ATTR_LINKAGE_NAME,
        [DW_AT_type] = ATTR_TYPE,
        [DW_AT_byte_size] = ATTR_BYTE_SIZE,
        [DW_AT_bit_size] = ATTR_BIT_SIZE,
        [DW_AT_bit_offset] = ATTR_BIT_OFFSET,
        [DW_AT_data_bit_offset] = ATTR_DATA_BIT_OFFSET,
        [DW_AT_location] = ATTR_LOCATION,
        [DW_AT_data_member_location] = ATTR_LOCATION,
        [DW_AT_alignment] = ATTR_ALIGNMENT,
        [DW_AT_encoding] = ATTR_ENCODING,
        [DW_AT_endianity] = ATTR_ENDIANITY,
        [DW_AT_const_value] = ATTR_VALUE,
        [DW_AT_count] = ATTR_COUNT,
        [DW_AT_upper_bound] = ATTR_UPPER_BOUND,
        [DW_AT_prototyped] = ATTR_PROTOTYPED,
        [DW_AT_calling_convention] = ATTR_CONVENTION,
        [DW_AT_declaration] = ATTR_DECLARATION,
        [DW_AT_external] = ATTR_EXTERNAL,
        [DW_AT_abstract_origin] = ATTR_ORIGIN,
        [DW_AT_specification] = ATTR_SPECIFICATION,
        [DW_AT_signature] = ATTR_SIGNATURE,
        [DW_AT_import] = ATTR_IMPORT,
        [DW_AT_low_pc] = ATTR_LOW_PC,
        [DW_AT_high_pc] = ATTR_HIGH_PC,
        [DW_AT_ranges] = ATTR_RANGES,
        [DW_AT_language] = ATTR_LANGUAGE,
        [DW_AT_producer] = ATTR_PRODUCER,
        [DW_AT_comp_dir] = ATTR_COMP_DIR,
        [DW_AT_dwo_name] = ATTR_DWO_NAME,
        [DW_AT_str_offsets_base] = ATTR_STR_OFFSETS_BASE,
        [DW_AT_addr_base] = ATTR_ADDR_BASE,
        [DW_AT_rnglists_base] = ATTR_RANGES_BASE,
        [DW_AT_decl_file] = ATTR_DECL_FILE,
        [DW_AT_artificial] = ATTR_ARTIFICIAL,
        [DW_AT_virtuality] = ATTR_VIRTUALITY,
        [DW_AT_vtable_elem_location] = ATTR_VTABLE_SLOT,
        [DW_AT_containing_type] = ATTR_CONTAINING_TYPE,
        [DW_AT_defaulted] = ATTR_DEFAULTED,
        [DW_AT_deleted] = ATTR_DELETED,
        [DW_AT_accessibility] = ATTR_ACCESSIBILITY,
        [DW_AT_enum_class] = ATTR_ENUM_CLASS,
        [DW_AT_lower_bound] = ATTR_LOWER_BOUND,
        [DW_AT_data_location] = ATTR_DATA_LOCATION,
        [DW_AT_rank] = ATTR_RANK,
        [DW_AT_allocated] = ATTR_ALLOCATED,
        [DW_AT_associated] = ATTR_ASSOCIATED,
        [DW_AT_frame_base] = ATTR_FRAME_BASE,
        [DW_AT_stmt_list] = ATTR_STMT_LIST,
        [DW_AT_loclists_base] = ATTR_LOCLISTS_BASE,
        [DW_AT_noreturn] = ATTR_NORETURN,
    };
    switch (name) {
    case DW_AT_MIPS_linkage_name:
        return ATTR_LINKAGE_NAME;
    case DW_AT_GNU_vector:
        return ATTR_VECTOR;
    case DW_AT_GNU_dwo_name:
        return ATTR_DWO_NAME;
    case DW_AT_GNU_dwo_id:
        return ATTR_DWO_ID;
    case DW_AT_GNU_addr_base:
        return ATTR_ADDR_BASE;
    case DW_AT_GNU_ranges_base:
        return ATTR_RANGES_BASE;
    default:
        return name < COUNT_OF(standard) ? standard[name] : ATTR_IGNORED;
    }
}

static struct step step_of(enum operation operation, uint64_t form, uint8_t size)
{
    return (struct step){.operation = operation, .form = (uint16_t)form, .size = size};
}

// DWARF 5, section 7.5.6, and the GNU forms for split DWARF and dwz.
struct step step_for_form(uint64_t form, struct unit_format format)
{
    switch (form) {
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_flag:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return step_of(READ_FIXED, form, 1);
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return step_of(READ_FIXED, form, 2);
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return step_of(READ_FIXED, form, 3);
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return step_of(READ_FIXED, form, 4);
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sig8:
    case DW_FORM_ref_sup8:
        return step_of(READ_FIXED, form, 8);
    case DW_FORM_data16:
        return step_of(READ_WIDE, form, 0);
    case DW_FORM_addr:
        return step_of(READ_FIXED, form, format.address_size);
    case DW_FORM_ref_addr:
        return step_of(READ_FIXED, form,
                       format.version == 2 ? format.address_size : format.offset_size);
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return step_of(READ_FIXED, form, format.offset_size);
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
        return step_of(READ_ULEB, form, 0);
    case DW_FORM_sdata:
        return step_of(READ_SLEB, form, 0);
    case DW_FORM_string:
        return step_of(READ_STRING, form, 0);
    case DW_FORM_block:
    case DW_FORM_exprloc:
        return step_of(READ_BLOCK, form, 0);
    case DW_FORM_block1:
        return step_of(READ_BLOCK, form, 1);
    case DW_FORM_block2:
        return step_of(READ_BLOCK, form, 2);
    case DW_FORM_block4:
        return step_of(READ_BLOCK, form, 4);
    case DW_FORM_flag_present:
        return (struct step){.operation = READ_FIXED, .form = DW_FORM_flag_present, .constant = 1};
    case DW_FORM_indirect:
        return step_of(READ_INDIRECT, form, 0);
    default:
        return step_of(READ_UNKNOWN, form, 0);
    }
}

// An ignored attribute of a fixed size needs no step of its own.
static void add_step(struct abbreviation_table *table, struct abbreviation *entry, struct step step)
{
    bool fixed = step.operation == READ_FIXED || step.operation == READ_IMPLICIT;
    bool stays_fixed = step.operation == READ_FIXED && entry->fixed_size < UINT16_MAX;
    entry->fixed_size = stays_fixed ? entry->fixed_size + step.size : VARIABLE_SIZE;
    if (step.attribute == ATTR_IGNORED && fixed && entry->last_skip + step.size <= UINT8_MAX) {
        entry->last_skip += step.size;
        return;
    }
    step.skip = entry->last_skip;
    entry->last_skip = 0;
    entry->attributes |= 1ULL << step.attribute;
    entry->step_count++;
    VEC_PUSH(table->steps, step);
}

static struct step implicit_step(const struct abbreviation_table *table, struct cursor *cursor)
{
    uint32_t offset = (uint32_t)(cursor->at - table->section.start);
    uint64_t value = read_leb128(cursor, true);
    return (struct step){.operation = value <= UINT32_MAX ? READ_FIXED : READ_IMPLICIT,
                         .form = DW_FORM_implicit_const,
                         .constant = value <= UINT32_MAX ? (uint32_t)value : offset};
}

static int compare_codes(const void *a, const void *b)
{
    return ORDER(((const struct abbreviation *)a)->code, ((const struct abbreviation *)b)->code);
}

bool abbreviations_compile(struct abbreviation_table *table)
{
    struct cursor cursor = cursor_at(table->section, table->offset, false);
    bool sorted = true;
    for (uint64_t code; (code = read_uleb(&cursor));) {
        struct abbreviation entry = {.code = code, .first_step = (uint32_t)table->steps.count};
        entry.tag = (uint16_t)read_uleb(&cursor);
        entry.has_children = read_fixed(&cursor, 1);
        for (;;) {
            uint64_t name = read_uleb(&cursor), form = read_uleb(&cursor);
            if (!name && !form)
                break;
            struct step step = form == DW_FORM_implicit_const ? implicit_step(table, &cursor)
                                                              : step_for_form(form, table->format);
            step.attribute = attribute_for(name);
            add_step(table, &entry, step);
        }
        sorted &= !table->entries.count || VEC_LAST(table->entries).code < code;
        VEC_PUSH(table->entries, entry);
    }
    if (!sorted)
        VEC_SORT(table->entries, compare_codes);
    return !cursor.overrun;
}

void abbreviations_deinit(struct abbreviation_table *table)
{
    free(table->entries.items);
    free(table->steps.items);
}

const struct abbreviation *abbreviations_search(const struct abbreviation_table *table,
                                                uint64_t code)
{
    const struct abbreviation key = {.code = code};
    if (!table->entries.count)
        return NULL;
    return bsearch(&key, table->entries.items, table->entries.count, sizeof key, compare_codes);
}
