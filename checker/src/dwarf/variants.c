#include "dwarf/variants.h"

// The shallow types that refer to each type.
struct referrers {
    uint32_t *start; // by id, into `ids`
    type_id *ids;
};

struct refiner {
    struct variants *variants;
    struct referrers referrers;
    bool stop_at_pointers;
    type_list pending_tags;
    bool *is_pending;
    uint32_t *visited_in, walk_count;
};

static struct variant *variant_at(const struct variants *variants, uint32_t number)
{
    return &variants->list.items[number - 1];
}

static uint32_t add_variant(struct variants *variants, type_id tag, type_id definition)
{
    uint32_t *first = variants->first_variant;
    VEC_PUSH(variants->list,
             (struct variant){tag, definition, first[tag], first[definition], 0, 0});
    return first[tag] = first[definition] = (uint32_t)variants->list.count;
}

static void group_by_definition(struct variants *variants)
{
    size_t total = 0;
    for (size_t scope = 0; scope < variants->scope_count; scope++) {
        FOR_EACH (meaning, variants->scopes[scope].meanings) {
            meaning->variant = variants->first_variant[meaning->definition];
            if (!meaning->variant)
                meaning->variant = add_variant(variants, meaning->tag, meaning->definition);
            variant_at(variants, meaning->variant)->instance_count++;
        }
    }
    FOR_EACH (variant, variants->list) {
        variant->first_instance = total;
        total += variant->instance_count;
        variant->instance_count = 0;
    }
    variants->instances = allocate(total, sizeof *variants->instances);
    for (uint32_t scope = 0; scope < variants->scope_count; scope++) {
        for (uint32_t i = 0; i < variants->scopes[scope].meanings.count; i++) {
            struct variant *variant =
                variant_at(variants, variants->scopes[scope].meanings.items[i].variant);
            variants->instances[variant->first_instance + variant->instance_count++] =
                (struct instance){.scope = scope, .meaning = i};
        }
    }
}

static struct referrers find_referrers(const struct type_table *table)
{
    size_t count = table->types.count;
    struct referrers referrers = {.start = allocate(count + 1, sizeof *referrers.start)};
    FOR_EACH (type, table->types)
        for (size_t edge = 0; edge < edge_count(type); edge++)
            referrers.start[edge_at(type, edge)]++;
    for (size_t id = 1; id <= count; id++)
        referrers.start[id] += referrers.start[id - 1];
    referrers.ids = allocate(referrers.start[count], sizeof *referrers.ids);
    for (type_id id = 0; id < count; id++)
        for (size_t edge = 0; edge < edge_count(type_at(table, id)); edge++)
            referrers.ids[--referrers.start[edge_at(type_at(table, id), edge)]] = id;
    return referrers;
}

// Extends `reached` with all that refers to it, up to the definitions, which nothing refers to.
static void walk_referrers(struct refiner *refiner, type_list *reached, bool stop_at_pointers)
{
    const struct referrers *referrers = &refiner->referrers;
    uint32_t walk = ++refiner->walk_count;
    for (size_t i = 0; i < reached->count; i++) {
        type_id id = reached->items[i];
        for (uint32_t at = referrers->start[id]; at < referrers->start[id + 1]; at++) {
            type_id referrer = referrers->ids[at];
            bool stops = stop_at_pointers &&
                         type_at(refiner->variants->table, referrer)->kind == TYPE_POINTER;
            if (!stops && refiner->visited_in[referrer] != walk) {
                refiner->visited_in[referrer] = walk;
                VEC_PUSH(*reached, referrer);
            }
        }
    }
}

static bool has_several_variants(const struct variants *variants, type_id tag)
{
    uint32_t first = variants->first_variant[tag];
    return first && variant_at(variants, first)->next_of_tag;
}

uint32_t variant_in_scope(struct variants *variants, uint32_t scope, type_id tag)
{
    if (!has_several_variants(variants, tag))
        return variants->first_variant[tag];
    const struct scope *unit = &variants->scopes[scope];
    struct map *index = &variants->scope_indexes[scope];
    if (!index->count)
        for (uint32_t i = 0; i < unit->meanings.count; i++)
            *map_slot(index, unit->meanings.items[i].tag) = i + 1;
    uint32_t number = map_get(index, tag);
    return number ? unit->meanings.items[number - 1].variant : 0;
}

// Leaves in each instance's key what the tag means there. False if two of them disagree.
static bool find_agreement(struct variants *variants, uint32_t owner, type_id tag, uint32_t *agreed)
{
    const struct variant *variant = variant_at(variants, owner);
    bool agree = true;
    *agreed = 0;
    for (size_t i = 0; i < variant->instance_count; i++) {
        struct instance *instance = &variants->instances[variant->first_instance + i];
        instance->key = variant_in_scope(variants, instance->scope, tag);
        agree &= !*agreed || !instance->key || instance->key == *agreed;
        *agreed = *agreed ? *agreed : instance->key;
    }
    return agree;
}

