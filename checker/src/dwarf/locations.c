#include "dwarf/locations.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <unistd.h>

#include "elf/compression.h"
#include "elf/debug_files.h"
#include "util/path.h"

// A definition is the better place, but a declaration will do.
enum quality { QUALITY_NONE, QUALITY_DECLARATION, QUALITY_DEFINITION };

struct place {
    const char *file;
    unsigned line;
    enum quality quality;
    uint32_t next_alias; // the number of another place whose function has the same address, or 0
};

struct locator {
    struct arena *arena;
    const char *current_folder; // may be NULL
    struct name_map numbers;    // of the source names, from 1
    struct map by_name;         // the hashes of source names without their keyword
    struct map by_address;      // the number of a function's place
    struct place *places;       // by number - 1
    size_t unsettled;
    bool in_scopes; // the unit in hand may have namespaces, classes or modules
};

static const char *relative_path(struct locator *locator, const char *build_folder,
                                 const char *recorded)
{
    struct arena *arena = locator->arena;
    const char *path = path_clean(arena, build_folder ? build_folder : "", recorded);
    const char *here = locator->current_folder;
    if (here && starts_with(path, here) && path[strlen(here)] == '/')
        return path + strlen(here) + 1;
    if (!build_folder || build_folder[0] != '/')
        return path_clean(arena, "", recorded) + (*path != '\0');
    const char *folder = arena_printf(arena, "%s/", path_clean(arena, "", build_folder));
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == folder[i]; i++)
        if (path[i] == '/')
            shared = i + 1;
    return path + shared;
}

// dwarf_decl_file takes file 0 for "none", though DWARF 5 numbers files from 0.
static const char *declaring_file(Dwarf_Die *die, const char **build_folder)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    const char *const *folders;
    size_t folder_count;
    bool has_folders = dwarf_getsrcdirs(files, &folders, &folder_count) == 0 && folder_count;
    *build_folder = has_folders ? folders[0] : NULL;
    return dwarf_filesrc(files, number, NULL, NULL);
}

static void offer_place(struct locator *locator, struct place *place, Dwarf_Die *die,
                        enum quality quality)
{
    if (place->quality >= quality)
        return;
    const char *build_folder, *file = declaring_file(die, &build_folder);
    int line = 0;
    if (!file || dwarf_decl_line(die, &line) != 0 || line <= 0)
        return;
    *place = (struct place){relative_path(locator, build_folder, file), (unsigned)line, quality,
                            place->next_alias};
    locator->unsettled -= quality == QUALITY_DEFINITION;
}

static void offer(struct locator *locator, const char *source_name, Dwarf_Die *die,
                  enum quality quality)
{
    uint32_t number = name_map_get(&locator->numbers, source_name);
    if (number)
        offer_place(locator, &locator->places[number - 1], die, quality);
}

// An alias has no entry of its own, so it gets the place of the function at its address.
static void offer_to_aliases(struct locator *locator, Dwarf_Die *function)
{
    Dwarf_Addr base, start, end;
    if (!locator->by_address.count || dwarf_ranges(function, 0, &base, &start, &end) <= 0)
        return;
    for (uint32_t number = map_get(&locator->by_address, start); number;
         number = locator->places[number - 1].next_alias)
        offer_place(locator, &locator->places[number - 1], function, QUALITY_DEFINITION);
}

static void index_addresses(struct locator *locator, const struct elf_file *file)
{
    CLEANUP(part_deinit) struct part exports = {0};
    CLEANUP(map_deinit) struct map chained = {0};
    struct error ignored;
    if (!elf_read_exports(file, &exports, &ignored))
        return;
    FOR_EACH (symbol, exports.symbols) {
        uint32_t number = name_map_get(&locator->numbers, symbol->name);
        if (!number || symbol->kind != SYMBOL_FUNCTION || symbol->old_version ||
            (*map_slot(&chained, number))++)
            continue;
        uint32_t *first = map_slot(&locator->by_address, symbol->address);
        locator->places[number - 1].next_alias = *first;
        *first = number;
    }
}

static const char *keyword_for(int tag)
{
    if (tag == DW_TAG_structure_type)
        return "struct";
    if (tag == DW_TAG_union_type)
        return "union";
    return tag == DW_TAG_enumeration_type ? "enum" : NULL;
}

static void visit_enumerators(struct locator *locator, Dwarf_Die *die)
{
    Dwarf_Die child;
    for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_diename(&child))
            offer(locator, dwarf_diename(&child), die, QUALITY_DEFINITION);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is checked
