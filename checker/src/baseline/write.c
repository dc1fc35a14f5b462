#include <inttypes.h>

#include "baseline/baseline.h"
#include "baseline/syntax.h"

struct writer {
    text_buffer *out;
    const struct part *part;
};

static bool starts_with_reserved_word(const char *name)
{
    static const char *const words[] = {"const", "volatile", "_Atomic", "void", "struct",
                                        "union", "enum",     "-",       ":",    "..."};
    size_t length = strcspn(name, " ");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (name[0] == words[i][0] && strlen(words[i]) == length &&
            !strncmp(name, words[i], length))
            return true;
    return false;
}

static bool is_letter(char character)
{
    return character == '_' || (unsigned)((character | 0x20) - 'a') < 26;
}

// With `keep_spaces`, a single space before a letter stays, as in "unsigned long".
static void write_escaped(text_buffer *out, const char *name, bool keep_spaces)
{
    if (!*name || starts_with_reserved_word(name)) {
        text_printf(out, "%%%02X", (unsigned char)*name);
        name += *name != '\0';
    }
    for (const char *start = name, *at = name;; at++) {
        unsigned char byte = (unsigned char)*at;
        if (is_letter(*at) || (byte > ' ' && byte < 0x7f && !strchr(PUNCTUATION, byte)) ||
            (keep_spaces && byte == ' ' && at > name && is_letter(at[1])))
            continue;
        text_append_bytes(out, start, (size_t)(at - start));
        if (!byte)
            return;
        text_printf(out, "%%%02X", byte);
        start = at + 1;
    }
}

static void write_flags(text_buffer *out, unsigned flags, const struct flag_word *words,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (flags & words[i].flag)
            text_printf(out, " %s", words[i].word);
}

static void write_name(text_buffer *out, const char *name)
{
    write_escaped(out, name, false);
}

static void write_type_name(text_buffer *out, const struct type *type)
{
    if (type->flags & FLAG_ANONYMOUS)
        text_append(out, "~");
    write_escaped(out, type->name, type->kind == TYPE_BASE);
    if (type->variant)
        text_printf(out, "#%u", type->variant + 1);
}

// NOLINTBEGIN(misc-no-recursion): part_finish bounds the depth
static void write_type(const struct writer *writer, type_id id);

static void write_parameters(const struct writer *writer, const struct type *function)
{
    text_append(writer->out, "(");
    FOR_EACH (parameter, function->members) {
        text_append(writer->out, parameter == function->members.items ? "" : ", ");
        write_type(writer, parameter->type);
    }
    if (function->flags & FLAG_VARIADIC)
        text_append(writer->out, function->members.count ? ", ..." : "...");
    text_append(writer->out, ")");
    if (function->convention)
        text_printf(writer->out, " convention=%u", function->convention);
    text_append(writer->out, " -> ");
}

static void write_type(const struct writer *writer, type_id id)
{
    text_buffer *out = writer->out;
    const struct type *type = type_at(&writer->part->table, id);
    for (; !type->name && type->target; type = type_at(&writer->part->table, type->target)) {
        if (type->kind == TYPE_POINTER)
            text_append(out, "*");
        else if (type->kind == TYPE_FUNCTION)
            write_parameters(writer, type);
        else if (type->flags & FLAG_UNBOUNDED)
            text_append(out, "[]");
        else if (type->kind == TYPE_ARRAY)
            text_printf(out, type->flags & FLAG_VECTOR ? "<%" PRIu64 ">" : "[%" PRIu64 "]",
                        type->length);
        for (size_t i = 0; i < COUNT_OF(qualifier_words); i++)
            if (type->flags & qualifier_words[i].flag)
                text_printf(out, "%s ", qualifier_words[i].word);
    }
    if (is_tagged(type))
        text_printf(out, "%s ", kind_keyword(type->kind));
    if (type->name)
        write_type_name(out, type);
    else
        text_append(out, "void");
}
// NOLINTEND(misc-no-recursion)

static void end_line(const struct writer *writer, type_id id)
{
    if (id != NO_TYPE) {
        text_append(writer->out, " : ");
        write_type(writer, id);
    }
    text_append(writer->out, "\n");
}

static void write_value(text_buffer *out, const char *keyword, const char *name, uint64_t value,
                        bool negative)
{
    text_append(out, keyword);
    write_name(out, name);
    text_printf(out, " = %s%" PRIu64 "\n", negative ? "-" : "", negative ? -value : value);
}

