#include "dwarf/describe.h"

#include <dwarf.h>

#include "dwarf/base_types.h"

enum type_kind named_kind_of(const struct die *die)
{
    switch (die->tag) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        return TYPE_STRUCT;
    case DW_TAG_union_type:
        return TYPE_UNION;
    case DW_TAG_enumeration_type:
        return TYPE_ENUM;
    case DW_TAG_typedef:
        return TYPE_TYPEDEF;
    default:
        return TYPE_NONE;
    }
}

struct die_ref inherited_type(const struct die *die)
{
    if (die_has(die, ATTR_TYPE))
        return die_reference(die, ATTR_TYPE);
    struct die origin = *die;
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT && !die_has(&origin, ATTR_TYPE); hops++)
        if (!die_follow(&origin, ATTR_ORIGIN) && !die_follow(&origin, ATTR_SPECIFICATION))
            break;
    return die_reference(&origin, ATTR_TYPE);
}

static void push_member(struct member_stack *stack, struct member member, struct die_ref type)
{
    VEC_PUSH(stack->members, member);
    VEC_PUSH(stack->types, type);
}

uint32_t alignment_of(const struct die *die)
{
    uint64_t alignment = die_has(die, ATTR_ALIGNMENT) ? die_number(die, ATTR_ALIGNMENT) : 0;
    if (alignment > 1U << 31 || alignment & (alignment - 1))
        fault_set(die->fault, die->ref, "an alignment is not a power of two");
    return (uint32_t)alignment;
}

// False for a virtual base class, whose place is computed at run time.
static bool member_byte_offset(const struct die *die, uint64_t *offset)
{
    struct cursor expression;
    if (!die_has(die, ATTR_LOCATION) || die_is_constant(die, ATTR_LOCATION)) {
        *offset = die_offset(die, ATTR_LOCATION);
        return true;
    }
    if (!die_block(die, ATTR_LOCATION, &expression) ||
        read_fixed(&expression, 1) != DW_OP_plus_uconst)
        return false;
    *offset = read_uleb(&expression);
    return true;
}

static void describe_member(const struct die *die, struct member_stack *stack)
{
    uint64_t offset;
    if (!member_byte_offset(die, &offset)) {
        if (die->tag == DW_TAG_member)
            fault_set(die->fault, die->ref, "a member's offset is not a constant");
        return;
    }
    struct member member = {.name = die_string(die, ATTR_NAME),
                            .bit_offset = 8 * offset,
                            .declared_alignment = alignment_of(die)};
    if (member.name && !*member.name)
        member.name = NULL;
    if (die_has(die, ATTR_BIT_SIZE)) {
        // An unnamed bit-field is only padding, and not every compiler lists it.
        if (!member.name)
            return;
        member.bit_size = (uint32_t)die_number(die, ATTR_BIT_SIZE);
        member.bit_offset += die_number(die, ATTR_DATA_BIT_OFFSET);
    }
    // Before DWARF 4, bits count from the most significant one of a unit of storage.
    if (die_has(die, ATTR_BIT_OFFSET)) {
        uint64_t from_top = die_number(die, ATTR_BIT_OFFSET);
        member.bit_offset += die->ref.unit->file->big_endian
                                 ? from_top
                                 : 8 * die_number(die, ATTR_BYTE_SIZE) - from_top - member.bit_size;
    }
    if (!die_has(die, ATTR_TYPE))
        fault_set(die->fault, die->ref, "a member has no type");
    push_member(stack, member, die_reference(die, ATTR_TYPE));
}

static void describe_enumerator(const struct die *die, struct member_stack *stack)
{
    struct member enumerator = {.role = ROLE_ENUMERATOR,
                                .name = die_string(die, ATTR_NAME),
                                .value = die_number(die, ATTR_VALUE),
                                .negative = die_is_negative(die, ATTR_VALUE)};
    if (!enumerator.name || !*enumerator.name || !die_has(die, ATTR_VALUE))
        fault_set(die->fault, die->ref, "an enumerator has no name or no value");
    push_member(stack, enumerator, (struct die_ref){0});
}

