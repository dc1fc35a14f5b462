// One self-contained page. It reads as well without its script, which filters and highlights.
#include <inttypes.h>

#include "report/html.h"
#include "report/programs.h"
#include "report/wording.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name                    \
            ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                                      \
    extern const char name[] __attribute__((visibility("hidden")))

EMBED(page_style, "checker/formats/page.css");
EMBED(page_script, "checker/formats/page.js");

static void append_head(const struct digest *digest, text_buffer *out)
{
    text_append(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                     "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    xml_printf(out, "<title>%s: %s</title>\n", digest->verdict,
               digest->scope ? digest->scope : digest->summary);
    text_printf(out, "<style>\n%s</style>\n</head>\n", page_style);
}

static void append_notes(const char *label, const char *class, const note_list *notes,
                         text_buffer *out)
{
    FOR_EACH (note, *notes) {
        xml_printf(out, "<p class=\"note %s\"><b>%s</b> ", class, label);
        append_html_note(out, note->text);
        if (note->where)
            xml_printf(out, " <span class=\"quiet\">(in %s)</span>", note->where);
        text_append(out, "</p>\n");
    }
}

static void append_verdict(const struct digest *digest, text_buffer *out)
{
    xml_printf(out, "<header class=\"%s\">\n<p class=\"quiet\">abigate %s",
               status_name(digest->status), digest->result->command);
    if (digest->scope)
        xml_printf(out, " &middot; %s", digest->scope);
    xml_printf(out, "</p>\n<h1><span class=\"verdict\">%s</span> %s</h1>\n<p>%s</p>\n</header>\n",
               digest->verdict, digest->summary, digest->coverage);
    append_notes("Not checked:", "unchecked", &digest->unchecked, out);
    FOR_EACH (waiver, digest->result->added_waivers)
        xml_printf(out,
                   "<p class=\"note unchecked\"><b>This branch adds the waiver %s</b> "
                   "(%s of <code>%s</code>): %s</p>\n",
                   waiver->name, waiver->rule, waiver->subject, waiver->reason);
    append_notes("Note:", "unchecked", &digest->notes, out);
    append_notes("Next:", "next", &digest->advice, out);
}

static void append_pad_cell(const struct pad_usage *usage, text_buffer *out)
{
    if (!usage) {
        text_append(out, "<td class=\"absent\">&ndash;</td>");
        return;
    }
    const char *class = pad_is_tight(usage) ? "tight" : "roomy";
    double share = usage->used < usage->limit ? (double)usage->used / (double)usage->limit : 1;
    text_printf(out,
                "<td class=\"%s\"><b>%" PRId64
                "</b><span class=\"gauge\"><i style=\"width:%.0f%%\">"
                "</i></span><small>%" PRIu64 "/%" PRIu64 "</small></td>",
                pad_headroom(usage) < 0 ? "over" : class, pad_headroom(usage), 100 * share,
                usage->used, usage->limit);
}

static void append_matrix(const struct digest *digest, text_buffer *out)
{
    text_append(out, "<p class=\"quiet\">The bytes left in "
                     "each pad, above the bytes used and the pad's size. Amber has less than a "
                     "tenth left, and red has overflowed.</p>\n"
                     "<div class=\"scroll\" tabindex=\"0\"><table class=\"matrix\">\n"
                     "<thead><tr><th scope=\"col\">Target</th>");
    FOR_EACH (pad, digest->pad_names.entries)
        xml_printf(out, "<th scope=\"col\">%s</th>", pad->name);
    text_append(out, "</tr></thead>\n<tbody>\n");
    for (size_t target = 0; target < digest->pad_targets.entries.count; target++) {
        xml_printf(out, "<tr><th scope=\"row\">%s</th>",
                   digest->pad_targets.entries.items[target].name);
        for (size_t pad = 0; pad < digest->pad_names.entries.count; pad++)
            append_pad_cell(digest_pad(digest, target, pad), out);
        text_append(out, "</tr>\n");
    }
    text_append(out, "</tbody></table></div>\n");
}

// The script reveals it.
static void append_filter(const struct digest *digest, text_buffer *out)
{
    static const char *const labels[] = {"break", "caution", "compatible", "waived"};
    text_printf(
        out,
        "<form id=\"filter\" role=\"search\" autocomplete=\"off\" data-total=\"%zu\" hidden>"
        "<input type=\"search\" aria-label=\"Filter the findings and layouts\" "
        "placeholder=\"Find a symbol, type, member or rule\">\n",
        digest->entries.count);
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        size_t count = 0;
        FOR_EACH (entry, digest->entries)
            count += same_text(finding_label(entry->finding), labels[i]);
        if (count)
            text_printf(out,
                        "<label class=\"%s\"><input type=\"checkbox\" value=\"%s\" checked> %s %zu"
                        "</label>\n",
                        labels[i], labels[i], labels[i], count);
    }
    text_append(out, "<p><output></output> <a href=\"#\">Show all</a></p></form>\n");
}

struct chapter {
    const char *id, *title;
    const char *html; // NULL if it has nothing to show
};

static void append_chapters(const struct chapter *chapters, size_t count, text_buffer *out)
{
    text_append(out, "<nav>");
    for (const struct chapter *chapter = chapters; chapter < chapters + count; chapter++)
        if (chapter->html)
            text_printf(out, "<a href=\"#%s\">%s</a>", chapter->id, chapter->title);
    text_append(out, "</nav>\n");
    for (const struct chapter *chapter = chapters; chapter < chapters + count; chapter++)
        if (chapter->html)
            text_printf(out, "<section id=\"%s\">\n<h2>%s</h2>\n%s</section>\n", chapter->id,
                        chapter->title, chapter->html);
}

static bool has_languages(const struct digest *digest)
{
    return digest->typed_by_language[LANGUAGE_C] < digest->checked_by_type;
}

void render_html(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    struct html_page page = {
        .digest = digest, .style = style, .has_languages = has_languages(digest)};
    AUTO_VEC text_buffer graph = {0}, maps = {0}, index = {0}, findings = {0}, matrix = {0},
                         limits = {0};
    append_reach_graph(&page, &graph);
    append_byte_maps(&page, &maps);
    append_index(&page, &index);
    append_finding_cards(&page, &findings);
    if (digest->result->pads.count)
        append_matrix(digest, &matrix);
    AUTO_VEC text_buffer programs = {0};
    append_programs_html(digest, &programs);
    append_notes("Limit:", "limit", &digest->limits, &limits);
    map_deinit(&page.finding_nodes);
    name_map_deinit(&page.figure_numbers);

    // What fails comes first; on a pass, the headroom is the news.
    bool fails = digest->status == STATUS_FAIL;
    const struct chapter chapters[] = {
        {"index", "Index", index.items},
        {"findings", "Findings", fails ? findings.items : NULL},
        {"pads", "Headroom", matrix.items},
        {"findings", "Findings", fails ? NULL : findings.items},
        {"programs", "Programs", programs.items},
        {"layouts", "Changed structs", maps.items},
        {"limits", "Limits", limits.items},
    };
    append_head(digest, out);
    text_append(out, "<body>\n<main>\n");
    append_verdict(digest, out);
    if (findings.count || maps.count)
        append_filter(digest, out);
    append_chapters(chapters, COUNT_OF(chapters), out);
    text_printf(out, "</main>\n%s<script>\n%s</script>\n</body>\n</html>\n",
                graph.count ? graph.items : "", page_script);
}
