#include "compare/values.h"

#include "compare/constants.h"
#include "compare/constants_at_end.h"
#include "compare/patterns.h"
#include "compare/tags.h"
#include "model/constant_names.h"
#include "model/spelling.h"

static void index_value(struct value_index *index, struct constant value)
{
    struct name_entry *entry = name_map_entry(&index->by_name, value.name);
    if (!entry->value) {
        VEC_PUSH(index->values, value);
        entry->value = (uint32_t)index->values.count;
    }
}

static struct constant value_of(const struct member *enumerator)
{
    return (struct constant){
        .name = enumerator->name, .value = enumerator->value, .negative = enumerator->negative};
}

const struct constant *find_value(struct side *side, const char *name)
{
    struct value_index *index = &side->values;
    const struct part *part = side->headers ? side->headers : side->part;
    if (!index->built) {
        index->built = true;
        FOR_EACH (constant, part->constants)
            if (constant->kind == CONSTANT_INTEGER)
                index_value(index, *constant);
        FOR_EACH (id, part->named) {
            const struct type *type = type_at(&part->table, *id);
            if (type->kind == TYPE_ENUM && !(type->flags & FLAG_INCOMPLETE))
                FOR_EACH (enumerator, type->members)
                    index_value(index, value_of(enumerator));
        }
    }
    uint32_t number = name_map_get(&index->by_name, name);
    return number ? &index->values.items[number - 1] : NULL;
}

static bool same_value(struct constant a, struct constant b)
{
    return a.value == b.value && a.negative == b.negative;
}

static const char *spell_value(struct differ *differ, struct constant value)
{
    return spell_integer(differ->arena, value.value, value.negative);
}

static bool is_ignored(const struct differ *differ, const char *name)
{
    return is_ignored_constant(differ->patterns, name);
}

size_t shared_prefix(const struct type *enumeration)
{
    const char *first = enumeration->members.count ? enumeration->members.items[0].name : "";
    size_t length = strlen(first);
    FOR_EACH (enumerator, enumeration->members)
        while (length &&
               (!strchr("_:", first[length - 1]) || strncmp(first, enumerator->name, length) != 0))
            length--;
    return length;
}

struct enum_diff {
    struct differ *differ;
    uint32_t pair;
    const struct type *older, *newer;
    struct name_map old_by_name, new_by_name; // 1 + an index
    struct name_map added_by_short_name;      // the same; without the shared prefix
    size_t old_prefix;
    struct map new_by_value;       // the same; an added name wins over one that was there
    bool *is_explained;            // by new index: needs no finding as an addition
    bool *old_counts, *new_counts; // by index: the value follows from those before it
    uint32_t first_addition;       // a new index
    struct constant_names names;
    enum { UNTOLD, ONLY_VERSIONS, MIXED } contents;
    const char *last_removed;
    string_list removed_names, removed_values; // of an enum that is gone

    // Enumerators in a row whose values changed by the same amount are one finding.
    struct constant run_old, run_new;
    const char *removed_before_run;
    string_list before, after;
};

static bool within_one(uint64_t a, uint64_t b)
{
    return a - b + 1 <= 2;
}

// Their number, the last or highest value or its neighbour, the next bit, the mask of all, or the
// end of a run of values, wherever it is listed.
static bool *find_counting_values(const struct type *type)
{
    bool *counts = allocate(type->members.count, sizeof *counts);
    CLEANUP(map_deinit) struct map uses = {0};
    FOR_EACH (enumerator, type->members)
        ++*map_slot(&uses, enumerator->value);
    uint64_t highest = 0, previous = 0;
    for (uint32_t i = 0; i < type->members.count; i++) {
        uint64_t value = type->members.items[i].value;
        counts[i] = value == i || within_one(value, previous) || within_one(value, highest) ||
                    2 * highest - value <= 1 ||
                    (!map_get(&uses, value + 1) &&
                     (map_get(&uses, value - 1) || map_get(&uses, value) > 1));
        previous = value;
        if (!type->members.items[i].negative && value > highest)
            highest = value;
    }
    return counts;
}