static struct type describe_tag(const struct die *die, struct member_stack *stack)
{
    struct type type = {.kind = named_kind_of(die),
                        .size = die_number(die, ATTR_BYTE_SIZE),
                        .declared_alignment = alignment_of(die)};
    if (die_flag(die, ATTR_DECLARATION))
        return (struct type){.kind = type.kind, .flags = FLAG_INCOMPLETE};
    struct die child;
    FOR_EACH_CHILD (&child, die) {
        if (type.kind == TYPE_ENUM) {
            if (child.tag == DW_TAG_enumerator)
                describe_enumerator(&child, stack);
        } else if ((child.tag == DW_TAG_member && !die_flag(&child, ATTR_DECLARATION)) ||
                   child.tag == DW_TAG_inheritance) {
            describe_member(&child, stack);
        }
    }
    return type;
}

static struct member describe_dimension(const struct die *die)
{
    if (die_is_constant(die, ATTR_COUNT) && !die_is_negative(die, ATTR_COUNT))
        return (struct member){.role = ROLE_DIMENSION, .value = die_number(die, ATTR_COUNT)};
    if (!die_is_constant(die, ATTR_UPPER_BOUND))
        return (struct member){.role = ROLE_DIMENSION, .negative = true};
    // An array of none has the upper bound -1, which may be written in the size of an address.
    uint64_t length = die_number(die, ATTR_UPPER_BOUND) + 1;
    return (struct member){.role = ROLE_DIMENSION,
                           .value =
                               die->ref.unit->format.address_size < 8 ? (uint32_t)length : length};
}

static struct type describe_array(const struct die *die, struct member_stack *stack)
{
    size_t first = stack->members.count;
    struct die child;
    FOR_EACH_CHILD (&child, die)
        if (child.tag == DW_TAG_subrange_type)
            push_member(stack, describe_dimension(&child), (struct die_ref){0});
    if (stack->members.count == first)
        push_member(stack, (struct member){.role = ROLE_DIMENSION, .negative = true},
                    (struct die_ref){0});
    return (struct type){.kind = TYPE_ARRAY, .flags = die_flag(die, ATTR_VECTOR) ? FLAG_VECTOR : 0};
}

static struct type describe_function(const struct die *die, struct member_stack *stack)
{
    uint64_t convention = die_number(die, ATTR_CONVENTION);
    struct type type = {.kind = TYPE_FUNCTION,
                        .convention = convention > DW_CC_nocall ? (uint8_t)convention : 0};
    struct die child;
    FOR_EACH_CHILD (&child, die) {
        if (child.tag == DW_TAG_unspecified_parameters)
            type.flags |= FLAG_VARIADIC;
        if (child.tag != DW_TAG_formal_parameter)
            continue;
        struct die_ref parameter = inherited_type(&child);
        if (!parameter.at)
            fault_set(die->fault, child.ref, "a parameter has no type");
        push_member(stack, (struct member){.role = ROLE_PARAMETER}, parameter);
    }
    return type;
}

static struct type qualifier(enum type_flag flag)
{
    return (struct type){.kind = TYPE_QUALIFIED, .flags = flag};
}

struct description describe_entry(const struct die *die, enum language language,
                                  struct member_stack *stack)
{
    struct description description = {0};
    struct type *type = &description.type;
    switch (die->tag) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        *type = describe_tag(die, stack);
        return description;
    case DW_TAG_subprogram:
    case DW_TAG_subroutine_type:
        *type = describe_function(die, stack);
        description.target = inherited_type(die);
        description.unprototyped = language == LANGUAGE_C && !die_flag(die, ATTR_PROTOTYPED);
        return description;
    case DW_TAG_typedef:
        *type = (struct type){.kind = TYPE_TYPEDEF, .declared_alignment = alignment_of(die)};
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        type->kind = TYPE_POINTER;
        break;
    case DW_TAG_array_type:
        *type = describe_array(die, stack);
        break;
    case DW_TAG_const_type:
        *type = qualifier(FLAG_CONST);
        break;
    case DW_TAG_volatile_type:
        *type = qualifier(FLAG_VOLATILE);
        break;
    case DW_TAG_atomic_type:
        *type = qualifier(FLAG_ATOMIC);
        break;
    case DW_TAG_restrict_type:
        break;
    default:
        *type = describe_base_type(die);
        return description;
    }
    description.target = die_reference(die, ATTR_TYPE);
    return description;
}
