// The members of a struct or union as a program sees them, and which became which.
#pragma once

#include "compare/differ.h"

struct field {
    const char *name;
    uint64_t start, end; // in bits
    type_id type;
    enum role role;
    bool is_bit_field, is_reserved;
    bool is_private;                  // and so reserved, unless nothing has changed
    bool is_inherited;                // taken out of a base
    const char *holder;               // the named members that it was taken out of, or NULL
    const struct member *alternative; // the member of the innermost union that holds it, or NULL
    uint32_t partner;                 // 1 + its index on the other side, or 0
};

typedef VEC(struct field) field_list;

struct field_match {
    field_list older, newer; // in the order of declaration, with anonymous members opened up
    bool
        hides_members; // the library has some that the header does not show; they count as reserved
};

// Such as "corner.x".
const char *full_name(struct arena *arena, const struct field *field);

// False if there are more fields than the limit.
bool match_fields(struct differ *differ, uint32_t pair, struct field_match *match);
void field_match_deinit(struct field_match *match);

// Whether a member is only space even if its name and size stay.
bool is_reserved_space(const struct differ *differ, const struct field *older);

// Whether the two lie on the same bits, and read them in the same way.
bool are_interchangeable(struct differ *differ, uint32_t pair, const struct field *older,
                         const struct field *newer);

struct span {
    uint64_t start, end;
};

// Sets of bits. Push the spans, merge them, and then ask.
typedef VEC(struct span) span_set;
void spans_merge(span_set *spans);
bool spans_overlap(const span_set *spans, const struct field *field);

enum { FIELD_LIMIT = 1000 * 1000 };
