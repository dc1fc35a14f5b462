// The text report's table of pads by target.
#include <inttypes.h>
#include <sys/param.h>

#include "report/colour.h"
#include "report/formats.h"

#define CORNER "used/pad/headroom"

enum { TABLE_WIDTH = 112, GAP = 2, MOST_LINES_ON_A_PASS = 12 };

static const char *cell_text(struct arena *arena, const struct pad_usage *usage)
{
    if (!usage)
        return "-";
    return arena_printf(arena, "%" PRIu64 "/%" PRIu64 "/%" PRId64, usage->used, usage->limit,
                        pad_headroom(usage));
}

static int column_width(struct digest *digest, size_t pad)
{
    size_t width = strlen(digest->pad_names.entries.items[pad].name);
    for (size_t target = 0; target < digest->pad_targets.entries.count; target++) {
        size_t length = strlen(cell_text(&digest->arena, digest_pad(digest, target, pad)));
        width = MAX(width, length);
    }
    return (int)width + GAP;
}

static void append_cell(struct digest *digest, const struct report_style *style,
                        const struct pad_usage *usage, int width, text_buffer *out)
{
    const char *text = cell_text(&digest->arena, usage), *colour = NULL;
    if (usage && pad_is_tight(usage))
        colour = pad_headroom(usage) < 0 ? COLOUR_RED : COLOUR_YELLOW;
    text_printf(out, "%*s", width - (int)strlen(text), "");
    append_coloured(out, style, colour, text);
}

static void append_band(struct digest *digest, const struct report_style *style, int name_width,
                        const int *widths, size_t start, size_t end, text_buffer *out)
{
    struct arena *arena = &digest->arena;
    append_coloured(out, style, COLOUR_FAINT, arena_printf(arena, "%-*s", name_width, CORNER));
    for (size_t pad = start; pad < end; pad++) {
        const char *name = digest->pad_names.entries.items[pad].name;
        append_coloured(out, style, COLOUR_BOLD, arena_printf(arena, "%*s", widths[pad], name));
    }
    for (size_t target = 0; target < digest->pad_targets.entries.count; target++) {
        const char *name = digest->pad_targets.entries.items[target].name;
        printable_printf(out, "\n%s", arena_printf(arena, "%-*s", name_width, name));
        for (size_t pad = start; pad < end; pad++)
            append_cell(digest, style, digest_pad(digest, target, pad), widths[pad], out);
    }
    text_append(out, "\n\n");
}

static const struct pad_usage *fullest(const struct digest *digest, size_t pad)
{
    const struct pad_usage *found = NULL;
    for (size_t target = 0; target < digest->pad_targets.entries.count; target++) {
        const struct pad_usage *usage = digest_pad(digest, target, pad);
        if (usage && (!found || pad_headroom(usage) < pad_headroom(found)))
            found = usage;
    }
    return found;
}

// Each pad once, in as many columns as fit.
static void append_fullest(struct digest *digest, const struct report_style *style,
                           const int *widths, text_buffer *out)
{
    size_t count = digest->pad_names.entries.count;
    int name_width = 0, width = 0, target_width = 0;
    for (size_t pad = 0; pad < count; pad++) {
        const struct pad_usage *usage = fullest(digest, pad);
        name_width = MAX(name_width, (int)strlen(usage->pad));
        width = MAX(width, widths[pad]);
        target_width = MAX(target_width, (int)strlen(usage->target) + 2 * GAP);
    }
    append_coloured(out, style, COLOUR_FAINT,
                    arena_printf(&digest->arena,
                                 CORNER " in each pad's fullest target (--verbose shows all %zu):",
                                 digest->pad_targets.entries.count));
    size_t columns = (size_t)MAX(1, TABLE_WIDTH / (name_width + width + GAP + target_width));
    for (size_t pad = 0; pad < count; pad++) {
        const struct pad_usage *usage = fullest(digest, pad);
        bool ends_line = (pad + 1) % columns == 0 || pad + 1 == count;
        text_printf(out, "%s%-*s", pad % columns ? "" : "\n", name_width, usage->pad);
        append_cell(digest, style, usage, width, out);
        printable_printf(
            out, "  %s",
            arena_printf(&digest->arena, "%-*s", ends_line ? 0 : target_width, usage->target));
    }
    text_append(out, "\n\n");
}

void append_pad_table(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    int name_width = (int)strlen(CORNER);
    FOR_EACH (target, digest->pad_targets.entries)
        name_width = MAX(name_width, (int)strlen(target->name));
    size_t count = digest->pad_names.entries.count;
    AUTO_FREE int *widths = allocate(count, sizeof *widths);
    for (size_t pad = 0; pad < count; pad++)
        widths[pad] = column_width(digest, pad);

    int whole_width = name_width;
    for (size_t pad = 0; pad < count; pad++)
        whole_width += widths[pad];
    size_t lines = howmany((size_t)whole_width, TABLE_WIDTH) * digest->pad_targets.entries.count;
    if (digest->status == STATUS_PASS && !style->verbose &&
        lines > MAX(MOST_LINES_ON_A_PASS, count)) {
        append_fullest(digest, style, widths, out);
        return;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        int width = name_width + widths[end++];
        while (end < count && width + widths[end] <= TABLE_WIDTH)
            width += widths[end++];
        append_band(digest, style, name_width, widths, start, end, out);
    }
}
