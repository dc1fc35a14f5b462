#include "model/linkage.h"

uint32_t linkage_hash(const char *name)
{
    return (uint32_t)hash_string(name);
}

void linkage_index(struct linkage *linkage)
{
    // Sparse, since most lookups are for names that are not here.
    size_t count = 1;
    while (count < 4 * linkage->definitions.count)
        count *= 2;
    linkage->buckets = allocate(count, sizeof *linkage->buckets);
    linkage->bucket_mask = (uint32_t)count - 1;
    FOR_EACH (symbol, linkage->definitions) {
        uint32_t *bucket = &linkage->buckets[symbol->hash & linkage->bucket_mask];
        symbol->next_definition = *bucket;
        *bucket = (uint32_t)(symbol - linkage->definitions.items) + 1;
    }
}

// The first definition of that name, or with `after` the next.
static inline const struct dynamic_symbol *find_named(const struct linkage *linkage,
                                                      const char *name, uint32_t hash,
                                                      const struct dynamic_symbol *after)
{
    uint32_t next = after              ? after->next_definition
                    : linkage->buckets ? linkage->buckets[hash & linkage->bucket_mask]
                                       : 0;
    while (next) {
        const struct dynamic_symbol *found = &linkage->definitions.items[next - 1];
        if (found->hash == hash && strcmp(found->name, name) == 0)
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
    while ((found = find_named(library, import->name, import->hash, found))) {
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
    return find_named(linkage, name, linkage_hash(name), NULL);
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
