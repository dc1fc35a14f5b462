#include "dwarf/entry_location.h"

#include <dwarf.h>

#include "dwarf/unit_headers.h"

// gcc's, with -gvariable-location-views=incompat5.
enum { LLE_VIEW_PAIR = 9 };

// Each of these three leaves the list at the length of its first expression.

// DWARF 4, section 2.6.2.
static bool enter_old_list(const struct unit *unit, struct cursor *list, uint64_t *start)
{
    unsigned size = unit->format.address_size;
    uint64_t selects_base = size < 8 ? (1ULL << 8 * size) - 1 : UINT64_MAX;
    for (uint64_t base = unit->low_pc;;) {
        uint64_t first = read_fixed(list, size), last = read_fixed(list, size);
        *start = base + first;
        if (first != selects_base)
            return first || last;
        base = last;
    }
}

// The GNU extension of DWARF 4 for .dwo files.
static bool enter_old_split_list(const struct unit *unit, struct cursor *list, uint64_t *start)
{
    for (;;) {
        uint64_t kind = read_fixed(list, 1);
        if (!kind || !unit_indexed_address(unit, read_uleb(list), start))
            return false;
        if (kind == DW_LLE_GNU_start_length_entry)
            return cursor_skip(list, 4);
        if (kind == DW_LLE_GNU_start_end_entry) {
            read_uleb(list);
            return true;
        }
        if (kind != DW_LLE_GNU_base_address_selection_entry)
            return false;
    }
}

// DWARF 5, section 2.6.2.
static bool enter_list(const struct unit *unit, struct cursor *list, uint64_t *start)
{
    unsigned size = unit->format.address_size;
    for (uint64_t base = unit->low_pc;;) {
        switch (read_fixed(list, 1)) {
        case DW_LLE_base_addressx:
            unit_indexed_address(unit, read_uleb(list), &base);
            continue;
        case DW_LLE_base_address:
            base = read_fixed(list, size);
            continue;
        case LLE_VIEW_PAIR:
            read_uleb(list);
            read_uleb(list);
            continue;
        case DW_LLE_startx_endx:
        case DW_LLE_startx_length:
            unit_indexed_address(unit, read_uleb(list), start);
            break;
        case DW_LLE_offset_pair:
            *start = base + read_uleb(list);
            break;
        case DW_LLE_start_length:
            *start = read_fixed(list, size);
            break;
        case DW_LLE_start_end:
            *start = read_fixed(list, size);
            return cursor_skip(list, size);
        case DW_LLE_default_location:
            return true;
        default:
            return false;
        }
        read_uleb(list);
        return true;
    }
}

static struct cursor find_list(const struct die *parameter)
{
    const struct unit *unit = parameter->ref.unit;
    bool big_endian = unit->file->big_endian;
    struct bytes section =
        late_section_bytes(unit->format.version >= 5 ? unit->file->loclists : unit->file->loc);
    uint64_t offset = die_offset(parameter, ATTR_LOCATION);
    if (parameter->forms[ATTR_LOCATION] == DW_FORM_loclistx) {
        unsigned size = unit->format.offset_size;
        struct cursor entry = cursor_at(section, unit->loclists_base + offset * size, big_endian);
        offset = unit->loclists_base + read_fixed(&entry, size);
        if (entry.overrun)
            return entry;
    }
    return cursor_at(section, offset, big_endian);
}

// Leaves `start` alone if the expression holds everywhere.
static bool first_location(const struct die *parameter, uint64_t *start, struct cursor *expression)
{
    if (!die_has(parameter, ATTR_LOCATION))
        return false;
    if (die_block(parameter, ATTR_LOCATION, expression))
        return expression->at != expression->end;
    const struct unit *unit = parameter->ref.unit;
    bool standard = unit->format.version >= 5;
    struct cursor list = find_list(parameter);
    if (!list.at || list.overrun)
        return false;
    if (!(standard                           ? enter_list(unit, &list, start)
          : unit->address_file != unit->file ? enter_old_split_list(unit, &list, start)
                                             : enter_old_list(unit, &list, start)))
        return false;
    uint64_t length = standard ? read_uleb(&list) : read_fixed(&list, 2);
    *expression = list;
    cursor_skip(&list, length);
    expression->end = list.at;
    return length && !list.overrun;
}

bool entry_location(const struct die *parameter, struct cursor *expression)
{
    uint64_t start;
    return first_location(parameter, &start, expression);
}

bool location_from(const struct die *parameter, uint64_t address, struct cursor *expression)
{
    uint64_t start = address;
    return first_location(parameter, &start, expression) && start == address;
}
