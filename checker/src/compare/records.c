#include "compare/records.h"

#include <inttypes.h>

#include "compare/additions.h"
#include "compare/classes.h"
#include "compare/match.h"
#include "compare/patterns.h"
#include "compare/privacy.h"
#include "compare/realignment.h"
#include "compare/representation.h"
#include "compare/resize.h"
#include "compare/tags.h"
#include "model/classes.h"
#include "model/spelling.h"

// An array without a size at the end is a flexible one, which owns all that follows it.
static struct span span_of(const struct record_diff *diff, const struct field *older)
{
    const struct type *type = type_resolved(diff->differ->older.table, older->type);
    bool flexible =
        type->flags & FLAG_UNBOUNDED ||
        (type->kind == TYPE_ARRAY && !type->length && older == &VEC_LAST(diff->fields.older) &&
         !is_end_marker_name(diff->differ->patterns, older->name));
    return (struct span){older->start, flexible ? UINT64_MAX : older->end};
}

// True only if the comparison of the member's own type reports it.
static bool is_realigned(const struct differ *differ, type_id older, type_id newer)
{
    const struct type *old_type = type_at(differ->older.table, older),
                      *new_type = type_at(differ->newer.table, newer);
    if (old_type->alignment == new_type->alignment)
        return false;
    if (old_type->kind == TYPE_TYPEDEF && new_type->kind == TYPE_TYPEDEF &&
        same_text(old_type->name, new_type->name) && find_realignment(differ, older, newer).older)
        return true;
    older = element_of(differ->older.table, older);
    newer = element_of(differ->newer.table, newer);
    return is_complete_record(type_at(differ->older.table, older)) &&
           is_complete_record(type_at(differ->newer.table, newer)) &&
           find_realignment(differ, older, newer).older;
}

// True only if the comparison of the base itself reports it.
static bool is_resized_base(const struct differ *differ, const struct field *older,
                            const struct field *newer)
{
    const struct type *before = type_resolved(differ->older.table, older->type);
    const struct type *after = type_resolved(differ->newer.table, newer->type);
    if (!is_complete_record(before) || !is_complete_record(after))
        return false;
    return before->size != after->size ||
           (before->data_size < after->data_size && !(before->flags & FLAG_STANDARD));
}

static void compare_partners(struct record_diff *diff, const struct field *older,
                             const struct field *newer)
{
    struct differ *differ = diff->differ;
    struct site site = site_of(diff, older);
    if (older->is_private)
        return;
    bool bit_field = older->is_bit_field || newer->is_bit_field;
    bool resized = older->end - older->start != newer->end - newer->start;
    enum change change = match_types(differ, site, older->type, newer->type,
                                     bit_field ? USE_BIT_FIELD : USE_BY_VALUE);
    if (bit_field && !resized &&
        bit_field_changes_sign(differ, older->type, newer->type, older->end - older->start))
        change = CHANGE_REPRESENTATION;
    if (change == CHANGE_REPRESENTATION && !resized && is_reserved_space(differ, older))
        change = CHANGE_SPELLING;
    if (bit_field && resized && change != CHANGE_REPRESENTATION)
        report_at(differ, site, RULE_BIT_FIELD_RESIZED,
                  spell_integer(differ->arena, older->end - older->start, false),
                  spell_integer(differ->arena, newer->end - newer->start, false))
            ->unit = "bits";
    else
        report_change(differ, site, change, RULE_MEMBER_TYPE_CHANGED, older->type, newer->type);
    bool changed_holder =
        !same_text(older->holder, newer->holder) && !older->is_inherited && !newer->is_inherited;
    if (!same_text(older->name, newer->name) || changed_holder)
        report_at(differ, site, RULE_MEMBER_RENAMED, site.member, full_name(differ->arena, newer));

    // An array that gains or loses its bound has had no finding of its own.
    if (older->role == ROLE_BASE)
        resized = is_resized_base(differ, older, newer);
    else
        resized &= older->end > older->start && newer->end > newer->start;
    if (resized || change == CHANGE_REPRESENTATION ||
        is_realigned(differ, older->type, newer->type))
        note_cause(diff, older->start);
}

// A trial does not look into structs or functions, so they must be the same one.
static uint64_t identity_of(struct arena *arena, const struct type_table *table, type_id id)
{
    id = innermost_type(table, id);
    if (type_at(table, id)->kind == TYPE_FUNCTION)
        return hash_string(spell_type(arena, table, id));
    return is_record(type_at(table, id)) ? hash_string(type_at(table, id)->name) : 0;
}

// Enough to tell most types apart, so that a union's members need not be tried in pairs.
static uint64_t shape_of(struct arena *arena, const struct type_table *table,
                         const struct field *field)
{
    const struct type *element = type_at(table, element_of(table, field->type));
    bool is_integer = element->kind == TYPE_ENUM ||
                      (element->kind == TYPE_BASE && element->encoding <= ENCODING_BOOLEAN);
    uint64_t shape =
        hash_mix(hash_mix(field->start, field->end), field->is_bit_field ? 0 : element->size);
    shape = hash_mix(shape, identity_of(arena, table, field->type));
    return hash_mix(shape, is_integer ? 0 : element->kind << 8 | element->encoding);
}

