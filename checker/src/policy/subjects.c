#include "policy/subjects.h"

#include <ctype.h>

#include "model/names.h"

static bool is_symbol_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           character & 0x80;
}

const char *readable_name(struct arena *arena, const char *text)
{
    if (!strstr(text, "_Z") && !strstr(text, "_MOD_"))
        return text;
    AUTO_VEC text_buffer readable = {0};
    bool changed = false;
    for (const char *at = text, *end; *at; at = end) {
        for (end = at + 1; is_symbol_character(*at) && is_symbol_character(*end);)
            end++;
        const char *word = *at == '_' ? arena_substring(arena, at, (size_t)(end - at)) : NULL;
        const char *source = word ? source_name_of(arena, word) : NULL;
        changed |= source != word;
        if (source)
            text_append(&readable, source);
        else
            text_append_bytes(&readable, at, (size_t)(end - at));
    }
    return changed ? text_take(&readable, arena) : text;
}

static bool is_scoped_or_template(const char *text)
{
    return strchr(text, '<') || strstr(text, "::");
}

const char *normal_subject(struct arena *arena, const char *text)
{
    if (starts_with(text, "class "))
        text = arena_printf(arena, "struct %s", without_keyword(text));
    size_t length = strcspn(text, "@");
    if (strcspn(text, "<([") >= length || (!strpbrk(text, "<(") && !strstr(text, "[abi:")))
        return text;
    // canonical_name leaves alone what has no template arguments, so this gives it an empty list.
    AUTO_VEC text_buffer name = {0};
    for (size_t at = 0; at < length; at++)
        text_append_bytes(&name, text + at, !starts_with(text + at, "\\[abi:"));
    text_append(&name, "<>");
    const char *normal = canonical_name(arena, name.items);
    return arena_printf(arena, "%.*s%s", (int)(strlen(normal) - strlen("<>")), normal,
                        text + length);
}

static void add_spelling(string_list *spellings, const char *text)
{
    FOR_EACH (known, *spellings)
        if (same_text(*known, text))
            return;
    VEC_PUSH(*spellings, text);
}

void subject_spellings(struct arena *arena, const char *subject, string_list *spellings)
{
    const char *readable = readable_name(arena, subject), *normal = normal_subject(arena, readable);
    add_spelling(spellings, subject);
    add_spelling(spellings, readable);
    add_spelling(spellings, normal);
    // C++ and Fortran name a type without a keyword.
    if (is_scoped_or_template(normal))
        add_spelling(spellings, without_keyword(normal));
}
