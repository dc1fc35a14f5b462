#include "compare/resize.h"

#include "model/spelling.h"

static void list_member_changes(struct differ *differ, const struct type *older,
                                const struct type *newer, string_list *causes)
{
    struct arena *arena = differ->arena;
    CLEANUP(name_map_deinit) struct name_map unmatched = {0};
    FOR_EACH (member, older->members)
        if (member->name)
            name_map_entry(&unmatched, member->name)->value = member->type;
    FOR_EACH (member, newer->members) {
        if (!member->name)
            continue;
        struct name_entry *entry = name_map_entry(&unmatched, member->name);
        type_id before = entry->value;
        entry->value = NO_TYPE;
        if (before && type_at(differ->older.table, before)->size ==
                          type_at(differ->newer.table, member->type)->size)
            continue;
        const char *was = before ? spell_type(arena, differ->older.table, before) : NULL;
        const char *is = spell_type(arena, differ->newer.table, member->type);
        VEC_PUSH(*causes, !was ? arena_printf(arena, "new member %s", member->name)
                          : same_text(was, is)
                              ? arena_printf(arena, "member %s (%s is resized)", member->name, is)
                              : arena_printf(arena, "member %s, %s -> %s", member->name, was, is));
    }
    FOR_EACH (entry, unmatched.entries)
        if (entry->value)
            VEC_PUSH(*causes, arena_printf(arena, "member %s is gone", entry->name));
}

const char *explain_resize(struct differ *differ, type_id old_id, type_id new_id)
{
    struct arena *arena = differ->arena;
    const struct type *older = type_resolved(differ->older.table, old_id),
                      *newer = type_resolved(differ->newer.table, new_id);
    if (!is_complete_record(older) || !is_complete_record(newer)) {
        const char *was =
            spell_type(arena, differ->older.table, type_at(differ->older.table, old_id)->resolved);
        const char *is =
            spell_type(arena, differ->newer.table, type_at(differ->newer.table, new_id)->resolved);
        return same_text(was, is) ? NULL : arena_printf(arena, "%s -> %s", was, is);
    }
    AUTO_VEC string_list causes = {0};
    list_member_changes(differ, older, newer, &causes);
    if ((older->flags | newer->flags) & FLAG_STANDARD)
        return NULL;
    if (causes.count)
        return summarise_list(arena, &causes);
    if (older->alignment != newer->alignment)
        return arena_printf(arena, "alignment %u -> %u", older->alignment, newer->alignment);
    return NULL;
}
