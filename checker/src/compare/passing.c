#include "compare/passing.h"

#include "compare/registers.h"
#include "compare/tags.h"

void compare_passing(struct differ *differ, struct site site, type_id older, type_id newer)
{
    older = type_at(differ->older.table, older)->resolved;
    newer = type_at(differ->newer.table, newer)->resolved;
    const struct type *old_type = type_at(differ->older.table, older),
                      *new_type = type_at(differ->newer.table, newer);
    if (!is_complete_record(old_type) || !is_complete_record(new_type) ||
        old_type->size != new_type->size || has_unknown_members(old_type) ||
        has_unknown_members(new_type))
        return;
    uint32_t number = add_pair(differ, site, older, newer, true);
    if (pair_at(differ, number)->passed_by_value)
        return;
    pair_at(differ, number)->passed_by_value = true;
    const char *old_classes =
        register_classes(differ->arena, differ->architecture, differ->older.table, older);
    const char *new_classes =
        register_classes(differ->arena, differ->architecture, differ->newer.table, newer);
    if (!same_text(old_classes, new_classes) && !member_changed_class(differ, older, newer))
        report_at(differ, (struct site){.pair = number}, RULE_REGISTER_CLASS_CHANGED, old_classes,
                  new_classes);
}
