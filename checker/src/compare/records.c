// Structs and unions. A shift or a new size that follows from a reported break is not reported
// again.
#include <inttypes.h>
#include <sys/param.h>

#include "compare/fields.h"
#include "compare/match.h"
#include "compare/patterns.h"
#include "compare/realignment.h"
#include "compare/resize.h"
#include "compare/tags.h"
#include "model/spelling.h"

struct record_diff {
    struct differ *differ;
    uint32_t pair;
    const struct type *old, *new;
    struct field_match fields;
    span_set moved_bits, removed_bits; // of the old members
    size_t first_finding;
    bool has_appended, size_is_reported;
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

// An array without a size at the end is a flexible one, which owns all that follows it.
static struct span span_of(const struct record_diff *diff, const struct field *old)
{
    const struct type *type = type_resolved(diff->differ->old.table, old->type);
    bool flexible =
        type->flags & FLAG_UNBOUNDED ||
        (type->kind == TYPE_ARRAY && !type->length && old == &VEC_LAST(diff->fields.old) &&
         !is_end_marker_name(diff->differ->patterns, old->name));
    return (struct span){old->start, flexible ? UINT64_MAX : old->end};
}

// True only if the comparison of the member's own type reports it.
static bool is_realigned(const struct differ *differ, type_id old, type_id new)
{
    const struct type *old_type = type_at(differ->old.table, old),
                      *new_type = type_at(differ->new.table, new);
    if (old_type->alignment == new_type->alignment)
        return false;
    if (old_type->kind == TYPE_TYPEDEF && new_type->kind == TYPE_TYPEDEF &&
        same_text(old_type->name, new_type->name) && find_realignment(differ, old, new).old)
        return true;
    old = element_of(differ->old.table, old);
    new = element_of(differ->new.table, new);
    return is_complete_record(type_at(differ->old.table, old)) &&
           is_complete_record(type_at(differ->new.table, new)) &&
           find_realignment(differ, old, new).old;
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
    if (change == CHANGE_REPRESENTATION && !resized && is_reserved_space(differ, old))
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
    if ((resized && old->end > old->start && new->end > new->start) ||
        change == CHANGE_REPRESENTATION || is_realigned(differ, old->type, new->type))
        note_cause(diff, old->start);
}

static const struct field *origin_of(const struct record_diff *diff, const struct field *new)
{
    return &diff->fields.old.items[new->partner - 1];
}

// A trial does not look into structs or functions, so they must be the same one.
static uint64_t identity_of(struct arena *arena, const struct type_table *table, type_id id)
{
    id = element_of(table, id);
    while (type_at(table, id)->kind == TYPE_POINTER)
        id = element_of(table, type_at(table, id)->target);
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
    FOR_EACH (old, diff->fields.old)
        if (!old->partner && !old->is_reserved)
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
    for (size_t i = diff->fields.new.count; i--;) {
        const struct field *new = &diff->fields.new.items[i];
        if (!new->partner)
            *map_slot(&added, new->start) = (uint32_t)i + 1;
        else if (origin_of(diff, new)->start == new->start)
            *map_slot(&kept, shape_of(differ->arena, differ->new.table, new)) = (uint32_t)i + 1;
    }
    FOR_EACH (old, diff->fields.old) {
        if (old->partner || old->is_reserved)
            continue;
        const struct field *twin =
            find_field(&kept, &diff->fields.new, shape_of(differ->arena, differ->old.table, old));
        bool has_twin = twin && are_interchangeable(diff->differ, diff->pair, old, twin);
        if (has_twin || span_of(diff, old).end == old->start) {
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, old, NULL);
            continue;
        }
        const struct field *successor = find_field(&added, &diff->fields.new, old->start);
        bool retyped = successor && same_text(successor->name, old->name);
        report_field(diff, retyped ? RULE_MEMBER_TYPE_CHANGED : RULE_MEMBER_REMOVED, old,
                     successor);
        VEC_PUSH(diff->removed_bits, span_of(diff, old));
        note_cause(diff, old->start);
    }
    spans_merge(&diff->removed_bits);
}

// The members that were there before, on either side of a new one. Either may be NULL.
struct neighbours {
    const struct field *previous, *next;
};

// By how many bits a break that is already reported has moved the place of a new member.
static int64_t explained_shift(const struct record_diff *diff, const struct field *previous)
{
    if (!previous || origin_of(diff, previous)->start < diff->first_cause)
        return 0;
    return (int64_t)(previous->end - origin_of(diff, previous)->end);
}

static bool displaces_others(const struct record_diff *diff, const struct field *new,
                             struct neighbours around)
{
    int64_t shift = explained_shift(diff, around.previous);
    int64_t next_shift =
        around.next ? (int64_t)(around.next->start - origin_of(diff, around.next)->start) : shift;
    // A hole that has moved with the members around it is still a hole.
    if (spans_overlap(&diff->moved_bits, new) && (!shift || next_shift != shift))
        return true;
    return around.next && around.next->start >= new->end &&next_shift > MAX(shift, 0);
}

static void report_inserted(struct record_diff *diff, const struct field *new,
                            struct neighbours around)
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
    note_cause(diff,
               MIN(new->start, around.next ? origin_of(diff, around.next)->start : UINT64_MAX));
    diff->size_is_reported = true;
}

