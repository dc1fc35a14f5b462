#include "report/catalogue.h"

#include <fnmatch.h>

#include "policy/pads.h"
#include "report/wording.h"

enum { NEAR_MATCHES = 5 };
enum listing { LISTED = 1, FOUND_ON_REQUEST };

static const enum part_kind search_order[PART_COUNT] = {PART_LAYOUTS, PART_EXPORTS, PART_HEADERS};

// The members of an anonymous member are shown as its owner's.
static void index_names(struct name_map *names, const struct part *part)
{
    const struct type_table *table = &part->table;
    AUTO_FREE bool *inlined = allocate(table->types.count, sizeof *inlined);
    FOR_EACH (id, part->named)
        if (is_complete_record(type_at(table, *id)))
            FOR_EACH (member, type_at(table, *id)->members)
                inlined[member->type] |= !member->name;
    FOR_EACH (id, part->named) {
        const struct type *type = type_at(table, *id);
        if (!is_complete_record(type_resolved(table, *id)))
            continue;
        struct name_entry *entry = name_map_entry(names, type->name);
        bool listed = is_record(type) && !(inlined[*id] && type->flags & FLAG_ANONYMOUS);
        entry->value = listed || entry->value == LISTED ? LISTED : FOUND_ON_REQUEST;
    }
}

void catalogue_index(struct catalogue *catalogue)
{
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++) {
        pad_index_init(&catalogue->pads[kind], &catalogue->model.parts[kind].table);
        index_names(&catalogue->names, &catalogue->model.parts[kind]);
    }
}

void catalogue_deinit(struct catalogue *catalogue)
{
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++)
        pad_index_deinit(&catalogue->pads[kind]);
    name_map_deinit(&catalogue->names);
    model_deinit(&catalogue->model);
    *catalogue = (struct catalogue){0};
}

// A baseline may track a struct in one part, and have its wrapper only in another.
static uint64_t limit_in_other_parts(const struct catalogue *catalogue, enum part_kind home,
                                     const struct type *record)
{
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++) {
        const struct part *part = &catalogue->model.parts[kind];
        if (kind == home || !part->present)
            continue;
        struct type_range namesakes = part_find_types(part, record->name);
        FOR_EACH (id, namesakes) {
            const struct padding *padding = pad_index_find(&catalogue->pads[kind], *id);
            if (padding && padding->wrapper && padding->used == record->size)
                return padding->limit;
        }
    }
    return 0;
}

static struct padding padding_of(const struct catalogue *catalogue, enum part_kind kind, type_id id)
{
    const struct part *part = &catalogue->model.parts[kind];
    const struct type *record = type_at(&part->table, id);
    const struct padding *found = pad_index_find(&catalogue->pads[kind], id);
    uint64_t budget = catalogue->config ? pad_limit_for(catalogue->config, part, id) : 0;
    if (found && (!budget || budget == found->limit))
        return *found;
    return (struct padding){id, NO_TYPE, record->size,
                            budget ? budget : limit_in_other_parts(catalogue, kind, record)};
}

// A library's debug information leaves alignment to be inferred, where headers have the compiler's.
static bool headers_know_better(const struct model *model, const char *name,
                                const type_list *exported)
{
    AUTO_VEC type_list declared = {0};
    if (model->headers.present)
        part_find_records(&model->headers, name, &declared);
    if (declared.count != 1 || exported->count != 1)
        return false;
    const struct type *a = type_at(&model->headers.table, declared.items[0]);
    const struct type *b = type_at(&model->exports.table, exported->items[0]);
    return a->size == b->size && a->members.count == b->members.count &&
           a->alignment != b->alignment;
}

void catalogue_find(const struct catalogue *catalogue, const char *name, record_list *records)
{
    AUTO_VEC type_list ids = {0};
    for (size_t i = 0; i < PART_COUNT && !ids.count; i++) {
        enum part_kind kind = search_order[i];
        const struct part *part = &catalogue->model.parts[kind];
        if (part->present)
            part_find_records(part, name, &ids);
        if (kind == PART_EXPORTS && headers_know_better(&catalogue->model, name, &ids))
            ids.count = 0;
        for (size_t at = 0; at < ids.count; at++)
            VEC_PUSH(*records, (struct shown_record){
                                   without_keyword(name), &part->table, ids.items[at],
                                   padding_of(catalogue, kind, ids.items[at]), at + 1, ids.count});
    }
}

