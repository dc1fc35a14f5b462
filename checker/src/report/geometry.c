#include "report/geometry.h"

#include <inttypes.h>
#include <sys/param.h>

#include "model/classes.h"
#include "model/spelling.h"
#include "report/wording.h"

// Nesting can double the number of members at each level.
enum { DEEPEST_OPENED = 64, MOST_NESTED_ROWS = 200000 };

struct frame {
    const struct type *record;
    const char *path;
    uint64_t start, end; // in bits: of the record, and of its members so far
    uint32_t next;
    bool is_base;
};

static void add_gap(struct geometry *geometry, enum row_kind kind, unsigned depth, uint64_t start,
                    uint64_t end)
{
    if (start >= end)
        return;
    VEC_PUSH(geometry->rows,
             (struct row){.kind = kind, .depth = depth, .bit_offset = start, .bits = end - start});
    if (depth == 0) {
        geometry->holes += kind == ROW_HOLE;
        *(kind == ROW_HOLE ? &geometry->hole_bits : &geometry->tail_bits) += end - start;
    }
}

static void add_tail(struct geometry *geometry, const struct frame *frame, unsigned depth)
{
    uint64_t end = frame->start + 8 * frame->record->size;
    CLEANUP(name_map_deinit) struct name_map ancestors = {0};
    AUTO_VEC type_list virtual_bases = {0};
    if (frame->record->flags & FLAG_DYNAMIC)
        list_ancestors(geometry->table, frame->record, &ancestors, &virtual_bases);
    AUTO_VEC text_buffer names = {0};
    FOR_EACH (id, virtual_bases)
        text_printf(&names, "%s %s", names.count ? "," : "virtual base",
                    record_title(&geometry->arena, type_at(geometry->table, *id)));
    if (names.count && end >= frame->end)
        VEC_PUSH(geometry->rows,
                 (struct row){.kind = ROW_TAIL_PADDING,
                              .depth = depth,
                              .bit_offset = frame->end,
                              .bits = end - frame->end,
                              .virtual_bases = text_take(&names, &geometry->arena)});
    else
        add_gap(geometry, ROW_TAIL_PADDING, depth, frame->end, end);
}

static struct row *add_member(struct geometry *geometry, struct frame *frame, unsigned depth)
{
    const struct member *member = &frame->record->members.items[frame->next++];
    const char *name = member_name(geometry->table, member);
    struct row row = {
        .depth = depth,
        .member = member,
        .path = name,
        .bit_offset = frame->start + member->bit_offset,
        .bits = member_bits(geometry->table, member),
    };
    if (name && frame->path)
        row.path = arena_printf(&geometry->arena, "%s.%s", frame->path, name);
    add_gap(geometry, ROW_HOLE, depth, frame->end, row.bit_offset);
    frame->end = MAX(frame->end, row.bit_offset + row.bits);
    VEC_PUSH(geometry->rows, row);
    return &VEC_LAST(geometry->rows);
}

void geometry_init(struct geometry *geometry, const struct type_table *table, type_id record,
                   enum opening opening)
{
    *geometry = (struct geometry){.table = table, .type = type_at(table, record)};
    struct frame frames[DEEPEST_OPENED + 1] = {{.record = geometry->type}};
    size_t nested_rows = 0;
    for (unsigned open = 1; open;) {
        unsigned depth = open - 1;
        struct frame *frame = &frames[depth];
        if (frame->next == frame->record->members.count) {
            // What lies behind a base is its heir's.
            if (!frame->is_base)
                add_tail(geometry, frame, depth);
            open--;
            continue;
        }
        struct row *row = add_member(geometry, frame, depth);
        const struct type *inner = type_resolved(table, row->member->type);
        if (!is_complete_record(inner) || inner->flags & FLAG_STANDARD ||
            opening < (row->path ? OPEN_EVERYTHING : OPEN_ANONYMOUS))
            continue;
        if (depth == DEEPEST_OPENED || nested_rows > MOST_NESTED_ROWS) {
            geometry->cut_short = true;
            continue;
        }
        row->opened = true;
        nested_rows += inner->members.count;
        frames[open++] = (struct frame){inner,
                                        row->path ? row->path : frame->path,
                                        row->bit_offset,
                                        row->bit_offset,
                                        0,
                                        is_base(row->member)};
    }
}

