#include "dwarf/coverage.h"

#include <elf.h>

#include "dwarf/source_files.h"
#include "model/mangling.h"
#include "util/path.h"

struct evidence {
    const struct debug_info *info;
    const struct definitions *definitions;
    range_list foreign_code; // of units in assembly and other languages, sorted
    range_list objects;      // sorted, with those that overlap joined
    const char *undescribed_source;
    bool all_sources_described;
};

// A unit may have no types because its source has none, so the recorded switches decide.
static bool is_reduced(const struct evidence *evidence, const struct unit *unit)
{
    const char *producer = unit->producer;
    if (strstr(producer, " -femit-struct-debug-"))
        return true;
    if (unit->language == LANGUAGE_OTHER || evidence->definitions->unit_has_types[unit->index])
        return false;
    return !strstr(producer, " -g") || strstr(producer, " -g1") || strstr(producer, " -ggdb1");
}

static int compare_ranges(const void *a, const void *b)
{
    return ORDER(((const struct address_range *)a)->start,
                 ((const struct address_range *)b)->start);
}

static int compare_address_with_range(const void *key, const void *item)
{
    const struct address_range *range = item;
    uint64_t address = *(const uint64_t *)key;
    return address < range->start ? -1 : address >= range->end;
}

static void find_foreign_code(struct evidence *evidence)
{
    FOR_EACH (unit, evidence->info->units) {
        struct fault unreadable = {0};
        struct die root;
        if ((*unit)->role == UNIT_COMPILE && (*unit)->language == LANGUAGE_OTHER &&
            die_read(&root, (struct die_ref){*unit, (*unit)->root}, &unreadable))
            die_ranges(&root, &evidence->foreign_code);
    }
    VEC_SORT(evidence->foreign_code, compare_ranges);
}

static void find_objects(range_list *objects, const elf_symbol_list *all_symbols)
{
    AUTO_VEC range_list each = {0};
    FOR_EACH (symbol, *all_symbols)
        if (symbol->type == STT_OBJECT && symbol->defined && !symbol->absolute &&
            symbol->address < symbol->address + symbol->size)
            VEC_PUSH(each, (struct address_range){symbol->address, symbol->address + symbol->size});
    VEC_SORT(each, compare_ranges);
    FOR_EACH (range, each) {
        if (!objects->count || range->start >= VEC_LAST(*objects).end)
            VEC_PUSH(*objects, *range);
        else if (range->end > VEC_LAST(*objects).end)
            VEC_LAST(*objects).end = range->end;
    }
}

static bool should_be_described(const char *name, bool describes_fortran)
{
    // Builds that are mostly C or C++ often give no Fortran file -g.
    if (source_language(name) == LANGUAGE_FORTRAN)
        return describes_fortran;
    // The compiler's start-up code, which distributions ship without debug information.
    return source_language(name) != LANGUAGE_OTHER && !same_text(name, "crtstuff.c");
}

// What gcc and clang call the unit that link-time optimisation makes.
static bool is_merged_unit(const char *name)
{
    return same_text(name, "<artificial>") || starts_with(name, "ld-temp.o");
}

// The symbol table names each source file that was linked. If each is described in full, a symbol
// without an entry was written in assembly, or made by the compiler.
static void match_sources_with_units(struct evidence *evidence, const elf_symbol_list *all_symbols)
{
    CLEANUP(name_map_deinit) struct name_map unmatched = {0};
    const struct unit *reduced = NULL;
    bool link_time_optimised = false, any_listed = false, describes_fortran = false;
    FOR_EACH (unit, evidence->info->units) {
        if ((*unit)->role != UNIT_COMPILE)
            continue;
        describes_fortran |= (*unit)->language == LANGUAGE_FORTRAN;
        if (is_merged_unit((*unit)->name) || strstr((*unit)->producer, "GNU GIMPLE"))
            link_time_optimised = true;
        else if (is_reduced(evidence, *unit))
            reduced = *unit;
        else
            name_map_entry(&unmatched, path_name((*unit)->name))->value++;
    }
    unsigned nameless = 0;
    FOR_EACH (symbol, *all_symbols) {
        const char *name = path_name(symbol->name);
        if (symbol->type != STT_FILE)
            continue;
        // GNU ld lists its own symbols under no name, and likewise those of a merged unit.
        link_time_optimised |= !*name && ++nameless > 1;
        any_listed |= name_map_get(&unmatched, name) > 0;
        link_time_optimised |= is_merged_unit(name);
        if (!should_be_described(name, describes_fortran))
            continue;
        struct name_entry *units = name_map_entry(&unmatched, name);
        if (units->value)
            units->value--;
        else if (!evidence->undescribed_source)
            evidence->undescribed_source = name;
    }
    if (reduced && !evidence->undescribed_source)
        evidence->undescribed_source = reduced->name;
    // Link-time optimisation merges source files, so the list proves nothing then.
    evidence->all_sources_described = any_listed && !link_time_optimised &&
                                      !evidence->undescribed_source && !evidence->info->missing;
}

