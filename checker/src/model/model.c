#include "model/model.h"

#include "model/classes.h"
#include "model/measure.h"
#include "model/naming.h"

void part_init(struct part *part)
{
    *part = (struct part){.present = true};
    types_init(&part->table);
}

void part_deinit(struct part *part)
{
    types_deinit(&part->table);
    free(part->symbols.items);
    name_map_deinit(&part->symbol_numbers);
    free(part->constants.items);
    free(part->roots.items);
    free(part->named.items);
    free(part->versions.items);
    free(part->hidden_state.items);
    *part = (struct part){0};
}

void model_deinit(struct model *model)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        part_deinit(&model->parts[i]);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : compare_text(a->version, b->version);
}

static int compare_constants(const void *left, const void *right)
{
    return strcmp(((const struct constant *)left)->name, ((const struct constant *)right)->name);
}

static void index_symbols(struct part *part)
{
    VEC_SORT(part->symbols, compare_symbols);
    // Backwards, so that a name with several versions leads to the first.
    for (uint32_t number = (uint32_t)part->symbols.count; number > 0; number--)
        name_map_entry(&part->symbol_numbers, part->symbols.items[number - 1].name)->value = number;
}

// A library's own headers may be installed among the system's.
static void claim_roots(struct part *part)
{
    AUTO_VEC type_list pending = {0};
    CLEANUP(map_deinit) struct map seen = {0};
    FOR_EACH (root, part->roots)
        VEC_PUSH(pending, *root);
    while (pending.count) {
        struct type *type = &part->table.types.items[VEC_POP(pending)];
        type->flags &= ~FLAG_SYSTEM;
        for (size_t edge = 0; edge < edge_count(type); edge++) {
            type_id next = edge_at(type, edge);
            if (!has_own_name(type_at(&part->table, next)) && !(*map_slot(&seen, next))++)
                VEC_PUSH(pending, next);
        }
    }
}

bool part_finish(struct part *part, const struct architecture *architecture, struct error *error)
{
    index_symbols(part);
    VEC_SORT(part->constants, compare_constants);
    VEC_SORT(part->versions, compare_text_pointers);
    VEC_SORT(part->hidden_state, compare_text_pointers);
    AUTO_VEC type_list reachable = {0};
    list_reachable_types(part, &reachable);
    if (!measure_types(&part->table, &reachable, architecture, error))
        return false;
    claim_roots(part);
    if (hide_standard_members(&part->table, &reachable)) {
        reachable.count = 0;
        list_reachable_types(part, &reachable);
    }
    // gcc repeats a type's declared alignment on its variables.
    FOR_EACH (symbol, part->symbols)
        if (symbol->declared_alignment <= type_at(&part->table, symbol->type)->alignment)
            symbol->declared_alignment = 0;
    name_types(part, &reachable);
    return true;
}

const char *part_name(enum part_kind kind)
{
    static const char *const names[] = {"headers", "layouts", "exports"};
    return names[kind];
}

const char *symbol_kind_name(enum symbol_kind kind)
{
    static const char *const names[] = {"function", "ifunc", "object", "tls", "label"};
    return names[kind];
}

const struct symbol *part_find_symbol(const struct part *part, const char *name)
{
    uint32_t number = name_map_get(&part->symbol_numbers, name);
    return number ? &part->symbols.items[number - 1] : NULL;
}

const struct constant *part_find_constant(const struct part *part, const char *name)
{
    const struct constant key = {.name = name};
    if (!part->constants.count)
        return NULL;
    return bsearch(&key, part->constants.items, part->constants.count, sizeof key,
                   compare_constants);
}

// How many named types sort before the name, or with `inclusive` no later than it.
static size_t count_before(const struct part *part, const char *name, bool inclusive)
{
    size_t low = 0, high = part->named.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(type_at(&part->table, part->named.items[middle])->name, name) < inclusive)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct type_range part_find_types(const struct part *part, const char *name)
{
    size_t start = count_before(part, name, false), end = count_before(part, name, true);
    return (struct type_range){end > start ? part->named.items + start : NULL, end - start};
}

type_id find_namesake(const struct part *part, const struct type *type)
{
    type_id found = NO_TYPE;
    struct type_range candidates = part_find_types(part, type->name);
    FOR_EACH (id, candidates) {
        const struct type *candidate = type_at(&part->table, *id);
        if (name_space(candidate->kind, candidate->flags) != name_space(type->kind, type->flags))
            continue;
        found = *id;
        if (!(candidate->flags & FLAG_INCOMPLETE))
            break;
    }
    return found;
}

void part_find_records(const struct part *part, const char *name, type_list *records)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    enum type_kind kind = name_split(name).kind;
    name = without_keyword(name);
    if (!part_find_types(part, name).count)
        name = canonical_name(&arena, name);
    CLEANUP(map_deinit) struct map listed = {0};
    FOR_EACH (record, *records)
        *map_slot(&listed, *record) = 1;
    struct type_range candidates = part_find_types(part, name);
    FOR_EACH (id, candidates) {
        type_id record = type_at(&part->table, *id)->resolved;
        const struct type *type = type_at(&part->table, record);
        if (is_complete_record(type) && (kind == TYPE_NONE || type->kind == kind) &&
            !(*map_slot(&listed, record))++)
            VEC_PUSH(*records, record);
    }
}

bool symbol_is_public(const struct model *model, const struct symbol *symbol)
{
    if (symbol->is_internal)
        return false;
    if (symbol->provider)
        return symbol->forced_public;
    return !model->headers.present || symbol->forced_public ||
           part_find_symbol(&model->headers, symbol->name);
}
