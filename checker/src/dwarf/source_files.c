#include "dwarf/source_files.h"

#include <dwarf.h>
#include <fnmatch.h>

#include "util/path.h"

struct table_reader {
    const struct unit *unit;
    struct cursor cursor;
    struct unit_format format;
    string_list folders;
};

void source_files_deinit(struct source_files *files)
{
    arena_deinit(&files->arena);
    map_deinit(&files->table_numbers);
    map_deinit(&files->known_numbers);
    free(files->tables.items);
    free(files->files.items);
    free(files->known.items);
}

void source_files_forget_tables(struct source_files *files)
{
    map_clear(&files->table_numbers);
    files->tables.count = files->files.count = 0;
}

static const char *read_text(struct cursor *cursor)
{
    const char *text = (const char *)cursor->at;
    if (!text || !cursor_skip(cursor, strnlen(text, (size_t)(cursor->end - cursor->at)) + 1))
        return "";
    return text;
}

// Gives a string's text, or else NULL and the number.
static const char *read_field(struct table_reader *reader, uint64_t form, uint64_t *number)
{
    struct cursor *cursor = &reader->cursor;
    struct step step = step_for_form(form, reader->format);
    if (step.operation == READ_STRING)
        return read_text(cursor);
    if (step.operation == READ_FIXED && step.size)
        *number = read_fixed(cursor, step.size);
    else if (step.operation == READ_ULEB)
        *number = read_uleb(cursor);
    else if (step.operation == READ_BLOCK)
        cursor_skip(cursor, step.size ? read_fixed(cursor, step.size) : read_uleb(cursor));
    else
        cursor_skip(cursor, step.operation == READ_WIDE ? 16 : UINT64_MAX);
    if (form != DW_FORM_line_strp && form != DW_FORM_strp)
        return NULL;
    // A split unit's table is in its skeleton's file.
    struct bytes strings =
        reader->unit->address_file->sections[form == DW_FORM_strp ? DEBUG_STR : DEBUG_LINE_STR];
    return *number < strings.size ? (const char *)strings.start + *number : NULL;
}

static void add_file(struct source_files *files, const struct table_reader *reader,
                     const char *name, uint64_t folder)
{
    VEC_PUSH(files->files, (struct source_file){.folder = folder < reader->folders.count
                                                              ? reader->folders.items[folder]
                                                              : "",
                                                .name = name});
}

// DWARF 5, section 6.2.4. Reads the folders if `files` is NULL.
static void read_described_entries(struct table_reader *reader, struct source_files *files)
{
    struct cursor *cursor = &reader->cursor;
    uint64_t contents[UINT8_MAX], forms[UINT8_MAX], field_count = read_fixed(cursor, 1);
    for (size_t i = 0; i < field_count; i++) {
        contents[i] = read_uleb(cursor);
        forms[i] = read_uleb(cursor);
    }
    for (uint64_t count = read_uleb(cursor); count && field_count && !cursor->overrun; count--) {
        const char *name = "";
        uint64_t folder = 0;
        for (size_t i = 0; i < field_count; i++) {
            uint64_t number = 0;
            const char *text = read_field(reader, forms[i], &number);
            if (contents[i] == DW_LNCT_path && text)
                name = text;
            else if (contents[i] == DW_LNCT_directory_index)
                folder = number;
        }
        if (files)
            add_file(files, reader, name, folder);
        else
            VEC_PUSH(reader->folders, name);
    }
}

// DWARF 4, section 6.2.4, where both lists count from 1.
static void read_listed_entries(struct table_reader *reader, struct source_files *files)
{
    struct cursor *cursor = &reader->cursor;
    VEC_PUSH(reader->folders, "");
    for (const char *name; *(name = read_text(cursor));)
        VEC_PUSH(reader->folders, name);
    add_file(files, reader, "", 0);
    for (const char *name; *(name = read_text(cursor));) {
        add_file(files, reader, name, read_uleb(cursor));
        read_uleb(cursor); // the time
        read_uleb(cursor); // the size
    }
}

