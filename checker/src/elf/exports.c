// The exports part before it has types: soname, versions and symbols.
#include <gelf.h>

#include "elf/self_binding.h"
#include "model/spelling.h"

enum { VERSION_INDEX_MASK = 0x7fff, VERSION_HIDDEN = 0x8000 };

struct export_reader {
    const struct elf_file *file;
    struct part *exports;
    Elf_Data *version_indexes;
    struct map version_by_index; // 1 + a place in exports->versions
    struct map copied_addresses;
    struct name_map added;
    bool is_program, has_dynamic_symbols, binds_to_itself;
};

static bool read_dynamic(struct export_reader *reader, const struct elf_section *section)
{
    Elf_Data *data = elf_getdata(section->handle, NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        // Only programs get DT_DEBUG; libc has an interpreter and is a library all the same.
        reader->is_program |= entry.d_tag == DT_DEBUG;
        reader->binds_to_itself |= entry.d_tag == DT_SYMBOLIC ||
                                   (entry.d_tag == DT_FLAGS && entry.d_un.d_val & DF_SYMBOLIC);
        if (entry.d_tag != DT_SONAME)
            continue;
        const char *soname = elf_strptr(reader->file->elf, section->link, entry.d_un.d_val);
        if (!soname)
            return false;
        reader->exports->soname = types_intern(&reader->exports->table, soname);
    }
    return data;
}

static bool read_versions(struct export_reader *reader, const struct elf_section *section)
{
    Elf_Data *data = elf_getdata(section->handle, NULL);
    GElf_Verdef version;
    for (size_t offset = 0; data && offset < data->d_size; offset += version.vd_next) {
        GElf_Verdaux first;
        if (offset % 4 || !gelf_getverdef(data, (int)offset, &version) || version.vd_aux % 4 ||
            !gelf_getverdaux(data, (int)(offset + version.vd_aux), &first))
            return false;
        const char *name = elf_strptr(reader->file->elf, section->link, first.vda_name);
        if (!name)
            return false;
        if (!(version.vd_flags & VER_FLG_BASE)) {
            struct part *exports = reader->exports;
            VEC_PUSH(exports->versions, types_intern(&exports->table, name));
            if (version.vd_ndx == VER_NDX_GLOBAL + 1)
                exports->first_version = VEC_LAST(exports->versions);
            *map_slot(&reader->version_by_index, version.vd_ndx) =
                (uint32_t)exports->versions.count;
        }
        if (!version.vd_next)
            return true;
    }
    return false;
}

static bool read_sections(struct export_reader *reader, struct error *error)
{
    for (struct elf_section section = {0}; elf_next_section(reader->file, &section);) {
        bool sound = true;
        if (section.type == SHT_DYNAMIC)
            sound = read_dynamic(reader, &section);
        else if (section.type == SHT_GNU_verdef)
            sound = read_versions(reader, &section);
        else if (section.type == SHT_GNU_versym)
            sound = (reader->version_indexes = elf_getdata(section.handle, NULL));
        else if (section.type == SHT_NOBITS && same_text(section.name, ".dynsym"))
            return FAIL(error,
                        "%s: holds only debug information; name the library, with "
                        "--debug-dir for this file's folder",
                        reader->file->path);
        reader->has_dynamic_symbols |= section.type == SHT_DYNSYM;
        if (!sound)
            return FAIL(error, "%s: corrupt section %s", reader->file->path, section.name);
    }
    return true;
}

