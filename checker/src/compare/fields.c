#include "compare/fields.h"

#include <sys/param.h>

#include "compare/match.h"
#include "compare/patterns.h"
#include "compare/privacy.h"
#include "compare/tags.h"
#include "model/classes.h"

// How many levels of named structs a member may have moved into or out of.
enum { REGROUPING_DEPTH_LIMIT = 4 };
// How many members of a union are tried as one member's new name. Past it, the member is removed.
enum { RENAMING_TRIAL_LIMIT = 64 };

static int compare_spans(const void *a, const void *b)
{
    return ORDER(((const struct span *)a)->start, ((const struct span *)b)->start);
}

void spans_merge(span_set *spans)
{
    VEC_SORT(*spans, compare_spans);
    size_t kept = 0;
    FOR_EACH (span, *spans) {
        if (kept && span->start <= spans->items[kept - 1].end)
            spans->items[kept - 1].end = MAX(spans->items[kept - 1].end, span->end);
        else if (span->end > span->start)
            spans->items[kept++] = *span;
    }
    spans->count = kept;
}

static int compare_field_with_span(const void *key, const void *item)
{
    const struct field *field = key;
    const struct span *span = item;
    return field->end <= span->start ? -1 : field->start >= span->end;
}

bool spans_overlap(const span_set *spans, const struct field *field)
{
    return spans->count && bsearch(field, spans->items, spans->count, sizeof *spans->items,
                                   compare_field_with_span);
}

const char *full_name(struct arena *arena, const struct field *field)
{
    return field->holder ? arena_printf(arena, "%s.%s", field->holder, field->name) : field->name;
}

// Appends the members of `whole`, which has a struct or union type.
static bool open_up(const struct type_table *table, struct field whole, const char *holder,
                    field_list *fields)
{
    AUTO_VEC field_list pending = {0};
    whole.name = NULL;
    VEC_PUSH(pending, whole);
    for (size_t steps = 0; pending.count; steps++) {
        struct field field = VEC_POP(pending);
        const struct type *type = type_resolved(table, field.type);
        if (steps > FIELD_LIMIT || fields->count > FIELD_LIMIT)
            return false;
        if (field.name)
            VEC_PUSH(*fields, field);
        for (size_t i = !field.name && is_complete_record(type) ? type->members.count : 0; i--;) {
            const struct member *member = &type->members.items[i];
            uint64_t start = field.start + member->bit_offset;
            const struct member *alternative =
                type->kind == TYPE_UNION ? member : field.alternative;
            VEC_PUSH(pending,
                     (struct field){.name = member_name(table, member),
                                    .role = member->role,
                                    .is_inherited = field.is_inherited || field.role == ROLE_BASE,
                                    .start = start,
                                    .end = start + member_bits(table, member),
                                    .type = member->type,
                                    .is_bit_field = member->bit_size,
                                    .holder = holder,
                                    .alternative = alternative});
        }
    }
    return true;
}

static void join(struct field_match *match, size_t older, size_t newer)
{
    match->older.items[older].partner = (uint32_t)newer + 1;
    match->newer.items[newer].partner = (uint32_t)older + 1;
}

static bool is_group(const struct type_table *table, const struct field *field)
{
    const struct type *type = type_resolved(table, field->type);
    return is_complete_record(type) && !(type->flags & FLAG_STANDARD);
}

static bool same_place(const struct field *older, const struct field *newer)
{
    return older->start == newer->start && older->end == newer->end;
}

bool are_interchangeable(struct differ *differ, uint32_t pair, const struct field *older,
                         const struct field *newer)
{
    return same_place(older, newer) &&
           ((older->is_bit_field && newer->is_bit_field) ||
            match_types(differ, (struct site){.pair = pair}, older->type, newer->type, USE_TRIAL) !=
                CHANGE_REPRESENTATION);
}

