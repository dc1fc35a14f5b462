// Turns the output of random_types into a program that prints the compiler's own measurements.
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define TYPE(keyword, tag, packing)                                                                \
    typedef keyword tag type;                                                                      \
    static type value;                                                                             \
    const char *name = #tag;                                                                       \
    printf("%s - %zu %zu %s\n", name, sizeof(type), _Alignof(type), #packing)

// A cast or a promotion would hide the difference between these.
#define CLASS(element)                                                                             \
    _Generic((element), float : "float", double : "float", long double : "float",                  \
             _Complex float : "complex", void * : "pointer", lanes : "vector", default : "plain")

#define MEMBER(member, row, column, record)                                                        \
    printf("%s %s %zu %zu %s-%d%s%s-%zu-%zu\n", name, #member, 8 * offsetof(type, member),         \
           8 * sizeof value.member, CLASS(value.member row column), record, #row, #column,         \
           sizeof value.member row, sizeof value.member row column)

// offsetof does not take a bit-field, so this sets it and looks for the bits.
#define BITS(member)                                                                               \
    memset(&value, 0, sizeof value);                                                               \
    value.member = -1;                                                                             \
    print_bits(name, #member, (const unsigned char *)&value, sizeof value)

static inline void print_bits(const char *name, const char *member, const unsigned char *bytes,
                              size_t size)
{
    size_t first = 0, count = 0;
    for (size_t bit = 8 * size; bit--;) {
        if (bytes[bit / 8] >> bit % 8 & 1) {
            first = bit;
            count++;
        }
    }
    printf("%s %s %zu %zu plain-0-%zu-%zu\n", name, member, first, count, count / 8, count / 8);
}

int main(void)
{
    return 0;
}
