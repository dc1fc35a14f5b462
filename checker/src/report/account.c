// Puts a digest's groups into words.
#include "policy/waivers.h"
#include "report/digest.h"
#include "report/escape.h"
#include "report/programs.h"
#include "report/wording.h"

enum { TITLE_WIDTH = 64 };

static void add_fact(struct account *account, const char *label, const char *text)
{
    if (text)
        account->facts.items[account->facts.count++] = (struct fact){label, text};
}

void group_subjects(struct arena *arena, const struct group *group, string_list *names)
{
    FOR_EACH (entry, *group)
        FOR_EACH (subject, entry->finding->subjects)
            VEC_PUSH(*names, readable_name(arena, *subject));
}

static bool same_values(const struct finding *a, const struct finding *b)
{
    return same_text(a->old_value, b->old_value) && same_text(a->new_value, b->new_value);
}

bool group_has_one_change(const struct group *group)
{
    return same_values(group->items->finding, VEC_LAST(*group).finding);
}

// A family says only what is true of all its findings.
static const char *group_sentence(struct arena *arena, const struct group *group)
{
    const struct finding *first = group->items->finding;
    const char *consequence = finding_consequence(first);
    FOR_EACH (entry, *group)
        if (!same_text(first->detail, entry->finding->detail))
            consequence = rules[first->rule].why;
    if (!group_has_one_change(group) || same_text(first->old_value, first->new_value))
        return consequence;
    return arena_printf(arena, "%s. %s", finding_change(arena, first), consequence);
}

static const char *family_title(struct arena *arena, const struct group *group)
{
    AUTO_VEC string_list names = {0};
    group_subjects(arena, group, &names);
    return list_families(arena, &names, TITLE_WIDTH);
}

// The members of a family that are settled alike share one line.
static const char *group_suggestion(struct arena *arena, const struct group *group)
{
    const char *first = group->items->finding->suggestion;
    if (!first)
        return NULL;
    size_t start = (size_t)(strstr(first, " = ") - first) + strlen(" = ");
    CLEANUP(name_map_deinit) struct name_map seen = {0};
    AUTO_VEC text_buffer text = {0};
    text_append_bytes(&text, first, start);
    FOR_EACH (entry, *group) {
        const char *suggestion = entry->finding->suggestion;
        if (suggestion && strncmp(suggestion, first, start) == 0 &&
            !name_map_entry(&seen, suggestion)->value++)
            text_printf(&text, "%s%s", text.count > start ? ", " : "", suggestion + start);
    }
    return text_take(&text, arena);
}

struct account describe_group(struct arena *arena, const struct group *group)
{
    const struct finding *first = group->items->finding;
    struct account account = {
        .label = finding_label(first),
        .rule = rules[first->rule].id,
        .title = group->count > 1 ? family_title(arena, group) : finding_title(arena, first),
        .sentence = group_sentence(arena, group),
    };
    add_fact(&account, "cause", first->cause ? readable_name(arena, first->cause) : NULL);
    if (group->count == 1) {
        const char *subject = first->subjects.items[0];
        add_fact(&account, "symbol", readable_name(arena, subject) != subject ? subject : NULL);
        add_fact(&account, "path", finding_reach(arena, first));
        add_fact(&account, "source", finding_source(arena, first));
    }
    add_fact(&account, "reaches", describe_programs(arena, first));
    add_fact(&account, first->fails ? "fails in" : "in", group->items->where);
    if (first->waiver_name)
        add_fact(&account, "waiver",
                 arena_printf(arena, "%s: %s", first->waiver_name, first->waiver_reason));
    // What is to be done about a soname is said once, as the section's advice.
    const struct section *section = group->items->section;
    bool has_advice = bump_covers(section, first) ||
                      (section->bump == BUMP_NEEDLESS && first->rule == RULE_SONAME_CHANGED);
    if (first->fails && !first->waiver_name && finding_verdict(first) != VERDICT_COMPATIBLE &&
        !has_advice)
        add_fact(&account, "fix", rules[first->rule].fix);
    add_fact(&account, "or", group_suggestion(arena, group));
    return account;
}

// Subjects are named in full: a glob would also waive those that break later.
const char *group_waiver(struct arena *arena, const struct group *group)
{
    AUTO_VEC text_buffer text = {0};
    for (size_t start = 0, end = 0; group->items->waivable && start < group->count; start = end) {
        struct finding merged = *group->items[start].finding;
        AUTO_VEC string_list subjects = {0};
        for (; end < group->count && same_values(&merged, group->items[end].finding); end++)
            FOR_EACH (subject, group->items[end].finding->subjects)
                VEC_PUSH(subjects, *subject);
        merged.subjects.items = subjects.items;
        merged.subjects.count = subjects.count;
        waiver_template(&merged, &text);
    }
    return text.count ? text_take(&text, arena) : NULL;
}

const char *finding_paragraph(struct arena *arena, const struct section *section,
                              const struct finding *finding)
{
    struct entry entry = {.finding = finding, .section = section};
    struct account account = describe_group(arena, &(struct group){&entry, 1});
    AUTO_VEC text_buffer text = {0};
    append_printable(&text, account.sentence);
    FOR_EACH (fact, account.facts)
        printable_printf(&text, "\n%s: %s", fact->label, fact->text);
    return text_take(&text, arena);
}
