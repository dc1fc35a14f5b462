#include "model/classes.h"

#include <sys/param.h>

#include "model/names.h"

// Keeps a long chain of bases from costing quadratic time.
enum { BASE_DEPTH_LIMIT = 1000 };

static bool may_be_dynamic(const struct type *record)
{
    return record->flags & (FLAG_DYNAMIC | FLAG_INCOMPLETE);
}

const struct type *primary_base(const struct type_table *table, const struct type *record)
{
    const struct type *found = NULL;
    if (!(record->flags & FLAG_DYNAMIC))
        return NULL;
    FOR_EACH (member, record->members) {
        const struct type *type = type_resolved(table, member->type);
        if (member->role == ROLE_VPTR)
            return NULL;
        if (member->role == ROLE_BASE && !member->bit_offset && may_be_dynamic(type) &&
            (!found || type->flags & FLAG_DYNAMIC))
            found = type;
    }
    // Failing that, a virtual base that has nothing but its vptr.
    FOR_EACH (feature, features_of(record)) {
        const struct type *type = type_resolved(table, feature->type);
        if (!found && feature->role == ROLE_VIRTUAL_BASE && may_be_dynamic(type) &&
            type->data_size <= type->alignment)
            found = type;
    }
    return found;
}

bool knows_all_slots(const struct type_table *table, const struct type *record)
{
    for (int depth = 0; depth < BASE_DEPTH_LIMIT; depth++) {
        if (record->flags & FLAG_INCOMPLETE)
            return false;
        if (record->flags & FLAG_STANDARD)
            return !(record->flags & FLAG_PARTLY_KNOWN);
        const struct type *base = primary_base(table, record);
        if (!base)
            return !(record->flags & FLAG_DYNAMIC) ||
                   (record->members.count && record->members.items[0].role == ROLE_VPTR);
        record = base;
    }
    return false;
}

static const struct member *virtual_destructor(const struct type *record)
{
    FOR_EACH (method, features_of(record))
        if (method->role == ROLE_VIRTUAL && is_destructor(method))
            return method;
    return NULL;
}

// clang does not list one that it declares by itself. It comes after the other methods.
static void add_implicit_destructor(struct type_table *table, struct type *record)
{
    bool is_needed = false;
    FOR_EACH (base, members_and_features(record))
        is_needed |= is_base(base) && virtual_destructor(type_resolved(table, base->type));
    if (!is_needed || virtual_destructor(record) || !record->name)
        return;
    struct qualified_name name = name_split(record->name);
    struct member_range all = members_and_features(record);
    record->members.items = memcpy(arena_allocate(&table->arena, all.count + 1, sizeof *all.items),
                                   all.items, all.count * sizeof *all.items);
    record->members.items[all.count] = (struct member){
        .role = ROLE_VIRTUAL,
        .negative = true,
        .name = arena_printf(&table->arena, "~%.*s", (int)name.stem_length, name.last)};
    record->feature_count++;
}

// Neither compiler gives a destructor's slots. They are its base's, or else the gap that the
// methods around it leave.
static void place_destructor(const struct type_table *table, const struct type *record,
                             uint32_t inherited_count, struct member *destructor)
{
    const struct type *base = primary_base(table, record);
    const struct member *inherited = base ? virtual_destructor(base) : NULL;
    if (!knows_all_slots(table, record))
        return;
    CLEANUP(map_deinit) struct map taken = {0};
    FOR_EACH (method, features_of(record))
        if (method->role == ROLE_VIRTUAL && !method->negative)
            *map_slot(&taken, method->value) = 1;
    destructor->value = inherited ? inherited->value : inherited_count;
    while (!inherited && map_get(&taken, destructor->value))
        destructor->value++;
    destructor->negative = false;
}

static void derive_slots(const struct type_table *table, struct type *record)
{
    const struct type *base = primary_base(table, record);
    uint32_t inherited_count = record->slot_count = base ? base->slot_count : 0;
    FOR_EACH (method, features_of(record)) {
        if (method->role == ROLE_VIRTUAL && method->negative && is_destructor(method))
            place_destructor(table, record, inherited_count, method);
        if (method->role == ROLE_VIRTUAL && !method->negative)
            record->slot_count = MAX(record->slot_count, method->value + slots_taken(method));
    }
}

static uint32_t flags_from(const struct type_table *table, const struct member *member)
{
    const uint32_t passed_on = FLAG_BY_REFERENCE | FLAG_REUSES_TAIL | FLAG_PARTLY_KNOWN;
    const uint32_t dynamic = FLAG_DYNAMIC | FLAG_BY_REFERENCE | FLAG_REUSES_TAIL;
    const struct type *type = type_at(table, element_of(table, member->type));
    uint32_t flags = type->flags & passed_on;
    if (is_record(type) && type->flags & FLAG_INCOMPLETE)
        flags |= FLAG_PARTLY_KNOWN;
    switch (member->role) {
    case ROLE_FIELD:
        if (type_resolved(table, member->type)->flags & FLAG_DESCRIPTOR)
            return 0;
        return type->flags & FLAG_REFERENCE ? FLAG_REUSES_TAIL : flags;
    case ROLE_BASE:
        return flags | FLAG_REUSES_TAIL | (type->flags & FLAG_DYNAMIC);
    case ROLE_VIRTUAL_BASE:
    case ROLE_VPTR:
    case ROLE_VIRTUAL:
        return flags | dynamic;
    case ROLE_PARAMETER:
    case ROLE_ENUMERATOR:
    case ROLE_CANDIDATE:
    case ROLE_OWNER:
    case ROLE_DIMENSION:
    case ROLE_REFERENCE:
    case ROLE_CONSTANT:
    case ROLE_ARGUMENT:
        break;
    }
    return 0;
}

