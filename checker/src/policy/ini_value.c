#include "policy/ini_value.h"

#include <ctype.h>

#include "policy/ini_file.h"

#define GLOB_CHARACTERS "*?[\\"

enum { WRAP_COLUMN = 96 };

struct decoder {
    const char *text, *at;
    enum ini_separator separator;
    const char *close; // of the outermost bracket that was opened last
    bool unbalanced;   // so no later bracket is searched, which would take quadratic time
    text_buffer item;
};

static bool holds_globs(enum ini_separator separator)
{
    return separator == INI_NAMES || separator == INI_PHRASES;
}

static bool separates(const char *at, enum ini_separator separator)
{
    bool blank = strchr(INI_BLANKS, *at) != NULL;
    switch (separator) {
    case INI_NAMES:
        return blank || *at == ',';
    case INI_ARGUMENTS:
        return blank || (*at == ',' && strchr(INI_BLANKS, at[1]));
    case INI_PHRASES:
        return *at == ',';
    case INI_SINGLE:
        break;
    }
    return false;
}

static bool follows(const struct decoder *decoder, const char *at, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(at - decoder->text) >= length && starts_with(at - length, word);
}

// 1 for an opening bracket and -1 for a closing one. Those of operator<< and -> are neither.
static int bracket_step(const struct decoder *decoder, const char *at)
{
    if (*at == '(' || *at == ')')
        return *at == '(' ? 1 : -1;
    if ((*at != '<' && *at != '>') || follows(decoder, at, "-") ||
        follows(decoder, at - follows(decoder, at, *at == '<' ? "<" : ">"), "operator"))
        return 0;
    return *at == '<' ? 1 : -1;
}

static bool in_brackets(const struct decoder *decoder)
{
    return decoder->close && decoder->at <= decoder->close;
}

static void open_bracket(struct decoder *decoder)
{
    if (!holds_globs(decoder->separator) || decoder->unbalanced || in_brackets(decoder) ||
        bracket_step(decoder, decoder->at) != 1)
        return;
    int depth = 0;
    for (decoder->close = decoder->at; *decoder->close; decoder->close++) {
        if (*decoder->close == '\\' && decoder->close[1])
            decoder->close++;
        else if (!(depth += bracket_step(decoder, decoder->close)))
            return;
    }
    decoder->close = NULL;
    decoder->unbalanced = true;
}

// As in "char*", "void (*)(int)" and "operator*()", but not "Box<*>", "Box<x_*>" or "f(int, *)".
static bool is_pointer_star(const struct decoder *decoder)
{
    const char *at = decoder->at;
    if (!in_brackets(decoder))
        return follows(decoder, at, "operator") && (at[1] == '(' || at[1] == '=');
    while (at[-1] == ' ')
        at--;
    return isalnum((unsigned char)at[-1]) || at[-1] == '>' || at[-1] == '*' ||
           starts_with(decoder->at, "*)(");
}

static bool is_part_of_name(const struct decoder *decoder)
{
    const char *at = decoder->at;
    if (!holds_globs(decoder->separator))
        return false;
    if (*at == '[')
        return in_brackets(decoder) || starts_with(at, "[](") || starts_with(at, "[abi:");
    return *at == '*' && is_pointer_star(decoder);
}

static bool ends_item(const struct decoder *decoder)
{
    const char *at = decoder->at;
    bool qualifies_method = at - 1 == decoder->close && *decoder->close == ')' &&
                            starts_with(at, " const") && strchr(INI_BLANKS ",", at[6]);
    return !in_brackets(decoder) && !qualifies_method && separates(at, decoder->separator);
}

// `at` is a backslash, and is left on the last character of the escape.
static bool decode_escape(struct decoder *decoder, struct error *error)
{
    const char *escape = decoder->at + 1;
    char byte = *escape;
    if (byte == 'x' && isxdigit((unsigned char)escape[1]) && isxdigit((unsigned char)escape[2])) {
        byte = (char)strtol((char[]){escape[1], escape[2], '\0'}, NULL, 16);
        escape += 2;
    } else if (isalnum((unsigned char)byte)) {
        return FAIL(error, "\\%c is no escape; write / in a path, or \\\\ for a backslash", byte);
    }
    if (!byte)
        return FAIL(error, "the value ends in a backslash, or has a NUL");
    if (holds_globs(decoder->separator) && strchr(GLOB_CHARACTERS, byte))
        text_append(&decoder->item, "\\");
    text_append_bytes(&decoder->item, &byte, 1);
    decoder->at = escape;
    return true;
}

static bool is_curly_quote(const char *at)
{
    return starts_with(at, "\xe2\x80") && at[2] && strchr("\x98\x99\x9c\x9d", at[2]);
}

