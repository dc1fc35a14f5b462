#include "dwarf/definitions.h"

#include <dwarf.h>
#include <elf.h>

#include "dwarf/describe.h"
#include "dwarf/file_scope.h"
#include "dwarf/twins.h"
#include "model/mangling.h"
#include "util/parallel.h"

// A folded function keeps its name and parameters but loses its address, and the linker may give
// that address to another. An alias, or an old version of a symbol, has only the address.
enum match {
    MATCH_NONE,
    MATCH_ALIAS_NAME,
    MATCH_NAME_ELSEWHERE,
    MATCH_ADDRESS,
    MATCH_NAME_WITHOUT_ADDRESS,
    MATCH_NAME_AND_ADDRESS,
};

enum address_space { SPACE_CODE, SPACE_DATA, SPACE_THREAD };

struct candidate {
    struct definition definition;
    const char *name;
    uint64_t place; // 0 if it has no address
    bool is_function;
};

typedef VEC(struct candidate) candidate_list;

// Symbols that share an address or a name are chained by number, which is 1 + the index.
struct link {
    uint32_t symbol, next;
};

struct finder {
    const struct debug_info *info;
    const struct part *part;
    struct definitions *found;
    struct map by_place;
    struct name_map by_name;
    struct map
        with_statics; // hashes of names, among them those of functions with an exported static
    VEC(struct link) links;
    candidate_list *by_unit;
    uint8_t *matches;
};

static uint64_t place_of(enum address_space space, uint64_t address)
{
    // Linkers point the entries of discarded code at address 0, or at the last one.
    if (space != SPACE_THREAD && (!address || address >= UINT64_MAX - 1))
        return 0;
    return address << 2 | (space + 1);
}

static uint64_t place_of_symbol(const struct symbol *symbol)
{
    return place_of(symbol->kind == SYMBOL_TLS      ? SPACE_THREAD
                    : symbol->kind == SYMBOL_OBJECT ? SPACE_DATA
                                                    : SPACE_CODE,
                    symbol->address);
}

static void add_link(struct finder *finder, uint32_t *head, uint32_t symbol)
{
    VEC_PUSH(finder->links, (struct link){symbol, *head});
    *head = (uint32_t)finder->links.count;
}

static void index_symbols(struct finder *finder, const elf_symbol_list *all_symbols)
{
    for (uint32_t i = 0; i < finder->part->symbols.count; i++) {
        const struct symbol *symbol = &finder->part->symbols.items[i];
        add_link(finder, &name_map_entry(&finder->by_name, symbol->name)->value, i);
        if (place_of_symbol(symbol))
            add_link(finder, map_slot(&finder->by_place, place_of_symbol(symbol)), i);
        // "_ZZ", the function's own name, "E", and the variable's.
        for (const char *end = symbol->name;
             is_data(symbol) && is_function_static(symbol->name) && (end = strchr(end + 1, 'E'));)
            *map_slot(&finder->with_statics,
                      hash_bytes(symbol->name + 3, (size_t)(end - symbol->name) - 3)) = 1;
    }
    // An alias's name leads to the first symbol at its address, which passes it on to the rest.
    FOR_EACH (alias, *all_symbols) {
        uint32_t link = map_get(&finder->by_place, place_of(SPACE_CODE, alias->address));
        if (link && alias->type == STT_FUNC && alias->defined)
            add_link(finder, &name_map_entry(&finder->by_name, alias->name)->value,
                     finder->links.items[link - 1].symbol);
    }
}

static uint64_t place_of_entry(const struct die *die, range_list *ranges)
{
    if (die->tag == DW_TAG_subprogram) {
        ranges->count = 0;
        die_ranges(die, ranges);
        return ranges->count ? place_of(SPACE_CODE, ranges->items[0].start) : 0;
    }
    uint64_t address;
    bool thread_local;
    if (!variable_address(die, &address, &thread_local))
        return 0;
    return place_of(thread_local ? SPACE_THREAD : SPACE_DATA, address);
}

static bool has_parameters(const struct die *function)
{
    struct die child;
    FOR_EACH_CHILD (&child, function)
        if (child.tag == DW_TAG_formal_parameter)
            return true;
    return false;
}

