#include <elf.h>
#include <stdio.h>

#include "model/model.h"

static const struct {
    uint16_t machine;
    const char *name;
} machines[] = {
    {EM_X86_64, "x86-64"}, {EM_386, "i386"},      {EM_AARCH64, "aarch64"}, {EM_ARM, "arm"},
    {EM_S390, "s390"},     {EM_PPC64, "ppc64"},   {EM_PPC, "ppc"},         {EM_RISCV, "riscv"},
    {EM_MIPS, "mips"},     {EM_SPARCV9, "sparc"},
};

bool same_architecture(const struct architecture *a, const struct architecture *b)
{
    return a->machine == b->machine && a->bits == b->bits && a->big_endian == b->big_endian &&
           a->abi_flags == b->abi_flags;
}

const char *architecture_name(struct arena *arena, const struct architecture *architecture)
{
    const char *machine = arena_printf(arena, "machine-%u", architecture->machine);
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i].machine == architecture->machine)
            machine = machines[i].name;
    const char *flags =
        architecture->abi_flags ? arena_printf(arena, " flags-%x", architecture->abi_flags) : "";
    return arena_printf(arena, "%s %u-bit %s-endian%s", machine, architecture->bits,
                        architecture->big_endian ? "big" : "little", flags);
}

bool architecture_parse(const char *name, struct architecture *architecture)
{
    const char *flags = strstr(name, " flags-");
    *architecture = (struct architecture){
        .bits = strstr(name, " 64-bit") ? 64 : 32,
        .big_endian = strstr(name, " big-endian"),
        .abi_flags = flags ? (uint32_t)strtoul(flags + strlen(" flags-"), NULL, 16) : 0,
    };
    if (starts_with(name, "machine-"))
        architecture->machine = (uint16_t)strtoul(name + strlen("machine-"), NULL, 10);
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (starts_with(name, machines[i].name) && name[strlen(machines[i].name)] == ' ')
            architecture->machine = machines[i].machine;

    // The reading above is lenient; spelling the result again catches whatever it passed over.
    CLEANUP(arena_deinit) struct arena arena = {0};
    return strcmp(architecture_name(&arena, architecture), name) == 0;
}
