#include "report/layout.h"

#include <inttypes.h>
#include <sys/param.h>

#include "model/classes.h"
#include "report/colour.h"
#include "report/digest.h"
#include "report/wording.h"

#define ROW_FORMAT "%8s %8s  %*s"

enum { COSTLIEST_SHOWN = 5, LINE_WIDTH = 100 };

static void append_row(struct geometry *geometry, const struct row *row,
                       const struct report_style *style, text_buffer *out)
{
    struct arena *arena = &geometry->arena;
    text_printf(out, ROW_FORMAT, spell_offset(arena, row), spell_size(arena, row),
                (int)(4 * row->depth), "");
    if (row->member)
        append_printable(out, spell_member(arena, geometry->table, row->member, row->member->name));
    else if (row->virtual_bases)
        append_printable(out, row->virtual_bases);
    else
        append_coloured(out, style, COLOUR_YELLOW, row->kind == ROW_HOLE ? "(hole)" : "(padding)");
    text_append(out, "\n");
}

// Marks the line that a row starts in, if no earlier row has.
static void mark_cache_line(struct arena *arena, const struct row *row, uint64_t *marked,
                            const struct report_style *style, text_buffer *out)
{
    uint64_t offset = row->bit_offset / 8, line = offset / CACHE_LINE_BYTES;
    if (line <= *marked || !row->member || !row->bits)
        return;
    *marked = line;
    uint64_t late = offset % CACHE_LINE_BYTES;
    const char *when = late ? arena_printf(arena, ", %s ago", counted(arena, late, "byte")) : "";
    append_coloured(
        out, style, COLOUR_FAINT,
        arena_printf(arena, "  --------------- cache line %" PRIu64 " starts at byte %" PRIu64 "%s",
                     line, line * CACHE_LINE_BYTES, when));
    text_append(out, "\n");
}

static void append_totals(struct geometry *geometry, text_buffer *out)
{
    struct arena *arena = &geometry->arena;
    const struct type *type = geometry->type;
    text_printf(out, "  size %" PRIu64 ", alignment %u, %s, %s, %s", type->size, type->alignment,
                counted(arena, howmany(type->size, CACHE_LINE_BYTES), "cache line"),
                counted(arena, type->members.count, "member"),
                counted(arena, geometry->holes, "hole"));
    if (geometry->holes)
        text_printf(out, " (%s)", spell_bits(arena, geometry->hole_bits));
    if (geometry->tail_bits)
        text_printf(out, ", %s of padding at the end", spell_bits(arena, geometry->tail_bits));
    text_append(out,
                geometry->cut_short ? "\n  Too many nested members: some are left out.\n" : "\n");
}

static void append_vtable(const struct shown_record *record, text_buffer *out)
{
    FOR_EACH (method, features_of(type_at(record->table, record->id))) {
        if (method->role != ROLE_VIRTUAL || method->negative)
            continue;
        text_printf(out, "  vtable slot %" PRIu64 ": ", method->value);
        printable_printf(out, "%s%s\n", method->name,
                         is_destructor(method) ? "(), and the next" : "");
    }
}

static void append_record(const struct shown_record *record, enum opening opening,
                          bool with_cache_lines, const struct report_style *style, text_buffer *out)
{
    CLEANUP(geometry_deinit) struct geometry geometry;
    geometry_init(&geometry, record->table, record->id, opening);
    append_coloured(out, style, COLOUR_BOLD, record_title(&geometry.arena, geometry.type));
    if (!same_text(record->name, geometry.type->name))
        printable_printf(out, " (typedef %s)", record->name);
    if (record->definitions > 1)
        text_printf(out, " (definition %zu of %zu)", record->definition, record->definitions);
    text_printf(out, "\n" ROW_FORMAT "member\n", "offset", "size", 0, "");
    uint64_t marked = 0;
    FOR_EACH (row, geometry.rows) {
        if (with_cache_lines)
            mark_cache_line(&geometry.arena, row, &marked, style, out);
        append_row(&geometry, row, style, out);
    }
    append_totals(&geometry, out);
    append_vtable(record, out);
}

static const char *member_label(const struct type_table *table, const struct member *member)
{
    return member_name(table, member) ? member_name(table, member) : "(anonymous)";
}

struct cost {
    const struct member *member;
    uint64_t bits;
};

static int costliest_first(const void *left, const void *right)
{
    const struct cost *a = left, *b = right;
    return a->bits != b->bits ? ORDER(b->bits, a->bits) : ORDER(a->member, b->member);
}

