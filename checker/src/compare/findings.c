#include "compare/findings.h"

enum { LIST_ITEMS_SHOWN = 3, SUBJECT_LENGTH_LIMIT = 300 };

void comparison_deinit(struct comparison *comparison)
{
    arena_deinit(&comparison->arena);
    free(comparison->findings.items);
    free(comparison->changed_records.items);
    free(comparison->unchecked.items);
    free(comparison->limits.items);
    *comparison = (struct comparison){0};
}

struct finding *finding_add(struct comparison *comparison, enum rule_id rule, const char *subject,
                            const char *old_value, const char *new_value)
{
    struct finding finding = {
        .rule = rule,
        .about.owner = subject,
        .subjects = {arena_copy(&comparison->arena, &subject, 1, sizeof subject), 1},
        .old_value = old_value ? old_value : ABSENT,
        .new_value = new_value ? new_value : ABSENT,
    };
    VEC_PUSH(comparison->findings, finding);
    return &VEC_LAST(comparison->findings);
}

void finding_add_subject(struct arena *arena, struct finding *finding, const char *subject)
{
    size_t count = finding->subjects.count;
    // The list has room up to the next power of two.
    if (!(count & (count - 1)))
        finding->subjects.items = memcpy(arena_allocate(arena, 2 * count, sizeof subject),
                                         finding->subjects.items, count * sizeof subject);
    finding->subjects.items[finding->subjects.count++] = subject;
}

const char *summarise_list(struct arena *arena, const string_list *items)
{
    AUTO_VEC text_buffer text = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < items->count; i++) {
        hash = hash_mix(hash, hash_string(items->items[i]));
        if (i < LIST_ITEMS_SHOWN)
            text_printf(&text, "%s%s", i ? ", " : "", items->items[i]);
    }
    if (items->count > LIST_ITEMS_SHOWN)
        text_printf(&text, " and %zu more (%08x)", items->count - LIST_ITEMS_SHOWN, (uint32_t)hash);
    return text_take(&text, arena);
}

const char *spell_step(struct arena *arena, const struct subject *subject)
{
    if (subject->parameter)
        return arena_printf(arena, "parameter %zu", subject->parameter);
    return subject->is_result ? "result" : subject->member;
}

const char *spell_subject(struct arena *arena, const struct subject *subject)
{
    const char *owner = subject->owner, *step = spell_step(arena, subject);
    if (!step || strnlen(owner, SUBJECT_LENGTH_LIMIT) == SUBJECT_LENGTH_LIMIT)
        return owner;
    return arena_printf(arena, "%s%s%s", owner, subject->member ? "." : " ", step);
}

struct finding *finding_add_about(struct comparison *comparison, enum rule_id rule,
                                  struct subject about, const char *old_value,
                                  const char *new_value)
{
    struct finding *finding = finding_add(
        comparison, rule, spell_subject(&comparison->arena, &about), old_value, new_value);
    finding->about = about;
    return finding;
}

static int compare_identity(const struct finding *a, const struct finding *b)
{
    int order = ORDER(finding_verdict(b), finding_verdict(a));
    order = order ? order : ORDER(a->rule, b->rule);
    order = order ? order : strcmp(a->subjects.items[0], b->subjects.items[0]);
    order = order ? order : strcmp(a->old_value, b->old_value);
    return order ? order : strcmp(a->new_value, b->new_value);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = compare_identity(a, b);
    order = order ? order : ORDER(b->subjects.count, a->subjects.count);
    order = order ? order : ORDER(b->affected, a->affected);
    return order ? order : compare_text(b->path, a->path);
}

void comparison_sort(struct comparison *comparison)
{
    VEC_SORT(comparison->findings, compare_findings);
    struct finding *findings = comparison->findings.items;
    size_t kept = 0;
    FOR_EACH (finding, comparison->findings)
        if (!kept || compare_identity(&findings[kept - 1], finding) != 0)
            findings[kept++] = *finding;
    comparison->findings.count = kept;
}