// Out-of-line and link-time copies refer to the entry that has the source's parameters.
static void describe_candidate(struct die die, struct candidate *candidate)
{
    struct definition *definition = &candidate->definition;
    const char *name = NULL, *linkage_name = NULL;
    bool typed = false, specified = false;
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT; hops++) {
        name = name ? name : die_string(&die, ATTR_NAME);
        linkage_name = linkage_name ? linkage_name : die_string(&die, ATTR_LINKAGE_NAME);
        definition->external |= die_flag(&die, ATTR_EXTERNAL);
        definition->never_returns |= die_flag(&die, ATTR_NORETURN);
        if (!candidate->is_function && !definition->declared_alignment)
            definition->declared_alignment = alignment_of(&die);
        if (!specified && (candidate->is_function || !typed))
            definition->entry = die.ref;
        typed |= die_has(&die, ATTR_TYPE) || die_flag(&die, ATTR_PROTOTYPED);
        if (die_follow(&die, ATTR_ORIGIN))
            continue;
        typed = typed || (candidate->is_function && has_parameters(&die));
        specified = true;
        if (!die_follow(&die, ATTR_SPECIFICATION))
            break;
    }
    definition->bare = !typed;
    if (definition->entry.unit->role == UNIT_COMPILE)
        definition->scope = definition->entry.unit;
    // gcc marks a name that comes from an asm label with a star.
    candidate->name = linkage_name ? linkage_name + (*linkage_name == '*') : name;
}

// Returns its symbol's name.
static const char *consider_entry(const struct finder *finder, const struct unit *scope,
                                  const struct die *die, range_list *ranges)
{
    struct candidate candidate = {.definition = {.code = die->ref, .scope = scope},
                                  .place = place_of_entry(die, ranges),
                                  .is_function = die->tag == DW_TAG_subprogram};
    describe_candidate(*die, &candidate);
    // Only the entry that has the code says how Fortran's arguments arrive.
    if (scope->language == LANGUAGE_FORTRAN ||
        candidate.definition.scope->language == LANGUAGE_FORTRAN)
        candidate.definition.entry = die->ref;
    if (die->tag == DW_TAG_common_block) {
        candidate.definition.external = true;
        candidate.definition.bare = false;
        candidate.definition.lacks_members = !die->has_children;
    }
    candidate.definition.has_no_code = candidate.is_function && ranges->count == 1 &&
                                       ranges->items[0].start == ranges->items[0].end &&
                                       !has_parameters(die);
    if (map_get(&finder->by_place, candidate.place) ||
        (candidate.name && name_map_get(&finder->by_name, candidate.name)))
        VEC_PUSH(finder->by_unit[scope->index], candidate);
    finder->found->unit_lost_code[scope->index] |=
        candidate.is_function && ranges->count && !candidate.place;
    return candidate.name;
}

static void consider_statics(const struct finder *finder, const struct die *function,
                             const struct unit *scope, const char *name, range_list *ranges)
{
    // clang leaves a function without a name once it has inlined every call.
    if (!finder->with_statics.count ||
        (name && (!starts_with(name, "_Z") ||
                  !map_get(&finder->with_statics, hash_bytes(name + 2, strlen(name + 2))))))
        return;
    struct die inner;
    for (const uint8_t *at = function->after, *end = die_end(function); at < end; at = inner.after)
        if (die_read(&inner, (struct die_ref){function->ref.unit, at}, function->fault) &&
            inner.tag == DW_TAG_variable)
            consider_entry(finder, scope, &inner, ranges);
}

// A block is declared in each procedure that uses it, or else in a module.
static void consider_common_blocks(const struct finder *finder, const struct unit *scope,
                                   const struct die *die, range_list *ranges)
{
    struct die child;
    if (die->tag == DW_TAG_common_block)
        consider_entry(finder, scope, die, ranges);
    else if (die->tag == DW_TAG_subprogram)
        FOR_EACH_CHILD (&child, die)
            if (child.tag == DW_TAG_common_block && child.has_children)
                consider_entry(finder, scope, &child, ranges);
}

static bool scan_unit(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker;
    const struct finder *finder = context;
    const struct unit *unit = finder->info->units.items[item];
    if (unit->role != UNIT_COMPILE)
        return true;
    AUTO_VEC range_list ranges = {0};
    struct fault fault = {0};
    CLEANUP(file_scope_deinit) struct file_scope scope;
    file_scope_init(&scope, unit, true, &fault);
    scope.unwanted_tags |= 1ULL << DW_TAG_typedef;
    while (file_scope_next(&scope)) {
        const struct die *die = &scope.die;
        if ((die->tag == DW_TAG_subprogram || die->tag == DW_TAG_variable) &&
            !die_flag(die, ATTR_DECLARATION))
            consider_statics(finder, die, unit, consider_entry(finder, unit, die, &ranges),
                             &ranges);
        if (unit->language == LANGUAGE_FORTRAN)
            consider_common_blocks(finder, unit, die, &ranges);
    }
    finder->found->unit_has_types[item] =
        scope.attributes & (1ULL << ATTR_TYPE | 1ULL << ATTR_PROTOTYPED | 1ULL << ATTR_BYTE_SIZE);
    return fault_check(&fault, error);
}