static void visit_scope(struct locator *locator, Dwarf_Die *die, const char *scope, unsigned depth)
{
    enum { DEPTH_LIMIT = 32 };
    int tag = dwarf_tag(die);
    bool is_declaration = dwarf_hasattr(die, DW_AT_declaration);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_variable) {
        Dwarf_Attribute attribute;
        const char *symbol =
            dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
        if (symbol)
            offer(locator, symbol, die, is_declaration ? QUALITY_DECLARATION : QUALITY_DEFINITION);
        if (tag == DW_TAG_subprogram && depth)
            offer_to_aliases(locator, die);
        return;
    }
    bool holds_types = tag == DW_TAG_namespace || tag == DW_TAG_module ||
                       tag == DW_TAG_class_type || keyword_for(tag);
    const char *name = holds_types || tag == DW_TAG_typedef ? dwarf_diename(die) : NULL;
    if (!name || is_declaration || depth == DEPTH_LIMIT || (!depth && same_text(name, "std")))
        return;
    CLEANUP(arena_deinit) struct arena arena = {0};
    name = arena_printf(&arena, "%s%s%s", scope, *scope ? "::" : "", canonical_name(&arena, name));
    offer(locator, name, die, QUALITY_DEFINITION);
    Dwarf_Die child;
    for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child))
        visit_scope(locator, &child, tag == DW_TAG_module ? "" : name, depth + 1);
}

static void visit(struct locator *locator, Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    if (tag == DW_TAG_enumeration_type)
        visit_enumerators(locator, die);
    if (tag == DW_TAG_subprogram)
        offer_to_aliases(locator, die);
    if (locator->in_scopes)
        visit_scope(locator, die, "", 0);
    bool is_symbol = tag == DW_TAG_subprogram || tag == DW_TAG_variable;
    const char *keyword = keyword_for(tag);
    const char *name = is_symbol || keyword || tag == DW_TAG_typedef ? dwarf_diename(die) : NULL;
    if (!name || !map_get(&locator->by_name, hash_string(name)) ||
        (is_symbol && !dwarf_hasattr_integrate(die, DW_AT_external)))
        return;
    bool is_declaration = dwarf_hasattr(die, DW_AT_declaration);
    if (keyword && is_declaration)
        return;
    offer(locator, name, die, is_declaration ? QUALITY_DECLARATION : QUALITY_DEFINITION);
    if (keyword)
        offer(locator, arena_printf(locator->arena, "%s %s", keyword, name), die,
              QUALITY_DEFINITION);
}

static void visit_units(struct locator *locator, Dwarf *dwarf)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die top, split, die;
    uint8_t kind;
    while (locator->unsettled &&
           dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &top, &split) == 0) {
        Dwarf_Die *parent = kind == DW_UT_skeleton ? &split : &top;
        if (!parent->addr)
            continue;
        int language = dwarf_srclang(parent);
        locator->in_scopes =
            language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11;
        for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die))
            visit(locator, &die);
    }
}

static void visit_file(struct locator *locator, const char *library, const string_list *debug_dirs)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(elf_file_close) struct elf_file file = {0}, separate = {0}, supplementary = {0};
    struct error ignored;
    if (!is_elf_file(library) || !elf_file_open(&file, library, &ignored))
        return;
    const struct elf_file *debug = elf_has_dwarf(&file) ? &file : &separate;
    if ((debug == &separate &&
         !open_separate_debug_file(&file, debug_dirs, &arena, &separate, &ignored)) ||
        !open_supplementary_file(debug, debug_dirs, &arena, &supplementary, &ignored) ||
        !elf_unpack_zstd_sections(debug, &ignored) ||
        !elf_unpack_zstd_sections(&supplementary, &ignored))
        return;
    index_addresses(locator, &file);
    Dwarf *dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
    Dwarf *shared =
        supplementary.elf ? dwarf_begin_elf(supplementary.elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf && shared)
        dwarf_setalt(dwarf, shared);
    if (dwarf)
        visit_units(locator, dwarf);
    if (shared)
        visit_units(locator, shared);
    dwarf_end(dwarf);
    dwarf_end(shared);
}

void find_locations(const char *library, const string_list *debug_dirs, struct arena *arena,
                    location_list *locations)
{
    AUTO_FREE char *current_folder = getcwd(NULL, 0);
    AUTO_FREE struct place *places = allocate(locations->count, sizeof *places);
    struct locator locator = {arena, current_folder, .places = places};
    FOR_EACH (location, *locations) {
        const char *name = location->name;
        if (!name || name_map_get(&locator.numbers, name))
            continue;
        name_map_entry(&locator.numbers, name)->value = (uint32_t)++locator.unsettled;
        *map_slot(&locator.by_name, hash_string(without_keyword(name))) = 1;
    }
    if (locator.unsettled)
        visit_file(&locator, library, debug_dirs);
    FOR_EACH (location, *locations) {
        uint32_t number = location->name ? name_map_get(&locator.numbers, location->name) : 0;
        if (number) {
            location->file = places[number - 1].file;
            location->line = places[number - 1].line;
        }
    }
    name_map_deinit(&locator.numbers);
    map_deinit(&locator.by_name);
    map_deinit(&locator.by_address);
}
