// The mutations. None knows whether it is harmless: only running the program says that.
#include "pair.h"

// A mutation is tried on a random node of the new side, and returns false if it does not fit.
struct trial {
    struct generator *generator;
    struct library *library;
    struct node *node, *parent, *old_node;
    unsigned index;
};

static bool is_member(const struct trial *trial)
{
    return trial->node->parent != FUNCTION;
}

static bool is_used_scalar(const struct trial *trial)
{
    return trial->node->form == FORM_SCALAR && trial->node->use == MEMBER_USED;
}

static unsigned position_of(const struct trial *trial)
{
    unsigned position = 0;
    while (position < trial->parent->count && trial->parent->children[position] != trial->index)
        position++;
    return position;
}

static bool is_parameter(const struct trial *trial)
{
    return !is_member(trial) && trial->library->result != trial->index &&
           trial->node->delivery != AS_OBJECT;
}

static bool remove_child(const struct trial *trial)
{
    unsigned *at = trial->parent->children + position_of(trial);
    memmove(at, at + 1,
            (size_t)(trial->parent->children + --trial->parent->count - at) * sizeof *at);
    return true;
}

static struct node *add_child(const struct trial *trial, unsigned parent)
{
    unsigned child = add_scalar(trial->generator, trial->library, parent);
    insert_child(trial->library, child,
                 pick(trial->generator, trial->library->nodes[parent].count + 1));
    trial->library->nodes[child].is_new = true;
    return &trial->library->nodes[child];
}

static bool change_scalar(const struct trial *trial)
{
    if (!is_used_scalar(trial) || trial->node->width)
        return false;
    trial->node->scalar = pick_scalar(trial->generator);
    trial->old_node->fits_either_sign = trial->node->fits_either_sign =
        trial->node->scalar->kind <= ENUMERATED &&
        trial->node->scalar->bits >= trial->old_node->scalar->bits;
    return trial->node->scalar != trial->old_node->scalar;
}

static bool change_sign(const struct trial *trial)
{
    struct node *node = trial->node;
    if (!is_used_scalar(trial) || node->scalar->kind > UNSIGNED)
        return false;
    // A bit-field that is as wide as its type counts as a whole integer.
    trial->old_node->fits_either_sign = node->fits_either_sign =
        !node->width || node->width == node->scalar->bits;
    node->scalar = other_sign(node->scalar);
    return true;
}

static bool change_width(const struct trial *trial)
{
    if (!trial->node->width)
        return false;
    trial->node->width = 2 + pick(trial->generator, 7);
    return trial->node->width != trial->old_node->width;
}

static bool change_length(const struct trial *trial)
{
    if (!trial->node->length)
        return false;
    trial->node->length = 1 + pick(trial->generator, 4);
    return trial->node->length != trial->old_node->length;
}

static bool toggle_array_of_one(const struct trial *trial)
{
    struct node *node = trial->node;
    if (!is_member(trial) || node->width || node->anonymous || node->use == MEMBER_UNNAMED ||
        node->length > 1)
        return false;
    node->length = !node->length;
    return true;
}

static bool add_member(const struct trial *trial)
{
    if (trial->node->form == FORM_SCALAR)
        return false;
    struct node *member = add_child(trial, trial->index);
    if (!pick(trial->generator, 5))
        make_bit_field(trial->generator, member);
    return true;
}

static bool remove_member(const struct trial *trial)
{
    unsigned used = 0;
    for (unsigned i = 0; i < trial->parent->count; i++)
        used += trial->library->nodes[trial->parent->children[i]].use == MEMBER_USED;
    // A library that drops a union's member could go on reading the value through another.
    return trial->parent->form == FORM_STRUCT && (used > 1 || trial->node->use != MEMBER_USED) &&
           remove_child(trial);
}

static bool swap_with_next(const struct trial *trial)
{
    unsigned position = position_of(trial);
    if (position + 1 >= trial->parent->count)
        return false;
    trial->parent->children[position] = trial->parent->children[position + 1];
    trial->parent->children[position + 1] = trial->index;
    return true;
}

static bool swap_members(const struct trial *trial)
{
    return is_member(trial) && swap_with_next(trial);
}

static bool use_spare_member(const struct trial *trial)
{
    struct node *node = trial->node;
    if (node->use == MEMBER_USED || (node->use == MEMBER_UNNAMED && !node->width))
        return false;
    if (pick(trial->generator, 3)) {
        node->scalar = pick_scalar(trial->generator);
        node->width = 0;
    }
    node->use = MEMBER_USED;
    node->is_new = true;
    return true;
}

static bool add_unnamed_bits(const struct trial *trial)
{
    if (trial->node->form == FORM_SCALAR && trial->node->use != MEMBER_RESERVED)
        return false;
    struct node *member =
        trial->node->form == FORM_SCALAR ? trial->node : add_child(trial, trial->index);
    member->use = MEMBER_UNNAMED;
    make_bit_field(trial->generator, member);
    return true;
}

static bool wrap_in_record(const struct trial *trial)
{
    if (!is_member(trial) || trial->node->use != MEMBER_USED)
        return false;
    struct node wrapper = {.form = pick(trial->generator, 2) ? FORM_STRUCT : FORM_UNION,
                           .children = {trial->index},
                           .count = 1,
                           .active = trial->index};
    wrapper.anonymous = pick(trial->generator, 2);
    unsigned index = add_node(trial->library, trial->node->parent, wrapper);
    trial->parent->children[position_of(trial)] = index;
    trial->parent->active = trial->parent->active == trial->index ? index : trial->parent->active;
    trial->node->parent = index;
    return true;
}

static bool toggle_packing(const struct trial *trial)
{
    trial->node->packed = !trial->node->packed;
    return trial->node->form != FORM_SCALAR;
}

