// The text report of `scan`: the causes, each with the programs that it reaches.
#include "report/colour.h"
#include "report/programs.h"
#include "report/wording.h"

enum { SHOWN_CAUSES = 10, SHOWN_PROGRAMS = 3, SHOWN_NOTES = 8 };

// What fails first, and then what reaches most.
static int compare_reach(const void *left, const void *right)
{
    const struct entry *a = ((const struct group *)left)->items,
                       *b = ((const struct group *)right)->items;
    int order = ORDER(a->rank, b->rank);
    order = order ? order : ORDER(b->finding->programs.count, a->finding->programs.count);
    return order ? order : ORDER(a->order, b->order);
}

static const char *verb_for(const struct finding *finding)
{
    static const enum rule_id about_libraries[] = {RULE_LIBRARY_REMOVED, RULE_LIBRARY_UNLOADABLE,
                                                   RULE_SONAME_CHANGED, RULE_VERSION_REMOVED,
                                                   RULE_COUNT};
    return rule_is_among(finding->rule, about_libraries) ? "need" : "use";
}

static void append_line(struct digest *digest, const char *label, const char *text,
                        text_buffer *out)
{
    AUTO_VEC text_buffer line = {0};
    printable_printf(&line, REPORT_INDENT "%s%s%s", label, *label ? ": " : "",
                     readable_name(&digest->arena, text));
    append_wrapped(out, line.items);
}

static void append_cause(struct digest *digest, const struct report_style *style,
                         const struct group *group, text_buffer *out)
{
    struct arena *arena = &digest->arena;
    const struct finding *finding = group->items->finding;
    struct account account = describe_group(arena, group);
    size_t count = finding->programs.count;
    text_append(out, "\n");
    append_coloured(out, style, finding->fails ? COLOUR_RED : COLOUR_YELLOW, account.label);
    text_printf(out, "  %s  ", account.rule);
    append_coloured(out, style, COLOUR_BOLD,
                    arena_printf(arena, "%zu %s%s %s", count, verb_for(finding),
                                 count == 1 ? "s" : "", account.title));
    text_append(out, "\n");
    append_line(digest, "", account.sentence, out);
    FOR_EACH (fact, account.facts)
        if (!same_text(fact->label, "reaches") && !same_text(fact->label, "fix"))
            append_line(digest, fact->label, fact->text, out);
    if (style->verbose && group->count > 1) {
        AUTO_VEC string_list names = {0};
        group_subjects(arena, group, &names);
        append_line(digest, "all", list_names(arena, &names, SIZE_MAX), out);
    }
    size_t shown = style->verbose || count <= SHOWN_PROGRAMS + 1 ? count : SHOWN_PROGRAMS;
    for (size_t i = 0; i < shown; i++)
        printable_printf(out, REPORT_INDENT "- %s\n", finding->programs.items[i]);
    if (shown < count)
        text_printf(out, REPORT_INDENT "and %zu more\n", count - shown);
}

static void append_notes(const struct report_style *style, const char *label, const char *colour,
                         const note_list *notes, text_buffer *out)
{
    size_t shown = style->verbose || notes->count < SHOWN_NOTES ? notes->count : SHOWN_NOTES;
    for (size_t i = 0; i < shown; i++) {
        append_coloured(out, style, colour, label);
        printable_printf(out, " %s\n", notes->items[i].text);
    }
    if (shown < notes->count)
        text_printf(out, "%s %zu more, which --verbose shows\n", label, notes->count - shown);
}

void render_scan(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    append_coloured(out, style, colours[digest->status], digest->verdict);
    printable_printf(out, ": %s (%s)\n", digest->summary, digest->scope);
    VEC_SORT(digest->groups, compare_reach);
    size_t shown = 0;
    bool is_abridged = false;
    FOR_EACH (group, digest->groups) {
        if (!style->verbose && shown == SHOWN_CAUSES)
            break;
        append_cause(digest, style, group, out);
        is_abridged |= group->items->finding->programs.count > SHOWN_PROGRAMS + 1;
        shown++;
    }
    text_append(out, shown ? "\n" : "");
    if (shown < digest->groups.count)
        text_printf(out, "--verbose shows %s, and every program.\n",
                    counted(&digest->arena, digest->groups.count - shown, "more cause"));
    else if (is_abridged && !style->verbose)
        text_append(out, "--verbose lists every program.\n");
    printable_printf(out, "%s\n", digest->coverage);
    append_notes(style, "limit:", COLOUR_BOLD, &digest->limits, out);
    append_notes(style, "not checked:", COLOUR_YELLOW, &digest->unchecked, out);
    FOR_EACH (program, digest->result->programs)
        if (style->verbose && program->status == STATUS_UNCHECKED)
            printable_printf(out, REPORT_INDENT "- %s: %s\n", program->path,
                             program->unchecked.items[0]);
}
