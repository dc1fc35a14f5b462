// What a function type's `convention` holds. Baselines keep the number, so no value may change.
#pragma once

#include "model/model.h"

// The low byte: clang's DW_CC_* codes, and from 0xdf our own.
enum convention_code {
    CONVENTION_NORMAL = 0,
    CONVENTION_STDCALL = 0xb1,
    CONVENTION_FASTCALL = 0xb3,
    CONVENTION_THISCALL = 0xb5,
    CONVENTION_WIN64 = 0xc1,
    CONVENTION_VECTOR_PCS = 0xdf,
    CONVENTION_REGPARM = 0xe0, // plus 1 to 3
    // Plus 1 to 3: regparm, fastcall or thiscall with that many registers. Code that is not
    // optimised does not show which.
    CONVENTION_SOME_REGISTERS = 0xe4,
    CONVENTION_CODE_MASK = 0xff,
};

// An option is set only where it changes how this function's values travel.
enum convention_bit {
    CONVENTION_DEDUCED = 1 << 8, // the first release would not have seen the code

    OPTION_VECTORS_8 = 1 << 9, // vectors of that many bytes have registers, which not all CPUs do
    OPTION_VECTORS_16 = 1 << 10,
    OPTION_VECTORS_32 = 1 << 11,
    OPTION_VECTORS_64 = 1 << 12,
    OPTION_RESULT_IN_REGISTERS = 1 << 13,
    OPTION_RESULT_IN_MEMORY = 1 << 14,
    OPTION_SOFT_FLOAT = 1 << 15,
    OPTION_NO_X87_RESULT = 1 << 16,
    OPTION_SSE_ARGUMENTS = 1 << 17,
    OPTION_CALLEE_POPS = 1 << 18,
    OPTION_IEEE_LONG_DOUBLE = 1 << 19, // only where the type's name does not say so
    OPTION_ALIGNED_DOUBLES = 1 << 20,  // a scalar of 8 bytes that it points at is aligned to 8
    VECTOR_OPTIONS = OPTION_VECTORS_8 | OPTION_VECTORS_16 | OPTION_VECTORS_32 | OPTION_VECTORS_64,
    ALL_OPTIONS = 2 * OPTION_ALIGNED_DOUBLES - OPTION_VECTORS_8,

    // What would matter to this function, and the debug information did not show.
    UNSEEN_VECTOR_OPTIONS = 1 << 24,
    UNSEEN_UNNAMED_BITS = 1 << 25,
};

static inline uint32_t convention_code(uint32_t convention)
{
    return convention & CONVENTION_CODE_MASK;
}

// How many general registers an i386 convention passes arguments in.
unsigned argument_registers(uint32_t convention);

// For waivers, so it must never change: "normal", "ms_abi" or such as "DW_CC 0xb1".
const char *spell_convention_code(struct arena *arena, uint32_t convention);
// Such as "stdcall", or NULL.
const char *convention_attribute(uint32_t convention);
// Such as "-mavx -fpcc-struct-return", or "normal".
const char *spell_options(struct arena *arena, uint16_t machine, uint32_t convention);

// What long double is called where a switch makes it IEEE's binary128.
#define IEEE_LONG_DOUBLE "ieee long double"

enum float_format { FORMAT_IEEE, FORMAT_X87, FORMAT_DOUBLE_DOUBLE, FORMAT_BRAIN, FORMAT_DECIMAL };

// Floats of one size can differ in this, and only the name tells.
enum float_format float_format_of(uint16_t machine, const struct type *type);
