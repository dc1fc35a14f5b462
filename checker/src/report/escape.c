#include "report/escape.h"

#include <ctype.h>

// A sentence with a few commas is no list.
enum { LONGEST_LINE = 160, WRAP_WIDTH = 112, FEW_ITEMS = 4 };

// The length of the UTF-8 sequence that `text` starts with, or 0 if it is not one.
static size_t decode_utf8(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code > 0xf4)
        return 0;
    size_t length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

// C1 controls, characters that hide or reorder text, and those that XML forbids.
static bool is_invisible(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0x80, 0x9f},     {0x61c, 0x61c},   {0x200b, 0x200f}, {0x2028, 0x202e},
        {0x2060, 0x2069}, {0xfeff, 0xfeff}, {0xfffe, 0xffff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static bool line_is_blank_before(const text_buffer *out, size_t at)
{
    while (at && out->items[at - 1] == ' ')
        at--;
    return !at || out->items[at - 1] == '\n';
}

// Whether the text before `at` ends as "##", "##vso" or "##teamcity" do.
static bool follows_hashes(const char *text, size_t at)
{
    while (at && isalpha((unsigned char)text[at - 1]))
        at--;
    return at >= 2 && text[at - 1] == '#' && text[at - 2] == '#';
}

// GitHub Actions obeys a line that starts with "::" after any white space, and "##[" anywhere.
// Azure Pipelines and TeamCity obey "##vso[" and "##teamcity[".
static bool may_start_a_command(const text_buffer *out, uint32_t code)
{
    if (code == '[')
        return follows_hashes(out->items, out->count);
    if (code == ':')
        return out->count && VEC_LAST(*out) == ':' && line_is_blank_before(out, out->count - 1);
    bool is_space = code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
                    code == 0x202f || code == 0x205f || code == 0x3000;
    return is_space && line_is_blank_before(out, out->count);
}

// Appends the first character of a text that is not empty, and returns the rest.
static const char *append_character(text_buffer *out, const char *text)
{
    uint32_t code;
    size_t length = decode_utf8((const unsigned char *)text, &code);
    if (!length || code < ' ' || code == 0x7f || (length == 1 && may_start_a_command(out, code))) {
        text_printf(out, "\\x%02x", (unsigned char)*text);
        return text + 1;
    }
    if (is_invisible(code) || may_start_a_command(out, code))
        text_printf(out, "\\u%04x", code);
    else
        text_append_bytes(out, text, length);
    return text + length;
}

void append_printable(text_buffer *out, const char *text)
{
    while (*text) {
        size_t plain = 0;
        while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != ':' && text[plain] != '[')
            plain++;
        text_append_bytes(out, text, plain);
        text += plain;
        if (*text)
            text = append_character(out, text);
    }
}

// The length of the text's first item with its comma. Those in "f(int, char)" do not count.
static size_t item_length(const char *text)
{
    size_t at = 0;
    for (size_t depth = 0; text[at] && (depth || !starts_with(text + at, ", ")); at++) {
        if (text[at] == '<' || (text[at] == '(' && (depth || (at && text[at - 1] != ' '))))
            depth++;
        else if ((text[at] == '>' || text[at] == ')') && depth)
            depth--;
    }
    return at + (text[at] == ',');
}

void append_wrapped(text_buffer *out, const char *line)
{
    size_t items = 0;
    for (const char *at = line; *at; at += item_length(at))
        items++;
    bool wraps = strlen(line) > LONGEST_LINE && items > FEW_ITEMS;
    CLEANUP(arena_deinit) struct arena arena = {0};
    for (size_t width = 0, length; wraps && *line; line += length, width += length) {
        length = item_length(line);
        if (width && width + length > WRAP_WIDTH) {
            text_append(out, "\n" REPORT_INDENT " ");
            width = strlen(REPORT_INDENT " ");
        }
        append_printable(out, arena_substring(&arena, line, length));
    }
    append_printable(out, line);
    text_append(out, "\n");
}

// `special` starts the characters that `entities` stand for.
static void append_entities(text_buffer *out, const char *text, const char *special)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\n"};
    while (*text) {
        const char *found = strchr(special, *text);
        if (found) {
            text_append(out, entities[found - special]);
            text++;
        } else {
            text = append_character(out, text);
        }
    }
}

void append_xml(text_buffer *out, const char *text)
{
    append_entities(out, text, "&<>\"'");
}

void append_xml_lines(text_buffer *out, const char *text)
{
    append_entities(out, text, "&<>\"'\n");
}

