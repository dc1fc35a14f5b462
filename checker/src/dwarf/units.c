#include "dwarf/units.h"

#include <dwarf.h>
#include <inttypes.h>

#include "dwarf/die.h"
#include "dwarf/dwp.h"
#include "elf/debug_files.h"
#include "util/parallel.h"

// DWARF 6 codes that compilers already use.
enum {
    LANG_CXX_17 = 0x2a,
    LANG_CXX_20 = 0x2b,
    LANG_C17 = 0x2c,
    LANG_FORTRAN_18 = 0x2d,
    LANG_CXX_23 = 0x3a,
    LANG_C23 = 0x3e
};

struct opener {
    struct debug_info *info;
    const struct elf_file *binary;
    const string_list *debug_dirs;
    unsigned jobs;
    size_t compiled_tables;
    struct error *error;
    struct dwp dwp;
    bool looked_for_dwp;
};

static enum language language_for(uint64_t code)
{
    switch (code) {
    case DW_LANG_C89:
    case DW_LANG_C:
    case DW_LANG_C99:
    case DW_LANG_C11:
    case LANG_C17:
    case LANG_C23:
    case DW_LANG_ObjC:
        return LANGUAGE_C;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case LANG_CXX_17:
    case LANG_CXX_20:
    case LANG_CXX_23:
        return LANGUAGE_CXX;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case LANG_FORTRAN_18:
        return LANGUAGE_FORTRAN;
    default:
        return LANGUAGE_OTHER;
    }
}

static bool compile_table(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker;
    const struct opener *opener = context;
    struct abbreviation_table *table = opener->info->tables.items[opener->compiled_tables + item];
    return abbreviations_compile(table) ||
           FAIL(error, "the table at 0x%" PRIx64 " of .debug_abbrev is cut short", table->offset);
}

// A split unit has no bases of its own: its tables start right after their headers.
static void inherit_from_skeleton(struct unit *unit, const struct unit *skeleton)
{
    bool standard = unit->format.version >= 5, wide = unit->format.offset_size == 8;
    unit->address_file = skeleton->file;
    unit->addr_base = skeleton->addr_base;
    unit->low_pc = skeleton->low_pc;
    unit->str_offsets_base = !standard ? 0 : wide ? 16 : 8;
    unit->ranges_base = !standard ? skeleton->ranges_base : wide ? 20 : 12;
    unit->loclists_base = wide ? 20 : 12;
}

// A split unit numbers its files as its skeleton does, but a split type unit has a table of its
// own.
static void find_line_table(struct unit *unit, const struct die *root, const struct unit *skeleton)
{
    struct bytes section = unit->file->sections[DEBUG_LINE];
    uint64_t offset = die_offset(root, ATTR_STMT_LIST);
    if (die_has(root, ATTR_STMT_LIST) && offset < section.size)
        unit->lines = (struct bytes){section.start + offset, section.size - offset};
    else if (skeleton)
        unit->lines = skeleton->lines;
    unit->folder = skeleton ? skeleton->folder : die_string(root, ATTR_COMP_DIR);
}

static bool describe_unit(struct unit *unit, const struct unit *skeleton, struct error *error)
{
    struct fault fault = {0};
    struct die root;
    if (!die_read(&root, (struct die_ref){unit, unit->root}, &fault)) {
        unit->role = UNIT_PARTIAL;
        return fault_check(&fault, error);
    }
    unit->str_offsets_base = die_offset(&root, ATTR_STR_OFFSETS_BASE);
    unit->addr_base = die_offset(&root, ATTR_ADDR_BASE);
    unit->ranges_base = die_offset(&root, ATTR_RANGES_BASE);
    unit->loclists_base = die_offset(&root, ATTR_LOCLISTS_BASE);
    die_address(&root, ATTR_LOW_PC, &unit->low_pc);
    if (skeleton)
        inherit_from_skeleton(unit, skeleton);
    unit->language = language_for(die_number(&root, ATTR_LANGUAGE));
    const char *name = die_string(&root, ATTR_NAME), *producer = die_string(&root, ATTR_PRODUCER);
    unit->name = name ? name : "";
    unit->producer = producer ? producer : "";
    unit->is_from_clang = strstr(unit->producer, "clang");
    find_line_table(unit, &root, skeleton);
    if (die_has(&root, ATTR_DWO_ID) && unit->role != UNIT_TYPE)
        unit->signature = die_number(&root, ATTR_DWO_ID);
    if (root.tag == DW_TAG_partial_unit)
        unit->role = UNIT_PARTIAL;
    else if (die_has(&root, ATTR_DWO_NAME) && !skeleton && unit->role != UNIT_TYPE)
        unit->role = UNIT_SKELETON;
    return fault_check(&fault, error);
}