// Linkers and start-up files add these, each in its own way, and programs have their own.
static bool comes_from_toolchain(const char *name)
{
    static const char *const names[] = {
        "_init",
        "_fini",
        "_edata",
        "_end",
        "_etext",
        "__bss_start",
        "__bss_start__",
        "__bss_end__",
        "_bss_end__",
        "__end__",
        "_start",
        "data_start",
        "__data_start",
        "_IO_stdin_used",
        "_fp_hw",
        "__dso_handle",
        "__TMC_END__",
        "_DYNAMIC",
        "_GLOBAL_OFFSET_TABLE_",
        "__gnu_lto_slim",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_exported(const struct elf_symbol *symbol)
{
    return symbol->defined && *symbol->name && symbol->binding != STB_LOCAL &&
           (symbol->visibility == STV_DEFAULT || symbol->visibility == STV_PROTECTED) &&
           symbol->type != STT_SECTION && symbol->type != STT_FILE &&
           !comes_from_toolchain(symbol->name);
}

static struct symbol to_symbol(struct part *exports, const struct elf_symbol *entry)
{
    struct symbol symbol = {
        .name = types_intern(&exports->table, entry->name),
        .weak = entry->binding == STB_WEAK || entry->binding == STB_GNU_UNIQUE,
        .protected = entry->visibility == STV_PROTECTED,
        .read_only = entry->read_only,
        .relocated = entry->looked_up,
        .kind = entry->type == STT_FUNC        ? SYMBOL_FUNCTION
                : entry->type == STT_GNU_IFUNC ? SYMBOL_IFUNC
                : entry->type == STT_TLS       ? SYMBOL_TLS
                : entry->type == STT_NOTYPE    ? SYMBOL_LABEL
                                               : SYMBOL_OBJECT,
        .address = entry->address,
    };
    symbol.size = is_data(&symbol) ? entry->size : 0;
    // The assembler's .symver leaves "name@VERSION" in an object's symbol table.
    const char *version = strchr(entry->name + 1, '@');
    if (version && version[strspn(version, "@")]) {
        symbol.name = arena_substring(&exports->table.arena, entry->name, version - entry->name);
        symbol.version = types_intern(&exports->table, version + strspn(version, "@"));
        symbol.old_version = version[1] != '@';
    }
    return symbol;
}

static void add_symbol(struct export_reader *reader, const struct symbol *symbol)
{
    struct part *exports = reader->exports;
    const char *key = symbol->version ? arena_printf(&exports->table.arena, "%s@%s", symbol->name,
                                                     symbol->version)
                                      : symbol->name;
    if (!name_map_entry(&reader->added, key)->value++)
        VEC_PUSH(exports->symbols, *symbol);
}

static bool add_dynamic_symbols(struct export_reader *reader, struct error *error)
{
    AUTO_VEC elf_symbol_list entries = {0};
    if (!elf_read_symbol_table(reader->file, SHT_DYNSYM, &entries, error) ||
        !elf_mark_relocated(reader->file, &entries, error))
        return false;
    elf_mark_looked_up(&entries);
    bool sees_references = reader->is_program || elf_mark_reached_directly(reader->file, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const struct elf_symbol *entry = &entries.items[i];
        if (entry->relocated_in_place)
            *map_slot(&reader->copied_addresses, entry->address) = 1;
        if (!is_exported(entry))
            continue;
        GElf_Versym index = VER_NDX_GLOBAL;
        if (reader->version_indexes && !gelf_getversym(reader->version_indexes, (int)i, &index))
            return FAIL(error, "%s: .gnu.version ends before symbol %zu", reader->file->path, i);
        uint32_t version = map_get(&reader->version_by_index, index & VERSION_INDEX_MASK);
        struct symbol symbol = to_symbol(reader->exports, entry);
        // -Bsymbolic parts the library from a program's copy, as protected visibility does.
        symbol.protected |=
            reader->binds_to_itself && symbol.kind == SYMBOL_OBJECT && !symbol.read_only;
        // Where the code cannot be read, an object that the library never uses looks the same.
        symbol.self_bound = is_writable_object(entry) &&
                            (entry->looked_up ? reader->binds_to_itself
                                              : entry->reached_directly || !sees_references);
        if (version) {
            symbol.version = reader->exports->versions.items[version - 1];
            symbol.old_version = index & VERSION_HIDDEN;
        } else if ((index & VERSION_INDEX_MASK) > VER_NDX_GLOBAL) {
            if (!reader->is_program)
                return FAIL(error, "%s: symbol %s has version %u, which is not defined",
                            reader->file->path, entry->name, index & VERSION_INDEX_MASK);
            *map_slot(&reader->copied_addresses, entry->address) = 1;
        }
        // GNU ld also emits each version's own name as a symbol.
        if (!(entry->absolute && same_text(symbol.name, symbol.version)))
            add_symbol(reader, &symbol);
    }
    return true;
}

static void drop_copied_objects(struct export_reader *reader)
{
    size_t kept = 0;
    FOR_EACH (symbol, reader->exports->symbols)
        if (symbol->kind == SYMBOL_TLS || !map_get(&reader->copied_addresses, symbol->address))
            reader->exports->symbols.items[kept++] = *symbol;
    reader->exports->symbols.count = kept;
}

static bool has_bytecode(const struct elf_file *object)
{
    for (struct elf_section section = {0}; elf_next_section(object, &section);)
        if (starts_with(section.name, ".gnu.lto_"))
            return true;
    return false;
}

static bool refuse_bytecode(const struct elf_file *object, struct error *error)
{
    while (object->next && !has_bytecode(object))
        object = object->next;
    return FAIL(error, "%s: holds only LTO bytecode; link it, or add -ffat-lto-objects",
                object->path);
}

static bool add_global_symbols(struct export_reader *reader, struct error *error)
{
    AUTO_VEC elf_symbol_list entries = {0};
    if (!elf_read_symbol_table(reader->file, SHT_SYMTAB, &entries, error))
        return false;
    if (!entries.count)
        return FAIL(error, "%s: has no symbol table; use the file from before it was stripped",
                    reader->file->path);
    FOR_EACH (entry, entries)
        if (same_text(entry->name, "__gnu_lto_slim"))
            return refuse_bytecode(reader->file, error);
    // As in linking, a weak definition gives way to a strong one.
    for (int weak = 0; weak <= 1; weak++) {
        FOR_EACH (entry, entries) {
            if (is_exported(entry) && (entry->binding == STB_WEAK) == weak) {
                struct symbol symbol = to_symbol(reader->exports, entry);
                add_symbol(reader, &symbol);
            }
        }
    }
    return true;
}

static bool is_writable(const struct symbol *symbol)
{
    return is_data(symbol) && symbol->size && !symbol->read_only;
}

static uint64_t place_of(const struct symbol *symbol)
{
    return 2 * symbol->address + (symbol->kind == SYMBOL_TLS);
}

// An object goes by the first of its names, whatever their order in the file.
static void name_shared_storage(struct part *exports)
{
    CLEANUP(map_deinit) struct map name_counts = {0}, firsts = {0};
    struct symbol *symbols = exports->symbols.items;
    FOR_EACH (symbol, exports->symbols) {
        if (!is_writable(symbol))
            continue;
        exports->measured |= MEASURED_BINDING;
        ++*map_slot(&name_counts, place_of(symbol));
        uint32_t *first = map_slot(&firsts, place_of(symbol));
        int order = *first ? strcmp(symbol->name, symbols[*first - 1].name) : -1;
        if ((order ? order : compare_text(symbol->version, symbols[*first - 1].version)) < 0)
            *first = (uint32_t)(symbol - symbols) + 1;
    }
    FOR_EACH (symbol, exports->symbols)
        if (is_writable(symbol) && map_get(&name_counts, place_of(symbol)) > 1)
            symbol->storage = spell_symbol(&exports->table.arena,
                                           &symbols[map_get(&firsts, place_of(symbol)) - 1]);
}

static bool read_exports(struct export_reader *reader, struct error *error)
{
    if (!read_sections(reader, error) || !add_dynamic_symbols(reader, error))
        return false;
    if (reader->has_dynamic_symbols && !reader->is_program) {
        name_shared_storage(reader->exports);
        return true;
    }
    drop_copied_objects(reader);
    if (!reader->exports->symbols.count && !add_global_symbols(reader, error))
        return false;
    drop_copied_objects(reader);
    return true;
}

bool elf_read_exports(const struct elf_file *file, struct part *exports, struct error *error)
{
    part_init(exports);
    struct export_reader reader = {.file = file, .exports = exports};
    bool was_read = read_exports(&reader, error);
    map_deinit(&reader.version_by_index);
    map_deinit(&reader.copied_addresses);
    name_map_deinit(&reader.added);
    return was_read;
}
