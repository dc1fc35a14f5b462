// The page's index. Each of its links sets the filter.
#include <ctype.h>

#include "report/html.h"
#include "report/wording.h"

enum {
    FEW_GROUPS = 3, // fewer need no index
    FEW_QUIET_LIBRARIES = 5,
    NAMES_WIDTH = 200,
};

struct tally {
    size_t by_rule[RULE_COUNT][2]; // by whether they are waived
    bool is_partial;               // something could not be checked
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
    const char *verdict = breaks ? counted(arena, breaks, "break")
                          : all  ? "no break"
                                 : "no findings";
    xml_printf(
        out, "<div><dt><b>%s</b> <span class=\"tally %s\">%s%s</span><small>%s</small></dt>\n<dd>",
        title,
        breaks              ? "break"
        : tally->is_partial ? "unchecked"
                            : "pass",
        verdict, tally->is_partial ? " in what was checked" : "", remark);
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
    AUTO_VEC text_buffer text = {0};
    text_printf(&text, "%s -> %s", describe_build(arena, section->old_name, section->old_model),
                describe_build(arena, section->new_name, section->new_model));
    if (section->new_model)
        text_printf(&text, "; %s", architecture_name(arena, &section->new_model->architecture));
    const char *languages = list_languages(arena, section->comparison.typed_by_language);
    if (languages)
        text_printf(&text, "; symbols by type: %s", languages);
    return text_take(&text, arena);
}

static void append_whole_libraries(struct digest *digest, text_buffer *out)
{
    struct tally tally = {0};
    AUTO_VEC string_list gone = {0};
    bool any = false;
    FOR_EACH (entry, digest->entries) {
        if (!is_about_a_whole_library(entry->finding))
            continue;
        any = true;
        count_finding(&tally, entry->finding);
        if (entry->finding->rule != RULE_LIBRARY_ADDED)
            VEC_PUSH(gone, entry->finding->subjects.items[0]);
    }
    struct arena *arena = &digest->arena;
    if (any)
        append_row(arena, "Libraries that came or went",
                   gone.count
                       ? arena_printf(arena, "gone: %s", list_families(arena, &gone, NAMES_WIDTH))
                       : "",
                   &tally, NULL, out);
}

// Those that fail come first, and those with nothing to say are folded away if they are many.
static void append_libraries(struct digest *digest, text_buffer *out)
{
    AUTO_VEC text_buffer failing = {0}, others = {0}, quiet = {0};
    size_t quiet_count = 0;
    FOR_EACH (each, digest->result->sections) {
        const struct section *section = *each;
        if (!section->target || !section->old_name || !section->new_name)
            continue;
        struct tally tally = {.is_partial = section->comparison.unchecked.count > 0};
        FOR_EACH (finding, section->comparison.findings)
            count_finding(&tally, finding);
        bool is_quiet = !tally.is_partial && !section->comparison.findings.count;
        quiet_count += is_quiet;
        append_row(&digest->arena, section->target, describe_sides(&digest->arena, section), &tally,
                   "in",
                   is_quiet                                 ? &quiet
                   : section_status(section) == STATUS_FAIL ? &failing
                                                            : &others);
    }
    text_append(out, "<dl class=\"index\">\n");
    append_whole_libraries(digest, out);
    text_printf(out, "%s%s", failing.count ? failing.items : "", others.count ? others.items : "");
    bool folds = quiet_count > FEW_QUIET_LIBRARIES;
    if (folds)
        text_printf(
            out,
            "</dl><details><summary>%zu libraries without findings</summary><dl class=\"index\">\n",
            quiet_count);
    text_printf(out, "%s</dl>%s\n", quiet.count ? quiet.items : "", folds ? "</details>" : "");
}

static void append_languages(struct digest *digest, text_buffer *out)
{
    struct tally tallies[LANGUAGE_OTHER + 1] = {0};
    bool is_there[LANGUAGE_OTHER + 1] = {0};
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        tallies[language].is_partial = digest->unchecked.count > 0;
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
    if (by_library) {
        append_libraries(digest, out);
    } else {
        text_append(out, "<dl class=\"index\">\n");
        struct tally tally = {.is_partial = digest->unchecked.count > 0};
        FOR_EACH (entry, digest->entries)
            count_finding(&tally, entry->finding);
        const struct section *first = digest->result->sections.items[0];
        bool has_sides = first->kind == SECTION_DIFF && first->old_name && first->new_name;
        append_row(&digest->arena, "By rule",
                   has_sides ? describe_sides(&digest->arena, first) : "", &tally, NULL, out);
        text_append(out, "</dl>\n");
    }
    size_t languages = 0;
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        languages += digest->typed_by_language[language] > 0;
    if (languages > 1) {
        text_append(out, "<dl class=\"index\">\n");
        append_languages(digest, out);
        text_append(out, "</dl>\n");
    }
}