static const struct address_range *range_at(const range_list *ranges, uint64_t address)
{
    return ranges->count ? bsearch(&address, ranges->items, ranges->count, sizeof *ranges->items,
                                   compare_address_with_range)
                         : NULL;
}

static bool is_from_assembly(const struct evidence *evidence, const struct symbol *symbol)
{
    if (!is_data(symbol))
        return range_at(&evidence->foreign_code, symbol->address);
    // C cannot give a name to the middle of an object, as glibc does with its tables of streams.
    const struct address_range *object = range_at(&evidence->objects, symbol->address);
    return symbol->kind == SYMBOL_OBJECT && object && object->start < symbol->address;
}

static bool has_lost_types(const struct evidence *evidence, const struct symbol *symbol,
                           const struct definition *definition)
{
    const struct unit *unit = definition->scope;
    if (definition->bare && is_data(symbol))
        return true;
    // With -gline-tables-only, clang does not even say that a function is external.
    if (unit->is_from_clang)
        return definition->bare && !definition->external && is_reduced(evidence, unit);
    return is_reduced(evidence, unit);
}

static enum coverage coverage_of(const struct evidence *evidence, const struct symbol *symbol,
                                 const struct definition *definition)
{
    if (!evidence->info->units.count)
        return COVERAGE_LOST;
    enum mangled_kind kind = mangled_kind_of(symbol->name);
    if (symbol->kind == SYMBOL_LABEL || symbol->is_internal ||
        (kind == MANGLED_HELPER &&
         !(is_function_static(symbol->name) && is_data(symbol) && definition->entry.at)))
        return COVERAGE_NAME_ONLY;
    if (is_class_data(symbol->name) || (kind == MANGLED_THUNK && !definition->entry.at))
        return definition->entry.at ? COVERAGE_TYPED : COVERAGE_NAME_ONLY;
    if (!definition->entry.at)
        return evidence->all_sources_described || is_from_assembly(evidence, symbol)
                   ? COVERAGE_NAME_ONLY
                   : COVERAGE_LOST;
    if (definition->scope->language == LANGUAGE_OTHER || definition->lacks_members)
        return COVERAGE_NAME_ONLY;
    if (has_lost_types(evidence, symbol, definition))
        return COVERAGE_LOST;
    return definition->has_no_code && definition->scope->is_from_clang ? COVERAGE_NAME_ONLY
                                                                       : COVERAGE_TYPED;
}

static const char *explain_loss(struct arena *arena, const struct evidence *evidence)
{
    if (evidence->info->missing)
        return arena_string(arena, evidence->info->missing);
    const char *source = evidence->undescribed_source;
    return arena_printf(arena,
                        "%s was compiled without full debug information (no -g, or -g1); "
                        "build every file with -g",
                        source ? path_name(source) : "part of it");
}

static unsigned unknown_attributes(const struct debug_info *info)
{
    unsigned unknown = UNKNOWN_ATOMIC | UNKNOWN_ALIGNMENT | UNKNOWN_CONVENTION;
    FOR_EACH (entry, info->units) {
        const struct unit *unit = *entry;
        if (unit->role != UNIT_COMPILE || unit->language == LANGUAGE_OTHER)
            continue;
        if (unit->format.version >= 5)
            unknown &= ~UNKNOWN_ATOMIC;
        if (unit->format.version >= 5 || !strstr(unit->producer, " -gstrict-dwarf"))
            unknown &= ~UNKNOWN_ALIGNMENT;
        if (unit->is_from_clang)
            unknown &= ~UNKNOWN_CONVENTION;
    }
    return unknown;
}

void decide_coverage(struct part *part, const struct debug_info *info,
                     const struct definitions *definitions, const elf_symbol_list *all_symbols)
{
    struct evidence evidence = {.info = info, .definitions = definitions};
    find_foreign_code(&evidence);
    match_sources_with_units(&evidence, all_symbols);
    if (!evidence.all_sources_described)
        find_objects(&evidence.objects, all_symbols);
    bool any_lost = info->missing;
    for (size_t i = 0; i < part->symbols.count; i++) {
        struct symbol *symbol = &part->symbols.items[i];
        symbol->coverage = coverage_of(&evidence, symbol, &definitions->by_symbol[i]);
        if (symbol->coverage == COVERAGE_TYPED)
            symbol->language = is_class_data(symbol->name)
                                   ? LANGUAGE_CXX
                                   : definitions->by_symbol[i].scope->language;
        any_lost |= symbol->coverage == COVERAGE_LOST;
    }
    part->unknown = unknown_attributes(info);
    part->units_missing = info->missing;
    if (any_lost)
        part->lost_cause = explain_loss(&part->table.arena, &evidence);
    free(evidence.foreign_code.items);
    free(evidence.objects.items);
}
