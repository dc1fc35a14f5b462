#include "psabi/leaves.h"

#include <sys/param.h>

enum { BIT_LIMIT = 8 * REGISTER_BYTES_LIMIT };

struct part_of_value {
    type_id type;
    uint64_t start;
    uint32_t bit_size; // 0 unless it is a bit-field
};

struct splitter {
    const struct abi *abi;
    struct leaves *leaves;
    VEC(struct part_of_value) pending;
    struct map seen; // unions of unions would otherwise take exponential time
};

uint64_t value_size(const struct abi *abi, type_id id)
{
    const struct type *type = type_at(abi->table, without_aliases(abi->table, id));
    uint64_t word = abi->architecture->bits / 8, count = 1;
    for (; type->kind == TYPE_ARRAY && !type->size;
         type = type_at(abi->table, without_aliases(abi->table, type->target)))
        count *= type->flags & FLAG_VECTOR && type->length == 3 ? 4 : type->length;
    if (type->kind == TYPE_POINTER)
        return count * word;
    if (type->kind != TYPE_MEMBER_POINTER)
        return count * type->size;
    bool to_method =
        type_at(abi->table, without_aliases(abi->table, type->target))->kind == TYPE_FUNCTION;
    return count * word * (to_method ? 2 : 1);
}

static void add_leaves(struct splitter *splitter, struct leaf leaf, uint64_t count)
{
    splitter->leaves->has_float |= is_floating_leaf(&leaf);
    for (; count && leaf.start < BIT_LIMIT; count--, leaf.start += leaf.bits)
        VEC_PUSH(splitter->leaves->all, leaf);
}

static enum leaf_kind kind_of_scalar(const struct type *type)
{
    if (type->flags & FLAG_VECTOR)
        return LEAF_VECTOR;
    if (type->encoding == ENCODING_FLOAT || type->encoding == ENCODING_COMPLEX ||
        type->encoding == ENCODING_DECIMAL || same_text(type->name, "byte-swapped float"))
        return LEAF_FLOAT;
    return type->kind == TYPE_ENUM ||
                   (type->kind == TYPE_BASE && !same_text(type->name, "complex integer"))
               ? LEAF_INTEGER
               : LEAF_ADDRESS;
}

static void add_scalar(struct splitter *splitter, struct part_of_value part, uint32_t bits)
{
    const struct abi *abi = splitter->abi;
    const struct type *type = type_at(abi->table, part.type);
    struct leaf leaf = {.kind = kind_of_scalar(type), .start = (uint32_t)part.start};
    unsigned count = type->encoding == ENCODING_COMPLEX ? 2 : 1;
    leaf.bits = bits / count;
    leaf.alignment = part.bit_size ? 1 : leaf.bits & -leaf.bits;
    if (leaf.kind == LEAF_ADDRESS)
        leaf.alignment = MIN(leaf.alignment, abi->architecture->bits);
    if (leaf.kind == LEAF_FLOAT && !(abi->convention & OPTION_IEEE_LONG_DOUBLE))
        leaf.format = float_format_of(abi->architecture->machine, type);
    add_leaves(splitter, leaf, count);
}

static void add_standard_class(struct splitter *splitter, struct part_of_value part, uint32_t bits)
{
    uint32_t step = MIN(bits & -bits, 64);
    bool floats = splitter->abi->standard_classes_are_floats && step >= 32;
    splitter->leaves->has_standard_class = true;
    add_leaves(splitter,
               (struct leaf){.kind = floats ? LEAF_FLOAT : LEAF_INTEGER,
                             .start = (uint32_t)part.start,
                             .bits = step,
                             .alignment = 1},
               bits / step);
}

static void open_record(struct splitter *splitter, struct part_of_value part)
{
    const struct abi *abi = splitter->abi;
    const struct type *record = type_at(abi->table, part.type);
    splitter->leaves->has_union |= record->kind == TYPE_UNION && record->members.count;
    for (size_t i = record->members.count; i--;) {
        const struct member *member = &record->members.items[i];
        if (abi->ignores_member && abi->ignores_member(abi->context, record, member->name))
            continue;
        VEC_PUSH(splitter->pending,
                 (struct part_of_value){member->type, part.start + member->bit_offset,
                                        member->bit_size});
    }
}

static void open_array(struct splitter *splitter, struct part_of_value part)
{
    const struct type *array = type_at(splitter->abi->table, part.type);
    uint64_t stride = 8 * value_size(splitter->abi, array->target);
    splitter->leaves->has_empty_array |= !array->length;
    for (uint64_t i = stride ? MIN(array->length, BIT_LIMIT / stride + 1) : 0; i--;)
        VEC_PUSH(splitter->pending,
                 (struct part_of_value){array->target, part.start + i * stride, 0});
}

static void split(struct splitter *splitter, struct part_of_value part)
{
    part.type = without_aliases(splitter->abi->table, part.type);
    const struct type *type = type_at(splitter->abi->table, part.type);
    uint32_t bits = (uint32_t)MIN(
        part.bit_size ? part.bit_size : 8 * value_size(splitter->abi, part.type), BIT_LIMIT);
    if (part.start > BIT_LIMIT)
        return;
    if (!is_record(type) && !is_plain_array(type)) {
        if (bits)
            add_scalar(splitter, part, bits);
    } else if (type->flags & FLAG_STANDARD) {
        if (bits)
            add_standard_class(splitter, part, bits);
    } else if (!(*map_slot(&splitter->seen, key_of_pair(part.type, (uint32_t)part.start)))++) {
        (is_record(type) ? open_record : open_array)(splitter, part);
    }
}

void leaves_init(struct leaves *leaves, const struct abi *abi, type_id id)
{
    *leaves = (struct leaves){.type = type_at(abi->table, without_aliases(abi->table, id)),
                              .size = value_size(abi, id)};
    struct splitter splitter = {.abi = abi, .leaves = leaves};
    split(&splitter, (struct part_of_value){.type = id});
    while (splitter.pending.count)
        split(&splitter, VEC_POP(splitter.pending));
    free(splitter.pending.items);
    map_deinit(&splitter.seen);
}

void leaves_deinit(struct leaves *leaves)
{
    free(leaves->all.items);
}

bool has_gap(const struct leaves *leaves, uint32_t start, uint32_t end)
{
    bool covered[BIT_LIMIT] = {false};
    FOR_EACH (leaf, leaves->all)
        memset(covered + leaf->start, true, MIN(leaf->bits, BIT_LIMIT - leaf->start));
    end = MIN(end, BIT_LIMIT);
    return start < end && memchr(covered + start, false, end - start);
}
