// The System V psABIs for x86-64 (section 3.2.3) and i386, and Microsoft's convention.
#include <sys/param.h>

#include "psabi/targets.h"

enum { EIGHTBYTE_LIMIT = 8 };

// In the order in which one overrides another.
enum eightbyte {
    CLASS_NONE,
    CLASS_SSEUP,
    CLASS_SSE,
    CLASS_X87,
    CLASS_X87UP,
    CLASS_INTEGER,
    CLASS_MEMORY
};

static enum eightbyte merge(enum eightbyte a, enum eightbyte b)
{
    enum eightbyte most = MAX(a, b);
    bool clash = (most == CLASS_X87 || most == CLASS_X87UP) && a != b && a && b;
    return clash ? CLASS_MEMORY : most;
}

static enum eightbyte class_of(const struct leaf *leaf, bool is_first)
{
    if (leaf->start % leaf->alignment)
        return CLASS_MEMORY;
    if (!is_floating_leaf(leaf) || (leaf->kind == LEAF_VECTOR && leaf->bits < 64))
        return CLASS_INTEGER;
    if (leaf->format == FORMAT_X87)
        return is_first ? CLASS_X87 : CLASS_X87UP;
    return is_first ? CLASS_SSE : CLASS_SSEUP;
}

static void classify(const struct value *value, enum eightbyte *classes, size_t count)
{
    FOR_EACH (leaf, value->leaves.all)
        for (size_t i = leaf->start / 64; i < count && 64 * i < leaf->start + leaf->bits; i++)
            classes[i] = merge(classes[i], class_of(leaf, i == leaf->start / 64));
    if (value->unnamed_bits & FLAG_UNNAMED_BITS_LOW)
        classes[0] = merge(classes[0], CLASS_INTEGER);
    if (value->unnamed_bits & FLAG_UNNAMED_BITS_HIGH)
        classes[1] = merge(classes[1], CLASS_INTEGER);
}

static bool has_vector_registers(const struct value *value)
{
    uint64_t size = value->leaves.size;
    return value->abi->convention & (size == 8    ? OPTION_VECTORS_8
                                     : size == 16 ? OPTION_VECTORS_16
                                     : size == 32 ? OPTION_VECTORS_32
                                     : size == 64 ? OPTION_VECTORS_64
                                                  : 0);
}

// False if the whole goes in memory.
static bool add_eightbyte(struct route *route, const struct value *value,
                          const enum eightbyte *classes, size_t index)
{
    enum eightbyte own = classes[index], before = index ? classes[index - 1] : CLASS_NONE;
    if (own == CLASS_MEMORY || (own == CLASS_X87UP && before != CLASS_X87) ||
        (own == CLASS_X87 && !value->is_result) ||
        (value->leaves.size > 16 && own != (index ? CLASS_SSEUP : CLASS_SSE)))
        return false;
    enum register_file x87 =
        value->abi->convention & OPTION_NO_X87_RESULT ? FILE_GENERAL : FILE_X87;
    if (own == CLASS_X87UP ||
        (own == CLASS_SSEUP && (before == CLASS_SSE || before == CLASS_SSEUP)))
        route->pieces[route->count - 1].size += 8;
    else if (own != CLASS_NONE)
        route->pieces[route->count++] = (struct piece){own == CLASS_INTEGER ? FILE_GENERAL
                                                       : own == CLASS_X87   ? x87
                                                                            : FILE_FLOAT,
                                                       (uint8_t)(8 * index), 8};
    return true;
}

