#include "elf/compression.h"

#include <gelf.h>
#include <zstd.h>

// The value of ELFCOMPRESS_ZSTD, which older headers lack.
enum { COMPRESSED_WITH_ZSTD = 2, SECTION_LIMIT_GIB = 4 };

static bool is_zstd(const struct elf_section *section, GElf_Chdr *header)
{
    return section->flags & SHF_COMPRESSED && gelf_getchdr(section->handle, header) &&
           header->ch_type == COMPRESSED_WITH_ZSTD;
}

static bool unpack_zstd(const struct elf_section *section, const GElf_Chdr *packed,
                        struct error *error)
{
    if (packed->ch_size > (uint64_t)SECTION_LIMIT_GIB << 30)
        return FAIL(error, "unpacked, it is larger than the limit of %d GiB", SECTION_LIMIT_GIB);
    Elf_Data *data = elf_getdata(section->handle, NULL);
    char *plain = arena_allocate(section->unpacked, packed->ch_size, 1);
    size_t size = ZSTD_decompress(plain, packed->ch_size,
                                  (const char *)data->d_buf + section->packed_header_size,
                                  data->d_size - section->packed_header_size);
    if (ZSTD_isError(size) || size != packed->ch_size)
        return FAIL(error, "its zstd data is corrupt");
    *data = (Elf_Data){.d_buf = plain,
                       .d_type = ELF_T_BYTE,
                       .d_version = EV_CURRENT,
                       .d_size = size,
                       .d_align = 1};
    GElf_Shdr header;
    gelf_getshdr(section->handle, &header);
    header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    header.sh_size = size;
    gelf_update_shdr(section->handle, &header);
    return true;
}

static bool unpack(const struct elf_section *section, struct error *error)
{
    GElf_Chdr header;
    if (is_zstd(section, &header))
        return unpack_zstd(section, &header, error);
    bool unpacked = !(section->flags & SHF_COMPRESSED) || elf_compress(section->handle, 0, 0) >= 0;
    const Elf_Data *data = unpacked ? elf_getdata(section->handle, NULL) : NULL;
    bool old_style = data && starts_with(section->name, ".z") && data->d_size >= 4 &&
                     memcmp(data->d_buf, "ZLIB", 4) == 0;
    return (data && (!old_style || elf_compress_gnu(section->handle, 0, 0) >= 0)) ||
           FAIL(error, "%s", elf_errmsg(-1));
}

bool elf_unpack_section(const struct elf_section *section, struct error *error)
{
    return unpack(section, error) || FAIL_IN(error, "cannot read %s", section->name);
}

bool elf_has_zstd_sections(const struct elf_file *file)
{
    GElf_Chdr header;
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (is_zstd(&section, &header))
            return true;
    return false;
}

bool elf_unpack_zstd_sections(const struct elf_file *file, struct error *error)
{
    GElf_Chdr header;
    for (struct elf_section section = {0}; file->elf && elf_next_section(file, &section);)
        if (is_zstd(&section, &header) && !elf_unpack_section(&section, error))
            return false;
    return true;
}
