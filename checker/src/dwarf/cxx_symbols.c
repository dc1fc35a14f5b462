#include "dwarf/cxx_symbols.h"

#include <elf.h>
#include <fnmatch.h>

#include "model/mangling.h"

enum { HAS_OWN_MEMBER = 1 << 0, IS_INSTANTIATED = 1 << 1, HAS_OWN_VIRTUAL = 1 << 2 };

struct facts {
    const char *owner; // NULL if the symbol is not the library's C++
    enum origin origin, owner_origin;
    bool is_instance; // of a class template or a function template
    bool is_of_source_class;
    bool may_be_virtual;
    bool may_be_orphan;        // its unit lost a function, which may have been its only user
    bool is_function_instance; // so no part of its class's instantiation
};

struct classifier {
    struct part *part;
    struct scope_index *index;
    struct source_files *files;
    const struct definitions *definitions;
    struct arena arena;
    struct facts *facts;
    struct name_map owners;  // the bits of the enum above
    struct name_map origins; // of classes: 1 + enum origin
    struct map relocated_addresses;
    bool relocations_tell;
};

static enum origin origin_of(struct classifier *classifier, struct die_ref entry)
{
    struct fault unreadable = {0};
    struct die die;
    return entry.at && die_read(&die, entry, &unreadable)
               ? declaring_file_of(classifier->files, &die).origin
               : ORIGIN_UNKNOWN;
}

// Several versions show that someone chooses the exports.
static bool is_listed(const struct classifier *classifier, const struct symbol *symbol)
{
    return symbol->version && classifier->part->versions.count > 1;
}

// A program that is not position-independent calls a thread-local's initialiser even if it is gone.
static bool is_vague(const struct symbol *symbol)
{
    return symbol->weak ||
           (mangled_kind_of(symbol->name) == MANGLED_HELPER && !starts_with(symbol->name, "_ZTH"));
}

// As in std::vector<Impl>::clear(), which no program can have instantiated.
static bool names_source_class(struct classifier *classifier, const char *name)
{
    AUTO_VEC string_list arguments = {0};
    list_argument_names(&classifier->arena, canonical_name(&classifier->arena, name), &arguments);
    FOR_EACH (argument, arguments) {
        struct name_entry *known = name_map_entry(&classifier->origins, *argument);
        if (!known->value)
            known->value =
                1 + origin_of(classifier, find_definition_by_name(classifier->index, *argument));
        if (known->value == 1 + ORIGIN_SOURCE)
            return true;
    }
    return false;
}

static bool may_be_virtual(struct die_ref entry)
{
    struct fault unreadable = {0};
    struct die die;
    if (!entry.at || !die_read(&die, entry, &unreadable))
        return true;
    die_follow(&die, ATTR_SPECIFICATION);
    return die_has(&die, ATTR_VIRTUALITY);
}

// gcc leaves no entry for a method that it folds into another with the same code, whose types may
// differ. The declaration in its class has its own.
static void prefer_own_declaration(struct arena *arena, const struct symbol *symbol,
                                   struct die_ref owner, struct definition *definition)
{
    struct fault unreadable = {0};
    struct die class, method;
    if (!definition->is_alias || !owner.at || symbol->version ||
        is_constructor_or_destructor(symbol->name) || !die_read(&class, owner, &unreadable))
        return;
    const char *name = mangled_kind_of(symbol->name) == MANGLED_THUNK
                           ? thunk_target(arena, symbol->name)
                           : symbol->name;
    FOR_EACH_CHILD (&method, &class)
        if (same_text(die_string(&method, ATTR_LINKAGE_NAME), name))
            definition->entry = method.ref;
}

