#include "util/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/param.h>

// Longer names are compared by their start, which keeps a suggestion cheap.
enum { EDIT_DISTANCE_LENGTH = 127 };

int compare_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : ORDER(a != NULL, b != NULL);
}

int compare_text_pointers(const void *a, const void *b)
{
    return compare_text(*(const char *const *)a, *(const char *const *)b);
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

// Most globs differ from the text before their first wildcard, which fnmatch is slow to find.
static bool starts_alike(const char *glob, const char *text)
{
    while (*glob && *glob == *text && *glob != '[' && *glob != '\\' && *glob != '*')
        glob++, text++;
    return *glob == *text || *glob == '*' || *glob == '?' || *glob == '[' || *glob == '\\';
}

bool matches_any(const string_list *globs, const char *text)
{
    FOR_EACH (glob, *globs)
        if (starts_alike(*glob, text) && fnmatch(*glob, text, 0) == 0)
            return true;
    return false;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, EDIT_DISTANCE_LENGTH), columns = strnlen(b, EDIT_DISTANCE_LENGTH);
    int cost[EDIT_DISTANCE_LENGTH + 1][EDIT_DISTANCE_LENGTH + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return (size_t)cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *candidates, size_t count)
{
    const char *nearest = NULL;
    size_t least = strlen(word) / 2 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

void text_append_bytes(text_buffer *buffer, const char *bytes, size_t length)
{
    VEC_RESERVE(*buffer, length + 1);
    memcpy(buffer->items + buffer->count, bytes, length);
    buffer->count += length;
    buffer->items[buffer->count] = '\0';
}

void text_append(text_buffer *buffer, const char *text)
{
    text_append_bytes(buffer, text, strlen(text));
}

void text_printf(text_buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        VEC_RESERVE(*buffer, room);
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            buffer->count += length;
            return;
        }
        room = length + 1;
    }
}

const char *text_take(text_buffer *buffer, struct arena *arena)
{
    const char *text = arena_substring(arena, buffer->count ? buffer->items : "", buffer->count);
    buffer->count = 0;
    return text;
}

bool sorted_list_has(const string_list *list, const char *text)
{
    return list->count &&
           bsearch(&text, list->items, list->count, sizeof text, compare_text_pointers);
}
