#include "compare/additions.h"

#include <inttypes.h>
#include <sys/param.h>

#include "compare/tags.h"
#include "model/classes.h"
#include "model/spelling.h"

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

static bool displaces_others(const struct record_diff *diff, const struct field *newer,
                             struct neighbours around)
{
    int64_t shift = explained_shift(diff, around.previous);
    int64_t next_shift =
        around.next ? (int64_t)(around.next->start - origin_of(diff, around.next)->start) : shift;
    // A hole that has moved with the members around it is still a hole.
    if (spans_overlap(&diff->moved_bits, newer) && (!shift || next_shift != shift))
        return true;
    return around.next && around.next->start >= newer->end && next_shift > MAX(shift, 0);
}

static void report_inserted(struct record_diff *diff, const struct field *newer,
                            struct neighbours around)
{
    struct finding *finding = report_field(diff, RULE_MEMBER_INSERTED, NULL, newer);
    if (diff->older->size != diff->newer->size)
        finding->new_value = arena_printf(diff->differ->arena, "%s of %" PRIu64 " bytes",
                                          finding->new_value, diff->newer->size);
    finding->detail = diff->older->size == diff->newer->size
                          ? "The members after it move."
                          : arena_printf(diff->differ->arena,
                                         "The members after it move, and the size was %" PRIu64 ".",
                                         diff->older->size);
    note_cause(diff,
               MIN(newer->start, around.next ? origin_of(diff, around.next)->start : UINT64_MAX));
    diff->size_is_reported = true;
}

// Headers know of default member initialisers, which the library's debug information lacks.
static uint64_t old_data_size(const struct record_diff *diff)
{
    const struct type *declared = declared_record(&diff->differ->older, diff->older);
    return declared && declared->size == diff->older->size
               ? MIN(declared->data_size, diff->older->data_size)
               : diff->older->data_size;
}

static bool lends_tail(const struct record_diff *diff)
{
    return old_data_size(diff) < diff->older->size && !(diff->older->flags & FLAG_PARTLY_KNOWN) &&
           diff->differ->older.part->measured & MEASURED_CXX &&
           is_derivable(diff->differ, diff->older);
}

void report_added(struct record_diff *diff)
{
    const field_list *fields = &diff->fields.newer;
    AUTO_VEC span_set known_bits = {0};
    CLEANUP(map_deinit) struct map known_alternatives = {0};
    FOR_EACH (newer, *fields) {
        if (newer->partner) {
            VEC_PUSH(known_bits, (struct span){newer->start, newer->end});
            *map_slot(&known_alternatives, (uintptr_t)(newer->alternative)) = 1;
        }
    }
    spans_merge(&known_bits);

    struct neighbours around = {0};
    for (size_t i = 0, next = 0; i < fields->count; i++) {
        const struct field *newer = &fields->items[i];
        if (newer->partner)
            around.previous = newer;
        if (newer->partner || newer->is_reserved || spans_overlap(&diff->removed_bits, newer))
            continue;
        while (next < fields->count && (next < i || !fields->items[next].partner))
            next++;
        around.next = next < fields->count ? &fields->items[next] : NULL;
        int64_t old_end = (int64_t)(newer->end) - explained_shift(diff, around.previous);
        bool is_empty_base = newer->role == ROLE_BASE &&
                             is_empty_class(type_resolved(diff->differ->newer.table, newer->type));
        if (is_empty_base)
            report_field(diff, RULE_TYPE_RESPELLED, NULL, newer);
        else if (newer->role != ROLE_FIELD || displaces_others(diff, newer, around))
            report_inserted(diff, newer, around);
        else if (diff->older->size != diff->newer->size &&
                 old_end > (int64_t)(8 * diff->older->size))
            diff->has_appended = true;
        else if (lends_tail(diff) && old_end > (int64_t)(8 * old_data_size(diff)))
            report_field(diff, RULE_TAIL_PADDING_USED, NULL, newer);
        else if (newer->alternative &&
                 !map_get(&known_alternatives, (uintptr_t)(newer->alternative)) &&
                 (spans_overlap(&known_bits, newer) || diff->newer->kind == TYPE_UNION))
            report_field(diff, RULE_UNION_MEMBER_ADDED, NULL, newer);
        else
            report_field(diff, RULE_SPARE_SPACE_USED, NULL, newer);
    }
}

void report_reclaimed_tail(struct record_diff *diff)
{
    struct differ *differ = diff->differ;
    if (differ->out->findings.count > diff->first_finding || !lends_tail(diff) ||
        diff->newer->flags & (FLAG_REUSES_TAIL | FLAG_PARTLY_KNOWN) ||
        diff->newer->data_size <= diff->older->data_size)
        return;
    struct finding *finding =
        report_at(differ, (struct site){.pair = diff->pair}, RULE_TAIL_PADDING_USED,
                  spell_integer(differ->arena, diff->older->data_size, false),
                  spell_integer(differ->arena, diff->newer->data_size, false));
    finding->unit = "bytes";
    finding->cause = "it is now a POD, which is copied with its padding";
}
