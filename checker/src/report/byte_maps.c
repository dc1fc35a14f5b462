// The HTML report's drawings of changed structs: old above new, to scale against the pad.
#include <inttypes.h>
#include <sys/param.h>

#include "report/alignment.h"
#include "report/html.h"
#include "report/wording.h"

enum {
    MOST_MAPS = 100,     // without --verbose
    MOST_SEGMENTS = 400, // beyond that, neighbours that changed alike are drawn as one
    MOST_LINES = 1000,
    UNFOLDED_TABLES = 12,
    MOST_TICKS = 8,
    PLACES_WIDTH = 200,
};

struct drawing {
    const char *html, *table, *type_name;
    string_list places;
    bool has_pad;
    size_t order;
};

struct gallery {
    struct digest *digest;
    VEC(struct drawing) drawings;
    struct name_map numbers;   // of drawings, by their HTML
    struct map indexed_tables; // numbers of `indexes`, by a table's address
    VEC(struct pad_index) indexes;
};

// The wrapper that pads the record, or that it is. May be NULL.
static const struct padding *find_wrapping(struct gallery *gallery, const struct type_table *table,
                                           type_id record)
{
    uint32_t *number = map_slot(&gallery->indexed_tables, (uintptr_t)table);
    if (!*number) {
        struct pad_index index;
        pad_index_init(&index, table);
        VEC_PUSH(gallery->indexes, index);
        *number = (uint32_t)gallery->indexes.count;
    }
    const struct padding *padding = pad_index_find(&gallery->indexes.items[*number - 1], record);
    return padding && padding->wrapper ? padding : NULL;
}

// The budget that the gate measured, or else the size of a wrapper.
static uint64_t pad_limit(struct gallery *gallery, const char *target,
                          const struct type_table *table, type_id record)
{
    FOR_EACH (pad, gallery->digest->result->pads)
        if (pad->table == table && pad->type == record && same_text(pad->target, target))
            return pad->limit;
    const struct padding *padding = find_wrapping(gallery, table, record);
    return padding && padding->content == record ? padding->limit : 0;
}

// A wrapper that keeps its size has nothing to add to the drawing of its content.
static bool is_steady_wrapper(struct gallery *gallery, const struct changed_record *record)
{
    const struct padding *older = find_wrapping(gallery, record->old_table, record->old_type);
    const struct padding *newer = find_wrapping(gallery, record->new_table, record->new_type);
    return older && newer && older->wrapper == record->old_type &&
           newer->wrapper == record->new_type && older->limit == newer->limit &&
           older->used != newer->used;
}

static double percent(uint64_t bits, uint64_t scale)
{
    return 100.0 / 8 * (double)bits / (double)scale;
}

static void open_box(const char *class, uint64_t start, uint64_t bits, uint64_t scale,
                     text_buffer *out)
{
    text_printf(out, "<span class=\"%s\" style=\"left:%.3f%%;width:%.3f%%\"", class,
                percent(start, scale), percent(bits, scale));
}

static const struct row *side_of(const struct match *match, bool is_old)
{
    return is_old ? match->older : match->newer;
}

static void append_members(struct alignment *alignment, bool is_old, uint64_t scale,
                           text_buffer *out)
{
    struct arena *arena = &alignment->newer.arena;
    const struct match *matches = alignment->matches.items;
    size_t count = alignment->matches.count;
    for (size_t i = 0; i < count; i++) {
        if (!side_of(&matches[i], is_old))
            continue;
        struct row row = *side_of(&matches[i], is_old);
        for (; count > MOST_SEGMENTS && i + 1 < count && matches[i + 1].change == matches[i].change;
             i++) {
            const struct row *next = side_of(&matches[i + 1], is_old);
            if (next->bit_offset < row.bit_offset)
                break;
            row.bits = MAX(row.bits, next->bit_offset + next->bits - row.bit_offset);
            row.path = "several members";
        }
        const char *change = change_name(matches[i].change);
        open_box(arena_printf(arena, "member %s", change), row.bit_offset, row.bits, scale, out);
        xml_printf(out, " title=\"%s: %s at %s, %s\" data-name=\"%s\"></span>\n", row.path,
                   spell_bits(arena, row.bits), spell_offset(arena, &row), change, row.path);
    }
}