static void append_padding(struct arena *arena, const struct shown_record *record,
                           const struct report_style *style, text_buffer *out)
{
    const struct padding *padding = &record->padding;
    const struct type *content = type_at(record->table, padding->content);
    text_printf(out, "  pad: %" PRIu64 " of %" PRIu64 " bytes used, ", padding->used,
                padding->limit);
    if (padding->used > padding->limit)
        append_coloured(out, style, COLOUR_RED,
                        arena_printf(arena, "%" PRIu64 " over", padding->used - padding->limit));
    else
        text_printf(out, "headroom %" PRIu64, padding->limit - padding->used);
    if (padding->wrapper && padding->wrapper != record->id)
        printable_printf(out, " (in %s)",
                         record_title(arena, type_at(record->table, padding->wrapper)));

    AUTO_VEC VEC(struct cost) costs = {0};
    FOR_EACH (member, content->members)
        if (padding->used == content->size || !is_spare_array(record->table, content, member))
            VEC_PUSH(costs, (struct cost){member, member_bits(record->table, member)});
    VEC_SORT(costs, costliest_first);
    text_append(out, "\n  costliest members");
    if (padding->content != record->id)
        printable_printf(out, " of %s", record_title(arena, content));
    text_append(out, ":\n");
    for (size_t i = 0; i < costs.count && i < COSTLIEST_SHOWN; i++) {
        uint64_t bits = costs.items[i].bits;
        text_printf(out, "  %15s %3.0f%%  ", spell_bits(arena, bits),
                    (double)bits * 100 / 8 / (double)padding->limit);
        printable_printf(out, "%s\n", member_label(record->table, costs.items[i].member));
    }
}

static void append_suggestion(struct arena *arena, const struct shown_record *record,
                              text_buffer *out)
{
    const struct type *type = type_at(record->table, record->id);
    AUTO_VEC member_list order = {0};
    uint64_t size = suggest_order(record->table, type, &order);
    if (!order.count)
        return;
    text_printf(out,
                "  This order would save %s (%" PRIu64 " -> %" PRIu64
                "), and is a break if the struct is public:",
                counted(arena, type->size - size, "byte"), type->size, size);
    size_t column = LINE_WIDTH;
    FOR_EACH (member, order) {
        const char *name = member_label(record->table, *member);
        if (column + strlen(name) + 2 > LINE_WIDTH) {
            text_append(out, "\n   ");
            column = 3;
        }
        printable_printf(out, " %s%s", name, member == &VEC_LAST(order) ? "" : ",");
        column += strlen(name) + 2;
    }
    text_append(out, "\n");
}

static void append_json_records(const record_list *records, enum opening opening, text_buffer *out)
{
    json_t *types = json_array();
    FOR_EACH (record, *records)
        json_array_append_new(types, record_to_json(record, opening));
    append_json_types(out, types);
}

void render_layouts(const record_list *records, const struct layout_style *style, text_buffer *out)
{
    enum opening opening = style->expand ? OPEN_EVERYTHING : OPEN_ANONYMOUS;
    if (style->json) {
        append_json_records(records, opening, out);
        return;
    }
    FOR_EACH (record, *records) {
        CLEANUP(arena_deinit) struct arena arena = {0};
        text_append(out, record == records->items ? "" : "\n");
        append_record(record, opening, true, &style->text, out);
        if (record->padding.limit)
            append_padding(&arena, record, &style->text, out);
        append_suggestion(&arena, record, out);
    }
}

static int largest_first(const void *left, const void *right)
{
    const struct shown_record *a = left, *b = right;
    int order = ORDER(type_at(b->table, b->id)->size, type_at(a->table, a->id)->size);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : ORDER(a->definition, b->definition);
}

void render_sizes(const record_list *records, const struct layout_style *style, text_buffer *out)
{
    AUTO_VEC record_list sorted = {0};
    FOR_EACH (record, *records)
        VEC_PUSH(sorted, *record);
    VEC_SORT(sorted, largest_first);
    if (style->json) {
        append_json_records(&sorted, OPEN_NOTHING, out);
        return;
    }
    text_printf(out, "%10s %6s %7s %8s  type\n", "size", "holes", "unused", "savable");
    AUTO_VEC member_list order = {0};
    FOR_EACH (record, sorted) {
        CLEANUP(geometry_deinit) struct geometry geometry;
        geometry_init(&geometry, record->table, record->id, OPEN_NOTHING);
        uint64_t size = geometry.type->size;
        text_printf(out, "%10" PRIu64 " %6zu %7" PRIu64 " %8" PRIu64 "  ", size, geometry.holes,
                    (geometry.hole_bits + geometry.tail_bits) / 8,
                    size - suggest_order(record->table, geometry.type, &order));
        printable_printf(out, "%s\n", record_title(&geometry.arena, geometry.type));
    }
}

void render_layout_file(const char *target, const struct model *model, const struct pad_usage *pads,
                        size_t pad_count, text_buffer *out)
{
    printable_printf(out, "# The layouts of %s, in bytes. Written by `abigate accept`.\n", target);
    if (pad_count)
        text_printf(out, "\n%8s %8s %9s  type\n", "used", "pad", "headroom");
    for (const struct pad_usage *pad = pads; pad_count--; pad++) {
        text_printf(out, "%8" PRIu64 " %8" PRIu64 " %9" PRId64 "  ", pad->used, pad->limit,
                    pad_headroom(pad));
        printable_printf(out, "%s\n", pad->type_name);
    }

    // Cache lines are left out: they would make one new member a longer diff.
    const struct part *part = &model->layouts;
    CLEANUP(map_deinit) struct map shown = {0};
    FOR_EACH (root, part->roots) {
        type_id id = type_at(&part->table, *root)->resolved;
        const struct type *type = type_at(&part->table, id);
        if (!is_complete_record(type) || (*map_slot(&shown, id))++)
            continue;
        struct shown_record record = {.name = type->name, .table = &part->table, .id = id};
        text_append(out, "\n");
        append_record(&record, OPEN_ANONYMOUS, false, &(struct report_style){0}, out);
    }
}
