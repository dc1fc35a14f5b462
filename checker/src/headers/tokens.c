#include "headers/tokens.h"

#include <ctype.h>

// Words such as `bool` and `_Float128`, which some dialects reserve and others declare, are not
// here: the declaration scanner knows them by their place.
static const char *const keywords[] = {
    [KEYWORD_TYPE] = ("void char short int long float double signed __signed __signed__ unsigned "
                      "_Bool _Complex __complex __complex__ __int128 __auto_type"),
    [KEYWORD_CONST] = "const __const __const__",
    [KEYWORD_QUALIFIER] = ("volatile __volatile __volatile__ restrict __restrict __restrict__ "
                           "_Nonnull _Nullable _Null_unspecified __seg_fs __seg_gs"),
    [KEYWORD_ATOMIC] = "_Atomic",
    [KEYWORD_TYPEOF] = "typeof __typeof __typeof__ typeof_unqual __typeof_unqual__ _BitInt _ExtInt",
    [KEYWORD_STRUCT] = "struct",
    [KEYWORD_UNION] = "union",
    [KEYWORD_ENUM] = "enum",
    [KEYWORD_TYPEDEF] = "typedef",
    [KEYWORD_LOCAL] = "static register constexpr",
    [KEYWORD_THREAD] = "_Thread_local __thread thread_local",
    [KEYWORD_SPECIFIER] = ("extern inline __inline __inline__ _Noreturn __cdecl __stdcall "
                           "__fastcall __vectorcall __regcall"),
    [KEYWORD_EXTENSION] = "__extension__",
    [KEYWORD_ATTRIBUTE] = "__attribute__ __attribute __declspec _Alignas alignas",
    [KEYWORD_ASM] = "asm __asm __asm__",
    [KEYWORD_ASSERT] = "_Static_assert static_assert",
    [KEYWORD_SIZEOF] = "sizeof _Alignof alignof __alignof __alignof__ __builtin_offsetof _Generic",
};

void names_init(struct name_table *names)
{
    *names = (struct name_table){0};
    for (size_t keyword = KEYWORD_NONE + 1; keyword < COUNT_OF(keywords); keyword++) {
        for (const char *word = keywords[keyword]; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            names_intern(names, word, length)->keyword = (enum keyword)keyword;
            word += length;
        }
    }
}

void names_deinit(struct name_table *names)
{
    arena_deinit(&names->arena);
    name_map_deinit(&names->index);
    free(names->all.items);
    free(names->spelling.items);
}

// gcc writes the letters beyond ASCII as \UXXXXXXXX, while symbols have them in UTF-8.
static size_t append_universal_character(text_buffer *out, const char *escape)
{
    size_t digit_count = escape[1] == 'u' ? 4 : 8;
    char digits[9] = "";
    memcpy(digits, escape + 2, strnlen(escape + 2, digit_count));
    unsigned long code = strtoul(digits, NULL, 16);
    int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text_printf(out, "%c", (int)((0xff80U >> trailing | code >> 6 * trailing) & 0xff));
    while (trailing--)
        text_printf(out, "%c", (int)(0x80 | (code >> 6 * trailing & 0x3f)));
    return 2 + digit_count;
}

struct name *names_intern(struct name_table *names, const char *text, size_t length)
{
    names->spelling.count = 0;
    for (size_t at = 0; at < length;) {
        const char *escape = memchr(text + at, '\\', length - at);
        size_t plain = escape ? (size_t)(escape - text) - at : length - at;
        text_append_bytes(&names->spelling, text + at, plain);
        at += plain + (escape ? append_universal_character(&names->spelling, escape) : 0);
    }
    uint32_t number = name_map_get(&names->index, names->spelling.items);
    if (number)
        return names->all.items[number - 1];
    struct name *name = arena_allocate(&names->arena, 1, sizeof *name);
    name->text = text_take(&names->spelling, &names->arena);
    VEC_PUSH(names->all, name);
    name_map_entry(&names->index, name->text)->value = (uint32_t)names->all.count;
    return name;
}

const struct name *names_find(const struct name_table *names, const char *text)
{
    uint32_t number = name_map_get(&names->index, text);
    return number ? names->all.items[number - 1] : NULL;
}

size_t identifier_length(const char *text)
{
    const unsigned char *end = (const unsigned char *)text;
    while (isalnum(*end) || *end == '_' || *end == '$' || *end >= 0x80 ||
           (*end == '\\' && tolower(end[1]) == 'u'))
        end++;
    return (size_t)((const char *)end - text);
}

static size_t number_length(const char *text)
{
    size_t length = identifier_length(text);
    while (text[length] == '.' ||
           (text[length] == '\'' && isalnum((unsigned char)text[length + 1])))
        length += 1 + identifier_length(text + length + 1);
    return length;
}

