#include "elf/elf_file.h"

#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf/foreign.h"
#include "elf/relocation.h"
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
    section->unpacked = file->unpacked;
    section->packed_header_size =
        file->architecture.bits == 64 ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr);
    return true;
}

static bool refuse_format(Elf *elf, struct error *error)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    const char *format = elf_kind(elf) == ELF_K_AR ? "a static archive or a .deb package"
                         : bytes                   ? describe_foreign(bytes, size)
                                                   : NULL;
    return format ? FAIL(error, "not an ELF file, but %s", format)
                  : FAIL(error, "not an ELF file, or its header is cut short");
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
        return refuse_format(file->elf, error);
    if (header.e_type == ET_CORE)
        return FAIL(error, "a core dump, not a library, executable or object");
    if (header.e_type != ET_DYN && header.e_type != ET_EXEC && header.e_type != ET_REL)
        return FAIL(error, "ELF type %u is not a library, executable or object", header.e_type);
    file->relocatable = header.e_type == ET_REL;
    file->architecture = (struct architecture){
        .machine = header.e_machine,
        .bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
        .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
        .abi_flags = abi_flags(&header),
    };
    return check_sections(file->elf, &header, error);
}

static bool open_one(struct elf_file *file, const char *path, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    file->path = path;
    file->unpacked = allocate(1, sizeof *file->unpacked);
    note_used_descriptor(descriptor);
    bool opened = open_and_check(file, descriptor, error);
    close(descriptor);
    return opened || FAIL_IN(error, "%s", path);
}

static bool open_all(struct elf_file *first, const string_list *paths, struct error *error)
{
    struct elf_file *file = NULL;
    FOR_EACH (path, *paths) {
        file = file ? (file->next = allocate(1, sizeof *file)) : first;
        if (!open_one(file, *path, error))
            return false;
        if (paths->count > 1 && !file->relocatable)
            return FAIL(error, "%s: not an object", *path);
        if (file->architecture.machine != first->architecture.machine ||
            file->architecture.bits != first->architecture.bits)
            return FAIL(error, "%s is for another machine than %s", *path, first->path);
    }
    return !first->relocatable || elf_relocate(first, error);
}

bool elf_objects_open(struct elf_file *first, const string_list *paths, struct error *error)
{
    *first = (struct elf_file){0};
    if (open_all(first, paths, error))
        return true;
    elf_file_close(first);
    return false;
}

bool elf_file_open(struct elf_file *file, const char *path, struct error *error)
{
    return elf_objects_open(file, &(string_list){&path, 1, 1}, error);
}

void elf_file_close(struct elf_file *file)
{
    for (struct elf_file *object = file, *next; object; object = next) {
        next = object->next;
        if (!object->relocated)
            elf_end(object->elf);
        if (object->unpacked)
            arena_deinit(object->unpacked);
        free(object->unpacked);
        if (object != file)
            free(object);
    }
    dwfl_end(file->relocator);
    *file = (struct elf_file){0};
}