static void gather_facts(struct classifier *classifier, struct symbol *symbol,
                         struct definition *definition, struct facts *facts)
{
    facts->origin = origin_of(classifier, definition->entry);
    if (is_vague(symbol) && facts->origin == ORIGIN_SYSTEM) {
        symbol->is_copy = symbol->is_internal = true;
        return;
    }
    const char *owner = symbol_owner(&classifier->arena, symbol->name);
    struct die_ref entry =
        *owner ? find_definition_by_name(classifier->index, owner) : (struct die_ref){0};
    facts->owner_origin = origin_of(classifier, entry);
    prefer_own_declaration(&classifier->arena, symbol, entry, definition);
    facts->may_be_virtual = !is_data(symbol) && may_be_virtual(definition->entry);
    if (is_class_data(symbol->name))
        *definition = (struct definition){.entry = entry, .scope = entry.unit, .external = true};
    bool is_undescribed = facts->origin == ORIGIN_UNKNOWN;
    if (is_vague(symbol) && is_undescribed &&
        (facts->owner_origin == ORIGIN_SYSTEM ||
         (!facts->owner_origin && is_standard_name(owner) && !symbol->version))) {
        symbol->is_copy = symbol->is_internal = true;
        return;
    }
    facts->owner = owner;
    facts->may_be_orphan =
        definition->entry.at && classifier->definitions->unit_lost_code[definition->scope->index];
    const char *name = symbol->weak && !is_class_data(symbol->name)
                           ? demangle_without_parameters(&classifier->arena, symbol->name)
                           : NULL;
    struct qualified_name split = name_split(name ? name : "");
    facts->is_function_instance = ends_with(split.last, ">") && strchr(split.last, '<') &&
                                  !same_text(split.last, "operator<=>");
    facts->is_instance = strchr(owner, '<') || facts->is_function_instance;
    facts->is_of_source_class =
        facts->is_instance && names_source_class(classifier, name ? name : owner);
    // An old version of a class may live on in a source file, for the programs that knew it.
    facts->is_of_source_class |=
        facts->owner_origin == ORIGIN_SOURCE && !is_listed(classifier, symbol);
}

// A compiler emits a copy only if the unit uses it, and that use takes a dynamic relocation. The
// variants of a constructor come together.
static bool is_unused(const struct classifier *classifier, const struct symbol *symbol)
{
    return classifier->relocations_tell && mangled_kind_of(symbol->name) == MANGLED_ORDINARY &&
           !map_get(&classifier->relocated_addresses, symbol->address) &&
           !is_constructor_or_destructor(symbol->name);
}

// -Bsymbolic-functions leaves no mark, but for copies that no relocation names.
static void weigh_relocations(struct classifier *classifier)
{
    size_t used = 0, unused = 0;
    for (size_t i = 0; i < classifier->part->symbols.count; i++) {
        const struct symbol *symbol = &classifier->part->symbols.items[i];
        if (symbol->relocated)
            *map_slot(&classifier->relocated_addresses, symbol->address) = 1;
        if (symbol->kind != SYMBOL_FUNCTION)
            continue;
        used += symbol->relocated && symbol->weak;
        unused += !symbol->relocated && symbol->weak && !classifier->facts[i].is_instance &&
                  classifier->facts[i].origin != ORIGIN_SOURCE;
    }
    classifier->relocations_tell = used || !unused;
}

static void classify_member(struct classifier *classifier, struct symbol *symbol,
                            const struct facts *facts)
{
    bool unused = symbol->weak && is_unused(classifier, symbol);
    bool is_of_template = strchr(facts->owner, '<');
    // What a source file defines, programs cannot have a copy of; but they may never have seen it.
    bool is_offered = facts->origin == ORIGIN_SOURCE &&
                      (unused || (is_of_template && !facts->is_function_instance &&
                                  facts->owner_origin == ORIGIN_HEADER));
    // If the library stopped sharing a header's variable, each would have a state of its own.
    bool is_shared_state = symbol->kind == SYMBOL_OBJECT && !symbol->read_only &&
                           !facts->is_instance && facts->origin == ORIGIN_HEADER;
    symbol->is_copy = is_vague(symbol) && !is_offered && !is_shared_state;
    symbol->is_explicit = symbol->is_copy && facts->is_instance && unused && !facts->may_be_orphan;
    if (mangled_kind_of(symbol->name) == MANGLED_ORDINARY)
        name_map_entry(&classifier->owners, facts->owner)->value |=
            (symbol->is_copy || is_shared_state ? 0 : HAS_OWN_MEMBER) |
            (!symbol->is_copy && facts->may_be_virtual ? HAS_OWN_VIRTUAL : 0) |
            (symbol->is_explicit && is_of_template && !is_data(symbol) &&
                     !facts->is_function_instance
                 ? IS_INSTANTIATED
                 : 0);
}

