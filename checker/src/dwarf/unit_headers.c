#include "dwarf/unit_headers.h"

#include <dwarf.h>
#include <gelf.h>
#include <pthread.h>

#include "elf/compression.h"

static bool is_section(const char *name, const char *kind, bool split)
{
    const char *rest = starts_with(name, ".debug_")    ? name + strlen(".debug_")
                       : starts_with(name, ".zdebug_") ? name + strlen(".zdebug_")
                                                       : "";
    return starts_with(rest, kind) && same_text(rest + strlen(kind), split ? ".dwo" : "");
}

bool load_section(const struct elf_section *section, struct bytes *bytes, struct error *error)
{
    if (!elf_unpack_section(section, error))
        return false;
    const Elf_Data *data = elf_getdata(section->handle, NULL);
    *bytes = (struct bytes){data->d_buf, data->d_buf ? data->d_size : 0};
    return true;
}

struct bytes late_section_bytes(struct late_section *late)
{
    static pthread_mutex_t libelf_lock = PTHREAD_MUTEX_INITIALIZER;
    if (late && !late->loaded) {
        struct error unreadable;
        pthread_mutex_lock(&libelf_lock);
        if (!late->loaded)
            load_section(&late->section, &late->bytes, &unreadable);
        late->loaded = true;
        pthread_mutex_unlock(&libelf_lock);
    }
    return late ? late->bytes : (struct bytes){0};
}

static const struct abbreviation_table *table_for(struct debug_info *info, struct map *tables,
                                                  const struct unit *unit, uint64_t offset)
{
    struct unit_format format = unit->format;
    uint64_t key =
        offset << 16 | (format.version == 2) << 8 | format.address_size << 4 | format.offset_size;
    uint32_t *number = map_slot(tables, key);
    if (!*number) {
        struct abbreviation_table table = {
            .section = unit->file->sections[DEBUG_ABBREV], .offset = offset, .format = format};
        VEC_PUSH(info->tables, arena_copy(&info->arena, &table, 1, sizeof table));
        *number = (uint32_t)info->tables.count;
    }
    return info->tables.items[*number - 1];
}

// DWARF 5, section 7.5.1. Returns what is wrong, or NULL.
static const char *read_header(struct cursor *section, bool holds_types, struct unit *unit,
                               uint64_t *abbreviation_offset)
{
    unit->start = section->at;
    uint64_t length = read_fixed(section, 4);
    unit->format.offset_size = length == UINT32_MAX ? 8 : 4;
    if (length == UINT32_MAX)
        length = read_fixed(section, 8);
    struct cursor header = *section;
    if (section->overrun || !cursor_skip(section, length))
        return "runs past the end of its section";
    unit->end = header.end = section->at;

    uint64_t version = read_fixed(&header, 2);
    if (version < 2 || version > 5)
        return "is not DWARF 2, 3, 4 or 5";
    unit->format.version = (uint8_t)version;
    uint64_t kind = holds_types ? DW_UT_type : DW_UT_compile;
    if (version == 5) {
        kind = read_fixed(&header, 1);
        unit->format.address_size = (uint8_t)read_fixed(&header, 1);
    }
    *abbreviation_offset = read_fixed(&header, unit->format.offset_size);
    if (version < 5)
        unit->format.address_size = (uint8_t)read_fixed(&header, 1);
    if (kind < DW_UT_compile || kind > DW_UT_split_type)
        return "is of an unknown kind";
    if (kind != DW_UT_compile && kind != DW_UT_partial)
        unit->signature = read_fixed(&header, 8);
    if (kind == DW_UT_type || kind == DW_UT_split_type) {
        uint64_t type_offset = read_fixed(&header, unit->format.offset_size);
        if (type_offset >= (uint64_t)(unit->end - unit->start))
            return "has its type outside it";
        unit->type = unit->start + type_offset;
        unit->role = UNIT_TYPE;
    }
    unit->root = header.at;
    bool sound = !header.overrun && unit->format.address_size >= 2 &&
                 unit->format.address_size <= 8 &&
                 *abbreviation_offset < unit->file->sections[DEBUG_ABBREV].size;
    return sound ? NULL : "has a corrupt header";
}

static bool read_section_units(struct debug_info *info, const struct debug_file *file,
                               struct unit_section section, struct map *tables, struct error *error)
{
    for (struct cursor cursor = cursor_at(section.bytes, 0, file->big_endian);
         cursor.at != cursor.end;) {
        struct unit unit = {.info = info,
                            .file = file,
                            .address_file = file,
                            .index = info->units.count,
                            .name = "",
                            .producer = ""};
        uint64_t abbreviation_offset = 0;
        const char *fault = read_header(&cursor, section.holds_types, &unit, &abbreviation_offset);
        if (fault)
            return FAIL(error, "the unit at 0x%tx of .debug_%s %s",
                        unit.start - section.bytes.start, section.holds_types ? "types" : "info",
                        fault);
        unit.abbreviations = table_for(info, tables, &unit, abbreviation_offset);
        VEC_PUSH(info->units, arena_copy(&info->arena, &unit, 1, sizeof unit));
        if (unit.role == UNIT_TYPE && !map_get(&info->by_signature, unit.signature))
            *map_slot(&info->by_signature, unit.signature) = (uint32_t)info->units.count;
    }
    return true;
}

// With a last byte that ends a string, no string needs its own check.
static bool ends_a_string(struct bytes section)
{
    return !section.size || !section.start[section.size - 1];
}

bool read_sections(struct debug_info *info, struct debug_file *file, const struct elf_file *elf,
                   bool split, unit_section_list *unit_sections, struct error *error)
{
    static const char *const kinds[] = {"abbrev", "str",    "line_str", "str_offsets",
                                        "addr",   "ranges", "rnglists", "line"};
    file->path = elf->path;
    file->big_endian = elf->architecture.big_endian;
    for (struct elf_section section = {0}; elf_next_section(elf, &section);) {
        if (section.type == SHT_NOBITS)
            continue;
        for (size_t id = 0; id < COUNT_OF(kinds); id++)
            if (is_section(section.name, kinds[id], split) &&
                !load_section(&section, &file->sections[id], error))
                return false;
        struct late_section late = {.section = section};
        if (is_section(section.name, "loc", split))
            file->loc = arena_copy(&info->arena, &late, 1, sizeof late);
        if (is_section(section.name, "loclists", split))
            file->loclists = arena_copy(&info->arena, &late, 1, sizeof late);
        struct unit_section units = {.holds_types = is_section(section.name, "types", split)};
        if (!units.holds_types && !is_section(section.name, "info", split))
            continue;
        if (!load_section(&section, &units.bytes, error))
            return false;
        VEC_PUSH(*unit_sections, units);
        if (!units.holds_types && !(section.flags & SHF_GROUP))
            file->sections[DEBUG_INFO] = units.bytes;
    }
    if (!ends_a_string(file->sections[DEBUG_STR]) || !ends_a_string(file->sections[DEBUG_LINE_STR]))
        return FAIL(error, "the last string of .debug_str or .debug_line_str is cut short");
    return true;
}

bool read_unit_headers(struct debug_info *info, struct debug_file *file,
                       const unit_section_list *unit_sections, struct error *error)
{
    CLEANUP(map_deinit) struct map tables = {0};
    FOR_EACH (section, *unit_sections) {
        size_t first = info->units.count;
        if (!read_section_units(info, file, *section, &tables, error))
            return false;
        if (section->bytes.start == file->sections[DEBUG_INFO].start) {
            file->first_unit = first;
            file->unit_count = info->units.count - first;
        }
    }
    return true;
}
