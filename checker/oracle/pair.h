// One library before and after one mutation: a function, and the values that it exchanges.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/text.h"

enum scalar_kind {
    SIGNED,
    UNSIGNED,
    PLAIN_CHAR,
    BOOLEAN,
    ENUMERATED,
    POINTER,
    REAL,
    COMPLEX,
    VECTOR
};

struct scalar {
    const char *name;
    enum scalar_kind kind;
    unsigned bits; // of an integer, on every target
    unsigned weight;
};

enum form { FORM_SCALAR, FORM_STRUCT, FORM_UNION };
enum member_use { MEMBER_USED, MEMBER_RESERVED, MEMBER_UNNAMED };
enum delivery { BY_VALUE, BY_POINTER, BY_ROWS, AS_OBJECT };

enum { CHILD_LIMIT = 12, NODE_LIMIT = 96 };

// A parameter, a result or a member, with its type. Its index is the same on both sides.
struct node {
    enum form form;
    const struct scalar *scalar;
    unsigned width, length;         // 0 unless it is a bit-field, or an array
    unsigned children[CHILD_LIMIT]; // of a record, or the parameters of the function
    unsigned count, parent;
    unsigned active; // the child of a union that holds its value
    unsigned name, tag;
    unsigned alignment, member_alignment;
    enum member_use use;
    enum delivery delivery;
    bool packed, anonymous, has_typedef;

    // What old programs know, which a mutation leaves alone.
    const struct scalar *old_scalar;
    unsigned old_width, old_length;
    bool is_new;
    bool fits_either_sign;
};

// The node whose children are the parameters. As an index elsewhere, it means none.
enum { FUNCTION = 0 };

enum enum_shape { ENUM_PLAIN, ENUM_RENUMBERED, ENUM_LONGER, ENUM_NEGATIVE, ENUM_WIDE, ENUM_SHAPES };

struct library {
    struct node nodes[NODE_LIMIT];
    unsigned count, result;
    const char *convention; // an attribute, or NULL
    enum enum_shape enum_shape;
    bool is_callback; // the library calls the function, and the program defines it
};

struct pair {
    struct library older, newer;
    const char *mutation;
};

struct generator {
    uint64_t state;
    bool has_int128;
    const char *const *conventions; // ends with NULL
};

// From 0 up to `limit`.
unsigned pick(struct generator *generator, unsigned limit);
const struct scalar *pick_scalar(struct generator *generator);
// The integer of the same size and the other sign.
const struct scalar *other_sign(const struct scalar *scalar);

unsigned add_node(struct library *library, unsigned parent, struct node node);
unsigned add_scalar(struct generator *generator, struct library *library, unsigned parent);
// Makes it a bit-field, of a type that can be one.
void make_bit_field(struct generator *generator, struct node *node);
void insert_child(struct library *library, unsigned child, unsigned position);

void generate_library(struct generator *generator, struct library *library);

// Fills in `newer` and `mutation`. Has the old program use what changes.
void mutate(struct generator *generator, struct pair *pair);
