// Tells which of the outline's functions of one name an export may be, without knowing any type.
#pragma once

#include "headers/outline.h"

struct parameter_shape {
    int count;
    uint64_t marks; // two bits for each parameter: it has a `*`, and it has a `&`
};

struct overload {
    const struct entity *function;
    struct parameter_shape shape;
    bool is_variadic;
    uint32_t previous; // one more than the index of another of its name, or 0
};

// A zeroed one is empty.
struct overloads {
    struct arena arena;
    VEC(struct overload) all;
    struct name_map latest; // as `previous`, by name
};

// An export, as the demangler writes it.
struct signature {
    const char *stems;      // its name, without template arguments
    const char *parameters; // from their bracket on
};

void overloads_deinit(struct overloads *overloads);
void overloads_add(struct overloads *overloads, const token_list *tokens,
                   const struct entity *function);

// Whether the headers declare it and leave its definition to the library. Where an overload that
// they define fits as well, `looks_explicit` decides.
bool is_only_declared(struct overloads *overloads, struct signature export, bool looks_explicit);
// Whether all that fit are private and not virtual, and some do.
bool is_private_overload(struct overloads *overloads, struct signature export);

bool is_operator(const char *stem);
// Without template arguments, and one name for all conversions. Other stems stay as they are.
const char *operator_stem(struct arena *arena, const char *stem);