static void report_added(struct record_diff *diff)
{
    const field_list *fields = &diff->fields.new;
    AUTO_VEC span_set known_bits = {0};
    CLEANUP(map_deinit) struct map known_alternatives = {0};
    FOR_EACH (new, *fields) {
        if (new->partner) {
            VEC_PUSH(known_bits, (struct span){new->start, new->end});
            *map_slot(&known_alternatives, (uintptr_t)(new->alternative)) = 1;
        }
    }
    spans_merge(&known_bits);

    struct neighbours around = {0};
    for (size_t i = 0, next = 0; i < fields->count; i++) {
        const struct field *new = &fields->items[i];
        if (new->partner)
            around.previous = new;
        if (new->partner || new->is_reserved || spans_overlap(&diff->removed_bits, new))
            continue;
        while (next < fields->count && (next < i || !fields->items[next].partner))
            next++;
        around.next = next < fields->count ? &fields->items[next] : NULL;
        int64_t old_end = (int64_t)(new->end) - explained_shift(diff, around.previous);
        if (displaces_others(diff, new, around))
            report_inserted(diff, new, around);
        else if (diff->old->size != diff->new->size && old_end > (int64_t)(8 * diff->old->size))
            diff->has_appended = true;
        else if (new->alternative && !map_get(&known_alternatives, (uintptr_t)(new->alternative)) &&
                 (spans_overlap(&known_bits, new) || diff->new->kind == TYPE_UNION))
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
    struct finding *finding =
        report_at(diff->differ, site_of(diff, first), RULE_MEMBER_MOVED,
                  summarise_list(arena, &before), summarise_list(arena, &after));
    if (diff->old->size == diff->new->size || diff->has_appended ||
        diff->first_cause != UINT64_MAX || diff->fields.hides_members)
        return;
    finding->old_value =
        arena_printf(arena, "%s in %" PRIu64 " bytes", finding->old_value, diff->old->size);
    finding->new_value =
        arena_printf(arena, "%s in %" PRIu64 " bytes", finding->new_value, diff->new->size);
    finding->cause = explain_resize(diff->differ, diff->old->resolved, diff->new->resolved);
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
    for (size_t i = 0; i < diff->fields.new.count; i++) {
        const struct field *new = &diff->fields.new.items[i];
        if (new->is_reserved)
            name_map_entry(&unmatched, new->name)->value = (uint32_t)i + 1;
        else if (!is_only_change)
            VEC_PUSH(taken, (struct span){new->start, new->end});
    }
    spans_merge(&taken);
    FOR_EACH (old, diff->fields.old) {
        if (!old->is_reserved || spans_overlap(&taken, old))
            continue;
        struct name_entry *entry = name_map_entry(&unmatched, old->name);
        const struct field *new = entry->value ? &diff->fields.new.items[entry->value - 1] : NULL;
        entry->value = 0;
        if (!new || new->start != old->start || new->end != old->end)
            report_field(diff, RULE_UNUSED_MEMBER_REMOVED, old, new);
        else if (match_types(differ, site_of(diff, old), old->type, new->type, USE_TRIAL))
            report_field(diff, RULE_TYPE_RESPELLED, old, new);
    }
    FOR_EACH (entry, unmatched.entries)
        if (entry->value && is_only_change)
            report_field(diff, RULE_TYPE_RESPELLED, NULL,
                         &diff->fields.new.items[entry->value - 1]);
}

static void report_size(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    if (diff->size_is_reported || (diff->first_cause != UINT64_MAX && !diff->has_appended) ||
        (differ->resized_types && name_map_get(differ->resized_types, diff->old->name)))
        return;
    // Programs that see a shorter struct than the library does cannot be allocating it.
    if (diff->fields.hides_members &&
        declared_record(&differ->old, diff->old)->size != diff->old->size)
        return;
    const char *cause = explain_resize(differ, diff->old->resolved, diff->new->resolved);
    struct finding *finding =
        report_at(differ, (struct site){.pair = diff->pair}, RULE_TYPE_SIZE_CHANGED,
                  spell_integer(differ->arena, diff->old->size, false),
                  spell_integer(differ->arena, diff->new->size, false));
    finding->unit = "bytes";
    finding->cause = cause;
}

static void compare_fields(struct record_diff *diff)
{
    FOR_EACH (old, diff->fields.old) {
        const struct field *new = partner_of(diff, old);
        if (!new)
            continue;
        compare_partners(diff, old, new);
        if (new->start != old->start)
            VEC_PUSH(diff->moved_bits, span_of(diff, old));
    }
    spans_merge(&diff->moved_bits);
    report_removed(diff);
    report_added(diff);
    report_moved(diff);
    if (diff->old->size != diff->new->size) {
        report_size(diff);
    } else if (diff->first_cause == UINT64_MAX && !diff->fields.hides_members) {
        report_realignment(diff->differ, diff->pair);
        if (!diff->moved_bits.count)
            report_reserved(diff);
    }
}

void compare_records(struct differ *differ, uint32_t number)
{
    const struct pair pair = *pair_at(differ, number);
    struct record_diff diff = {.differ = differ,
                               .pair = number,
                               .old = type_at(differ->old.table, pair.old_type),
                               .new = type_at(differ->new.table, pair.new_type),
                               .first_cause = UINT64_MAX,
                               .first_finding = differ->out->findings.count};
    if (has_unknown_members(diff.old) || has_unknown_members(diff.new)) {
        if (diff.old->size != diff.new->size)
            report_size(&diff);
    } else if (match_fields(differ, number, &diff.fields)) {
        compare_fields(&diff);
    } else {
        VEC_PUSH(differ->out->unchecked,
                 arena_printf(differ->arena, "%s is past the limit of %d members", pair.subject,
                              FIELD_LIMIT));
    }
    if (differ->out->findings.count > diff.first_finding || diff.old->size != diff.new->size ||
        diff.moved_bits.count)
        VEC_PUSH(differ->out->changed_records,
                 (struct changed_record){pair.subject, differ->old.table, differ->new.table,
                                         pair.old_type, pair.new_type});
    field_match_deinit(&diff.fields);
    free(diff.moved_bits.items);
    free(diff.removed_bits.items);
}
