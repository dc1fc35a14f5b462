#include "psabi/convention.h"

#include <elf.h>

unsigned argument_registers(uint32_t convention)
{
    uint32_t code = convention_code(convention);
    if (code > CONVENTION_REGPARM && code <= CONVENTION_SOME_REGISTERS + 3)
        return code % 4;
    return code == CONVENTION_FASTCALL ? 2 : code == CONVENTION_THISCALL;
}

const char *spell_convention_code(struct arena *arena, uint32_t convention)
{
    uint32_t code = convention_code(convention);
    if (code == CONVENTION_WIN64)
        return "ms_abi";
    return code ? arena_printf(arena, "DW_CC 0x%x", code) : "normal";
}

const char *convention_attribute(uint32_t convention)
{
    static const char *const attributes[CONVENTION_CODE_MASK + 1] = {
        [CONVENTION_STDCALL] = "stdcall",
        [CONVENTION_FASTCALL] = "fastcall",
        [CONVENTION_THISCALL] = "thiscall",
        [CONVENTION_VECTOR_PCS] = "aarch64_vector_pcs",
        [CONVENTION_REGPARM + 1] = "regparm(1)",
        [CONVENTION_REGPARM + 2] = "regparm(2)",
        [CONVENTION_REGPARM + 3] = "regparm(3)",
        [CONVENTION_SOME_REGISTERS + 1] = "regparm(1) or thiscall",
        [CONVENTION_SOME_REGISTERS + 2] = "regparm(2) or fastcall",
        [CONVENTION_SOME_REGISTERS + 3] = "regparm or fastcall",
    };
    return attributes[convention_code(convention)];
}

const char *spell_options(struct arena *arena, uint16_t machine, uint32_t convention)
{
    const struct {
        uint32_t option;
        const char *name;
    } names[] = {
        {OPTION_VECTORS_8, "-mmmx"},
        {OPTION_VECTORS_16, machine == EM_S390 ? "-mvx" : "-msse"},
        {OPTION_VECTORS_32, "-mavx"},
        {OPTION_VECTORS_64, "-mavx512f"},
        {OPTION_RESULT_IN_REGISTERS, "-freg-struct-return"},
        {OPTION_RESULT_IN_MEMORY, "-fpcc-struct-return"},
        {OPTION_SOFT_FLOAT, "-msoft-float"},
        {OPTION_NO_X87_RESULT, "-mno-fp-ret-in-387"},
        {OPTION_SSE_ARGUMENTS, "-msseregparm"},
        {OPTION_CALLEE_POPS, "-mrtd"},
        {OPTION_ALIGNED_DOUBLES, "-malign-double"},
        {OPTION_IEEE_LONG_DOUBLE,
         machine == EM_PPC64 ? "-mabi=ieeelongdouble" : "-mlong-double-128"},
    };
    AUTO_VEC text_buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (convention & names[i].option)
            text_printf(&text, "%s%s", text.count ? " " : "", names[i].name);
    return text.count ? text_take(&text, arena) : "normal";
}

enum float_format float_format_of(uint16_t machine, const struct type *type)
{
    const char *name = type->name ? type->name : "";
    uint64_t size = type->encoding == ENCODING_COMPLEX ? type->size / 2 : type->size;
    if (type->encoding == ENCODING_DECIMAL)
        return FORMAT_DECIMAL;
    if (size <= 8)
        return strstr(name, "bf16") ? FORMAT_BRAIN : FORMAT_IEEE;
    bool native = strstr(name, "long double") && !strstr(name, IEEE_LONG_DOUBLE);
    if (machine == EM_X86_64 || machine == EM_386)
        return native || strstr(name, "64x") || strstr(name, "80") ? FORMAT_X87 : FORMAT_IEEE;
    if (machine == EM_PPC64 || machine == EM_PPC)
        return native || strstr(name, "ibm") ? FORMAT_DOUBLE_DOUBLE : FORMAT_IEEE;
    return FORMAT_IEEE;
}
