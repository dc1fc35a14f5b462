#include "dwarf/members.h"

#include <dwarf.h>

struct die_ref inherited_type(const struct die *die)
{
    if (die_has(die, ATTR_TYPE))
        return die_reference(die, ATTR_TYPE);
    struct die room;
    const struct die *found = die_find_attribute(die, ATTR_TYPE, &room);
    return found ? die_reference(found, ATTR_TYPE) : (struct die_ref){0};
}

uint32_t alignment_of(const struct die *die)
{
    uint64_t alignment = die_has(die, ATTR_ALIGNMENT) ? die_number(die, ATTR_ALIGNMENT) : 0;
    if (alignment > 1U << 31 || alignment & (alignment - 1))
        fault_set(die->fault, die->ref, "an alignment is not a power of two");
    return (uint32_t)alignment;
}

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

void describe_member(const struct die *die, struct member_stack *stack)
{
    uint64_t offset;
    if (!member_byte_offset(die, &offset)) {
        fault_set(die->fault, die->ref, "a member's offset is not a constant");
        return;
    }
    const char *name = die_string(die, ATTR_NAME);
    name = name && *name ? name : NULL;
    // An unnamed bit-field is only padding, and not every compiler lists it.
    if (!name && die_has(die, ATTR_BIT_SIZE))
        return;
    if (!die_has(die, ATTR_TYPE))
        fault_set(die->fault, die->ref, "a member has no type");
    struct member *member = push_blank_member(stack, die_reference(die, ATTR_TYPE));
    member->role = die->tag == DW_TAG_inheritance ? ROLE_BASE : ROLE_FIELD;
    member->name = name;
    member->bit_offset = 8 * offset;
    member->declared_alignment = alignment_of(die);
    if (die_has(die, ATTR_BIT_SIZE)) {
        member->bit_size = (uint32_t)die_number(die, ATTR_BIT_SIZE);
        member->bit_offset += die_number(die, ATTR_DATA_BIT_OFFSET);
    }
    // Before DWARF 4, bits count from the most significant one of a unit of storage.
    if (die_has(die, ATTR_BIT_OFFSET)) {
        uint64_t from_top = die_number(die, ATTR_BIT_OFFSET);
        member->bit_offset +=
            die->ref.unit->file->big_endian
                ? from_top
                : 8 * die_number(die, ATTR_BYTE_SIZE) - from_top - member->bit_size;
    }
}

uint64_t hash_type_of(const struct die *die)
{
    struct die type;
    struct die_ref first = inherited_type(die);
    uint64_t hash = 1;
    bool found = first.at && die_read(&type, first, die->fault);
    for (int hops = 0; found && hops < REFERENCE_CHAIN_LIMIT; hops++) {
        if (die_has(&type, ATTR_NAME))
            return hash_mix(hash, hash_string(die_string(&type, ATTR_NAME)));
        if (type.tag != DW_TAG_const_type && !die_has(&type, ATTR_SIGNATURE))
            hash = hash_mix(hash, type.tag + ((uint64_t)die_has(&type, ATTR_DATA_LOCATION) << 16));
        if (type.tag == DW_TAG_string_type)
            hash = hash_mix(hash, die_number(&type, ATTR_BYTE_SIZE));
        found = die_follow(&type, die_has(&type, ATTR_SIGNATURE) ? ATTR_SIGNATURE : ATTR_TYPE);
    }
    return hash;
}

uint64_t hash_members(const struct die *record)
{
    uint64_t hash = 0;
    struct die child;
    FOR_EACH_CHILD (&child, record) {
        if (child.tag != DW_TAG_member || die_flag(&child, ATTR_DECLARATION))
            continue;
        hash = hash_mix(hash, hash_string(die_string(&child, ATTR_NAME)) +
                                  die_number(&child, ATTR_LOCATION));
        hash = hash_mix(hash, hash_type_of(&child));
    }
    return hash;
}