// GitHub finds links, mentions, issue numbers and emoji after it has undone backslashes. Only a
// code span stops it.
static bool invites_a_link(const char *word, size_t length)
{
    return memchr(word, '@', length) || memchr(word, '#', length) ||
           memmem(word, length, "www.", 4) || memchr(word, ':', length - 1);
}

static void append_code_span(text_buffer *out, const char *text, const char *end)
{
    text_append(out, "`");
    while (text < end) {
        if (*text == '`' || *text == '|')
            text_printf(out, "\\x%02x", *text++);
        else
            text = append_character(out, text);
    }
    text_append(out, "`");
}

static void append_backslashed(text_buffer *out, const char *text, const char *end)
{
    for (const char *start = text; text < end;) {
        bool inside_word = *text == '_' && text > start && isalnum((unsigned char)text[-1]) &&
                           isalnum((unsigned char)text[1]);
        if (!inside_word && strchr("\\`*_[]<&|~$", *text))
            text_append(out, "\\");
        text = append_character(out, text);
    }
}

void append_markdown(text_buffer *out, const char *text)
{
    while (*text) {
        size_t length = *text == ' ' ? 1 : strcspn(text, " ");
        if (invites_a_link(text, length))
            append_code_span(out, text, text + length);
        else
            append_backslashed(out, text, text + length);
        text += length;
    }
}

// Takes the next quoted command, and the words before it, off the text. False if there is none.
static bool take_quotation(struct arena *arena, const char **text, const char **before,
                           const char **quoted)
{
    const char *open = strstr(*text, " `"), *close = open ? strchr(open + 2, '`') : NULL;
    if (!close || close == open + 2)
        return false;
    // What follows must not become a second code span that touches this one.
    const char *next = close + 1 + strspn(close + 1, ".,;)");
    if (*next && *next != ' ')
        return false;
    *before = arena_substring(arena, *text, (size_t)(open + 1 - *text));
    *quoted = arena_substring(arena, open + 2, (size_t)(close - open - 2));
    *text = close + 1;
    return true;
}

void append_html_note(text_buffer *out, const char *text)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    for (const char *before, *quoted; take_quotation(&arena, &text, &before, &quoted);)
        xml_printf(out, "%s<code>%s</code>", before, quoted);
    append_xml(out, text);
}

void append_markdown_note(text_buffer *out, const char *text)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    for (const char *before, *quoted; take_quotation(&arena, &text, &before, &quoted);) {
        append_markdown(out, before);
        append_code_span(out, quoted, quoted + strlen(quoted));
    }
    append_markdown(out, text);
}

static void escaped_vprintf(text_buffer *out, void (*escape)(text_buffer *, const char *),
                            const char *format, va_list arguments)
{
    for (const char *mark; (mark = strchr(format, '%'));) {
        text_append_bytes(out, format, (size_t)(mark - format));
        format = mark + 1 + strspn(mark + 1, "zl") + 1;
        if (starts_with(mark, "%s")) {
            escape(out, va_arg(arguments, const char *));
        } else if (starts_with(mark, "%zu")) {
            text_printf(out, "%zu", va_arg(arguments, size_t));
        } else if (starts_with(mark, "%llu")) {
            text_printf(out, "%llu", va_arg(arguments, unsigned long long));
        } else {
            text_append_bytes(out, mark, starts_with(mark, "%%") ? 1 : (size_t)(format - mark));
        }
    }
    text_append(out, format);
}

#define DEFINE_PRINTF(name, escape)                                                                \
    void name(text_buffer *out, const char *format, ...)                                           \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        escaped_vprintf(out, escape, format, arguments);                                           \
        va_end(arguments);                                                                         \
    }

DEFINE_PRINTF(printable_printf, append_printable)
DEFINE_PRINTF(xml_printf, append_xml)
DEFINE_PRINTF(markdown_printf, append_markdown)

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    AUTO_VEC text_buffer printable = {0};
    append_printable(&printable, text);
    return json_string(printable.items);
}

static int append_piece(const char *bytes, size_t length, void *context)
{
    text_buffer *out = context;
    for (const char *bracket; (bracket = memchr(bytes, '[', length));) {
        size_t before = (size_t)(bracket - bytes);
        text_append_bytes(out, bytes, before);
        text_append(out, follows_hashes(out->items, out->count) ? "\\u005b" : "[");
        bytes = bracket + 1;
        length -= before + 1;
    }
    text_append_bytes(out, bytes, length);
    return 0;
}

void append_json(text_buffer *out, json_t *document)
{
    json_dump_callback(document, append_piece, out, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    text_append(out, "\n");
    json_decref(document);
}
