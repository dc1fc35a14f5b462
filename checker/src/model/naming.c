#include "model/naming.h"

// Deeper anonymous types share their owner's name, so that names do not grow with the nesting.
enum { LABEL_LENGTH_LIMIT = 200 };

struct ranked_type {
    const struct type *type;
    size_t rank; // the last word on order
    type_id id;
};

typedef VEC(struct ranked_type) ranked_list;

static const char *first_member_name(const struct type *type)
{
    FOR_EACH (member, type->members)
        if (member->name)
            return member->name;
    return "_";
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked_type *first = left, *second = right;
    const struct type *a = first->type, *b = second->type;
    int order = compare_text(a->name, b->name);
    order = order ? order : ORDER(name_space(a->kind, a->flags), name_space(b->kind, b->flags));
    order = order ? order : ORDER(a->variant, b->variant);
    order = order ? order : strcmp(first_member_name(a), first_member_name(b));
    return order ? order : ORDER(first->rank, second->rank);
}

static void sort_types(const struct type_table *table, type_list *ids)
{
    AUTO_VEC ranked_list ranked = {0};
    FOR_EACH (id, *ids)
        VEC_PUSH(ranked, (struct ranked_type){type_at(table, *id), ranked.count, *id});
    VEC_SORT(ranked, compare_ranked);
    for (size_t i = 0; i < ranked.count; i++)
        ids->items[i] = ranked.items[i].id;
}

static void reach(type_list *reachable, bool *seen, type_id id)
{
    if (id > VOID_TYPE && !seen[id]) {
        seen[id] = true;
        VEC_PUSH(*reachable, id);
    }
}

void list_reachable_types(struct part *part, type_list *reachable)
{
    AUTO_FREE bool *seen = allocate(part->table.types.count, sizeof *seen);
    sort_types(&part->table, &part->roots);
    FOR_EACH (symbol, part->symbols)
        reach(reachable, seen, symbol->type);
    FOR_EACH (root, part->roots)
        reach(reachable, seen, *root);
    for (size_t i = 0; i < reachable->count; i++) {
        const struct type *type = type_at(&part->table, reachable->items[i]);
        for (size_t edge = 0; edge < edge_count(type); edge++)
            reach(reachable, seen, edge_at(type, edge));
    }
}

struct labeller {
    struct part *part;
    bool *seen;
    type_list pending;
    text_buffer label;
};

static void give_label(struct labeller *labeller, type_id id, const char *owner, const char *member)
{
    labeller->label.count = 0;
    text_append(&labeller->label, owner);
    if (member && labeller->label.count < LABEL_LENGTH_LIMIT)
        text_printf(&labeller->label, ".%s", member);
    struct type_table *table = &labeller->part->table;
    table->types.items[id].name = types_intern(table, labeller->label.items);
    table->types.items[id].flags |= FLAG_ANONYMOUS;
    VEC_PUSH(labeller->part->named, id);
}

// Labels the anonymous tags that a declaration spells out.
static void label_declaration(struct labeller *labeller, type_id start, const char *owner,
                              const char *member)
{
    reach(&labeller->pending, labeller->seen, start);
    while (labeller->pending.count) {
        type_id id = VEC_POP(labeller->pending);
        const struct type *type = type_at(&labeller->part->table, id);
        if (type->name)
            continue;
        if (is_tagged(type))
            give_label(labeller, id, owner, member);
        else
            for (size_t edge = 0; edge < edge_count(type); edge++)
                reach(&labeller->pending, labeller->seen, edge_at(type, edge));
    }
}

// `named` grows as labels are given, so nested anonymous types are reached too.
static void label_within_named(struct labeller *labeller, size_t *next)
{
    const struct part *part = labeller->part;
    for (; *next < part->named.count; ++*next) {
        const struct type *owner = type_at(&part->table, part->named.items[*next]);
        label_declaration(labeller, owner->target, owner->name, NULL);
        FOR_EACH (member, members_and_features(owner)) {
            const char *name = member->name
                                   ? member->name
                                   : first_member_name(type_at(&part->table, member->type));
            label_declaration(labeller, member->type, owner->name, name);
        }
    }
}

static void label_anonymous_types(struct part *part)
{
    AUTO_FREE bool *seen = allocate(part->table.types.count, sizeof *seen);
    struct labeller labeller = {.part = part, .seen = seen};
    const struct type_table *table = &part->table;

    // A typedef of the type itself is the name that people know it by, so it goes first.
    for (size_t i = 0, count = part->named.count; i < count; i++) {
        const struct type *owner = type_at(table, part->named.items[i]);
        if (owner->kind == TYPE_TYPEDEF && is_tagged(type_at(table, owner->target)))
            label_declaration(&labeller, owner->target, owner->name, NULL);
    }
    size_t next = 0;
    label_within_named(&labeller, &next);
    FOR_EACH (symbol, part->symbols)
        label_declaration(&labeller, symbol->type, symbol->name, NULL);
    FOR_EACH (root, part->roots)
        label_declaration(&labeller, *root, first_member_name(type_at(table, *root)), NULL);
    label_within_named(&labeller, &next);
    free(labeller.pending.items);
    free(labeller.label.items);
}

static void number_variants(struct part *part)
{
    const struct type *previous = NULL;
    FOR_EACH (id, part->named) {
        struct type *type = &part->table.types.items[*id];
        bool repeats =
            previous && same_text(previous->name, type->name) &&
            name_space(previous->kind, previous->flags) == name_space(type->kind, type->flags);
        type->variant = repeats ? previous->variant + 1 : 0;
        previous = type;
    }
}

void name_types(struct part *part, const type_list *reachable)
{
    part->named.count = 0;
    FOR_EACH (id, *reachable)
        if (type_at(&part->table, *id)->name)
            VEC_PUSH(part->named, *id);
    sort_types(&part->table, &part->named);
    size_t named_in_source = part->named.count;
    label_anonymous_types(part);
    if (part->named.count > named_in_source)
        sort_types(&part->table, &part->named);
    number_variants(part);

    AUTO_FREE bool *is_root = allocate(part->table.types.count, sizeof *is_root);
    FOR_EACH (root, part->roots)
        is_root[*root] = true;
    part->roots.count = 0;
    FOR_EACH (id, part->named)
        if (is_root[*id])
            VEC_PUSH(part->roots, *id);
}