// A struct that programs have no name for has no size or alignment of its own to keep.
static bool is_reshaped_without_name(const struct differ *differ, const struct field *older,
                                     const struct field *newer)
{
    const struct type *old_type = type_at(differ->older.table, older->type);
    const struct type *new_type = type_resolved(differ->newer.table, newer->type);
    return old_type->flags & FLAG_ANONYMOUS && is_complete_record(old_type) &&
           is_complete_record(new_type) &&
           (old_type->size != new_type->size || old_type->alignment != new_type->alignment);
}

// Nearly always nothing has changed, and this saves the tables and the patterns.
static bool match_in_order(struct differ *differ, struct field_match *match)
{
    if (match->older.count != match->newer.count)
        return false;
    for (size_t i = 0; i < match->older.count; i++) {
        const struct field *older = &match->older.items[i], *newer = &match->newer.items[i];
        if (!same_place(older, newer) || !same_text(older->name, newer->name) ||
            is_reshaped_without_name(differ, older, newer) ||
            type_resolved(differ->older.table, older->type)->kind !=
                type_resolved(differ->newer.table, newer->type)->kind)
            return false;
    }
    for (size_t i = 0; i < match->older.count; i++)
        join(match, i, i);
    return true;
}

static bool is_loose(const struct field *field)
{
    return !field->partner && !field->is_reserved;
}

// A member that became a struct, or stopped being one, may hold what it was.
static bool is_matched_by_contents(const struct differ *differ, const struct field *older,
                                   const struct field *newer)
{
    // A standard class has no members to match.
    if (type_resolved(differ->newer.table, newer->type)->flags & FLAG_STANDARD)
        return false;
    return older->start == newer->start &&
           (is_record(type_resolved(differ->older.table, older->type)) !=
                is_record(type_resolved(differ->newer.table, newer->type)) ||
            is_reshaped_without_name(differ, older, newer));
}

static void match_by_name(struct differ *differ, struct field_match *match, bool with_holder)
{
    CLEANUP(name_map_deinit) struct name_map first = {0};
    AUTO_FREE uint32_t *next = allocate(match->newer.count, sizeof *next);
    for (size_t i = match->newer.count; i--;) {
        const struct field *newer = &match->newer.items[i];
        if (!is_loose(newer))
            continue;
        struct name_entry *entry =
            name_map_entry(&first, with_holder ? full_name(differ->arena, newer) : newer->name);
        next[i] = entry->value;
        entry->value = (uint32_t)i + 1;
    }
    for (size_t i = 0; i < match->older.count; i++) {
        const struct field *older = &match->older.items[i];
        struct name_entry *entry =
            name_map_entry(&first, with_holder ? full_name(differ->arena, older) : older->name);
        if (!is_loose(older) || !entry->value)
            continue;
        size_t index = entry->value - 1;
        if (!is_matched_by_contents(differ, older, &match->newer.items[index])) {
            entry->value = next[index];
            join(match, i, index);
        }
    }
}

// Reserved members are space rather than members, so they get no partners.
static void mark_reserved(const struct differ *differ, field_list *fields)
{
    FOR_EACH (field, *fields)
        field->is_reserved =
            field->is_private ||
            (field->role == ROLE_FIELD && is_reserved_member(differ->patterns, field->name));
}

static void mark_private(const struct differ *differ, const struct type *record, field_list *fields)
{
    FOR_EACH (field, *fields)
        field->is_private =
            field->role == ROLE_FIELD && is_private_member(differ, record, field->name);
}

bool is_reserved_space(const struct differ *differ, const struct field *older)
{
    if (older->is_private || older->role != ROLE_FIELD)
        return older->is_private;
    return type_resolved(differ->older.table, older->type)->kind == TYPE_ARRAY
               ? is_reserved_member(differ->patterns, older->name)
               : is_surely_reserved(differ->patterns, older->name);
}

