// Turns a probe variable's bytes into a constant that reads the same on any target.
#pragma once

#include "elf/initializers.h"
#include "model/model.h"

struct typed_bytes {
    const struct initializer *data;
    const struct type_table *table;
    type_id type;
    const struct architecture *architecture;
    bool has_string; // the expression has a string literal, so a bare pointer may be to that
};

// Sets all but the name. False if the value has no spelling, as a nameless object's address has
// not.
bool decode_value(struct arena *arena, const struct typed_bytes *bytes, struct constant *value);
