#include "headers/values.h"

#include <elf.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// A magic number or an id. A longer array is a table, which counts as code.
enum { ARRAY_VALUE_LIMIT = 32 };

struct wide {
    uint64_t high, low;
};

static struct wide wide_in(const unsigned char *bytes, size_t size, bool big_endian)
{
    if (size <= 8)
        return (struct wide){0, integer_in(bytes, size, big_endian)};
    return (struct wide){integer_in(bytes + (big_endian ? 0 : 8), size - 8, big_endian),
                         integer_in(bytes + (big_endian ? size - 8 : 0), 8, big_endian)};
}

static void decode_integer(text_buffer *out, struct wide number, size_t size, bool is_signed,
                           struct constant *value)
{
    uint64_t top = size > 8 ? number.high : number.low << (64 - 8 * size);
    value->negative = is_signed && top >> 63;
    value->value = number.low | (value->negative && size < 8 ? UINT64_MAX << 8 * size : 0);
    if (size > 8 && (value->negative ? ~number.high || !(number.low >> 63) : number.high != 0)) {
        value->kind = CONSTANT_NUMBER;
        text_printf(out, "0x%" PRIx64 "%016" PRIx64, number.high, number.low);
    }
}

// The shortest decimal that means it. A whole number is spelled as the integer would be.
static void spell_double(text_buffer *out, double number)
{
    char digits[32] = "nan";
    if (number > -0x1p64 && number < 0x1p64 &&
        (number >= 0x1p53 || number <= -0x1p53 || number == (double)(int64_t)number)) {
        text_printf(out, "%.0f", number);
        return;
    }
    for (int precision = 1; precision <= 17 && !isnan(number); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    text_append(out, digits);
}

static double double_from(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// x87's extended format and binary128 share their sign and exponent. The fraction starts at the
// top.
static void spell_extended(text_buffer *out, unsigned sign_and_exponent, struct wide fraction)
{
    enum { BIAS = 16383, ALL_ONES = 0x7fff, DOUBLE_BIAS = 1023, DOUBLE_ALL_ONES = 0x7ff };
    uint64_t sign = sign_and_exponent >> 15;
    int field = (int)(sign_and_exponent & ALL_ONES), exponent = field - BIAS;
    uint64_t short_field = field == ALL_ONES ? DOUBLE_ALL_ONES : field ? exponent + DOUBLE_BIAS : 0;
    bool fits = field ? field == ALL_ONES || abs(exponent) < DOUBLE_BIAS : !fraction.high;
    if (fits && !fraction.low && !(fraction.high & 0xfff))
        spell_double(out, double_from(sign << 63 | short_field << 52 | fraction.high >> 12));
    else
        text_printf(out, "%s0x%d.%016" PRIx64 "%012" PRIx64 "p%+d", sign ? "-" : "", field != 0,
                    fraction.high, fraction.low >> 16, exponent + !field);
}

static bool spell_floating(text_buffer *out, const unsigned char *bytes, size_t size,
                           const char *type_name, const struct architecture *architecture)
{
    bool big_endian = architecture->big_endian, is_quad = strstr(type_name, "128");
    struct wide bits = wide_in(bytes, size, big_endian);
    if (size == 4) {
        float number;
        memcpy(&number, &(uint32_t){(uint32_t)bits.low}, sizeof number);
        spell_double(out, number);
    } else if (size == 8) {
        spell_double(out, double_from(bits.low));
    } else if (size < 12) {
        return false;
    } else if (!is_quad &&
               (architecture->machine == EM_X86_64 || architecture->machine == EM_386)) {
        spell_extended(out, bits.high & 0xffff, (struct wide){bits.low << 1, 0});
    } else if (!is_quad && architecture->machine == EM_PPC64) {
        // IBM's long double is the sum of two doubles.
        double rest = double_from(integer_in(bytes + 8, 8, big_endian));
        spell_double(out, double_from(integer_in(bytes, 8, big_endian)));
        if (rest != 0)
            text_printf(out, "%+a", rest);
    } else {
        spell_extended(out, bits.high >> 48,
                       (struct wide){bits.high << 16 | bits.low >> 48, bits.low << 16});
    }
    return true;
}

static bool spell_number(text_buffer *out, const struct typed_bytes *bytes, const struct type *type)
{
    const unsigned char *data = bytes->data->bytes.items;
    size_t size = bytes->data->bytes.count / (type->encoding == ENCODING_COMPLEX ? 2 : 1);
    if (size > 16 || !spell_floating(out, data, size, type->name, bytes->architecture))
        return false;
    if (type->encoding == ENCODING_COMPLEX) {
        text_append(out, " + i*");
        spell_floating(out, data + size, size, type->name, bytes->architecture);
    }
    return true;
}

static void spell_string(text_buffer *out, struct byte_range text, size_t width, bool big_endian)
{
    text_append(out, width == 1 ? "\"" : width == 2 ? "u\"" : "U\"");
    for (size_t at = 0; at + width <= text.count; at += width) {
        uint64_t unit = integer_in(text.items + at, width, big_endian);
        if (unit == '"' || unit == '\\' || unit == '\n')
            text_printf(out, "\\%c", unit == '\n' ? 'n' : (int)unit);
        else if (unit >= ' ' && unit <= '~')
            text_printf(out, "%c", (int)unit);
        else
            text_printf(out, unit > 0xff ? "\\U%08" PRIx64 : "\\%03" PRIo64, unit);
    }
    text_append(out, "\"");
}

// 0 unless it is a type that strings are made of.
static size_t character_width(const struct type_table *table, type_id id, bool has_string)
{
    const struct type *type = type_at(table, without_aliases(table, id));
    bool is_integer = type->kind == TYPE_BASE &&
                      (type->encoding == ENCODING_SIGNED || type->encoding == ENCODING_UNSIGNED);
    if (is_integer && (has_string || strstr(type->name, "char")) && type->size <= 4)
        return type->size;
    return has_string && type->kind == TYPE_VOID;
}

static struct byte_range up_to_terminator(struct byte_range text, size_t width)
{
    size_t length = 0;
    while (length + width <= text.count && integer_in(text.items + length, width, false))
        length += width;
    return (struct byte_range){text.items, length};
}

static bool decode_pointer(text_buffer *out, const struct typed_bytes *bytes, size_t width,
                           struct constant *value)
{
    const struct initializer *data = bytes->data;
    if (width && data->pointee.count) {
        value->kind = CONSTANT_STRING;
        spell_string(out, up_to_terminator(data->pointee, width), width,
                     bytes->architecture->big_endian);
    } else if (data->symbol) {
        value->kind = CONSTANT_ADDRESS;
        text_printf(out, "&%s", data->symbol);
        if (data->offset)
            text_printf(out, "%+" PRId64, data->offset);
    }
    return out->count;
}

// The model does not say whether an enum is signed, but a negative enumerator does.
static bool is_signed(const struct type *type)
{
    bool found = type->kind == TYPE_POINTER || type->encoding == ENCODING_SIGNED;
    if (type->kind == TYPE_ENUM)
        FOR_EACH (enumerator, type->members)
            found |= enumerator->negative;
    return found;
}

static void spell_bytes(text_buffer *out, struct byte_range data, struct constant *value)
{
    value->kind = CONSTANT_OBJECT;
    text_append(out, "{");
    FOR_EACH (byte, data)
        text_printf(out, "%02x", *byte);
    text_append(out, "}");
}

static bool decode(text_buffer *out, const struct typed_bytes *bytes, struct constant *value)
{
    const struct type_table *table = bytes->table;
    const struct type *type = type_at(table, without_aliases(table, bytes->type));
    struct byte_range data = bytes->data->bytes;
    bool big_endian = bytes->architecture->big_endian;
    size_t width = type->target ? character_width(table, type->target, bytes->has_string) : 0;
    if (bytes->data->address_count) {
        bool is_view = is_record(type) && type->name && strstr(type->name, "string_view<char,");
        return bytes->data->address_count == 1 && type->kind != TYPE_ARRAY &&
               (is_view || !is_record(type)) &&
               decode_pointer(out, bytes, is_view ? 1 : width, value);
    }
    if (type->kind == TYPE_ARRAY && (!width || !bytes->has_string)) {
        spell_bytes(out, data, value);
        return data.count && data.count <= ARRAY_VALUE_LIMIT;
    }
    if (type->kind == TYPE_ARRAY) {
        if (data.count < width)
            return false;
        value->kind = CONSTANT_STRING;
        if (!integer_in(data.items + data.count - width, width, false))
            data.count -= width;
        spell_string(out, data, width, big_endian);
    } else if (type->encoding == ENCODING_FLOAT || type->encoding == ENCODING_COMPLEX) {
        value->kind = CONSTANT_NUMBER;
        return spell_number(out, bytes, type);
    } else if (is_record(type)) {
        spell_bytes(out, data, value);
    } else if (data.count <= 16 && type->encoding != ENCODING_DECIMAL) {
        decode_integer(out, wide_in(data.items, data.count, big_endian), data.count,
                       is_signed(type), value);
    } else {
        return false;
    }
    return true;
}

bool decode_value(struct arena *arena, const struct typed_bytes *bytes, struct constant *value)
{
    AUTO_VEC text_buffer text = {0};
    *value = (struct constant){.kind = CONSTANT_INTEGER};
    bool decoded = decode(&text, bytes, value);
    value->text = text.count ? text_take(&text, arena) : NULL;
    return decoded;
}
