#include "compare/pairs.h"

#include "compare/classes.h"
#include "compare/functions.h"
#include "compare/match.h"
#include "compare/records.h"
#include "compare/tags.h"
#include "compare/values.h"
#include "model/spelling.h"

// Format 1 has no scopes in the names of enumerators.
static void compare_without_scopes(struct differ *differ, uint32_t number, const struct type *older,
                                   struct type newer)
{
    newer.members.items =
        arena_copy(differ->arena, newer.members.items, newer.members.count, sizeof(struct member));
    FOR_EACH (enumerator, newer.members)
        enumerator->name = name_split(enumerator->name).last;
    compare_enumerators(differ, number, older, &newer);
}

static void compare_tags(struct differ *differ, uint32_t number)
{
    const struct pair *pair = pair_at(differ, number);
    const struct type *older = type_at(differ->older.table, pair->old_type);
    const struct type *newer = type_at(differ->newer.table, pair->new_type);
    bool was_misspelled = is_misspelled_by_format_1(differ, older, newer);
    if (has_own_name(older) && !was_misspelled &&
        (!has_own_name(newer) || !may_be_same_name(older->name, newer->name) ||
         older->kind != newer->kind))
        report_at(differ, (struct site){.pair = number}, RULE_TYPE_RENAMED,
                  spell_type(differ->arena, differ->older.table, pair->old_type),
                  spell_type(differ->arena, differ->newer.table, pair->new_type));
    if ((older->flags | newer->flags) & FLAG_INCOMPLETE) {
        compare_arguments(differ, number);
        compare_incomplete(differ, number);
        return;
    }
    if (older->kind == TYPE_ENUM && lacks_cxx(differ) && older->size == newer->size)
        compare_without_scopes(differ, number, older, *newer);
    else if (older->kind == TYPE_ENUM)
        compare_enums(differ, number);
    else
        compare_records(differ, number);
}

void compare_queued_pairs(struct differ *differ)
{
    while (differ->compared_count < differ->pairs.count) {
        uint32_t number = (uint32_t)++differ->compared_count;
        const struct pair *pair = pair_at(differ, number);
        switch (type_at(differ->older.table, pair->old_type)->kind) {
        case TYPE_TYPEDEF:
            compare_typedefs(differ, number);
            break;
        case TYPE_FUNCTION:
            compare_functions(differ, number, pair->old_type, pair->new_type);
            break;
        case TYPE_STRUCT:
        case TYPE_UNION:
        case TYPE_ENUM:
            compare_tags(differ, number);
            break;
        case TYPE_NONE: // a start, which its adder compares
        case TYPE_VOID: // and these are compared where they are used
        case TYPE_BASE:
        case TYPE_POINTER:
        case TYPE_MEMBER_POINTER:
        case TYPE_QUALIFIED:
        case TYPE_ARRAY:
            break;
        }
    }
}
