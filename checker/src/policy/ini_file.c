#include "policy/ini_file.h"

#include <ctype.h>
#include <ini.h>

#define BLANKS " \t\f\v"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { WRAP_COLUMN = 96 };

// inih splits keys from values. It cuts long lines and section names short, skips empty sections
// and takes an indented key for a continuation, so lines pass through here first.
struct splitter {
    const char *rest;
    unsigned line;
    struct arena *arena;
    ini_entries *entries;
    text_buffer current, value; // the line, and the last entry's value so far
    const char *overflow;       // the end of the line, for which inih has no room
    size_t key_indent;
    bool in_value, failed;
    struct error *error;
};

// "#" before a digit stays, as in "see bug #12".
static size_t length_before_comment(const char *line)
{
    bool quoted = false;
    size_t at = 0;
    for (; line[at]; at++) {
        bool opens = line[at] == ';' || (line[at] == '#' && !isdigit((unsigned char)line[at + 1]));
        if (opens && !quoted && (at == 0 || strchr(BLANKS "]", line[at - 1])))
            break;
        if (line[at] == '\\' && line[at + 1])
            at++;
        else if (line[at] == '"')
            quoted = !quoted;
    }
    while (at && strchr(BLANKS, line[at - 1]))
        at--;
    return at;
}

// The next line without its comment and surrounding space.
static char *take_line(struct splitter *splitter, size_t *indent)
{
    const char *end = splitter->rest + strcspn(splitter->rest, "\r\n");
    splitter->current.count = 0;
    text_append(&splitter->current, "");
    for (const char *at = splitter->rest; at < end; at++) {
        bool is_space = starts_with(at, NO_BREAK_SPACE);
        text_append_bytes(&splitter->current, is_space ? " " : at, 1);
        at += is_space;
    }
    splitter->rest = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    splitter->line++;

    *indent = strspn(splitter->current.items, BLANKS);
    char *line = splitter->current.items + *indent;
    line[*line == '#' ? 0 : length_before_comment(line)] = '\0';
    return line;
}

static void end_value(struct splitter *splitter)
{
    if (splitter->in_value)
        VEC_LAST(*splitter->entries).text = text_take(&splitter->value, splitter->arena);
    splitter->in_value = false;
}

