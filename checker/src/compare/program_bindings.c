// Which file defines each import, now and in the old release.
#include "compare/program.h"

static void bind_import(const struct process_image *image, struct binding *binding)
{
    FOR_EACH (file, image->scope) {
        if (binding->import->copied && file == binding->importer)
            continue;
        if ((binding->definition = linkage_resolve(file->linkage, binding->import))) {
            binding->provider = file;
            return;
        }
    }
}

void bind_imports(const struct process_image *image, binding_list *bindings)
{
    FOR_EACH (file, image->scope) {
        FOR_EACH (import, file->linkage->imports) {
            VEC_PUSH(*bindings, (struct binding){.importer = file, .import = import});
            bind_import(image, &VEC_LAST(*bindings));
        }
    }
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
    FOR_EACH (symbol, names->symbols)
        note_first(&release->by_symbol, symbol->name, release->libraries.count);
}

void old_release_deinit(struct old_release *release)
{
    free(release->libraries.items);
    name_map_deinit(&release->by_name);
    name_map_deinit(&release->by_symbol);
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
