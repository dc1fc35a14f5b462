// Hash tables. A zeroed one is empty. Values are never 0, which stands for "absent".
#pragma once

#include <stdint.h>

#include "util/vec.h"

struct map_entry {
    uint64_t key;
    uint32_t value;
    uint32_t generation; // entries of an earlier generation are free, which makes clearing O(1)
};

struct map {
    struct map_entry *entries;
    size_t capacity, count;
    uint32_t generation;
    uint8_t shift; // leaves as many top bits of a product as index the entries
};

void map_deinit(struct map *map);
void map_clear(struct map *map);
void map_grow(struct map *map);

uint64_t hash_bytes(const void *bytes, size_t length);
uint64_t hash_string(const char *text);

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

static inline uint64_t key_of_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline struct map_entry *map_probe(const struct map *map, uint64_t key)
{
    for (size_t at = key * GOLDEN_RATIO >> map->shift;; at = (at + 1) & (map->capacity - 1)) {
        struct map_entry *entry = &map->entries[at];
        if (entry->generation != map->generation || entry->key == key)
            return entry;
    }
}

static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    if (!map->count)
        return 0;
    const struct map_entry *entry = map_probe(map, key);
    return entry->generation == map->generation ? entry->value : 0;
}

// The key's value, 0 if it is new. The pointer holds until the next key is added.
static inline uint32_t *map_slot(struct map *map, uint64_t key)
{
    if (2 * map->count >= map->capacity)
        map_grow(map);
    struct map_entry *entry = map_probe(map, key);
    if (entry->generation != map->generation) {
        *entry = (struct map_entry){.key = key, .generation = map->generation};
        map->count++;
    }
    return &entry->value;
}

struct name_entry {
    const char *name;
    uint32_t value;
};

// Keyed by strings, which it borrows.
struct name_map {
    struct map by_hash;
    VEC(struct name_entry) entries; // in the order of insertion
};

void name_map_deinit(struct name_map *map);
uint32_t name_map_get(const struct name_map *map, const char *name);
struct name_entry *name_map_entry(struct name_map *map, const char *name);
