// Random types and signatures. Most are small and hold floats, since those have the most rules.
#include "pair.h"

#include "util/map.h"

// An unsigned integer follows the signed one of its size. The names with an @ are each pair's own.
static const struct scalar scalars[] = {
    {"signed char", SIGNED, 8, 3},
    {"unsigned char", UNSIGNED, 8, 3},
    {"short", SIGNED, 16, 3},
    {"unsigned short", UNSIGNED, 16, 2},
    {"int", SIGNED, 32, 9},
    {"unsigned", UNSIGNED, 32, 4},
    {"long", SIGNED, 32, 3},
    {"unsigned long", UNSIGNED, 32, 2},
    {"long long", SIGNED, 64, 3},
    {"unsigned long long", UNSIGNED, 64, 2},
    {"__int128", SIGNED, 128, 1},
    {"unsigned __int128", UNSIGNED, 128, 0},
    {"char", PLAIN_CHAR, 8, 2},
    {"_Bool", BOOLEAN, 1, 2},
    {"enum @enum", ENUMERATED, 32, 3},
    {"void *", POINTER, 0, 4},
    {"float", REAL, 0, 24},
    {"double", REAL, 0, 18},
    {"long double", REAL, 0, 3},
    {"_Complex float", COMPLEX, 0, 2},
    {"_Complex double", COMPLEX, 0, 1},
    {"@float2", VECTOR, 0, 1},
    {"@int4", VECTOR, 0, 2},
    {"@double4", VECTOR, 0, 1},
};

enum { BIT_FIELD_TYPES = 10, NODE_BUDGET = 24 };

unsigned pick(struct generator *generator, unsigned limit)
{
    generator->state += 0x9e3779b97f4a7c15U;
    return (unsigned)(hash_mix(hash_mix(1, generator->state), 1) % limit);
}

const struct scalar *pick_scalar(struct generator *generator)
{
    enum { WEIGHT_LIMIT = 24 };
    for (;;) {
        const struct scalar *scalar = &scalars[pick(generator, COUNT_OF(scalars))];
        if (pick(generator, WEIGHT_LIMIT) < scalar->weight &&
            (scalar->bits < 128 || generator->has_int128))
            return scalar;
    }
}

const struct scalar *other_sign(const struct scalar *scalar)
{
    return scalar->kind == SIGNED ? scalar + 1 : scalar - 1;
}

unsigned add_node(struct library *library, unsigned parent, struct node node)
{
    node.parent = parent;
    node.name = node.tag = library->count;
    library->nodes[library->count] = node;
    return library->count++;
}

unsigned add_scalar(struct generator *generator, struct library *library, unsigned parent)
{
    return add_node(library, parent, (struct node){.scalar = pick_scalar(generator)});
}

void make_bit_field(struct generator *generator, struct node *node)
{
    if (node->scalar->kind != ENUMERATED || node->use == MEMBER_UNNAMED)
        node->scalar = &scalars[pick(generator, BIT_FIELD_TYPES)];
    unsigned bits = node->scalar->bits;
    node->width = pick(generator, 3) ? 2 + pick(generator, 6) : bits >> pick(generator, 2);
    if (node->use == MEMBER_UNNAMED && !pick(generator, 5))
        node->width = 0;
    node->length = node->member_alignment = 0;
}

void insert_child(struct library *library, unsigned child, unsigned position)
{
    struct node *parent = &library->nodes[library->nodes[child].parent];
    memmove(parent->children + position + 1, parent->children + position,
            (parent->count++ - position) * sizeof *parent->children);
    parent->children[position] = child;
}

static void decorate_member(struct generator *generator, struct node *member, bool may_be_unused)
{
    unsigned choice = pick(generator, 100);
    if (choice < 10)
        member->length = 1 + pick(generator, 3);
    else if (choice < 13)
        member->member_alignment = 8U << pick(generator, 2);
    else if (member->form != FORM_SCALAR)
        member->anonymous = choice < 35;
    else if (choice < 22)
        make_bit_field(generator, member);
    if (!may_be_unused || member->form != FORM_SCALAR)
        return;
    choice = pick(generator, 100);
    member->use = choice < 12 ? MEMBER_RESERVED : choice < 17 ? MEMBER_UNNAMED : MEMBER_USED;
    if (member->use == MEMBER_UNNAMED)
        make_bit_field(generator, member);
}

// NOLINTNEXTLINE(misc-no-recursion): three levels at most
static unsigned add_record(struct generator *generator, struct library *library, unsigned parent,
                           unsigned depth)
{
    static const unsigned counts[] = {1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5};
    struct node record = {.form = pick(generator, 6) ? FORM_STRUCT : FORM_UNION};
    record.packed = !pick(generator, 14);
    record.alignment = pick(generator, 16) ? 0 : 8U << pick(generator, 2);
    record.has_typedef = !pick(generator, 3);
    unsigned index = add_node(library, parent, record);
    const struct scalar *common = pick(generator, 4) ? NULL : pick_scalar(generator);
    for (unsigned i = 0, count = counts[pick(generator, COUNT_OF(counts))]; i < count; i++) {
        bool nests = depth < 2 && library->count < NODE_BUDGET && !pick(generator, 7);
        unsigned child = nests ? add_record(generator, library, index, depth + 1)
                               : add_scalar(generator, library, index);
        if (common && !nests)
            library->nodes[child].scalar = common;
        decorate_member(generator, &library->nodes[child], i);
        insert_child(library, child, pick(generator, i + 1));
        if (library->nodes[child].use == MEMBER_USED)
            library->nodes[index].active = child;
    }
    return index;
}

void generate_library(struct generator *generator, struct library *library)
{
    static const enum delivery deliveries[] = {BY_VALUE,   BY_VALUE,   BY_VALUE, BY_VALUE, BY_VALUE,
                                               BY_POINTER, BY_POINTER, BY_ROWS,  AS_OBJECT};
    *library = (struct library){.count = 1, .is_callback = !pick(generator, 6)};
    unsigned scalar_count = pick(generator, 8) ? pick(generator, 4) : 6 + pick(generator, 4);
    for (unsigned i = 0; i < scalar_count; i++)
        insert_child(library, add_scalar(generator, library, FUNCTION), i);
    unsigned subject = pick(generator, 8) ? add_record(generator, library, FUNCTION, 0)
                                          : add_scalar(generator, library, FUNCTION);
    if (!pick(generator, 4)) {
        library->result = subject;
    } else {
        enum delivery delivery = deliveries[pick(generator, COUNT_OF(deliveries))];
        library->nodes[subject].delivery =
            delivery == AS_OBJECT && library->is_callback ? BY_POINTER : delivery;
        insert_child(library, subject, pick(generator, scalar_count + 1));
        library->result = pick(generator, 2) ? add_scalar(generator, library, FUNCTION) : FUNCTION;
    }
    for (unsigned i = 0; generator->conventions[i]; i++)
        if (!pick(generator, 24))
            library->convention = generator->conventions[i];
    for (struct node *node = library->nodes; node < library->nodes + library->count; node++) {
        node->old_scalar = node->scalar;
        node->old_width = node->width;
        node->old_length = node->length;
    }
}
