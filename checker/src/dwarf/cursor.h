// Reads DWARF's numbers from a range of bytes. Reading past the end gives 0 and sets `overrun`.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const uint8_t *start;
    size_t size;
};

struct cursor {
    const uint8_t *at, *end;
    bool big_endian, overrun;
};

static inline struct cursor cursor_at(struct bytes section, uint64_t offset, bool big_endian)
{
    if (offset >= section.size)
        return (struct cursor){.overrun = true};
    return (struct cursor){section.start + offset, section.start + section.size, big_endian, false};
}

static inline bool cursor_skip(struct cursor *cursor, uint64_t count)
{
    if (__builtin_expect(count > (uint64_t)(cursor->end - cursor->at), 0)) {
        cursor->at = cursor->end;
        cursor->overrun = true;
        return false;
    }
    if (count)
        cursor->at += count;
    return true;
}

// `size` is 1 to 8.
static inline uint64_t read_fixed(struct cursor *cursor, unsigned size)
{
    const uint8_t *start = cursor->at;
    uint64_t word = 0;
    if (__builtin_expect(cursor->end - start >= 8, 1)) {
        memcpy(&word, start, 8); // NOLINT(clang-analyzer-core.NonNull*): only an empty one is NULL
        cursor->at += size;
    } else if (start && cursor_skip(cursor, size)) {
        memcpy(&word, start, size);
    }
    unsigned unused = (64 - 8 * size) % 64;
    return cursor->big_endian ? be64toh(word) >> unused : le64toh(word) << unused >> unused;
}

static inline uint64_t read_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (size_t shift = 0; cursor->at != cursor->end; shift += 7) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an empty one is NULL
        uint8_t byte = *cursor->at++;
        if (shift < 64)
            value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 && shift < 57 ? value | ~0ULL << (shift + 7) : value;
    }
    cursor->overrun = true;
    return 0;
}

static inline uint64_t read_uleb(struct cursor *cursor)
{
    return read_leb128(cursor, false);
}