static bool change_alignment(const struct trial *trial)
{
    struct node *node = trial->node;
    bool as_member =
        is_member(trial) && !node->width && !node->anonymous && node->use != MEMBER_UNNAMED;
    unsigned *alignment = as_member ? &node->member_alignment : &node->alignment;
    *alignment = *alignment ? 0 : 4U << pick(trial->generator, 3);
    return as_member || node->form != FORM_SCALAR;
}

static bool toggle_union(const struct trial *trial)
{
    if (trial->node->form == FORM_SCALAR)
        return false;
    // The other members of a union were never set, so the library cannot ask for them.
    for (unsigned i = 0; trial->node->form == FORM_UNION && i < trial->node->count; i++)
        trial->library->nodes[trial->node->children[i]].is_new =
            trial->node->children[i] != trial->node->active;
    trial->node->form = trial->node->form == FORM_STRUCT ? FORM_UNION : FORM_STRUCT;
    return true;
}

static bool respell(const struct trial *trial)
{
    unsigned choice = pick(trial->generator, 3);
    if (choice == 0)
        trial->node->name += NODE_LIMIT;
    else if (choice == 1)
        trial->node->tag += NODE_LIMIT;
    else
        trial->node->has_typedef = !trial->node->has_typedef;
    return choice == 0
               ? is_member(trial) && !trial->node->anonymous
               : !trial->node->anonymous && (choice == 2 || trial->node->form != FORM_SCALAR);
}

static bool change_enum(const struct trial *trial)
{
    trial->library->enum_shape = 1 + pick(trial->generator, ENUM_SHAPES - 1);
    return is_used_scalar(trial) && trial->node->scalar->kind == ENUMERATED;
}

static bool add_parameter(const struct trial *trial)
{
    return add_child(trial, FUNCTION);
}

static bool remove_parameter(const struct trial *trial)
{
    return is_parameter(trial) && remove_child(trial);
}

static bool is_integer_value(const struct node *node)
{
    return node->form == FORM_SCALAR && node->scalar->kind <= ENUMERATED;
}

// Two parameters of one type, or of two that stand for each other, swap only in meaning.
static bool swap_parameters(const struct trial *trial)
{
    if (!is_parameter(trial) || !swap_with_next(trial))
        return false;
    const struct node *node = trial->node,
                      *other =
                          &trial->library->nodes[trial->parent->children[position_of(trial) - 1]];
    return other->delivery != AS_OBJECT && node->scalar != other->scalar &&
           !(is_integer_value(node) && is_integer_value(other)) &&
           node->delivery == other->delivery;
}

static bool toggle_pointer(const struct trial *trial)
{
    if (!is_parameter(trial))
        return false;
    trial->node->delivery = trial->node->delivery == BY_VALUE ? BY_POINTER : BY_VALUE;
    return trial->node->form != FORM_SCALAR;
}

static bool toggle_result(const struct trial *trial)
{
    struct library *library = trial->library;
    library->result = library->result ? FUNCTION : add_scalar(trial->generator, library, FUNCTION);
    library->nodes[library->result].is_new = library->result;
    return true;
}

static bool change_convention(const struct trial *trial)
{
    unsigned count = 0;
    while (trial->generator->conventions[count])
        count++;
    const char *old = trial->library->convention;
    trial->library->convention = trial->generator->conventions[pick(trial->generator, count + 1)];
    return trial->library->convention != old;
}

// The weights make up for how rarely some fit, and favour those that often keep the layout.
static const struct {
    const char *name;
    bool (*apply)(const struct trial *trial);
    unsigned weight;
} mutations[] = {
    {"another scalar type", change_scalar, 5},
    {"another sign", change_sign, 8},
    {"another bit-field width", change_width, 12},
    {"another array length", change_length, 10},
    {"array of one, or back", toggle_array_of_one, 6},
    {"member added", add_member, 30},
    {"member removed", remove_member, 6},
    {"members swapped", swap_members, 5},
    {"spare member used", use_spare_member, 60},
    {"unnamed bit-field added", add_unnamed_bits, 18},
    {"member wrapped in a record", wrap_in_record, 6},
    {"packed, or back", toggle_packing, 7},
    {"another alignment", change_alignment, 4},
    {"struct to union, or back", toggle_union, 6},
    {"another name or typedef", respell, 2},
    {"enum changed", change_enum, 30},
    {"parameter added", add_parameter, 1},
    {"parameter removed", remove_parameter, 1},
    {"parameters swapped", swap_parameters, 3},
    {"pointer for value, or back", toggle_pointer, 3},
    {"result added or removed", toggle_result, 1},
    {"another convention", change_convention, 6},
};

static size_t pick_mutation(struct generator *generator)
{
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        total += mutations[i].weight;
    size_t index = 0;
    for (unsigned left = pick(generator, total); left >= mutations[index].weight; index++)
        left -= mutations[index].weight;
    return index;
}

static void activate(struct library *library, unsigned index)
{
    for (; index != FUNCTION; index = library->nodes[index].parent)
        if (library->nodes[index].use == MEMBER_USED)
            library->nodes[library->nodes[index].parent].active = index;
}

void mutate(struct generator *generator, struct pair *pair)
{
    for (;;) {
        size_t choice = pick_mutation(generator);
        unsigned index = 1 + pick(generator, pair->older.count - 1);
        struct library older = pair->older;
        activate(&older, index);
        pair->newer = older;
        struct node *nodes = pair->newer.nodes;
        struct trial trial = {generator,           &pair->newer,
                              &nodes[index],       &nodes[nodes[index].parent],
                              &older.nodes[index], index};
        if (mutations[choice].apply(&trial)) {
            pair->older = older;
            pair->mutation = mutations[choice].name;
            return;
        }
    }
}
