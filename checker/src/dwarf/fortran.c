#include "dwarf/fortran.h"

#include <dwarf.h>

#include "dwarf/addresses.h"
#include "dwarf/entry_location.h"

// Only its location shows `value`: the argument is then in a register or on the stack, and
// otherwise at the address that is there.
static bool is_passed_by_value(const struct die *parameter)
{
    struct cursor expression;
    if (!entry_location(parameter, &expression) || expression.at == expression.end)
        return false;
    if (expression.end[-1] == DW_OP_stack_value && *expression.at != DW_OP_fbreg)
        return true;
    uint64_t operation = read_fixed(&expression, 1);
    if ((operation >= DW_OP_reg0 && operation <= DW_OP_reg31) || operation == DW_OP_regx ||
        operation == DW_OP_piece)
        return true;
    if (operation != DW_OP_fbreg && (operation < DW_OP_breg0 || operation > DW_OP_breg31))
        return false;
    bool has_offset = read_leb128(&expression, true);
    return (operation == DW_OP_fbreg || has_offset) && read_fixed(&expression, 1) != DW_OP_deref;
}

static const char *name_of_parameter(const struct die *parameter)
{
    struct die room;
    const struct die *named = die_find_attribute(parameter, ATTR_NAME, &room);
    return named ? die_string(named, ATTR_NAME) : NULL;
}

// "_name" is the length of the string `name`, or whether it is present. No identifier starts so.
static bool is_hidden_value(const struct die *parameter)
{
    const char *name = name_of_parameter(parameter);
    return name && name[0] == '_' && name[1] != '_';
}

static bool is_array_or_string(struct die_ref type, struct fault *fault)
{
    struct die die;
    if (!type.at || !die_read(&die, type, fault))
        return false;
    if (die.tag == DW_TAG_const_type || die.tag == DW_TAG_restrict_type)
        die_follow(&die, ATTR_TYPE);
    return die.tag == DW_TAG_array_type ||
           (die.tag == DW_TAG_string_type && die_number(&die, ATTR_BYTE_SIZE) != 1);
}

// An array result comes in a descriptor that the caller fills. If its shape is fixed, the procedure
// has a nameless pointer to that many elements.
static struct die_ref fixed_result(const struct die *variable)
{
    struct die room, type, dimension;
    if (variable->tag != DW_TAG_variable || die_find_attribute(variable, ATTR_NAME, &room) ||
        !inherited_type(variable).at || !die_read(&type, inherited_type(variable), variable->fault))
        return (struct die_ref){0};
    bool is_fixed = type.tag == DW_TAG_restrict_type && die_follow(&type, ATTR_TYPE) &&
                    type.tag == DW_TAG_pointer_type && die_follow(&type, ATTR_TYPE) &&
                    type.tag == DW_TAG_array_type && die_first_child(&type, &dimension) &&
                    die_is_constant(&dimension, ATTR_UPPER_BOUND);
    return is_fixed ? type.ref : (struct die_ref){0};
}

// The lengths of strings are among the parameters, after the source's own.
static void describe_procedure(const struct die *die, struct description *description,
                               struct member_stack *stack)
{
    *description = (struct description){.type.kind = TYPE_FUNCTION, .target = inherited_type(die)};
    struct die child;
    bool fills_result = false;
    FOR_EACH_CHILD (&child, die) {
        if (fills_result && !description->target.at)
            description->target = fixed_result(&child);
        if (child.tag != DW_TAG_formal_parameter)
            continue;
        fills_result |= same_text(name_of_parameter(&child), "__result");
        struct die_ref type = inherited_type(&child);
        bool by_value = !is_array_or_string(type, die->fault) &&
                        (is_passed_by_value(&child) ||
                         (is_hidden_value(&child) && !die_has(&child, ATTR_LOCATION)));
        push_member(stack, (struct member){.role = by_value ? ROLE_PARAMETER : ROLE_REFERENCE},
                    type);
    }
}