static struct debug_file *new_file(struct debug_info *info)
{
    struct debug_file *file = arena_allocate(&info->arena, 1, sizeof *file);
    VEC_PUSH(info->files, file);
    return file;
}

static bool add_units(struct opener *opener, struct debug_file *file,
                      const unit_section_list *sections, const struct unit *skeleton)
{
    struct debug_info *info = opener->info;
    size_t first = info->units.count;
    opener->compiled_tables = info->tables.count;
    if (!read_unit_headers(info, file, sections, opener->error) ||
        !parallel_for(info->tables.count - opener->compiled_tables, opener->jobs, compile_table,
                      opener, opener->error))
        return FAIL_IN(opener->error, "%s", file->path);
    for (size_t i = first; i < info->units.count; i++)
        if (!describe_unit(info->units.items[i], skeleton, opener->error))
            return false;
    return true;
}

static bool add_file(struct opener *opener, struct debug_file *file, const struct elf_file *elf,
                     const struct unit *skeleton)
{
    AUTO_VEC unit_section_list sections = {0};
    if (!read_sections(opener->info, file, elf, skeleton, &sections, opener->error))
        return FAIL_IN(opener->error, "%s", elf->path);
    return add_units(opener, file, &sections, skeleton);
}

static void note_missing(struct debug_info *info, const char *cause)
{
    if (!info->missing)
        info->missing = arena_string(&info->arena, cause);
}

static bool open_dwp(struct opener *opener)
{
    struct debug_info *info = opener->info;
    opener->looked_for_dwp = true;
    const char *path =
        find_dwp_file(opener->binary, &info->separate, opener->debug_dirs, &info->arena);
    if (!path)
        return true;
    struct debug_file *file = new_file(info);
    return elf_file_open(&file->owned, path, opener->error) &&
           dwp_open(&opener->dwp, info, file, opener->error);
}

static bool add_packaged_units(struct opener *opener, const struct unit *skeleton)
{
    AUTO_VEC unit_section_list sections = {0};
    struct debug_file *file = new_file(opener->info);
    return dwp_extract(&opener->dwp, skeleton->signature, &opener->info->arena, file, &sections,
                       opener->error) &&
           add_units(opener, file, &sections, skeleton);
}

static bool add_dwo_units(struct opener *opener, const char *path, const struct unit *skeleton)
{
    struct debug_file *file = new_file(opener->info);
    return elf_file_open(&file->owned, path, opener->error) &&
           add_file(opener, file, &file->owned, skeleton);
}

static void note_missing_split_file(const struct opener *opener, const char *name)
{
    struct arena *arena = &opener->info->arena;
    const struct debug_file *dwp = opener->dwp.whole;
    const char *lack = dwp ? arena_printf(arena, ", and %s does not hold it", dwp->path) : "";
    note_missing(opener->info,
                 arena_printf(arena,
                              "its split debug file %s was not found%s; give the folder of this "
                              "build's .dwo or .dwp files with --debug-dir, or build without "
                              "-gsplit-dwarf",
                              name, lack));
}

