#include "model/linkage.h"

static uint16_t sieve_bits(uint64_t hash)
{
    return (uint16_t)(1U << (hash >> 60) | 1U << (hash >> 56 & 15));
}

void linkage_index(struct linkage *linkage)
{
    size_t count = 1;
    while (count < linkage->definitions.count)
        count *= 2;
    linkage->buckets = allocate(count, sizeof *linkage->buckets);
    linkage->sieve = allocate(count, sizeof *linkage->sieve);
    linkage->bucket_mask = count - 1;
    FOR_EACH (symbol, linkage->definitions) {
        size_t bucket = symbol->hash & linkage->bucket_mask;
        linkage->sieve[bucket] |= sieve_bits(symbol->hash);
        symbol->next_definition = linkage->buckets[bucket];
        linkage->buckets[bucket] = (uint32_t)(symbol - linkage->definitions.items) + 1;
    }
}

// The first definition of that name, or with `after` the next.
static inline const struct dynamic_symbol *find_named(const struct linkage *linkage, uint64_t hash,
                                                      const struct dynamic_symbol *after)
{
    size_t bucket = hash & linkage->bucket_mask;
    if (!linkage->sieve || (linkage->sieve[bucket] & sieve_bits(hash)) != sieve_bits(hash))
        return NULL;
    for (uint32_t next = after ? after->next_definition : linkage->buckets[bucket]; next;) {
        const struct dynamic_symbol *found = &linkage->definitions.items[next - 1];
        if (found->hash == hash)
            return found;
        next = found->next_definition;
    }
    return NULL;
}

// A reference with a version takes that version, or a symbol that has none. One without takes the
// library's first version, since it was linked before there were any, or else the default.
const struct dynamic_symbol *linkage_resolve(const struct linkage *library,
                                             const struct dynamic_symbol *import)
{
    const struct dynamic_symbol *found = NULL, *fallback = NULL;
    while ((found = find_named(library, import->hash, found))) {
        if (same_text(found->version, import->version) ||
            (!import->version && found->in_first_version))
            return found;
        if (!found->old_version && (!import->version || !found->version))
            fallback = found;
    }
    return fallback;
}

bool linkage_defines(const struct linkage *linkage, const char *name)
{
    return find_named(linkage, hash_string(name), NULL);
}

void linkage_deinit(struct linkage *linkage)
{
    free(linkage->needed.items);
    free(linkage->versions.items);
    free(linkage->filtees.items);
    free(linkage->version_needs.items);
    free(linkage->imports.items);
    free(linkage->definitions.items);
    free(linkage->buckets);
    free(linkage->sieve);
    free(linkage->path);
    free(linkage->strings);
    *linkage = (struct linkage){0};
}

const struct dependency *image_dependency(const struct process_image *image, const char *name)
{
    uint32_t number = name_map_get(&image->by_name, name);
    return number ? &image->dependencies.items[number - 1] : NULL;
}

const struct dependency *image_origin(const struct process_image *image,
                                      const struct loaded_file *file)
{
    return file->dependency ? &image->dependencies.items[file->dependency - 1] : NULL;
}

void image_deinit(struct process_image *image)
{
    free(image->dependencies.items);
    free(image->scope.items);
    name_map_deinit(&image->by_name);
}
