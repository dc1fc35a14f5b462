// Structs and unions. A shift or a new size that follows from a reported break is not reported
// again.
#include <inttypes.h>
#include <sys/param.h>

#include "compare/fields.h"
#include "compare/match.h"
#include "compare/patterns.h"
#include "compare/resize.h"
#include "model/spelling.h"

struct record_diff {
    struct differ *differ;
    uint32_t pair;
    const struct type *old, *new;
    struct field_match fields;
    span_set kept_bits, moved_bits, removed_bits; // of the old members
    uint64_t first_cause; // the first old bit after which a break explains any shift
};

static const struct field *partner_of(const struct record_diff *diff, const struct field *old)
{
    return old->partner ? &diff->fields.new.items[old->partner - 1] : NULL;
}

static const char *spell_offset(struct arena *arena, uint64_t bits)
{
    return bits % 8 ? arena_printf(arena, "%" PRIu64 " bit %" PRIu64, bits / 8, bits % 8)
                    : spell_integer(arena, bits / 8, false);
}

static const char *full_name(struct arena *arena, const struct field *field)
{
    return field->holder ? arena_printf(arena, "%s.%s", field->holder, field->name) : field->name;
}

static const char *spell_field(struct arena *arena, const struct type_table *table,
                               const struct field *field)
{
    const char *width =
        field->is_bit_field ? arena_printf(arena, " : %" PRIu64, field->end - field->start) : "";
    return arena_printf(arena, "%s%s at %s",
                        spell_declaration(arena, table, field->type, full_name(arena, field)),
                        width, spell_offset(arena, field->start));
}

static struct site site_of(const struct record_diff *diff, const struct field *field)
{
    return (struct site){.pair = diff->pair, .member = full_name(diff->differ->arena, field)};
}

static struct finding *report_field(struct record_diff *diff, enum rule_id rule,
                                    const struct field *old, const struct field *new)
{
    struct differ *differ = diff->differ;
    return report_at(differ, site_of(diff, old ? old : new), rule,
                     old ? spell_field(differ->arena, differ->old.table, old) : NULL,
                     new ? spell_field(differ->arena, differ->new.table, new) : NULL);
}

static void note_cause(struct record_diff *diff, uint64_t bit)
{
    diff->first_cause = MIN(diff->first_cause, bit);
}

// A last member without a size is a flexible array, which owns all that follows it.
static struct span span_of(const struct record_diff *diff, const struct field *old)
{
    bool flexible = old->start == old->end && old == &VEC_LAST(diff->fields.old);
    return (struct span){old->start, flexible ? UINT64_MAX : old->end};
}

static void compare_partners(struct record_diff *diff, const struct field *old,
                             const struct field *new)
{
    struct differ *differ = diff->differ;
    struct site site = site_of(diff, old);
    bool bit_field = old->is_bit_field || new->is_bit_field;
    bool resized = old->end - old->start != new->end - new->start;
    enum change change =
        match_types(differ, site, old->type, new->type, bit_field ? USE_BIT_FIELD : USE_BY_VALUE);
    if (change == CHANGE_REPRESENTATION && !resized &&
        is_reserved_member(differ->patterns, old->name))
        change = CHANGE_SPELLING;
    if (bit_field && resized && change != CHANGE_REPRESENTATION)
        report_at(differ, site, RULE_BIT_FIELD_RESIZED,
                  spell_integer(differ->arena, old->end - old->start, false),
                  spell_integer(differ->arena, new->end - new->start, false))
            ->unit = "bits";
    else
        report_change(differ, site, change, RULE_MEMBER_TYPE_CHANGED, old->type, new->type);
    if (!same_text(old->name, new->name) || !same_text(old->holder, new->holder))
        report_at(differ, site, RULE_MEMBER_RENAMED, site.member, full_name(differ->arena, new));

    // An array that gains or loses its bound has had no finding of its own.
    const struct type *old_type = type_resolved(differ->old.table, old->type);
    const struct type *new_type = type_resolved(differ->new.table, new->type);
    bool realigned = old_type->alignment != new_type->alignment && is_record(old_type) &&
                     alignments_are_comparable(differ, old_type, new_type);
    if ((resized && old_type->size && new_type->size) || realigned ||
        change == CHANGE_REPRESENTATION)
        note_cause(diff, old->start);
}