static void index_enums(struct enum_diff *diff)
{
    FOR_EACH (older, diff->older->members)
        name_map_entry(&diff->old_by_name, older->name)->value = 1;
    diff->first_addition = UINT32_MAX;
    diff->old_prefix = shared_prefix(diff->older);
    size_t new_prefix = shared_prefix(diff->newer);
    for (uint32_t i = 0; i < diff->newer->members.count; i++) {
        const struct member *newer = &diff->newer->members.items[i];
        bool added = !name_map_get(&diff->old_by_name, newer->name);
        name_map_entry(&diff->new_by_name, newer->name)->value = i + 1;
        uint32_t *by_value = map_slot(&diff->new_by_value, newer->value);
        if (added || !*by_value)
            *by_value = i + 1;
        if (added)
            name_map_entry(&diff->added_by_short_name, newer->name + new_prefix)->value = i + 1;
        if (added && i < diff->first_addition)
            diff->first_addition = i;
    }
}

static bool is_end_marker(const struct enum_diff *diff, const struct member *older)
{
    const struct public_patterns *patterns = diff->differ->patterns;
    size_t index = (size_t)(older - diff->older->members.items);
    return diff->old_counts[index] && is_end_marker_name(patterns, older->name) &&
           !is_real_end(diff->differ, older->name, index ? older[-1].name : NULL) &&
           (!index || patterns->end_markers.count || older->value == older[-1].value ||
            !is_lower_bound_name(older[-1].name));
}

// One that is listed first moves when an addition takes its place, or the place below it.
static bool follows_change(const struct enum_diff *diff, uint32_t new_index)
{
    uint64_t value = diff->newer->members.items[new_index].value;
    bool follows = diff->first_addition < new_index || diff->last_removed;
    for (uint64_t below = 0; below <= 1; below++) {
        uint32_t number = map_get(&diff->new_by_value, value - below);
        follows |= number &&
                   !name_map_get(&diff->old_by_name, diff->newer->members.items[number - 1].name);
    }
    return follows;
}

// A last one may count enumerators whose values have other bits set too, and so be next to none.
static bool counts_additions(const struct enum_diff *diff, const struct member *older,
                             const struct member *newer)
{
    uint64_t growth = newer->value - older->value;
    const char *previous = older > diff->older->members.items ? older[-1].name : NULL;
    return older == &VEC_LAST(diff->older->members) && newer == &VEC_LAST(diff->newer->members) &&
           diff->newer->members.count > diff->older->members.count &&
           growth <= diff->newer->members.count - diff->older->members.count &&
           is_end_marker_name(diff->differ->patterns, older->name) &&
           !strcasestr(older->name, "max") && !is_real_end(diff->differ, older->name, previous);
}

// C89 allows no comma after the last enumerator, so a generated list may end in one that is unused.
static bool is_filler(const struct enum_diff *diff, const struct member *older)
{
    return older == &VEC_LAST(diff->older->members) && strcasestr(older->name, "dummy") &&
           older > diff->older->members.items && is_end_marker(diff, older - 1);
}

static bool names_release(struct enum_diff *diff, const struct member *enumerator)
{
    return is_version_name(&diff->names, name_as_macro(&diff->names.arena, enumerator->name)) ||
           is_build_stamp(&diff->names, enumerator->name, enumerator->value);
}

// Not one that selects a version among other things: that is numbered by its place, or has a type.
static bool is_release_number(struct enum_diff *diff, const struct member *older,
                              const struct member *newer)
{
    if (older->value == (uint64_t)(older - diff->older->members.items) &&
        newer->value == (uint64_t)(newer - diff->newer->members.items))
        return false;
    if (diff->contents == UNTOLD) {
        FOR_EACH (other, diff->older->members)
            constant_names_add(&diff->names, name_as_macro(&diff->names.arena, other->name), true);
        diff->contents = ONLY_VERSIONS;
        FOR_EACH (other, diff->older->members)
            if (diff->contents != MIXED && !names_release(diff, other))
                diff->contents = MIXED;
    }
    bool follows_neighbour =
        older > diff->older->members.items && newer > diff->newer->members.items &&
        older->value == older[-1].value + 1 && newer->value == newer[-1].value + 1;
    return diff->contents == ONLY_VERSIONS ||
           (!has_own_name(diff->older) && !follows_neighbour && names_release(diff, older));
}

