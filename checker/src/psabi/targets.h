// The rules of each target, for route.c.
#pragma once

#include "psabi/route.h"

struct value {
    const struct abi *abi;
    struct leaves leaves;
    bool is_result;
    uint32_t unnamed_bits;
};

struct route route_on_x86_64(const struct value *value);
struct route route_on_i386(const struct value *value);
struct route route_on_aarch64(const struct value *value);
struct route route_on_arm(const struct value *value);
struct route route_on_ppc64(const struct value *value);
struct route route_on_riscv(const struct value *value);
struct route route_on_s390(const struct value *value);

// Pieces of `step` bytes that cover `size` bytes, as far as a route has room.
struct route in_registers(enum register_file file, uint64_t size, uint64_t step);

static inline struct route not_in_registers(enum way way)
{
    return (struct route){.way = way};
}

// As -fpcc-struct-return asks.
static inline bool is_returned_in_memory(const struct value *value)
{
    return value->is_result && is_record(value->leaves.type) &&
           value->abi->convention & OPTION_RESULT_IN_MEMORY;
}
