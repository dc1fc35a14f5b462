#include "report/digest.h"

#include "report/programs.h"
#include "report/wording.h"

enum { SMALLEST_GROUP = 4, NOTE_TARGETS_WIDTH = 90 };

// A finding or a note in one section. Those with one `identity` are shown as one.
struct occurrence {
    const struct finding *finding;
    const char *text;
    const struct section *section;
    uint32_t identity;
    size_t order;
};

struct occurrences {
    VEC(struct occurrence) list;
    struct name_map identities;
};

// Numbers the names from 1, in the order in which they are first seen.
static uint32_t number_of(struct name_map *names, const char *name)
{
    struct name_entry *entry = name_map_entry(names, name);
    if (!entry->value)
        entry->value = (uint32_t)names->entries.count;
    return entry->value;
}

// `key` is NULL where nothing can repeat.
static void occurrences_add(struct occurrences *all, const char *key, const struct section *section,
                            const struct finding *finding)
{
    uint32_t identity = key ? number_of(&all->identities, key) : (uint32_t)all->list.count;
    VEC_PUSH(all->list, (struct occurrence){finding, key, section, identity, all->list.count});
}

static void occurrences_deinit(struct occurrences *all)
{
    free(all->list.items);
    name_map_deinit(&all->identities);
}

static bool occurrence_fails(const struct occurrence *occurrence)
{
    return occurrence->finding && occurrence->finding->fails;
}

static int compare_occurrences(const void *left, const void *right)
{
    const struct occurrence *a = left, *b = right;
    int order = ORDER(a->identity, b->identity);
    order = order ? order : ORDER(occurrence_fails(b), occurrence_fails(a));
    order = order ? order : ORDER(a->section->kind, b->section->kind);
    if (!order && a->section->kind == SECTION_PROMISE)
        order = compare_text(a->section->old_name, b->section->old_name);
    return order ? order : ORDER(a->order, b->order);
}

// How many of the sorted occurrences from `start` on are one thing.
static size_t run_length(const struct occurrences *all, size_t start)
{
    size_t end = start;
    while (end < all->list.count &&
           all->list.items[end].identity == all->list.items[start].identity)
        end++;
    return end - start;
}

// NULL if none of them has a target.
static const char *name_targets(struct digest *digest, const struct occurrence *run, size_t count,
                                size_t width, bool *is_all)
{
    CLEANUP(name_map_deinit) struct name_map seen = {0};
    AUTO_VEC string_list names = {0};
    for (size_t i = 0; i < count; i++) {
        const char *target = run[i].section->target;
        if (target && number_of(&seen, target) > names.count)
            VEC_PUSH(names, target);
    }
    *is_all = names.count == digest->targets.entries.count;
    if (*is_all && names.count > 2)
        return arena_printf(&digest->arena, "all %s", count_targets(digest, names.count));
    return names.count ? list_names(&digest->arena, &names, width) : NULL;
}

static bool same_standard(const struct section *a, const struct section *b)
{
    return a->kind == b->kind &&
           (a->kind != SECTION_PROMISE || same_text(a->old_name, b->old_name));
}

static const char *name_places(struct digest *digest, const struct occurrence *run, size_t count)
{
    AUTO_VEC text_buffer text = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && same_standard(run[start].section, run[end].section))
            end++;
        bool is_all;
        const char *targets = name_targets(digest, run + start, end - start, SIZE_MAX, &is_all);
        const char *standard = section_standard(&digest->arena, run[start].section);
        if (targets && (standard || digest->result->sections.count > 1))
            text_printf(&text, "%s%s%s%s", text.count ? "; " : "", targets, standard ? ", " : "",
                        standard ? standard : "");
    }
    return text.count ? text_take(&text, &digest->arena) : NULL;
}

