#include "compare/mangled.h"

#include <ctype.h>

#include "compare/linkage.h"
#include "model/classes.h"
#include "model/mangling.h"
#include "model/spelling.h"

struct keys {
    const char *name;      // with its scopes, without ABI tags and parameters
    const char *signature; // without its scopes
    const char *member;    // with the innermost
};

// gfortran repeats the module in the helpers of a derived type: "__vtab_MODULE_Type".
static const char *without_module(struct arena *arena, const char *source_name)
{
    const char *last = name_split(source_name).last;
    const char *type = last;
    while (starts_with(last, "__") && *type && !isupper((unsigned char)*type))
        type++;
    if (!*type || type == last)
        return last;
    return arena_printf(arena, "%.*s %s", (int)(2 + strcspn(last + 2, "_")), last, type);
}

static struct keys keys_of(struct arena *arena, const char *symbol)
{
    const char *source_name = source_name_of(arena, symbol);
    if (symbol_language(symbol) == LANGUAGE_FORTRAN)
        return (struct keys){source_name, without_module(arena, source_name), source_name};
    const char *name =
        symbol_language(symbol) == LANGUAGE_CXX ? demangle_without_parameters(arena, symbol) : NULL;
    const char *last = name_split(source_name).last;
    return (struct keys){
        canonical_name(arena, name ? name : symbol), last,
        arena_printf(arena, "%s::%s", name_split(name_scope(arena, source_name)).last, last)};
}

static void index_once(struct name_map *map, const char *key, uint32_t number)
{
    if (!name_map_get(map, key))
        name_map_entry(map, key)->value = number;
}

static void index_new_symbols(struct mangled_index *index)
{
    struct differ *differ = index->differ;
    if (index->built)
        return;
    index->built = true;
    for (uint32_t i = 0; i < differ->newer.part->symbols.count; i++) {
        const struct symbol *symbol = &differ->newer.part->symbols.items[i];
        if (symbol->is_internal || part_find_symbol(differ->older.part, symbol->name))
            continue;
        if (mangled_kind_of(symbol->name) == MANGLED_THUNK) {
            index_once(&index->by_target, thunk_target(differ->arena, symbol->name), i + 1);
            continue;
        }
        struct keys keys = keys_of(differ->arena, symbol->name);
        index_once(&index->by_name, keys.name, i + 1);
        index_once(&index->by_signature, keys.member, i + 1);
        index_once(&index->by_signature, keys.signature, i + 1);
    }
}

void mangled_index_finish(struct mangled_index *index)
{
    struct comparison *out = index->differ->out;
    if (index->dropped_instances)
        VEC_PUSH(out->limits,
                 arena_printf(
                     &out->arena,
                     "instances of templates went (%zu), of which programs have their own unless a "
                     "header says `extern template`; dump both builds with --header to be sure",
                     index->dropped_instances));
    name_map_deinit(&index->by_name);
    name_map_deinit(&index->by_signature);
    name_map_deinit(&index->by_target);
    name_map_deinit(&index->moves);
}

static bool is_unneeded_copy(const struct side *side, const struct symbol *symbol)
{
    bool headers_know = side->headers && side->headers->measured & MEASURED_CXX;
    return symbol->is_copy && (headers_know || !symbol->is_explicit);
}

// A class whose methods are all inline or pure has its typeinfo only while some vtable is kept.
// An exception's does not depend on that.
static bool goes_with_vtable(const struct side *side, const struct symbol *typeinfo)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(name_map_deinit) struct name_map ancestors = {0};
    AUTO_VEC type_list virtual_bases = {0};
    list_ancestors(side->table, type_at(side->table, typeinfo->type), &ancestors, &virtual_bases);
    FOR_EACH (ancestor, ancestors.entries)
        if (is_standard_name(ancestor->name) &&
            (strstr(ancestor->name, "exception") || strstr(ancestor->name, "error") ||
             !is_complete_record(type_at(side->table, ancestor->value))))
            return false;
    const struct symbol *vtable = part_find_symbol(
        side->part, arena_printf(&arena, "_ZTV%s", typeinfo->name + strlen("_ZTI")));
    return vtable ? is_unneeded_copy(side, vtable)
                  : type_at(side->table, typeinfo->type)->flags & FLAG_DYNAMIC;
}

bool is_dispensable(const struct side *side, const struct symbol *symbol)
{
    return is_unneeded_copy(side, symbol) ||
           (mangled_kind_of(symbol->name) == MANGLED_TYPEINFO && symbol->type && symbol->weak &&
            goes_with_vtable(side, symbol));
}

// clang leaves out the constructor for a whole object of an abstract class, and gcc does not.
static bool constructs_abstract_class(const struct differ *differ, const struct symbol *older)
{
    if (!(differ->older.part->unknown & ~differ->newer.part->unknown & UNKNOWN_ABSTRACT) ||
        !is_complete_constructor(older->name))
        return false;
    char *variant = arena_string(differ->arena, older->name);
    for (char *at = variant; (at = strstr(at, "C1")); at++) {
        at[1] = '2';
        if (part_find_symbol(differ->newer.part, variant))
            return true;
        at[1] = '1';
    }
    return false;
}

