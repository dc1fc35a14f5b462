// Debugging information entries. libdw finds one attribute at a time, from the start of the entry
// each time, and cannot be shared between threads; this decodes an entry once.
#pragma once

#include <dwarf.h>

#include "dwarf/units.h"

struct die_ref {
    const struct unit *unit;
    const uint8_t *at; // NULL for none
};

// The first corruption met. Readers then get empty values and no more entries, and check at the
// end.
struct fault {
    struct die_ref place;
    const char *cause;
    bool is_limit; // the entry is sound, but too large for us
};

void fault_set(struct fault *fault, struct die_ref place, const char *cause);
void fault_set_limit(struct fault *fault, struct die_ref place, const char *cause);
// True if there has been no fault.
bool fault_check(const struct fault *fault, struct error *error);

struct die {
    struct die_ref ref;
    const uint8_t *after; // its first child, or else what follows it
    struct fault *fault;
    uint64_t attributes;
    uint16_t tag;
    bool has_children;
    uint16_t forms[ATTR_LIMIT];
    uint64_t values[ATTR_LIMIT]; // for a string or block, its offset from the entry
};

// All are false at the entry that ends a list of siblings, at the end of the unit, and on a fault.
bool die_read(struct die *die, struct die_ref ref, struct fault *fault);
bool die_first_child(const struct die *parent, struct die *child);
bool die_next_sibling(struct die *die);
// Replaces the entry with the one that an attribute refers to. False if it has no such attribute.
bool die_follow(struct die *die, enum attribute attribute);

// The entry, or the nearest of its origins and specifications, that has the attribute; or NULL.
// `room` holds it if it is not the entry itself.
const struct die *die_find_attribute(const struct die *die, enum attribute attribute,
                                     struct die *room);

// Passes over entries without children whose tag has its bit in `tags`, as far as that takes no
// decoding. Adds their attributes to `attributes`.
const uint8_t *die_skip_leaves(struct die_ref ref, uint64_t tags, uint64_t *attributes);

// Where the entry's subtree ends.
const uint8_t *die_end(const struct die *die);

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (die_first_child(parent, child); (child)->tag; die_next_sibling(child))

static inline bool die_has(const struct die *die, enum attribute attribute)
{
    return die->attributes >> attribute & 1;
}

// An absent attribute gives 0, false or NULL.
static inline uint64_t die_offset(const struct die *die, enum attribute attribute)
{
    return die_has(die, attribute) ? die->values[attribute] : 0;
}

static inline bool die_flag(const struct die *die, enum attribute attribute)
{
    return die_offset(die, attribute) != 0;
}

// False for an expression or a reference too.
bool die_is_constant(const struct die *die, enum attribute attribute);
uint64_t die_number(const struct die *die, enum attribute attribute);
bool die_is_negative(const struct die *die, enum attribute attribute);
const char *die_string(const struct die *die, enum attribute attribute);
bool die_address(const struct die *die, enum attribute attribute, uint64_t *address);
bool die_block(const struct die *die, enum attribute attribute, struct cursor *block);

static inline struct die_ref entry_in_unit(const struct unit *unit, uint64_t offset)
{
    bool inside = offset >= (uint64_t)(unit->root - unit->start) &&
                  offset < (uint64_t)(unit->end - unit->start);
    return (struct die_ref){unit, inside ? unit->start + offset : NULL};
}

struct die_ref die_any_reference(const struct die *die, enum attribute attribute);

// As that, but quicker for the usual form.
static inline struct die_ref die_reference(const struct die *die, enum attribute attribute)
{
    struct die_ref target = {0};
    if (die_has(die, attribute) && die->forms[attribute] == DW_FORM_ref4)
        target = entry_in_unit(die->ref.unit, die->values[attribute]);
    return target.at ? target : die_any_reference(die, attribute);
}

bool unit_indexed_address(const struct unit *unit, uint64_t index, uint64_t *address);

// Compilers chain origins, specifications and signatures two or three deep; more is a loop.
enum { REFERENCE_CHAIN_LIMIT = 16 };
