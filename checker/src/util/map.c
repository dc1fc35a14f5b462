#include "util/map.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

void map_deinit(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

void map_clear(struct map *map)
{
    map->generation++;
    map->count = 0;
}

void map_grow(struct map *map)
{
    struct map older = *map;
    map->capacity = older.capacity ? 2 * older.capacity : 64;
    map->entries = allocate(map->capacity, sizeof *map->entries);
    map->generation = 1;
    map->shift = (uint8_t)(64 - __builtin_ctzll(map->capacity));
    for (size_t i = 0; i < older.capacity; i++) {
        const struct map_entry *entry = &older.entries[i];
        if (entry->generation == older.generation)
            *map_probe(map, entry->key) = (struct map_entry){entry->key, entry->value, 1};
    }
    free(older.entries);
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

uint64_t hash_string(const char *text)
{
    return text ? hash_bytes(text, strlen(text)) : 0;
}

void name_map_deinit(struct name_map *map)
{
    map_deinit(&map->by_hash);
    free(map->entries.items);
    *map = (struct name_map){0};
}

// Names whose hashes collide take the next free key, which is left in `key`.
static struct name_entry *find_name(const struct name_map *map, const char *name, uint64_t *key)
{
    uint32_t number;
    for (*key = hash_string(name); (number = map_get(&map->by_hash, *key)); ++*key)
        if (strcmp(map->entries.items[number - 1].name, name) == 0)
            return &map->entries.items[number - 1];
    return NULL;
}

uint32_t name_map_get(const struct name_map *map, const char *name)
{
    uint64_t key;
    const struct name_entry *entry = find_name(map, name, &key);
    return entry ? entry->value : 0;
}

struct name_entry *name_map_entry(struct name_map *map, const char *name)
{
    uint64_t key;
    struct name_entry *entry = find_name(map, name, &key);
    if (entry)
        return entry;
    VEC_PUSH(map->entries, (struct name_entry){.name = name});
    *map_slot(&map->by_hash, key) = (uint32_t)map->entries.count;
    return &VEC_LAST(map->entries);
}