static void write_symbol(const struct writer *writer, const struct symbol *symbol)
{
    text_buffer *out = writer->out;
    text_printf(out, "%s ", symbol_kind_name(symbol->kind));
    write_name(out, symbol->name);
    if (symbol->version) {
        text_append(out, symbol->old_version ? "@" : "@@");
        write_name(out, symbol->version);
    }
    if (symbol->size)
        text_printf(out, " size=%" PRIu64, symbol->size);
    if (symbol->declared_alignment)
        text_printf(out, " align=%" PRIu32, symbol->declared_alignment);
    text_append(out, symbol->weak ? " weak" : "");
    text_append(out, symbol->protected ? " protected" : "");
    text_append(out, symbol->read_only ? " read-only" : "");
    text_append(out, symbol->forced_public ? " public" : "");
    if (symbol->coverage != COVERAGE_TYPED)
        text_append(out, symbol->coverage == COVERAGE_LOST ? " lost" : " name-only");
    end_line(writer, symbol->type);
}

static void write_member(const struct writer *writer, const struct member *member)
{
    text_buffer *out = writer->out;
    text_append(out, member->name ? "  member " : "  member -");
    if (member->name)
        write_name(out, member->name);
    text_printf(out, " at=%" PRIu64, member->bit_offset / 8);
    if (member->bit_offset % 8)
        text_printf(out, " bit=%" PRIu64, member->bit_offset % 8);
    if (member->bit_size)
        text_printf(out, " width=%u", member->bit_size);
    if (member->declared_alignment > type_at(&writer->part->table, member->type)->alignment)
        text_printf(out, " align=%u", member->declared_alignment);
    end_line(writer, member->type);
}

static void write_definition(const struct writer *writer, const struct type *type, bool is_root)
{
    text_buffer *out = writer->out;
    text_printf(out, "%s ", kind_keyword(type->kind));
    write_type_name(out, type);
    if (type->kind == TYPE_BASE)
        text_printf(out, " : %s", encoding_words[type->encoding]);
    if (type->flags & FLAG_INCOMPLETE)
        text_append(out, " incomplete");
    else if (type->kind != TYPE_TYPEDEF)
        text_printf(out, " size=%" PRIu64, type->size);
    if (type->declared_alignment)
        text_printf(out, " %s=%u", type->flags & FLAG_EXACT_ALIGNMENT ? "alignof" : "align",
                    type->declared_alignment);
    text_append(out, is_root ? " root" : "");
    end_line(writer, type->target);

    FOR_EACH (member, type->members) {
        if (type->flags & FLAG_INCOMPLETE) {
            text_append(out, "  candidate");
            end_line(writer, member->type);
        } else if (type->kind == TYPE_ENUM) {
            write_value(out, "  enumerator ", member->name, member->value, member->negative);
        } else {
            write_member(writer, member);
        }
    }
}

static void write_properties(text_buffer *out, const struct part *part)
{
    for (size_t i = 0; i < COUNT_OF(unknown_words); i++)
        if (part->unknown & unknown_words[i].flag)
            text_printf(out, "unknown %s\n", unknown_words[i].word);
    if (part->measured) {
        text_append(out, MEASURED_MARK);
        write_flags(out, part->measured, capability_words, COUNT_OF(capability_words));
        text_append(out, "\n");
    }
    if (part->units_missing)
        text_append(out, "units-missing\n");
    if (part->soname) {
        text_append(out, "soname ");
        write_name(out, part->soname);
        text_append(out, "\n");
    }
    FOR_EACH (version, part->versions) {
        text_append(out, "version ");
        write_name(out, *version);
        text_append(out, same_text(*version, part->first_version) ? " first\n" : "\n");
    }
}

static void write_part(const struct writer *writer)
{
    const struct part *part = writer->part;
    write_properties(writer->out, part);
    FOR_EACH (constant, part->constants)
        write_value(writer->out, "constant ", constant->name, constant->value, constant->negative);
    FOR_EACH (symbol, part->symbols)
        write_symbol(writer, symbol);
    size_t next_root = 0;
    FOR_EACH (id, part->named) {
        bool is_root = next_root < part->roots.count && part->roots.items[next_root] == *id;
        next_root += is_root;
        write_definition(writer, type_at(&part->table, *id), is_root);
    }
}

void baseline_write(const struct model *model, text_buffer *text)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    text_printf(text, BASELINE_MAGIC " %d\narchitecture %s\n", BASELINE_VERSION,
                architecture_name(&arena, &model->architecture));
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++) {
        if (model->parts[kind].present) {
            text_printf(text, "\npart %s\n", part_name(kind));
            write_part(&(struct writer){text, &model->parts[kind]});
        }
    }
    text_append(text, "\nend\n");
}
