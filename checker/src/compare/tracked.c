// The layouts parts. These types are private, so any change is drift and none is a break.
#include "compare/compare.h"
#include "compare/pairs.h"
#include "compare/tags.h"
#include "compare/values.h"

static void compare_named(struct differ *differ, const char *name, bool shared_only)
{
    AUTO_VEC type_list older = {0};
    AUTO_VEC type_list newer = {0};
    part_find_records(differ->older.part, name, &older);
    part_find_records(differ->newer.part, name, &newer);
    struct site site = {.pair = add_start(differ, name, name, false)};
    if (older.count != newer.count && !shared_only)
        report_at(
            differ, site, RULE_TRACKED_LAYOUT_CHANGED,
            older.count ? arena_printf(differ->arena, "%zu definition(s)", older.count) : NULL,
            newer.count ? arena_printf(differ->arena, "%zu definition(s)", newer.count) : NULL);
    if (!older.count)
        return;
    FOR_EACH (id, newer)
        add_pair(differ, site,
                 most_similar(type_at(differ->newer.table, *id), differ->older.table, older.items,
                              older.count),
                 *id, true);
}

static void compare_tracked(const struct part *older, const struct part *newer, bool shared_only,
                            struct comparison *out)
{
    // No member counts as reserved, since a change to the padding is worth a review too.
    static const char *no_name = "";
    static const struct public_patterns patterns = {.reserved_members = {&no_name, 1, 1}};
    size_t first = out->findings.count;
    struct differ differ;
    differ_init(&differ, older, newer, &patterns, out);
    differ.stop_at_pointers = true;
    CLEANUP(name_map_deinit) struct name_map names = {0};
    FOR_EACH (root, older->roots)
        name_map_entry(&names, type_at(&older->table, *root)->name);
    FOR_EACH (root, newer->roots)
        name_map_entry(&names, type_at(&newer->table, *root)->name);
    FOR_EACH (entry, names.entries)
        compare_named(&differ, entry->name, shared_only);
    if (!shared_only)
        compare_constants(&differ);
    compare_queued_pairs(&differ);
    differ_finish(&differ);

    for (size_t i = first; i < out->findings.count; i++) {
        struct finding *finding = &out->findings.items[i];
        if (!finding->cause && finding->rule != RULE_TRACKED_LAYOUT_CHANGED)
            finding->cause = rules[finding->rule].id;
        finding->rule = RULE_TRACKED_LAYOUT_CHANGED;
    }
    comparison_sort(out);
}

void compare_layouts(const struct part *older, const struct part *newer,
                     struct comparison *comparison)
{
    compare_tracked(older, newer, false, comparison);
}

void compare_shared_layouts(const struct part *older, const struct part *newer,
                            struct comparison *comparison)
{
    compare_tracked(older, newer, true, comparison);
}