// Reads one item, and leaves `at` on the separator after it.
static bool decode_item(struct decoder *decoder, struct error *error)
{
    const char *start = decoder->at;
    if (*start == '#')
        return FAIL(error, "is \"%s\" a comment? Put a space after #, or else write \\#", start);
    text_buffer *item = &decoder->item;
    char quote = '\0';
    size_t kept = 0; // without trailing space
    for (; *decoder->at && (quote || !ends_item(decoder)); decoder->at++) {
        const char *at = decoder->at;
        bool blank = !quote && strchr(INI_BLANKS, *at);
        if (is_curly_quote(at))
            return FAIL(error, "a curly quote; write \" or leave it out");
        open_bracket(decoder);
        if (*at == '\\') {
            if (!decode_escape(decoder, error))
                return false;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || (*at == '\'' && at == start))) {
            quote = *at;
        } else if (!blank || item->count == kept) {
            text_append(item, is_part_of_name(decoder) ? "\\" : "");
            text_append_bytes(item, blank ? " " : at, 1);
        }
        kept = blank ? kept : item->count;
    }
    item->count = kept;
    return !quote || FAIL(error, "a quote is not closed");
}

bool ini_decode(const char *text, enum ini_separator separator, struct arena *arena,
                string_list *items, struct error *error)
{
    struct decoder decoder = {.text = text, .at = text, .separator = separator};
    bool decoded = true;
    while (decoded && *decoder.at) {
        if (strchr(INI_BLANKS, *decoder.at) || separates(decoder.at, separator))
            decoder.at++;
        else if ((decoded = decode_item(&decoder, error)))
            VEC_PUSH(*items, text_take(&decoder.item, arena));
    }
    free(decoder.item.items);
    return decoded;
}

const char *glob_of_name(struct arena *arena, const char *name)
{
    AUTO_VEC text_buffer glob = {0};
    for (; *name; name++)
        text_printf(&glob, "%s%c", strchr(GLOB_CHARACTERS, *name) ? "\\" : "", *name);
    return text_take(&glob, arena);
}

const char *name_of_glob(struct arena *arena, const char *glob)
{
    char *name = arena_allocate(arena, strlen(glob) + 1, 1);
    for (char *at = name; *glob; glob++) {
        glob += *glob == '\\' && glob[1];
        *at++ = *glob;
    }
    return name;
}

// Whether its brackets, commas and stars need no backslash, whatever item comes after it.
static bool reads_back_as_it_is(const char *name, enum ini_separator separator)
{
    if (!holds_globs(separator) || !strpbrk(name, "<(") || strpbrk(name, "\\\"'"))
        return false;
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC string_list items = {0};
    struct error error;
    const char *glob = glob_of_name(&arena, name);
    const char *text = arena_printf(&arena, "%s, >), %s", name, name);
    return ini_decode(text, separator, &arena, &items, &error) && items.count == 3 &&
           same_text(items.items[0], glob) && same_text(items.items[2], glob);
}

struct writer {
    text_buffer *out;
    enum ini_separator separator;
    size_t line_start;
};

// A name that is written as it is goes on only before a letter, since an escape could change what
// the star or bracket after it means.
static void append_item(struct writer *writer, const char *item)
{
    text_buffer *out = writer->out;
    bool as_it_is = reads_back_as_it_is(item, writer->separator);
    for (const char *at = item; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool wraps = out->count - writer->line_start >= WRAP_COLUMN &&
                     (!as_it_is || (isalpha(byte) && !ini_looks_like_key(at)));
        if (wraps) {
            writer->line_start = out->count + 2;
            text_append(out, "\\\n    ");
        }
        bool kept_space = at > item && at[-1] != ' ' && at[1] && !wraps;
        // Hexadecimal keeps a pasted waiver from closing a Markdown fence around it, and a
        // continued line from reading as a key, or as a command to a CI service.
        if (byte < ' ' || byte > '~' || byte == '`' || (byte == ' ' && !kept_space) ||
            (wraps && (byte == ':' || byte == '[' || ini_looks_like_key(at))))
            text_printf(out, "\\x%02x", byte);
        else if (strchr("\\\"';#", byte) || (byte == ',' && writer->separator == INI_ARGUMENTS) ||
                 (!as_it_is && (separates(at, writer->separator) ||
                                (holds_globs(writer->separator) && strchr("*?[<(", byte)))))
            text_printf(out, "\\%c", byte);
        else
            text_append_bytes(out, at, 1);
    }
}

void ini_write(text_buffer *out, const char *key, const char *const *items, size_t count,
               enum ini_separator separator)
{
    struct writer writer = {out, separator, out->count};
    text_printf(out, "%s = ", key);
    for (size_t i = 0; i < count; i++) {
        if (i && out->count - writer.line_start + strlen(items[i]) + 2 > WRAP_COLUMN) {
            writer.line_start = out->count + 1;
            text_printf(out, "\n%s = ", key);
        } else if (i) {
            text_append(out, ", ");
        }
        text_append(out, *items[i] ? "" : "\"\"");
        append_item(&writer, items[i]);
    }
    text_append(out, "\n");
}