static const struct field *find_at(const struct map *by_start, const field_list *fields,
                                   uint64_t start)
{
    uint32_t number = map_get(by_start, start);
    return number ? &fields->items[number - 1] : NULL;
}

static void report_removed(struct record_diff *diff)
{
    CLEANUP(map_deinit) struct map kept = {0};
    CLEANUP(map_deinit) struct map added = {0};
    for (size_t i = diff->fields.new.count; i--;) {
        const struct field *new = &diff->fields.new.items[i];
        *map_slot(new->partner ? &kept : &added, new->start) = (uint32_t)i + 1;
    }
    FOR_EACH (old, diff->fields.old) {
        if (old->partner || old->is_reserved)
            continue;
        const struct field *twin = find_at(&kept, &diff->fields.new, old->start);
        bool has_twin = twin && diff->fields.old.items[twin->partner - 1].start == old->start &&
                        are_interchangeable(diff->differ, diff->pair, old, twin);
        if (has_twin || span_of(diff, old).end == old->start) {
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, old, NULL);
            continue;
        }
        const struct field *successor = find_at(&added, &diff->fields.new, old->start);
        bool retyped = successor && same_text(successor->name, old->name);
        report_field(diff, retyped ? RULE_MEMBER_TYPE_CHANGED : RULE_MEMBER_REMOVED, old,
                     successor);
        VEC_PUSH(diff->removed_bits, span_of(diff, old));
        note_cause(diff, old->start);
    }
    spans_merge(&diff->removed_bits);
}

static void report_inserted(struct record_diff *diff, const struct field *new)
{
    struct finding *finding = report_field(diff, RULE_MEMBER_INSERTED, NULL, new);
    if (diff->old->size != diff->new->size)
        finding->new_value = arena_printf(diff->differ->arena, "%s of %" PRIu64 " bytes",
                                          finding->new_value, diff->new->size);
    finding->detail = diff->old->size == diff->new->size
                          ? "The members after it move."
                          : arena_printf(diff->differ->arena,
                                         "The members after it move, and the size was %" PRIu64 ".",
                                         diff->old->size);
    note_cause(diff, new->start);
}

static void report_added(struct record_diff *diff)
{
    size_t last_partnered = 0;
    for (size_t i = 0; i < diff->fields.new.count; i++)
        if (diff->fields.new.items[i].partner)
            last_partnered = i;
    for (size_t i = 0; i < diff->fields.new.count; i++) {
        const struct field *new = &diff->fields.new.items[i];
        if (new->partner || new->is_reserved || spans_overlap(&diff->removed_bits, new))
            continue;
        if (spans_overlap(&diff->moved_bits, new) ||
            (new->start >= diff->first_cause &&i < last_partnered && diff->moved_bits.count))
            report_inserted(diff, new);
        else if (new->end > 8 * diff->old->size)
            continue;
        else if (spans_overlap(&diff->kept_bits, new) || diff->new->kind == TYPE_UNION)
            report_field(diff, RULE_UNION_MEMBER_ADDED, NULL, new);
        else
            report_field(diff, RULE_SPARE_SPACE_USED, NULL, new);
    }
}

static void report_moved(struct record_diff *diff)
{
    struct arena *arena = diff->differ->arena;
    AUTO_VEC string_list before = {0};
    AUTO_VEC string_list after = {0};
    const struct field *first = NULL, *previous = NULL;
    FOR_EACH (old, diff->fields.old) {
        const struct field *new = partner_of(diff, old);
        if (!new)
            continue;
        bool reordered = previous && previous->start < old->start &&
                         partner_of(diff, previous)->start > new->start;
        previous = old;
        if (old->start == new->start || (old->start >= diff->first_cause && !reordered))
            continue;
        first = first ? first : old;
        VEC_PUSH(before,
                 arena_printf(arena, "%s at %s", old->name, spell_offset(arena, old->start)));
        VEC_PUSH(after,
                 arena_printf(arena, "%s at %s", new->name, spell_offset(arena, new->start)));
    }
    if (!first)
        return;
    report_at(diff->differ, site_of(diff, first), RULE_MEMBER_MOVED, summarise_list(arena, &before),
              summarise_list(arena, &after));
}

