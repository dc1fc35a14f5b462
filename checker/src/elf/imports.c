#include "elf/imports.h"

#include <gelf.h>

#include "elf/symbol_table.h"

enum { VERSION_INDEX_MASK = 0x7fff, VERSION_HIDDEN = 0x8000, FIRST_VERSION = VER_NDX_GLOBAL + 1 };

struct import_reader {
    struct elf_file file;
    struct linkage *linkage;
    elf_symbol_list entries;
    Elf_Data *version_indexes;
    struct map defined_versions, needed_versions; // from an index to 1 + a place in the linkage
};

static const char *string_at(const struct import_reader *reader, const struct elf_section *section,
                             size_t offset)
{
    return arena_string(&reader->linkage->arena,
                        elf_strptr(reader->file.elf, section->link, offset));
}

static bool read_dynamic(struct import_reader *reader, const struct elf_section *section,
                         Elf_Data *data)
{
    struct linkage *linkage = reader->linkage;
    linkage->is_dynamic = true;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char **text = entry.d_tag == DT_SONAME    ? &linkage->soname
                            : entry.d_tag == DT_RPATH   ? &linkage->rpath
                            : entry.d_tag == DT_RUNPATH ? &linkage->runpath
                                                        : NULL;
        if (entry.d_tag == DT_NEEDED) {
            VEC_PUSH(linkage->needed, NULL);
            text = &VEC_LAST(linkage->needed);
        }
        if (text && !(*text = string_at(reader, section, entry.d_un.d_val)))
            return false;
        linkage->is_program |= entry.d_tag == DT_DEBUG;
    }
    return true;
}

static bool read_defined_versions(struct import_reader *reader, const struct elf_section *section,
                                  Elf_Data *data)
{
    string_list *versions = &reader->linkage->versions;
    GElf_Verdef version;
    for (size_t offset = 0; offset < data->d_size; offset += version.vd_next) {
        GElf_Verdaux first;
        const char *name;
        if (offset % 4 || !gelf_getverdef(data, (int)offset, &version) || version.vd_aux % 4 ||
            !gelf_getverdaux(data, (int)(offset + version.vd_aux), &first) ||
            !(name = string_at(reader, section, first.vda_name)))
            return false;
        VEC_PUSH(*versions, name);
        if (!(version.vd_flags & VER_FLG_BASE))
            *map_slot(&reader->defined_versions, version.vd_ndx) = (uint32_t)versions->count;
        if (!version.vd_next)
            return true;
    }
    return false;
}

static bool read_needs_of_file(struct import_reader *reader, const struct elf_section *section,
                               Elf_Data *data, size_t offset, const char *file)
{
    struct linkage *linkage = reader->linkage;
    GElf_Vernaux need;
    for (; offset < data->d_size; offset += need.vna_next) {
        const char *name;
        if (offset % 4 || !gelf_getvernaux(data, (int)offset, &need) ||
            !(name = string_at(reader, section, need.vna_name)) ||
            linkage->version_needs.count > VERSION_INDEX_MASK)
            return false;
        VEC_PUSH(linkage->version_needs,
                 (struct version_need){file, name, need.vna_flags & VER_FLG_WEAK});
        *map_slot(&reader->needed_versions, need.vna_other & VERSION_INDEX_MASK) =
            (uint32_t)linkage->version_needs.count;
        if (!need.vna_next)
            return true;
    }
    return false;
}

static bool read_needed_versions(struct import_reader *reader, const struct elf_section *section,
                                 Elf_Data *data)
{
    GElf_Verneed needs;
    for (size_t offset = 0; offset < data->d_size; offset += needs.vn_next) {
        const char *file;
        if (offset % 4 || !gelf_getverneed(data, (int)offset, &needs) ||
            !(file = string_at(reader, section, needs.vn_file)) ||
            !read_needs_of_file(reader, section, data, offset + needs.vn_aux, file))
            return false;
        if (!needs.vn_next)
            return true;
    }
    return false;
}

static bool read_section(struct import_reader *reader, const struct elf_section *section)
{
    bool (*read)(struct import_reader *, const struct elf_section *, Elf_Data *) = NULL;
    if (section->type == SHT_GNU_versym)
        return (reader->version_indexes = elf_getdata(section->handle, NULL));
    if (section->type == SHT_DYNAMIC)
        read = read_dynamic;
    else if (section->type == SHT_GNU_verdef)
        read = read_defined_versions;
    else if (section->type == SHT_GNU_verneed)
        read = read_needed_versions;
    Elf_Data *data = read ? elf_getdata(section->handle, NULL) : NULL;
    return !read || (data && read(reader, section, data));
}

