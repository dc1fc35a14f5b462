#include "dwarf/dwp.h"

#include <dwarf.h>

// Version 2, the GNU extension to DWARF 4, has these where version 5 has none or others.
enum { COLUMN_TYPES = 2, COLUMN_LOCATIONS = 5, COLUMN_RNGLISTS = 8, MOST_COLUMNS = 16 };

struct extent {
    uint64_t offset, size;
};

static uint64_t table_word(const struct dwp *dwp, const struct dwp_index *index, uint64_t at)
{
    struct cursor cursor = cursor_at(index->table, 4 * at, dwp->whole->big_endian);
    return read_fixed(&cursor, 4);
}

// Rows count from 1.
static struct extent contribution(const struct dwp *dwp, const struct dwp_index *index,
                                  uint64_t row, unsigned id)
{
    for (uint64_t column = 0; column < index->columns; column++)
        if (table_word(dwp, index, column) == id)
            return (struct extent){
                table_word(dwp, index, row * index->columns + column),
                table_word(dwp, index, (index->rows + row) * index->columns + column)};
    return (struct extent){0};
}

// `rows` may be NULL.
static bool read_index(const struct dwp *dwp, struct bytes section, struct dwp_index *index,
                       struct map *rows)
{
    if (!section.size)
        return true;
    struct cursor cursor = cursor_at(section, 0, dwp->whole->big_endian);
    // Version 2 is four bytes, and version 5 two with two of padding.
    uint64_t version = read_fixed(&cursor, 2);
    index->version = (unsigned)(version | read_fixed(&cursor, 2));
    index->columns = read_fixed(&cursor, 4);
    index->rows = read_fixed(&cursor, 4);
    uint64_t slots = read_fixed(&cursor, 4);
    struct cursor signatures = cursor;
    cursor_skip(&cursor, 8 * slots);
    for (uint64_t slot = 0; slot < slots && !cursor.overrun; slot++) {
        uint64_t signature = read_fixed(&signatures, 8), row = read_fixed(&cursor, 4);
        if (row > index->rows)
            return false;
        if (row && rows)
            *map_slot(rows, signature) = (uint32_t)row;
    }
    index->table = (struct bytes){cursor.at, (size_t)(cursor.end - cursor.at)};
    return !cursor.overrun && (index->version == 2 || index->version == 5) &&
           index->columns <= MOST_COLUMNS && (index->columns || !index->rows) &&
           4 * index->columns * (2 * index->rows + 1) <= index->table.size;
}

static bool read_indexes(struct dwp *dwp, struct error *error)
{
    for (struct elf_section section = {0}; elf_next_section(&dwp->whole->owned, &section);) {
        bool compiled = same_text(section.name, ".debug_cu_index");
        struct bytes bytes;
        if (!compiled && !same_text(section.name, ".debug_tu_index"))
            continue;
        if (!load_section(&section, &bytes, error))
            return false;
        if (!read_index(dwp, bytes, compiled ? &dwp->compile_units : &dwp->type_units,
                        compiled ? &dwp->row_by_signature : NULL))
            return FAIL(error, "corrupt section %s", section.name);
    }
    return true;
}

bool dwp_open(struct dwp *dwp, struct debug_info *info, struct debug_file *file,
              struct error *error)
{
    dwp->whole = file;
    if (!read_sections(info, file, &file->owned, true, &dwp->unit_sections, error) ||
        !read_indexes(dwp, error))
        return FAIL_IN(error, "%s", file->path);
    dwp->next_type_row = allocate(dwp->type_units.rows + 1, sizeof *dwp->next_type_row);
    for (uint32_t row = (uint32_t)dwp->type_units.rows; row; row--) {
        uint32_t *first = map_slot(&dwp->type_row_by_abbreviations,
                                   contribution(dwp, &dwp->type_units, row, DW_SECT_ABBREV).offset);
        dwp->next_type_row[row] = *first;
        *first = row;
    }
    return true;
}

void dwp_deinit(struct dwp *dwp)
{
    free(dwp->unit_sections.items);
    free(dwp->next_type_row);
    map_deinit(&dwp->row_by_signature);
    map_deinit(&dwp->type_row_by_abbreviations);
}

bool dwp_has_unit(const struct dwp *dwp, uint64_t signature)
{
    return map_get(&dwp->row_by_signature, signature);
}

static bool narrow(struct bytes *bytes, struct extent extent)
{
    if (extent.offset + extent.size > bytes->size)
        return false;
    *bytes = (struct bytes){extent.size ? bytes->start + extent.offset : NULL, extent.size};
    return true;
}

static bool narrow_late(struct late_section **section, struct extent extent, struct arena *arena)
{
    if (!*section)
        return true;
    struct late_section part = {.bytes = late_section_bytes(*section), .loaded = true};
    bool fits = narrow(&part.bytes, extent);
    *section = arena_copy(arena, &part, 1, sizeof part);
    return fits;
}

static bool add_type_units(const struct dwp *dwp, uint64_t abbreviations, unit_section_list *units)
{
    const struct dwp_index *index = &dwp->type_units;
    struct unit_section all = {.holds_types = index->version == 2};
    FOR_EACH (section, dwp->unit_sections)
        if (section->holds_types == all.holds_types)
            all = *section;
    for (uint32_t row = map_get(&dwp->type_row_by_abbreviations, abbreviations); row;
         row = dwp->next_type_row[row]) {
        VEC_PUSH(*units, all);
        if (!narrow(&VEC_LAST(*units).bytes,
                    contribution(dwp, index, row, all.holds_types ? COLUMN_TYPES : DW_SECT_INFO)))
            return false;
    }
    return true;
}

bool dwp_extract(const struct dwp *dwp, uint64_t signature, struct arena *arena,
                 struct debug_file *file, unit_section_list *units, struct error *error)
{
    static const unsigned columns[DEBUG_SECTION_COUNT] = {
        [DEBUG_INFO] = DW_SECT_INFO,        [DEBUG_ABBREV] = DW_SECT_ABBREV,
        [DEBUG_LINE] = DW_SECT_LINE,        [DEBUG_STR_OFFSETS] = DW_SECT_STR_OFFSETS,
        [DEBUG_RNGLISTS] = COLUMN_RNGLISTS,
    };
    const struct dwp_index *index = &dwp->compile_units;
    uint32_t row = map_get(&dwp->row_by_signature, signature);
    *file = *dwp->whole;
    file->owned = (struct elf_file){0};
    bool fits = true;
    for (size_t id = 0; id < DEBUG_SECTION_COUNT; id++)
        if (columns[id] && file->sections[id].size)
            fits &= narrow(&file->sections[id], contribution(dwp, index, row, columns[id]));
    VEC_PUSH(*units, (struct unit_section){.bytes = file->sections[DEBUG_INFO]});
    return (fits &&
            narrow_late(index->version == 2 ? &file->loc : &file->loclists,
                        contribution(dwp, index, row, COLUMN_LOCATIONS), arena) &&
            add_type_units(dwp, contribution(dwp, index, row, DW_SECT_ABBREV).offset, units)) ||
           FAIL(error, "%s: its index leads outside a section", file->path);
}