// Reserved space may change freely, but a caution keeps a real member with such a name in view.
static void report_reserved(struct record_diff *diff)
{
    CLEANUP(name_map_deinit) struct name_map by_name = {0};
    AUTO_VEC span_set taken = {0};
    for (size_t i = 0; i < diff->fields.new.count; i++) {
        const struct field *new = &diff->fields.new.items[i];
        if (new->is_reserved)
            name_map_entry(&by_name, new->name)->value = (uint32_t)i + 1;
        else
            VEC_PUSH(taken, (struct span){new->start, new->end});
    }
    spans_merge(&taken);
    FOR_EACH (old, diff->fields.old) {
        uint32_t number = old->is_reserved ? name_map_get(&by_name, old->name) : 0;
        const struct field *new = number ? &diff->fields.new.items[number - 1] : NULL;
        if (old->is_reserved && !spans_overlap(&taken, old) &&
            (!new || new->start != old->start || new->end != old->end))
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, old, new);
    }
}

static void report_size_and_alignment(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    const struct pair *pair = pair_at(differ, diff->pair);
    struct site site = {.pair = diff->pair};
    if (diff->old->size != diff->new->size &&
        !(differ->resized_types && name_map_get(differ->resized_types, diff->old->name))) {
        const char *cause = explain_resize(differ, pair->old_type, pair->new_type);
        struct finding *finding = report_at(differ, site, RULE_TYPE_SIZE_CHANGED,
                                            spell_integer(differ->arena, diff->old->size, false),
                                            spell_integer(differ->arena, diff->new->size, false));
        finding->unit = "bytes";
        finding->cause = cause;
    } else if (diff->old->size == diff->new->size &&
               diff->old->alignment !=
                   diff->new->alignment &&alignments_are_comparable(differ, diff->old, diff->new)) {
        report_at(differ, site, RULE_TYPE_ALIGNMENT_CHANGED,
                  spell_integer(differ->arena, diff->old->alignment, false),
                  spell_integer(differ->arena, diff->new->alignment, false))
            ->unit = "bytes";
    }
}

static void compare_fields(struct record_diff *diff)
{
    FOR_EACH (old, diff->fields.old) {
        const struct field *new = partner_of(diff, old);
        if (!new)
            continue;
        compare_partners(diff, old, new);
        span_set *bits = new->start == old->start ? &diff->kept_bits : &diff->moved_bits;
        VEC_PUSH(*bits, span_of(diff, old));
    }
    spans_merge(&diff->kept_bits);
    spans_merge(&diff->moved_bits);
    report_removed(diff);
    report_added(diff);
    report_moved(diff);
    if (diff->first_cause != UINT64_MAX)
        return;
    report_size_and_alignment(diff);
    if (diff->old->size == diff->new->size && !diff->moved_bits.count)
        report_reserved(diff);
}

void compare_records(struct differ *differ, uint32_t number)
{
    const struct pair pair = *pair_at(differ, number);
    struct record_diff diff = {.differ = differ,
                               .pair = number,
                               .old = type_at(differ->old.table, pair.old_type),
                               .new = type_at(differ->new.table, pair.new_type),
                               .first_cause = UINT64_MAX};
    size_t findings_before = differ->out->findings.count;
    if (match_fields(differ, number, &diff.fields))
        compare_fields(&diff);
    else
        VEC_PUSH(differ->out->unchecked,
                 arena_printf(differ->arena, "%s is past the limit of %d members", pair.subject,
                              FIELD_LIMIT));
    if (differ->out->findings.count > findings_before || diff.old->size != diff.new->size ||
        diff.moved_bits.count)
        VEC_PUSH(differ->out->changed_records,
                 (struct changed_record){pair.subject, differ->old.table, differ->new.table,
                                         pair.old_type, pair.new_type});
    field_match_deinit(&diff.fields);
    free(diff.kept_bits.items);
    free(diff.moved_bits.items);
    free(diff.removed_bits.items);
}
