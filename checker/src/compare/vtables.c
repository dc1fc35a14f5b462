#include "compare/vtables.h"

#include <inttypes.h>

#include "compare/tags.h"
#include "model/classes.h"

enum { CLASS_LIMIT = 4096 };

struct vtable {
    const struct type *record;
    VEC(const struct member *) methods; // the most derived for each slot, its class's first
    size_t own_count;
    struct map by_slot;       // 1 + an index into `methods`
    struct name_map by_name;  // likewise
    uint64_t inherited_slots; // those that a base answers for
};

struct vtable_diff {
    struct differ *differ;
    uint32_t pair;
    struct vtable older, newer;
    bool knows_all;
    size_t moved;                 // 1 + the index of the finding
    const struct member *removed; // the first
    struct map has_predecessor;   // by new slot
};

// A destructor is one method, whichever class names it.
static const char *signature_of(const struct member *method)
{
    return is_destructor(method) ? "~" : method->name;
}

static void vtable_init(struct vtable *vtable, const struct type_table *table,
                        const struct type *record)
{
    *vtable = (struct vtable){.record = record};
    for (int depth = 0; record && depth < CLASS_LIMIT;
         depth++, record = primary_base(table, record)) {
        FOR_EACH (method, features_of(record)) {
            if (method->role != ROLE_VIRTUAL || method->negative ||
                map_get(&vtable->by_slot, method->value))
                continue;
            VEC_PUSH(vtable->methods, method);
            *map_slot(&vtable->by_slot, method->value) = (uint32_t)vtable->methods.count;
            if (!name_map_get(&vtable->by_name, signature_of(method)))
                name_map_entry(&vtable->by_name, signature_of(method))->value =
                    (uint32_t)vtable->methods.count;
        }
        if (!depth)
            vtable->own_count = vtable->methods.count;
    }
}

static void vtable_deinit(struct vtable *vtable)
{
    free(vtable->methods.items);
    map_deinit(&vtable->by_slot);
    name_map_deinit(&vtable->by_name);
}

static const struct member *method_numbered(const struct vtable *vtable, uint32_t number)
{
    return number ? vtable->methods.items[number - 1] : NULL;
}

static const struct member *method_named(const struct vtable *vtable, const struct member *like)
{
    return method_numbered(vtable, name_map_get(&vtable->by_name, signature_of(like)));
}

static const char *spell_method(const struct vtable_diff *diff, const struct member *method)
{
    return arena_printf(diff->differ->arena, "%s::%s%s", diff->older.record->name, method->name,
                        is_destructor(method) ? "()" : "");
}

static const char *spell_slot(const struct vtable_diff *diff, const struct member *method)
{
    return method ? arena_printf(diff->differ->arena, "slot %" PRIu64, method->value) : NULL;
}

static struct finding *report_method(struct vtable_diff *diff, enum rule_id rule,
                                     const struct member *older, const struct member *newer)
{
    return report_named(diff->differ, diff->pair, rule, spell_method(diff, older ? older : newer),
                        spell_slot(diff, older), spell_slot(diff, newer));
}

static void report_moved(struct vtable_diff *diff, const struct member *older,
                         const struct member *newer)
{
    struct comparison *out = diff->differ->out;
    if (diff->moved) {
        finding_add_subject(&out->arena, &out->findings.items[diff->moved - 1],
                            spell_method(diff, older));
        out->findings.items[diff->moved - 1].shared_type = diff->older.record->name;
        return;
    }
    report_method(diff, RULE_VTABLE_SLOT_MOVED, older, newer);
    diff->moved = out->findings.count;
}

static void compare_types(struct vtable_diff *diff, const struct member *older,
                          const struct member *newer)
{
    struct differ *differ = diff->differ;
    size_t known = differ->pairs.count;
    if (type_at(differ->older.table, older->type)->kind != TYPE_FUNCTION ||
        type_at(differ->newer.table, newer->type)->kind != TYPE_FUNCTION)
        return;
    uint32_t number = add_pair(differ, (struct site){.pair = diff->pair, .member = older->name},
                               older->type, newer->type, false);
    if (number > known)
        pair_at(differ, number)->subject = spell_method(diff, older);
}

static bool same_stem(const struct member *a, const struct member *b)
{
    size_t length = name_split(a->name).stem_length;
    return length == name_split(b->name).stem_length && !strncmp(a->name, b->name, length);
}

// A new method with its name, wherever that is; or else the one in its slot, with its parameters.
static const struct member *find_heir(const struct vtable_diff *diff, const struct member *older,
                                      const struct member *in_place)
{
    if (in_place && method_named(&diff->older, in_place))
        in_place = NULL;
    if (in_place && same_stem(older, in_place))
        return in_place;
    FOR_EACH (method, diff->newer.methods)
        if (same_stem(older, *method) && !method_named(&diff->older, *method))
            return *method;
    if (!in_place || is_destructor(older) || is_destructor(in_place))
        return NULL;
    return same_text(older->name + name_split(older->name).stem_length,
                     in_place->name + name_split(in_place->name).stem_length)
               ? in_place
               : NULL;
}

