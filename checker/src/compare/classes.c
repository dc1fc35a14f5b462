#include "compare/classes.h"

#include <ctype.h>

#include "compare/match.h"
#include "compare/tags.h"
#include "compare/vtables.h"
#include "model/classes.h"
#include "model/spelling.h"

static const char *spell_bases(struct arena *arena, const struct type_table *table,
                               const struct type *record)
{
    AUTO_VEC string_list bases = {0};
    FOR_EACH (member, members_and_features(record))
        if (is_base(member))
            VEC_PUSH(bases, arena_printf(
                                arena, "%s%s%s", member->is_private ? "private " : "",
                                member->role == ROLE_VIRTUAL_BASE ? "virtual " : "",
                                spell_type(arena, table, type_at(table, member->type)->resolved)));
    return bases.count ? summarise_list(arena, &bases) : NULL;
}

static void report_bases(struct differ *differ, uint32_t pair)
{
    const struct side *older = &differ->older, *newer = &differ->newer;
    report_at(differ, (struct site){.pair = pair}, RULE_BASE_CHANGED,
              spell_bases(differ->arena, older->table,
                          type_at(older->table, pair_at(differ, pair)->old_type)),
              spell_bases(differ->arena, newer->table,
                          type_at(newer->table, pair_at(differ, pair)->new_type)));
}

static const struct member *next_virtual_base(const struct type *record, size_t *next)
{
    for (struct member_range features = features_of(record);
         features.items && *next < features.count;)
        if (features.items[(*next)++].role == ROLE_VIRTUAL_BASE)
            return &features.items[*next - 1];
    return NULL;
}

static bool same_virtual_bases(const struct differ *differ, const struct type *older,
                               const struct type *newer)
{
    for (size_t i = 0, j = 0;;) {
        const struct member *before = next_virtual_base(older, &i),
                            *after = next_virtual_base(newer, &j);
        if (!before || !after)
            return !before && !after;
        if (!may_be_same_name(member_name(differ->older.table, before),
                              member_name(differ->newer.table, after)))
            return false;
    }
}

static type_id find_ancestor(const struct name_map *ancestors, const char *name)
{
    type_id found = name ? name_map_get(ancestors, name) : NO_TYPE;
    FOR_EACH (entry, ancestors->entries)
        if (!found && may_be_same_name(entry->name, name))
            found = entry->value;
    return found;
}

static bool is_private_base(const struct type_table *table, const struct type *record, type_id base)
{
    FOR_EACH (member, members_and_features(record))
        if (member->is_private && type_at(table, member->type)->resolved == base)
            return true;
    return false;
}

static bool has_bases(const struct type *record)
{
    FOR_EACH (member, members_and_features(record))
        if (is_base(member))
            return true;
    return false;
}

// The layout shows most changes of a base. `catch` and dynamic_cast go by its name.
static struct class_changes compare_ancestry(struct differ *differ, uint32_t pair,
                                             const struct type *older, const struct type *newer)
{
    struct class_changes changes = {.bases_changed = !same_virtual_bases(differ, older, newer)};
    CLEANUP(name_map_deinit) struct name_map old_ancestors = {0}, new_ancestors = {0};
    AUTO_VEC type_list old_virtual = {0}, new_virtual = {0};
    list_ancestors(differ->older.table, older, &old_ancestors, &old_virtual);
    list_ancestors(differ->newer.table, newer, &new_ancestors, &new_virtual);
    FOR_EACH (base, members_and_features(older)) {
        if (!is_base(base))
            continue;
        const char *name = member_name(differ->older.table, base);
        type_id kept = find_ancestor(&new_ancestors, name);
        changes.bases_changed |= !base->is_private &&
                                 is_private_base(differ->newer.table, newer, kept) &&
                                 class_has(differ, older, CLASS_HAS_TYPEINFO);
        if (kept)
            match_types(differ, (struct site){.pair = pair, .member = name},
                        type_at(differ->older.table, base->type)->resolved, kept, USE_BY_VALUE);
        else if (older->flags & FLAG_DYNAMIC || class_has(differ, older, CLASS_HAS_TYPEINFO))
            changes.bases_changed |=
                !is_empty_class(type_resolved(differ->older.table, base->type)) ||
                class_has(differ, older, CLASS_HAS_TYPEINFO);
    }
    FOR_EACH (id, old_virtual) {
        const struct type *before = type_at(differ->older.table, *id);
        const struct type *after =
            type_at(differ->newer.table, find_ancestor(&new_ancestors, before->name));
        changes.virtual_base_resized |= before->size && after->size && before->size != after->size;
    }
    if (changes.bases_changed)
        report_bases(differ, pair);
    return changes;
}

static bool names_a_version(const char *name)
{
    const char *word = strcasestr(name, "version");
    return word &&
           (word == name || word[-1] == '_' || (*word == 'V' && islower((unsigned char)word[-1])));
}

