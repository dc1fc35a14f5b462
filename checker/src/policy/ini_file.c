#include "policy/ini_file.h"

#include <ctype.h>

#define NO_BREAK_SPACE "\xc2\xa0"

struct splitter {
    const char *rest;
    unsigned line;
    bool (*is_known)(const char *word);
    struct arena *arena;
    ini_entries *entries;
    text_buffer current, value; // the line, and the last entry's value so far
    size_t key_indent;
    bool in_value;
};

static size_t without_end_blanks(const char *text, size_t length)
{
    while (length && strchr(INI_BLANKS, text[length - 1]))
        length--;
    return length;
}

// "#" before a digit stays, as in "see bug #12".
static size_t length_before_comment(const char *line)
{
    bool quoted = false;
    size_t at = 0;
    for (; line[at]; at++) {
        bool opens = line[at] == ';' || (line[at] == '#' && !isdigit((unsigned char)line[at + 1]));
        if (opens && !quoted && (at == 0 || strchr(INI_BLANKS "]", line[at - 1])))
            break;
        if (line[at] == '\\' && line[at + 1])
            at++;
        else if (line[at] == '"')
            quoted = !quoted;
    }
    return without_end_blanks(line, at);
}

// The next line without its comment and surrounding space.
static const char *take_line(struct splitter *splitter, size_t *indent)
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

    *indent = strspn(splitter->current.items, INI_BLANKS);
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

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-' || text[length] == '_')
        length++;
    return length;
}

bool ini_looks_like_key(const char *line)
{
    line += word_length(line);
    line += strspn(line, INI_BLANKS);
    return *line == '=' || (*line == ':' && line[1] != ':');
}

static const char *normal_key(struct arena *arena, const char *text, size_t length)
{
    char *key = arena_substring(arena, text, length);
    for (char *at = key; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    return key;
}

static bool starts_an_entry(const struct splitter *splitter, const char *line)
{
    const char *word = line + (*line == '[');
    return (*line == '[' || ini_looks_like_key(line)) &&
           splitter->is_known(normal_key(splitter->arena, word, word_length(word)));
}

static bool add_heading(struct splitter *splitter, const char *line, struct error *error)
{
    const char *close = strchr(line, ']');
    if (!close)
        return FAIL(error, "the section heading has no closing ]");
    if (close[1])
        return FAIL(error, "text follows the section heading; put it on its own line");
    const char *text = arena_substring(splitter->arena, line + 1, (size_t)(close - line - 1));
    VEC_PUSH(*splitter->entries, (struct ini_entry){.line = splitter->line, .text = text});
    return true;
}

static bool add_key(struct splitter *splitter, const char *line, struct error *error)
{
    if (starts_with(line, "<<<<<<<"))
        return FAIL(error, "a merge conflict is not resolved");
    size_t length = strcspn(line, "=:");
    if (!length || !line[length] || starts_with(line + length, "::"))
        return FAIL(error, "expected \"key = value\" or a [section], not \"%s\"", line);
    const char *key = normal_key(splitter->arena, line, without_end_blanks(line, length));
    VEC_PUSH(*splitter->entries, (struct ini_entry){.line = splitter->line, .key = key});
    const char *value = line + length + 1;
    text_append(&splitter->value, value + strspn(value, INI_BLANKS));
    splitter->in_value = true;
    return true;
}

static bool read_line(struct splitter *splitter, struct error *error)
{
    size_t indent;
    const char *line = take_line(splitter, &indent);
    if (splitter->in_value && ends_in_backslash(&splitter->value)) {
        if (starts_an_entry(splitter, line))
            return FAIL(error,
                        "the backslash that ends the line before would make this line part of %s; "
                        "delete it, or write \\\\ for a backslash",
                        VEC_LAST(*splitter->entries).key);
        splitter->value.count--;
        text_append(&splitter->value, line);
        return true;
    }
    if (!*line)
        return true;
    if (splitter->in_value && indent > splitter->key_indent && *line != '[' &&
        !ini_looks_like_key(line)) {
        text_printf(&splitter->value, "%s%s", splitter->value.count ? " " : "", line);
        return true;
    }
    end_value(splitter);
    splitter->key_indent = indent;
    return (*line == '[' ? add_heading : add_key)(splitter, line, error);
}

bool ini_split(const char *text, const char *file_name, bool (*is_known)(const char *word),
               struct arena *arena, ini_entries *entries, struct error *error)
{
    struct splitter splitter = {
        .rest = text, .is_known = is_known, .arena = arena, .entries = entries};
    bool was_read = true;
    while (was_read && *splitter.rest)
        was_read = read_line(&splitter, error);
    end_value(&splitter);
    free(splitter.current.items);
    free(splitter.value.items);
    return was_read || FAIL_IN(error, "%s:%u", file_name, splitter.line);
}