static void compare_method(struct vtable_diff *diff, const struct member *older, bool is_own)
{
    bool overrides = older->value < diff->older.inherited_slots;
    uint64_t expected = older->value - diff->older.inherited_slots + diff->newer.inherited_slots;
    const struct member *in_place =
        method_numbered(&diff->newer, map_get(&diff->newer.by_slot, expected));
    bool stays = in_place && same_text(signature_of(in_place), signature_of(older));
    const struct member *newer = stays ? in_place : method_named(&diff->newer, older);
    if (overrides || (!newer && !diff->knows_all)) {
        if (newer && is_own)
            compare_types(diff, older, newer);
        return;
    }
    if (!newer && (newer = find_heir(diff, older, in_place)))
        report_named(diff->differ, diff->pair, RULE_VIRTUAL_RENAMED, spell_method(diff, older),
                     older->name, newer->name);
    if (!newer) {
        diff->removed = diff->removed ? diff->removed : older;
        report_method(diff, RULE_VIRTUAL_REMOVED, older, NULL);
        return;
    }
    *map_slot(&diff->has_predecessor, newer->value) = 1;
    // A removal before it explains the shift.
    if (newer->value != expected && newer->value != older->value &&
        !(diff->removed && diff->removed->value < older->value))
        report_moved(diff, older, newer);
    compare_types(diff, older, newer);
}

static void report_additions(struct vtable_diff *diff)
{
    struct differ *differ = diff->differ;
    uint64_t old_end =
        diff->older.record->slot_count - diff->older.inherited_slots + diff->newer.inherited_slots;
    FOR_EACH (entry, diff->newer.methods) {
        const struct member *method = *entry;
        if (method->value < diff->newer.inherited_slots ||
            map_get(&diff->has_predecessor, method->value))
            continue;
        if (diff->moved) {
            struct finding *moved = &differ->out->findings.items[diff->moved - 1];
            if (!moved->cause && diff->knows_all)
                moved->cause = arena_printf(differ->arena, "virtual %s was inserted at %s",
                                            method->name, spell_slot(diff, method));
        } else if (diff->knows_all && method->value >= old_end) {
            report_method(diff,
                          is_derivable(differ, diff->older.record) ? RULE_VIRTUAL_APPENDED
                                                                   : RULE_SEALED_VTABLE_GREW,
                          NULL, method);
        }
    }
}

void compare_vtables(struct differ *differ, uint32_t pair)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, pair)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, pair)->new_type);
    const struct type *old_base = primary_base(differ->older.table, older),
                      *new_base = primary_base(differ->newer.table, newer);
    struct vtable_diff diff = {.differ = differ,
                               .pair = pair,
                               .knows_all = knows_all_slots(differ->older.table, older) &&
                                            knows_all_slots(differ->newer.table, newer)};
    vtable_init(&diff.older, differ->older.table, older);
    vtable_init(&diff.newer, differ->newer.table, newer);
    bool keeps_base = old_base && new_base && may_be_same_name(old_base->name, new_base->name);
    if (keeps_base && diff.knows_all) {
        diff.older.inherited_slots = old_base->slot_count;
        diff.newer.inherited_slots = new_base->slot_count;
    }
    for (size_t i = 0; i < (keeps_base ? diff.older.own_count : diff.older.methods.count); i++)
        compare_method(&diff, diff.older.methods.items[i], i < diff.older.own_count);
    report_additions(&diff);
    vtable_deinit(&diff.older);
    vtable_deinit(&diff.newer);
    map_deinit(&diff.has_predecessor);
}

uint64_t vtable_shape(const struct type_table *table, const struct type *record)
{
    AUTO_VEC type_list pending = {0};
    uint64_t shape = 0;
    VEC_PUSH(pending, record->resolved);
    for (size_t next = 0; next < pending.count && next < CLASS_LIMIT; next++) {
        const struct type *type = type_at(table, pending.items[next]);
        const struct type *primary = primary_base(table, type);
        if (knows_all_slots(table, type))
            shape += type->slot_count - (primary ? primary->slot_count : 0);
        FOR_EACH (member, members_and_features(type)) {
            if (!is_base(member))
                continue;
            const struct type *base = type_resolved(table, member->type);
            shape += member->role == ROLE_VIRTUAL_BASE               ? 1ULL << 48
                     : base != primary && base->flags & FLAG_DYNAMIC ? 1ULL << 32
                                                                     : 0;
            VEC_PUSH(pending, base->resolved);
        }
    }
    return shape;
}
