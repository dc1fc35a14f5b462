#include "dwarf/switches.h"

#include <elf.h>
#include <fnmatch.h>

enum {
    MMX = OPTION_VECTORS_8,
    SSE = MMX | OPTION_VECTORS_16,
    AVX = SSE | OPTION_VECTORS_32,
    AVX512 = AVX | OPTION_VECTORS_64,
    RESULT_OPTIONS = OPTION_RESULT_IN_REGISTERS | OPTION_RESULT_IN_MEMORY,
};

enum family { X86_64 = 1, I386 = 2, X86 = X86_64 | I386, POWER = 4, S390 = 8, AARCH64 = 16 };

struct effect {
    enum family families;
    const char *pattern;
    uint32_t clears, sets;
};

// In each table the first pattern that matches counts.
static const struct effect processors[] = {
    {X86, "@(i[3-6]86|pentium|pentiumpro|lakemont)", 0, 0},
    {X86, "@(pentium-mmx|pentium2|winchip*|c3|samuel-2|geode|k6*|athlon|athlon-tbird)", 0, MMX},
    {X86,
     "@(x86-64|x86-64-v2|pentium*|prescott|yonah|nocona|core2|penryn|corei7|nehalem|westmere|atom|"
     "bonnell|slm|silvermont|goldmont*|tremont|k8*|athlon*|opteron*|amdfam10|barcelona|btver1|c3-2|"
     "c7|nehemiah|esther|eden*|nano*|lujiazui)",
     0, SSE},
    {X86,
     "@(x86-64-v4|kn[lm]|skx|skylake-avx512|cannonlake|icelake*|cascadelake|cooperlake|tigerlake|"
     "rocketlake|*rapids*|znver[4-9])",
     0, AVX512},
    {X86, "*", 0, AVX},
    {S390, "@(z1[3-9]|arch1[1-9])", 0, OPTION_VECTORS_16},
};

static const struct effect effects[] = {
    {X86, "-mavx@(512|10)*", 0, AVX512},
    {X86, "-m@(avx|avx2|avxvnni*|avxifma|avxneconvert|fma|fma4|f16c|xop)", 0, AVX},
    {X86, "-m@(sse|sse[2-4]*|ssse3|aes|pclmul|sha)", 0, SSE},
    {X86, "-m@(mmx|3dnow*)", 0, MMX},
    {X86, "-mno-@(avx512f|avx2|evex512)", OPTION_VECTORS_64, 0},
    {X86, "-mno-@(avx|xsave|sse[2-4]|ssse3|sse4.[12])", AVX512 & ~SSE, 0},
    {X86, "-mno-sse", AVX512 & ~MMX, 0},
    {X86, "-mno-mmx", MMX, 0},
    {X86, "-mgeneral-regs-only", AVX512, OPTION_NO_X87_RESULT},
    {X86, "-m@(soft-float|no-80387|no-fp-ret-in-387)", 0, OPTION_NO_X87_RESULT},
    {X86, "-m@(hard-float|80387|fp-ret-in-387)", OPTION_NO_X87_RESULT, 0},
    {X86, "-mlong-double-128", 0, OPTION_IEEE_LONG_DOUBLE},
    {X86, "-mlong-double-@(64|80)", OPTION_IEEE_LONG_DOUBLE, 0},
    {X86_64, "-mabi=ms", CONVENTION_CODE_MASK, CONVENTION_WIN64},
    {X86_64, "-mabi=sysv", CONVENTION_CODE_MASK, 0},
    {I386, "-mregparm=0", CONVENTION_CODE_MASK, 0},
    {I386, "-mregparm=1", CONVENTION_CODE_MASK, CONVENTION_REGPARM + 1},
    {I386, "-mregparm=2", CONVENTION_CODE_MASK, CONVENTION_REGPARM + 2},
    {I386, "-mregparm=3", CONVENTION_CODE_MASK, CONVENTION_REGPARM + 3},
    {I386, "-mrtd", 0, OPTION_CALLEE_POPS},
    {I386, "-mno-rtd", OPTION_CALLEE_POPS, 0},
    {I386, "-malign-double", 0, OPTION_ALIGNED_DOUBLES},
    {I386, "-mno-align-double", OPTION_ALIGNED_DOUBLES, 0},
    {I386, "-msseregparm", 0, OPTION_SSE_ARGUMENTS},
    {X86 | POWER | AARCH64, "-f@(reg|no-pcc)-struct-return", RESULT_OPTIONS,
     OPTION_RESULT_IN_REGISTERS},
    {X86 | POWER | AARCH64, "-f@(pcc|no-reg)-struct-return", RESULT_OPTIONS,
     OPTION_RESULT_IN_MEMORY},
    {POWER, "-mabi=ieeelongdouble", 0, OPTION_IEEE_LONG_DOUBLE},
    {POWER, "-mabi=ibmlongdouble", OPTION_IEEE_LONG_DOUBLE, 0},
    {POWER | S390, "-msoft-float", OPTION_VECTORS_16, OPTION_SOFT_FLOAT},
    {POWER | S390, "-mhard-float", OPTION_SOFT_FLOAT, 0},
    {S390, "-mvx", 0, OPTION_VECTORS_16},
    {S390, "-mno-vx", OPTION_VECTORS_16, 0},
};

static enum family family_of(uint16_t machine)
{
    return machine == EM_X86_64                       ? X86_64
           : machine == EM_386                        ? I386
           : machine == EM_PPC64 || machine == EM_PPC ? POWER
           : machine == EM_S390                       ? S390
           : machine == EM_AARCH64                    ? AARCH64
                                                      : 0;
}

static const struct effect *find_effect(const struct effect *table, size_t count,
                                        enum family family, const char *word)
{
    static const struct effect none;
    for (size_t i = 0; i < count; i++)
        if (table[i].families & family && fnmatch(table[i].pattern, word, FNM_EXTMATCH) == 0)
            return &table[i];
    return &none;
}

struct switches read_switches(const char *producer, uint16_t machine)
{
    struct switches switches = {.recorded = strstr(producer, " -")};
    enum family family = family_of(machine);
    uint32_t by_processor = 0, cleared = 0, set = 0;
    bool untracked = false;
    CLEANUP(arena_deinit) struct arena arena = {0};
    char *rest = arena_string(&arena, producer);
    for (const char *word; (word = strsep(&rest, " "));) {
        if (starts_with(word, "-O")) {
            switches.optimised = !same_text(word, "-O0");
        } else if (starts_with(word, "-march=")) {
            by_processor =
                find_effect(processors, COUNT_OF(processors), family, strchr(word, '=') + 1)->sets;
        } else if (starts_with(word, "-m") || ends_with(word, "-struct-return")) {
            const struct effect *effect = find_effect(effects, COUNT_OF(effects), family, word);
            cleared |= effect->clears;
            set = (set & ~effect->clears) | effect->sets;
        }
        untracked |= same_text(word, "-fno-var-tracking");
        switches.copies_parameters |=
            starts_with(word, "-fstack-protector") || starts_with(word, "-fsanitize=");
    }
    // A switch overrides the processor, wherever it stands.
    switches.convention = (by_processor & ~cleared) | set;
    // Every x86-64 has these, so they are no options there.
    if (family == X86_64)
        switches.convention &= ~SSE;
    if (convention_code(switches.convention))
        switches.convention |= CONVENTION_DEDUCED;
    switches.tracks_variables = (switches.optimised || !switches.recorded) && !untracked;
    return switches;
}
