#include "policy/regex_globs.h"

#include <ctype.h>

#include "policy/ini_value.h"

enum { MOST_GLOBS = 256, DEEPEST_GROUP = 16, LONGEST_REGEX = 1000 };

// While globs are being built, these stand for ^ and $.
#define START "\x01"
#define END "\x02"

struct translation {
    struct arena *arena;
    const char *at;
    unsigned depth;
};

static bool read_alternatives(struct translation *translation, string_list *globs);

static bool read_bracket(struct translation *translation, string_list *choices)
{
    const char *open = translation->at, *at = open + 1;
    bool negated = *at == '^';
    at += negated;
    for (at += *at == ']'; *at && *at != ']'; at++)
        if (starts_with(at, "[:") && strstr(at, ":]"))
            at = strstr(at, ":]") + 1;
    // These two mean something else in a glob's brackets.
    if (!*at || open[1] == '!' || memchr(open, '\\', (size_t)(at - open)))
        return false;
    translation->at = at + 1;
    const char *rest = open + 1 + negated;
    VEC_PUSH(*choices, arena_printf(translation->arena, "[%s%.*s]", negated ? "!" : "",
                                    (int)(at - rest), rest));
    return true;
}

static bool read_atom(struct translation *translation, string_list *choices)
{
    if (*translation->at == '[')
        return read_bracket(translation, choices);
    char first = *translation->at++;
    if (first == '(') {
        translation->depth++;
        bool was_read =
            translation->depth <= DEEPEST_GROUP && read_alternatives(translation, choices);
        translation->depth--;
        return was_read && *translation->at++ == ')';
    }
    if (strchr("*+?{" START END, first) ||
        (first == '\\' &&
         (!ispunct((unsigned char)*translation->at) || strchr("<>`'", *translation->at))))
        return false;
    char literal[] = {first, '\0'};
    if (first == '\\')
        literal[0] = *translation->at++;
    VEC_PUSH(*choices, first == '.'   ? "?"
                       : first == '^' ? START
                       : first == '$' ? END
                                      : glob_of_name(translation->arena, literal));
    return true;
}

static bool read_piece(struct translation *translation, string_list *choices)
{
    if (!read_atom(translation, choices))
        return false;
    char repeat = *translation->at;
    if (!repeat || !strchr("*+?", repeat))
        return true;
    translation->at++;
    if (repeat == '?') {
        VEC_PUSH(*choices, "");
        return true;
    }
    if (choices->count != 1 || !same_text(choices->items[0], "?"))
        return false;
    choices->items[0] = repeat == '*' ? "*" : "?*";
    return true;
}

static bool read_sequence(struct translation *translation, string_list *globs)
{
    AUTO_VEC string_list so_far = {0};
    VEC_PUSH(so_far, "");
    while (*translation->at && !strchr("|)", *translation->at)) {
        AUTO_VEC string_list choices = {0};
        if (!read_piece(translation, &choices) || so_far.count * choices.count > MOST_GLOBS)
            return false;
        string_list longer = {0};
        FOR_EACH (start, so_far)
            FOR_EACH (choice, choices)
                VEC_PUSH(longer, arena_printf(translation->arena, "%s%s", *start, *choice));
        free(so_far.items);
        so_far = longer;
    }
    FOR_EACH (glob, so_far)
        VEC_PUSH(*globs, *glob);
    return globs->count <= MOST_GLOBS;
}

static bool read_alternatives(struct translation *translation, string_list *globs)
{
    while (read_sequence(translation, globs)) {
        if (*translation->at != '|')
            return true;
        translation->at++;
    }
    return false;
}

// An end without an anchor may be anywhere in the text. NULL for an anchor in the middle.
static const char *apply_anchors(struct arena *arena, const char *glob)
{
    bool at_start = starts_with(glob, START), at_end = ends_with(glob, END);
    const char *middle = arena_substring(arena, glob + at_start, strlen(glob) - at_start - at_end);
    if (strpbrk(middle, START END))
        return NULL;
    bool ends_open = ends_with(middle, "*") && !ends_with(middle, "\\*");
    return arena_printf(arena, "%s%s%s", at_start || *middle == '*' ? "" : "*", middle,
                        at_end || ends_open ? "" : "*");
}

bool regex_to_globs(struct arena *arena, const char *regex, string_list *globs)
{
    struct translation translation = {.arena = arena, .at = regex};
    AUTO_VEC string_list anchored = {0};
    if (strlen(regex) > LONGEST_REGEX || !read_alternatives(&translation, &anchored) ||
        *translation.at)
        return false;
    FOR_EACH (glob, anchored) {
        const char *whole = apply_anchors(arena, *glob);
        if (!whole)
            return false;
        VEC_PUSH(*globs, whole);
    }
    return true;
}
