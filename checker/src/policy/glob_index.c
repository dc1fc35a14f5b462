#include "policy/glob_index.h"

#include <fnmatch.h>

enum place { PLACE_WHOLE, PLACE_START, PLACE_END, PLACE_COUNT };

void glob_index_deinit(struct glob_index *index)
{
    free(index->globs.items);
    free(index->anchors.items);
    map_deinit(&index->first_by_key);
    map_deinit(&index->known_anchors);
}

static uint64_t key_of(uint64_t group, enum place place, const char *text, size_t length)
{
    return hash_mix(hash_mix(hash_bytes(text, length), place), group);
}

// Leaves in `plain` the longer of the texts before the first wildcard and after the last.
static enum place find_anchor(const char *glob, text_buffer *plain)
{
    size_t first = SIZE_MAX, last = 0;
    text_append(plain, "");
    for (; *glob; glob++) {
        bool is_wildcard = strchr(first == SIZE_MAX ? "*?[" : "*?[]", *glob) != NULL;
        if (is_wildcard) {
            last = plain->count;
            first = first == SIZE_MAX ? last : first;
        } else {
            glob += *glob == '\\' && glob[1];
            text_append_bytes(plain, glob, 1);
        }
    }
    if (first == SIZE_MAX)
        return PLACE_WHOLE;
    if (first >= plain->count - last) {
        plain->count = first;
        return PLACE_START;
    }
    plain->count -= last;
    memmove(plain->items, plain->items + last, plain->count);
    return PLACE_END;
}

void glob_index_add(struct glob_index *index, uint64_t group, const char *glob, uint64_t id)
{
    AUTO_VEC text_buffer plain = {0};
    enum place place = find_anchor(glob, &plain);
    uint64_t anchor = (place == PLACE_WHOLE ? 0 : plain.count) * PLACE_COUNT + place;
    if (!(*map_slot(&index->known_anchors, anchor))++)
        VEC_PUSH(index->anchors, anchor);
    uint32_t *first =
        map_slot(&index->first_by_key, key_of(group, place, plain.items, plain.count));
    VEC_PUSH(index->globs, (struct indexed_glob){glob, id, *first});
    *first = (uint32_t)index->globs.count;
}

void glob_index_find(const struct glob_index *index, uint64_t group, const char *text,
                     glob_ids *ids)
{
    size_t whole = strlen(text);
    FOR_EACH (anchor, index->anchors) {
        enum place place = *anchor % PLACE_COUNT;
        size_t length = place == PLACE_WHOLE ? whole : *anchor / PLACE_COUNT;
        if (length > whole)
            continue;
        uint64_t key =
            key_of(group, place, place == PLACE_END ? text + whole - length : text, length);
        for (uint32_t number = map_get(&index->first_by_key, key); number;) {
            const struct indexed_glob *candidate = &index->globs.items[number - 1];
            if (fnmatch(candidate->glob, text, 0) == 0)
                VEC_PUSH(*ids, candidate->id);
            number = candidate->next;
        }
    }
}
