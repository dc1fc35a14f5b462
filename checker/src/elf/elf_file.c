#include "elf/elf_file.h"

#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/used_files.h"

// Before any thread starts, since libelf keeps the version in a global.
__attribute__((constructor)) static void set_elf_version(void)
{
    elf_version(EV_CURRENT);
}

bool is_elf_file(const char *path)
{
    char magic[SELFMAG];
    struct stat status;
    // Opening a pipe to look would use up its writer.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool matches = read(descriptor, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    close(descriptor);
    return matches;
}

static uint32_t abi_flags(const GElf_Ehdr *header)
{
    enum { MIPS_ABI_MASK = 0xf000 };
    switch (header->e_machine) {
    case EM_ARM:
        // Objects keep the float ABI elsewhere, so only the linked file's is known.
        return header->e_flags & EF_ARM_ABI_FLOAT_HARD;
    case EM_PPC64:
        return header->e_flags & EF_PPC64_ABI & 2;
    case EM_RISCV:
        return header->e_flags & EF_RISCV_FLOAT_ABI;
    case EM_MIPS:
        return header->e_flags & (MIPS_ABI_MASK | EF_MIPS_ABI2 | EF_MIPS_NAN2008);
    default:
        return 0;
    }
}

static bool check_sections(Elf *elf, const GElf_Ehdr *header, struct error *error)
{
    size_t file_size = 0, count = 0, names = 0;
    elf_rawfile(elf, &file_size);
    if (!header->e_shoff)
        return FAIL(error, "has no section headers; use the file from before they were removed");
    // libelf reports no sections at all if their headers are cut short.
    if (elf_getshdrnum(elf, &count) != 0 || !count || elf_getshdrstrndx(elf, &names) != 0)
        return FAIL(error, "truncated: the section headers at byte %" PRIu64 " do not fit in %zu",
                    header->e_shoff, file_size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr entry;
        if (!gelf_getshdr(section, &entry) || !elf_strptr(elf, names, entry.sh_name))
            return FAIL(error, "corrupt header of section %zu: %s", elf_ndxscn(section),
                        elf_errmsg(-1));
        if (entry.sh_type != SHT_NOBITS &&
            (entry.sh_offset > file_size || entry.sh_size > file_size - entry.sh_offset))
            return FAIL(error, "truncated: section %s at byte %" PRIu64 " does not fit in %zu",
                        elf_strptr(elf, names, entry.sh_name), entry.sh_offset, file_size);
    }
    return true;
}

bool elf_next_section(const struct elf_file *file, struct elf_section *section)
{
    GElf_Shdr header;
    size_t names = 0;
    section->handle = elf_nextscn(file->elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &header))
        return false;
    elf_getshdrstrndx(file->elf, &names);
    const char *name = elf_strptr(file->elf, names, header.sh_name);
    section->name = name ? name : "";
    section->type = header.sh_type;
    section->link = header.sh_link;
    section->flags = header.sh_flags;
    return true;
}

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

// An object's DWARF is full of zeros until it is relocated. libdwfl also gives each section an
// address, which lets symbols be matched as in a linked file.
static bool relocate(struct elf_file *file, struct error *error)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    Dwarf_Addr bias;
    Dwfl *relocator = dwfl_begin(&callbacks);
    Dwfl_Module *module = relocator ? dwfl_report_offline(relocator, "", file->path, -1) : NULL;
    Dwarf *dwarf = module && dwfl_report_end(relocator, NULL, NULL) == 0
                       ? dwfl_module_getdwarf(module, &bias)
                       : NULL;
    if (!dwarf) {
        error_set(error, "cannot relocate the debug information: %s", dwfl_errmsg(-1));
        dwfl_end(relocator);
        return false;
    }
    elf_end(file->elf);
    file->elf = dwarf_getelf(dwarf);
    file->relocator = relocator;
    return true;
}

static bool open_and_check(struct elf_file *file, int descriptor, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(error, "not a regular file");
    file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (!file->elf)
        return FAIL(error, "corrupt ELF header: %s", elf_errmsg(-1));
    // Lets go of the descriptor, since a build can have thousands of .dwo files.
    elf_cntl(file->elf, ELF_C_FDREAD);
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header))
        return FAIL(error, "not an ELF file, or its header is cut short");
    if (header.e_type != ET_DYN && header.e_type != ET_EXEC && header.e_type != ET_REL)
        return FAIL(error, "ELF type %u is not a library, executable or object", header.e_type);
    file->relocatable = header.e_type == ET_REL;
    file->architecture = (struct architecture){
        .machine = header.e_machine,
        .bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
        .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
        .abi_flags = abi_flags(&header),
    };
    return check_sections(file->elf, &header, error) &&
           (!file->relocatable || !has_debug_relocations(file) || relocate(file, error));
}

bool elf_file_open(struct elf_file *file, const char *path, struct error *error)
{
    *file = (struct elf_file){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    file->path = path;
    note_used_descriptor(descriptor);
    bool opened = open_and_check(file, descriptor, error);
    close(descriptor);
    if (opened)
        return true;
    elf_file_close(file);
    return FAIL_IN(error, "%s", path);
}

void elf_file_close(struct elf_file *file)
{
    if (file->relocator)
        dwfl_end(file->relocator);
    else
        elf_end(file->elf);
    *file = (struct elf_file){0};
}
