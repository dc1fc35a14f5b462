// GitHub-flavoured Markdown, for a pull request or a job summary.
#include <inttypes.h>

#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"

// A comment holds 65,536 characters, and a job summary more. Each part has a share of that, and
// the findings also get what the others leave.
enum {
    SIZE_LIMIT = 65000,
    NOTES_SHARE = 15000,
    TABLE_SHARE = 15000,
    LONGEST_TEXT = 1000,
    NAMES_WIDTH = 3000,
    ROOM_TO_CLOSE = 300,
};

static const char *shortened(struct arena *arena, const char *text, size_t most)
{
    return strlen(text) <= most ? text : arena_printf(arena, "%.*s...", (int)most, text);
}

static const char *brief(struct digest *digest, const char *text)
{
    return shortened(&digest->arena, text, LONGEST_TEXT);
}

// Takes back what was appended since `start`, if it made the text pass its limit.
static bool fits(text_buffer *out, size_t start, size_t limit)
{
    if (out->count + ROOM_TO_CLOSE <= limit)
        return true;
    out->count = start;
    text_append(out, "");
    return false;
}

// Each line starts with a key or a bracket, so none can close the fence.
static void append_waiver(struct arena *arena, const char *line, text_buffer *out)
{
    text_append(out, "\n  <details><summary>Waiver to paste, if this is intended</summary>\n\n"
                     "  ```ini\n");
    while (*line) {
        size_t length = strcspn(line, "\n");
        printable_printf(out, "  %s\n", arena_substring(arena, line, length));
        line += length + (line[length] == '\n');
    }
    text_append(out, "  ```\n\n  </details>\n\n");
}

static void append_group(struct digest *digest, const struct group *group, size_t limit,
                         text_buffer *out)
{
    struct arena *arena = &digest->arena;
    struct account account = describe_group(arena, group);
    text_printf(out, "- **%s** `%s` ", account.label, account.rule);
    markdown_printf(out, "%s<br>%s\n", brief(digest, account.title),
                    brief(digest, account.sentence));
    FOR_EACH (fact, account.facts)
        markdown_printf(out, "  - %s: %s\n", fact->label, brief(digest, fact->text));

    AUTO_VEC string_list names = {0};
    group_subjects(arena, group, &names);
    size_t start = out->count;
    const char *list = names.count > 1 ? list_names(arena, &names, NAMES_WIDTH) : account.title;
    if (!same_text(list, account.title))
        markdown_printf(
            out, "\n  <details><summary>%zu names</summary>\n\n  Names: %s\n\n  </details>\n\n",
            names.count, shortened(arena, list, 2 * (size_t)NAMES_WIDTH));
    const char *waiver = group_waiver(arena, group);
    if (waiver && strlen(waiver) <= NAMES_WIDTH)
        append_waiver(arena, waiver, out);
    fits(out, start, limit);
}

static void append_findings(struct digest *digest, size_t limit, text_buffer *out)
{
    static const char *const headings[] = {"Failing", "Breaks", "Cautions", "Waived", "Compatible"};
    size_t shown = 0;
    FOR_EACH (group, digest->groups) {
        size_t start = out->count;
        if (!shown || group[-1].items->rank != group->items->rank)
            text_printf(out, "\n### %s\n\n", headings[group->items->rank]);
        append_group(digest, group, limit, out);
        if (!fits(out, start, limit))
            break;
        shown += group->count;
    }
    if (shown < digest->entries.count)
        text_printf(out, "\n**%s left out for size.** The HTML and JSON reports have them all.\n",
                    counted(&digest->arena, digest->entries.count - shown, "more finding"));
}

static void append_notes(struct digest *digest, const char *label, const note_list *notes,
                         text_buffer *out)
{
    FOR_EACH (note, *notes) {
        size_t start = out->count;
        markdown_printf(out, "- **%s:** ", label);
        append_markdown_note(out, brief(digest, note->text));
        if (note->where)
            markdown_printf(out, " (in %s)", brief(digest, note->where));
        text_append(out, "\n");
        if (!fits(out, start, NOTES_SHARE)) {
            text_printf(out, "- **%s:** %zu more\n", label,
                        notes->count - (size_t)(note - notes->items));
            return;
        }
    }
}

static void append_all_notes(struct digest *digest, text_buffer *out)
{
    AUTO_VEC note_list waivers = {0};
    FOR_EACH (waiver, digest->result->added_waivers)
        VEC_PUSH(waivers, (struct note){.text = arena_printf(&digest->arena, "%s (%s of %s): %s",
                                                             waiver->name, waiver->rule,
                                                             waiver->subject, waiver->reason)});
    markdown_printf(out, "%s\n\n", digest->coverage);
    append_notes(digest, "Not checked", &digest->unchecked, out);
    append_notes(digest, "Waiver added by this branch", &waivers, out);
    append_notes(digest, "Next", &digest->advice, out);
    append_notes(digest, "Note", &digest->notes, out);
    append_notes(digest, "Limit", &digest->limits, out);
}

static void append_pad_row(struct digest *digest, size_t target, text_buffer *out)
{
    markdown_printf(out, "\n| %s |", digest->pad_targets.entries.items[target].name);
    for (size_t pad = 0; pad < digest->pad_names.entries.count; pad++) {
        const struct pad_usage *usage = digest_pad(digest, target, pad);
        const char *mark = usage && pad_is_tight(usage) ? "**" : "";
        if (usage)
            text_printf(out, " %s%" PRIu64 "/%" PRIu64 "/%" PRId64 "%s", mark, usage->used,
                        usage->limit, pad_headroom(usage), mark);
        text_append(out, " |");
    }
}

static void append_pads(struct digest *digest, text_buffer *out)
{
    text_append(out,
                "\n### Pads\n\nBytes used / pad / headroom. Bold: less than a tenth is left.\n\n"
                "| Target |");
    FOR_EACH (pad, digest->pad_names.entries)
        markdown_printf(out, " %s |", pad->name);
    text_append(out, "\n|---|");
    for (size_t pad = 0; pad < digest->pad_names.entries.count; pad++)
        text_append(out, "--:|");
    for (size_t target = 0; target < digest->pad_targets.entries.count; target++)
        append_pad_row(digest, target, out);
    text_append(out, "\n");
    if (!fits(out, 0, TABLE_SHARE))
        text_append(out, "\nThe table of pads is left out for size. The HTML report has it.\n");
}

void render_markdown(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    (void)style;
    AUTO_VEC text_buffer table = {0};
    if (digest->result->pads.count)
        append_pads(digest, &table);

    AUTO_VEC text_buffer text = {0};
    markdown_printf(&text, "## %s: %s\n\n", digest->verdict, digest->summary);
    if (digest->scope)
        markdown_printf(&text, "abigate %s: %s. ", digest->result->command,
                        brief(digest, digest->scope));
    append_all_notes(digest, &text);
    append_findings(digest, SIZE_LIMIT - table.count, &text);
    text_append(out, text.items);
    if (table.count)
        text_append(out, table.items);
}
