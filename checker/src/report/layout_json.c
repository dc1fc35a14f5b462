// A layout for programs. checker/formats/layout-1.schema.json describes it.
#include "model/spelling.h"
#include "report/escape.h"
#include "report/layout.h"

enum { SCHEMA_VERSION = 1 };

void append_json_types(text_buffer *out, json_t *types)
{
    append_json(out, json_pack("{s:i,s:o}", "schema_version", SCHEMA_VERSION, "types", types));
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

// A bit-field's offset and size are those of the bytes that it touches.
static json_t *member_to_json(struct geometry *geometry, const struct row *row)
{
    json_t *member = json_pack("{s:o}", "name", json_text(row->path));
    set_number(member, "offset", row->bit_offset / 8);
    set_number(member, "size", (row->bit_offset % 8 + row->bits + 7) / 8);
    json_object_set_new(
        member, "type",
        json_text(spell_type(&geometry->arena, geometry->table, row->member->type)));
    if (row->member->bit_size) {
        set_number(member, "bit_offset", row->bit_offset);
        set_number(member, "bit_size", row->bits);
    }
    return member;
}

static json_t *suggestion_to_json(const struct geometry *geometry)
{
    AUTO_VEC member_list order = {0};
    uint64_t size = suggest_order(geometry->table, geometry->type, &order);
    if (!order.count)
        return json_null();
    json_t *names = json_array();
    FOR_EACH (member, order)
        json_array_append_new(names, json_text((*member)->name));
    return json_pack("{s:I,s:o}", "size", (json_int_t)size, "order", names);
}

static json_t *padding_to_json(const struct padding *padding)
{
    if (!padding->limit)
        return json_null();
    json_int_t used = (json_int_t)padding->used, limit = (json_int_t)padding->limit;
    return json_pack("{s:I,s:I,s:I}", "used", used, "limit", limit, "headroom", limit - used);
}

json_t *record_to_json(const struct shown_record *record, enum opening opening)
{
    CLEANUP(geometry_deinit) struct geometry geometry;
    geometry_init(&geometry, record->table, record->id, opening);
    const struct type *type = geometry.type;
    json_t *object = json_pack("{s:o,s:s,s:o}", "name", json_text(record->name), "kind",
                               kind_keyword(type->kind), "tag",
                               json_text(type->flags & FLAG_ANONYMOUS ? NULL : type->name));
    set_number(object, "size", type->size);
    set_number(object, "alignment", type->alignment);
    set_number(object, "holes", geometry.holes);
    set_number(object, "hole_bits", geometry.hole_bits);
    set_number(object, "tail_padding_bits", geometry.tail_bits);
    json_object_set_new(object, "pad", padding_to_json(&record->padding));
    json_object_set_new(object, "smaller", suggestion_to_json(&geometry));
    if (geometry.cut_short)
        json_object_set_new(object, "cut_short", json_true());
    if (opening == OPEN_NOTHING)
        return object;
    json_t *members = json_array();
    FOR_EACH (row, geometry.rows)
        if (row->path)
            json_array_append_new(members, member_to_json(&geometry, row));
    json_object_set_new(object, "members", members);
    return object;
}