static void classify_dependent(struct classifier *classifier, struct symbol *symbol,
                               const struct facts *facts)
{
    enum mangled_kind kind = mangled_kind_of(symbol->name);
    uint32_t owner = name_map_get(&classifier->owners, facts->owner);
    if (kind == MANGLED_HELPER)
        return;
    // Exceptions and casts may compare a typeinfo's address. A pointer's or a lambda's is
    // incidental.
    bool names_class = kind == MANGLED_TYPEINFO && !strpbrk(facts->owner, "<*({");
    // Without a key function, each user of a class makes the tables for its virtual bases.
    bool is_for_bases = starts_with(symbol->name, "_ZTT") || starts_with(symbol->name, "_ZTC");
    if (is_class_data(symbol->name) &&
        (names_class || owner & (is_for_bases ? HAS_OWN_VIRTUAL : HAS_OWN_MEMBER)))
        symbol->is_copy = false;
    bool is_chosen =
        kind == MANGLED_TYPEINFO && !facts->is_instance && is_listed(classifier, symbol);
    symbol->is_explicit |=
        symbol->is_copy && (is_chosen || (owner & IS_INSTANTIATED && !facts->is_function_instance));
}

// gfortran makes "__copy_REAL_4" in each module that passes a real as class(*). Programs reach it
// only through its "__vtab_REAL_4_", which they do import.
static bool is_intrinsic_helper(const char *symbol)
{
    return strstr(symbol, "_MOD___") && fnmatch("__*_MOD___copy_[A-Z]*", symbol, 0) == 0;
}

// "__module.submodule_MOD_name". No program can use a submodule.
static bool is_of_submodule(const char *symbol)
{
    const char *end = starts_with(symbol, "__") ? strstr(symbol, "_MOD_") : NULL;
    return end && memchr(symbol, '.', (size_t)(end - symbol));
}

void classify_cxx_symbols(struct part *part, struct definitions *definitions,
                          struct scope_index *index, struct source_files *files,
                          type_list *of_source_classes)
{
    AUTO_FREE struct facts *facts = allocate(part->symbols.count, sizeof *facts);
    struct classifier classifier = {part, index, files, definitions, .facts = facts};
    struct symbol *symbols = part->symbols.items;
    for (uint32_t i = 0; i < part->symbols.count; i++) {
        if (symbol_language(symbols[i].name) == LANGUAGE_CXX)
            gather_facts(&classifier, &symbols[i], &definitions->by_symbol[i], &facts[i]);
        symbols[i].is_internal |=
            is_intrinsic_helper(symbols[i].name) || is_of_submodule(symbols[i].name);
        if (facts[i].is_of_source_class)
            VEC_PUSH(*of_source_classes, i);
    }
    weigh_relocations(&classifier);
    for (size_t i = 0; i < part->symbols.count; i++)
        if (facts[i].owner)
            classify_member(&classifier, &symbols[i], &facts[i]);
    for (size_t i = 0; i < part->symbols.count; i++)
        if (facts[i].owner)
            classify_dependent(&classifier, &symbols[i], &facts[i]);
    arena_deinit(&classifier.arena);
    name_map_deinit(&classifier.owners);
    name_map_deinit(&classifier.origins);
    map_deinit(&classifier.relocated_addresses);
}

void find_hidden_state(struct part *part, const elf_symbol_list *all_symbols)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(name_map_deinit) struct name_map listed = {0};
    FOR_EACH (symbol, *all_symbols) {
        bool is_variable = symbol->type == STT_OBJECT || symbol->type == STT_TLS;
        if (!is_variable || !symbol->defined || symbol->read_only || symbol->binding != STB_LOCAL ||
            !(starts_with(symbol->name, "_ZN") || is_function_static(symbol->name)))
            continue;
        const char *name = demangle(&arena, symbol->name);
        if (name && strchr(name, '<') && !is_standard_name(name) && !strstr(name, "(anonymous") &&
            !name_map_entry(&listed, symbol->name)->value++)
            VEC_PUSH(part->hidden_state, types_intern(&part->table, symbol->name));
    }
}
