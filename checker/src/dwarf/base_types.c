#include "dwarf/base_types.h"

#include <dwarf.h>

static enum encoding encoding_for(uint64_t code)
{
    switch (code) {
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return ENCODING_SIGNED;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return ENCODING_UNSIGNED;
    case DW_ATE_boolean:
        return ENCODING_BOOLEAN;
    case DW_ATE_float:
        return ENCODING_FLOAT;
    case DW_ATE_complex_float:
        return ENCODING_COMPLEX;
    case DW_ATE_decimal_float:
        return ENCODING_DECIMAL;
    default:
        return ENCODING_OTHER;
    }
}

static const char *usual_name(const struct type *type)
{
    static const char *const spellings[][2] = {
        {"short int", "short"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"long unsigned int", "unsigned long"},
        {"long long int", "long long"},
        {"long long unsigned int", "unsigned long long"},
        {"__int128 unsigned", "unsigned __int128"},
        {"__float128", "_Float128"},
        {"bool", "_Bool"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(type->name, spellings[i][0]) == 0)
            return spellings[i][1];
    // clang calls every complex type "complex", and gcc has no name for most complex integers.
    if (type->encoding == ENCODING_COMPLEX && same_text(type->name, "complex"))
        return type->size == 8    ? "complex float"
               : type->size == 16 ? "complex double"
                                  : "complex long double";
    if (type->encoding == ENCODING_OTHER &&
        (starts_with(type->name, "complex") || same_text(type->name, "__unknown__")))
        return "complex integer";
    return type->name;
}

// As gcc's scalar_storage_order makes the members of a struct.
static bool is_byte_swapped(const struct die *die)
{
    return die_number(die, ATTR_ENDIANITY) ==
           (die->ref.unit->file->big_endian ? DW_END_little : DW_END_big);
}

struct type describe_base_type(const struct die *die)
{
    const char *name = die_string(die, ATTR_NAME);
    struct type type = {
        .kind = TYPE_BASE,
        .encoding = die->tag == DW_TAG_base_type ? encoding_for(die_number(die, ATTR_ENCODING))
                                                 : ENCODING_OTHER,
        .name = name && *name ? name : "__unknown__",
        .size = die_number(die, ATTR_BYTE_SIZE),
    };
    if (die->tag == DW_TAG_base_type)
        type.name = usual_name(&type);
    else if (same_text(name, "decltype(nullptr)"))
        type.size = die->ref.unit->format.address_size;
    if (type.size > 1 && is_byte_swapped(die)) {
        type.name = type.encoding == ENCODING_FLOAT ? "byte-swapped float" : "byte-swapped integer";
        type.encoding = ENCODING_OTHER;
    }
    return type;
}
