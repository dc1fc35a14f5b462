// A digest's first lines: the verdict, what was compared, and how much of it was checked.
#include "report/digest.h"
#include "report/programs.h"
#include "report/wording.h"

const char *count_targets(struct digest *digest, size_t count)
{
    bool libraries = same_text(digest->result->command, "diff");
    return arena_printf(&digest->arena, "%zu %s", count, libraries ? "libraries" : "targets");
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
        const struct comparison **best =
            &widest[target ? name_map_get(&digest->targets, target) : 0];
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

void digest_sum_up(struct digest *digest)
{
    const struct result *result = digest->result;
    count_coverage(digest);
    digest->verdict = verdict_word(digest);
    digest->summary = same_text(result->command, "scan")
                          ? summarise_programs(&digest->arena, result)
                          : summarise(digest);
    digest->scope = describe_scope(digest);
}