static enum match match_of(const struct symbol *symbol, const struct candidate *candidate)
{
    if (symbol->kind == SYMBOL_LABEL || candidate->is_function == is_data(symbol))
        return MATCH_NONE;
    bool named = same_text(symbol->name, candidate->name);
    if (candidate->place && candidate->place == place_of_symbol(symbol))
        return named ? MATCH_NAME_AND_ADDRESS : MATCH_ADDRESS;
    if (!named)
        return candidate->place ? MATCH_NONE : MATCH_ALIAS_NAME;
    if (!candidate->definition.external || symbol->old_version)
        return MATCH_NONE;
    return candidate->place ? MATCH_NAME_ELSEWHERE : MATCH_NAME_WITHOUT_ADDRESS;
}

static void offer(struct finder *finder, uint32_t link, const struct candidate *candidate)
{
    for (; link; link = finder->links.items[link - 1].next) {
        uint32_t index = finder->links.items[link - 1].symbol;
        enum match match = match_of(&finder->part->symbols.items[index], candidate);
        bool adds_members = match && finder->found->by_symbol[index].lacks_members &&
                            !candidate->definition.lacks_members;
        if (match <= finder->matches[index] && !adds_members)
            continue;
        finder->matches[index] = (uint8_t)match;
        finder->found->by_symbol[index] = candidate->definition;
        finder->found->by_symbol[index].by_address =
            match == MATCH_ADDRESS || match == MATCH_NAME_AND_ADDRESS;
        finder->found->by_symbol[index].is_alias = match == MATCH_ADDRESS;
    }
}

static void choose_definitions(struct finder *finder)
{
    for (size_t unit = 0; unit < finder->info->units.count; unit++) {
        FOR_EACH (candidate, finder->by_unit[unit]) {
            offer(finder, map_get(&finder->by_place, candidate->place), candidate);
            if (candidate->name)
                offer(finder, name_map_get(&finder->by_name, candidate->name), candidate);
        }
    }
}

static void share_among_aliases(struct finder *finder)
{
    CLEANUP(map_deinit) struct map matched = {0};
    const struct symbol *symbols = finder->part->symbols.items;
    for (size_t i = finder->part->symbols.count; i--;)
        if (finder->matches[i] != MATCH_NONE && place_of_symbol(&symbols[i]))
            *map_slot(&matched, place_of_symbol(&symbols[i])) = (uint32_t)i + 1;
    for (size_t i = 0; i < finder->part->symbols.count; i++) {
        uint32_t alias = map_get(&matched, place_of_symbol(&symbols[i]));
        if (alias && finder->matches[i] == MATCH_NONE) {
            finder->found->by_symbol[i] = finder->found->by_symbol[alias - 1];
            finder->found->by_symbol[i].is_alias = true;
        }
    }
}

// A thunk has its target's type. Its own entry, if it has one, says nothing.
static void share_with_thunks(struct finder *finder)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    const struct symbol *symbols = finder->part->symbols.items;
    for (size_t i = 0; i < finder->part->symbols.count; i++) {
        if (mangled_kind_of(symbols[i].name) != MANGLED_THUNK)
            continue;
        const char *target = thunk_target(&arena, symbols[i].name);
        uint32_t link = name_map_get(&finder->by_name, target);
        // Past those that only share the target's address, if the target is exported itself.
        while (link && finder->links.items[link - 1].next &&
               !same_text(symbols[finder->links.items[link - 1].symbol].name, target))
            link = finder->links.items[link - 1].next;
        finder->found->by_symbol[i] =
            link ? finder->found->by_symbol[finder->links.items[link - 1].symbol]
                 : (struct definition){0};
    }
}

bool definitions_find(struct definitions *found, const struct debug_info *info,
                      const struct part *part, const elf_symbol_list *all_symbols, unsigned jobs,
                      struct error *error)
{
    found->by_symbol = allocate(part->symbols.count, sizeof *found->by_symbol);
    found->unit_has_types = allocate(info->units.count, sizeof *found->unit_has_types);
    found->unit_lost_code = allocate(info->units.count, sizeof *found->unit_lost_code);
    if (!part->symbols.count)
        return true;
    AUTO_FREE candidate_list *by_unit = allocate(info->units.count, sizeof *by_unit);
    AUTO_FREE uint8_t *matches = allocate(part->symbols.count, 1);
    struct finder finder = {
        .info = info, .part = part, .found = found, .by_unit = by_unit, .matches = matches};
    index_symbols(&finder, all_symbols);
    bool scanned = parallel_for(info->units.count, jobs, scan_unit, &finder, error);
    if (scanned) {
        choose_definitions(&finder);
        share_among_aliases(&finder);
        share_with_thunks(&finder);
        borrow_folded_entries(part, found);
    }
    for (size_t unit = 0; unit < info->units.count; unit++)
        free(by_unit[unit].items);
    map_deinit(&finder.by_place);
    map_deinit(&finder.with_statics);
    name_map_deinit(&finder.by_name);
    free(finder.links.items);
    return scanned;
}

void definitions_deinit(struct definitions *found)
{
    free(found->by_symbol);
    free(found->unit_has_types);
    free(found->unit_lost_code);
}
