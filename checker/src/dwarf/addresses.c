#include "dwarf/addresses.h"

#include <dwarf.h>

// DWARF 4, section 2.17.3.
static void read_old_ranges(const struct unit *unit, uint64_t offset, range_list *ranges)
{
    unsigned size = unit->format.address_size;
    bool split = unit->address_file != unit->file;
    struct cursor list =
        cursor_at(unit->address_file->sections[DEBUG_RANGES],
                  offset + (split ? unit->ranges_base : 0), unit->file->big_endian);
    for (uint64_t base = unit->low_pc;;) {
        uint64_t start = read_fixed(&list, size), end = read_fixed(&list, size);
        if (!start && !end)
            return;
        if (start == UINT64_MAX >> (64 - 8 * size))
            base = end;
        else
            VEC_PUSH(*ranges, (struct address_range){base + start, base + end});
    }
}

static uint64_t read_address(const struct unit *unit, struct cursor *list, bool indexed)
{
    uint64_t address = 0;
    if (!indexed)
        return read_fixed(list, unit->format.address_size);
    unit_indexed_address(unit, read_uleb(list), &address);
    return address;
}

// DWARF 5, section 2.17.3.
static void read_range_list(const struct unit *unit, uint64_t offset, range_list *ranges)
{
    struct cursor list =
        cursor_at(unit->file->sections[DEBUG_RNGLISTS], offset, unit->file->big_endian);
    for (uint64_t base = unit->low_pc;;) {
        uint64_t kind = read_fixed(&list, 1);
        struct address_range range;
        switch (kind) {
        case DW_RLE_base_addressx:
        case DW_RLE_base_address:
            base = read_address(unit, &list, kind == DW_RLE_base_addressx);
            continue;
        case DW_RLE_startx_endx:
        case DW_RLE_start_end:
            range.start = read_address(unit, &list, kind == DW_RLE_startx_endx);
            range.end = read_address(unit, &list, kind == DW_RLE_startx_endx);
            break;
        case DW_RLE_startx_length:
        case DW_RLE_start_length:
            range.start = read_address(unit, &list, kind == DW_RLE_startx_length);
            range.end = range.start + read_uleb(&list);
            break;
        case DW_RLE_offset_pair:
            range.start = base + read_uleb(&list);
            range.end = base + read_uleb(&list);
            break;
        default:
            return;
        }
        VEC_PUSH(*ranges, range);
    }
}

void die_ranges(const struct die *die, range_list *ranges)
{
    const struct unit *unit = die->ref.unit;
    if (!die_has(die, ATTR_RANGES)) {
        struct address_range range;
        if (!die_address(die, ATTR_LOW_PC, &range.start))
            return;
        if (!die_address(die, ATTR_HIGH_PC, &range.end))
            range.end = range.start + die_number(die, ATTR_HIGH_PC);
        VEC_PUSH(*ranges, range);
        return;
    }
    uint64_t offset = die_offset(die, ATTR_RANGES);
    if (die->forms[ATTR_RANGES] == DW_FORM_rnglistx) {
        struct cursor entry = cursor_at(unit->file->sections[DEBUG_RNGLISTS],
                                        unit->ranges_base + offset * unit->format.offset_size,
                                        unit->file->big_endian);
        offset = unit->ranges_base + read_fixed(&entry, unit->format.offset_size);
    }
    if (unit->format.version >= 5)
        read_range_list(unit, offset, ranges);
    else
        read_old_ranges(unit, offset, ranges);
}

bool variable_address(const struct die *die, uint64_t *address, bool *thread_local)
{
    const struct unit *unit = die->ref.unit;
    struct cursor expression;
    if (!die_block(die, ATTR_LOCATION, &expression))
        return false;
    uint64_t operation = read_fixed(&expression, 1);
    switch (operation) {
    case DW_OP_addr:
        *address = read_address(unit, &expression, false);
        break;
    case DW_OP_addrx:
    case DW_OP_constx:
    case DW_OP_GNU_addr_index:
    case DW_OP_GNU_const_index:
        *address = read_address(unit, &expression, true);
        break;
    case DW_OP_const4u:
    case DW_OP_const8u:
        *address = read_fixed(&expression, operation == DW_OP_const4u ? 4 : 8);
        break;
    default:
        return false;
    }
    uint64_t next = expression.at == expression.end ? 0 : read_fixed(&expression, 1);
    *thread_local = next == DW_OP_form_tls_address || next == DW_OP_GNU_push_tls_address;
    // Merged globals are placed at an offset from one address.
    if (next == DW_OP_plus_uconst)
        *address += read_uleb(&expression);
    return !expression.overrun && expression.at == expression.end &&
           (!next || *thread_local || next == DW_OP_plus_uconst);
}