static void append_bar(struct alignment *alignment, bool is_old, uint64_t limit, uint64_t scale,
                       text_buffer *out)
{
    uint64_t size = (is_old ? alignment->older : alignment->newer).type->size;
    const char *side = is_old ? "old" : "new";
    text_printf(
        out,
        "<div class=\"side %s\"><b>%s</b><div class=\"bar\" role=\"img\" aria-label=\"The %s "
        "layout, %" PRIu64 " bytes\">\n",
        side, side, side, size);
    open_box("extent", 0, 8 * size, scale, out);
    text_append(out, "></span>\n");
    if (limit > size) {
        open_box("free", 8 * size, 8 * (limit - size), scale, out);
        text_printf(out,
                    " title=\"%" PRIu64 " bytes free\" data-name=\"%" PRIu64 " free\"></span>\n",
                    limit - size, limit - size);
    }
    append_members(alignment, is_old, scale, out);
    if (limit && limit < size) {
        open_box("overflow", 8 * limit, 8 * (size - limit), scale, out);
        text_printf(out, " title=\"%" PRIu64 " bytes past the pad\"></span>\n", size - limit);
    }
    text_append(out, "</div></div>\n");
}

static void append_ruler(uint64_t scale, text_buffer *out)
{
    uint64_t step = 1;
    while (scale / step > MOST_TICKS)
        step *= 2;
    text_append(out, "<div class=\"ruler\" aria-hidden=\"true\">");
    for (uint64_t at = 0; at <= scale; at += step)
        text_printf(out, "<span style=\"left:%.3f%%\">%" PRIu64 "</span>", percent(8 * at, scale),
                    at);
    text_append(out, "</div>\n");
}

static void append_side(struct arena *arena, const struct geometry *side, const struct row *row,
                        text_buffer *out)
{
    if (row)
        xml_printf(out, "<td>%s</td><td>%s</td><td><code>%s</code></td>", spell_offset(arena, row),
                   spell_size(arena, row),
                   spell_member(arena, side->table, row->member, row->path));
    else
        text_append(out, "<td></td><td></td><td></td>");
}

static void append_table(struct alignment *alignment, text_buffer *out)
{
    struct arena *arena = &alignment->newer.arena;
    text_append(out,
                "<table class=\"members\"><thead><tr><th>at</th><th>size</th><th>old member</th>"
                "<th>at</th><th>size</th><th>new member</th><th>change</th></tr></thead><tbody>\n");
    size_t at = 0;
    for (; at < alignment->matches.count && at < MOST_LINES; at++) {
        const struct match *match = &alignment->matches.items[at];
        text_printf(out, "<tr class=\"%s\">", change_name(match->change));
        append_side(arena, &alignment->older, match->older, out);
        append_side(arena, &alignment->newer, match->newer, out);
        xml_printf(out, "<td>%s</td></tr>\n",
                   match->change == CHANGE_NONE ? "" : alignment_line(alignment, at, false).remark);
    }
    text_append(out, "</tbody></table>");
    if (at < alignment->matches.count)
        text_printf(out, "<p><code>abigate layout --diff</code> shows the other %zu.</p>",
                    alignment->matches.count - at);
}

static struct drawing draw(struct gallery *gallery, const char *target,
                           const struct changed_record *record)
{
    struct arena *arena = &gallery->digest->arena;
    CLEANUP(alignment_deinit) struct alignment alignment;
    alignment_init(&alignment, record, OPEN_ANONYMOUS);
    if (!alignment.differs || is_steady_wrapper(gallery, record))
        return (struct drawing){0};
    uint64_t old_size = alignment.older.type->size, new_size = alignment.newer.type->size;
    uint64_t new_limit = pad_limit(gallery, target, record->new_table, record->new_type);
    uint64_t old_limit = pad_limit(gallery, target, record->old_table, record->old_type);
    old_limit = old_limit ? old_limit : new_limit;
    uint64_t scale = MAX(MAX(old_size, new_size), MAX(MAX(old_limit, new_limit), 1));

    struct drawing drawing = {.has_pad = new_limit > 0, .type_name = alignment.older.type->name};
    AUTO_VEC text_buffer text = {0};
    xml_printf(&text, "<figcaption><code>%s</code> %s", record_title(arena, alignment.newer.type),
               spell_growth(arena, old_size, new_size));
    if (new_limit && new_size > new_limit)
        text_printf(&text, ", <b class=\"over\">%" PRIu64 " past</b> the pad of %" PRIu64,
                    new_size - new_limit, new_limit);
    else if (new_limit)
        text_printf(&text, " in a pad of %" PRIu64, new_limit);
    text_append(&text, "</figcaption>\n");
    append_bar(&alignment, true, old_limit, scale, &text);
    append_bar(&alignment, false, new_limit, scale, &text);
    append_ruler(scale, &text);
    drawing.html = text_take(&text, arena);
    append_table(&alignment, &text);
    drawing.table = text_take(&text, arena);
    return drawing;
}

