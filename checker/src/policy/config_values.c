#include "policy/config_values.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "util/path.h"

bool fail_unknown(const char *what, const char *word, const string_list *known, struct error *error)
{
    const char *nearest = nearest_word(word, known->items, known->count);
    if (nearest)
        return FAIL(error, "unknown %s \"%s\"; did you mean \"%s\"?", what, word, nearest);
    AUTO_VEC text_buffer choices = {0};
    FOR_EACH (choice, *known)
        text_printf(&choices, "%s%s", choices.count ? ", " : "", *choice);
    return FAIL(error, "unknown %s \"%s\"; choose from %s", what, word, choices.items);
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

bool is_identifier(const char *text)
{
    return *text && !text[identifier_length(text)];
}

bool parse_size(const char *text, uint64_t *size, struct error *error)
{
    bool hexadecimal = strncasecmp(text, "0x", 2) == 0;
    char *end;
    errno = 0;
    *size = strtoull(text, &end, hexadecimal ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || errno || !*size)
        return FAIL(error, "\"%s\" is not a positive number of bytes, such as 512", text);
    return hexadecimal || *text != '0' ||
           FAIL(error, "%s could be octal or decimal; leave out the leading zero", text);
}

bool check_date(const char *text, struct error *error)
{
    struct tm day = {0};
    char normal[32] = "";
    if (strptime(text, "%Y-%m-%d", &day) && timegm(&day) != -1)
        (void)strftime(normal, sizeof normal, "%F", &day);
    return (strlen(text) == strlen("YYYY-MM-DD") && same_text(normal, text)) ||
           FAIL(error, "\"%s\" is not a date in the form YYYY-MM-DD", text);
}

bool parse_switch(const char *text, bool *value, struct error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = i % 2;
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return FAIL(error, "\"%s\" is neither yes nor no", text);
}

bool parse_language(const char *text, enum language *language, struct error *error)
{
    *language = strcasecmp(text, "c++") == 0 ? LANGUAGE_CXX : LANGUAGE_C;
    return *language == LANGUAGE_CXX || strcasecmp(text, "c") == 0 ||
           FAIL(error, "\"%s\" is neither c nor c++", text);
}

bool parse_rule(const char *text, enum rule_id *rule, struct error *error)
{
    if (rule_find(text, rule))
        return (*rule != RULE_WAIVER_EXPIRED && *rule != RULE_WAIVER_STALE) ||
               FAIL(error, "%s cannot be waived; change or delete the waiver it is about", text);
    AUTO_VEC string_list ids = {0};
    for (size_t i = 0; i < RULE_COUNT; i++)
        VEC_PUSH(ids, rules[i].id);
    return fail_unknown("rule", text, &ids, error);
}

bool parse_type(struct arena *arena, const char *text, const char **type, struct error *error)
{
    *type = canonical_name(arena, without_keyword(text));
    // What follows a name may be template arguments or a scope, but not another name.
    size_t depth = 0;
    bool is_one = identifier_length(*type) > 0;
    for (const char *at = *type; *at && is_one; at++) {
        depth += (*at == '<') - (*at == '>');
        is_one = depth || isalnum((unsigned char)*at) || strchr("_$:>", *at);
    }
    return (is_one && !depth) || FAIL(error, "\"%s\" is not one tag or typedef", text);
}

bool parse_prose(struct arena *arena, const char *text, const char **prose, struct error *error)
{
    if (!text[strspn(text, "\"' ")])
        return FAIL(error, "say why this change harms no one");
    const char *key = strstr(text, "expires");
    if (key && key[strlen("expires") + strspn(key + strlen("expires"), " \t")] == '=')
        return FAIL(error, "put expires on a line of its own");
    if (*text == '"' && strchr(text + 1, '"') == text + strlen(text) - 1)
        text = arena_substring(arena, text + 1, strlen(text) - 2);
    *prose = *prose ? arena_printf(arena, "%s %s", *prose, text) : text;
    return true;
}

void add_types(struct arena *arena, const string_list *items, string_list *types)
{
    static const char *const keywords[] = {"struct", "union", "enum", "class"};
    for (size_t i = 0; i < items->count; i++) {
        bool is_keyword = false;
        for (size_t j = 0; j < COUNT_OF(keywords); j++)
            is_keyword = is_keyword || same_text(items->items[i], keywords[j]);
        i += is_keyword && i + 1 < items->count;
        const char *glob = without_keyword(items->items[i]);
        VEC_PUSH(*types, strchr(glob, '<') ? canonical_name(arena, glob) : glob);
    }
}

void add_paths(struct arena *arena, const char *folder, const char *item, bool are_headers,
               string_list *paths)
{
    bool is_one = access(path_join(arena, folder, item), F_OK) == 0;
    do {
        size_t length = is_one ? strlen(item) : strcspn(item, ",");
        const char *name = arena_substring(arena, item, length);
        const char *path = path_join(arena, folder, name);
        // A header that is not beside the config is left for the include folders to find.
        VEC_PUSH(*paths, !are_headers || access(path, F_OK) == 0 ? path : name);
        item += length + strspn(item + length, ",");
    } while (*item);
}

// Whether the comma in "A=1,B" or "A=x,B=y" is more likely between two macros than in a value.
static bool may_hide_a_macro(const char *value)
{
    for (const char *at = value; (at = strpbrk(at, ",({\"'")) && *at == ','; at++) {
        size_t name = identifier_length(at + 1);
        if (name && (at[1 + name] == '=' || isdigit((unsigned char)*value)))
            return true;
    }
    return false;
}

bool add_defines(struct arena *arena, const char *item, bool is_quoted, string_list *defines,
                 struct error *error)
{
    for (size_t length; item[length = identifier_length(item)] == ',' && length; item += length + 1)
        VEC_PUSH(*defines, arena_substring(arena, item, length));
    if (!identifier_length(item) && !(*item & 0x80))
        return FAIL(error, "\"%s\" is not NAME or NAME=VALUE, without -D or spaces", item);
    const char *value = strchr(item, '=');
    if (!is_quoted && value && item + identifier_length(item) == value &&
        may_hide_a_macro(value + 1))
        return FAIL(error,
                    "is \"%s\" one macro or several? Put a space after each comma between macros, "
                    "or a backslash before one in a value",
                    item);
    VEC_PUSH(*defines, item);
    return true;
}
