#include "dwarf/describe.h"

#include <dwarf.h>

#include "dwarf/base_types.h"
#include "dwarf/classes.h"
#include "dwarf/fortran.h"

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

static void describe_tag(const struct die *die, struct describing how, struct member_stack *stack,
                         struct type *type)
{
    type->kind = named_kind_of(die);
    if (die_flag(die, ATTR_DECLARATION)) {
        type->flags = FLAG_INCOMPLETE;
        return;
    }
    type->size = die_number(die, ATTR_BYTE_SIZE);
    type->declared_alignment = alignment_of(die);
    if (how.language == LANGUAGE_CXX && is_record(type)) {
        describe_class(die, how, type, stack);
        return;
    }
    struct die child;
    FOR_EACH_CHILD (&child, die) {
        if (type->kind == TYPE_ENUM) {
            if (child.tag == DW_TAG_enumerator)
                describe_enumerator(&child, stack);
        } else if (child.tag == DW_TAG_member && !die_flag(&child, ATTR_DECLARATION)) {
            describe_member(&child, stack);
        }
    }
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
    for (size_t i = first; die_flag(die, ATTR_VECTOR) && i < stack->members.count; i++)
        if (stack->members.items[i].negative)
            fault_set(die->fault, die->ref, "a vector has no length");
    return (struct type){.kind = TYPE_ARRAY, .flags = die_flag(die, ATTR_VECTOR) ? FLAG_VECTOR : 0};
}

static void describe_parameter(const struct die *die, struct member_stack *stack)
{
    struct die_ref parameter = inherited_type(die);
    if (!parameter.at)
        fault_set(die->fault, die->ref, "a parameter has no type");
    push_blank_member(stack, parameter)->role = ROLE_PARAMETER;
}

static bool is_artificial(const struct die *parameter)
{
    struct die room;
    return die_find_attribute(parameter, ATTR_ARTIFICIAL, &room);
}

static void describe_function(const struct die *die, struct member_stack *stack, struct type *type)
{
    uint64_t convention = die_number(die, ATTR_CONVENTION);
    type->kind = TYPE_FUNCTION;
    type->convention = convention > DW_CC_nocall ? (uint8_t)convention : 0;
    size_t first = stack->members.count;
    struct die child, packed;
    FOR_EACH_CHILD (&child, die) {
        if (child.tag == DW_TAG_unspecified_parameters)
            type->flags |= FLAG_VARIADIC;
        if (child.tag == DW_TAG_GNU_formal_parameter_pack)
            FOR_EACH_CHILD (&packed, &child)
                describe_parameter(&packed, stack);
        if (child.tag != DW_TAG_formal_parameter)
            continue;
        // After `this`, each compiler shows other hidden parameters of a constructor.
        bool is_hidden = is_artificial(&child);
        if (is_hidden && stack->members.count > first)
            continue;
        type->flags |= is_hidden ? FLAG_METHOD : 0;
        describe_parameter(&child, stack);
    }
}

static void qualify(struct type *type, enum type_flag flag)
{
    type->kind = TYPE_QUALIFIED;
    type->flags = flag;
}

void describe_entry(const struct die *die, struct describing how, struct member_stack *stack,
                    struct description *description)
{
    if (how.language == LANGUAGE_FORTRAN && describe_fortran(die, description, stack))
        return;
    struct type *type = &description->type;
    switch (die->tag) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        describe_tag(die, how, stack, type);
        return;
    case DW_TAG_subprogram:
    case DW_TAG_subroutine_type:
        describe_function(die, stack, type);
        description->target = inherited_type(die);
        description->unprototyped = how.language == LANGUAGE_C && !die_flag(die, ATTR_PROTOTYPED);
        return;
    case DW_TAG_typedef:
        type->kind = TYPE_TYPEDEF;
        type->declared_alignment = alignment_of(die);
        break;
    case DW_TAG_pointer_type:
        type->kind = TYPE_POINTER;
        break;
    case DW_TAG_reference_type:
        *type = (struct type){.kind = TYPE_POINTER, .flags = FLAG_REFERENCE};
        break;
    case DW_TAG_rvalue_reference_type:
        *type = (struct type){.kind = TYPE_POINTER, .flags = FLAG_REFERENCE | FLAG_RVALUE};
        break;
    case DW_TAG_ptr_to_member_type:
        type->kind = TYPE_MEMBER_POINTER;
        push_member(stack, (struct member){.role = ROLE_OWNER},
                    die_reference(die, ATTR_CONTAINING_TYPE));
        break;
    case DW_TAG_array_type:
        *type = describe_array(die, stack);
        break;
    case DW_TAG_const_type:
        qualify(type, FLAG_CONST);
        break;
    case DW_TAG_volatile_type:
        qualify(type, FLAG_VOLATILE);
        break;
    case DW_TAG_atomic_type:
        qualify(type, FLAG_ATOMIC);
        break;
    case DW_TAG_restrict_type:
        break;
    default:
        *type = describe_base_type(die);
        return;
    }
    description->target = die_reference(die, ATTR_TYPE);
}
