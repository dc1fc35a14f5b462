// Two versions of each record, side by side.
#include <inttypes.h>

#include "report/alignment.h"
#include "report/colour.h"
#include "report/layout.h"
#include "report/wording.h"

#define COLUMNS "%8s %8s |%8s %8s  "

// A change inside a member of unchanged size shows only when the member is opened.
static void align_pair(struct alignment *alignment, const struct record_pair *pair, bool expand,
                       bool look_inside)
{
    struct changed_record record = {pair->newer.name, pair->older.table, pair->newer.table,
                                    pair->older.id, pair->newer.id};
    alignment_init(alignment, &record, expand ? OPEN_EVERYTHING : OPEN_ANONYMOUS);
    if (expand || !look_inside || alignment->differs)
        return;
    alignment_deinit(alignment);
    alignment_init(alignment, &record, OPEN_EVERYTHING);
}

static bool has_both_sides(const struct record_pair *pair)
{
    return pair->older.id && pair->newer.id;
}

static bool pad_differs(const struct record_pair *pair)
{
    uint64_t older = pair->older.padding.limit, newer = pair->newer.padding.limit;
    return older && newer && older != newer;
}

static void append_lines(struct alignment *alignment, const struct report_style *style,
                         text_buffer *out)
{
    static const char *const colours[] = {COLOUR_FAINT,  COLOUR_CYAN,  COLOUR_YELLOW, COLOUR_YELLOW,
                                          COLOUR_YELLOW, COLOUR_GREEN, COLOUR_RED};
    static const char marks[] = " >~~~+-";
    text_printf(out, COLUMNS "  member\n", "old at", "size", "new at", "size");
    for (size_t at = 0; at < alignment->matches.count;) {
        struct aligned_line line = alignment_line(alignment, at, !style->verbose);
        at += line.count;
        text_printf(out, COLUMNS, line.old_offset, line.old_size, line.new_offset, line.new_size);
        append_coloured(out, style, colours[line.change],
                        arena_printf(&alignment->newer.arena, "%c %s  [%s]", marks[line.change],
                                     line.member, line.remark));
        text_append(out, "\n");
    }
}

static void append_totals(struct alignment *alignment, const struct record_pair *pair,
                          text_buffer *out)
{
    struct arena *arena = &alignment->newer.arena;
    const struct geometry *older = &alignment->older, *newer = &alignment->newer;
    if (older->type->kind != newer->type->kind)
        text_printf(out, "  it was a %s\n", kind_keyword(older->type->kind));
    if (older->type->alignment != newer->type->alignment)
        text_printf(out, "  alignment: %u -> %u\n", older->type->alignment, newer->type->alignment);
    if (older->hole_bits + older->tail_bits != newer->hole_bits + newer->tail_bits)
        text_printf(out, "  holes and padding: %s -> %s\n",
                    spell_bits(arena, older->hole_bits + older->tail_bits),
                    spell_bits(arena, newer->hole_bits + newer->tail_bits));
    const struct padding *before = &pair->older.padding, *after = &pair->newer.padding;
    if (before->limit && after->limit)
        text_printf(out, "  pad: %s, headroom %" PRId64 " -> %" PRId64 "\n",
                    spell_growth(arena, before->limit, after->limit),
                    (int64_t)(before->limit - before->used), (int64_t)(after->limit - after->used));
    if (older->cut_short || newer->cut_short)
        text_append(out, "  Too many nested members: some were not compared.\n");
}

static void append_title(struct arena *arena, const struct shown_record *record,
                         const struct report_style *style, text_buffer *out)
{
    text_append(out, "\n");
    append_coloured(out, style, COLOUR_BOLD,
                    record_title(arena, type_at(record->table, record->id)));
    if (record->definitions > 1)
        text_printf(out, " (definition %zu of %zu)", record->definition, record->definitions);
}