static void read_table(struct source_files *files, const struct unit *unit)
{
    struct table_reader reader = {
        unit, cursor_at(unit->lines, 0, unit->file->big_endian), unit->format, {0}};
    struct cursor *cursor = &reader.cursor;
    reader.format.offset_size = read_fixed(cursor, 4) == UINT32_MAX ? 8 : 4;
    cursor_skip(cursor, reader.format.offset_size == 8 ? 8 : 0);
    uint64_t version = read_fixed(cursor, 2);
    // The sizes of addresses, the header's length, and what only the line program needs.
    cursor_skip(cursor,
                (version >= 5 ? 2 : 0) + reader.format.offset_size + (version >= 4 ? 5 : 4));
    cursor_skip(cursor, read_fixed(cursor, 1) - 1);
    if (version == 5) {
        read_described_entries(&reader, NULL);
        read_described_entries(&reader, files);
    } else if (version >= 2 && version < 5) {
        read_listed_entries(&reader, files);
    }
    free(reader.folders.items);
}

enum language source_language(const char *name)
{
    static const struct {
        const char *suffix;
        enum language language;
    } kinds[] = {{".c", LANGUAGE_C},     {".i", LANGUAGE_C},     {"<stdin>", LANGUAGE_C},
                 {"-", LANGUAGE_C},      {".cc", LANGUAGE_CXX},  {".cpp", LANGUAGE_CXX},
                 {".cxx", LANGUAGE_CXX}, {".c++", LANGUAGE_CXX}, {".C", LANGUAGE_CXX},
                 {".ii", LANGUAGE_CXX}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (ends_with(name, kinds[i].suffix))
            return kinds[i].language;
    const char *suffix = strrchr(name, '.');
    bool is_fortran = suffix && (!strcasecmp(suffix, ".f") || !strcasecmp(suffix, ".for") ||
                                 fnmatch(".[fF][079][03578]", suffix, 0) == 0);
    return is_fortran ? LANGUAGE_FORTRAN : LANGUAGE_OTHER;
}

// Not /usr/local or a prefix, where the library itself may have been built against its headers.
static bool is_system_path(const char *path)
{
    return starts_with(path, "/usr/include/") || strstr(path, "/include/c++/") ||
           strstr(path, "/sysroot/usr/include/") || strstr(path, "/lib/gcc/") ||
           strstr(path, "/lib/gcc-cross/") || strstr(path, "/lib/clang/") ||
           (starts_with(path, "/usr/") &&
            fnmatch("/usr/*-linux-*/include/*", path, FNM_PATHNAME | FNM_LEADING_DIR) == 0);
}

static void classify(struct source_files *files, const struct unit *unit, struct source_file *file)
{
    file->path = path_join(&files->arena, file->folder, file->name);
    if (unit->folder)
        file->path = path_join(&files->arena, unit->folder, file->path);
    // The compiler's own types, such as va_list, have no file.
    if (!*file->name || ends_with(file->name, "<built-in>"))
        return;
    file->is_owned = files->owns_file && files->owns_file(files->context, file->path);
    if (file->is_owned)
        file->origin = ORIGIN_HEADER;
    else if (is_system_path(file->path))
        file->origin = ORIGIN_SYSTEM;
    else
        file->origin =
            source_language(file->name) != LANGUAGE_OTHER ? ORIGIN_SOURCE : ORIGIN_HEADER;
}

static struct source_file file_of(struct source_files *files, const struct unit *unit,
                                  uint64_t index)
{
    uint32_t *number = map_slot(&files->table_numbers, (uintptr_t)unit->lines.start);
    if (!*number) {
        size_t first = files->files.count;
        read_table(files, unit);
        VEC_PUSH(files->tables, (struct file_range){first, files->files.count - first});
        *number = (uint32_t)files->tables.count;
    }
    struct file_range table = files->tables.items[*number - 1];
    if (index >= table.count)
        return (struct source_file){0};
    struct source_file *file = &files->files.items[table.first + index];
    if (file->path)
        return *file;
    // Every unit lists the same headers again.
    uint64_t key = hash_mix(hash_mix(hash_string(unit->folder), hash_string(file->folder)),
                            hash_string(file->name));
    uint32_t *twin = map_slot(&files->known_numbers, key);
    if (!*twin) {
        classify(files, unit, file);
        VEC_PUSH(files->known, *file);
        *twin = (uint32_t)files->known.count;
    }
    return *file = files->known.items[*twin - 1];
}

struct source_file declaring_file_of(struct source_files *files, const struct die *die)
{
    struct die holder;
    const struct die *found = die_find_attribute(die, ATTR_DECL_FILE, &holder);
    return found ? file_of(files, found->ref.unit, die_number(found, ATTR_DECL_FILE))
                 : (struct source_file){0};
}