static bool add_split_units(struct opener *opener, const struct unit *skeleton)
{
    struct debug_info *info = opener->info;
    struct fault fault = {0};
    struct die root;
    die_read(&root, (struct die_ref){skeleton, skeleton->root}, &fault);
    const char *name = die_string(&root, ATTR_DWO_NAME), *folder = die_string(&root, ATTR_COMP_DIR);
    if (!fault_check(&fault, opener->error))
        return false;
    if (!opener->looked_for_dwp && !open_dwp(opener))
        return false;
    bool packaged = dwp_has_unit(&opener->dwp, skeleton->signature);
    const char *path =
        packaged ? opener->dwp.whole->path
                 : find_dwo_file(opener->binary, folder, name, opener->debug_dirs, &info->arena);
    if (!path) {
        note_missing_split_file(opener, name);
        return true;
    }
    size_t first = info->units.count;
    if (!(packaged ? add_packaged_units(opener, skeleton) : add_dwo_units(opener, path, skeleton)))
        return false;
    for (size_t i = first; i < info->units.count; i++)
        if (info->units.items[i]->role == UNIT_COMPILE &&
            info->units.items[i]->signature == skeleton->signature)
            return true;
    // Nothing imports a partial unit here, so these are never read.
    for (size_t i = first; i < info->units.count; i++)
        info->units.items[i]->role = UNIT_PARTIAL;
    note_missing(info, arena_printf(&info->arena,
                                    "%s is from another build; rebuild, and keep each "
                                    "build's .dwo files apart",
                                    path));
    return true;
}

static bool add_all_units(struct opener *opener, const struct elf_file *holder)
{
    struct debug_info *info = opener->info;
    struct debug_file *main = new_file(info), *supplementary = new_file(info);
    struct error missing;
    if (!open_supplementary_file(holder, opener->debug_dirs, &info->arena, &supplementary->owned,
                                 &missing)) {
        note_missing(info, missing.message);
        return true;
    }
    size_t first = info->units.count;
    info->supplementary = supplementary;
    if (supplementary->owned.elf && !add_file(opener, supplementary, &supplementary->owned, NULL))
        return false;
    if (!add_file(opener, main, holder, NULL))
        return false;
    for (size_t i = first, count = info->units.count; i < count; i++)
        if (info->units.items[i]->role == UNIT_SKELETON &&
            !add_split_units(opener, info->units.items[i]))
            return false;
    return true;
}

static bool add_binary(struct opener *opener)
{
    struct debug_info *info = opener->info;
    bool has_dwarf = false;
    for (const struct elf_file *object = opener->binary; object; object = object->next) {
        if (!elf_has_dwarf(object))
            continue;
        has_dwarf = true;
        if (!add_all_units(opener, object))
            return false;
    }
    if (has_dwarf)
        return true;
    struct error missing;
    if (open_separate_debug_file(opener->binary, opener->debug_dirs, &info->arena, &info->separate,
                                 &missing))
        return add_all_units(opener, &info->separate);
    note_missing(info, missing.message);
    return true;
}

bool debug_info_open(struct debug_info *info, const struct elf_file *binary,
                     const string_list *debug_dirs, unsigned jobs, struct error *error)
{
    *info = (struct debug_info){0};
    struct opener opener = {
        .info = info, .binary = binary, .debug_dirs = debug_dirs, .jobs = jobs, .error = error};
    bool opened = add_binary(&opener);
    dwp_deinit(&opener.dwp);
    if (opened && !info->units.count)
        note_missing(info, "its debug information is empty; build it with -g");
    return opened;
}

void debug_info_close(struct debug_info *info)
{
    FOR_EACH (table, info->tables)
        abbreviations_deinit(*table);
    FOR_EACH (file, info->files)
        elf_file_close(&(*file)->owned);
    elf_file_close(&info->separate);
    free(info->files.items);
    free(info->units.items);
    free(info->tables.items);
    map_deinit(&info->by_signature);
    arena_deinit(&info->arena);
}
