// The page's findings: by library, then by the type or symbol that is their cause.
#include <inttypes.h>

#include "report/html.h"
#include "report/wording.h"

// A browser lays out only what is unfolded, so long lists are folded in runs of this many.
enum { CARDS_IN_A_FOLD = 100, NAMES_IN_A_FOLD = 500 };

// `library` and `cause` are the places of the first, and so the worst, card that has the same.
struct card {
    const struct group *group;
    uint32_t library, cause, order;
};

struct cards {
    struct html_page *page;
    struct arena *arena;
    VEC(struct card) list;
    struct map used_ids;
};

const char *library_of(const struct digest *digest, const struct entry *entry)
{
    if (!same_text(digest->result->command, "diff") || digest->targets.entries.count < 2)
        return NULL;
    return is_about_a_whole_library(entry->finding) ? "Libraries that came or went" : entry->where;
}

const char *language_of(struct arena *arena, const struct entry *entry)
{
    const struct finding *finding = entry->finding;
    const char *name =
        finding->reached_by.count ? finding->reached_by.items[0] : finding->about.owner;
    if (!name || is_about_a_whole_library(finding))
        return NULL;
    name = arena_substring(arena, name, strcspn(name, "@"));
    if (symbol_language(name) != LANGUAGE_C)
        return language_title(symbol_language(name));
    const struct model *models[] = {entry->section->old_model, entry->section->new_model};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const struct symbol *symbol =
            models[i] ? part_find_symbol(&models[i]->exports, name) : NULL;
        if (symbol && symbol->coverage == COVERAGE_TYPED)
            return language_title(symbol->language);
    }
    return NULL;
}

// An id follows from the change, so a link to a finding holds in the next run's report too.
static const char *append_identity(struct cards *cards, const struct entry *entry, text_buffer *out)
{
    uint32_t hash = (uint32_t)finding_hash(entry->finding);
    while ((*map_slot(&cards->used_ids, hash))++)
        hash++;
    const char *id = arena_printf(cards->arena, "f-%08" PRIx32, hash);
    text_printf(out, " id=\"%s\"", id);
    uint32_t cause = map_get(&cards->page->finding_nodes, finding_hash(entry->finding));
    if (cause)
        text_printf(out, " data-cause=\"%u\"", cause - 1);
    const char *language = cards->page->has_languages ? language_of(cards->arena, entry) : NULL;
    if (language)
        xml_printf(out, " data-language=\"%s\"", language);
    return id;
}

static void append_link(const char *id, text_buffer *out)
{
    text_printf(out, " <a class=\"link\" href=\"#%s\" aria-label=\"Link to this finding\">#</a>",
                id);
}

static void append_family_member(struct cards *cards, const struct group *group,
                                 const struct entry *entry, text_buffer *out)
{
    const struct finding *finding = entry->finding;
    text_append(out, "<li");
    const char *id = append_identity(cards, entry, out);
    const char *subject = finding->subjects.items[0];
    if (readable_name(cards->arena, subject) != subject)
        xml_printf(out, " title=\"%s\"", subject);
    text_printf(out, "><a href=\"#%s\">", id);
    FOR_EACH (each, finding->subjects)
        xml_printf(out, "%s<code>%s</code>", each == finding->subjects.items ? "" : ", ",
                   readable_name(cards->arena, *each));
    text_append(out, "</a>");
    if (!group_has_one_change(group) && !is_about_a_whole_library(finding))
        xml_printf(out, " <span class=\"quiet\">%s</span>", finding_change(cards->arena, finding));
    text_append(out, "</li>\n");
}

static void append_family(struct cards *cards, const struct group *group, text_buffer *out)
{
    for (size_t start = 0, end; start < group->count; start = end) {
        end = group->count - start > NAMES_IN_A_FOLD ? start + NAMES_IN_A_FOLD : group->count;
        text_append(out, "<details class=\"names\"><summary>");
        if (end - start == group->count)
            text_printf(out, "All %zu", group->count);
        else
            text_printf(out, "%zu to %zu of %zu", start + 1, end, group->count);
        text_append(out, "</summary><ul>\n");
        for (size_t i = start; i < end; i++)
            append_family_member(cards, group, &group->items[i], out);
        text_append(out, "</ul></details>\n");
    }
}

static void append_facts(struct cards *cards, const struct group *group,
                         const struct account *account, text_buffer *out)
{
    const struct finding *finding = group->items->finding;
    text_append(out, "<dl>");
    FOR_EACH (fact, account->facts)
        xml_printf(out, "<dt>%s</dt><dd>%s</dd>\n", fact->label, fact->text);
    if (group->count == 1 && finding->subjects.count > 1) {
        AUTO_VEC string_list names = {0};
        group_subjects(cards->arena, group, &names);
        xml_printf(out, "<dt>all</dt><dd>%s</dd>\n", list_names(cards->arena, &names, SIZE_MAX));
    }
    text_append(out, "</dl>\n");
}

