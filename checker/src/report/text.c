// The report for a terminal or a log.
#include "report/colour.h"
#include "report/formats.h"
#include "report/programs.h"
#include "report/wording.h"

enum {
    SCREEN_LINES = 40,
    PASSING_GATE_LINES = 22,
    MOST_NOTES = 8, // of each kind
    FEW_LIMITS_OF_PROMISES = 3,
    SHORT_WAIVER_LINES = 8,
    SUMMARY_WIDTH = 56,
};

// What the report has room for, of one group. The rest of a rule's groups share one line.
struct plan {
    const char *block, *waiver;
};

struct page {
    struct digest *digest;
    const struct report_style *style;
    struct plan *plans;
    size_t lines_left;
    bool has_waivers;
    bool counts_only; // there is not even a line for each rule
};

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; text && (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

PRINTF_LIKE(3)
static void append_line(const struct page *page, text_buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_wrapped(out, arena_vprintf(&page->digest->arena, format, arguments));
    va_end(arguments);
}

static void append_verdict(const struct page *page, text_buffer *out)
{
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    const struct digest *digest = page->digest;
    append_coloured(out, page->style, colours[digest->status], digest->verdict);
    printable_printf(out, ": %s", digest->summary);
    if (digest->scope)
        printable_printf(out, " (%s)", digest->scope);
    text_append(out, "\n");
}

static void append_label(const struct page *page, const struct finding *finding, text_buffer *out)
{
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    append_coloured(out, page->style,
                    finding->waiver_name ? COLOUR_CYAN : colours[finding_verdict(finding)],
                    finding_label(finding));
    text_append(out, "  ");
}

static void append_heading(const struct page *page, const struct entry *entry, const char *title,
                           text_buffer *out)
{
    append_label(page, entry->finding, out);
    text_printf(out, "%s  ", rules[entry->finding->rule].id);
    append_coloured(out, page->style, COLOUR_BOLD, title);
    text_append(out, "\n");
}

static const char *group_block(const struct page *page, const struct group *group)
{
    struct arena *arena = &page->digest->arena;
    struct account account = describe_group(arena, group);
    AUTO_VEC text_buffer text = {0};
    append_heading(page, group->items, account.title, &text);
    append_line(page, &text, REPORT_INDENT "%s", account.sentence);
    FOR_EACH (fact, account.facts)
        append_line(page, &text, REPORT_INDENT "%s: %s", fact->label, fact->text);
    if (page->style->verbose && group->items->finding->subjects.count > 1) {
        AUTO_VEC string_list names = {0};
        group_subjects(arena, group, &names);
        append_line(page, &text, REPORT_INDENT "all: %s", list_names(arena, &names, SIZE_MAX));
    }
    return text_take(&text, arena);
}

// The end of the run of groups from `start` that have one rank and rule.
static size_t end_of_rule(const struct digest *digest, size_t start)
{
    const struct group *groups = digest->groups.items;
    size_t end = start;
    while (end < digest->groups.count && groups[end].items->rank == groups[start].items->rank &&
           groups[end].items->finding->rule == groups[start].items->finding->rule)
        end++;
    return end;
}

static bool take_lines(struct page *page, size_t lines)
{
    if (lines > page->lines_left)
        return false;
    page->lines_left -= lines;
    return true;
}

// Gives each rule its first block before any rule gets its second.
static void plan_blocks(struct page *page, enum rank rank)
{
    const struct digest *digest = page->digest;
    for (size_t round = 0, planned = 1; planned; round++) {
        planned = 0;
        for (size_t start = 0, end; start < digest->groups.count; start = end) {
            end = end_of_rule(digest, start);
            size_t at = start + round;
            if (at >= end || digest->groups.items[at].items->rank != rank ||
                (round && !page->plans[at - 1].block))
                continue;
            const char *block = group_block(page, &digest->groups.items[at]);
            bool replaces_summary = at + 1 == end;
            if (take_lines(page, count_lines(block) - replaces_summary)) {
                page->plans[at].block = block;
                planned++;
            }
        }
    }
}

static void plan_waivers(struct page *page, size_t longest)
{
    struct digest *digest = page->digest;
    for (size_t i = 0; i < digest->groups.count; i++) {
        struct plan *plan = &page->plans[i];
        if (!plan->block || plan->waiver)
            continue;
        const char *waiver = group_waiver(&digest->arena, &digest->groups.items[i]);
        size_t lines = count_lines(waiver), heading = page->has_waivers ? 0 : 2;
        if (waiver && lines <= longest && take_lines(page, heading + lines)) {
            plan->waiver = waiver;
            page->has_waivers = true;
        }
    }
}

static void plan_everything(struct page *page)
{
    AUTO_VEC text_buffer blocks = {0};
    for (size_t i = 0; i < page->digest->groups.count; i++) {
        FOR_EACH (entry, page->digest->groups.items[i])
            text_append(&blocks, group_block(page, &(struct group){entry, 1}));
        page->plans[i].block = text_take(&blocks, &page->digest->arena);
    }
    page->lines_left = SIZE_MAX;
    plan_waivers(page, SIZE_MAX);
}

// Its findings were reviewed when they were accepted, and it is read on every build.
static bool is_passing_gate(const struct digest *digest)
{
    return digest->status == STATUS_PASS && same_text(digest->result->command, "check");
}

static void plan_one_screen(struct page *page)
{
    const struct digest *digest = page->digest;
    for (size_t start = 0; start < digest->groups.count; start = end_of_rule(digest, start))
        page->counts_only |= !take_lines(page, 1) && is_passing_gate(digest);
    if (page->counts_only)
        return;
    plan_blocks(page, RANK_FAILS);
    plan_waivers(page, SHORT_WAIVER_LINES);
    for (enum rank rank = RANK_BREAK; rank <= RANK_WAIVED; rank++)
        plan_blocks(page, rank);
    plan_waivers(page, SIZE_MAX);
    plan_blocks(page, RANK_COMPATIBLE);
}

static void append_summary(const struct page *page, size_t start, size_t end, bool follows_blocks,
                           text_buffer *out)
{
    struct arena *arena = &page->digest->arena;
    const struct group *groups = page->digest->groups.items;
    AUTO_VEC string_list names = {0};
    for (size_t i = start; i < end; i++)
        group_subjects(arena, &groups[i], &names);
    const char *title = list_families(arena, &names, SUMMARY_WIDTH);
    if (follows_blocks)
        title = arena_printf(arena, "also %s", title);
    append_heading(page, groups[start].items, title, out);
}

// A line for each rank, with its rules.
static void append_counts(const struct page *page, text_buffer *out)
{
    const struct digest *digest = page->digest;
    const struct group *groups = digest->groups.items;
    for (size_t start = 0, end; start < digest->groups.count; start = end) {
        end = end_of_rule(digest, start);
        const struct entry *first = groups[start].items;
        size_t count = 0;
        for (size_t i = start; i < end; i++)
            count += groups[i].count;
        if (!start || groups[start - 1].items->rank != first->rank)
            append_label(page, first->finding, out);
        bool is_last = end == digest->groups.count || groups[end].items->rank != first->rank;
        text_printf(out, "%s (%zu)%s", rules[first->finding->rule].id, count,
                    is_last ? "\n" : ", ");
    }
}

// Returns whether --verbose would show more.
static bool append_findings(const struct page *page, text_buffer *out)
{
    const struct digest *digest = page->digest;
    if (page->counts_only) {
        append_counts(page, out);
        return true;
    }
    bool abridged = digest->groups.count < digest->entries.count;
    for (size_t start = 0, end; start < digest->groups.count; start = end) {
        end = end_of_rule(digest, start);
        size_t at = start;
        for (; at < end && page->plans[at].block; at++)
            text_append(out, page->plans[at].block);
        if (at < end)
            append_summary(page, at, end, at > start, out);
        abridged |= at < end;
    }
    return abridged;
}

// Returns whether any was left out.
static bool append_waivers(const struct page *page, text_buffer *out)
{
    bool abridged = false;
    if (page->has_waivers)
        text_append(out, "\nTo waive an intended change, add it to the config with a reason:\n");
    for (size_t i = 0; i < page->digest->groups.count; i++) {
        if (page->plans[i].waiver)
            text_append(out, page->plans[i].waiver);
        else
            abridged |= page->digest->groups.items[i].items->waivable;
    }
    return abridged;
}

static void append_notes(const struct page *page, const char *label, const char *colour,
                         const note_list *notes, text_buffer *out)
{
    FOR_EACH (note, *notes) {
        append_coloured(out, page->style, colour, label);
        if (note - notes->items == MOST_NOTES && notes->count > MOST_NOTES + 1 &&
            !page->style->verbose) {
            text_printf(out, " %zu more, which --verbose shows\n", notes->count - MOST_NOTES);
            return;
        }
        append_line(page, out, " %s", note->text);
        if (note->where)
            append_line(page, out, REPORT_INDENT "in: %s", note->where);
    }
}

// Each target differs from an old release in its own way, so these can outnumber all else.
static void append_limits(const struct page *page, text_buffer *out)
{
    struct digest *digest = page->digest;
    AUTO_VEC note_list own = {0};
    FOR_EACH (note, digest->limits)
        if (!note->is_of_promises)
            VEC_PUSH(own, *note);
    size_t others = digest->limits.count - own.count;
    bool folds = !page->style->verbose && others > FEW_LIMITS_OF_PROMISES;
    append_notes(page, "limit:", COLOUR_BOLD, folds ? &own : &digest->limits, out);
    if (folds) {
        append_coloured(out, page->style, COLOUR_BOLD, "limit:");
        text_printf(out, " %zu on the promised releases, which --verbose shows\n", others);
    }
}

// Everything below the findings.
static void append_ending(const struct page *page, text_buffer *out)
{
    struct digest *digest = page->digest;
    FOR_EACH (waiver, digest->result->added_waivers)
        append_line(page, out, "This branch adds the waiver %s (%s of %s): %s", waiver->name,
                    waiver->rule, waiver->subject, waiver->reason);
    FOR_EACH (path, digest->result->written)
        printable_printf(out, "wrote %s\n", *path);
    if (same_text(digest->result->command, "accept") && !digest->result->written.count)
        text_append(out, digest->status ? "Nothing was written.\n" : "Already up to date.\n");
    append_pad_table(digest, page->style, out);
    append_failing_programs(digest, page->style, out);
    printable_printf(out, "%s\n", digest->coverage);
    append_limits(page, out);
    append_notes(page, "note:", COLOUR_YELLOW, &digest->notes, out);
    append_notes(page, "not checked:", COLOUR_YELLOW, &digest->unchecked, out);
    append_notes(page, "next:", COLOUR_BOLD, &digest->advice, out);
    if (digest->result->pads.count)
        append_verdict(page, out);
}

void render_text(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    AUTO_FREE struct plan *plans = allocate(digest->groups.count, sizeof *plans);
    struct page page = {.digest = digest, .style = style, .plans = plans};
    AUTO_VEC text_buffer ending = {0};
    append_ending(&page, &ending);

    // The verdict, the blank lines around the findings, and the pointer to --verbose.
    size_t fixed_lines = 4 + count_lines(ending.items);
    size_t room = is_passing_gate(digest) ? PASSING_GATE_LINES : SCREEN_LINES;
    page.lines_left = fixed_lines < room ? room - fixed_lines : 0;
    // However long the ending is, it does not crowd out what fails.
    if (digest->status == STATUS_FAIL &&
        (page.lines_left < SCREEN_LINES / 2 || same_text(digest->result->command, "check")))
        page.lines_left = SCREEN_LINES;
    if (style->verbose)
        plan_everything(&page);
    else
        plan_one_screen(&page);

    append_verdict(&page, out);
    if (digest->groups.count)
        text_append(out, "\n");
    bool abridged = append_findings(&page, out);
    bool lacks_waivers = append_waivers(&page, out);
    if (digest->groups.count || digest->result->pads.count)
        text_append(out, "\n");
    if (lacks_waivers || (abridged && !style->verbose))
        text_printf(out, "--verbose shows every finding in full%s.\n",
                    lacks_waivers ? ", and every waiver to paste" : "");
    text_append(out, ending.items);
}