// Space that is put to use goes or shrinks. What stays whole under a doubtful name is a member.
static void unmark_survivors(const struct differ *differ, struct field_match *match)
{
    CLEANUP(name_map_deinit) struct name_map doubtful = {0};
    for (size_t i = 0; i < match->older.count; i++) {
        const struct field *older = &match->older.items[i];
        if (older->is_reserved && !is_reserved_space(differ, older))
            name_map_entry(&doubtful, older->name)->value = (uint32_t)i + 1;
    }
    FOR_EACH (newer, match->newer) {
        uint32_t number = name_map_get(&doubtful, newer->name);
        struct field *older = number ? &match->older.items[number - 1] : NULL;
        if (older && newer->end - newer->start >= older->end - older->start &&
            (!older->is_bit_field || newer->end - newer->start == older->end - older->start))
            older->is_reserved = newer->is_reserved = false;
    }
}

static uint64_t place_key(uint64_t start, uint64_t end)
{
    return hash_mix(hash_mix(1, start), end);
}

// The members of a union all start at one place, so `by_tag` first tells them apart by their type.
static uint64_t candidate_key(const struct type_table *table, const struct field *field,
                              bool by_tag)
{
    const struct type *type = type_resolved(table, field->type);
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) {
        type = type_at(table, type->target);
        if (type->kind == TYPE_QUALIFIED)
            type = type_at(table, type->target);
    }
    return hash_mix(place_key(field->start, field->end),
                    by_tag && type->name ? hash_string(type->name) : 0);
}

static void match_by_place(struct differ *differ, uint32_t pair, struct field_match *match,
                           bool by_tag)
{
    CLEANUP(map_deinit) struct map first = {0};
    AUTO_FREE uint32_t *next = allocate(match->newer.count, sizeof *next);
    for (size_t i = match->newer.count; i--;) {
        if (is_loose(&match->newer.items[i])) {
            uint32_t *head = map_slot(
                &first, candidate_key(differ->newer.table, &match->newer.items[i], by_tag));
            next[i] = *head;
            *head = (uint32_t)i + 1;
        }
    }
    for (size_t i = 0; i < match->older.count; i++) {
        const struct field *older = &match->older.items[i];
        unsigned trials = RENAMING_TRIAL_LIMIT;
        for (uint32_t *link = map_slot(&first, candidate_key(differ->older.table, older, by_tag));
             is_loose(older) && *link && trials--; link = &next[*link - 1]) {
            const struct field *newer = &match->newer.items[*link - 1];
            if (older->role == newer->role && older->role != ROLE_BASE &&
                are_interchangeable(differ, pair, older, newer) &&
                !is_reshaped_without_name(differ, older, newer)) {
                join(match, i, *link - 1);
                *link = next[*link - 1];
                break;
            }
        }
    }
}

// Where one side has members without a partner.
struct loose_places {
    span_set spans;
    struct map is_exact; // by place_key
};

static void list_loose_places(const field_list *fields, struct loose_places *places)
{
    FOR_EACH (field, *fields) {
        if (is_loose(field)) {
            VEC_PUSH(places->spans, (struct span){field->start, field->end});
            *map_slot(&places->is_exact, place_key(field->start, field->end)) = 1;
        }
    }
    spans_merge(&places->spans);
}

static void loose_places_deinit(struct loose_places *places)
{
    free(places->spans.items);
    map_deinit(&places->is_exact);
}

// Appends the elements of an array, if the other side has a member in the place of each.
static bool split_array(struct arena *arena, const struct type_table *table, struct field whole,
                        const struct loose_places *others, field_list *fields)
{
    const struct type *array = type_resolved(table, whole.type);
    uint64_t bits = 8 * type_at(table, array->target)->size;
    if (array->kind != TYPE_ARRAY || array->flags & FLAG_VECTOR || !array->size)
        return false;
    struct field element = whole;
    element.type = array->target;
    for (size_t i = 0; i < array->length; i++, element.start += bits) {
        element.end = element.start + bits;
        if (!map_get(&others->is_exact, place_key(element.start, element.end)))
            return false;
        element.name = arena_printf(arena, "%s[%zu]", whole.name, i);
        VEC_PUSH(*fields, element);
    }
    return true;
}