static bool has_integer_size(const struct value *value)
{
    uint64_t size = value->leaves.size;
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool is_real_float(const struct value *value)
{
    return !is_record(value->leaves.type) && value->leaves.all.count == 1 &&
           value->leaves.all.items[0].kind == LEAF_FLOAT;
}

static struct route route_on_win64(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    if (has_integer_size(value))
        return in_registers(is_real_float(value) ? FILE_FLOAT : FILE_GENERAL, 8, 8);
    if (value->is_result && leaves->size == 16 && !is_record(leaves->type) && leaves->all.count &&
        leaves->all.items[0].kind != LEAF_FLOAT)
        return in_registers(FILE_FLOAT, 16, 16);
    return not_in_registers(WAY_REFERENCE);
}

struct route route_on_x86_64(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    struct route memory = not_in_registers(value->is_result ? WAY_REFERENCE : WAY_STACK);
    if (is_returned_in_memory(value))
        return memory;
    if (convention_code(value->abi->convention) == CONVENTION_WIN64)
        return route_on_win64(value);
    if (value->is_result && leaves->type->encoding == ENCODING_COMPLEX && leaves->size == 32 &&
        leaves->all.items[0].format == FORMAT_X87)
        return in_registers(FILE_X87, 32, 16);
    if (leaves->size > 16 && !has_vector_registers(value))
        return memory;

    enum eightbyte classes[EIGHTBYTE_LIMIT] = {CLASS_NONE};
    size_t count = (leaves->size + 7) / 8;
    classify(value, classes, count);
    struct route route = {.way = WAY_REGISTERS, .is_disputed = leaves->has_empty_array};
    for (size_t i = 0; i < count; i++)
        if (!add_eightbyte(&route, value, classes, i))
            return memory;
    return route;
}

// The compilers treat a struct that is all one float as that float.
static bool is_one_float(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    return leaves->all.count == 1 && leaves->all.items[0].kind == LEAF_FLOAT &&
           leaves->all.items[0].bits == 8 * leaves->size && !leaves->has_union;
}

static struct route float_result_on_i386(const struct value *value)
{
    uint32_t convention = value->abi->convention;
    uint64_t size = value->leaves.size;
    if (value->leaves.all.items[0].format == FORMAT_DECIMAL || convention & OPTION_NO_X87_RESULT)
        return in_registers(FILE_GENERAL, size, 4);
    return in_registers(convention & OPTION_SSE_ARGUMENTS && size <= 8 ? FILE_FLOAT : FILE_X87,
                        size, size);
}

// gcc returns in memory a struct with a member of three bytes, say, whatever its own size.
static bool has_odd_member(const struct value *value)
{
    FOR_EACH (member, value->leaves.type->members) {
        uint64_t size = value_size(value->abi, member->type);
        if (size & (size - 1))
            return true;
    }
    return value->leaves.has_empty_array;
}

static struct route result_on_i386(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    if (is_record(leaves->type) && !(value->abi->convention & OPTION_RESULT_IN_REGISTERS))
        return not_in_registers(WAY_REFERENCE);
    if (is_one_float(value) && (leaves->size <= 12 || leaves->all.items[0].format == FORMAT_X87))
        return float_result_on_i386(value);
    if (!has_integer_size(value) || (leaves->type->flags & FLAG_VECTOR && leaves->size == 8))
        return not_in_registers(WAY_REFERENCE);
    struct route route = in_registers(FILE_GENERAL, leaves->size, 4);
    route.is_disputed = has_odd_member(value);
    return route;
}

struct route route_on_i386(const struct value *value)
{
    const struct leaves *leaves = &value->leaves;
    uint32_t convention = value->abi->convention;
    bool is_vector = leaves->type->flags & FLAG_VECTOR;
    if (is_vector && has_vector_registers(value))
        return in_registers(leaves->size == 8 ? FILE_VECTOR : FILE_FLOAT, leaves->size,
                            leaves->size);
    if (value->is_result)
        return result_on_i386(value);
    if (convention & OPTION_SSE_ARGUMENTS && is_one_float(value) && leaves->size <= 8)
        return in_registers(FILE_FLOAT, leaves->size, leaves->size);

    unsigned registers = argument_registers(convention);
    if (registers && !is_vector && !is_one_float(value) &&
        leaves->type->encoding != ENCODING_COMPLEX && leaves->size <= 4ULL * registers) {
        struct route route = in_registers(FILE_GENERAL, leaves->size, 4);
        // Only gcc treats a struct of one complex number or vector as that member.
        route.is_disputed = leaves->has_float && leaves->type->members.count == 1;
        return route;
    }
    struct route route = not_in_registers(WAY_STACK);
    FOR_EACH (leaf, leaves->all)
        route.is_realigned |=
            is_floating_leaf(leaf) && leaf->bits >= 128 && leaf->format != FORMAT_X87;
    return route;
}
