#include "report/digest.h"

#include "report/programs.h"
#include "report/wording.h"

enum { SMALLEST_GROUP = 4 };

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

static const char *count_targets(struct digest *digest, size_t count)
{
    bool libraries = same_text(digest->result->command, "diff");
    return arena_printf(&digest->arena, "%zu %s", count, libraries ? "libraries" : "targets");
}

// NULL if none of them has a target.
static const char *name_targets(struct digest *digest, const struct occurrence *run, size_t count,
                                bool *is_all)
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
    return names.count ? list_names(&digest->arena, &names, SIZE_MAX) : NULL;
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
        const char *targets = name_targets(digest, run + start, end - start, &is_all);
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
        const char *targets = name_targets(digest, all->list.items + start, count, &is_all);
        VEC_PUSH(*notes, (struct note){readable_name(&digest->arena, all->list.items[start].text),
                                       is_all ? NULL : targets});
    }
    occurrences_deinit(all);
}

static void collect_notes(struct digest *digest)
{
    struct occurrences unchecked = {0}, limits = {0}, notes = {0}, advice = {0};
    FOR_EACH (section, digest->result->sections) {
        FOR_EACH (text, (*section)->comparison.unchecked)
            occurrences_add(&unchecked, *text, *section, NULL);
        FOR_EACH (text, (*section)->comparison.limits)
            occurrences_add(&limits, *text, *section, NULL);
        FOR_EACH (text, (*section)->notes)
            occurrences_add(&notes, *text, *section, NULL);
        if ((*section)->advice)
            occurrences_add(&advice, (*section)->advice, *section, NULL);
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

static const char *summarise(struct digest *digest)
{
    static const char *const nouns[] = {"compatible change", "caution", "break"};
    size_t counts[COUNT_OF(nouns)] = {0}, waived = 0, unaccepted = 0, renamed = 0;
    FOR_EACH (entry, digest->entries) {
        if (finding_verdict(entry->finding) == VERDICT_BREAK && !entry->finding->waiver_name &&
            bump_covers(entry->section, entry->finding))
            renamed++;
        else if (entry->rank == RANK_FAILS && entry->section->kind == SECTION_DRIFT &&
                 !entry->waivable)
            unaccepted++;
        else if (entry->finding->waiver_name)
            waived++;
        else
            counts[finding_verdict(entry->finding)]++;
    }
    struct arena *arena = &digest->arena;
    AUTO_VEC string_list parts = {0};
    for (size_t verdict = COUNT_OF(nouns); verdict-- > 0;) {
        if (counts[verdict])
            VEC_PUSH(parts, counted(arena, counts[verdict], nouns[verdict]));
        if (verdict == VERDICT_BREAK && renamed)
            VEC_PUSH(parts, arena_printf(arena, "%s under a new soname",
                                         counted(arena, renamed, "break")));
        if (verdict == VERDICT_BREAK && unaccepted)
            VEC_PUSH(parts, counted(arena, unaccepted, "unaccepted change"));
    }
    if (waived)
        VEC_PUSH(parts, arena_printf(arena, "%zu waived", waived));
    if (!parts.count)
        return digest->status == STATUS_PASS ? "no findings" : "no findings in what was checked";
    return list_names(arena, &parts, SIZE_MAX);
}

static size_t symbols_seen(const struct comparison *comparison)
{
    return comparison
               ? comparison->checked_by_type + comparison->checked_by_name + comparison->not_checked
               : 0;
}

// A target is compared with several baselines, and its symbols count once.
static void count_coverage(struct digest *digest)
{
    size_t slots = digest->targets.entries.count + 1, covered = 0;
    AUTO_FREE const struct comparison **widest = allocate(slots, sizeof(void *));
    FOR_EACH (section, digest->result->sections) {
        const char *target = (*section)->target;
        const struct comparison **best = &widest[target ? number_of(&digest->targets, target) : 0];
        if (symbols_seen(&(*section)->comparison) > symbols_seen(*best))
            *best = &(*section)->comparison;
    }
    for (size_t i = 0; i < slots; i++) {
        if (!widest[i])
            continue;
        covered++;
        digest->checked_by_type += widest[i]->checked_by_type;
        digest->checked_by_name += widest[i]->checked_by_name;
        digest->not_checked += widest[i]->not_checked;
        for (size_t language = 0; language <= LANGUAGE_OTHER; language++)
            digest->typed_by_language[language] += widest[i]->typed_by_language[language];
    }
    struct arena *arena = &digest->arena;
    AUTO_VEC text_buffer text = {0};
    text_printf(&text, "Checked %s by type and %zu by name only",
                counted(arena, digest->checked_by_type, "public symbol"), digest->checked_by_name);
    text_printf(&text, "%s%s.", covered > 1 ? ", over " : "",
                covered > 1 ? count_targets(digest, covered) : "");
    const char *languages = list_languages(arena, digest->typed_by_language);
    if (languages)
        text_printf(&text, " By type: %s.", languages);
    if (digest->not_checked)
        text_printf(&text, " Not checked: %zu.", digest->not_checked);
    digest->coverage = text_take(&text, arena);
}

static const char *describe_scope(struct digest *digest)
{
    const struct result *result = digest->result;
    size_t targets = digest->targets.entries.count;
    if (!result->sections.count)
        return NULL;
    const struct section *first = result->sections.items[0];
    if (result->old_name && result->new_name)
        return arena_printf(
            &digest->arena, "%s -> %s%s", result->old_name, result->new_name,
            targets > 1 ? arena_printf(&digest->arena, ", %s", count_targets(digest, targets))
                        : "");
    if (result->sections.count == 1 || (!targets && first->old_name))
        return section_title(&digest->arena, first);
    if (targets == 1)
        return digest->targets.entries.items[0].name;
    return targets ? count_targets(digest, targets) : NULL;
}

static const char *verdict_word(const struct digest *digest)
{
    static const char *const words[][2] = {
        {"PASS", "ACCEPTED"}, {"FAIL", "REFUSED"}, {"COULD NOT CHECK", "COULD NOT CHECK"}};
    return words[digest->status][same_text(digest->result->command, "accept")];
}

void digest_init(struct digest *digest, const struct result *result)
{
    *digest = (struct digest){.result = result, .status = result_status(result)};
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
    count_coverage(digest);
    digest->verdict = verdict_word(digest);
    digest->summary = same_text(result->command, "scan")
                          ? summarise_programs(&digest->arena, result)
                          : summarise(digest);
    digest->scope = describe_scope(digest);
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