// Opens up each struct or array without a partner that lies where the other side has members
// without one.
static bool regroup(struct arena *arena, const struct type_table *table, field_list *fields,
                    const struct loose_places *others)
{
    field_list opened = {0};
    bool changed = false;
    FOR_EACH (field, *fields) {
        size_t count = opened.count;
        if (is_loose(field) && spans_overlap(&others->spans, field) &&
            (is_group(table, field) ? open_up(table, *field, full_name(arena, field), &opened)
                                    : split_array(arena, table, *field, others, &opened))) {
            changed = true;
        } else {
            opened.count = count;
            VEC_PUSH(opened, *field);
        }
    }
    free(changed ? fields->items : opened.items);
    if (changed)
        *fields = opened;
    return changed;
}

static bool regroup_both(struct differ *differ, struct field_match *match)
{
    CLEANUP(loose_places_deinit) struct loose_places older = {0};
    CLEANUP(loose_places_deinit) struct loose_places newer = {0};
    list_loose_places(&match->older, &older);
    list_loose_places(&match->newer, &newer);
    bool changed = regroup(differ->arena, differ->older.table, &match->older, &newer);
    changed |= regroup(differ->arena, differ->newer.table, &match->newer, &older);
    if (!changed)
        return false;
    FOR_EACH (field, match->older)
        field->partner = 0;
    FOR_EACH (field, match->newer)
        field->partner = 0;
    return true;
}

static void match_loosely(struct differ *differ, uint32_t pair, struct field_match *match)
{
    for (int depth = 0;; depth++) {
        mark_reserved(differ, &match->older);
        mark_reserved(differ, &match->newer);
        unmark_survivors(differ, match);
        match_by_name(differ, match, true);
        if (depth)
            match_by_name(differ, match, false);
        match_by_place(differ, pair, match, true);
        match_by_place(differ, pair, match, false);
        if (depth == REGROUPING_DEPTH_LIMIT || !regroup_both(differ, match))
            return;
    }
}

// A header can have members that only the library is compiled with. The comparison of the headers
// covers whatever is added in public.
static void hide_undeclared(struct differ *differ, const struct type *older,
                            struct field_match *match)
{
    const struct type *declared =
        differ->newer.headers ? declared_record(&differ->older, older) : NULL;
    AUTO_VEC field_list shown = {0};
    if (!declared || is_cxx_class(older) || same_member_names(declared->members, older->members) ||
        !open_up(&differ->older.headers->table, (struct field){.type = declared->resolved}, NULL,
                 &shown))
        return;
    match->hides_members = true;
    CLEANUP(name_map_deinit) struct name_map names = {0};
    FOR_EACH (field, shown)
        name_map_entry(&names, field->name)->value = 1;
    FOR_EACH (field, match->older) {
        if (name_map_get(&names, field->name))
            continue;
        if (field->partner)
            match->newer.items[field->partner - 1].partner = 0;
        field->partner = 0;
        field->is_reserved = true;
    }
    FOR_EACH (field, match->newer)
        field->is_reserved = !field->partner;
}

bool match_fields(struct differ *differ, uint32_t pair, struct field_match *match)
{
    type_id older = pair_at(differ, pair)->old_type, newer = pair_at(differ, pair)->new_type;
    if (!open_up(differ->older.table, (struct field){.type = older}, NULL, &match->older) ||
        !open_up(differ->newer.table, (struct field){.type = newer}, NULL, &match->newer))
        return false;
    mark_private(differ, type_at(differ->older.table, older), &match->older);
    if (!match_in_order(differ, match)) {
        mark_private(differ, type_at(differ->older.table, older), &match->newer);
        match_loosely(differ, pair, match);
    }
    hide_undeclared(differ, type_at(differ->older.table, older), match);
    return match->older.count <= FIELD_LIMIT && match->newer.count <= FIELD_LIMIT;
}

void field_match_deinit(struct field_match *match)
{
    free(match->older.items);
    free(match->newer.items);
}
