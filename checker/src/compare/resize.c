#include "compare/resize.h"

#include "model/spelling.h"

static void list_member_changes(struct differ *differ, const struct type *old,
                                const struct type *new, string_list *causes)
{
    struct arena *arena = differ->arena;
    CLEANUP(name_map_deinit) struct name_map unmatched = {0};
    FOR_EACH (member, old->members)
        if (member->name)
            name_map_entry(&unmatched, member->name)->value = member->type;
    FOR_EACH (member, new->members) {
        if (!member->name)
            continue;
        struct name_entry *entry = name_map_entry(&unmatched, member->name);
        type_id before = entry->value;
        entry->value = NO_TYPE;
        if (before && type_at(differ->old.table, before)->size ==
                          type_at(differ->new.table, member->type)->size)
            continue;
        const char *was = before ? spell_type(arena, differ->old.table, before) : NULL;
        const char *is = spell_type(arena, differ->new.table, member->type);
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
    const struct type *old = type_resolved(differ->old.table, old_id),
                      *new = type_resolved(differ->new.table, new_id);
    if (!is_complete_record(old) || !is_complete_record(new)) {
        const char *was =
            spell_type(arena, differ->old.table, type_at(differ->old.table, old_id)->resolved);
        const char *is =
            spell_type(arena, differ->new.table, type_at(differ->new.table, new_id)->resolved);
        return same_text(was, is) ? NULL : arena_printf(arena, "%s -> %s", was, is);
    }
    AUTO_VEC string_list causes = {0};
    list_member_changes(differ, old, new, &causes);
    if (causes.count)
        return summarise_list(arena, &causes);
    if (old->alignment != new->alignment)
        return arena_printf(arena, "alignment %u -> %u", old->alignment, new->alignment);
    return NULL;
}
