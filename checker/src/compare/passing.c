#include "compare/passing.h"

#include <elf.h>

#include "compare/registers.h"
#include "compare/tags.h"

static const char *route_of(const struct differ *differ, const struct type_table *table, type_id id,
                            bool is_result)
{
    unsigned machine = differ->architecture->machine;
    if (type_at(table, id)->flags & FLAG_BY_REFERENCE || (is_result && machine == EM_S390))
        return "by reference";
    if (!same_text(register_classes(differ->arena, differ->architecture, table, id), "MEMORY"))
        return "in registers";
    return is_result ? "by reference" : "on the stack";
}

void compare_passing(struct differ *differ, struct site site, type_id older, type_id newer)
{
    older = type_at(differ->older.table, older)->resolved;
    newer = type_at(differ->newer.table, newer)->resolved;
    const struct type *old_type = type_at(differ->older.table, older),
                      *new_type = type_at(differ->newer.table, newer);
    if (!is_complete_record(old_type) || !is_complete_record(new_type))
        return;
    uint32_t number = add_pair(differ, site, older, newer, true);
    if (pair_at(differ, number)->passed_by_value)
        return;
    struct site whole = {.pair = number};
    if ((old_type->flags | new_type->flags) & FLAG_BY_REFERENCE) {
        const char *old_route = route_of(differ, differ->older.table, older, site.is_result);
        const char *new_route = route_of(differ, differ->newer.table, newer, site.is_result);
        if (same_text(old_route, new_route) ||
            !(differ->older.part->measured & differ->newer.part->measured & MEASURED_CXX))
            return;
        pair_at(differ, number)->passed_by_value = true;
        report_at(differ, whole, RULE_PASSING_CHANGED, old_route, new_route);
        return;
    }
    if (old_type->size != new_type->size || has_unknown_members(old_type) ||
        has_unknown_members(new_type) || (old_type->flags | new_type->flags) & FLAG_STANDARD)
        return;
    pair_at(differ, number)->passed_by_value = true;
    const char *old_classes =
        register_classes(differ->arena, differ->architecture, differ->older.table, older);
    const char *new_classes =
        register_classes(differ->arena, differ->architecture, differ->newer.table, newer);
    if (!same_text(old_classes, new_classes) && !member_changed_class(differ, older, newer))
        report_at(differ, whole, RULE_REGISTER_CLASS_CHANGED, old_classes, new_classes);
}
