#include "baseline/definition.h"

#include <inttypes.h>

#include "model/classes.h"
#include "model/measure.h"

static const uint64_t size_limit = 1ULL << TYPE_SIZE_LIMIT_LOG2;

void close_definition(struct line *line, struct open_definition *open)
{
    if (!open->id)
        return;
    open->type.members.items = open->members.items;
    open->type.members.count = (uint32_t)open->members.count - open->type.feature_count;
    types_define(line->table, open->id, &open->type);
    open->members.count = 0;
    open->id = NO_TYPE;
}

bool take_alignment(struct line *line, const char *key, uint32_t *alignment)
{
    uint64_t value;
    if (!take_number(line, key, 1U << 31, &value))
        return false;
    if (!value || value & (value - 1))
        line_fail(line, "the alignment %" PRIu64 " is not a power of two", value);
    *alignment = (uint32_t)value;
    return true;
}

static enum encoding read_encoding(struct line *line)
{
    if (take_mark(line, ":"))
        for (enum encoding encoding = 0; encoding < COUNT_OF(encoding_words); encoding++)
            if (take_word(line, encoding_words[encoding]))
                return encoding;
    line_expected(line, "':' and an encoding");
    return ENCODING_NONE;
}

static void read_class_facts(struct line *line, struct type *record)
{
    record->flags |= take_flags(line, record_words, COUNT_OF(record_words));
    if (!(record->flags & FLAG_STANDARD)) {
        record->flags &= ~(FLAG_DYNAMIC | FLAG_PARTLY_KNOWN);
        return;
    }
    uint64_t slots = 0;
    record->data_size = record->size;
    take_number(line, "data", record->size, &record->data_size);
    take_number(line, "slots", VTABLE_SLOT_LIMIT + 1, &slots);
    record->slot_count = (uint32_t)slots;
}

void parse_definition(struct line *line, enum type_kind kind, struct open_definition *open,
                      type_list *roots)
{
    struct type type = {.kind = kind};
    type_id id = read_type_name(line, &type, kind == TYPE_BASE);
    if (type_at(line->table, id)->kind != TYPE_NONE)
        line_fail(line, "the type %s is defined twice", type.name);
    if (kind == TYPE_BASE)
        type.encoding = read_encoding(line);
    if (is_tagged(&type) && take_word(line, "incomplete"))
        type.flags |= FLAG_INCOMPLETE;
    else if (kind != TYPE_TYPEDEF && !take_number(line, "size", size_limit, &type.size))
        line_expected(line, "size=");
    if (take_alignment(line, "alignof", &type.declared_alignment))
        type.flags |= FLAG_EXACT_ALIGNMENT;
    else
        take_alignment(line, "align", &type.declared_alignment);
    if (line->format >= 2 && is_complete_record(&type))
        read_class_facts(line, &type);
    if (take_word(line, "root"))
        VEC_PUSH(*roots, id);
    if (kind == TYPE_TYPEDEF)
        type.target = read_type(line);
    open->id = id;
    open->type = type;
}

static struct member read_member(struct line *line)
{
    struct member member = {.name = take_word(line, "-") ? NULL : read_name(line)};
    uint64_t bytes = 0, bit = 0, width = 0;
    if (!take_number(line, "at", size_limit, &bytes))
        line_expected(line, "at=");
    take_number(line, "bit", 7, &bit);
    take_number(line, "width", UINT32_MAX, &width);
    take_alignment(line, "align", &member.declared_alignment);
    member.bit_offset = 8 * bytes + bit;
    member.bit_size = (uint32_t)width;
    member.type = read_type(line);
    return member;
}

static struct member read_placed(struct line *line, enum role role)
{
    uint64_t bytes = 0;
    if (!take_number(line, "at", size_limit, &bytes))
        line_expected(line, "at=");
    return (struct member){.role = role,
                           .name = role == ROLE_VPTR ? "_vptr" : NULL,
                           .bit_offset = 8 * bytes,
                           .type = read_type(line)};
}

static bool take_class_line(struct line *line, struct member *member)
{
    if (take_word(line, "inherits")) {
        bool is_private = take_word(line, "private");
        *member = take_word(line, "virtual")
                      ? (struct member){.role = ROLE_VIRTUAL_BASE, .type = read_type(line)}
                      : read_placed(line, ROLE_BASE);
        member->is_private = is_private;
    } else if (take_word(line, "vptr")) {
        *member = read_placed(line, ROLE_VPTR);
    } else if (take_word(line, "virtual")) {
        *member = (struct member){.role = ROLE_VIRTUAL, .name = read_name(line)};
        member->negative = !take_number(line, "slot", VTABLE_SLOT_LIMIT, &member->value);
        member->type = *line->at ? read_type(line) : NO_TYPE;
    } else if (take_word(line, "static")) {
        *member = (struct member){.role = ROLE_CONSTANT, .name = read_name(line)};
        member->value = read_value(line, &member->negative);
    } else if (take_word(line, "reaches")) {
        *member = (struct member){.role = ROLE_ARGUMENT, .type = read_type(line)};
    } else {
        return false;
    }
    return true;
}

bool parse_within_definition(struct line *line, struct open_definition *open)
{
    const struct type *owner = &open->type;
    struct member member = {0};
    bool fits;
    if (take_word(line, "member")) {
        fits = is_complete_record(owner);
        member = read_member(line);
    } else if (take_word(line, "enumerator")) {
        fits = owner->kind == TYPE_ENUM && !(owner->flags & FLAG_INCOMPLETE);
        member.role = ROLE_ENUMERATOR;
        member.name = read_name(line);
        member.value = read_value(line, &member.negative);
    } else if (take_word(line, "candidate")) {
        fits = owner->flags & FLAG_INCOMPLETE;
        member.role = ROLE_CANDIDATE;
        member.type = read_type(line);
    } else if (line->format >= 2 && take_class_line(line, &member)) {
        fits = is_record(owner) && (member.role == ROLE_ARGUMENT ||
                                    !(owner->flags & (FLAG_STANDARD | FLAG_INCOMPLETE)));
    } else {
        return false;
    }
    bool is_feature = member.role >= ROLE_VIRTUAL_BASE;
    fits &= is_feature || (!owner->feature_count && !(owner->flags & FLAG_STANDARD));
    open->type.feature_count += is_feature;
    if (!fits || !open->id)
        line_fail(line, "this line does not belong to the one above it");
    VEC_PUSH(open->members, member);
    return true;
}