static void add_record(struct gallery *gallery, const struct section *section,
                       const struct changed_record *record)
{
    struct drawing drawing = draw(gallery, section->target, record);
    if (!drawing.html)
        return;
    struct name_entry *entry =
        name_map_entry(&gallery->numbers,
                       arena_printf(&gallery->digest->arena, "%s%s", drawing.html, drawing.table));
    if (!entry->value) {
        drawing.order = gallery->drawings.count;
        VEC_PUSH(gallery->drawings, drawing);
        entry->value = (uint32_t)gallery->drawings.count;
    }
    string_list *places = &gallery->drawings.items[entry->value - 1].places;
    const char *place = section->kind == SECTION_PROMISE
                            ? section_title(&gallery->digest->arena, section)
                            : section->target;
    if (section->target && (!places->count || !same_text(VEC_LAST(*places), place)))
        VEC_PUSH(*places, place);
}

// Tracked types are private, so a diff of two baselines has no findings on them. They still show
// what became of the pads.
static void add_tracked_records(struct gallery *gallery, const struct result *result)
{
    if (!same_text(result->command, "diff") || result->models.count != 2 ||
        result->sections.count != 1)
        return;
    const struct part *older = &result->models.items[0]->layouts,
                      *newer = &result->models.items[1]->layouts;
    FOR_EACH (root, older->roots) {
        type_id id = type_at(&older->table, *root)->resolved;
        const struct type *type = type_at(&older->table, id);
        AUTO_VEC type_list successors = {0};
        if (newer->present && is_complete_record(type))
            part_find_records(newer, type->name, &successors);
        if (successors.count)
            add_record(gallery, result->sections.items[0],
                       &(struct changed_record){type->name, &older->table, &newer->table, id,
                                                successors.items[0]});
    }
}

static int padded_first(const void *left, const void *right)
{
    const struct drawing *a = left, *b = right;
    return a->has_pad != b->has_pad ? ORDER(b->has_pad, a->has_pad) : ORDER(a->order, b->order);
}

static void append_gallery(struct gallery *gallery, size_t most, struct name_map *figure_numbers,
                           text_buffer *out)
{
    text_append(out, "<p class=\"legend\">");
    for (enum change change = CHANGE_NONE; change <= CHANGE_REMOVED; change++)
        text_printf(out, "<span><i class=\"%s\"></i>%s</span> ", change_name(change),
                    change_name(change));
    text_append(out, "<span><i class=\"extent\"></i>hole</span> "
                     "<span><i class=\"free\"></i>free in the pad</span></p>\n");
    VEC_SORT(gallery->drawings, padded_first);
    for (size_t i = 0; i < gallery->drawings.count && i < most; i++) {
        const struct drawing *drawing = &gallery->drawings.items[i];
        if (drawing->type_name && !name_map_get(figure_numbers, drawing->type_name))
            name_map_entry(figure_numbers, drawing->type_name)->value = (uint32_t)i + 1;
        text_printf(
            out,
            "<figure id=\"layout-%zu\">\n%s<details%s><summary>Members</summary>%s</details>\n",
            i + 1, drawing->html, i < UNFOLDED_TABLES ? " open" : "", drawing->table);
        if (drawing->places.count)
            xml_printf(out, "<p class=\"quiet\">In %s.</p>\n",
                       list_names(&gallery->digest->arena, &drawing->places, PLACES_WIDTH));
        text_append(out, "</figure>\n");
    }
    if (gallery->drawings.count > most)
        text_printf(out, "<p>%zu more are drawn with --verbose.</p>\n",
                    gallery->drawings.count - most);
}

void append_byte_maps(struct html_page *page, text_buffer *out)
{
    struct digest *digest = page->digest;
    struct gallery gallery = {.digest = digest};
    FOR_EACH (section, digest->result->sections)
        FOR_EACH (record, (*section)->comparison.changed_records)
            add_record(&gallery, *section, record);
    add_tracked_records(&gallery, digest->result);
    if (gallery.drawings.count)
        append_gallery(&gallery, page->style->verbose ? SIZE_MAX : MOST_MAPS, &page->figure_numbers,
                       out);
    FOR_EACH (drawing, gallery.drawings)
        free(drawing->places.items);
    FOR_EACH (index, gallery.indexes)
        pad_index_deinit(index);
    free(gallery.drawings.items);
    free(gallery.indexes.items);
    name_map_deinit(&gallery.numbers);
    map_deinit(&gallery.indexed_tables);
}