// Returns whether the two differ.
static bool append_pair(const struct record_pair *pair, bool by_request,
                        const struct layout_style *style, text_buffer *out)
{
    CLEANUP(alignment_deinit) struct alignment alignment;
    align_pair(&alignment, pair, style->expand, by_request);
    struct arena *arena = &alignment.newer.arena;
    bool differs = alignment.differs || pad_differs(pair);
    if (!differs && !by_request)
        return false;
    append_title(arena, &pair->newer, &style->text, out);
    text_printf(out, ": %s%s\n",
                spell_growth(arena, alignment.older.type->size, alignment.newer.type->size),
                alignment.differs ? "" : ", the same layout");
    if (alignment.differs || style->text.verbose)
        append_lines(&alignment, &style->text, out);
    append_totals(&alignment, pair, out);
    return differs;
}

// Returns how many there are.
static size_t append_unpaired(const pair_list *pairs, bool is_old, text_buffer *out)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    size_t count = 0;
    FOR_EACH (pair, *pairs) {
        const struct shown_record *record = is_old ? &pair->older : &pair->newer;
        if (has_both_sides(pair) || !record->id)
            continue;
        const struct type *type = type_at(record->table, record->id);
        text_append(out, count++ ? "" : "\n");
        printable_printf(out, "%s %s: %s, only in the %s\n", is_old ? "-" : "+",
                         record_title(&arena, type), counted(&arena, type->size, "byte"),
                         is_old ? "old" : "new");
    }
    return count;
}

static json_t *pair_to_json(const struct record_pair *pair, bool by_request, bool expand)
{
    json_t *changes = json_array();
    const char *status = change_name(pair->older.id ? CHANGE_REMOVED : CHANGE_ADDED);
    if (has_both_sides(pair)) {
        CLEANUP(alignment_deinit) struct alignment alignment;
        align_pair(&alignment, pair, expand, by_request);
        bool differs = alignment.differs || pad_differs(pair);
        if (!differs && !by_request) {
            json_decref(changes);
            return NULL;
        }
        status = differs ? "changed" : change_name(CHANGE_NONE);
        FOR_EACH (match, alignment.matches)
            if (match->change != CHANGE_NONE)
                json_array_append_new(
                    changes,
                    json_pack("{s:o,s:s}", "name",
                              json_text((match->newer ? match->newer : match->older)->path),
                              "change", change_name(match->change)));
    }
    enum opening opening = expand ? OPEN_EVERYTHING : OPEN_ANONYMOUS;
    return json_pack("{s:o,s:s,s:o,s:o?,s:o?}", "name",
                     json_text(pair->newer.id ? pair->newer.name : pair->older.name), "status",
                     status, "changes", changes, "old",
                     pair->older.id ? record_to_json(&pair->older, opening) : NULL, "new",
                     pair->newer.id ? record_to_json(&pair->newer, opening) : NULL);
}

static void append_json_pairs(const struct layout_comparison *comparison, bool expand,
                              text_buffer *out)
{
    json_t *types = json_array();
    FOR_EACH (pair, comparison->pairs) {
        json_t *type = pair_to_json(pair, comparison->by_request, expand);
        if (type)
            json_array_append_new(types, type);
    }
    append_json_types(out, types);
}

void render_layout_diff(const struct layout_comparison *comparison,
                        const struct layout_style *style, text_buffer *out)
{
    if (style->json) {
        append_json_pairs(comparison, style->expand, out);
        return;
    }
    printable_printf(out, "old: %s\nnew: %s\n", comparison->old_name, comparison->new_name);
    size_t changed = 0;
    FOR_EACH (pair, comparison->pairs)
        if (has_both_sides(pair))
            changed += append_pair(pair, comparison->by_request, style, out);
    size_t removed = append_unpaired(&comparison->pairs, true, out);
    size_t added = append_unpaired(&comparison->pairs, false, out);
    text_printf(out, "\nTypes: %zu changed, %zu added, %zu removed, %zu the same.\n", changed,
                added, removed, comparison->pairs.count - changed - added - removed);
}