static void append_card(struct cards *cards, const struct group *group, text_buffer *out)
{
    struct account account = describe_group(cards->arena, group);
    const struct finding *finding = group->items->finding;
    xml_printf(out, "<article class=\"finding %s\" data-label=\"%s\" data-rule=\"%s\"",
               account.label, account.label, account.rule);
    const char *id = group->count == 1 ? append_identity(cards, group->items, out) : NULL;
    xml_printf(out, ">\n<h3><span class=\"badge\">%s</span> ", account.label);
    if (group->items->rank == RANK_FAILS)
        text_append(out, "<span class=\"fails\">fails</span> ");
    xml_printf(out, "<span class=\"rule\">%s</span> <code>%s</code>", account.rule, account.title);
    if (id)
        append_link(id, out);
    xml_printf(out, "</h3>\n<p>%s</p>\n", account.sentence);
    append_facts(cards, group, &account, out);
    const char *type = finding_type(finding);
    uint32_t figure = id && type ? name_map_get(&cards->page->figure_numbers, type) : 0;
    if (figure)
        text_printf(out, "<a class=\"more\" href=\"#layout-%u\">Old and new layout</a>\n", figure);
    if (!id)
        append_family(cards, group, out);
    const char *waiver = group_waiver(cards->arena, group);
    if (waiver) {
        text_append(out, "<details class=\"waiver\"><summary>Waiver to paste, if this is intended"
                         "</summary><pre>");
        append_xml_lines(out, waiver);
        text_append(out, "</pre></details>\n");
    }
    text_append(out, "</article>\n");
}

// The type or symbol that all of the group's findings are in, or NULL.
static const char *cause_name(const struct group *group)
{
    const char *name = group->items->finding->about.owner;
    FOR_EACH (entry, *group)
        name = same_text(name, entry->finding->about.owner) ? name : NULL;
    return name;
}

static uint32_t first_place(struct name_map *places, const char *name, uint32_t place)
{
    uint32_t *first = &name_map_entry(places, name)->value;
    return *first = *first ? *first : place;
}

static int compare_cards(const void *left, const void *right)
{
    const struct card *a = left, *b = right;
    int order = ORDER(a->library, b->library);
    order = order ? order : ORDER(a->cause, b->cause);
    return order ? order : ORDER(a->order, b->order);
}

static void sort_cards(struct cards *cards)
{
    CLEANUP(name_map_deinit) struct name_map libraries = {0};
    CLEANUP(name_map_deinit) struct name_map causes = {0};
    FOR_EACH (group, cards->page->digest->groups) {
        uint32_t place = (uint32_t)cards->list.count + 1;
        const char *library = library_of(cards->page->digest, group->items),
                   *cause = cause_name(group);
        struct card card = {group, first_place(&libraries, library ? library : "", place), place,
                            place};
        if (cause)
            card.cause = first_place(
                &causes, arena_printf(cards->arena, "%u %s", card.library, cause), place);
        VEC_PUSH(cards->list, card);
    }
    VEC_SORT(cards->list, compare_cards);
}

// Returns the end of the cards that share the cause of the first.
static const struct card *append_cause(struct cards *cards, const struct card *first,
                                       const struct card *limit, text_buffer *out)
{
    const struct card *end = first;
    size_t count = 0;
    for (; end < limit && end->cause == first->cause; end++)
        count += end->group->count;
    if (end - first > 1)
        xml_printf(out, "<div class=\"cause\">\n<p><code>%s</code> has %zu findings</p>\n",
                   readable_name(cards->arena, cause_name(first->group)), count);
    for (const struct card *card = first; card < end; card++)
        append_card(cards, card->group, out);
    text_append(out, end - first > 1 ? "</div>\n" : "");
    return end;
}

static void append_library(struct cards *cards, const struct card *first, const struct card *end,
                           text_buffer *out)
{
    const char *library = library_of(cards->page->digest, first->group->items);
    if (library) {
        size_t count = 0;
        for (const struct card *card = first; card < end; card++)
            count += card->group->count;
        xml_printf(out,
                   "<details class=\"library\" data-in=\"%s\"%s><summary><b>%s</b> "
                   "<span class=\"quiet\">%s</span></summary>\n",
                   library, first - cards->list.items < CARDS_IN_A_FOLD ? " open" : "", library,
                   counted(cards->arena, count, "finding"));
    }
    for (const struct card *card = first; card < end;) {
        const struct card *limit = end - card > CARDS_IN_A_FOLD ? card + CARDS_IN_A_FOLD : end;
        bool is_folded = card > first;
        if (is_folded)
            text_printf(out, "<details class=\"fold\"><summary>More: %td to %td of %td</summary>\n",
                        card - first + 1, limit - first, end - first);
        while (card < limit)
            card = append_cause(cards, card, limit, out);
        text_append(out, is_folded ? "</details>\n" : "");
    }
    text_append(out, library ? "</details>\n" : "");
}

void append_finding_cards(struct html_page *page, text_buffer *out)
{
    struct cards cards = {.page = page, .arena = &page->digest->arena};
    sort_cards(&cards);
    for (size_t start = 0, end = 0; start < cards.list.count; start = end) {
        while (end < cards.list.count &&
               cards.list.items[end].library == cards.list.items[start].library)
            end++;
        append_library(&cards, cards.list.items + start, cards.list.items + end, out);
    }
    free(cards.list.items);
    map_deinit(&cards.used_ids);
}
