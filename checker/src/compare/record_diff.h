// What the comparisons of one pair of records share.
#pragma once

#include "compare/fields.h"

struct record_diff {
    struct differ *differ;
    uint32_t pair;
    const struct type *older, *newer;
    struct field_match fields;
    span_set moved_bits, removed_bits; // of the old members
    size_t first_finding;
    bool has_appended, size_is_reported;
    uint64_t first_cause; // the first old bit after which a break explains any shift
};

const struct field *partner_of(const struct record_diff *diff, const struct field *older);
const struct field *origin_of(const struct record_diff *diff, const struct field *newer);
const char *spell_bit_offset(struct arena *arena, uint64_t bits);
struct site site_of(const struct record_diff *diff, const struct field *field);
struct finding *report_field(struct record_diff *diff, enum rule_id rule, const struct field *older,
                             const struct field *newer);
void note_cause(struct record_diff *diff, uint64_t bit);
// A base and the vptr have rules of their own.
enum rule_id rule_for(const struct field *field, enum rule_id rule);
