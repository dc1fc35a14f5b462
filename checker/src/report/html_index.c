// The page's index. Each of its links sets the filter.
#include <ctype.h>

#include "report/html.h"
#include "report/wording.h"

enum { FEW_GROUPS = 3 }; // fewer need no index

struct tally {
    size_t by_rule[RULE_COUNT][2]; // by whether they are waived
};

static void append_url_text(text_buffer *out, const char *text)
{
    AUTO_VEC text_buffer shown = {0};
    append_printable(&shown, text);
    FOR_EACH (byte, shown)
        text_printf(out, isalnum((unsigned char)*byte) || strchr("-._", *byte) ? "%c" : "%%%02X",
                    (unsigned char)*byte);
}

// `key` and `value` narrow the links to a library or language, unless they are NULL.
static void append_rule_links(const struct tally *tally, const char *key, const char *value,
                              text_buffer *out)
{
    // The verdicts from the worst, and then what is waived.
    for (int rank = VERDICT_BREAK; rank >= -1; rank--) {
        for (size_t rule = 0; rule < RULE_COUNT; rule++) {
            size_t count = tally->by_rule[rule][rank < 0];
            if (!count || (rank >= 0 && (int)rules[rule].verdict != rank))
                continue;
            const char *label = rank < 0 ? "waived" : verdict_name(rules[rule].verdict);
            text_printf(out, "<a class=\"chip %s\" title=\"%s\" href=\"#rule=%s", label, label,
                        rules[rule].id);
            if (key) {
                text_printf(out, "&amp;%s=", key);
                append_url_text(out, value);
            }
            text_printf(out, "\">%s%s <b>%zu</b></a> ", rank < 0 ? "waived " : "", rules[rule].id,
                        count);
        }
    }
}

static void count_finding(struct tally *tally, const struct finding *finding)
{
    tally->by_rule[finding->rule][finding->waiver_name != NULL]++;
}

static void append_row(struct arena *arena, const char *title, const char *remark,
                       const struct tally *tally, const char *key, text_buffer *out)
{
    size_t breaks = 0, all = 0;
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        breaks += rules[rule].verdict == VERDICT_BREAK ? tally->by_rule[rule][0] : 0;
        all += tally->by_rule[rule][0] + tally->by_rule[rule][1];
    }
    xml_printf(out,
               "<div><dt><b>%s</b> <span class=\"tally %s\">%s</span><small>%s</small></dt>\n<dd>",
               title, breaks ? "break" : "pass",
               breaks ? counted(arena, breaks, "break")
               : all  ? "no break"
                      : "no findings",
               remark);
    append_rule_links(tally, key, title, out);
    text_append(out, "</dd></div>\n");
}

static const char *describe_build(struct arena *arena, const char *name, const struct model *model)
{
    const char *soname = model ? model->exports.soname : NULL;
    return soname && !strstr(name, soname) ? arena_printf(arena, "%s (%s)", name, soname) : name;
}

static const char *describe_sides(struct arena *arena, const struct section *section)
{
    const char *sides = arena_printf(arena, "%s -> %s",
                                     describe_build(arena, section->old_name, section->old_model),
                                     describe_build(arena, section->new_name, section->new_model));
    const char *languages = list_languages(arena, section->comparison.typed_by_language);
    return arena_printf(
        arena, "%s%s%s%s%s%s", sides, section->new_model ? "; " : "",
        section->new_model ? architecture_name(arena, &section->new_model->architecture) : "",
        languages ? "; " : "", languages ? languages : "",
        section->comparison.unchecked.count ? "; not wholly checked" : "");
}

static void append_libraries(struct digest *digest, text_buffer *out)
{
    struct arena *arena = &digest->arena;
    struct tally whole = {0};
    size_t came_or_went = 0;
    FOR_EACH (entry, digest->entries) {
        if (is_about_a_whole_library(entry->finding)) {
            count_finding(&whole, entry->finding);
            came_or_went++;
        }
    }
    if (came_or_went)
        append_row(arena, "Libraries that came or went", "", &whole, NULL, out);
    FOR_EACH (section, digest->result->sections) {
        if (!(*section)->target || !(*section)->old_name || !(*section)->new_name)
            continue;
        struct tally tally = {0};
        FOR_EACH (finding, (*section)->comparison.findings)
            count_finding(&tally, finding);
        append_row(arena, (*section)->target, describe_sides(arena, *section), &tally, "in", out);
    }
}

static void append_languages(struct digest *digest, text_buffer *out)
{
    struct tally tallies[LANGUAGE_OTHER + 1] = {0};
    bool is_there[LANGUAGE_OTHER + 1] = {0};
    FOR_EACH (entry, digest->entries) {
        const char *title = language_of(&digest->arena, entry);
        for (enum language language = 0; language <= LANGUAGE_OTHER; language++) {
            if (same_text(title, language_title(language))) {
                count_finding(&tallies[language], entry->finding);
                is_there[language] = true;
            }
        }
    }
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        if (is_there[language] || digest->typed_by_language[language])
            append_row(&digest->arena, language_title(language),
                       arena_printf(
                           &digest->arena, "%s checked by type",
                           counted(&digest->arena, digest->typed_by_language[language], "symbol")),
                       &tallies[language], "language", out);
}

void append_index(struct html_page *page, text_buffer *out)
{
    struct digest *digest = page->digest;
    bool by_library =
        same_text(digest->result->command, "diff") && digest->targets.entries.count > 1;
    if (!by_library && digest->groups.count < FEW_GROUPS)
        return;
    text_append(out, "<dl class=\"index\">\n");
    if (by_library) {
        append_libraries(digest, out);
    } else {
        struct tally tally = {0};
        FOR_EACH (entry, digest->entries)
            count_finding(&tally, entry->finding);
        const struct section *first = digest->result->sections.items[0];
        bool has_sides = first->kind == SECTION_DIFF && first->old_name && first->new_name;
        append_row(&digest->arena, "By rule",
                   has_sides ? describe_sides(&digest->arena, first) : "", &tally, NULL, out);
    }
    text_append(out, "</dl>\n");
    size_t languages = 0;
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        languages += digest->typed_by_language[language] > 0;
    if (languages > 1) {
        text_append(out, "<dl class=\"index\">\n");
        append_languages(digest, out);
        text_append(out, "</dl>\n");
    }
}