uint32_t variant_in_variant(struct variants *variants, uint32_t owner, type_id tag)
{
    uint32_t agreed;
    if (!has_several_variants(variants, tag))
        return variants->first_variant[tag];
    return find_agreement(variants, owner, tag, &agreed) ? agreed : 0;
}

static int compare_instances(const void *left, const void *right)
{
    const struct instance *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->scope, b->scope);
}

static void split_by_key(struct variants *variants, uint32_t number)
{
    const struct variant whole = *variant_at(variants, number);
    struct instance *instances = variants->instances + whole.first_instance;
    qsort(instances, whole.instance_count, sizeof *instances, compare_instances);
    variant_at(variants, number)->instance_count = 0;
    for (size_t i = 0; i < whole.instance_count; i++) {
        if (i && instances[i].key != instances[i - 1].key) {
            number = add_variant(variants, whole.tag, whole.definition);
            variant_at(variants, number)->first_instance = whole.first_instance + i;
        }
        variant_at(variants, number)->instance_count++;
        variants->scopes[instances[i].scope].meanings.items[instances[i].meaning].variant = number;
    }
}

static void add_pending(struct refiner *refiner, type_id tag)
{
    if (!refiner->is_pending[tag]) {
        refiner->is_pending[tag] = true;
        VEC_PUSH(refiner->pending_tags, tag);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void split_referrers_of(struct refiner *refiner, type_id tag)
{
    struct variants *variants = refiner->variants;
    AUTO_VEC type_list reached = {0};
    VEC_PUSH(reached, tag);
    walk_referrers(refiner, &reached, refiner->stop_at_pointers);
    AUTO_VEC VEC(uint32_t) owners = {0};
    for (size_t i = 1; i < reached.count; i++)
        for (uint32_t number = variants->first_variant[reached.items[i]]; number;
             number = variant_at(variants, number)->next_of_definition)
            VEC_PUSH(owners, number);
    // Ids depend on which thread read which unit, and the numbers of variants do not.
    VEC_SORT(owners, compare_numbers);
    FOR_EACH (owner, owners) {
        uint32_t agreed;
        if (!find_agreement(variants, *owner, tag, &agreed)) {
            split_by_key(variants, *owner);
            add_pending(refiner, variant_at(variants, *owner)->tag);
        }
    }
}

static void refine(struct refiner *refiner)
{
    struct variants *variants = refiner->variants;
    for (size_t i = 0; i < refiner->pending_tags.count; i++) {
        type_id tag = refiner->pending_tags.items[i];
        refiner->is_pending[tag] = false;
        split_referrers_of(refiner, tag);
    }
    walk_referrers(refiner, &refiner->pending_tags, false);
    FOR_EACH (id, refiner->pending_tags)
        variants->ambiguous[*id] = true;
}

void variants_init(struct variants *variants, const struct type_table *table, struct scope *scopes,
                   size_t scope_count, bool stop_at_pointers)
{
    size_t count = table->types.count;
    *variants = (struct variants){
        .table = table,
        .scopes = scopes,
        .scope_count = scope_count,
        .first_variant = allocate(count, sizeof *variants->first_variant),
        .ambiguous = allocate(count, sizeof *variants->ambiguous),
        .scope_indexes = allocate(scope_count, sizeof *variants->scope_indexes),
    };
    group_by_definition(variants);

    AUTO_FREE bool *is_pending = allocate(count, sizeof *is_pending);
    AUTO_FREE uint32_t *visited_in = allocate(count, sizeof *visited_in);
    struct refiner refiner = {.variants = variants,
                              .stop_at_pointers = stop_at_pointers,
                              .is_pending = is_pending,
                              .visited_in = visited_in};
    FOR_EACH (variant, variants->list)
        if (variant->next_of_tag)
            add_pending(&refiner, variant->tag);
    if (!refiner.pending_tags.count)
        return;
    refiner.referrers = find_referrers(table);
    refine(&refiner);
    free(refiner.referrers.start);
    free(refiner.referrers.ids);
    free(refiner.pending_tags.items);
}

void variants_deinit(struct variants *variants)
{
    for (size_t scope = 0; scope < variants->scope_count; scope++)
        map_deinit(&variants->scope_indexes[scope]);
    free(variants->scope_indexes);
    free(variants->list.items);
    free(variants->instances);
    free(variants->first_variant);
    free(variants->ambiguous);
}
