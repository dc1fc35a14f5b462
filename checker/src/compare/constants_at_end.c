#include "compare/constants_at_end.h"

#include "compare/values.h"

// As in "#define ATTR_MAX (__ATTR_MAX - 1)". If that one is no end marker, it has its own finding.
static bool follows_hidden_marker(struct differ *differ, const struct constant *older,
                                  const struct constant *newer)
{
    const char *hidden = arena_printf(differ->arena, "__%s", older->name);
    for (const char *name = hidden; name < hidden + 2; name++) {
        const struct constant *before = find_value(&differ->older, name);
        const struct constant *after = find_value(&differ->newer, name);
        if (before && after && after->value - before->value == newer->value - older->value)
            return true;
    }
    return false;
}

// As in "#define CODEC_MAX CODEC_XZ" or "#define NUM_CODECS (CODEC_XZ + 1)", where CODEC_XZ is new
// and the old value stood likewise by an enumerator that is still there.
static bool follows_addition(struct differ *differ, const struct type *type,
                             const struct constant *older, const struct constant *newer)
{
    for (uint64_t step = 0; step <= 1; step++) {
        bool was_last = false, is_last = false;
        FOR_EACH (enumerator, type->members) {
            if (enumerator->value != older->value - step &&
                enumerator->value != newer->value - step)
                continue;
            const struct constant *before = find_value(&differ->older, enumerator->name);
            if (!marks_end_of(older->name, enumerator->name) &&
                !(has_own_name(type) && marks_end_of(older->name, type->name)))
                continue;
            bool is_marker = is_end_marker_name(differ->patterns, enumerator->name);
            was_last |= before && before->value == older->value - step &&
                        (is_marker || before->value == enumerator->value);
            is_last |= enumerator->value == newer->value - step && (!before || is_marker);
        }
        if (was_last && is_last)
            return true;
    }
    return false;
}

// The same among macros, which no enum groups: they must share a word besides the library's name,
// and the new one must come right after another.
static bool follows_macros(struct differ *differ, const struct constant *older,
                           const struct constant *newer)
{
    if (marks_end_of(older->name,
                     arena_substring(differ->arena, older->name, strcspn(older->name, "_"))))
        return false;
    for (uint64_t step = 0; step <= 1; step++) {
        bool was_last = false, is_last = false, has_neighbour = false;
        FOR_EACH (other, differ->newer.part->constants) {
            uint64_t marker = other->value + step;
            if (other->kind != CONSTANT_INTEGER || same_text(other->name, older->name) ||
                (marker != older->value && newer->value - marker > 1) ||
                !marks_end_of(older->name, other->name))
                continue;
            bool is_new = !find_value(&differ->older, other->name);
            was_last |= !is_new && marker == older->value;
            is_last |= is_new && marker == newer->value;
            has_neighbour |= marker + 1 == newer->value ||
                             (ends_with(older->name, "BIT") && 2 * marker == newer->value);
        }
        if (was_last && is_last && has_neighbour)
            return true;
    }
    return false;
}

static bool has_sibling(struct differ *differ, const char *stem, const char *word)
{
    return find_value(&differ->older, arena_printf(differ->arena, "%s%s", stem, word));
}

bool is_real_end(struct differ *differ, const char *name, const char *previous)
{
    if (differ->patterns->end_markers.count || !ends_with(name, "_END"))
        return false;
    const char *stem = arena_substring(differ->arena, name, strlen(name) - strlen("END"));
    return has_sibling(differ, stem, "CUR") ||
           (previous && !starts_with(previous, stem) && strchr(stem, '_') != strrchr(stem, '_') &&
            (has_sibling(differ, stem, "START") || has_sibling(differ, stem, "BEGIN")));
}

bool is_widened_mask(struct differ *differ, const struct constant *older,
                     const struct constant *newer)
{
    if (differ->patterns->end_markers.count || !ends_with(older->name, "_ALL") || !older->value ||
        older->value & ~newer->value || !find_value(&differ->newer, older->name))
        return false;
    size_t stem = strlen(older->name) - strlen("ALL");
    uint64_t old_bits = 0, new_bits = 0;
    FOR_EACH (flag, differ->newer.values.values)
        if (!strncmp(flag->name, older->name, stem) && !(flag->value & (flag->value - 1)))
            *(find_value(&differ->older, flag->name) ? &old_bits : &new_bits) |= flag->value;
    return old_bits == older->value && (old_bits | new_bits) == newer->value;
}

bool is_moved_end_marker(struct differ *differ, const struct constant *older,
                         const struct constant *newer)
{
    if (is_widened_mask(differ, older, newer))
        return true;
    if (!is_end_marker_name(differ->patterns, older->name) ||
        is_real_end(differ, older->name, NULL))
        return false;
    if (follows_hidden_marker(differ, older, newer))
        return true;
    FOR_EACH (id, differ->newer.part->named) {
        const struct type *type = type_at(differ->newer.table, *id);
        if (type->kind == TYPE_ENUM && !(type->flags & FLAG_INCOMPLETE) &&
            newer->value > older->value && follows_addition(differ, type, older, newer))
            return true;
    }
    return newer->value > older->value && follows_macros(differ, older, newer);
}
