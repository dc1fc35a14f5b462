#include "dwarf/classes.h"

#include <dwarf.h>

enum special { SPECIAL_NONE, SPECIAL_COPY, SPECIAL_MOVE };

struct class_reader {
    const struct die *die;
    const char *name;
    struct describing how;
    struct type *type;
    struct member_stack *stack, features;
    size_t first_member;

    // Of what the source declares.
    bool has_private_constructor, has_usable_constructor, has_private_destructor;
    bool has_copy_constructor, hides_copy_constructor, can_be_copied_or_moved;
};

// Follows typedefs, qualifiers and signatures, and with `through_arrays` those too.
static bool follow_to_type(struct die *die, bool through_arrays)
{
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT; hops++) {
        if (!die_follow(die, die_has(die, ATTR_SIGNATURE) ? ATTR_SIGNATURE : ATTR_TYPE))
            return false;
        if (die->tag != DW_TAG_typedef && die->tag != DW_TAG_const_type &&
            die->tag != DW_TAG_volatile_type && !die_has(die, ATTR_SIGNATURE) &&
            !(through_arrays && die->tag == DW_TAG_array_type))
            return true;
    }
    return false;
}

static uint64_t access_to(const struct class_reader *reader, const struct die *member)
{
    const struct unit *unit = member->ref.unit;
    if (die_has(member, ATTR_ACCESSIBILITY))
        return die_number(member, ATTR_ACCESSIBILITY);
    // In DWARF 2 every member is public unless it says otherwise.
    bool follows_keyword = unit->format.version > 2 || unit->is_from_clang;
    return reader->die->tag == DW_TAG_class_type && follows_keyword ? DW_ACCESS_private
                                                                    : DW_ACCESS_public;
}

static bool is_private_base(const struct class_reader *reader, const struct die *base)
{
    // In DWARF 2 a base is private unless it says otherwise.
    if (!die_has(base, ATTR_ACCESSIBILITY) && base->ref.unit->format.version == 2 &&
        !base->ref.unit->is_from_clang)
        return true;
    return access_to(reader, base) != DW_ACCESS_public;
}

bool integer_value(const struct die *die, struct constant *value)
{
    struct die type = *die;
    if (!die_is_constant(die, ATTR_VALUE) ||
        (!die_has(&type, ATTR_TYPE) && !die_follow(&type, ATTR_SPECIFICATION)) ||
        !follow_to_type(&type, false))
        return false;
    *value = (struct constant){.value = die_number(die, ATTR_VALUE),
                               .negative = die_is_negative(die, ATTR_VALUE)};
    return type.tag == DW_TAG_enumeration_type ||
           (type.tag == DW_TAG_base_type && die_number(&type, ATTR_ENCODING) != DW_ATE_float);
}

static void read_constant(struct class_reader *reader, const struct die *die)
{
    struct constant constant;
    const char *name = die_string(die, ATTR_NAME);
    if (name && *name && access_to(reader, die) != DW_ACCESS_private &&
        integer_value(die, &constant))
        push_member(&reader->features,
                    (struct member){.role = ROLE_CONSTANT,
                                    .name = name,
                                    .value = constant.value,
                                    .negative = constant.negative},
                    (struct die_ref){0});
}

// Bases and the vptr come first, in the order of their places, which compilers do not keep.
static void sort_into_place(struct class_reader *reader)
{
    struct member *members = reader->stack->members.items;
    struct die_ref *types = reader->stack->types.items;
    size_t at = reader->stack->members.count - 1;
    struct member member = members[at];
    struct die_ref type = types[at];
    for (; at > reader->first_member &&
           (member.role == ROLE_VPTR ||
            (members[at - 1].role != ROLE_VPTR && members[at - 1].bit_offset > member.bit_offset));
         at--) {
        members[at] = members[at - 1];
        types[at] = types[at - 1];
    }
    members[at] = member;
    types[at] = type;
}