void derive_class(struct type_table *table, struct type *record)
{
    // A standard class that was read back has lost what these follow from, and states them.
    if (record->flags & FLAG_STANDARD && !record->members.count)
        return;
    uint64_t bits = 0;
    FOR_EACH (member, members_and_features(record))
        record->flags |= flags_from(table, member);
    FOR_EACH (member, record->members)
        bits = MAX(bits, member->bit_offset + member_bits(table, member));
    if (record->flags & FLAG_DYNAMIC)
        bits = MAX(bits, 8 * MIN(record->alignment, sizeof(uint64_t)));
    record->data_size = !bits || record->flags & FLAG_REUSES_TAIL
                            ? MIN(howmany(bits, 8), record->size)
                            : record->size;
    if (record->flags & FLAG_DYNAMIC) {
        add_implicit_destructor(table, record);
        derive_slots(table, record);
    }
}

void list_ancestors(const struct type_table *table, const struct type *record, struct name_map *all,
                    type_list *virtual_bases)
{
    AUTO_VEC VEC(struct member) pending = {0};
    CLEANUP(map_deinit) struct map seen = {0};
    VEC_PUSH(pending, (struct member){.type = record->resolved});
    while (pending.count) {
        struct member base = VEC_POP(pending);
        const struct type *type = type_resolved(table, base.type);
        if ((*map_slot(&seen, key_of_pair(base.role, type->resolved)))++)
            continue;
        if (type != record && type->name)
            name_map_entry(all, type->name)->value = type->resolved;
        if (base.role == ROLE_VIRTUAL_BASE)
            VEC_PUSH(*virtual_bases, type->resolved);
        for (size_t i = is_complete_record(type) ? members_and_features(type).count : 0; i--;)
            if (is_base(&type->members.items[i]))
                VEC_PUSH(pending, type->members.items[i]);
    }
}

bool is_cxx_class(const struct type *record)
{
    FOR_EACH (member, record->members)
        if (member->role == ROLE_BASE)
            return true;
    return record->flags & (FLAG_DYNAMIC | FLAG_STANDARD | FLAG_PARTLY_KNOWN) ||
           (has_own_name(record) && strchr(record->name, '<'));
}

struct hider {
    struct type_table *table;
    type_id *visited_for;
    type_list pending;
    VEC(struct member) found;
};

static void visit_edges(struct hider *hider, type_id start, const struct type *type)
{
    for (size_t edge = edge_count(type); edge--;) {
        type_id next = edge_at(type, edge);
        if (hider->visited_for[next] != start) {
            hider->visited_for[next] = start;
            VEC_PUSH(hider->pending, next);
        }
    }
}

static void hide_members(struct hider *hider, type_id id)
{
    struct type *record = &hider->table->types.items[id];
    hider->found.count = 0;
    visit_edges(hider, id, record);
    while (hider->pending.count) {
        type_id next = VEC_POP(hider->pending);
        const struct type *type = type_at(hider->table, next);
        bool is_undefined_instance = type->flags & FLAG_INCOMPLETE && type->feature_count;
        if (!is_tagged(type) || type->flags & FLAG_STANDARD || is_undefined_instance)
            visit_edges(hider, id, type);
        else if (!(type->flags & FLAG_SYSTEM) &&
                 !(has_own_name(type) && is_standard_name(type->name)))
            VEC_PUSH(hider->found, (struct member){.role = ROLE_ARGUMENT, .type = next});
    }
    record->members = (struct member_range){arena_copy(&hider->table->arena, hider->found.items,
                                                       hider->found.count, sizeof(struct member)),
                                            0};
    record->feature_count = (uint32_t)hider->found.count;
    record->declared_alignment = record->alignment;
    record->flags |= FLAG_EXACT_ALIGNMENT;
}

bool hide_standard_members(struct type_table *table, const type_list *reachable)
{
    struct hider hider = {.table = table};
    // From the far end, so that most walks stop at a class that is done.
    for (size_t i = reachable->count; i--;) {
        const struct type *type = type_at(table, reachable->items[i]);
        if (!(type->flags & FLAG_STANDARD) || !is_complete_record(type))
            continue;
        if (!hider.visited_for)
            hider.visited_for = allocate(table->types.count, sizeof *hider.visited_for);
        hide_members(&hider, reachable->items[i]);
    }
    bool hid_any = hider.visited_for;
    free(hider.visited_for);
    free(hider.pending.items);
    free(hider.found.items);
    return hid_any;
}
