#include "compare/privacy.h"

#include <fnmatch.h>

#include "model/classes.h"

// Not "private", "priv" or "internal", which programs or their headers' macros may well use.
static bool says_it_is_private(const char *name)
{
    static const char *const globs[] = {"*donotuse*", "*do_not_use*", "*internal_use*",
                                        "*internal_only*"};
    // Each has "no" or "na" in it, which few names do, and the globs are slow to find that out.
    const char *at = name;
    while (*at && ((*at | 0x20) != 'n' || ((at[1] | 0x20) != 'o' && (at[1] | 0x20) != 'a')))
        at++;
    if (!*at || (!strcasestr(at, "use") && !strcasestr(at, "only")))
        return false;
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (fnmatch(globs[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

// As pthread_cond_t is: bytes for programs to set aside, beside what the library makes of them.
static bool is_plain_storage(const struct type_table *table, const struct type *record)
{
    bool has_bytes = false;
    FOR_EACH (member, record->members) {
        const struct type *type = type_resolved(table, member->type);
        if (!member->name || !starts_with(member->name, "__"))
            return false;
        has_bytes |= is_plain_array(type) && type->length == record->size;
    }
    return has_bytes;
}

bool is_private_member(const struct differ *differ, const struct type *record, const char *member)
{
    const string_list *globs = &differ->patterns->private_members;
    if (!member || differ->stop_at_pointers)
        return false;
    // gfortran's link to the parent's table, which is compared under its own name.
    if (same_text(member, "_extends") && record->name && strstr(record->name, "__vtype_"))
        return true;
    if (says_it_is_private(member) || matches_any(globs, member) ||
        (record->kind == TYPE_UNION && starts_with(member, "__") &&
         is_plain_storage(differ->older.table, record)))
        return true;
    return globs->count && record->name &&
           matches_any(globs, arena_printf(differ->arena, "%s.%s", record->name, member));
}

// By its tag, or by any typedef of it.
static bool is_listed(const struct differ *differ, const string_list *globs,
                      const struct type *type)
{
    if (!globs->count)
        return false;
    if (type->name && matches_any(globs, type->name))
        return true;
    FOR_EACH (glob, *globs) {
        struct type_range names = part_find_types(differ->older.part, *glob);
        if (strpbrk(*glob, "*?["))
            names = (struct type_range){differ->older.part->named.items,
                                        differ->older.part->named.count};
        FOR_EACH (id, names)
            if (type_resolved(differ->older.table, *id) == type &&
                fnmatch(*glob, type_at(differ->older.table, *id)->name, 0) == 0)
                return true;
    }
    return false;
}

bool has_private_members(const struct differ *differ, uint32_t pair)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, pair)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, pair)->new_type);
    // A baseline of format 1 does not say where a type is from.
    bool was_from_system = older->flags & FLAG_SYSTEM ||
                           (same_text(older->name, newer->name) && differ->older.part->is_format_1);
    return (was_from_system && newer->flags & FLAG_SYSTEM) ||
           (older->flags | newer->flags) & FLAG_STANDARD ||
           is_listed(differ, &differ->patterns->private_types, older);
}

static void find_types_held_by_value(struct differ *differ)
{
    const struct type_table *table = differ->older.table;
    *map_slot(&differ->held_by_value, NO_TYPE) = 1;
    FOR_EACH (type, table->types) {
        if (!type->resolved || is_alias(type) || type->kind == TYPE_POINTER ||
            type->flags & FLAG_INCOMPLETE)
            continue;
        bool may_grow =
            is_record(type) && is_listed(differ, &differ->patterns->extensible_types, type);
        for (size_t edge = 0; edge < edge_count(type); edge++)
            if (!may_grow || (type->kind == TYPE_STRUCT && edge != type->members.count))
                *map_slot(&differ->held_by_value, type_at(table, edge_at(type, edge))->resolved) =
                    1;
    }
}

bool is_extensible(struct differ *differ, uint32_t pair)
{
    type_id id = pair_at(differ, pair)->old_type;
    if (!is_listed(differ, &differ->patterns->extensible_types, type_at(differ->older.table, id)))
        return false;
    if (!differ->held_by_value.count)
        find_types_held_by_value(differ);
    return !map_get(&differ->held_by_value, id);
}

static void find_only_holders(struct differ *differ)
{
    const struct type_table *table = differ->older.table;
    *map_slot(&differ->only_holders, NO_TYPE) = VOID_TYPE;
    FOR_EACH (symbol, differ->older.part->symbols)
        *map_slot(&differ->only_holders, type_at(table, symbol->type)->resolved) = VOID_TYPE;
    FOR_EACH (type, table->types) {
        for (size_t edge = 0; type->resolved && !is_alias(type) && edge < edge_count(type);
             edge++) {
            type_id *holder =
                map_slot(&differ->only_holders, type_at(table, edge_at(type, edge))->resolved);
            *holder = *holder && *holder != type->resolved ? VOID_TYPE : type->resolved;
        }
    }
}

bool grows_within_union(struct differ *differ, uint32_t pair)
{
    if (!differ->only_holders.count)
        find_only_holders(differ);
    const struct type *holder = type_at(
        differ->older.table, map_get(&differ->only_holders, pair_at(differ, pair)->old_type));
    return holder->kind == TYPE_UNION && holder->name && !differ->stop_at_pointers &&
           !is_cxx_class(type_at(differ->newer.table, pair_at(differ, pair)->new_type)) &&
           type_at(differ->newer.table, find_namesake(differ->newer.part, holder))->size ==
               holder->size;
}

static bool is_private_edge(const struct differ *differ, const struct type *type, size_t edge)
{
    return edge && is_record(type) &&
           is_private_member(differ, type, type->members.items[edge - 1].name);
}

// Sets all that the pending types reach to `value`, passing no private member.
static void spread(const struct differ *differ, type_list *pending, bool *is_private, bool value)
{
    CLEANUP(map_deinit) struct map seen = {0};
    while (pending->count) {
        type_id id = VEC_POP(*pending);
        const struct type *type = type_at(differ->older.table, id);
        if (type->kind == TYPE_ENUM || (*map_slot(&seen, id))++)
            continue;
        is_private[id] = value;
        for (size_t edge = 0; edge < edge_count(type); edge++)
            if (!is_private_edge(differ, type, edge))
                VEC_PUSH(*pending, edge_at(type, edge));
    }
}

void mark_private_types(const struct differ *differ, bool *is_private)
{
    const struct part *part = differ->older.part;
    AUTO_VEC type_list pending = {0};
    FOR_EACH (id, part->named) {
        const struct type *type = type_at(&part->table, *id);
        for (size_t edge = 0; edge < edge_count(type); edge++)
            if (is_private_edge(differ, type, edge))
                VEC_PUSH(pending, edge_at(type, edge));
    }
    if (!pending.count)
        return;
    spread(differ, &pending, is_private, true);
    FOR_EACH (symbol, part->symbols)
        VEC_PUSH(pending, symbol->type);
    FOR_EACH (root, part->roots)
        if (!is_private[type_at(&part->table, *root)->resolved])
            VEC_PUSH(pending, *root);
    spread(differ, &pending, is_private, false);
}
