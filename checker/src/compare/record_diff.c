#include "compare/record_diff.h"

#include <inttypes.h>
#include <sys/param.h>

#include "model/spelling.h"

const struct field *partner_of(const struct record_diff *diff, const struct field *older)
{
    return older->partner ? &diff->fields.newer.items[older->partner - 1] : NULL;
}

const struct field *origin_of(const struct record_diff *diff, const struct field *newer)
{
    return &diff->fields.older.items[newer->partner - 1];
}

const char *spell_bit_offset(struct arena *arena, uint64_t bits)
{
    return bits % 8 ? arena_printf(arena, "%" PRIu64 " bit %" PRIu64, bits / 8, bits % 8)
                    : spell_integer(arena, bits / 8, false);
}

static const char *spell_field(struct arena *arena, const struct type_table *table,
                               const struct field *field)
{
    if (field->role == ROLE_BASE)
        return arena_printf(arena, "base %s at %s", field->name,
                            spell_bit_offset(arena, field->start));
    const char *width =
        field->is_bit_field ? arena_printf(arena, " : %" PRIu64, field->end - field->start) : "";
    return arena_printf(arena, "%s%s at %s",
                        spell_declaration(arena, table, field->type, full_name(arena, field)),
                        width, spell_bit_offset(arena, field->start));
}

struct site site_of(const struct record_diff *diff, const struct field *field)
{
    return (struct site){.pair = diff->pair, .member = full_name(diff->differ->arena, field)};
}

enum rule_id rule_for(const struct field *field, enum rule_id rule)
{
    if (field->role == ROLE_BASE && rules[rule].verdict != VERDICT_COMPATIBLE)
        return rules[rule].verdict == VERDICT_BREAK ? RULE_BASE_CHANGED : RULE_EMPTY_BASE_REMOVED;
    return field->role == ROLE_VPTR ? RULE_VPTR_CHANGED : rule;
}

struct finding *report_field(struct record_diff *diff, enum rule_id rule, const struct field *older,
                             const struct field *newer)
{
    struct differ *differ = diff->differ;
    return report_at(differ, site_of(diff, older ? older : newer),
                     rule_for(older ? older : newer, rule),
                     older ? spell_field(differ->arena, differ->older.table, older) : NULL,
                     newer ? spell_field(differ->arena, differ->newer.table, newer) : NULL);
}

void note_cause(struct record_diff *diff, uint64_t bit)
{
    diff->first_cause = MIN(diff->first_cause, bit);
}