static void end_run(struct enum_diff *diff)
{
    struct differ *differ = diff->differ;
    if (!diff->before.count)
        return;
    bool single = diff->before.count == 1;
    struct finding *finding = report_named(
        differ, diff->pair, RULE_ENUMERATOR_VALUE_CHANGED, diff->run_old.name,
        single ? spell_value(differ, diff->run_old) : summarise_list(differ->arena, &diff->before),
        single ? spell_value(differ, diff->run_new) : summarise_list(differ->arena, &diff->after));
    uint32_t number = name_map_get(&diff->new_by_name, diff->run_old.name);
    const char *previous = number > 1 ? diff->newer->members.items[number - 2].name : NULL;
    if (previous && !name_map_get(&diff->old_by_name, previous))
        finding->cause = arena_printf(differ->arena, "%s was inserted before it", previous);
    else if (diff->removed_before_run)
        finding->cause =
            arena_printf(differ->arena, "%s was removed before it", diff->removed_before_run);
    diff->before.count = diff->after.count = 0;
}

static void extend_run(struct enum_diff *diff, struct constant older, struct constant newer)
{
    struct differ *differ = diff->differ;
    if (newer.value - older.value != diff->run_new.value - diff->run_old.value)
        end_run(diff);
    if (!diff->before.count) {
        diff->run_old = older;
        diff->run_new = newer;
        diff->removed_before_run = diff->last_removed;
    }
    VEC_PUSH(diff->before,
             arena_printf(differ->arena, "%s = %s", older.name, spell_value(differ, older)));
    VEC_PUSH(diff->after,
             arena_printf(differ->arena, "%s = %s", newer.name, spell_value(differ, newer)));
}

// X_RED became X_COLOR_RED, and not whatever now has its value.
static bool report_renumbered(struct enum_diff *diff, const struct member *older)
{
    struct differ *differ = diff->differ;
    uint32_t number = name_map_get(&diff->added_by_short_name, older->name + diff->old_prefix);
    const struct member *heir = number ? &diff->newer->members.items[number - 1] : NULL;
    if (!heir || same_value(value_of(older), value_of(heir)) || is_end_marker(diff, older))
        return false;
    diff->is_explained[number - 1] = true;
    report_named(differ, diff->pair, RULE_ENUMERATOR_VALUE_CHANGED, older->name,
                 spell_value(differ, value_of(older)), spell_value(differ, value_of(heir)))
        ->cause = arena_printf(differ->arena, "it is now called %s", heir->name);
    return true;
}

static void report_missing(struct enum_diff *diff, const struct member *older)
{
    struct differ *differ = diff->differ;
    uint32_t number = map_get(&diff->new_by_value, older->value);
    const struct member *heir = number ? &diff->newer->members.items[number - 1] : NULL;
    // One that only slid into the gap is not the same thing under another name.
    const struct constant *earlier = heir ? find_value(&differ->older, heir->name) : NULL;
    const char *value = spell_value(differ, value_of(older));
    bool is_marker = heir && is_end_marker_name(differ->patterns, heir->name) &&
                     heir == &VEC_LAST(diff->newer->members) &&
                     older != &VEC_LAST(diff->older->members);
    if (heir && heir->negative == older->negative && !is_marker &&
        (!earlier || same_value(*earlier, value_of(heir)))) {
        diff->is_explained[number - 1] = true;
        report_named(differ, diff->pair, RULE_ENUMERATOR_RENAMED, older->name, older->name,
                     heir->name);
        return;
    }
    diff->last_removed = older->name;
    if (older > diff->older->members.items && older == &VEC_LAST(diff->older->members) &&
        diff->newer->members.count && is_end_marker(diff, older)) {
        report_named(differ, diff->pair, RULE_END_MARKER_MOVED, older->name, value, NULL);
    } else if (diff->newer->members.count || diff->older->members.count == 1) {
        report_named(differ, diff->pair, RULE_ENUMERATOR_REMOVED, older->name, value, NULL);
    } else {
        VEC_PUSH(diff->removed_names, older->name);
        VEC_PUSH(diff->removed_values, arena_printf(differ->arena, "%s = %s", older->name, value));
    }
}