static struct member describe_dimension(const struct die *die)
{
    if (!die_is_constant(die, ATTR_UPPER_BOUND) ||
        (die_has(die, ATTR_LOWER_BOUND) && !die_is_constant(die, ATTR_LOWER_BOUND)))
        return (struct member){.role = ROLE_DIMENSION, .negative = true};
    uint64_t shift = die_has(die, ATTR_LOWER_BOUND) ? die_number(die, ATTR_LOWER_BOUND) - 1 : 0;
    uint64_t length = die_number(die, ATTR_UPPER_BOUND) - shift;
    return (struct member){.role = ROLE_DIMENSION,
                           .value = (int64_t)length < 0 ? 0 : length,
                           .index_shift = (int32_t)shift};
}

static void push_dimension(struct member_stack *stack, uint64_t length, bool is_known)
{
    push_member(stack,
                (struct member){
                    .role = ROLE_DIMENSION, .value = is_known ? length : 0, .negative = !is_known},
                (struct die_ref){0});
}

static void describe_array(const struct die *die, struct description *description,
                           struct member_stack *stack)
{
    *description =
        (struct description){.type.kind = TYPE_ARRAY, .target = die_reference(die, ATTR_TYPE)};
    AUTO_VEC VEC(struct member) dimensions = {0};
    size_t rank = 0;
    struct die child;
    // Past a dimension of unknown length, the caller passes a sequence.
    FOR_EACH_CHILD (&child, die)
        if (!rank++ || !VEC_LAST(dimensions).negative)
            VEC_PUSH(dimensions, describe_dimension(&child));
    if (die_has(die, ATTR_DATA_LOCATION)) {
        description->type.flags = FLAG_DESCRIPTOR |
                                  (die_has(die, ATTR_ALLOCATED) ? FLAG_ALLOCATABLE : 0) |
                                  (die_has(die, ATTR_ASSOCIATED) ? FLAG_ARRAY_POINTER : 0);
        // Before DWARF 5, gfortran gives an array of any rank the most dimensions.
        push_dimension(stack, rank, !die_has(die, ATTR_RANK) && rank != FORTRAN_RANK_LIMIT);
    } else if (!rank) {
        push_dimension(stack, 0, false);
    } else {
        while (dimensions.count) // the first index varies fastest
            push_member(stack, VEC_POP(dimensions), (struct die_ref){0});
    }
}

static void describe_common_block(const struct die *die, struct description *description,
                                  struct member_stack *stack)
{
    description->type.kind = TYPE_STRUCT;
    size_t first = stack->members.count;
    uint64_t start = UINT64_MAX, address;
    bool thread_local;
    struct die child;
    FOR_EACH_CHILD (&child, die) {
        if (child.tag != DW_TAG_variable || !variable_address(&child, &address, &thread_local))
            continue;
        start = address < start ? address : start;
        push_member(stack,
                    (struct member){.name = die_string(&child, ATTR_NAME), .bit_offset = address},
                    inherited_type(&child));
    }
    for (size_t i = first; i < stack->members.count; i++)
        stack->members.items[i].bit_offset = 8 * (stack->members.items[i].bit_offset - start);
}

bool describe_fortran(const struct die *die, struct description *description,
                      struct member_stack *stack)
{
    switch (die->tag) {
    case DW_TAG_subprogram:
        describe_procedure(die, description, stack);
        return true;
    case DW_TAG_array_type:
        describe_array(die, description, stack);
        return true;
    case DW_TAG_string_type:
        *description = (struct description){.type.kind = TYPE_ARRAY, .is_string = true};
        push_dimension(stack, die_number(die, ATTR_BYTE_SIZE),
                       die_is_constant(die, ATTR_BYTE_SIZE));
        return true;
    case DW_TAG_common_block:
        describe_common_block(die, description, stack);
        return true;
    default:
        return false;
    }
}
