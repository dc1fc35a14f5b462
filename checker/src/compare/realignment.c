#include "compare/realignment.h"

#include "compare/tags.h"
#include "model/spelling.h"

enum { STEP_LIMIT = 4096 };

static bool declares_its_alignment(const struct type *record)
{
    FOR_EACH (member, record->members)
        if (member->declared_alignment == record->alignment)
            return true;
    return record->declared_alignment == record->alignment;
}

// Whether it holds something that is more aligned than the whole.
static bool is_evidently_packed(const struct type_table *table, const struct type *record)
{
    AUTO_VEC type_list pending = {0};
    VEC_PUSH(pending, record->resolved);
    for (size_t next = 0; next < pending.count && pending.count < STEP_LIMIT; next++) {
        FOR_EACH (member, type_at(table, pending.items[next])->members) {
            if (type_at(table, member->type)->alignment > record->alignment)
                return true;
            type_id element = element_of(table, member->type);
            if (is_complete_record(type_at(table, element)))
                VEC_PUSH(pending, element);
        }
    }
    return false;
}

// Packing shows only in a member that is out of line. If just one side has such a member, and
// nothing has moved, the other is as likely to be packed.
static bool may_both_be_packed(const struct differ *differ, const struct type *older,
                               const struct type *newer)
{
    if (older->alignment < newer->alignment)
        return !declares_its_alignment(newer) && is_evidently_packed(differ->older.table, older);
    return !declares_its_alignment(older) && is_evidently_packed(differ->newer.table, newer);
}

static bool declares_another(const struct type_table *table, const struct type *name)
{
    return name->alignment != type_at(table, name->target)->alignment;
}

// Before DWARF 5, which is the first to have _Atomic, clang records the alignment of everything
// but a typedef. It is the one compiler that records calling conventions.
bool knows_typedef_alignments(const struct part *part)
{
    return !(part->unknown & UNKNOWN_ALIGNMENT) &&
           (part->unknown & (UNKNOWN_ATOMIC | UNKNOWN_CONVENTION)) != UNKNOWN_ATOMIC;
}

static bool is_proven(const struct differ *differ, const struct type *older,
                      const struct type *newer)
{
    if ((older->flags | newer->flags) & FLAG_EXACT_ALIGNMENT)
        return (older->flags & FLAG_EXACT_ALIGNMENT) == (newer->flags & FLAG_EXACT_ALIGNMENT);
    if ((differ->older.part->unknown ^ differ->newer.part->unknown) & UNKNOWN_ALIGNMENT)
        return false;
    if (older->kind != TYPE_TYPEDEF)
        return !may_both_be_packed(differ, older, newer);
    return older->size &&
           knows_typedef_alignments(differ->older.part) ==
               knows_typedef_alignments(differ->newer.part) &&
           (declares_another(differ->older.table, older) ||
            declares_another(differ->newer.table, newer));
}

static bool measures(const struct type *declared, const struct type *type)
{
    return declared && declared->flags & FLAG_EXACT_ALIGNMENT && declared->size == type->size;
}

struct realignment find_realignment(const struct differ *differ, type_id old_id, type_id new_id)
{
    const struct type *older = type_at(differ->older.table, old_id);
    const struct type *newer = type_at(differ->newer.table, new_id);
    const struct type *old_declared = declared_record(&differ->older, older);
    const struct type *new_declared = declared_record(&differ->newer, newer);
    if (measures(old_declared, older) && measures(new_declared, newer)) {
        older = old_declared;
        newer = new_declared;
    }
    if (older->alignment == newer->alignment || !is_proven(differ, older, newer))
        return (struct realignment){0};
    return (struct realignment){older->alignment, newer->alignment};
}

void report_realignment(struct differ *differ, uint32_t pair)
{
    struct realignment change =
        find_realignment(differ, pair_at(differ, pair)->old_type, pair_at(differ, pair)->new_type);
    if (change.older != change.newer)
        report_at(differ, (struct site){.pair = pair}, RULE_TYPE_ALIGNMENT_CHANGED,
                  spell_integer(differ->arena, change.older, false),
                  spell_integer(differ->arena, change.newer, false))
            ->unit = "bytes";
}