static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] && text[length + 1] != '\n' ? 2 : 1;
    return length + (text[length] == text[0]);
}

// Of "TAG(text)TAG", which may span lines. 0 if it is not that.
static size_t raw_string_length(const char *text)
{
    enum { LONGEST_TAG = 16 };
    size_t tag = strcspn(text + 1, "( \n\"");
    if (tag > LONGEST_TAG || text[1 + tag] != '(')
        return 0;
    for (const char *end = text; (end = strchr(end + 1, ')'));)
        if (!strncmp(end + 1, text + 1, tag) && end[1 + tag] == '"')
            return (size_t)(end - text) + tag + 2;
    return 0;
}

static void read_token(struct name_table *names, struct token *token)
{
    const char *text = token->text;
    size_t length = identifier_length(text), raw = 0;
    if (text[length] == '"' && strspn(text, "LUu8") + 1 == length && text[length - 1] == 'R')
        raw = raw_string_length(text + length);
    token->kind = TOKEN_MARK;
    if (isdigit((unsigned char)*text)) {
        token->kind = TOKEN_NUMBER;
        length = number_length(text);
    } else if (raw) {
        token->kind = TOKEN_STRING;
        length += raw;
    } else if ((text[length] == '"' || text[length] == '\'') && strspn(text, "LUu8") == length) {
        token->kind = text[length] == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        length += quoted_length(text + length);
    } else if (length) {
        token->kind = TOKEN_NAME;
        token->name = names_intern(names, text, length);
    }
    token->length = length ? (uint32_t)length : 1;
}

static size_t splice_length(const char *at)
{
    return *at != '\\' ? 0 : at[1] == '\n' ? 2 : starts_with(at + 1, "\r\n") ? 3 : 0;
}

// Spaces, comments and splices, short of the line's end.
static char *after_blanks(char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (at[0] == '/' && at[1] == '*') {
            char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && *at != '\n')
                at += splice_length(at) ? splice_length(at) : 1;
        } else if (splice_length(at)) {
            at += splice_length(at);
        } else {
            return at;
        }
    }
}

static uint32_t count_newlines(const char *start, const char *end)
{
    uint32_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

char *tokens_add_line(token_list *tokens, struct name_table *names, char *line, struct token *place)
{
    for (char *at = line;;) {
        char *start = after_blanks(at);
        place->line += count_newlines(at, start);
        if (!*start || *start == '\n')
            return start;
        struct token token = *place;
        token.text = start;
        token.follows_space = start > at || at == line;
        read_token(names, &token);
        VEC_PUSH(*tokens, token);
        at = start + token.length;
        if (token.kind == TOKEN_STRING)
            place->line += count_newlines(start, at);
    }
}

void tokens_finish(token_list *tokens)
{
    AUTO_VEC VEC(uint32_t) open = {0};
    for (uint32_t at = 0; at < tokens->count; at++) {
        struct token *token = &tokens->items[at];
        if (is_mark(token, "([{")) {
            token->partner = (uint32_t)tokens->count;
            VEC_PUSH(open, at);
        } else if (is_mark(token, ")]}") && open.count) {
            tokens->items[VEC_POP(open)].partner = at;
        }
    }
    VEC_PUSH(*tokens, (struct token){.kind = TOKEN_END});
}

void tokens_spell(const token_list *tokens, struct token_range range, text_buffer *out)
{
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        text_append(out, token->follows_space ? " " : "");
        text_append_bytes(out, token->text, token->length);
    }
}

const char *tokens_text(struct arena *arena, const token_list *tokens, struct token_range range)
{
    AUTO_VEC text_buffer text = {0};
    tokens_spell(tokens, range, &text);
    return text_take(&text, arena);
}

size_t token_after(const token_list *tokens, size_t at)
{
    size_t last = tokens->items[at].partner ? tokens->items[at].partner : at;
    return last + (tokens->items[last].kind != TOKEN_END);
}

static bool starts_attribute(const struct token *token)
{
    return (keyword_of(token) == KEYWORD_ATTRIBUTE && is_mark(token + 1, "(")) ||
           (is_mark(token, "[") && is_mark(token + 1, "["));
}

size_t after_attributes(const token_list *tokens, size_t at)
{
    while (starts_attribute(&tokens->items[at]))
        at = token_after(tokens, at + (tokens->items[at].kind == TOKEN_NAME));
    return at;
}

bool is_one_of(const struct token *token, const char *words)
{
    if (!token->name)
        return false;
    const char *text = token->name->text;
    for (const char *at = words; (at = strstr(at + 1, text));)
        if (at[-1] == ' ' && at[strlen(text)] == ' ')
            return true;
    return false;
}