static bool ends_in_backslash(const text_buffer *value)
{
    size_t backslashes = 0;
    while (backslashes < value->count && value->items[value->count - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2;
}

static bool looks_like_key(const char *line)
{
    while (isalnum((unsigned char)*line) || *line == '-' || *line == '_')
        line++;
    line += strspn(line, BLANKS);
    return *line == '=' || *line == ':';
}

static bool continue_value(struct splitter *splitter, const char *line, size_t indent)
{
    if (!splitter->in_value)
        return false;
    if (ends_in_backslash(&splitter->value))
        splitter->value.count--;
    else if (indent <= splitter->key_indent || !*line || *line == '[' || looks_like_key(line))
        return false;
    else if (splitter->value.count)
        text_append(&splitter->value, " ");
    text_append(&splitter->value, line);
    return true;
}

static bool add_heading(struct splitter *splitter, const char *line)
{
    const char *close = strchr(line, ']');
    if (!close)
        return FAIL(splitter->error, "the section heading has no closing ]");
    if (close[1])
        return FAIL(splitter->error, "text follows the section heading; put it on its own line");
    end_value(splitter);
    const char *text = arena_substring(splitter->arena, line + 1, (size_t)(close - line - 1));
    VEC_PUSH(*splitter->entries, (struct ini_entry){.line = splitter->line, .text = text});
    return true;
}

// Leaves `buffer` empty unless the line is for inih.
static bool route_line(struct splitter *splitter, char *buffer, size_t size)
{
    size_t indent;
    const char *line = take_line(splitter, &indent);
    *buffer = '\0';
    if (continue_value(splitter, line, indent) || !*line)
        return true;
    if (*line == '[')
        return add_heading(splitter, line);
    if (starts_with(line, "<<<<<<<"))
        return FAIL(splitter->error, "a merge conflict is not resolved");
    if (!strpbrk(line, "=:"))
        return FAIL(splitter->error, "expected \"key = value\" or a [section], not \"%s\"", line);
    splitter->key_indent = indent;
    // inih wants room for a line end, and would drop blanks before the cut.
    size_t length = strnlen(line, size - sizeof "\r\n");
    while (length && strchr(BLANKS, line[length - 1]))
        length--;
    memcpy(buffer, line, length);
    buffer[length] = '\0';
    splitter->overflow = line + length;
    return true;
}

static char *next_line(char *buffer, int size, void *context)
{
    struct splitter *splitter = context;
    if (!*splitter->rest)
        return NULL;
    splitter->failed = !route_line(splitter, buffer, (size_t)size);
    return splitter->failed ? NULL : buffer;
}

static int add_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    struct splitter *splitter = context;
    end_value(splitter);
    char *key = arena_string(splitter->arena, name);
    for (char *at = key; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    VEC_PUSH(*splitter->entries, (struct ini_entry){.line = splitter->line, .key = key});
    text_append(&splitter->value, value);
    text_append(&splitter->value, splitter->overflow);
    splitter->in_value = true;
    return 1;
}

bool ini_split(const char *text, const char *file_name, struct arena *arena, ini_entries *entries,
               struct error *error)
{
    struct splitter splitter = {.rest = text, .arena = arena, .entries = entries, .error = error};
    int bad_line = ini_parse_stream(next_line, &splitter, add_key, &splitter);
    end_value(&splitter);
    free(splitter.current.items);
    free(splitter.value.items);
    if (bad_line)
        return FAIL(error, "%s:%d: expected \"key = value\" or a [section]", file_name, bad_line);
    return !splitter.failed || FAIL_IN(error, "%s:%u", file_name, splitter.line);
}

static bool separates(const char *at, enum ini_separator separator)
{
    bool blank = strchr(BLANKS, *at) != NULL;
    switch (separator) {
    case INI_NAMES:
        return blank || *at == ',';
    case INI_ARGUMENTS:
        return blank || (*at == ',' && strchr(BLANKS, at[1]));
    case INI_PHRASES:
        return *at == ',';
    case INI_SINGLE:
        break;
    }
    return false;
}

// `*at` is a backslash, and is left on the last character of the escape.
static bool decode_escape(const char **at, bool globs, text_buffer *item, struct error *error)
{
    const char *escape = *at + 1;
    char byte = *escape;
    if (byte == 'x' && isxdigit((unsigned char)escape[1]) && isxdigit((unsigned char)escape[2])) {
        byte = (char)strtol((char[]){escape[1], escape[2], '\0'}, NULL, 16);
        escape += 2;
    } else if (isalnum((unsigned char)byte)) {
        return FAIL(error, "\\%c is no escape; write / in a path, or \\\\ for a backslash", byte);
    }
    if (!byte)
        return FAIL(error, "the value ends in a backslash, or has a NUL");
    if (globs && strchr("*?[\\", byte))
        text_append(item, "\\");
    text_append_bytes(item, &byte, 1);
    *at = escape;
    return true;
}

static bool is_curly_quote(const char *at)
{
    return starts_with(at, "\xe2\x80") && at[2] && strchr("\x98\x99\x9c\x9d", at[2]);
}

// Reads one item, and leaves `*text` on the separator after it.
static bool decode_item(const char **text, enum ini_separator separator, bool globs,
                        text_buffer *item, struct error *error)
{
    const char *at = *text;
    if (*at == '#')
        return FAIL(error, "is \"%s\" a comment? Put a space after #, or else write \\#", at);
    char quote = '\0';
    size_t kept = 0; // without trailing space
    for (; *at && (quote || !separates(at, separator)); at++) {
        bool blank = !quote && strchr(BLANKS, *at);
        if (is_curly_quote(at))
            return FAIL(error, "a curly quote; write \" or leave it out");
        if (*at == '\\') {
            if (!decode_escape(&at, globs, item, error))
                return false;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || (*at == '\'' && at == *text))) {
            quote = *at;
        } else if (!blank || item->count == kept) {
            text_append_bytes(item, blank ? " " : at, 1);
        }
        kept = blank ? kept : item->count;
    }
    item->count = kept;
    *text = at;
    return !quote || FAIL(error, "a quote is not closed (write \\; for a semicolon inside it)");
}

bool ini_decode(const char *text, enum ini_separator separator, bool globs, struct arena *arena,
                string_list *items, struct error *error)
{
    AUTO_VEC text_buffer item = {0};
    while (*text) {
        if (strchr(BLANKS, *text) || separates(text, separator)) {
            text++;
            continue;
        }
        if (!decode_item(&text, separator, globs, &item, error))
            return false;
        VEC_PUSH(*items, text_take(&item, arena));
    }
    return true;
}

static void append_escaped(text_buffer *out, const char *item, size_t at,
                           enum ini_separator separator)
{
    unsigned char byte = (unsigned char)item[at];
    bool kept_space = at && item[at - 1] != ' ' && item[at + 1] && VEC_LAST(*out) != ' ';
    // Hexadecimal keeps a pasted waiver from closing a Markdown fence around it.
    if (byte < ' ' || byte > '~' || byte == '`' || (byte == ' ' && !kept_space))
        text_printf(out, "\\x%02x", byte);
    else if (strchr("\\\"';#", byte) || (separator == INI_PHRASES && strchr("*?[", byte)) ||
             separates(item + at, separator))
        text_printf(out, "\\%c", byte);
    else
        text_append_bytes(out, item + at, 1);
}

void ini_write(text_buffer *out, const char *key, const char *const *items, size_t count,
               enum ini_separator separator)
{
    size_t line_start = out->count;
    text_printf(out, "%s = ", key);
    for (size_t i = 0; i < count; i++) {
        if (i && out->count - line_start + strlen(items[i]) + 2 > WRAP_COLUMN) {
            line_start = out->count + 1;
            text_printf(out, "\n%s = ", key);
        } else if (i) {
            text_append(out, ", ");
        }
        if (!*items[i])
            text_append(out, "\"\"");
        for (size_t at = 0; items[i][at]; at++) {
            if (out->count - line_start >= WRAP_COLUMN) {
                line_start = out->count + 2;
                text_append(out, "\\\n    ");
            }
            append_escaped(out, items[i], at, separator);
        }
    }
    text_append(out, "\n");
}
