// The RISC-V psABI's integer and hardware floating-point calling conventions.
#include <elf.h>

#include "psabi/targets.h"

static uint32_t float_register_bits(const struct architecture *architecture)
{
    uint32_t abi = architecture->abi_flags & EF_RISCV_FLOAT_ABI;
    return abi ? 16U << (abi / EF_RISCV_FLOAT_ABI_SINGLE) : 0;
}

// One or two floats, or a float and an integer, however they are nested. Unions do not count.
static bool is_flattened(const struct value *value)
{
    const struct architecture *architecture = value->abi->architecture;
    const struct leaves *leaves = &value->leaves;
    if (!leaves->has_float || leaves->has_union || leaves->size > REGISTER_BYTES_LIMIT ||
        leaves->all.count + (size_t)__builtin_popcount(value->unnamed_bits) > 2)
        return false;
    FOR_EACH (leaf, leaves->all)
        if (leaf->bits > (leaf->kind == LEAF_FLOAT     ? float_register_bits(architecture)
                          : leaf->kind == LEAF_INTEGER ? architecture->bits
                                                       : 0))
            return false;
    return true;
}

struct route route_on_riscv(const struct value *value)
{
    uint8_t word = value->abi->architecture->bits / 8;
    if (!is_flattened(value))
        return value->leaves.size > 2ULL * word
                   ? not_in_registers(WAY_REFERENCE)
                   : in_registers(FILE_GENERAL, value->leaves.size, word);
    struct route route = {.way = WAY_REGISTERS, .is_disputed = value->leaves.has_empty_array};
    FOR_EACH (leaf, value->leaves.all)
        route.pieces[route.count++] =
            leaf->kind == LEAF_FLOAT
                ? (struct piece){FILE_FLOAT, (uint8_t)(leaf->start / 8), (uint8_t)(leaf->bits / 8)}
                : (struct piece){FILE_GENERAL, (uint8_t)(leaf->start / 8), word};
    if (!value->unnamed_bits)
        return route;
    // The unnamed bit-field lies before the one float, or else right after it.
    struct piece only = route.pieces[0];
    route.pieces[!!only.offset] = only;
    route.pieces[!only.offset] = (struct piece){FILE_GENERAL, only.offset ? 0 : only.size, word};
    route.count = 2;
    return route;
}