static void merge_notes(struct digest *digest, struct occurrences *all, note_list *notes)
{
    VEC_SORT(all->list, compare_occurrences);
    for (size_t start = 0, count; start < all->list.count; start += count) {
        count = run_length(all, start);
        bool is_all;
        const char *targets =
            name_targets(digest, all->list.items + start, count,
                         digest->verbose ? SIZE_MAX : NOTE_TARGETS_WIDTH, &is_all);
        VEC_PUSH(*notes, (struct note){readable_name(&digest->arena, all->list.items[start].text),
                                       is_all ? NULL : targets,
                                       all->list.items[start].section->kind == SECTION_PROMISE});
    }
    occurrences_deinit(all);
}

static bool keeps_its_soname(const struct section *section)
{
    return section->kind == SECTION_DIFF && section->advice && section->bump == BUMP_NOT_AT_ISSUE &&
           section_status(section) == STATUS_PASS;
}

static void collect_notes(struct digest *digest)
{
    size_t keeping = 0;
    FOR_EACH (section, digest->result->sections)
        keeping += keeps_its_soname(*section);
    bool folds = !digest->verbose && keeping >= SMALLEST_GROUP;
    const char *kept = arena_printf(
        &digest->arena,
        "%zu libraries keep their sonames; --verbose gives the version-info of each.", keeping);
    struct occurrences unchecked = {0}, limits = {0}, notes = {0}, advice = {0};
    FOR_EACH (section, digest->result->sections) {
        FOR_EACH (text, (*section)->comparison.unchecked)
            occurrences_add(&unchecked, *text, *section, NULL);
        FOR_EACH (text, (*section)->comparison.limits)
            occurrences_add(&limits, *text, *section, NULL);
        FOR_EACH (text, (*section)->notes)
            occurrences_add(&notes, *text, *section, NULL);
        const char *text = folds && keeps_its_soname(*section) ? kept : (*section)->advice;
        if (text)
            occurrences_add(&advice, text, *section, NULL);
    }
    merge_notes(digest, &unchecked, &digest->unchecked);
    merge_notes(digest, &limits, &digest->limits);
    merge_notes(digest, &notes, &digest->notes);
    merge_notes(digest, &advice, &digest->advice);
}

static void append_field(text_buffer *key, const char *field)
{
    text_printf(key, "%zu:%s", field ? strlen(field) : 0, field ? field : "");
}

static const char *finding_key(struct arena *arena, const struct finding *finding)
{
    AUTO_VEC text_buffer key = {0};
    const char *fields[] = {rules[finding->rule].id, finding->old_value, finding->new_value,
                            finding->waiver_name, finding->cause};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        append_field(&key, fields[i]);
    FOR_EACH (subject, finding->subjects)
        append_field(&key, *subject);
    return text_take(&key, arena);
}

static enum rank finding_rank(const struct finding *finding)
{
    static const enum rank ranks[] = {RANK_COMPATIBLE, RANK_CAUTION, RANK_BREAK};
    if (finding->fails)
        return RANK_FAILS;
    return finding->waiver_name ? RANK_WAIVED : ranks[finding_verdict(finding)];
}

// A finding that fails somewhere is shown with the places where it does.
static struct entry merge_finding(struct digest *digest, const struct occurrence *run, size_t count)
{
    struct entry entry = {run->finding, run->section, finding_rank(run->finding),
                          .order = run->identity};
    size_t alike = 0;
    for (; alike < count && run[alike].finding->fails == run->finding->fails; alike++)
        entry.waivable |= finding_needs_waiver(run[alike].section, run[alike].finding);
    entry.where = is_about_a_whole_library(run->finding) ? NULL : name_places(digest, run, alike);
    return entry;
}

static int compare_kinds(const struct entry *a, const struct entry *b)
{
    int order = ORDER(a->rank, b->rank);
    order = order ? order : ORDER(finding_verdict(b->finding), finding_verdict(a->finding));
    return order ? order : ORDER(a->finding->rule, b->finding->rule);
}

// Additions and removals are alike whatever was added or removed.
static int compare_changes(const struct finding *a, const struct finding *b)
{
    int side_a = same_text(a->old_value, ABSENT) + 2 * same_text(a->new_value, ABSENT);
    int side_b = same_text(b->old_value, ABSENT) + 2 * same_text(b->new_value, ABSENT);
    if (side_a || side_b)
        return ORDER(side_a, side_b);
    int order = strcmp(a->old_value, b->old_value);
    return order ? order : strcmp(a->new_value, b->new_value);
}

