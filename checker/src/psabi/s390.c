// The s390x ELF ABI supplement's parameter passing and return values.
#include "psabi/targets.h"

// A corrupt struct can hold itself.
enum { NESTING_LIMIT = 256 };

static bool is_empty_base(const struct type_table *table, const struct member *member)
{
    return member->role == ROLE_BASE &&
           !type_at(table, without_aliases(table, member->type))->members.count;
}

// A struct of exactly one member stands for that member. A union or an array of one does not.
static const struct type *sole_member(const struct type_table *table, const struct type *type)
{
    for (int depth = 0; type->kind == TYPE_STRUCT && depth < NESTING_LIMIT; depth++) {
        size_t count = 0;
        type_id only = NO_TYPE;
        FOR_EACH (member, type->members) {
            if (!is_empty_base(table, member)) {
                only = member->type;
                count++;
            }
        }
        if (count != 1)
            break;
        type = type_at(table, without_aliases(table, only));
    }
    return type;
}

struct route route_on_s390(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    uint32_t convention = value->abi->convention;
    uint64_t size = leaves->size;
    if (value->is_result && is_record(leaves->type))
        return not_in_registers(WAY_REFERENCE);
    const struct type *sole = sole_member(value->abi->table, leaves->type);
    bool is_single = leaves->all.count == 1 && !value->unnamed_bits &&
                     (!is_record(sole) || sole->flags & FLAG_STANDARD) && !is_plain_array(sole);
    if (is_single && sole->flags & FLAG_VECTOR && convention & OPTION_VECTORS_16 && size <= 16 &&
        leaves->all.items[0].bits == 8 * size)
        return in_registers(FILE_VECTOR, size, size);
    if (is_single && leaves->all.items[0].kind == LEAF_FLOAT && (size == 4 || size == 8) &&
        !(convention & OPTION_SOFT_FLOAT))
        return in_registers(FILE_FLOAT, size, size);
    if (!size || size > 8 || size & (size - 1) || leaves->type->encoding == ENCODING_COMPLEX ||
        leaves->type->flags & FLAG_VECTOR)
        return not_in_registers(WAY_REFERENCE);
    return in_registers(FILE_GENERAL, size, value->abi->architecture->bits / 8);
}
