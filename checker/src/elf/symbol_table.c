#include "elf/symbol_table.h"

#include <gelf.h>

struct extent {
    uint64_t address, size;
};

typedef VEC(struct extent) extent_list;

struct table {
    const struct elf_file *file;
    Elf_Data *entries, *section_indexes;
    size_t names;
    extent_list read_only, data; // of a linked file
};

static bool is_read_only(const struct elf_file *file, const GElf_Shdr *section)
{
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    const char *name = elf_strptr(file->elf, names, section->sh_name);
    return section->sh_flags & SHF_ALLOC &&
           (!(section->sh_flags & SHF_WRITE) || (name && starts_with(name, ".data.rel.ro")));
}

static bool holds_data(const GElf_Shdr *section)
{
    return (section->sh_flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_TLS)) == SHF_ALLOC;
}

static bool lies_in(const extent_list *extents, uint64_t address)
{
    FOR_EACH (extent, *extents)
        if (address - extent->address < extent->size)
            return true;
    return false;
}

// A linked file goes by address, since objcopy removes sections without renumbering .dynsym.
static void place_in_section(const struct table *table, size_t index, struct elf_symbol *symbol)
{
    GElf_Shdr section;
    bool by_index =
        table->file->relocatable && gelf_getshdr(elf_getscn(table->file->elf, index), &section);
    if (by_index)
        symbol->address += section.sh_addr;
    // Assembly may give .size and no .type. Programs copy such data all the same.
    if (symbol->type == STT_NOTYPE && symbol->size &&
        (by_index ? holds_data(&section) : lies_in(&table->data, symbol->address)))
        symbol->type = STT_OBJECT;
    symbol->read_only =
        symbol->type == STT_OBJECT && (by_index ? is_read_only(table->file, &section)
                                                : lies_in(&table->read_only, symbol->address));
}

static void table_deinit(struct table *table)
{
    free(table->read_only.items);
    free(table->data.items);
}

static bool read_entry(const struct table *table, size_t index, struct elf_symbol *symbol)
{
    GElf_Sym entry;
    Elf32_Word large_index = 0;
    if (!gelf_getsymshndx(table->entries, table->section_indexes, (int)index, &entry, &large_index))
        return false;
    *symbol = (struct elf_symbol){
        .name = elf_strptr(table->file->elf, table->names, entry.st_name),
        .address = entry.st_shndx == SHN_COMMON ? UINT64_MAX - index : entry.st_value,
        .size = entry.st_size,
        .type = GELF_ST_TYPE(entry.st_info),
        .binding = GELF_ST_BIND(entry.st_info),
        .visibility = GELF_ST_VISIBILITY(entry.st_other),
        .defined = entry.st_shndx != SHN_UNDEF,
        .absolute = entry.st_shndx == SHN_ABS,
    };
    // The lowest bit of an ARM function's value selects the Thumb instruction set.
    if (table->file->architecture.machine == EM_ARM &&
        (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC))
        symbol->address &= ~1ULL;
    if (entry.st_shndx == SHN_XINDEX)
        place_in_section(table, large_index, symbol);
    else if (symbol->defined && entry.st_shndx < SHN_LORESERVE)
        place_in_section(table, entry.st_shndx, symbol);
    return symbol->name;
}

static bool read_table(const struct elf_file *file, uint32_t table_type, elf_symbol_list *symbols,
                       struct error *error)
{
    CLEANUP(table_deinit) struct table table = {.file = file};
    const char *name = NULL;
    for (struct elf_section section = {0}; elf_next_section(file, &section);) {
        GElf_Shdr header;
        if (!file->relocatable && gelf_getshdr(section.handle, &header)) {
            if (is_read_only(file, &header))
                VEC_PUSH(table.read_only, (struct extent){header.sh_addr, header.sh_size});
            if (holds_data(&header))
                VEC_PUSH(table.data, (struct extent){header.sh_addr, header.sh_size});
        }
        if (section.type == table_type) {
            name = section.name;
            table.names = section.link;
            table.entries = elf_getdata(section.handle, NULL);
        } else if (section.type == SHT_SYMTAB_SHNDX && table_type == SHT_SYMTAB) {
            table.section_indexes = elf_getdata(section.handle, NULL);
        }
    }
    if (!name)
        return true;
    if (!table.entries)
        return FAIL(error, "%s: corrupt %s: %s", file->path, name, elf_errmsg(-1));
    size_t count = table.entries->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
    VEC_RESERVE(*symbols, count);
    for (size_t i = 0; i < count; i++) {
        struct elf_symbol symbol;
        if (!read_entry(&table, i, &symbol))
            return FAIL(error, "%s: corrupt entry %zu of %s: %s", file->path, i, name,
                        elf_errmsg(-1));
        VEC_PUSH(*symbols, symbol);
    }
    return true;
}

bool elf_read_symbol_table(const struct elf_file *file, uint32_t table_type,
                           elf_symbol_list *symbols, struct error *error)
{
    for (; file; file = file->next)
        if (!read_table(file, table_type, symbols, error))
            return false;
    return true;
}

static void mark_relocated(elf_symbol_list *symbols, uint64_t address, size_t index)
{
    if (!index || index >= symbols->count)
        return;
    struct elf_symbol *symbol = &symbols->items[index];
    symbol->relocated = true;
    symbol->relocated_in_place |=
        symbol->defined && symbol->address == address && symbol->type != STT_TLS;
}

bool elf_mark_relocated(const struct elf_file *file, elf_symbol_list *symbols, struct error *error)
{
    for (struct elf_section section = {0}; elf_next_section(file, &section);) {
        if ((section.type != SHT_RELA && section.type != SHT_REL) || !(section.flags & SHF_ALLOC))
            continue;
        Elf_Data *data = elf_getdata(section.handle, NULL);
        if (!data)
            return FAIL(error, "%s: corrupt section %s", file->path, section.name);
        GElf_Rela full;
        GElf_Rel brief;
        for (int i = 0; section.type == SHT_RELA && gelf_getrela(data, i, &full); i++)
            mark_relocated(symbols, full.r_offset, GELF_R_SYM(full.r_info));
        for (int i = 0; section.type == SHT_REL && gelf_getrel(data, i, &brief); i++)
            mark_relocated(symbols, brief.r_offset, GELF_R_SYM(brief.r_info));
    }
    return true;
}
