// How one argument or result travels, if there are registers enough.
#pragma once

#include "psabi/leaves.h"

enum way {
    WAY_UNKNOWN, // on a target whose rules are not here
    WAY_REGISTERS,
    WAY_STACK,
    WAY_REFERENCE, // as the address of a copy, or for a result through a hidden pointer
};

enum register_file { FILE_GENERAL, FILE_FLOAT, FILE_VECTOR, FILE_X87, FILE_COUNT };

// What one register holds.
struct piece {
    uint8_t file, offset, size;
};

enum { PIECE_LIMIT = 8 };

// Has no padding, so two that travel alike compare equal as bytes.
struct route {
    uint8_t way, count;
    struct piece pieces[PIECE_LIMIT];
    bool is_realigned; // starts at an even register, or further up the stack
    bool is_disputed;  // compilers disagree, so it is like another only if that is disputed too
};

enum { UNNAMED_BITS = FLAG_UNNAMED_BITS_LOW | FLAG_UNNAMED_BITS_HIGH };

// `unnamed_bits` says where a struct or union has unnamed bit-fields, which DWARF leaves out.
struct route route_of(const struct abi *abi, type_id id, bool is_result, uint32_t unnamed_bits);

static inline bool same_route(const struct route *a, const struct route *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

// Whether a struct or union has room for an unnamed bit-field that would change its route.
bool could_hide_bits(const struct abi *abi, type_id id);

// For waivers, so it must never change. Such as "SSE, INTEGER" or "floating-point".
const char *spell_classes(struct arena *arena, const struct abi *abi, const struct route *route,
                          uint64_t size);
// Differs for any two routes.
const char *spell_route(struct arena *arena, const struct route *route);