static void report_removed_enum(struct enum_diff *diff)
{
    struct arena *arena = diff->differ->arena;
    const string_list *names = &diff->removed_names;
    // The report then says that the header could not be checked.
    if (!names->count || (has_own_name(diff->older) && newly_unread_header(diff->differ)))
        return;
    struct finding *finding =
        report_named(diff->differ, diff->pair, RULE_ENUMERATOR_REMOVED, names->items[0],
                     summarise_list(arena, &diff->removed_values), NULL);
    finding->subjects.items = arena_copy(arena, names->items, names->count, sizeof *names->items);
    finding->subjects.count = names->count;
    finding->shared_type = has_own_name(diff->older) ? diff->older->name : "one enum";
}

static void compare_enumerator(struct enum_diff *diff, const struct member *older)
{
    struct differ *differ = diff->differ;
    // By its place first, since damaged debug information can have a name twice.
    uint32_t number = (uint32_t)(older - diff->older->members.items) + 1;
    if (number > diff->newer->members.count ||
        !same_text(diff->newer->members.items[number - 1].name, older->name))
        number = name_map_get(&diff->new_by_name, older->name);
    const struct constant *elsewhere = number ? NULL : find_value(&differ->newer, older->name);
    if (!number && !elsewhere) {
        if (!is_ignored(differ, older->name) && !report_renumbered(diff, older))
            report_missing(diff, older);
        return;
    }
    const struct constant before = value_of(older);
    struct constant newer = number ? value_of(&diff->newer->members.items[number - 1]) : *elsewhere;
    if (same_value(before, newer) || is_ignored(differ, older->name) || is_filler(diff, older) ||
        (number && is_release_number(diff, older, &diff->newer->members.items[number - 1])))
        end_run(diff);
    else if (number && !diff->before.count &&
             ((diff->new_counts[number - 1] && follows_change(diff, number - 1) &&
               is_end_marker(diff, older)) ||
              counts_additions(diff, older, &diff->newer->members.items[number - 1]) ||
              is_widened_mask(differ, &before, &newer)))
        report_named(differ, diff->pair, RULE_END_MARKER_MOVED, older->name,
                     spell_value(differ, before), spell_value(differ, newer));
    else
        extend_run(diff, before, newer);
}

void compare_enumerators(struct differ *differ, uint32_t pair, const struct type *older,
                         const struct type *newer)
{
    static const struct type empty = {.kind = TYPE_ENUM};
    // Which instances of a template there are is up to the compiler.
    const struct type *alone = !older ? newer : !newer ? older : &empty;
    if (alone && alone->members.count && strchr(alone->members.items[0].name, '<'))
        return;
    struct enum_diff diff = {.differ = differ,
                             .pair = pair,
                             .older = older ? older : &empty,
                             .newer = newer ? newer : &empty};
    AUTO_FREE bool *is_explained = diff.is_explained =
        allocate(diff.newer->members.count, sizeof(bool));
    diff.old_counts = find_counting_values(diff.older);
    diff.new_counts = find_counting_values(diff.newer);
    index_enums(&diff);
    FOR_EACH (enumerator, diff.older->members)
        compare_enumerator(&diff, enumerator);
    end_run(&diff);
    report_removed_enum(&diff);
    for (size_t i = 0; i < diff.newer->members.count; i++) {
        const struct member *added = &diff.newer->members.items[i];
        if (!is_explained[i] && !name_map_get(&diff.old_by_name, added->name) &&
            !find_value(&differ->older, added->name) && !is_ignored(differ, added->name))
            report_named(differ, pair, RULE_ENUMERATOR_ADDED, added->name, NULL,
                         spell_value(differ, value_of(added)));
    }
    name_map_deinit(&diff.old_by_name);
    name_map_deinit(&diff.new_by_name);
    name_map_deinit(&diff.added_by_short_name);
    map_deinit(&diff.new_by_value);
    constant_names_deinit(&diff.names);
    free(diff.old_counts);
    free(diff.new_counts);
    free(diff.removed_names.items);
    free(diff.removed_values.items);
    free(diff.before.items);
    free(diff.after.items);
}

void compare_enums(struct differ *differ, uint32_t pair)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, pair)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, pair)->new_type);
    if (older->size != newer->size)
        report_at(differ, (struct site){.pair = pair}, RULE_TYPE_SIZE_CHANGED,
                  spell_integer(differ->arena, older->size, false),
                  spell_integer(differ->arena, newer->size, false))
            ->unit = "bytes";
    compare_enumerators(differ, pair, older, newer);
}
