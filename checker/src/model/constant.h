// What programs compile in from a header: a value, or a piece of code.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum constant_kind {
    CONSTANT_INTEGER,
    CONSTANT_NUMBER,  // floating, past 64 bits, or not an integer constant expression of C
    CONSTANT_STRING,  // as a C literal
    CONSTANT_ADDRESS, // "&symbol" or "&symbol+8"
    CONSTANT_OBJECT,  // the bytes of a C++ class
    CONSTANT_MACRO,   // the tokens of what has no value
    CONSTANT_INLINE,  // a digest of a function's tokens; its name ends in its parameters
    CONSTANT_BOUND,   // the length of an array parameter, as "f parameter 1"
    CONSTANT_LABEL,   // the symbol that `#pragma redefine_extname` gives the name
    CONSTANT_RELEASE, // no value: an integer that follows the version, and that older baselines
                      // hold
    CONSTANT_UNREAD,  // the name is that of a header in a folder, which does not compile
};

enum { CONSTANT_KIND_COUNT = CONSTANT_UNREAD + 1 };

struct constant {
    const char *name;
    uint64_t value; // of an integer; two's complement if `negative`
    bool negative;
    bool restored; // an integer that `#pragma pop_macro` brought back
    enum constant_kind kind;
    const char *text; // of any other kind: printable ASCII, with single spaces
};

static inline bool is_value(const struct constant *constant)
{
    return constant->kind <= CONSTANT_OBJECT;
}

static inline bool is_only_a_name(const struct constant *constant)
{
    return constant->kind == CONSTANT_RELEASE || constant->kind == CONSTANT_UNREAD;
}

// Whether only a part with MEASURED_MACROS would have it.
static inline bool needs_measured_macros(const struct constant *constant)
{
    return constant->kind != CONSTANT_INTEGER || constant->restored;
}
