#include "baseline/spell.h"

#include <inttypes.h>

#include "model/spelling.h"

static bool is_first_word(const char *name, const char *word)
{
    return name[0] == word[0] && starts_with(name, word) && strchr(" ", name[strlen(word)]);
}

static bool starts_with_reserved_word(const char *name)
{
    static const char *const words[] = {"const", "volatile", "_Atomic", "void", "struct",
                                        "union", "enum",     "-",       ":",    "..."};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (is_first_word(name, words[i]))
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

void write_flags(const struct writer *writer, unsigned flags, const struct flag_word *words,
                 size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (flags & words[i].flag)
            text_printf(writer->out, " %s", words[i].word);
}

static bool needs_quotes(const char *name, bool keep_spaces)
{
    return strpbrk(name, PUNCTUATION "&\"") || (!keep_spaces && strchr(name, ' ')) ||
           is_first_word(name, "this") || is_first_word(name, "member-of") ||
           is_first_word(name, "descriptor");
}

static void write_quoted(text_buffer *out, const char *name)
{
    text_append(out, "\"");
    for (const char *at = name; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte >= 0x7f || byte == '"' || byte == '%' ||
            (byte == ' ' && at[1] == ' '))
            text_printf(out, "%%%02X", byte);
        else
            text_append_bytes(out, at, 1);
    }
    text_append(out, "\"");
}

static void write_words(const struct writer *writer, const char *name, bool keep_spaces)
{
    if (writer->format >= 2 && needs_quotes(name, keep_spaces))
        write_quoted(writer->out, name);
    else
        write_escaped(writer->out, name, keep_spaces);
}

void write_name(const struct writer *writer, const char *name)
{
    write_words(writer, name, false);
}

void write_type_name(const struct writer *writer, const struct type *type)
{
    text_buffer *out = writer->out;
    if (type->flags & FLAG_ANONYMOUS)
        text_append(out, "~");
    write_words(writer, type->name, type->kind == TYPE_BASE);
    if (type->variant)
        text_printf(out, "#%u", type->variant + 1);
}

// NOLINTBEGIN(misc-no-recursion): part_finish bounds the depth
static void write_parameters(const struct writer *writer, const struct type *function)
{
    text_append(writer->out, function->flags & FLAG_METHOD ? "(this " : "(");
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

static void write_array(const struct writer *writer, const struct type *array)
{
    text_buffer *out = writer->out;
    if (array->flags & FLAG_DESCRIPTOR) {
        text_append(out, "descriptor");
        write_flags(writer, array->flags, descriptor_words, COUNT_OF(descriptor_words));
        text_append(out, " ");
    }
    if (array->flags & FLAG_UNBOUNDED)
        text_append(out, "[]");
    else if (array->index_shift)
        text_printf(out, "[%" PRIu64 " from=%" PRId64 "]", array->length,
                    (int64_t)array->index_shift + 1);
    else
        text_printf(out, array->flags & FLAG_VECTOR ? "<%" PRIu64 ">" : "[%" PRIu64 "]",
                    array->length);
}

void write_type(const struct writer *writer, type_id id)
{
    text_buffer *out = writer->out;
    for (;;) {
        const struct type *type = type_at(&writer->part->table, id);
        switch (type->kind) {
        case TYPE_POINTER:
            text_append(out, pointer_mark(type));
            // Two references in a row are not one to an rvalue.
            text_append(out, type->flags & type_at(&writer->part->table, type->target)->flags &
                                     FLAG_REFERENCE
                                 ? " "
                                 : "");
            break;
        case TYPE_MEMBER_POINTER:
            text_append(out, "member-of(");
            write_type(writer, type->members.items[0].type);
            text_append(out, ") ");
            break;
        case TYPE_FUNCTION:
            write_parameters(writer, type);
            break;
        case TYPE_ARRAY:
            write_array(writer, type);
            break;
        case TYPE_QUALIFIED:
            for (size_t i = 0; i < COUNT_OF(qualifier_words); i++)
                if (type->flags & qualifier_words[i].flag)
                    text_printf(out, "%s ", qualifier_words[i].word);
            break;
        case TYPE_STRUCT:
        case TYPE_UNION:
        case TYPE_ENUM:
            text_printf(out, "%s ", kind_keyword(type->kind));
            write_type_name(writer, type);
            return;
        case TYPE_BASE:
        case TYPE_TYPEDEF:
            write_type_name(writer, type);
            return;
        case TYPE_NONE:
        case TYPE_VOID:
            text_append(out, "void");
            return;
        }
        id = type->target;
    }
}

// NOLINTEND(misc-no-recursion)
