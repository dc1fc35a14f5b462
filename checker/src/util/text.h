// Strings: lists, patterns, near matches and a buffer to build them in.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "util/vec.h"

// Borrows its strings.
typedef VEC(const char *) string_list;

// NULL equals NULL, and sorts first.
int compare_text(const char *a, const char *b);
int compare_text_pointers(const void *a, const void *b);

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static inline bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);
bool matches_any(const string_list *globs, const char *text);

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
size_t edit_distance(const char *a, const char *b);
// The candidate that `word` is most likely a slip for, or NULL if none is close.
const char *nearest_word(const char *word, const char *const *candidates, size_t count);

// `items` is NUL-terminated once anything has been appended.
typedef VEC(char) text_buffer;

void text_append_bytes(text_buffer *buffer, const char *bytes, size_t length);
void text_append(text_buffer *buffer, const char *text);
void text_printf(text_buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
// Copies the text to the arena, and empties the buffer.
const char *text_take(text_buffer *buffer, struct arena *arena);
bool sorted_list_has(const string_list *list, const char *text);