static int compare_families(const struct entry *a, const struct entry *b)
{
    int order = compare_kinds(a, b);
    order = order ? order : compare_text(a->where, b->where);
    order = order ? order : ORDER(a->waivable, b->waivable);
    order = order ? order : compare_text(a->finding->waiver_name, b->finding->waiver_name);
    order = order ? order : compare_text(a->finding->cause, b->finding->cause);
    order = order ? order : compare_reached_programs(a->finding, b->finding);
    return order ? order : compare_changes(a->finding, b->finding);
}

static int by_family(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_families(a, b);
    order = order ? order : strcmp(a->finding->old_value, b->finding->old_value);
    order = order ? order : strcmp(a->finding->new_value, b->finding->new_value);
    return order ? order : ORDER(a->order, b->order);
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    int order = compare_kinds(a->items, b->items);
    order = order ? order : ORDER(b->count, a->count);
    return order ? order : ORDER(a->items->order, b->items->order);
}

static void collect_entries(struct digest *digest)
{
    CLEANUP(occurrences_deinit) struct occurrences all = {0};
    bool can_repeat = digest->result->sections.count > 1;
    FOR_EACH (section, digest->result->sections)
        FOR_EACH (finding, (*section)->comparison.findings)
            occurrences_add(&all, can_repeat ? finding_key(&digest->arena, finding) : NULL,
                            *section, finding);
    if (can_repeat)
        VEC_SORT(all.list, compare_occurrences);
    for (size_t start = 0, count; start < all.list.count; start += count) {
        count = run_length(&all, start);
        struct entry entry = merge_finding(digest, all.list.items + start, count);
        VEC_PUSH(digest->entries, entry);
    }
    VEC_SORT(digest->entries, by_family);
}

static void form_groups(struct digest *digest)
{
    const struct entry *entries = digest->entries.items;
    for (size_t start = 0, end = 0; start < digest->entries.count; start = end) {
        while (end < digest->entries.count && compare_families(entries + start, entries + end) == 0)
            end++;
        size_t step = end - start >= SMALLEST_GROUP ? end - start : 1;
        for (size_t i = start; i < end; i += step)
            VEC_PUSH(digest->groups, (struct group){entries + i, step});
    }
    VEC_SORT(digest->groups, compare_groups);
}

void digest_init(struct digest *digest, const struct result *result, bool verbose)
{
    *digest =
        (struct digest){.result = result, .verbose = verbose, .status = result_status(result)};
    FOR_EACH (section, result->sections)
        if ((*section)->target)
            number_of(&digest->targets, (*section)->target);
    FOR_EACH (pad, result->pads) {
        uint64_t cell = key_of_pair(number_of(&digest->pad_targets, pad->target),
                                    number_of(&digest->pad_names, pad->pad));
        *map_slot(&digest->pad_cells, cell) = (uint32_t)(pad - result->pads.items) + 1;
    }
    collect_entries(digest);
    form_groups(digest);
    collect_notes(digest);
    digest_sum_up(digest);
}

void digest_deinit(struct digest *digest)
{
    free(digest->entries.items);
    free(digest->groups.items);
    free(digest->unchecked.items);
    free(digest->limits.items);
    free(digest->notes.items);
    free(digest->advice.items);
    name_map_deinit(&digest->targets);
    name_map_deinit(&digest->pad_targets);
    name_map_deinit(&digest->pad_names);
    map_deinit(&digest->pad_cells);
    arena_deinit(&digest->arena);
}

const struct pad_usage *digest_pad(const struct digest *digest, size_t target, size_t pad)
{
    uint64_t cell = key_of_pair((uint32_t)target + 1, (uint32_t)pad + 1);
    uint32_t number = map_get(&digest->pad_cells, cell);
    return number ? &digest->result->pads.items[number - 1] : NULL;
}
