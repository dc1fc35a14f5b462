#include "elf/imports.h"

#include <gelf.h>

#include "elf/self_binding.h"

enum { VERSION_INDEX_MASK = 0x7fff, VERSION_HIDDEN = 0x8000, FIRST_VERSION = VER_NDX_GLOBAL + 1 };

struct import_reader {
    struct elf_file file;
    struct linkage *linkage;
    elf_symbol_list entries;
    Elf_Data *version_indexes;
    size_t strings_size;                          // so far
    struct map defined_versions, needed_versions; // from an index to 1 + a place in the linkage
};

// It is in the file until keep_strings.
static const char *string_at(const struct import_reader *reader, const struct elf_section *section,
                             size_t offset)
{
    return elf_strptr(reader->file.elf, section->link, offset);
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
        if (entry.d_tag == DT_FILTER || entry.d_tag == DT_AUXILIARY) {
            VEC_PUSH(linkage->filtees, (struct filtee){.optional = entry.d_tag == DT_AUXILIARY});
            text = &VEC_LAST(linkage->filtees).name;
        }
        if (text && !(*text = string_at(reader, section, entry.d_un.d_val)))
            return false;
        linkage->is_program |= entry.d_tag == DT_DEBUG;
        linkage->is_symbolic |= entry.d_tag == DT_SYMBOLIC ||
                                (entry.d_tag == DT_FLAGS && entry.d_un.d_val & DF_SYMBOLIC);
        linkage->skips_system_search |=
            entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_NODEFLIB;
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
    reader->linkage->has_code |= section->type == SHT_PROGBITS && section->flags & SHF_EXECINSTR;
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

static bool attach_version(const struct import_reader *reader, size_t index,
                           struct dynamic_symbol *symbol)
{
    const struct linkage *linkage = reader->linkage;
    GElf_Versym version = VER_NDX_GLOBAL;
    if (reader->version_indexes && !gelf_getversym(reader->version_indexes, (int)index, &version))
        return false;
    symbol->old_version = version & VERSION_HIDDEN;
    version &= VERSION_INDEX_MASK;
    symbol->in_first_version = version == FIRST_VERSION;
    if (version <= VER_NDX_GLOBAL)
        return true;
    uint32_t defined = map_get(&reader->defined_versions, version);
    if (defined)
        symbol->version = linkage->versions.items[defined - 1];
    else if ((symbol->version_need = (uint16_t)map_get(&reader->needed_versions, version)))
        symbol->version = linkage->version_needs.items[symbol->version_need - 1].version;
    return symbol->version;
}

static bool is_definition(const struct elf_symbol *entry)
{
    return entry->defined && entry->binding != STB_LOCAL &&
           (entry->visibility == STV_DEFAULT || entry->visibility == STV_PROTECTED);
}

// What no relocation names is never looked up, but MIPS binds through its GOT without any.
static bool is_import(const struct linkage *linkage, const struct elf_symbol *entry)
{
    if (entry->defined)
        return entry->relocated_in_place && linkage->is_program;
    return *entry->name && (entry->relocated || linkage->architecture.machine == EM_MIPS);
}

// Only counts, while there is no room yet.
static void keep_string(struct import_reader *reader, const char **string)
{
    if (!*string)
        return;
    size_t size = strlen(*string) + 1;
    if (reader->linkage->strings)
        *string = memcpy(reader->linkage->strings + reader->strings_size, *string, size);
    reader->strings_size += size;
}

static void keep_strings(struct import_reader *reader)
{
    struct linkage *linkage = reader->linkage;
    reader->strings_size = 0;
    keep_string(reader, &linkage->soname);
    keep_string(reader, &linkage->rpath);
    keep_string(reader, &linkage->runpath);
    FOR_EACH (name, linkage->needed)
        keep_string(reader, name);
    FOR_EACH (version, linkage->versions)
        keep_string(reader, version);
    FOR_EACH (filtee, linkage->filtees)
        keep_string(reader, &filtee->name);
    FOR_EACH (need, linkage->version_needs) {
        keep_string(reader, &need->file);
        keep_string(reader, &need->version);
    }
    FOR_EACH (entry, reader->entries)
        if (is_import(linkage, entry))
            keep_string(reader, &entry->name);
}

static bool add_symbol(struct import_reader *reader, size_t index)
{
    struct linkage *linkage = reader->linkage;
    const struct elf_symbol *entry = &reader->entries.items[index];
    struct dynamic_symbol symbol = {
        .hash = hash_string(entry->name),
        .size = entry->size,
        .kind = kind_of(entry),
        .weak = entry->binding == STB_WEAK,
        .protected = entry->visibility == STV_PROTECTED,
        .read_only = entry->read_only,
        .copied = entry->relocated_in_place && linkage->is_program,
        .looked_up = entry->looked_up,
    };
    if (!attach_version(reader, index, &symbol))
        return false;
    if (is_definition(entry))
        VEC_PUSH(linkage->definitions, symbol);
    symbol.name = entry->name;
    if (is_import(linkage, entry))
        VEC_PUSH(linkage->imports, symbol);
    return true;
}

static bool read_entries(struct import_reader *reader, struct error *error)
{
    if (!elf_file_open(&reader->file, reader->linkage->path, error) ||
        !elf_read_symbol_table(&reader->file, SHT_DYNSYM, &reader->entries, error) ||
        !elf_mark_relocated(&reader->file, &reader->entries, error))
        return false;
    elf_mark_looked_up(&reader->entries);
    return true;
}

static bool read_file(struct import_reader *reader, struct error *error)
{
    struct linkage *linkage = reader->linkage;
    if (!read_entries(reader, error))
        return false;
    linkage->architecture = reader->file.architecture;
    for (struct elf_section section = {0}; elf_next_section(&reader->file, &section);)
        if (!read_section(reader, &section))
            return FAIL(error, "%s: corrupt section %s", linkage->path, section.name);
    linkage->has_version_table = reader->version_indexes;
    keep_strings(reader);
    linkage->strings = allocate(reader->strings_size, 1);
    keep_strings(reader);
    size_t definitions = 0;
    FOR_EACH (entry, reader->entries)
        definitions += is_definition(entry);
    VEC_RESERVE(linkage->definitions, definitions);
    for (size_t i = 0; i < reader->entries.count; i++)
        if (!add_symbol(reader, i))
            return FAIL(error, "%s: corrupt entry %zu of .gnu.version", linkage->path, i);
    linkage_index(linkage);
    return true;
}

static void reader_deinit(struct import_reader *reader)
{
    elf_file_close(&reader->file);
    free(reader->entries.items);
    map_deinit(&reader->defined_versions);
    map_deinit(&reader->needed_versions);
}

bool linkage_read(const char *path, struct linkage *linkage, struct error *error)
{
    *linkage = (struct linkage){.path = memcpy(allocate(strlen(path) + 1, 1), path, strlen(path))};
    CLEANUP(reader_deinit) struct import_reader reader = {.linkage = linkage};
    if (read_file(&reader, error))
        return true;
    // Some of its names may still be in the file.
    linkage_deinit(linkage);
    return false;
}

void linkage_read_binding(struct linkage *linkage)
{
    CLEANUP(reader_deinit) struct import_reader reader = {.linkage = linkage};
    struct error was_read_before;
    if (linkage->knows_binding || !read_entries(&reader, &was_read_before))
        return;
    linkage->knows_binding = true;
    bool sees_all = elf_mark_reached_directly(&reader.file, &reader.entries);
    size_t next = 0;
    FOR_EACH (entry, reader.entries) {
        if (!is_definition(entry) || next == linkage->definitions.count)
            continue;
        bool keeps_to_itself = linkage->is_symbolic || entry->visibility == STV_PROTECTED;
        linkage->definitions.items[next++].self_bound =
            is_writable_object(entry) &&
            (entry->reached_directly || (keeps_to_itself && (entry->looked_up || !sees_all)));
    }
}
