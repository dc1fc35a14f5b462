#include "elf/relocation.h"

#include <elfutils/libdwfl.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf/compression.h"
#include "util/file.h"

// Far above what libdwfl hands out, and within 32 bits.
static const uint64_t first_spare_address = 1U << 31;

static int find_no_debug_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)user, (void)name, (void)base, (void)file, (void)link, (void)crc;
    (void)found;
    return -1;
}

static bool has_debug_relocations(const struct elf_file *file)
{
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if ((section.type == SHT_REL || section.type == SHT_RELA) && strstr(section.name, "debug_"))
            return true;
    return false;
}

// So that a symbol without debug information is not taken for another at the same offset.
static void place_sections(const struct elf_file *file, uint64_t *next_address)
{
    for (struct elf_section section = {0}; elf_next_section(file, &section);) {
        GElf_Shdr header;
        if (!(section.flags & SHF_ALLOC) || !gelf_getshdr(section.handle, &header))
            continue;
        header.sh_addr = *next_address;
        *next_address += header.sh_size + 1;
        gelf_update_shdr(section.handle, &header);
    }
}

// libdwfl opens the file for itself, so it needs one without zstd. Returns its descriptor, or -1.
static int unpacked_copy(const struct elf_file *file, struct error *error)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    int descriptor = memfd_create("object", MFD_CLOEXEC);
    struct elf_file copy = *file;
    copy.elf = descriptor >= 0 && write_all(descriptor, bytes, size)
                   ? elf_begin(descriptor, ELF_C_RDWR, NULL)
                   : NULL;
    bool copied = (copy.elf || FAIL(error, "cannot copy it: %s", strerror(errno))) &&
                  elf_unpack_zstd_sections(&copy, error) &&
                  ((elf_flagelf(copy.elf, ELF_C_SET, ELF_F_DIRTY) &&
                    elf_update(copy.elf, ELF_C_WRITE) >= 0) ||
                   FAIL(error, "cannot copy it: %s", elf_errmsg(-1)));
    elf_end(copy.elf);
    if (!copied)
        close(descriptor);
    return copied ? descriptor : -1;
}

static bool relocate(Dwfl *relocator, struct elf_file *file, struct error *error)
{
    int descriptor = -1;
    if (elf_has_zstd_sections(file) && (descriptor = unpacked_copy(file, error)) < 0)
        return false;
    Dwarf_Addr bias;
    dwfl_report_begin_add(relocator);
    Dwfl_Module *module =
        relocator ? dwfl_report_offline(relocator, file->path, file->path, descriptor) : NULL;
    Dwarf *dwarf = module && dwfl_report_end(relocator, NULL, NULL) == 0
                       ? dwfl_module_getdwarf(module, &bias)
                       : NULL;
    if (!dwarf)
        return FAIL(error, "cannot relocate the debug information: %s", dwfl_errmsg(-1));
    elf_end(file->elf);
    file->elf = dwarf_getelf(dwarf);
    file->relocated = true;
    return true;
}

bool elf_relocate(struct elf_file *first, struct error *error)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    uint64_t next_address = first_spare_address;
    for (struct elf_file *file = first; file; file = file->next) {
        if (!has_debug_relocations(file)) {
            if (first->next)
                place_sections(file, &next_address);
            continue;
        }
        if (!first->relocator)
            first->relocator = dwfl_begin(&callbacks);
        if (!relocate(first->relocator, file, error))
            return FAIL_IN(error, "%s", file->path);
    }
    return true;
}