static const struct field *find_field(const struct map *numbers, const field_list *fields,
                                      uint64_t key)
{
    uint32_t number = map_get(numbers, key);
    return number ? &fields->items[number - 1] : NULL;
}

static bool loses_members(const struct record_diff *diff)
{
    FOR_EACH (older, diff->fields.older)
        if (!older->partner && !older->is_reserved)
            return true;
    return false;
}

static void report_removed(struct record_diff *diff)
{
    const struct differ *differ = diff->differ;
    if (!loses_members(diff))
        return;
    CLEANUP(map_deinit) struct map kept = {0};
    CLEANUP(map_deinit) struct map added = {0};
    for (size_t i = diff->fields.newer.count; i--;) {
        const struct field *newer = &diff->fields.newer.items[i];
        if (!newer->partner)
            *map_slot(&added, newer->start) = (uint32_t)i + 1;
        else if (origin_of(diff, newer)->start == newer->start)
            *map_slot(&kept, shape_of(differ->arena, differ->newer.table, newer)) = (uint32_t)i + 1;
    }
    FOR_EACH (older, diff->fields.older) {
        if (older->partner || older->is_reserved)
            continue;
        const struct field *twin = find_field(&kept, &diff->fields.newer,
                                              shape_of(differ->arena, differ->older.table, older));
        bool has_twin = twin && are_interchangeable(diff->differ, diff->pair, older, twin);
        bool is_unknown = type_resolved(differ->older.table, older->type)->flags & FLAG_INCOMPLETE;
        if (!is_unknown && (has_twin || span_of(diff, older).end == older->start)) {
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, older, NULL);
            continue;
        }
        const struct field *successor = find_field(&added, &diff->fields.newer, older->start);
        bool retyped = successor && same_text(successor->name, older->name);
        report_field(diff, retyped ? RULE_MEMBER_TYPE_CHANGED : RULE_MEMBER_REMOVED, older,
                     successor);
        VEC_PUSH(diff->removed_bits, span_of(diff, older));
        note_cause(diff, older->start);
    }
    spans_merge(&diff->removed_bits);
}

static void report_moved(struct record_diff *diff)
{
    struct arena *arena = diff->differ->arena;
    AUTO_VEC string_list before = {0};
    AUTO_VEC string_list after = {0};
    const struct field *first = NULL, *previous = NULL;
    FOR_EACH (older, diff->fields.older) {
        const struct field *newer = partner_of(diff, older);
        if (!newer || (older->role == ROLE_BASE &&
                       is_empty_class(type_resolved(diff->differ->older.table, older->type))))
            continue;
        bool reordered = previous && previous->start < older->start &&
                         partner_of(diff, previous)->start > newer->start;
        previous = older;
        if (older->start == newer->start || (older->start >= diff->first_cause && !reordered))
            continue;
        first = first ? first : older;
        VEC_PUSH(before, arena_printf(arena, "%s at %s", older->name,
                                      spell_bit_offset(arena, older->start)));
        VEC_PUSH(after, arena_printf(arena, "%s at %s", newer->name,
                                     spell_bit_offset(arena, newer->start)));
    }
    if (!first)
        return;
    struct finding *finding =
        report_at(diff->differ, site_of(diff, first), rule_for(first, RULE_MEMBER_MOVED),
                  summarise_list(arena, &before), summarise_list(arena, &after));
    if (diff->older->size == diff->newer->size || diff->has_appended ||
        diff->first_cause != UINT64_MAX || diff->fields.hides_members)
        return;
    finding->old_value =
        arena_printf(arena, "%s in %" PRIu64 " bytes", finding->old_value, diff->older->size);
    finding->new_value =
        arena_printf(arena, "%s in %" PRIu64 " bytes", finding->new_value, diff->newer->size);
    finding->cause = explain_resize(diff->differ, diff->older->resolved, diff->newer->resolved);
    diff->size_is_reported = true;
}

// Reserved space may change freely, but a caution keeps a real member with such a name in view.
// What only follows from another finding is left out.
static void report_reserved(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    bool is_only_change = differ->out->findings.count == diff->first_finding;
    CLEANUP(name_map_deinit) struct name_map unmatched = {0};
    AUTO_VEC span_set taken = {0};
    for (size_t i = 0; i < diff->fields.newer.count; i++) {
        const struct field *newer = &diff->fields.newer.items[i];
        if (newer->is_reserved && !newer->is_private)
            name_map_entry(&unmatched, newer->name)->value = (uint32_t)i + 1;
        else if (!is_only_change)
            VEC_PUSH(taken, (struct span){newer->start, newer->end});
    }
    spans_merge(&taken);
    FOR_EACH (older, diff->fields.older) {
        if (!older->is_reserved || older->is_private || spans_overlap(&taken, older))
            continue;
        struct name_entry *entry = name_map_entry(&unmatched, older->name);
        const struct field *newer =
            entry->value ? &diff->fields.newer.items[entry->value - 1] : NULL;
        entry->value = 0;
        if (!newer || newer->start != older->start || newer->end != older->end)
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, older, newer);
        else if (match_types(differ, site_of(diff, older), older->type, newer->type, USE_TRIAL))
            report_field(diff, RULE_TYPE_RESPELLED, older, newer);
    }
    FOR_EACH (entry, unmatched.entries)
        if (entry->value && is_only_change)
            report_field(diff, RULE_TYPE_RESPELLED, NULL,
                         &diff->fields.newer.items[entry->value - 1]);
}

