// The targets that pass a few floats or vectors of one type in their own registers: AAPCS64, AAPCS
// with VFP, and POWER's ELFv2.
#include <sys/param.h>

#include "psabi/targets.h"

// The type that the value is a row of, without gaps. NULL if there is none.
static const struct leaf *common_element(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    if (!leaves->all.count || leaves->size > REGISTER_BYTES_LIMIT || value->unnamed_bits)
        return NULL;
    const struct leaf *first = leaves->all.items;
    FOR_EACH (leaf, leaves->all)
        if (!is_floating_leaf(leaf) || leaf->kind != first->kind || leaf->bits != first->bits ||
            leaf->format != first->format)
            return NULL;
    return has_gap(leaves, 0, (uint32_t)(8 * leaves->size)) ? NULL : first;
}

static struct route in_own_registers(const struct value *value, enum register_file file,
                                     uint64_t step)
{
    struct route route = in_registers(file, value->leaves.size, step);
    route.is_disputed = value->leaves.has_empty_array;
    return route;
}

static bool fits_arm_registers(const struct value *value, const struct leaf *element)
{
    return element && 8 * value->leaves.size <= 4ULL * element->bits &&
           (element->kind == LEAF_FLOAT || element->bits == 64 || element->bits == 128);
}

// What the members ask for counts, and what the struct itself asks for does not.
static uint32_t natural_alignment(const struct value *value)
{
    const struct type *type = value->leaves.type;
    uint32_t alignment = is_record(type) ? 1 : (uint32_t)value->leaves.size;
    FOR_EACH (member, type->members)
        if (is_record(type))
            alignment = MAX(alignment, MAX(member->declared_alignment,
                                           type_at(value->abi->table, member->type)->alignment));
    return type->alignment ? MIN(alignment, type->alignment) : alignment;
}

struct route route_on_aarch64(const struct value *value)
{
    if (is_returned_in_memory(value))
        return not_in_registers(WAY_REFERENCE);
    const struct leaf *element = common_element(value);
    if (fits_arm_registers(value, element))
        return in_own_registers(value, FILE_FLOAT, element->bits / 8);
    if (value->leaves.size > 16)
        return not_in_registers(WAY_REFERENCE);
    struct route route = in_registers(FILE_GENERAL, value->leaves.size, 8);
    route.is_realigned = !value->is_result && natural_alignment(value) >= 16;
    return route;
}

// An object does not say whether its floats are soft, so they are taken to be hard.
struct route route_on_arm(const struct value *value)
{
    const struct leaf *element = common_element(value);
    if (fits_arm_registers(value, element))
        return in_own_registers(value, FILE_FLOAT, element->bits / 8);
    if (value->is_result && is_record(value->leaves.type) && value->leaves.size > 4)
        return not_in_registers(WAY_REFERENCE);
    struct route route = in_registers(FILE_GENERAL, value->leaves.size, 4);
    route.is_realigned = !value->is_result && natural_alignment(value) >= 8;
    return route;
}

struct route route_on_ppc64(const struct value *value)
{
    const struct leaf *element = common_element(value);
    uint64_t size = value->leaves.size;
    if (is_returned_in_memory(value))
        return not_in_registers(WAY_REFERENCE);
    if (element && element->bits == 128 &&
        (element->kind == LEAF_VECTOR || element->format == FORMAT_IEEE))
        return in_own_registers(value, FILE_VECTOR, 16);
    if (element && element->kind == LEAF_FLOAT && !(value->abi->convention & OPTION_SOFT_FLOAT)) {
        uint64_t step = MIN(element->bits / 8, 8);
        if (size <= PIECE_LIMIT * step)
            return in_own_registers(value, FILE_FLOAT, step);
    }
    if (size > 16 && (value->is_result || value->leaves.type->flags & FLAG_VECTOR))
        return not_in_registers(WAY_REFERENCE);
    // What the registers have no room for follows on the stack.
    return in_registers(FILE_GENERAL, size, 8);
}