void geometry_deinit(struct geometry *geometry)
{
    free(geometry->rows.items);
    arena_deinit(&geometry->arena);
}

const char *record_title(struct arena *arena, const struct type *record)
{
    return arena_printf(arena, "%s %s%s", tag_keyword(record),
                        record->flags & FLAG_ANONYMOUS ? "{...} " : "",
                        record->name ? record->name : "{...}");
}

const char *spell_member(struct arena *arena, const struct type_table *table,
                         const struct member *member, const char *name)
{
    if (member->role == ROLE_BASE)
        return arena_printf(arena, "base %s", spell_type(arena, table, member->type));
    const char *declaration = spell_declaration(arena, table, member->type, name);
    return member->bit_size ? arena_printf(arena, "%s : %u", declaration, member->bit_size)
                            : declaration;
}

static bool is_in_bits(const struct row *row)
{
    return (row->member && row->member->bit_size) || row->bit_offset % 8 || row->bits % 8;
}

const char *spell_offset(struct arena *arena, const struct row *row)
{
    if (is_in_bits(row))
        return arena_printf(arena, "%" PRIu64 ":%" PRIu64, row->bit_offset / 8,
                            row->bit_offset % 8);
    return spell_integer(arena, row->bit_offset / 8, false);
}

const char *spell_size(struct arena *arena, const struct row *row)
{
    return is_in_bits(row) ? counted(arena, row->bits, "bit")
                           : spell_integer(arena, row->bits / 8, false);
}

bool is_spare_array(const struct type_table *table, const struct type *record,
                    const struct member *member)
{
    if (member != &VEC_LAST(record->members) || !member->name)
        return false;
    const struct type *type = type_resolved(table, member->type);
    const char *name = member->name + strspn(member->name, "_");
    return type->kind == TYPE_ARRAY && !(type->flags & FLAG_UNBOUNDED) &&
           (starts_with(name, "pad") || starts_with(name, "reserved") || strstr(name, "_pad"));
}

static void index_padding(struct pad_index *index, type_id record)
{
    uint32_t *number = map_slot(&index->by_record, record);
    if (!*number || VEC_LAST(index->paddings).limit < index->paddings.items[*number - 1].limit)
        *number = (uint32_t)index->paddings.count;
}

void pad_index_init(struct pad_index *index, const struct type_table *table)
{
    *index = (struct pad_index){0};
    for (type_id id = 0; id < table->types.count; id++) {
        const struct type *record = type_at(table, id);
        if (!is_complete_record(record) || record->members.count < 2 ||
            !is_spare_array(table, record, &VEC_LAST(record->members)))
            continue;
        struct padding padding = {.content = id, .limit = record->size};
        for (uint32_t i = 0; i + 1 < record->members.count; i++) {
            const struct member *member = &record->members.items[i];
            padding.used =
                MAX(padding.used, (member->bit_offset + member_bits(table, member) + 7) / 8);
        }
        type_id first = type_at(table, record->members.items[0].type)->resolved;
        if (record->members.count == 2 && is_complete_record(type_at(table, first))) {
            padding.content = first;
            padding.wrapper = id;
        }
        VEC_PUSH(index->paddings, padding);
        index_padding(index, id);
        index_padding(index, padding.content);
    }
}

void pad_index_deinit(struct pad_index *index)
{
    free(index->paddings.items);
    map_deinit(&index->by_record);
}

const struct padding *pad_index_find(const struct pad_index *index, type_id record)
{
    uint32_t number = map_get(&index->by_record, record);
    return number ? &index->paddings.items[number - 1] : NULL;
}