// A unit need not list a constant that it does not use, so one that is missing is no finding.
static void compare_class_constants(struct differ *differ, uint32_t pair, const struct type *older,
                                    const struct type *newer)
{
    CLEANUP(name_map_deinit) struct name_map numbers = {0};
    FOR_EACH (feature, features_of(newer))
        if (feature->role == ROLE_CONSTANT)
            name_map_entry(&numbers, feature->name)->value =
                (uint32_t)(feature - newer->members.items) + 1;
    FOR_EACH (before, features_of(older)) {
        uint32_t number = before->role == ROLE_CONSTANT ? name_map_get(&numbers, before->name) : 0;
        const struct member *after = number ? &newer->members.items[number - 1] : NULL;
        if (!after || (before->value == after->value && before->negative == after->negative))
            continue;
        const char *name = arena_printf(differ->arena, "%s::%s", older->name, before->name);
        if (!names_a_version(before->name) &&
            !matches_any(&differ->patterns->ignored_constants, name))
            report_named(differ, pair, RULE_CONSTANT_VALUE_CHANGED, name,
                         spell_integer(differ->arena, before->value, before->negative),
                         spell_integer(differ->arena, after->value, after->negative));
    }
}

// Debug information marks only the class that declares a pure virtual.
static bool has_abstract_base(const struct type_table *table, const struct type *record)
{
    CLEANUP(name_map_deinit) struct name_map ancestors = {0};
    AUTO_VEC type_list virtual_bases = {0};
    list_ancestors(table, record, &ancestors, &virtual_bases);
    FOR_EACH (ancestor, ancestors.entries)
        if (type_at(table, ancestor->value)->flags & FLAG_ABSTRACT)
            return true;
    return false;
}

// Whether programs may still construct the class, and derive from it.
static void compare_uses(struct differ *differ, uint32_t pair, const struct type *older,
                         const struct type *newer)
{
    struct site site = {.pair = pair};
    unsigned gained = newer->flags & ~older->flags;
    if (gained & FLAG_FINAL && is_derivable(differ, older))
        report_at(differ, site, RULE_CLASS_BECAME_FINAL, "not final", "final");
    if (gained & FLAG_ABSTRACT && !(differ->older.part->unknown & UNKNOWN_ABSTRACT) &&
        (differ->older.part == differ->older.headers ||
         !has_abstract_base(differ->older.table, older)))
        report_at(differ, site, RULE_CLASS_BECAME_ABSTRACT, "concrete", "abstract");
}

struct class_changes compare_classes(struct differ *differ, uint32_t pair)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, pair)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, pair)->new_type);
    struct class_changes changes = {0};
    if (has_bases(older) || has_bases(newer))
        changes = compare_ancestry(differ, pair, older, newer);
    size_t finding_count = differ->out->findings.count;
    if (!changes.bases_changed && older->flags & newer->flags & FLAG_DYNAMIC) {
        compare_vtables(differ, pair);
        if (differ->out->findings.count == finding_count)
            compare_uses(differ, pair, older, newer);
    }
    // Where both sides have C++ headers, their constants include these.
    bool has_headers = differ->older.headers && differ->newer.headers &&
                       differ->older.headers->measured & MEASURED_CXX;
    if (older->feature_count && !has_headers)
        compare_class_constants(differ, pair, older, newer);
    return changes;
}

// A type without a tag is labelled after whatever reached it first, so those pair in order.
static const char *argument_key(struct differ *differ, const struct type *type, unsigned *untagged)
{
    return has_own_name(type) ? type->name : arena_printf(differ->arena, "%u", ++*untagged);
}

static void index_arguments(struct differ *differ, const struct type_table *table,
                            const struct type *record, struct name_map *arguments)
{
    unsigned untagged = 0;
    FOR_EACH (argument, features_of(record))
        if (argument->role == ROLE_ARGUMENT)
            name_map_entry(arguments,
                           argument_key(differ, type_at(table, argument->type), &untagged))
                ->value = argument->type;
}

// The argument that has no namesake among the others, if there is just one.
static type_id lone_stranger(const struct name_map *arguments, const struct name_map *others)
{
    type_id found = NO_TYPE;
    FOR_EACH (argument, arguments->entries) {
        if (name_map_get(others, argument->name))
            continue;
        if (found)
            return NO_TYPE;
        found = argument->value;
    }
    return found;
}

bool compare_arguments(struct differ *differ, uint32_t pair)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, pair)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, pair)->new_type);
    CLEANUP(name_map_deinit) struct name_map old_arguments = {0}, new_arguments = {0};
    index_arguments(differ, differ->older.table, older, &old_arguments);
    index_arguments(differ, differ->newer.table, newer, &new_arguments);
    bool is_renamed = !may_be_same_name(older->name, newer->name) &&
                      lone_stranger(&old_arguments, &new_arguments);
    type_id renamed = is_renamed ? lone_stranger(&new_arguments, &old_arguments) : NO_TYPE;
    bool resized = false;
    FOR_EACH (argument, old_arguments.entries) {
        const struct type *before = type_at(differ->older.table, argument->value);
        type_id after = name_map_get(&new_arguments, argument->name);
        if (!after && !(after = renamed))
            continue;
        match_types(differ, (struct site){.pair = pair}, argument->value, after, USE_BY_NAME);
        uint64_t size = type_at(differ->newer.table, after)->size;
        resized |= before->size && size && before->size != size &&
                   !is_opaque(differ, pair, before) && !differ->patterns->extensible_types.count;
    }
    return resized;
}
