#include "compare/pairs.h"

#include "compare/functions.h"
#include "compare/match.h"
#include "compare/records.h"
#include "compare/tags.h"
#include "compare/values.h"
#include "model/spelling.h"

static void compare_tags(struct differ *differ, uint32_t number)
{
    const struct pair *pair = pair_at(differ, number);
    const struct type *older = type_at(differ->older.table, pair->old_type);
    const struct type *newer = type_at(differ->newer.table, pair->new_type);
    if (has_own_name(older) && (!has_own_name(newer) || !same_text(older->name, newer->name) ||
                                older->kind != newer->kind))
        report_at(differ, (struct site){.pair = number}, RULE_TYPE_RENAMED,
                  spell_type(differ->arena, differ->older.table, pair->old_type),
                  spell_type(differ->arena, differ->newer.table, pair->new_type));
    if ((older->flags | newer->flags) & FLAG_INCOMPLETE)
        compare_incomplete(differ, number);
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
