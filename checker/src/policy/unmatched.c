#include "policy/unmatched.h"

#include "policy/ini_value.h"
#include "policy/subjects.h"

struct search {
    struct arena arena;
    struct glob_index index;
    struct map matched; // by list and glob
    size_t open[TOPIC_COUNT];
    bool was_seen[TOPIC_COUNT]; // never for macros, since those that match are not measured
};

static void see(struct search *search, enum topic topic, const char *name)
{
    if (!name || !search->open[topic])
        return;
    AUTO_VEC glob_ids ids = {0};
    glob_index_find(&search->index, topic, name, &ids);
    FOR_EACH (id, ids) {
        uint32_t *matched = map_slot(&search->matched, *id);
        search->open[topic] -= !*matched;
        *matched = 1;
    }
}

// The members of an anonymous member count as its holder's.
static void see_type(struct search *search, const struct type_table *table, type_id id)
{
    const char *name = type_at(table, id)->name;
    see(search, TOPIC_TYPE, name);
    AUTO_VEC type_list pending = {0};
    CLEANUP(map_deinit) struct map seen = {0};
    VEC_PUSH(pending, id);
    while (pending.count) {
        const struct type *type = type_resolved(table, VEC_POP(pending));
        FOR_EACH (member, type->members) {
            see(search, type->kind == TYPE_ENUM ? TOPIC_ENUMERATOR : TOPIC_MEMBER, member->name);
            if (!search->open[TOPIC_MEMBER])
                continue;
            if (member->name)
                see(search, TOPIC_MEMBER,
                    arena_printf(&search->arena, "%s.%s", name, member->name));
            else if (member->role == ROLE_FIELD && !(*map_slot(&seen, member->type))++)
                VEC_PUSH(pending, member->type);
        }
    }
}

static void see_export(struct search *search, const struct symbol *symbol)
{
    see(search, TOPIC_EXPORT, symbol->name);
    if (!search->open[TOPIC_EXPORT])
        return;
    const char *source = source_name_of(&search->arena, symbol->name);
    see(search, TOPIC_EXPORT, source);
    source = canonical_name(&search->arena, source);
    see(search, TOPIC_EXPORT, source);
    see(search, TOPIC_EXPORT, without_parameters(&search->arena, source));
    if (symbol->version)
        see(search, TOPIC_EXPORT,
            arena_printf(&search->arena, "%s@%s", symbol->name, symbol->version));
}

static void see_model(struct search *search, const struct model *model)
{
    search->was_seen[TOPIC_EXPORT] |= model->exports.present;
    FOR_EACH (symbol, model->exports.symbols)
        see_export(search, symbol);
    FOR_EACH (constant, model->headers.constants)
        see(search, TOPIC_ENUMERATOR, constant->name);
    for (const struct part *part = model->parts; part < model->parts + PART_COUNT; part++) {
        for (enum topic topic = TOPIC_TYPE; topic <= TOPIC_ENUMERATOR; topic++)
            search->was_seen[topic] |= part->named.count > 0;
        FOR_EACH (id, part->named)
            see_type(search, &part->table, *id);
    }
}

static void note_list(const struct config *config, struct search *search, uint32_t list,
                      struct section *section)
{
    static const char *const nouns[TOPIC_COUNT] = {"export", "public type",
                                                   "member of a public type", "enumerator"};
    const string_list *globs = public_globs(&config->patterns, &public_keys[list]);
    AUTO_VEC text_buffer names = {0};
    for (uint32_t i = 0; i < globs->count; i++)
        if (!map_get(&search->matched, key_of_pair(list, i)))
            text_printf(&names, "%s%s", names.count ? ", " : "",
                        name_of_glob(&search->arena, globs->items[i]));
    if (names.count && search->was_seen[public_keys[list].topic])
        VEC_PUSH(section->notes,
                 arena_printf(&section->comparison.arena, "%s: in [public] %s, no %s matches %s",
                              config->path, public_keys[list].name, nouns[public_keys[list].topic],
                              names.items));
}

void note_unmatched_globs(const struct config *config, const model_list *models,
                          struct section *section)
{
    struct search search = {0};
    for (uint32_t list = 0; list < public_key_count; list++) {
        const string_list *globs = public_globs(&config->patterns, &public_keys[list]);
        search.open[public_keys[list].topic] += globs->count;
        for (uint32_t i = 0; i < globs->count; i++)
            glob_index_add(&search.index, public_keys[list].topic, globs->items[i],
                           key_of_pair(list, i));
    }
    for (size_t i = 0; search.index.globs.count && i < models->count; i++)
        see_model(&search, models->items[i]);
    for (uint32_t list = 0; list < public_key_count; list++)
        note_list(config, &search, list, section);
    glob_index_deinit(&search.index);
    map_deinit(&search.matched);
    arena_deinit(&search.arena);
}
