#include "dwarf/link.h"

// A context is a scope's index or, with this bit, a variant's number.
static const uint32_t within_variant = 1U << 31, any_context = UINT32_MAX;

void linker_init(struct linker *linker, struct variants *variants, struct type_table *out,
                 bool lists_candidates)
{
    *linker = (struct linker){
        .variants = variants,
        .out = out,
        .lists_candidates = lists_candidates,
        .by_variant = allocate(variants->list.count + 1, sizeof *linker->by_variant),
    };
}

void linker_deinit(struct linker *linker)
{
    map_deinit(&linker->linked);
    free(linker->by_variant);
    free(linker->undefined.items);
    free(linker->unsettled.items);
    free(linker->stack.items);
    free(linker->members.items);
}

static uint64_t key_for(const struct linker *linker, uint32_t context, type_id shallow)
{
    return key_of_pair(linker->variants->ambiguous[shallow] ? context : any_context, shallow);
}

static type_id linked_id(const struct linker *linker, uint32_t context, type_id shallow)
{
    return shallow <= VOID_TYPE ? shallow
                                : map_get(&linker->linked, key_for(linker, context, shallow));
}

static type_id id_for_variant(struct linker *linker, uint32_t number)
{
    if (!linker->by_variant[number]) {
        linker->by_variant[number] = types_reserve(linker->out);
        VEC_PUSH(linker->undefined, number);
    }
    return linker->by_variant[number];
}

static type_id link_unsettled_tag(struct linker *linker, type_id tag)
{
    type_id *id = map_slot(&linker->linked, key_of_pair(any_context, tag));
    if (*id)
        return *id;
    if (linker->lists_candidates &&
        (linker->variants->first_variant[tag] || map_get(linker->arguments_by_tag, tag))) {
        VEC_PUSH(linker->unsettled, tag);
        return *id = types_reserve(linker->out);
    }
    struct type type = *type_at(linker->variants->table, tag);
    type.variant = 0;
    return *id = types_add(linker->out, &type);
}

static type_id link_tag(struct linker *linker, uint32_t context, type_id tag)
{
    uint32_t number = context & within_variant
                          ? variant_in_variant(linker->variants, context & ~within_variant, tag)
                          : variant_in_scope(linker->variants, context, tag);
    return number ? id_for_variant(linker, number) : link_unsettled_tag(linker, tag);
}

// The result borrows `linker->members`.
static struct type with_linked_edges(struct linker *linker, uint32_t context, type_id shallow)
{
    struct type type = *type_at(linker->variants->table, shallow);
    linker->members.count = 0;
    FOR_EACH (member, members_and_features(&type)) {
        VEC_PUSH(linker->members, *member);
        VEC_LAST(linker->members).type = linked_id(linker, context, member->type);
    }
    type.members.items = linker->members.items;
    type.target = linked_id(linker, context, type.target);
    type.variant = 0;
    return type;
}

static bool push_unlinked_edges(struct linker *linker, uint32_t context, type_id shallow)
{
    const struct type *type = type_at(linker->variants->table, shallow);
    size_t depth = linker->stack.count;
    for (size_t edge = 0; edge < edge_count(type); edge++)
        if (edge_at(type, edge) && !linked_id(linker, context, edge_at(type, edge)))
            VEC_PUSH(linker->stack, edge_at(type, edge));
    return linker->stack.count > depth;
}

static void link_stack(struct linker *linker, uint32_t context)
{
    while (linker->stack.count) {
        type_id shallow = VEC_LAST(linker->stack), id;
        if (linked_id(linker, context, shallow)) {
            linker->stack.count--;
            continue;
        }
        const struct type *type = type_at(linker->variants->table, shallow);
        if (type->flags & FLAG_INCOMPLETE && type->name) {
            id = link_tag(linker, context, shallow);
        } else if (push_unlinked_edges(linker, context, shallow)) {
            continue;
        } else {
            struct type linked = with_linked_edges(linker, context, shallow);
            id = types_add(linker->out, &linked);
        }
        *map_slot(&linker->linked, key_for(linker, context, shallow)) = id;
    }
}

static void define_variants(struct linker *linker)
{
    while (linker->undefined.count) {
        uint32_t number = VEC_POP(linker->undefined), context = number | within_variant;
        type_id definition = linker->variants->list.items[number - 1].definition;
        push_unlinked_edges(linker, context, definition);
        link_stack(linker, context);
        struct type linked = with_linked_edges(linker, context, definition);
        types_define(linker->out, linker->by_variant[number], &linked);
    }
}

type_id link_type(struct linker *linker, uint32_t scope, type_id shallow)
{
    VEC_PUSH(linker->stack, shallow);
    link_stack(linker, scope);
    define_variants(linker);
    return linked_id(linker, scope, shallow);
}

struct candidate {
    uint64_t hash;
    uint32_t variant;
};

// By content, so that the order of the units does not show.
static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->hash != b->hash ? ORDER(a->hash, b->hash) : ORDER(a->variant, b->variant);
}

// A definition that is in the interface already is the one meant, rather than some unit's private
// type of the same name. Failing that, any may be.
static void list_candidates(struct linker *linker, type_id tag)
{
    const struct variants *variants = linker->variants;
    AUTO_VEC VEC(struct candidate) candidates = {0};
    for (int any = 0; any <= 1 && !candidates.count; any++) {
        for (uint32_t number = variants->first_variant[tag]; number;
             number = variants->list.items[number - 1].next_of_tag) {
            const struct type *definition =
                type_at(variants->table, variants->list.items[number - 1].definition);
            if (any || linker->by_variant[number])
                VEC_PUSH(candidates, (struct candidate){definition->hash, number});
        }
    }
    VEC_SORT(candidates, compare_candidates);
    linker->members.count = 0;
    FOR_EACH (candidate, candidates)
        VEC_PUSH(linker->members,
                 (struct member){.role = ROLE_CANDIDATE,
                                 .type = id_for_variant(linker, candidate->variant)});
    struct type type = *type_at(variants->table, tag);
    type.variant = 0;
    type.members.items = linker->members.items;
    type.members.count = (uint32_t)linker->members.count;
    types_define(linker->out, map_get(&linker->linked, key_of_pair(any_context, tag)), &type);
}

static void list_arguments(struct linker *linker, type_id tag, type_id holder)
{
    holder = link_type(linker, (uint32_t)linker->variants->scope_count - 1, holder);
    struct type type = *type_at(linker->variants->table, tag);
    type.members.items = type_at(linker->out, holder)->members.items;
    type.feature_count = type_at(linker->out, holder)->feature_count;
    types_define(linker->out, map_get(&linker->linked, key_of_pair(any_context, tag)), &type);
}

void link_candidates(struct linker *linker)
{
    // In rounds, so that one tag's candidates do not count as "in the interface" for another.
    while (linker->unsettled.count) {
        while (linker->unsettled.count) {
            type_id tag = VEC_POP(linker->unsettled),
                    holder = map_get(linker->arguments_by_tag, tag);
            if (holder)
                list_arguments(linker, tag, holder);
            else
                list_candidates(linker, tag);
        }
        define_variants(linker);
    }
}
