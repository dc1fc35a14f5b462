// Which file defines each import, now and in the old release.
#include "compare/program.h"

static const uint32_t end_of_run = UINT32_MAX;

static const struct import_match *matches_between(struct binder *binder,
                                                  const struct linkage *importer,
                                                  const struct linkage *provider)
{
    uint32_t *first = map_slot(&binder->first_matches,
                               hash_mix(hash_mix(0, (uintptr_t)importer), (uintptr_t)provider));
    if (!*first) {
        *first = (uint32_t)binder->matches.count + 1;
        for (uint32_t i = 0; i < importer->imports.count; i++) {
            const struct dynamic_symbol *found =
                linkage_resolve(provider, &importer->imports.items[i]);
            if (found)
                VEC_PUSH(binder->matches,
                         (struct import_match){i, (uint32_t)(found - provider->definitions.items)});
        }
        VEC_PUSH(binder->matches, (struct import_match){.import = end_of_run});
    }
    return &binder->matches.items[*first - 1];
}

// `bindings` are those of the importer. The first provider to define a symbol keeps it.
static void bind_to(struct binder *binder, const struct loaded_file *importer,
                    const struct loaded_file *provider, struct binding *bindings)
{
    const struct linkage *library = provider->linkage;
    if (importer->dependency && provider->dependency) {
        for (const struct import_match *match = matches_between(binder, importer->linkage, library);
             match->import != end_of_run; match++) {
            struct binding *binding = &bindings[match->import];
            if (!binding->provider) {
                binding->provider = provider;
                binding->definition = &library->definitions.items[match->definition];
            }
        }
        return;
    }
    for (struct binding *at = bindings; at < bindings + importer->linkage->imports.count; at++)
        if (!at->provider && !(provider == importer && at->import->copied) &&
            (at->definition = linkage_resolve(library, at->import)))
            at->provider = provider;
}

void bind_imports(struct binder *binder, const struct process_image *image)
{
    binding_list *bindings = &binder->bindings;
    bindings->count = 0;
    FOR_EACH (importer, image->scope) {
        size_t start = bindings->count;
        FOR_EACH (import, importer->linkage->imports)
            VEC_PUSH(*bindings, (struct binding){.importer = importer, .import = import});
        if (bindings->count > start)
            FOR_EACH (provider, image->scope)
                bind_to(binder, importer, provider, bindings->items + start);
    }
}

void binder_deinit(struct binder *binder)
{
    map_deinit(&binder->first_matches);
    free(binder->matches.items);
    free(binder->bindings.items);
}

static void note_first(struct name_map *map, const char *name, size_t number)
{
    struct name_entry *entry = name_map_entry(map, name);
    entry->value = entry->value ? entry->value : (uint32_t)number;
}

void old_release_add(struct old_release *release, const char *name, const struct part *names)
{
    VEC_PUSH(release->libraries, (struct old_library){name, names});
    note_first(&release->by_name, name, release->libraries.count);
    size_t known = release->by_symbol.entries.count;
    FOR_EACH (symbol, names->symbols)
        note_first(&release->by_symbol, symbol->name, release->libraries.count);
    for (size_t i = known; i < release->by_symbol.entries.count; i++)
        *map_slot(&release->by_hash, hash_string(release->by_symbol.entries.items[i].name)) =
            (uint32_t)i + 1;
}

void old_release_deinit(struct old_release *release)
{
    free(release->libraries.items);
    name_map_deinit(&release->by_name);
    name_map_deinit(&release->by_symbol);
    map_deinit(&release->by_hash);
}

const char *old_release_symbol_with(const struct old_release *release, uint64_t hash)
{
    uint32_t number = map_get(&release->by_hash, hash);
    return number ? release->by_symbol.entries.items[number - 1].name : NULL;
}

const struct old_library *old_release_find(const struct old_release *release, const char *symbol,
                                           const char *name)
{
    uint32_t first = name_map_get(&release->by_symbol, symbol);
    if (!first)
        return NULL;
    uint32_t named = name ? name_map_get(&release->by_name, name) : 0;
    bool has_it = named && part_find_symbol(release->libraries.items[named - 1].names, symbol);
    return &release->libraries.items[(has_it ? named : first) - 1];
}