static void read_stored_member(struct class_reader *reader, const struct die *die)
{
    struct member_stack *stack = reader->stack;
    size_t count = stack->members.count;
    describe_member(die, stack);
    if (stack->members.count == count)
        return;
    struct member *member = &VEC_LAST(stack->members);
    if (die_flag(die, ATTR_ARTIFICIAL) && member->name && starts_with(member->name, "_vptr")) {
        *member =
            (struct member){.role = ROLE_VPTR, .name = "_vptr", .bit_offset = member->bit_offset};
        VEC_LAST(stack->types) = (struct die_ref){0};
    }
    member->is_private = member->role == ROLE_BASE && is_private_base(reader, die);
    if (access_to(reader, die) != DW_ACCESS_public)
        reader->type->flags |= FLAG_REUSES_TAIL;
    // gcc leaves out the definition of a class that is held by value only if it has a vtable.
    struct die type = *die;
    if (!die_has(reader->die, ATTR_CONVENTION) && !die->ref.unit->is_from_clang &&
        follow_to_type(&type, true) && type.tag != DW_TAG_enumeration_type &&
        die_flag(&type, ATTR_DECLARATION))
        reader->type->flags |= FLAG_BY_REFERENCE;
    if (member->role != ROLE_FIELD)
        sort_into_place(reader);
}

static void read_virtual(struct class_reader *reader, const struct die *die, const char *name)
{
    struct member method = {.role = ROLE_VIRTUAL, .name = name, .negative = true};
    struct cursor slot;
    if (name[0] != '~' && die_block(die, ATTR_VTABLE_SLOT, &slot) &&
        read_fixed(&slot, 1) == DW_OP_constu) {
        method.value = read_uleb(&slot);
        method.negative = false;
    }
    if (name[0] != '~' && die_has(die, ATTR_LINKAGE_NAME))
        method.name = die_string(die, ATTR_LINKAGE_NAME);
    if (die_number(die, ATTR_VIRTUALITY) == DW_VIRTUALITY_pure_virtual)
        reader->type->flags |= FLAG_ABSTRACT;
    if (method.name)
        push_member(&reader->features, method,
                    name[0] == '~' || reader->how.is_standard || reader->how.layout_only
                        ? (struct die_ref){0}
                        : die->ref);
}

// Whether the method's one parameter is its own class, or a reference to it.
static enum special takes_own_class(const struct class_reader *reader, const struct die *method)
{
    struct die child, type = {0};
    size_t count = 0;
    FOR_EACH_CHILD (&child, method) {
        if (child.tag == DW_TAG_formal_parameter && !die_flag(&child, ATTR_ARTIFICIAL) && !count++)
            type = child;
        else if (child.tag != DW_TAG_formal_parameter)
            return SPECIAL_NONE; // a template is never one
    }
    if (count != 1 || !follow_to_type(&type, false))
        return SPECIAL_NONE;
    enum special special = type.tag == DW_TAG_rvalue_reference_type ? SPECIAL_MOVE : SPECIAL_COPY;
    if ((special == SPECIAL_MOVE || type.tag == DW_TAG_reference_type) &&
        !follow_to_type(&type, false))
        return SPECIAL_NONE;
    if (die_has(reader->die, ATTR_SPECIFICATION) &&
        die_reference(reader->die, ATTR_SPECIFICATION).at == type.ref.at)
        return special;
    // dwz and link-time optimisation can leave the reference on another entry for the class.
    bool is_twin = type.ref.unit != reader->die->ref.unit &&
                   same_text(die_string(&type, ATTR_NAME), reader->name) &&
                   (die_flag(&type, ATTR_DECLARATION) ||
                    die_number(&type, ATTR_BYTE_SIZE) == reader->type->size);
    return type.ref.at == reader->die->ref.at || is_twin ? special : SPECIAL_NONE;
}

// Itanium C++ ABI, section 1.1: "non-trivial for the purposes of calls", and "POD for the purpose
// of layout". What the compiler declares by itself follows from the members.
static void read_special_member(struct class_reader *reader, const struct die *die,
                                const char *name)
{
    size_t stem = strcspn(reader->name, "<");
    bool constructs = !strncmp(name, reader->name, stem) && (!name[stem] || name[stem] == '<');
    if (!constructs && name[0] != '~' && !same_text(name, "operator="))
        return;
    bool deleted = die_flag(die, ATTR_DELETED),
         is_private = access_to(reader, die) == DW_ACCESS_private;
    bool provided = !deleted && die_number(die, ATTR_DEFAULTED) != DW_DEFAULTED_in_class;
    enum special special = name[0] == '~' ? SPECIAL_NONE : takes_own_class(reader, die);
    bool affects_calls = name[0] == '~' || (constructs && special);
    if (provided && affects_calls && !die_has(reader->die, ATTR_CONVENTION))
        reader->type->flags |= FLAG_BY_REFERENCE;
    if (provided && (constructs || name[0] == '~' || special == SPECIAL_COPY))
        reader->type->flags |= FLAG_REUSES_TAIL;
    reader->has_private_destructor |= name[0] == '~' && is_private;
    reader->has_private_constructor |= constructs && is_private && !deleted && !special;
    reader->has_usable_constructor |= constructs && !deleted && !is_private;
    reader->has_copy_constructor |= constructs && special == SPECIAL_COPY;
    reader->hides_copy_constructor |= special == SPECIAL_MOVE;
    reader->can_be_copied_or_moved |= constructs && special && !deleted;
}