void catalogue_list(const struct catalogue *catalogue, const char *glob, string_list *names)
{
    FOR_EACH (entry, catalogue->names.entries)
        if (entry->value == LISTED &&
            (!glob || fnmatch(without_keyword(glob), entry->name, 0) == 0))
            VEC_PUSH(*names, entry->name);
}

struct candidate {
    const char *name;
    size_t distance;
};

static int nearest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->distance != b->distance ? ORDER(a->distance, b->distance) : strcmp(a->name, b->name);
}

// Slips of the keyboard, and then names that the word is a part of.
static void find_near_names(const struct catalogue *catalogues, size_t count, const char *word,
                            string_list *names)
{
    size_t slips = strlen(word) / 4 + 1;
    AUTO_VEC VEC(struct candidate) candidates = {0};
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (entry, catalogues[i].names.entries) {
            size_t distance = edit_distance(word, entry->name);
            if (distance <= slips || (strlen(word) > 2 && strcasestr(entry->name, word)))
                VEC_PUSH(candidates, (struct candidate){entry->name, distance});
        }
    }
    VEC_SORT(candidates, nearest_first);
    FOR_EACH (candidate, candidates)
        if (names->count < NEAR_MATCHES &&
            (!names->count || !same_text(VEC_LAST(*names), candidate->name)))
            VEC_PUSH(*names, candidate->name);
}

static const struct type *find_any_type(const struct model *model, const char *name)
{
    for (const struct part *part = model->parts; part < model->parts + PART_COUNT; part++) {
        struct type_range found =
            part->present ? part_find_types(part, name) : (struct type_range){0};
        if (found.count)
            return type_resolved(&part->table, found.items[0]);
    }
    return NULL;
}

bool catalogue_explain_absence(const struct catalogue *catalogues, size_t count, const char *name,
                               struct error *error)
{
    const char *word = without_keyword(name);
    const struct type *type = find_any_type(&catalogues[count - 1].model, word);
    if (type && is_complete_record(type))
        return FAIL(error, "%s is a %s", word, kind_keyword(type->kind));
    if (type && is_record(type))
        return FAIL(error, "%s is only declared here, so it has no layout", name);
    if (type)
        return FAIL(error, "%s is not a struct or union", word);
    AUTO_VEC string_list near = {0};
    find_near_names(catalogues, count, word, &near);
    if (!near.count)
        return FAIL(error, "no struct or union is named %s; `abigate layout --sizes` lists them",
                    word);
    CLEANUP(arena_deinit) struct arena arena = {0};
    return FAIL(error, "no struct or union is named %s; did you mean %s?", word,
                list_names(&arena, &near, SIZE_MAX));
}

static uint64_t hash_of_members(const struct shown_record *record)
{
    uint64_t hash = 0;
    FOR_EACH (member, type_at(record->table, record->id)->members)
        hash = hash_mix(hash, hash_string(member->name ? member->name : ""));
    return hash;
}

void pair_definitions(const record_list *older, const record_list *newer, pair_list *pairs)
{
    // Chains of the old definitions that have the same members, numbered from 1.
    CLEANUP(map_deinit) struct map first_alike = {0};
    AUTO_FREE uint32_t *next_alike = allocate(older->count + 1, sizeof *next_alike);
    for (uint32_t number = (uint32_t)older->count; number; number--) {
        uint32_t *first = map_slot(&first_alike, hash_of_members(&older->items[number - 1]));
        next_alike[number] = *first;
        *first = number;
    }
    AUTO_FREE bool *taken = allocate(older->count, sizeof *taken);
    size_t open = pairs->count;
    FOR_EACH (record, *newer) {
        struct record_pair pair = {.newer = *record};
        uint32_t *first = map_slot(&first_alike, hash_of_members(record));
        if (*first) {
            pair.older = older->items[*first - 1];
            taken[*first - 1] = true;
            *first = next_alike[*first];
        }
        VEC_PUSH(*pairs, pair);
    }
    for (size_t i = 0; i < older->count; i++) {
        if (taken[i])
            continue;
        while (open < pairs->count && pairs->items[open].older.id)
            open++;
        if (open == pairs->count)
            VEC_PUSH(*pairs, (struct record_pair){0});
        pairs->items[open].older = older->items[i];
    }
}
