#include "elf/foreign.h"

#include <sys/param.h>

#define ONLY_ELF "; abigate reads ELF only"
#define UNPACK " data; decompress it first"
#define MAGIC(text) text, sizeof(text) - 1

static const char mach_o[] = "a Mach-O file, for macOS" ONLY_ELF;
static const char coff[] = "a COFF object, for Windows" ONLY_ELF;
static const char xcoff[] = "an XCOFF file, for AIX" ONLY_ELF;
static const char bitcode[] = "LLVM bitcode; link it, or compile without -flto";
static const char raw_btf[] = "BTF, which abigate does not read; name the ELF file, with DWARF";

static const struct {
    const char *magic;
    size_t length;
    const char *description;
} formats[] = {
    {MAGIC("\xcf\xfa\xed\xfe"), mach_o},
    {MAGIC("\xce\xfa\xed\xfe"), mach_o},
    {MAGIC("\xfe\xed\xfa\xcf"), mach_o},
    {MAGIC("\xfe\xed\xfa\xce"), mach_o},
    {MAGIC("\xca\xfe\xba\xbe\0\0\0"), mach_o},
    {MAGIC("\xca\xfe\xba\xbf"), mach_o},
    {MAGIC("\xca\xfe\xba\xbe"), "a universal Mach-O file, or a Java class" ONLY_ELF},
    {MAGIC("--- !tapi"), "a text stub of a Mach-O library, for macOS" ONLY_ELF},
    {MAGIC("MZ"), "a PE file, for Windows" ONLY_ELF},
    {MAGIC("\x64\x86"), coff},
    {MAGIC("\x64\xaa"), coff},
    {MAGIC("\x4c\x01"), coff},
    {MAGIC("Microsoft C/C++"), "a PDB file, for Windows" ONLY_ELF},
    {MAGIC("\x01\xdf"), xcoff},
    {MAGIC("\x01\xf7"), xcoff},
    {MAGIC("<bigaf>\n"), xcoff},
    {MAGIC("\0asm"), "WebAssembly" ONLY_ELF},
    {MAGIC("BC\xc0\xde"), bitcode},
    {MAGIC("\xde\xc0\x17\x0b"), bitcode},
    {MAGIC("\x9f\xeb\x01"), raw_btf},
    {MAGIC("\xeb\x9f\x01"), raw_btf},
    {MAGIC("\x1f\x8b"), "gzip-compressed" UNPACK},
    {MAGIC("BZh"), "bzip2-compressed" UNPACK},
    {MAGIC("\3757zXZ\0"), "xz-compressed" UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd"), "zstd-compressed" UNPACK},
    {MAGIC("\x04\x22\x4d\x18"), "lz4-compressed" UNPACK},
    {MAGIC("LZIP"), "lzip-compressed" UNPACK},
    {MAGIC("7z\xbc\xaf"), "a 7-Zip archive; unpack it, and name the folder"},
    {MAGIC("hsqs"), "a SquashFS image; unpack it, and name the folder"},
    {MAGIC("!<thin>\n"), "a thin archive, which only names its objects; make it without --thin"},
    {MAGIC("#!"), "a script; if libtool wrote it, the real file is in .libs"},
    {MAGIC("version https://git-lfs"), "a Git LFS pointer; run git lfs pull"},
    {MAGIC("<abi-corpus"), "libabigail's XML; run abigate dump on the library itself"},
    {MAGIC("$VAR1 = {"), "a dump by abi-dumper; run abigate dump on the library itself"},
    {MAGIC("<!DOCTYPE html"), "a web page; did its download fail?"},
    {MAGIC("<html"), "a web page; did its download fail?"},
};

static bool has_text(const char *head, size_t length, const char *text)
{
    return memmem(head, length, text, strlen(text));
}

bool is_linker_script(const char *head, size_t length)
{
    static const char *const marks[] = {"ld script", "GROUP(",  "GROUP (",
                                        "INPUT(",    "INPUT (", "OUTPUT_FORMAT"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (has_text(head, length, marks[i]))
            return !memchr(head, '\0', length);
    return false;
}

const char *describe_foreign(const char *head, size_t length)
{
    length = MIN(length, FOREIGN_HEAD_SIZE);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (length >= formats[i].length && memcmp(head, formats[i].magic, formats[i].length) == 0)
            return formats[i].description;
    if (has_text(head, length, "a libtool library file") || has_text(head, length, "\ndlname='"))
        return "a libtool .la file; name the .so beside it, or in .libs";
    return is_linker_script(head, length) ? "a linker script; name the library that it refers to"
                                          : NULL;
}