static void read_method(struct class_reader *reader, const struct die *die)
{
    const char *name = die_string(die, ATTR_NAME);
    // The methods of a class without a name would refer to it in a cycle that no tag breaks.
    if (!name || !*name || !reader->name)
        return;
    if (die_number(die, ATTR_VIRTUALITY))
        read_virtual(reader, die, name);
    if (!die_flag(die, ATTR_ARTIFICIAL))
        read_special_member(reader, die, name);
}

// Flags<E> holds the values of E in a plain integer.
static bool names_an_enum(struct die argument)
{
    return die_follow(&argument, ATTR_TYPE) && argument.tag == DW_TAG_enumeration_type;
}

static void read_argument(struct class_reader *reader, const struct die *die)
{
    if (die->tag == DW_TAG_template_type_parameter && die_has(die, ATTR_TYPE) &&
        (reader->how.is_standard || (!reader->how.layout_only && names_an_enum(*die))))
        push_member(&reader->features, (struct member){.role = ROLE_ARGUMENT},
                    die_reference(die, ATTR_TYPE));
}

static void read_child(struct class_reader *reader, const struct die *child)
{
    struct die packed;
    bool is_static = child->tag == DW_TAG_variable ||
                     (child->tag == DW_TAG_member && die_flag(child, ATTR_DECLARATION));
    if (is_static) {
        if (!reader->how.layout_only && !reader->how.is_standard)
            read_constant(reader, child);
    } else if (child->tag == DW_TAG_inheritance && die_number(child, ATTR_VIRTUALITY)) {
        push_member(&reader->features,
                    (struct member){.role = ROLE_VIRTUAL_BASE,
                                    .is_private = is_private_base(reader, child)},
                    die_reference(child, ATTR_TYPE));
    } else if (child->tag == DW_TAG_inheritance || child->tag == DW_TAG_member) {
        read_stored_member(reader, child);
    } else if (child->tag == DW_TAG_subprogram) {
        read_method(reader, child);
    } else if (child->tag == DW_TAG_GNU_template_parameter_pack) {
        FOR_EACH_CHILD (&packed, child)
            read_argument(reader, &packed);
    } else {
        read_argument(reader, child);
    }
}

void describe_class(const struct die *die, struct describing how, struct type *type,
                    struct member_stack *stack)
{
    struct die child;
    const struct die *named = die_find_attribute(die, ATTR_NAME, &child);
    struct class_reader reader = {.die = die,
                                  .name = named ? die_string(named, ATTR_NAME) : NULL,
                                  .how = how,
                                  .type = type,
                                  .stack = stack,
                                  .first_member = stack->members.count};
    FOR_EACH_CHILD (&child, die)
        read_child(&reader, &child);

    bool is_immovable = (reader.has_copy_constructor || reader.hides_copy_constructor) &&
                        !reader.can_be_copied_or_moved;
    if (die_has(die, ATTR_CONVENTION) ? die_number(die, ATTR_CONVENTION) == DW_CC_pass_by_reference
                                      : is_immovable)
        type->flags |= FLAG_BY_REFERENCE;
    if ((reader.has_private_constructor && !reader.has_usable_constructor) ||
        reader.has_private_destructor)
        type->flags |= FLAG_SEALED;
    if (die->tag == DW_TAG_class_type)
        type->flags |= FLAG_CLASS;

    type->feature_count = (uint32_t)reader.features.members.count;
    for (size_t i = 0; i < type->feature_count; i++)
        push_member(stack, reader.features.members.items[i], reader.features.types.items[i]);
    free(reader.features.members.items);
    free(reader.features.types.items);
}