bool stops_being_shared(const struct differ *differ, const struct symbol *older)
{
    return is_data(older) && !is_const(differ->older.table, older->type) &&
           sorted_list_has(&differ->newer.part->hidden_state, older->name);
}

// As after -fno-rtti, when a program's dynamic_cast of the library's object crashes.
static bool leaves_its_vtable(const struct differ *differ, const struct symbol *older)
{
    return starts_with(older->name, "_ZTI") && differ->older.part->measured & MEASURED_CXX &&
           part_find_symbol(differ->newer.part,
                            arena_printf(differ->arena, "_ZTV%s", older->name + strlen("_ZTI")));
}

bool goes_unreported(struct mangled_index *index, const struct symbol *older)
{
    struct differ *differ = index->differ;
    if (symbol_language(older->name) != LANGUAGE_CXX || stops_being_shared(differ, older) ||
        leaves_its_vtable(differ, older))
        return false;
    if (is_dispensable(&differ->older, older)) {
        index->dropped_instances += !differ->older.headers &&
                                    mangled_kind_of(older->name) == MANGLED_ORDINARY &&
                                    strchr(keys_of(differ->arena, older->name).name, '<');
        return true;
    }
    if (!(differ->older.part->measured & MEASURED_CXX))
        return older->weak && !older->version &&
               is_standard_name(
                   arena_printf(differ->arena, "%s::", symbol_owner(differ->arena, older->name)));
    if (mangled_kind_of(older->name) != MANGLED_THUNK)
        return constructs_abstract_class(differ, older);
    // A thunk's name has the offset of a base in it.
    index_new_symbols(index);
    const char *target = thunk_target(differ->arena, older->name);
    const struct symbol *function = part_find_symbol(differ->older.part, target);
    if (function && !part_find_symbol(differ->newer.part, target))
        return !function->is_copy;
    return older->coverage == COVERAGE_TYPED && name_map_get(&index->by_target, target);
}

bool changes_allocation(const struct differ *differ, const struct symbol *added)
{
    if (!is_class_allocator(added->name))
        return false;
    struct type_range classes =
        part_find_types(differ->older.part, symbol_owner(differ->arena, added->name));
    FOR_EACH (id, classes) {
        const struct type *class = type_at(differ->older.table, *id);
        if (is_complete_record(class) && !(class->flags & FLAG_IN_SOURCE))
            return true;
    }
    return false;
}

const struct symbol *find_lookalike(struct mangled_index *index, const struct symbol *older)
{
    struct differ *differ = index->differ;
    if (mangled_kind_of(older->name) == MANGLED_THUNK)
        return NULL;
    bool is_mangled = symbol_language(older->name) != LANGUAGE_C;
    if (!is_mangled && !(differ->newer.part->measured & (MEASURED_CXX | MEASURED_FORTRAN)))
        return NULL;
    index_new_symbols(index);
    struct keys keys = keys_of(differ->arena, older->name);
    uint32_t number = name_map_get(&index->by_name, keys.name);
    number = number ? number : name_map_get(&index->by_signature, keys.member);
    number = number ? number : name_map_get(&index->by_signature, keys.signature);
    return number ? &differ->newer.part->symbols.items[number - 1] : NULL;
}

const char *describe_lookalike(struct arena *arena, const struct symbol *older,
                               const struct symbol *newer)
{
    const char *before = source_name_of(arena, older->name),
               *after = source_name_of(arena, newer->name), *from = before, *to = after;
    while (*from && *to && same_text(name_split(from).last, name_split(to).last)) {
        from = name_scope(arena, from);
        to = name_scope(arena, to);
    }
    // All that went with one namespace then has one cause.
    if (from != before && *from && *to)
        return arena_printf(arena, "what was in %s may now be in %s", from, to);
    return arena_printf(arena, "%s is new, and may have replaced it", after);
}

void report_module_move(struct mangled_index *index, const struct symbol *older,
                        const struct symbol *newer)
{
    struct comparison *out = index->differ->out;
    struct arena *arena = &out->arena;
    const char *from =
        arena_printf(arena, "module %s", name_scope(arena, source_name_of(arena, older->name)));
    const char *to =
        arena_printf(arena, "module %s", name_scope(arena, source_name_of(arena, newer->name)));
    struct name_entry *move = name_map_entry(&index->moves, arena_printf(arena, "%s %s", from, to));
    if (move->value) {
        finding_add_subject(arena, &out->findings.items[move->value - 1],
                            spell_symbol(arena, older));
        out->findings.items[move->value - 1].shared_type = from;
    } else {
        finding_add(out, RULE_SYMBOL_MOVED, spell_symbol(arena, older), from, to)->source_name =
            newer->name;
        move->value = (uint32_t)out->findings.count;
    }
    out->findings.items[move->value - 1].affected++;
}
