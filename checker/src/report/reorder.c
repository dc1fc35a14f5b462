// Looks for an order of a struct's members that makes it smaller.
#include <sys/param.h>

#include "model/classes.h"
#include "report/geometry.h"

struct piece {
    const struct member *member;
    uint64_t bits, alignment; // both in bits
    uint64_t priority;        // the highest goes first
};

typedef VEC(struct piece) piece_list;

// Where the System V ABIs put a member, when those before it end at `end`.
static uint64_t place(const struct type_table *table, const struct piece *piece, uint64_t end)
{
    uint64_t unit_bits = 8 * type_at(table, piece->member->type)->size;
    if (piece->member->bit_size && end % piece->alignment + piece->bits <= unit_bits)
        return end;
    return roundup(end, piece->alignment);
}

static uint64_t size_in_order(const struct type_table *table, const struct type *record,
                              const piece_list *pieces)
{
    uint64_t end = 0;
    FOR_EACH (piece, *pieces)
        end = place(table, piece, end) + piece->bits;
    return roundup(end, 8 * (uint64_t)MAX(record->alignment, 1)) / 8;
}

// False for packed structs and those with unnamed bit-fields, about which it would guess wrong.
static bool predicts_present_layout(const struct type_table *table, const struct type *record,
                                    const piece_list *pieces)
{
    uint64_t end = 0;
    FOR_EACH (piece, *pieces) {
        if (place(table, piece, end) != piece->member->bit_offset)
            return false;
        end = piece->member->bit_offset + piece->bits;
    }
    return size_in_order(table, record, pieces) == record->size;
}

static int by_priority(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return a->priority != b->priority ? ORDER(b->priority, a->priority)
                                      : ORDER(a->member, b->member);
}

enum strategy {
    KEEP_FIRST = 1 << 0, // the first member is often a base class
    ASCENDING = 1 << 1,  // small members can then fill the room after it
};

static void arrange(const struct type *record, piece_list *pieces, unsigned strategy)
{
    FOR_EACH (piece, *pieces) {
        // Bit-fields leave odd ends, so they go together after the members that are whole.
        uint64_t weight = piece->member->bit_size ? 1 : piece->alignment;
        piece->priority = strategy & ASCENDING ? UINT64_MAX - 1 - weight : weight;
        if (piece->member == record->members.items && strategy & KEEP_FIRST)
            piece->priority = UINT64_MAX;
        if (piece->member == &VEC_LAST(record->members) && !piece->bits)
            piece->priority = 0; // a flexible array
    }
    VEC_SORT(*pieces, by_priority);
}

uint64_t suggest_order(const struct type_table *table, const struct type *record,
                       member_list *order)
{
    // Its bases and its vptr cannot be moved.
    if (record->flags & FLAG_DYNAMIC || (record->members.count && is_base(record->members.items)))
        return record->size;
    AUTO_VEC piece_list pieces = {0};
    FOR_EACH (member, record->members) {
        uint64_t alignment =
            MAX(member->declared_alignment, type_at(table, member->type)->alignment);
        VEC_PUSH(pieces,
                 (struct piece){member, member_bits(table, member), 8 * MAX(alignment, 1), 0});
    }
    uint64_t best = record->size;
    if (record->kind != TYPE_STRUCT || !predicts_present_layout(table, record, &pieces))
        return best;

    static const unsigned strategies[] = {KEEP_FIRST, KEEP_FIRST | ASCENDING, 0};
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        arrange(record, &pieces, strategies[i]);
        uint64_t size = size_in_order(table, record, &pieces);
        if (size >= best)
            continue;
        best = size;
        order->count = 0;
        FOR_EACH (piece, pieces)
            VEC_PUSH(*order, piece->member);
    }
    return best;
}
