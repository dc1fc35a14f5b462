#include "elf/initializers.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "util/map.h"

struct object {
    Elf *elf;
    struct arena *arena;
    GElf_Ehdr header;
    Elf_Data *symbols, *long_indexes;
    size_t names, section_count;
    struct byte_range *contents; // by section, copied on first use
    VEC(GElf_Rela) relocations;
    struct map relocation_numbers; // by section and offset
};

uint64_t integer_in(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static struct byte_range bytes_from(struct object *object, size_t section, uint64_t offset)
{
    if (!section || section >= object->section_count)
        return (struct byte_range){0};
    struct byte_range *all = &object->contents[section];
    Elf_Data *data = all->count ? NULL : elf_getdata(elf_getscn(object->elf, section), NULL);
    if (data && data->d_buf)
        *all = (struct byte_range){arena_copy(object->arena, data->d_buf, data->d_size, 1),
                                   data->d_size};
    return offset < all->count ? (struct byte_range){all->items + offset, all->count - offset}
                               : (struct byte_range){0};
}

static size_t address_size(const struct object *object)
{
    return object->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

static void index_relocations(struct object *object, Elf_Scn *handle, const GElf_Shdr *section)
{
    GElf_Shdr target;
    if (!gelf_getshdr(elf_getscn(object->elf, section->sh_info), &target) ||
        (target.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC)
        return;
    Elf_Data *data = elf_getdata(handle, NULL);
    GElf_Rela full;
    GElf_Rel brief = {0};
    for (int i = 0; gelf_getrela(data, i, &full) || gelf_getrel(data, i, &brief); i++) {
        if (section->sh_type == SHT_REL) {
            struct byte_range place = bytes_from(object, section->sh_info, brief.r_offset);
            size_t size = place.count < address_size(object) ? 0 : address_size(object);
            uint64_t addend =
                integer_in(place.items, size, object->header.e_ident[EI_DATA] == ELFDATA2MSB);
            full = (GElf_Rela){brief.r_offset, brief.r_info, (int32_t)addend};
        }
        VEC_PUSH(object->relocations, full);
        *map_slot(&object->relocation_numbers,
                  key_of_pair(section->sh_info, (uint32_t)full.r_offset)) =
            (uint32_t)object->relocations.count;
    }
}

static void read_sections(struct object *object)
{
    for (Elf_Scn *handle = NULL; (handle = elf_nextscn(object->elf, handle));) {
        GElf_Shdr section;
        if (!gelf_getshdr(handle, &section))
            continue;
        if (section.sh_type == SHT_SYMTAB) {
            object->symbols = elf_getdata(handle, NULL);
            object->names = section.sh_link;
        } else if (section.sh_type == SHT_SYMTAB_SHNDX) {
            object->long_indexes = elf_getdata(handle, NULL);
        } else if (section.sh_type == SHT_REL || section.sh_type == SHT_RELA) {
            index_relocations(object, handle, &section);
        }
    }
}

// Returns its name, or NULL past the end of the table.
static const char *read_symbol(const struct object *object, size_t index, GElf_Sym *symbol,
                               uint32_t *section)
{
    if (!gelf_getsymshndx(object->symbols, object->long_indexes, (int)index, symbol, section))
        return NULL;
    if (symbol->st_shndx != SHN_XINDEX)
        *section = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : SHN_UNDEF;
    return elf_strptr(object->elf, object->names, symbol->st_name);
}

static void follow(struct object *object, const GElf_Rela *relocation, struct initializer *variable)
{
    GElf_Sym symbol;
    uint32_t section;
    const char *name = read_symbol(object, GELF_R_SYM(relocation->r_info), &symbol, &section);
    if (!name)
        return;
    if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
        variable->symbol = arena_string(object->arena, name);
    variable->offset = relocation->r_addend;
    variable->pointee = bytes_from(object, section, symbol.st_value + (uint64_t)variable->offset);
}

static void read_variables(struct object *object, const char *prefix, initializer_list *found)
{
    GElf_Sym symbol;
    uint32_t section;
    const char *name;
    for (size_t i = 0; (name = read_symbol(object, i, &symbol, &section)); i++) {
        if (!starts_with(name, prefix))
            continue;
        struct initializer variable = {.bytes = bytes_from(object, section, symbol.st_value)};
        if (!symbol.st_size || variable.bytes.count < symbol.st_size)
            continue;
        variable.name = arena_string(object->arena, name);
        variable.bytes.count = symbol.st_size;
        for (uint64_t at = symbol.st_value; at < symbol.st_value + symbol.st_size; at++) {
            uint32_t number =
                map_get(&object->relocation_numbers, key_of_pair(section, (uint32_t)at));
            if (number && !variable.address_count++)
                follow(object, &object->relocations.items[number - 1], &variable);
        }
        VEC_PUSH(*found, variable);
    }
}

bool elf_read_initializers(const char *path, const char *prefix, struct arena *arena,
                           initializer_list *found, struct error *error)
{
    // Not elf_file_open, which applies the relocations that are wanted here.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    struct object object = {.elf = elf_begin(descriptor, ELF_C_READ, NULL), .arena = arena};
    bool opened = gelf_getehdr(object.elf, &object.header) &&
                  elf_getshdrnum(object.elf, &object.section_count) == 0;
    if (opened) {
        object.contents = arena_allocate(arena, object.section_count + 1, sizeof *object.contents);
        read_sections(&object);
        read_variables(&object, prefix, found);
    }
    free(object.relocations.items);
    map_deinit(&object.relocation_numbers);
    elf_end(object.elf);
    if (descriptor >= 0)
        close(descriptor);
    return opened || FAIL(error, "cannot read %s: %s", path, elf_errmsg(-1));
}