static enum rule_id size_rule(const struct record_diff *diff)
{
    if (diff->newer->size < diff->older->size)
        return RULE_TYPE_SIZE_CHANGED;
    if (is_extensible(diff->differ, diff->pair))
        return RULE_TYPE_EXTENDED;
    return diff->has_appended && diff->first_cause >= 8 * diff->older->size &&
                   diff->older->alignment == diff->newer->alignment &&
                   grows_within_union(diff->differ, diff->pair)
               ? RULE_UNION_ARM_GREW
               : RULE_TYPE_SIZE_CHANGED;
}

static void report_size(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    if (diff->size_is_reported || (diff->first_cause != UINT64_MAX && !diff->has_appended) ||
        (differ->resized_types && name_map_get(differ->resized_types, diff->older->name)))
        return;
    // Programs that see a shorter struct than the library does cannot be allocating it.
    if (diff->fields.hides_members &&
        declared_record(&differ->older, diff->older)->size != diff->older->size)
        return;
    const char *cause = explain_resize(differ, diff->older->resolved, diff->newer->resolved);
    struct finding *finding = report_at(differ, (struct site){.pair = diff->pair}, size_rule(diff),
                                        spell_integer(differ->arena, diff->older->size, false),
                                        spell_integer(differ->arena, diff->newer->size, false));
    finding->unit = "bytes";
    finding->cause = cause;
}

static void compare_alignments(struct record_diff *diff)
{
    if (!((diff->older->flags | diff->newer->flags) & FLAG_PARTLY_KNOWN))
        report_realignment(diff->differ, diff->pair);
}

static void compare_fields(struct record_diff *diff)
{
    FOR_EACH (older, diff->fields.older) {
        const struct field *newer = partner_of(diff, older);
        if (!newer)
            continue;
        compare_partners(diff, older, newer);
        if (newer->start != older->start)
            VEC_PUSH(diff->moved_bits, span_of(diff, older));
    }
    spans_merge(&diff->moved_bits);
    report_removed(diff);
    report_added(diff);
    report_moved(diff);
    if (diff->older->size != diff->newer->size) {
        report_size(diff);
    } else if (diff->first_cause == UINT64_MAX && !diff->fields.hides_members) {
        compare_alignments(diff);
        if (!diff->moved_bits.count)
            report_reserved(diff);
        report_reclaimed_tail(diff);
    }
}

static void compare_outlines(struct record_diff *diff)
{
    if (compare_arguments(diff->differ, diff->pair))
        return;
    if (diff->older->size != diff->newer->size)
        report_size(diff);
    else if (!has_unknown_members(diff->older) && !has_unknown_members(diff->newer) &&
             !lacks_cxx(diff->differ))
        compare_alignments(diff);
}

static void compare_insides(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    struct class_changes changes =
        lacks_cxx(differ) ? (struct class_changes){0} : compare_classes(differ, diff->pair);
    if (changes.bases_changed)
        return;
    compare_arguments(differ, diff->pair);
    diff->size_is_reported = changes.virtual_base_resized;
    if (match_fields(differ, diff->pair, &diff->fields))
        compare_fields(diff);
    else
        VEC_PUSH(differ->out->unchecked,
                 arena_printf(differ->arena, "%s is past the limit of %d members",
                              pair_at(differ, diff->pair)->subject, FIELD_LIMIT));
}

void compare_records(struct differ *differ, uint32_t number)
{
    const struct pair pair = *pair_at(differ, number);
    struct record_diff diff = {.differ = differ,
                               .pair = number,
                               .older = type_at(differ->older.table, pair.old_type),
                               .newer = type_at(differ->newer.table, pair.new_type),
                               .first_cause = UINT64_MAX,
                               .first_finding = differ->out->findings.count};
    if (has_unknown_members(diff.older) || has_unknown_members(diff.newer) ||
        has_private_members(differ, number) || (lacks_cxx(differ) && is_cxx_class(diff.newer)))
        compare_outlines(&diff);
    else
        compare_insides(&diff);
    if (differ->out->findings.count > diff.first_finding || diff.older->size != diff.newer->size ||
        diff.moved_bits.count)
        VEC_PUSH(differ->out->changed_records,
                 (struct changed_record){pair.subject, differ->older.table, differ->newer.table,
                                         pair.old_type, pair.new_type});
    field_match_deinit(&diff.fields);
    free(diff.moved_bits.items);
    free(diff.removed_bits.items);
}