static enum symbol_kind kind_of(const struct elf_symbol *entry)
{
    // To a caller an IFUNC is a function like any other.
    if (entry->type == STT_FUNC || entry->type == STT_GNU_IFUNC)
        return SYMBOL_FUNCTION;
    if (entry->type == STT_NOTYPE)
        return SYMBOL_LABEL;
    return entry->type == STT_TLS ? SYMBOL_TLS : SYMBOL_OBJECT;
}

static void add_symbol(struct linkage *linkage, const struct elf_symbol *entry)
{
    struct dynamic_symbol symbol = {
        .symbol = {.name = arena_string(&linkage->arena, entry->name),
                   .weak = entry->binding == STB_WEAK,
                   .protected = entry->visibility == STV_PROTECTED,
                   .kind = kind_of(entry),
                   .size = entry->size,
                   .address = entry->address},
        .defined = entry->defined,
        .copied = entry->relocated_in_place,
        // What no relocation names is never looked up, but MIPS binds through its GOT without any.
        .imported = entry->relocated ||
                    (!entry->defined && *entry->name && linkage->architecture.machine == EM_MIPS),
    };
    if (entry->defined && entry->binding != STB_LOCAL &&
        (entry->visibility == STV_DEFAULT || entry->visibility == STV_PROTECTED)) {
        struct name_entry *first = name_map_entry(&linkage->definitions, symbol.symbol.name);
        symbol.next_definition = first->value;
        first->value = (uint32_t)linkage->symbols.count + 1;
    }
    VEC_PUSH(linkage->symbols, symbol);
}

static bool attach_version(struct import_reader *reader, size_t index)
{
    struct linkage *linkage = reader->linkage;
    struct dynamic_symbol *symbol = &linkage->symbols.items[index];
    symbol->copied &= linkage->is_program;
    symbol->imported &= !symbol->defined || symbol->copied;
    GElf_Versym version = VER_NDX_GLOBAL;
    if (reader->version_indexes && !gelf_getversym(reader->version_indexes, (int)index, &version))
        return false;
    symbol->symbol.old_version = version & VERSION_HIDDEN;
    version &= VERSION_INDEX_MASK;
    symbol->in_first_version = version == FIRST_VERSION;
    uint32_t defined = map_get(&reader->defined_versions, version);
    uint32_t needed = map_get(&reader->needed_versions, version);
    if (defined) {
        symbol->symbol.version = linkage->versions.items[defined - 1];
    } else if (needed) {
        symbol->symbol.version = linkage->version_needs.items[needed - 1].version;
        symbol->version_file = linkage->version_needs.items[needed - 1].file;
    }
    return defined || needed || version <= VER_NDX_GLOBAL;
}

static bool read_file(struct import_reader *reader, struct error *error)
{
    struct linkage *linkage = reader->linkage;
    if (!elf_file_open(&reader->file, linkage->path, error) ||
        !elf_read_symbol_table(&reader->file, SHT_DYNSYM, &reader->entries, error) ||
        !elf_mark_relocated(&reader->file, &reader->entries, error))
        return false;
    linkage->architecture = reader->file.architecture;
    FOR_EACH (entry, reader->entries)
        add_symbol(linkage, entry);
    for (struct elf_section section = {0}; elf_next_section(&reader->file, &section);)
        if (!read_section(reader, &section))
            return FAIL(error, "%s: corrupt section %s", linkage->path, section.name);
    linkage->has_version_table = reader->version_indexes;
    for (size_t i = 0; i < linkage->symbols.count; i++)
        if (!attach_version(reader, i))
            return FAIL(error, "%s: corrupt entry %zu of .gnu.version", linkage->path, i);
    return true;
}

bool linkage_read(const char *path, struct linkage *linkage, struct error *error)
{
    *linkage = (struct linkage){0};
    linkage->path = arena_string(&linkage->arena, path);
    struct import_reader reader = {.linkage = linkage};
    bool was_read = read_file(&reader, error);
    elf_file_close(&reader.file);
    free(reader.entries.items);
    map_deinit(&reader.defined_versions);
    map_deinit(&reader.needed_versions);
    return was_read;
}

void linkage_deinit(struct linkage *linkage)
{
    free(linkage->needed.items);
    free(linkage->versions.items);
    free(linkage->version_needs.items);
    free(linkage->symbols.items);
    name_map_deinit(&linkage->definitions);
    arena_deinit(&linkage->arena);
}
