#include "headers/words.h"

#include "util/file.h"

enum { FILE_SIZE_LIMIT = 64 * 1024 * 1024 };

void collect_words(const char *path, struct arena *arena, struct name_map *words)
{
    AUTO_VEC text_buffer text = {0};
    struct error not_a_header;
    if (!read_text_file(path, FILE_SIZE_LIMIT, &text, &not_a_header))
        return;
    char *end = text.items + text.count;
    for (char *word = text.items; word < end; word += strlen(word) + 1) {
        word[strspn(word, WORD_CHARACTERS)] = '\0';
        if (*word && !name_map_get(words, word))
            name_map_entry(words, arena_string(arena, word))->value++;
    }
}

// Operators have no word, and go by their scopes.
static bool names_every_scope(struct arena *arena, const struct name_map *words, const char *symbol)
{
    const char *name = demangle_without_parameters(arena, symbol);
    for (; name && *name; name = name_scope(arena, name)) {
        struct qualified_name split = name_split(name);
        const char *stem = arena_substring(arena, split.last, split.stem_length);
        if (!name_map_get(words, stem + (*stem == '~')) && !starts_with(stem, "operator"))
            return false;
    }
    return name;
}

void mark_named_exports(const struct name_map *words, bool with_cxx, struct part *exports)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    for (size_t i = 0; words->entries.count && i < exports->symbols.count; i++) {
        struct symbol *symbol = &exports->symbols.items[i];
        symbol->forced_public |=
            name_map_get(words, symbol->name) ||
            (with_cxx && symbol_language(symbol->name) == LANGUAGE_CXX && !symbol->is_internal &&
             names_every_scope(&arena, words, symbol->name));
    }
}
